"""Instructions that never reach the agent, though their author must think that they do."""

import os
from collections.abc import Iterator
from pathlib import Path

from memtend.core.check import CheckContext
from memtend.core.finding import EDIT, Finding, no_change
from memtend.core.loading.globs import matches_any_file
from memtend.core.loading.loaded import Loaded
from memtend.core.text.budget import describe_cut
from memtend.core.text.document import Document
from memtend.core.text.names import is_prose
from memtend.core.text.ref import at_place, refs_to_quote
from memtend.core.view import View

_CHOICES = (EDIT, no_change("y", "leave it"))


def instruction_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    for file in view.loaded:
        path = str(file.path)
        if path not in view.instructions:
            continue  # A file of the store has its own checks.
        doc = view.optional_document(path)
        if file.is_fault:
            yield _fault_finding(file, doc)
        elif file.importer and not os.path.lexists(path) and is_prose(path):
            yield from _import_findings(view, file)
        elif doc and file.when != "never":
            yield from _file_findings(file, doc)


def _fault_finding(file: Loaded, doc: Document | None) -> Finding:
    refs = at_place(str(file.path))
    if doc is None:
        return Finding("unreadable", refs, file.reason, "warning")
    message = f"It is never loaded. {file.reason}"
    return Finding("never-loads", refs, message, "warning", _CHOICES, about="file")


def _import_findings(view: View, file: Loaded) -> Iterator[Finding]:
    """One from outside the project may well be meant only for those who have it."""
    importer = view.optional_document(str(file.importer))
    if importer and (file.project is None or file.path.is_relative_to(file.project)):
        name = view.name_of(str(file.path))
        refs = refs_to_quote(importer, file.path.name)
        refs = [ref for ref in refs if "@" in ref.text][:1] or [*at_place(importer.path)]
        message = f"It imports {name}, which is not there."
        yield Finding("never-loads", tuple(refs), message, "warning", _CHOICES, about=name)


def _file_findings(file: Loaded, doc: Document) -> Iterator[Finding]:
    if file.cut:
        message = f"The agent cuts {describe_cut(file.cut)}. {file.reason}"
        refs = at_place(doc.path, file.cut[0][0])
        yield Finding("over-budget", refs, message, "error", _CHOICES, about="size")
    if file.globs and file.project and matches_any_file(file.project, file.globs) is False:
        message = f"It loads only for {', '.join(file.globs)}, and the project has no such file."
        yield Finding("never-loads", at_place(doc.path, 1), message, "warning", _CHOICES)
    if named := _link_as_text(doc):
        message = (
            f"It holds only the text “{named}”, as a link does that git has checked out as a file. "
            "The agent does not follow it."
        )
        refs = at_place(doc.path, 1)
        yield Finding("never-loads", refs, message, "warning", _CHOICES, about="link")


def _link_as_text(doc: Document) -> str:
    text = doc.text.strip()
    is_name = len(text) < 300 and len(text.split()) == 1 and is_prose(text) and text[0] != "@"
    return text if is_name and os.path.isfile(Path(doc.path).parent / text) else ""
