"""What syncing between machines leaves behind: conflict copies and git's conflict markers."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial

from memtend.core.check import CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding
from memtend.core.storage.folder import is_hidden
from memtend.core.text.diff import Hunk
from memtend.core.text.document import Document
from memtend.core.text.names import stem
from memtend.core.text.ref import at_place
from memtend.core.view import View

_SUFFIX = r"(?=(?:\.\w+)+$)"
# Dropbox and Nextcloud, then Syncthing: nobody gives a file such a name.
_CERTAIN = re.compile(
    rf"(?: \([^()/]*conflicted copy[^/]*\)|\.sync-conflict-\d{{8}}-\d{{6}}(?:-\w+)?){_SUFFIX}", re.I
)
# iCloud and Google Drive. `Chapter 2.md` looks the same, so the text decides.
_NUMBERED = re.compile(rf" (?:[2-9]|\([1-9]\)){_SUFFIX}")
# OneDrive adds the machine's name. After INDEX or MEMORY any name counts; elsewhere, only a
# default name of Windows.
_MACHINE_NAMED = re.compile(
    rf"(?:(?:(?<=INDEX)|(?<=MEMORY))-[\w' ’-]+|-(?:DESKTOP|LAPTOP)-[A-Z\d]{{7,8}}){_SUFFIX}"
)
_MARKER = re.compile(r"(<{7}|>{7})(?: |$)")


def conflict_copies(view: View) -> dict[str, str]:
    """Each copy, with the file that it is a copy of."""
    copies = {}
    for path in view.files():
        for pattern in (_CERTAIN, _NUMBERED, _MACHINE_NAMED):
            original = pattern.sub("", path, count=1)
            if original != path and view.exists(original) and not is_hidden(path):
                if pattern is _CERTAIN or _looks_like_copy(
                    view, path, original, pattern is _NUMBERED
                ):
                    copies[path] = original
                break
    return copies


def copy_finding(view: View, copy: str, original: str) -> Finding:
    work = partial(_pool, copy=copy, original=original)
    pool = repair_choice(
        "pool its lines and remove it", f"Pool {copy} into {original}", work, safe=False
    )
    is_text = len(list(view.documents(filter(view.card, [copy, original])))) == 2
    message = f"It is a sync-conflict copy of {original}, which may lack some of what it says."
    return Finding(
        "sync-conflict", at_place(copy), message, "warning", choices=(pool,) if is_text else ()
    )


def marker_findings(context: CheckContext) -> Iterator[Finding]:
    for doc in context.all_documents():
        for nth, row in enumerate(conflict_rows(doc)):
            message = "A git conflict is unresolved here, so the agent reads both sides."
            yield Finding(
                "conflict-marker", at_place(doc.path, row + 1), message, "error", about=f"#{nth}"
            )


def conflict_rows(doc: Document) -> list[int]:
    """Where each conflict starts, or ends if its start has been taken out."""
    if "<" * 7 not in doc.text and ">" * 7 not in doc.text:
        return []
    code = doc.code_rows
    rows, is_open = [], False
    for row, line in enumerate(doc.lines):
        marker = _MARKER.match(line)
        if marker and row not in code:
            opens = marker[1][0] == "<"
            if opens or not is_open:
                rows.append(row)
            is_open = opens
    return rows


def _looks_like_copy(view: View, copy: str, original: str, numbered: bool) -> bool:
    """Whether the file looks like a copy.

    Nothing links to a copy, and it has the heading and most of the lines of its original.
    """
    docs = list(view.documents(filter(view.card, [copy, original])))
    if len(docs) < 2 or view.backlinks(copy):
        return False
    if numbered and stem(original) in ("INDEX", "MEMORY"):
        return True
    headings = {doc.heading and doc.heading.title for doc in docs}
    ours, theirs = ({line.strip() for line in d.lines[d.front.end :]} - {""} for d in docs)
    return len(headings) == 1 and 2 * len(ours & theirs) > min(len(ours), len(theirs))


def _pool(draft: Draft, copy: str, original: str) -> None:
    """Give the original the lines that only the copy has, each where the copy has it."""
    ours, theirs = draft.document(original), draft.document(copy)
    known = {line.strip() for line in ours.lines} - {""}
    header = _header_rows(theirs) if _header_rows(ours) else set(range(theirs.front.end))
    body = [line for row, line in enumerate(theirs.lines) if row not in header]
    start, hunks = ours.front.end, []
    for _, _, end, low, high in SequenceMatcher(None, ours.lines[start:], body).get_opcodes():
        new = [line for line in body[low:high] if line.strip() not in known]
        if any(line.strip() for line in new):
            hunks.append(Hunk(start + end, start + end, tuple(new)))
    for row in sorted(header):
        line = theirs.lines[row].strip()
        if line not in {*known, "", "---"}:
            draft.warnings.append(f"{original} keeps its own fields. The copy has “{line}”.")
    draft.put_bookkeeping(ours.edited(hunks))
    draft.delete(copy, upkeep=True)  # No index ever counted it.


def _header_rows(doc: Document) -> set[int]:
    """The rows that hold fields. They cannot be pooled, since a field has only one value."""
    blocks = [label.block for label in doc.header_labels]
    return {*range(doc.front.end), *(row for b in blocks for row in range(b.start, b.end))}
