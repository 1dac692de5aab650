"""Splitting a category into sub-folders.

The usual bookkeeping takes one row at a time, and writes it anew. Here rows move in bulk and as
they are, which keeps every column and is quick for hundreds.
"""

from itertools import groupby

from memtend.core.agents.clawic import counts
from memtend.core.agents.clawic.axes import axes, heading_of, listed_rows
from memtend.core.agents.clawic.bookkeeping import ClawicRow
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.shared import bookkeeping
from memtend.core.layouts.shared.relink import relinked
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.diff import Hunk
from memtend.core.text.document import Document
from memtend.core.text.names import counted, folder_of, without_suffix
from memtend.core.text.tables import new_row, new_table
from memtend.core.view import View

_COLUMNS = ["Group", "Items", "Updated", "File"]


def split(view: View, path: str, by: str) -> Plan:
    """Split the folder of the index at `path` along the axis of this name."""
    draft, folder = Draft(view), folder_of(path)
    rows = listed_rows(view, view.document(path))
    found = axes(view, rows, view.layout.settings(view).index_split_at)
    groups = next((axis.groups for axis in found if axis.name == by), {})
    if len(groups) < 2:
        raise MemtendError(f"The entries of {folder}/ do not differ by {by}.")
    for name, paths in groups.items():
        for old in paths:
            for file in filter(None, (old, view.locate(f"{without_suffix(old)}-history.md"))):
                draft.move(file, f"{folder}/{name}{file[len(folder) :]}", upkeep=file != old)
    bookkeeping.update_links(draft)
    index, new_rows = draft.document(path), []
    for name, paths in groups.items():
        own = sorted((rows[old]._replace(doc=index) for old in paths), key=lambda row: row.at)
        known = draft.index_of(f"{folder}/{name}")
        inner = known or f"{folder}/{name}/INDEX.md"
        draft.put_bookkeeping(_with_rows(draft, inner, f"{index.title}: {name}", own))
        if not known or path not in view.backlinks(known):
            size = counts.size_of(draft, inner)
            new_rows.append(new_row([name, str(size), f"{view.today:%Y-%m}", f"{name}/"]))
    moved = [rows[old].at for paths in groups.values() for old in paths]
    left = edits.remove(index, [(at, at + 1) for at in moved])
    _update_counts(draft, _with_table(left, new_table(_COLUMNS), new_rows, "## Sub-folders"))
    return draft.plan(
        f"Split {folder}/ by {by} into {counted(len(groups), 'folder')}", bookkeeping=False
    )


def _with_rows(draft: Draft, path: str, title: str, rows: list[ClawicRow]) -> Document:
    """A sub-folder's index, with these rows under their old headings."""
    parent, start = rows[0].doc, f"# {title}\n".encode(errors="replace")
    doc = draft.document(path) if draft.exists(path) else draft.layout.document(path, start)
    own = {row.at for row in rows}
    seen = draft.layout.document(path, parent.data)
    seen = relinked(seen, parent.path, draft, draft, {}, lambda link: link.row in own)
    for _, alike in groupby(rows, lambda row: row.table.header):
        first, *rest = alike
        heading = heading_of(first)
        above = f"{'#' * heading.level} {heading.title}" if heading else ""
        lines = [seen.lines[row.at] for row in (first, *rest)]
        doc = _with_table(doc, parent.lines_of(first.table.header), lines, above)
    return doc


def _with_table(doc: Document, header: list[str], rows: list[str], heading: str) -> Document:
    """Add rows to the table that has this header and heading, making it if need be."""
    for table in doc.tables:
        above = heading_of(ClawicRow(doc, table, table.header.start))
        same = (above.title if above else "") == heading.lstrip("# ")
        if same and doc.lines[table.header.start] == header[0]:
            return doc.spliced(table.end, table.end, rows)
    lines = [*header, *rows]
    if heading:
        lines = [heading, "", *lines]
    return edits.insert(doc, edits.content_end(doc, len(doc.lines)), lines) if rows else doc


def _update_counts(draft: Draft, index: Document) -> None:
    """Update the counts of the sub-folders that existed, and keep the category's own totals."""
    draft.put_bookkeeping(index)
    counts.update(draft, dates=False)
    totals = {row for row, _ in counts.tallies(index)}
    hunks = (Hunk(row, row + 1, (index.lines[row],)) for row in totals)
    draft.put_bookkeeping(draft.document(index.path).edited(hunks))
