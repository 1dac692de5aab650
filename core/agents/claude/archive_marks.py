"""Marking archived files. Claude Code looks in sub-folders too, and picks files by description.

The marks are spliced into the lines as they stand, so that a restore gives back the same bytes.
"""

import re
from collections.abc import Iterator
from datetime import date

from memtend.core.check import CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding, no_change
from memtend.core.text.document import Document
from memtend.core.text.names import counted
from memtend.core.text.ref import at_place
from memtend.core.view import View

_PREFIX = "ARCHIVED, do not use. "
_NOTICE = "This memory is no longer current: do not act on it."
_NOTICE_LINE = re.compile(rf"Archived [\d-]{{10}}\. {_NOTICE}(?: It had pinned: (\w+)\.)?")
_PINNED = re.compile(r"(\bpinned:\s*[\"']?)(\w+)", re.IGNORECASE)
_BEFORE_WORDS = re.compile(r"\s*(?:[|>][-+\d]*\s*$|[\"'])?")  # In a YAML value.


def update_marks(draft: Draft) -> None:
    """Mark what a draft moves into the archive, and unmark what it moves or merges out of it."""
    is_archived = draft.layout.is_archived
    for old, new in {**draft.moved, **draft.merged}.items():
        doc = draft.optional_document(new)
        if doc and is_archived(old) != is_archived(new):
            draft.put_bookkeeping(_marked(doc, draft.today) if is_archived(new) else _unmarked(doc))


def findings(context: CheckContext) -> Iterator[Finding]:
    """Report the files that came into the archive by some other way, and have no marks."""
    docs = _lacking_marks(context.view)
    if docs:
        message = f"The agent may take {counted(len(docs), 'archived file')} for current"
        mark = repair_choice("mark as archived", "Mark the archived files", _mark_all, safe=False)
        choices = (mark._replace(asks="consent"), no_change("y", "leave it so"))
        yield Finding(
            "archive-in-reach", at_place(docs[0].path), message, choices=choices, about="archive"
        )


def _lacking_marks(view: View) -> list[Document]:
    entries = (path for path, card in sorted(view.cards.items()) if card.role == "entry")
    docs = view.documents(filter(view.layout.is_archived, entries))
    return [doc for doc in docs if doc.lines and _notice_row(doc) is None]


def _mark_all(draft: Draft) -> None:
    for doc in _lacking_marks(draft):
        draft.write(doc.path, _marked(doc, draft.today).data)


def _marked(doc: Document, today: date) -> Document:
    if not doc.lines or _notice_row(doc) is not None:
        return doc
    notice = f"Archived {today}. {_NOTICE}"
    if doc.field("pinned").lower() in ("true", "yes"):
        doc, was = _with_pinned(doc, "false")
        notice += f" It had pinned: {was}." if was else ""
    if start := _description_start(doc):
        row, column = start
        line = doc.lines[row]
        doc = doc.spliced(row, row + 1, [line[:column] + _PREFIX + line[column:]])
    below = [""] if doc.front.end < len(doc.lines) else []
    return doc.spliced(doc.front.end, doc.front.end, [notice, *below])


def _unmarked(doc: Document) -> Document:
    row = _notice_row(doc)
    if row is not None:
        notice = _NOTICE_LINE.fullmatch(doc.lines[row])
        end = row + 2 if doc.lines[row + 1 : row + 2] == [""] else row + 1
        doc = doc.spliced(row, end, [])
        if notice and notice[1]:
            doc, _ = _with_pinned(doc, notice[1])
    for row, line in enumerate(doc.lines[: doc.front.end]):
        if _PREFIX in line:
            return doc.spliced(row, row + 1, [line.replace(_PREFIX, "", 1)])
    return doc


def _notice_row(doc: Document) -> int | None:
    return next((row for row, line in enumerate(doc.lines) if _NOTICE_LINE.fullmatch(line)), None)


def _description_start(doc: Document) -> tuple[int, int] | None:
    """Find the row and column of the description's first word."""
    key = doc.front.keys.get("description")
    if key is None or not isinstance(doc.value("description"), str):
        return None
    for row in range(key.start, key.end):
        line = doc.lines[row]
        lead = _BEFORE_WORDS.match(line, key.column if row == key.start else 0)
        if lead and line[lead.end() :].strip():
            return row, lead.end()
    return None


def _with_pinned(doc: Document, value: str) -> tuple[Document, str]:
    """Give `pinned` this value. Also return the one that it had, as it was written."""
    path = doc.key_path("pinned")
    key = doc.front.keys.get(path[0]) if path else None
    for row in range(key.start, key.end) if key else ():
        if found := _PINNED.search(doc.lines[row]):
            line = _PINNED.sub(rf"\g<1>{value}", doc.lines[row], count=1)
            return doc.spliced(row, row + 1, [line]), found[2]
    return doc, ""
