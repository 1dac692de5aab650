"""The paths that an agent goes by, in the layouts that keep their notes in `memory/`."""

import re
from collections.abc import Iterator

from memtend.core.draft import Draft
from memtend.core.layouts.shared.relink import target_for
from memtend.core.text.document import Document
from memtend.core.text.edits import replace_spans
from memtend.core.text.link_edits import percent_encode
from memtend.core.text.links import unescaped
from memtend.core.text.patterns import pattern
from memtend.core.view import View

_PATH = pattern(
    r"(?<![\w/.~-])memory(?:-archive)?/[^\s`\[\]()<>|,;*\"']{1,300}?\.md(?![\w/]|\.\w)", re.I
)


def bare_path(view: View, path: str) -> str:
    """A path as the agent writes it."""
    target = target_for(view, "", "arrow", path)
    return view.layout.links.root_prefix + percent_encode(target, "[<>\"'{}]")  # It may be in YAML.


def paths_in(view: View, doc: Document) -> Iterator[tuple[int, tuple[int, int], str]]:
    """Each `memory/...` path outside code blocks, linked or not: its row, columns and file."""
    if "memory/" not in doc.text and "memory-archive/" not in doc.text:
        return
    code = doc.code_rows
    for row, line in enumerate(doc.lines):
        if row not in code and not line.startswith("originally_at:"):  # That is a former path.
            for found in _PATH.finditer(line):
                path = unescaped(found[0]).removeprefix(view.layout.links.root_prefix)
                yield row, found.span(), path


def update_paths(draft: Draft) -> None:
    """Make the paths follow what moved or merged. The agent opens them even if no link is made."""
    successors = {**draft.moved, **draft.merged}
    if not successors:
        return
    for doc in draft.documents(draft.cards):
        stale = [found for found in paths_in(draft, doc) if found[2] in successors]
        spans = [(row, span, bare_path(draft, successors[path])) for row, span, path in stale]
        if spans:
            draft.put_bookkeeping(replace_spans(doc, spans))
