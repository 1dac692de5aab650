"""Taking rows out of an index."""

from collections.abc import Callable

from memtend.core.text import edits
from memtend.core.text.blocks import margin
from memtend.core.text.diff import Hunk
from memtend.core.text.document import Document
from memtend.core.text.index_rows import IndexRow, nested_end, rows_of
from memtend.core.text.links import Link


def without_rows(doc: Document, is_gone: Callable[[Link], bool]) -> Document:
    """Take out the rows of the links that are gone, each with its note. Nested lines stay."""
    while rows := rows_of(doc, filter(is_gone, doc.links)):
        row = rows[-1]
        if row.is_alone:
            doc = edits.remove(_outdent_nested(doc, row), [(row.start, row.end)])
        else:
            text = "\n".join(doc.lines[row.start : row.end])
            doc = doc.spliced(row.start, row.end, _without_piece(text, row).split("\n"))
    return doc


def _without_piece(text: str, row: IndexRow) -> str:
    start, end = row.cut
    shared_emphasis = "**" if text[start:end].count("**") % 2 else ""
    return text[:start] + shared_emphasis + text[end:]


def _outdent_nested(doc: Document, row: IndexRow) -> Document:
    """Move the lines under a row out to its level, so that they do not pass to the row above."""
    nested = [at for at in range(row.end, nested_end(doc, row)) if doc.lines[at].strip()]
    if not nested:
        return doc
    outer, inner = margin(doc.lines[row.start]), margin(doc.lines[nested[0]])
    lines = ((at, outer + doc.lines[at].removeprefix(inner)) for at in nested)
    return doc.edited(Hunk(at, at + 1, (line,)) for at, line in lines)
