"""Moving an entry's row within MEMORY.md, or between it and the archive's index."""

from collections.abc import Callable
from typing import NamedTuple

from memtend.core.layouts.shared.listed_entries import ListedEntry, rows_in
from memtend.core.layouts.shared.relink import relinked
from memtend.core.text import edits
from memtend.core.text.blocks import ITEM, cells
from memtend.core.text.document import Document
from memtend.core.text.index_rows import IndexRow, group_names, lines_of, nested_end, rows_of
from memtend.core.text.link_edits import with_inline_links
from memtend.core.text.neutral import neutral_row_in
from memtend.core.text.row_edits import without_rows
from memtend.core.text.statements import statement_at
from memtend.core.text.status_words import forbids, heads_history
from memtend.core.view import View

# Takes an index, a heading that it lacks and a row's lines, and adds the last two to it.
AddGroup = Callable[[Document, str, list[str]], Document]


class LooseRow(NamedTuple):
    """A row that is in no index for the moment."""

    lines: list[str]
    group: str | None  # "" is above all headings. With None, it follows the last row.
    header: list[str]  # The two lines that head its table, if it was in one.


def take_rows(view: View, index: Document, path: str, to: str) -> tuple[Document, list[LooseRow]]:
    """Take an entry's rows out of an index, and return them as they must read in the index `to`.

    What is nested under a row goes with it, unless that holds another entry's row.
    """
    taken, nested = [], []
    inlined = with_inline_links(index)  # The other index lacks this one's definitions.
    for row in rows_in(view, inlined, path):
        lines, below = lines_of(inlined, row.place), _own_nested_lines(inlined, row)
        indent = len(inlined.lines[row.place.start]) - len(lines[0])
        lines += [inlined.lines[at][indent:] for at in below]
        nested.append((below.start, below.stop))
        header = _header_above(index, row) if row.place.in_table and row.place.is_alone else []
        taken.append(LooseRow(_as_written_in(view, index, lines, to), row.group, header))
    left = edits.remove(index, nested)
    return without_rows(left, lambda k: view.resolve(index.path, k.kind, k.target) == path), taken


def insert_row(view: View, index: Document, row: LooseRow, add_group: AddGroup) -> Document:
    """Put a row at the end of its group, which is made if need be."""
    groups = group_names(index)
    section = next((one for one, name in groups.items() if name == row.group), None)
    if row.group and not section:
        section = index.section(row.group)
        if section is None:
            return add_group(index, row.group, [*row.header, *row.lines])
    start, end = (section.body if section else 0), len(index.lines)
    if row.group is not None:
        end = next((one.start for one in groups if one.start >= start), end)
    for table in index.tables:
        is_alike = row.header and cells(index.lines[table.header.start]) == cells(row.header[0])
        if is_alike and start <= table.header.start < end:
            return index.spliced(table.end, table.end, row.lines)
    places = [one.place for one in rows_in(view, index) if start <= one.place.start < end]
    items = [one for one in places if ITEM.match(index.lines[one.start])]
    was_listed, items = bool(items), _open_to_others(index, items)
    if items and not row.header:
        last = ([one for one in items if not index.lines[one.start][0].isspace()] or items)[-1]
        at = edits.family_end(index, next(b for b in index.blocks if b.start == last.start))
        return index.spliced(at, at, row.lines)
    lines = [*row.header, *row.lines]
    if was_listed and not row.header:
        if section is None:
            return edits.add_apart(index, lines)
        return edits.insert(index, neutral_row_in(index, section), lines)
    if section:
        blocks = edits.own_blocks(index, section)
        return edits.insert(index, blocks[-1].end if blocks else section.body, lines)
    if end < len(index.lines):
        return edits.insert(index, edits.content_end(index, end), lines)
    return edits.append(index, lines)


def _open_to_others(index: Document, rows: list[IndexRow]) -> list[IndexRow]:
    """The rows that a new one may follow. One under `Obsolete:` would pass that word on to it."""
    lead_ins = {}
    for row in rows:
        statement = statement_at(index, row.start)
        above = statement.lead_ins if statement else []
        lead_ins[row.start] = tuple(one.text for one in above if one.kind != "index row")
    shared = set(lead_ins.values())
    if len(shared) == 1 and not any(forbids(text) or heads_history(text) for text in shared.pop()):
        return rows  # It introduces the whole list.
    return [row for row in rows if not lead_ins[row.start]]


def _own_nested_lines(index: Document, row: ListedEntry) -> range:
    below = range(row.place.end, nested_end(index, row.place))
    holds_rows = rows_of(index, (k for k in index.links if k.row in below and k.kind != "name"))
    return range(0) if holds_rows else below


def _header_above(index: Document, row: ListedEntry) -> list[str]:
    tables = (table for table in index.tables if row.place.start in table.rows)
    return next((index.lines_of(table.header) for table in tables), [])


def _as_written_in(view: View, index: Document, lines: list[str], to: str) -> list[str]:
    """Rewrite the links of a row's lines for the index `to`."""
    doc = view.layout.document(to, "\n".join(lines).encode(errors="replace"))
    return relinked(doc, index.path, view, view, {}).lines
