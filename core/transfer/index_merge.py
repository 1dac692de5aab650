"""Joining two versions of an index, such as a MEMORY.md, without losing a line of either."""

from memtend.core.layouts.shared.row_moves import LooseRow, insert_row
from memtend.core.text import edits
from memtend.core.text.blocks import ITEM
from memtend.core.text.document import Document
from memtend.core.text.index_rows import group_names
from memtend.core.view import View


def merged_index(view: View, index: Document, other: Document) -> Document:
    """Add to `index` what only `other` says, each part under the heading that it stood under."""
    known = {tuple(index.lines_of(block)) for block in index.blocks}
    groups = group_names(other)
    starts = [other.front.end, *(section.start for section in groups)]
    ends = [*starts[1:], len(other.lines)]
    for start, end, group in zip(starts, ends, ["", *groups.values()], strict=True):
        if lines := _new_lines(other, start, end, known):
            index = _with_lines(view, index, lines, group)
    return index


def _new_lines(doc: Document, start: int, end: int, known: set[tuple[str, ...]]) -> list[str]:
    """Return the blocks between two rows that are not known. A table's row brings its header."""
    blocks = [b for b in doc.blocks if start <= b.start < end and b.kind != "heading"]
    new = {block for block in blocks if tuple(doc.lines_of(block)) not in known}
    new |= {t.header for t in doc.tables if any(block.start in t.rows for block in new)}
    lines: list[str] = []
    last_kind = ""
    for block in (block for block in blocks if block in new):
        follows_on = not lines or block.kind == "row" or block.kind == last_kind == "item"
        lines += doc.lines_of(block) if follows_on else ["", *doc.lines_of(block)]
        last_kind = block.kind
    return lines


def _with_lines(view: View, index: Document, lines: list[str], group: str) -> Document:
    """Put a list after the group's last row, and anything else after its last line."""
    if ITEM.match(lines[0]):
        return insert_row(view, index, LooseRow(lines, group, []), _with_group)
    groups = group_names(index)
    section = next((one for one, name in groups.items() if name == group), None)
    if group and not section:
        return _with_group(index, group, lines)
    start = section.body if section else 0
    end = next((one.start for one in groups if one.start >= start), len(index.lines))
    at = edits.content_end(index, end)
    return index.spliced(at, at, ["", *lines])


def _with_group(index: Document, group: str, lines: list[str]) -> Document:
    return edits.append(index, [f"## {group}", "", *lines])
