"""The wiki's indexes. Only their tables of files are generated; the rest is left as it is."""

import re
from collections.abc import Callable

from memtend.core.agents.tiered.files import WIKI, is_topic, open_or_start
from memtend.core.agents.tiered.wiki import pages
from memtend.core.draft import Draft
from memtend.core.layouts.shared.relink import target_for
from memtend.core.text import edits
from memtend.core.text.blocks import cells
from memtend.core.text.diff import Hunk
from memtend.core.text.document import Document
from memtend.core.text.link_edits import as_label, as_words
from memtend.core.text.names import words
from memtend.core.text.tables import Table, new_row, new_table, with_cell
from memtend.core.view import View

INDEX = f"{WIKI}/index.md"
_COLUMNS = ("File", "Score", "Status", "Next action", "Modified", "Summary")
_FILE = ("file", "path", "warm file", "source", "page", "entry")
_FIELDS = {
    **{name: name for name in ("score", "status", "type", "project")},
    **dict.fromkeys(("summary", "description"), "description"),
    **dict.fromkeys(("modified", "mtime", "updated", "last updated"), "mtime"),
    "next action": "next_action",
}


def refresh(draft: Draft, *, start: bool = False) -> int:
    """Update the indexes, and return how many files the global one has no room for.

    With `start`, every row is made or brought up to date. Without, only the rows of the files that
    the draft changes are, in the tables that are there.
    """
    found = [path for path in draft.cards if re.fullmatch(rf"{WIKI}/([^/]+/)?index\.md", path)]
    if not (start or found):
        return 0
    docs, unfit = [*pages.topics(draft), *pages.pages(draft)], pages.unfit(draft)
    changed = None if start else _changed_paths(draft)
    projects = {path.split("/")[1] for path in found if path != INDEX}
    whole = draft.optional_document(INDEX)
    if start or (whole and _tables(whole)):
        projects |= {pages.project_of(d) for d in docs if changed is None or d.path in changed}
    for project in sorted(projects - {""}):
        path = f"{WIKI}/{project}/index.md"
        own = [doc for doc in docs if pages.project_of(doc) == project]
        if not unfit(path) and (path not in found or draft.cards[path].digest):
            doc = open_or_start(draft, path, f"# Wiki index: {project}\n")
            _fill_index(draft, doc, own, changed if path in found else None, 200, unfit)
    if not start and whole is None:  # There is none, or it cannot be read.
        return 0
    doc = open_or_start(draft, INDEX, "# Wiki index\n")
    return _fill_index(draft, doc, docs, changed, 300, unfit)


def _changed_paths(draft: Draft) -> set[str]:
    """Return the files that a draft changes, by their old paths too, and the pages made of them."""
    paths = {path for change in draft.changes() for path in (change.path, change.source) if path}
    compiled = (p for p in pages.pages(draft) if paths & pages.listed(draft, p, "sources").keys())
    return paths | {page.path for page in compiled}


def _fill_index(
    draft: Draft,
    doc: Document,
    files: list[Document],
    changed: set[str] | None,
    most: int,
    unfit: Callable[[str], bool],
) -> int:
    """Update the rows of the `changed` files, or with None all rows."""
    if not _tables(doc):
        if changed is not None:
            return 0  # It is written by hand, in another form.
        doc = edits.insert(doc, len(doc.lines), new_table(_COLUMNS))
    wanted, hunks, tables = {file.path: file for file in files}, [], _tables(doc)
    listed, room = {path for _, path in draft.links(doc)}, most - len(doc.lines)
    for table, column in tables:
        for row in table.rows:
            line = doc.lines[row]
            cell = "".join(cells(line)[column : column + 1])
            path = _path_in_cell(draft, doc.path, cell)
            listed.add(path)
            if changed is not None and not (
                path in changed or _path_in_cell(draft.before, doc.path, cell) in changed
            ):
                continue
            if path and path in wanted:
                if re.fullmatch(r"\[.*\.md\]\([^()]*\)", cell):  # It may have moved.
                    line = with_cell(line, column, _link(draft, doc.path, path))
                line = _fill_row(draft, table, line, wanted[path], unfit)
                hunks.append(Hunk(row, row + 1, (line,)))
            elif path is not None:
                hunks.append(Hunk(row, row + 1, ()))
                room += 1
    table, column = tables[-1]
    new = [file for file in files if file.path not in listed and not unfit(file.path)]
    new = [file for file in new if changed is None or file.path in changed]
    rows = []
    for file in new[: max(room, 0)]:
        link = _link(draft, doc.path, file.path)
        blank = [link if at == column else "" for at in range(len(table.columns))]
        rows.append(_fill_row(draft, table, new_row(blank), file, unfit))
    draft.put_bookkeeping(doc.edited([*hunks, Hunk(table.end, table.end, tuple(rows))]))
    return len(new) - len(rows)


def _link(view: View, source: str, path: str) -> str:
    return f"[{as_label(path)}]({target_for(view, source, 'markdown', path)})"


def _tables(doc: Document) -> list[tuple[Table, int]]:
    """The tables of files, each with the column that names them. Agents choose the columns."""
    found = []
    for table in doc.tables:
        names = [" ".join(words(name)) for name in table.columns]
        column = next((at for at, name in enumerate(names) if name in _FILE), None)
        if column is not None and not _FIELDS.keys().isdisjoint(names):
            found.append((table, column))
    return found


def _path_in_cell(view: View, source: str, cell: str) -> str | None:
    """The file that a row is for: empty if that is gone, and None if it is not ours to keep."""
    found = re.search(r"\]\(([^()]+\.md)\)|^[`*]*([^`*\[]+\.md)[`*]*$", cell)
    target = found and (found[1] or found[2])
    if not target or "://" in target or target.startswith("../../.."):
        return None
    path = view.resolve(source, "markdown", target) or ""
    ours = not path or is_topic(view, path) or pages.is_page(path) or view.layout.is_archived(path)
    return path if ours else None


def _fill_row(
    draft: Draft, table: Table, line: str, file: Document, unfit: Callable[[str], bool]
) -> str:
    """Copy a file's fields into its row. Where it never had one, the cell keeps what it says."""
    old = draft.before.optional_document(draft.origin(file.path))
    for column, name in enumerate(table.columns):
        key = _FIELDS.get(" ".join(words(name)))
        if key is None:
            continue
        value = str(pages.modified(draft, file)) if key == "mtime" else file.field(key)
        if key == "status" and pages.is_page(file.path):
            value = "out of date" if pages.changed_sources(draft, file) else "compiled"
        # An agent's own summary is better than none.
        was_removed = old and old.field(key) and key != "description"
        if value or was_removed:
            line = with_cell(line, column, "" if unfit(value) else as_words(value))
    return line
