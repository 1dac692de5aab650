"""Whether a Clawic store's indexes and files agree: a row for each file, a file for each row."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import filter as matching
from functools import partial

from memtend.core.agents.clawic import bookkeeping
from memtend.core.agents.clawic.counts import is_listed
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding
from memtend.core.layouts.parts.inbox import INBOX_FOLDER
from memtend.core.layouts.shared.relink import without_dead_rows
from memtend.core.text.blocks import cells
from memtend.core.text.document import Document
from memtend.core.text.index_rows import FILE_COLUMNS, rows_of
from memtend.core.text.links import Link, unescaped
from memtend.core.text.names import counted, folder_of, is_within, name_key, stem
from memtend.core.text.ref import at_place
from memtend.core.view import View


def row_findings(view: View, indexes: list[Document]) -> Iterator[Finding]:
    wanted = {path for path, card in view.cards.items() if card.digest and _needs_row(view, path)}
    for index in indexes:
        wanted -= set(_listed_by(view, index))
        yield from (_dead_row(index, link) for link in _dead_links(view, index))
    unread = [p for p, card in view.cards.items() if view.layout.is_index(p) and not card.digest]
    without_index = defaultdict(list)
    for path in sorted(wanted):
        folder = _listing_folder(view, path)
        if (above := view.index_of(folder)) is None:
            without_index[folder].append(path)
        elif above not in unread:
            add_row = repair_choice(
                "add its row", f"Index {path}", partial(_add_rows, paths=[path])
            )
            message = f"It has no row in {above}, so the agent will not find it."
            yield Finding("not-indexed", at_place(path), message, "error", choices=(add_row,))
    for folder, paths in without_index.items():
        index_path = posixpath.join(folder, "INDEX.md")
        make = repair_choice("make it", f"Make {index_path}", partial(_add_rows, paths=paths))
        message = f"It is missing, so the agent will not find {counted(len(paths), 'file')}."
        yield Finding(
            "missing-index", at_place(index_path), message, "error", choices=(make,), about="index"
        )


def _needs_row(view: View, path: str) -> bool:
    layout = view.layout
    if any(part.startswith(".") for part in path.split("/")):
        return False
    if layout.is_index(path):
        return "/" in path and not layout.is_archived(path) and not is_within(path, INBOX_FOLDER)
    return is_listed(view, path)


def _listing_folder(view: View, path: str) -> str:
    """The folder whose index should have the row."""
    folder = folder_of(folder_of(path) if view.layout.is_index(path) else path)
    if view.layout.is_archived(path) and not view.index_of(folder):
        return folder.partition("/")[0]
    return folder


def _listed_by(view: View, index: Document) -> Iterator[str]:
    """The files below an index that it links to, or names in a row or by a pattern."""
    here = folder_of(index.path)
    for link in index.links:
        if "*" in link.target:
            yield from matching(view.cards, posixpath.join(here, f"{stem(link.target)}.md"))
        else:
            path = view.resolve(index.path, link.kind, link.target)
            if path and is_within(path, here):
                yield path
    linked = {link.row for link in index.links}
    for table in index.tables:
        for at in (at for at in table.rows if at not in linked):
            row = bookkeeping.ClawicRow(index, table, at)
            for card in view.named(name_key(cells(index.lines[at])[0])):
                if is_within(card.path, here) and bookkeeping.is_named(row, card.path, card.keys):
                    yield card.path


def _dead_links(view: View, index: Document) -> list[Link]:
    """Return the links to missing files.

    A path in another column than the file's, such as Source, is skipped: it may not be ours.
    """
    files = {}
    for table in index.tables:
        column = table.column(*FILE_COLUMNS)
        if column is not None:
            for at in table.rows:
                files[at] = cells(index.lines[at])[column : column + 1]
    return [
        link
        for link, path in view.links(index)
        if not path
        and (link.kind != "cell" or any(link.target in c for c in files.get(link.row, ())))
        and not _may_exist(view, index, unescaped(link.target))
    ]


def _may_exist(view: View, index: Document, target: str) -> bool:
    """It is outside the store, or a file that is no note, or a folder that lacks only its index."""
    paths = [posixpath.normpath(posixpath.join(b, target)) for b in (folder_of(index.path), "")]
    if target[:1] in "~/" or paths[0].startswith("..") or "://" in target:
        return True
    if view.layout.is_index(target) and folder_of(target):
        return any(is_within(p, folder_of(path)) for path in paths for p in view.cards)
    return any(map(view.exists, paths))


def _dead_row(index: Document, link: Link) -> Finding:
    """Report a dead link. The repair is safe only for a table row that has no other link."""
    alone = sum(other.row == link.row and other.kind != "name" for other in index.links) == 1
    safe = alone and any(row.in_table for row in rows_of(index, [link]))
    work = partial(_remove_dead_rows, path=index.path, target=link.target)
    drop = repair_choice("remove the row", f"Remove a dead row from {index.path}", work, safe=safe)
    message = f"It lists {link.target}, which is not there."
    return Finding("dead-row", at_place(index.path, link.row + 1), message, "error", (drop,))


def _remove_dead_rows(draft: Draft, path: str, target: str) -> None:
    index = draft.document(path)
    if any(link.target == target for link in _dead_links(draft, index)):
        draft.put_bookkeeping(without_dead_rows(index, target))


def _add_rows(draft: Draft, paths: list[str]) -> None:
    for path in filter(draft.card, paths):
        bookkeeping.add_missing_row(draft, path)
