"""Keeping a Clawic store's index tables in step, a row at a time: they may have any columns."""

import posixpath
import re
from typing import NamedTuple

from memtend.core.agents.clawic import counts
from memtend.core.agents.clawic.counts import is_listed
from memtend.core.draft import Draft
from memtend.core.layouts.shared import bookkeeping
from memtend.core.layouts.shared.bookkeeping import warn_of_unlistable
from memtend.core.layouts.shared.relink import target_for
from memtend.core.text import index_rows
from memtend.core.text.blocks import cells
from memtend.core.text.document import Document
from memtend.core.text.edits import content_end, insert, remove, set_field
from memtend.core.text.index_rows import FILE_COLUMNS
from memtend.core.text.link_edits import as_words
from memtend.core.text.names import (
    fold,
    folder_of,
    name_key,
    one_line,
    stem,
    top_folder,
    without_suffix,
)
from memtend.core.text.tables import Table, new_row, new_table, with_cell
from memtend.core.view import View

_COLUMNS = {
    "": ("Category", "Items", "Updated", "Index"),
    "people": ("Name", "Role", "Updated", "File"),
    "projects": ("Project", "Status", "Stack", "Updated", "File"),
    "decisions": ("Year", "Count", "File"),
    "knowledge": ("Topic", "Depth", "Updated", "File"),
    "collections": ("Collection", "Items", "Updated", "File"),
    "sync": ("What", "Source", "Last Sync", "File"),
    "archive": ("Item", "Type", "Archived", "Reason"),
}
_DERIVED = (*FILE_COLUMNS, "updated", "archived", "reason")


class ClawicRow(NamedTuple):
    doc: Document
    table: Table
    at: int

    @property
    def values(self) -> dict[str, str]:
        return self.table.values(self.doc.lines[self.at])


def update(draft: Draft) -> None:
    _leave_pointers(draft)
    _move_history_files(draft)
    for doc in draft.documents(sorted(draft.revised)):
        if is_listed(draft, doc.path) and "keywords" in doc.labels and not doc.field("updated"):
            draft.put_bookkeeping(set_field(doc, "updated", str(draft.today), as_label=True))
    bookkeeping.update_dates(draft)
    changes = [change for change in draft.changes() if not change.upkeep]
    carried = {}
    for change in changes:
        old = change.source or change.path
        left = folder_of(old) != folder_of(change.path) or not is_listed(draft, change.path)
        if left and is_listed(draft.before, old):
            carried[change.path] = _take_row(draft, old)
    bookkeeping.update_links(draft)
    for change in changes:
        if is_listed(draft, change.path):
            _update_row(draft, change.path, carried.get(change.path, {}))
        elif change.source and change.path in carried and "/" not in change.path:
            draft.warnings.append(f"No index lists {change.path}. A folder's name ends in /.")
    counts.update(draft)


def rows_of(view: View, path: str, as_in: View | None = None) -> list[ClawicRow]:
    """The rows for a file, in the indexes above it. `as_in` is a view that still has the file."""
    store, rows, folder = as_in or view, [], path
    card = store.card(path)
    while card and folder:
        folder = folder_of(folder)
        if index := view.optional_document(view.index_of(folder)):
            links = (link for link in index.links if link.key in card.keys)
            links = (k for k in links if store.resolve(index.path, k.kind, k.target) == path)
            own = {row.start for row in index_rows.rows_of(index, links) if row.is_alone}
            linked = {link.row for link in index.links}
            for table in index.tables:
                for at in table.rows:
                    row = ClawicRow(index, table, at)
                    if at in own or (at not in linked and is_named(row, path, card.keys)):
                        rows.append(row)
    # Namesakes in a table without files are told apart by their slugs.
    return [row for row in rows if cells(row.doc.lines[row.at])[0] == stem(path)] or rows


def is_named(row: ClawicRow, path: str, keys: set[str]) -> bool:
    """Whether a row without a file, as in the archive's index, is this file's."""
    first, *rest = map(name_key, cells(row.doc.lines[row.at]))
    below = posixpath.relpath(path, folder_of(row.doc.path) or ".")
    if first not in keys or "/" not in below or stem(path).lower() == "index":
        return first in keys and below.count("/") <= 1
    kind = name_key(top_folder(below))
    typed = row.table.column("type") is not None
    return typed and any(cell[:3] == kind[:3] or cell + kind == "personpeople" for cell in rest)


def _leave_pointers(draft: Draft) -> None:
    """Leave one line in the place of each merged entry, since the agent may know its path."""
    for gone, kept in draft.merged.items():
        pointer = f"Merged into {target_for(draft, gone, 'arrow', kept)} ({draft.today})\n"
        draft.put(draft.before.document(gone).with_text(pointer))


def _move_history_files(draft: Draft) -> None:
    for old, new in list(draft.moved.items()):
        history = draft.locate(f"{without_suffix(old)}-history.md")
        if history and history != new:
            draft.move(history, f"{without_suffix(new)}-history.md", upkeep=True)


def _take_row(draft: Draft, path: str) -> dict[str, str]:
    """Remove a file's own row, and return the cells that only it held."""
    values: dict[str, str] = {}
    for row in rows_of(draft, path, draft.before)[:1]:
        name, *_ = row.table.columns
        values = {k: v for k, v in row.values.items() if k != name and k.lower() not in _DERIVED}
        if draft.layout.is_archived(path):
            reason = next((v for k, v in row.values.items() if k.lower() == "reason"), "")
            values = dict(re.findall(r"(?:\(was |; )([^:;]+): (.*?)(?=; [^:;]+: |\)$)", reason))
        draft.put_bookkeeping(remove(row.doc, [(row.at, row.at + 1)]))
    return {name: value for name, value in values.items() if value}


def add_missing_row(draft: Draft, path: str) -> None:
    """Give an entry or a folder's index the row that it lacks, and move no date."""
    if rows_of(draft, path) or _is_mentioned(draft, path):
        return
    doc = draft.document(path)
    values = _row_values(draft, doc, {})
    if not doc.field("updated") and doc.dates:
        values["updated"] = doc.dates[-1]
    _add_row(draft, path, doc.title, values)


def _update_row(draft: Draft, path: str, carried: dict[str, str]) -> None:
    doc = draft.document(path)
    old = draft.before.optional_document(draft.origin(path))
    named = rows_of(draft, path) or rows_of(draft, path, draft.before)  # By its old title.
    arrived = old is None or folder_of(old.path) != folder_of(path)
    namesake_rows = _rows_of_namesakes(draft, doc) if arrived else set()
    rows = [row for row in named if (row.doc.path, row.at) not in namesake_rows]
    if not rows and not _is_mentioned(draft, path):
        _add_row(draft, path, stem(path) if named else doc.title, _row_values(draft, doc, carried))
        _warn_of_lost_cells(draft, doc, carried)
    for row in rows:
        index = draft.document(row.doc.path)
        line = index.lines[row.at]
        for column, (name, value) in enumerate(row.values.items()):
            if name.lower() == "updated" and path in draft.revised:
                line = with_cell(line, column, counts.dated_like(value, draft))
            elif old and column == 0 and value in (old.title, as_words(old.title)):
                line = with_cell(line, column, as_words(doc.title))
            elif old and name.lower() not in _DERIVED and old.field(name) != doc.field(name):
                line = with_cell(line, column, doc.field(name))
        draft.put_bookkeeping(index.spliced(row.at, row.at + 1, [line]))


def _rows_of_namesakes(draft: Draft, doc: Document) -> set[tuple[str, int]]:
    beside = (c.path for c in draft.named(name_key(doc.title)) if c.path != doc.path)
    paths = (path for path in beside if folder_of(path) == folder_of(doc.path))
    return {(row.doc.path, row.at) for path in paths for row in rows_of(draft, path)}


def _warn_of_lost_cells(draft: Draft, doc: Document, carried: dict[str, str]) -> None:
    kept = [doc.text, *(cell for row in rows_of(draft, doc.path) for cell in row.values.values())]
    for name, value in carried.items():
        if name.lower() not in counts.COLUMNS and not any(value in text for text in kept):
            draft.warnings.append(f"The new index of {doc.path} has no place for {name}: {value}.")


def _is_mentioned(view: View, path: str) -> bool:
    """Whether its folder's index lists it otherwise than in a table."""
    return view.index_of(folder_of(path)) in view.backlinks(path)


def _row_values(draft: Draft, doc: Document, carried: dict[str, str]) -> dict[str, str]:
    values = {name: label.value for name, label in doc.labels.items()}
    values |= {name.lower(): value for name, value in carried.items()}
    values["updated"] = doc.field("updated") or str(draft.today)
    if draft.layout.is_archived(doc.path):
        # The archive's table has no place for a Role or a Stack, and a restore needs them back.
        was = "; ".join(f"{name}: {value}" for name, value in carried.items())
        reason = doc.field("status") or "archived"
        if was:
            reason += f" (was {was})"
        kind = top_folder(doc.path.partition("/")[2])
        values |= {"type": kind, "archived": str(draft.today), "reason": reason}
    return values


def _add_row(draft: Draft, path: str, title: str, values: dict[str, str]) -> None:
    if one_line(path) != path:
        warn_of_unlistable(draft, path)
        return
    is_index = draft.layout.is_index(path)
    folder = folder_of(folder_of(path)) if is_index else folder_of(path)
    if draft.layout.is_archived(path) and not draft.index_of(folder):
        folder = folder.partition("/")[0]
    index = _ensure_index(draft, folder)
    if not index.tables:
        columns = _COLUMNS.get(folder.partition("/")[0].lower(), ("Name", "Updated", "File"))
        index = insert(index, content_end(index, len(index.lines)), new_table(columns))
    table = _table_for(index, values)
    like = index.lines[table.rows[-1] if table.rows else table.header.start]
    file = target_for(draft, index.path, "cell", path)
    row: list[str] = []
    for name, example in zip(table.columns, [*cells(like), *table.columns], strict=False):
        value = values.get(name.lower(), "")
        if name.lower() in FILE_COLUMNS:
            value = f"{folder_of(file)}/" if is_index and (folder or example[-1:] == "/") else file
            if example.startswith("["):
                value = f"[{value}]({target_for(draft, index.path, 'markdown', path)})"
        elif name.lower() == "updated":
            value = value[: 7 if folder and not re.fullmatch(r"[\d-]{10}", example) else 10]
        elif name.lower() in counts.COLUMNS:
            value = str(counts.size_of(draft, path))
        row.append(value if row else as_words(title))
    draft.put_bookkeeping(index.spliced(table.end, table.end, [new_row(row, like)]))


def _table_for(index: Document, values: dict[str, str]) -> Table:
    """Choose the table for a row: the one under a heading that the entry names, or the best fit."""
    folded_values = {fold(value) for value in values.values()}

    def fit(table: Table) -> tuple[bool, bool, int]:
        above = index.sections_around(table.header.start)
        shared = sum(name.lower() in values for name in table.columns)
        return (
            table.column(*FILE_COLUMNS) is not None,
            bool(above) and fold(above[-1].title) in folded_values,
            shared,
        )

    return max(index.tables, key=fit)


def _ensure_index(draft: Draft, folder: str) -> Document:
    """A folder's index, made and entered in the one above if it has none."""
    if path := draft.index_of(folder):
        return draft.document(path)
    path = posixpath.join(folder, "INDEX.md")
    title = posixpath.basename(folder).replace("-", " ").capitalize() or "Memory"
    draft.write(path, f"# {title}\n".encode(errors="replace"), upkeep=True)
    if folder and not draft.layout.is_archived(path) and not rows_of(draft, path):
        _add_row(draft, path, title, {"updated": str(draft.today)})
    return draft.document(path)
