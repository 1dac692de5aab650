"""`near-copy`: two instruction files that are copies of each other, but for a few lines."""

import re
from collections.abc import Iterator
from itertools import combinations

from memtend.core.check import CheckContext
from memtend.core.finding import EDIT, Finding, Reason, no_change
from memtend.core.language.likeness import MOST, share
from memtend.core.text.diff import differences
from memtend.core.text.document import Document
from memtend.core.text.names import counted, one_line
from memtend.core.text.ref import Ref
from memtend.core.view import View

_MOST_FILES, _MOST_SHOWN = 100, 12
_AGENTS_NAME = re.compile(
    r"(?i)\b(?:claude(?: code)?|codex|gemini(?: cli)?|agents|copilot|cursor)\b"
)

Lines = list[tuple[int, str]]  # Each with its number.


def near_copy_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    cards = (card for card in view.instructions.values() if card.type == "project")
    docs = list(view.documents(card.path for card in cards))[:_MOST_FILES]
    lines = {doc.path: _lines_of(doc) for doc in docs}
    for one, other in combinations(docs, 2):
        # The rules of two folders are often made from one pattern, and meant to differ.
        if _are_for_one_place(view, one, other):
            yield from _compare(view, one.path, lines[one.path], other.path, lines[other.path])


def _are_for_one_place(view: View, one: Document, other: Document) -> bool:
    def folder(doc: Document) -> str:
        name = view.name_of(doc.path)
        return re.split(r"(?:^|/)(?:\.\w+/.*|[^/]*)$", name)[0]

    agents = {file.agent for file in view.loaded if str(file.path) in (one.path, other.path)}
    return folder(one) == folder(other) and (len(agents) > 1 or "/rules/" not in one.path)


def _lines_of(doc: Document) -> Lines:
    rows = enumerate(doc.lines[doc.front.end :], doc.front.end + 1)
    return [(number, one_line(line)) for number, line in rows if line.strip()]


def _compare(view: View, path: str, mine: Lines, other: str, theirs: Lines) -> Iterator[Finding]:
    """A line that only names its own agent is no difference."""
    old, new = ([_AGENTS_NAME.sub("", text) for _, text in lines] for lines in (mine, theirs))
    if old == new or min(share(set(old), set(new)), share(set(new), set(old))) < MOST:
        return
    differing: list[tuple[str, int, str]] = []
    for my_rows, their_rows in differences(old, new):
        differing += [(path, *mine[at]) for at in my_rows]
        differing += [(other, *theirs[at]) for at in their_rows]
    reasons = tuple(
        Reason(f"Only {view.name_of(where)}:{number} says “{text}”")
        for where, number, text in differing[:_MOST_SHOWN]
    )
    names = f"{view.name_of(path)} and {view.name_of(other)}"
    first, number, _ = differing[0]
    yield Finding(
        "near-copy",
        (Ref(first, number),),
        f"{names} are copies, but for {counted(len(differing), 'line')}",
        choices=(
            EDIT._replace(label=f"edit {view.name_of(first)}"),
            no_change("y", "leave them apart"),
        ),
        reasons=reasons,
        about="\0".join(text for _, _, text in differing),
        suggests=False,
    )
