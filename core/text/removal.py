"""Removing lines so that the markdown around them reads as it did."""

import re
from bisect import bisect_right
from collections.abc import Iterable

from memtend.core.text.blocks import ITEM, LIST_BREAK, SEPARATOR, Block, quote_marks
from memtend.core.text.diff import Hunk
from memtend.core.text.document import Document
from memtend.core.text.facts import fence_of
from memtend.core.text.line_parts import unquoted
from memtend.core.text.markers import marker_lines
from memtend.core.text.names import is_markdown

_NUMBER = re.compile(r"\s*(\d{1,9})[.)]\s")


def remove(doc: Document, spans: Iterable[tuple[int, int]]) -> Document:
    """Remove spans of lines, with any blank line or separator that would be left doubled.

    Where the two neighbours would run together, a line is left between them. A bullet takes its
    marker along.
    """
    gone = {row for start, end in spans for row in range(start, end)}
    for row in sorted(gone):
        if row < len(doc.lines) and doc.lines[row].strip():
            gone.update(range(row - len(marker_lines(doc.lines, row)), row))
    for start, end in _runs(gone):
        gone.update(_spare_rows(doc.lines, gone, start, end))
    hunks = []
    for start, end in _runs(gone):
        hunks += [Hunk(row, row + 1, ()) for row in range(start, end)]
        if is_markdown(doc.path) and start > doc.front.end and end < len(doc.lines):
            hunks += _mend_seam(doc, start, end)
    return doc.edited(hunks)


def _runs(rows: set[int]) -> list[tuple[int, int]]:
    starts = sorted(row for row in rows if row - 1 not in rows)
    ends = sorted(row + 1 for row in rows if row + 1 not in rows)
    return list(zip(starts, ends, strict=True))


def _is_blank(line: str) -> bool:
    return not line.strip(" \t>") or line.isspace()


def _spare_rows(lines: list[str], gone: set[int], start: int, end: int) -> list[int]:
    """The blank line or separator beside a removed run that has nothing left to part."""
    above_row = start - 1
    while above_row in gone:
        above_row -= 1
    above = lines[above_row] if above_row >= 0 else None
    below = lines[end] if end < len(lines) else None
    if below is not None and below.strip() == SEPARATOR:
        return [end] if above is None or above.strip() == SEPARATOR else []
    if below is None and above is not None and above.strip() == SEPARATOR:
        return [above_row]
    if below is not None and _is_blank(below):
        starts_quote = ">" in below and above is not None and ">" not in quote_marks(above)
        if (
            above is None
            or starts_quote
            or (_is_blank(above) and below.count(">") >= above.count(">"))
        ):
            return [end]
    if above is not None and _is_blank(above):
        ends_quote = ">" in above and below is not None and ">" not in quote_marks(below)
        if below is None or ends_quote:
            return [above_row]
    return []


def _mend_seam(doc: Document, start: int, end: int) -> list[Hunk]:
    """The edits that keep the blocks above and below a removed run apart."""
    lines, blocks = doc.lines, doc.blocks
    if lines[start - 1][:2] == lines[end][:2] and lines[end][:2] in ("- ", "* ", "| "):
        return []  # The usual case, within a list or a table.
    first = bisect_right(blocks, start - 1, key=lambda block: block.start)
    following = bisect_right(blocks, end - 1, key=lambda block: block.start)
    if first == 0 or first == following or following == len(blocks):
        return []
    above, removed, below = blocks[first - 1], blocks[first:following], blocks[following]
    if above.end > start or removed[-1].end > end:
        return []  # Only a part of a block goes.
    marks = min(quote_marks(lines[above.start]), quote_marks(lines[below.start]), key=len)
    joins_code = _is_indented_code(doc, above) and _is_indented_code(doc, below)
    if joins_code or _would_join_lists(doc, first, removed, below):
        indent = " " * max(min(block.level for block in removed) - len(marks), 0)
        filler = [marks + indent + LIST_BREAK, marks.rstrip()]
        return [Hunk(end, end, tuple(filler if below.start == end else filler[::-1]))]
    if above.end < start or below.start > end or not _would_run_on(doc, first, removed, below):
        return []
    number = _NUMBER.match(unquoted(lines[below.start]))
    if number and below.level > 0 and len(number[1]) == 1:
        # Only a list that starts at 1 may follow text directly, and a blank line here would
        # space out the whole outer list.
        return [Hunk(end, end + 1, (lines[end].replace(number[1], "1", 1),))]
    joins_quotes = any(len(quote_marks(lines[b.start])) < len(marks) for b in removed)
    return [Hunk(end, end, ("" if joins_quotes else marks.rstrip(),))]


def _item_above(doc: Document, index: int, level: int) -> Block | None:
    """The list item at this indent that the blocks before `index` end in, if they do."""
    for at in range(index - 1, -1, -1):
        block = doc.blocks[at]
        if block.kind == "heading" or block.level <= level:
            return block if block.kind == "item" and block.level == level else None
    return None


def _is_indented_code(doc: Document, block: Block) -> bool:
    """Whether it is code with no fence, which a blank line does not end."""
    return block.kind == "code" and not fence_of(doc.lines[block.start])


def _is_numbered(doc: Document, block: Block | None) -> bool:
    return bool(block and block.kind == "item" and _NUMBER.match(unquoted(doc.lines[block.start])))


def _would_join_lists(doc: Document, first: int, removed: list[Block], below: Block) -> bool:
    """Whether a list above would take in what is below: a second numbering, or indented lines."""
    level = min(block.level for block in removed)
    item = _item_above(doc, first, level)
    if item is None or all(block.kind == "item" or block.level > level for block in removed):
        return False
    if below.level == level and _is_numbered(doc, item) and _is_numbered(doc, below):
        return True
    line = unquoted(doc.lines[below.start])
    return level == 0 and below.kind != "heading" and line.startswith(("  ", "\t"))


def _would_run_on(doc: Document, first: int, removed: list[Block], below: Block) -> bool:
    """Whether a block, once it stands directly under the one above, would be read as part of it."""
    above, lines = doc.blocks[first - 1], doc.lines
    depth_above, depth_below = (quote_marks(lines[b.start]).count(">") for b in (above, below))
    if any(quote_marks(lines[b.start]).count(">") < min(depth_above, depth_below) for b in removed):
        return True
    if above.kind not in ("item", "paragraph", "row", "header") or depth_below > depth_above:
        return False
    line = unquoted(lines[below.start])
    if below.kind == "item":
        number = _NUMBER.match(line)
        continues_list = _item_above(doc, first, below.level) is not None
        return bool(number and int(number[1]) != 1) and not continues_list
    if below.kind == "rule":
        return "-" in line
    if below.kind == "code":
        return line.lstrip()[:3] not in ("```", "~~~") and not ITEM.match(line)
    if below.kind == "paragraph":
        was_one_paragraph = all(block.kind == "paragraph" for block in removed)
        return not was_one_paragraph or any(map(_is_blank, lines[above.end : below.start]))
    return below.kind == "header" or (below.kind == "heading" and below.end - below.start > 1)
