"""A MEMORY.md that lists entries one to a line. It holds prose too, so it is only ever patched."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from memtend.core.check import CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding
from memtend.core.layouts.shared import bookkeeping
from memtend.core.layouts.shared.relink import target_for, without_rows
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.links import Link, unescaped
from memtend.core.text.names import is_markdown, stem, without_suffix
from memtend.core.view import View


class Row(NamedTuple):
    """A list item, with the entry that its first link leads to and the heading above it."""

    path: str
    link: Link
    end: int
    group: str


def is_listable(view: View, path: str) -> bool:
    card = view.card(path)
    return bool(card and card.role == "entry" and not view.layout.is_archived(path))


def read_index(view: View, path: str = "MEMORY.md") -> Document | None:
    return view.optional_document(view.locate(path))


def rows_in(view: View, index: Document) -> list[Row]:
    firsts = {link.row: (link, path) for link, path in reversed(view.links(index))}
    titles = {section.start: section.title for section in index.sections if section.level > 1}
    rows, group = [], ""
    for block in index.blocks:
        group = titles.get(block.start, group)
        link, path = firsts.get(block.start, (None, None))
        if block.kind == "item" and link and path and not _is_mention(index, link):
            rows.append(Row(path, link, block.end, group))
    return rows


def unlisted(view: View, paths: Iterable[str]) -> list[str]:
    """Those of the entries that the index neither links, names nor covers with a pattern."""
    index = read_index(view)
    if index is None:
        return list(paths)
    linked = {path for _, path in view.links(index)}
    names = [without_suffix(link.target) for link in index.links if link.kind == "name"]
    globs = [
        name
        for name in names
        if view.layout.links.names_in_index and re.search(r"\w.*\*|\*.*\w", name)
    ]
    return [
        path
        for path in paths
        if path not in linked and not any(fnmatchcase(without_suffix(path), g) for g in globs)
    ]


class MemoryIndex(ABC):
    """The upkeep of the index. A layout says how a row reads and under which heading it stands."""

    @abstractmethod
    def line(self, view: View, index: Document, doc: Document) -> str:
        """The row for an entry."""

    @abstractmethod
    def group(self, view: View, index: Document, doc: Document) -> str:
        """The heading that its row belongs under, or nothing to follow the last row."""

    @abstractmethod
    def followed(self, line: str, link: Link, old: Document, doc: Document) -> str:
        """Update the parts of a row that repeated `old`, so that they repeat `doc`."""

    def with_group(self, index: Document, group: str, lines: list[str]) -> Document:
        return edits.append(index, [f"## {group}", "", *lines])

    def update(self, draft: Draft) -> None:
        bookkeeping.update_dates(draft)
        bookkeeping.update_links(draft)
        for path in [c.path for c in draft.changes() if not c.upkeep and draft.card(c.path)]:
            old_paths = [
                draft.origin(path),
                *(o for o, kept in draft.merged.items() if kept == path),
            ]
            live = [old_path for old_path in old_paths if is_listable(draft.before, old_path)]
            if not is_listable(draft, path):
                if live:
                    self._remove_row(draft, path)
            elif not unlisted(draft, [path]):
                self._update_row(draft, path, old_paths)
            elif not live or unlisted(draft.before, live) != live:
                self.add(draft, path)
        archived = read_index(draft, _archive_index(draft))
        was = read_index(draft.before, _archive_index(draft))
        if archived and was and was.facts and not archived.facts:
            draft.delete(archived.path, upkeep=True)

    def add(self, draft: Draft, path: str) -> None:
        """Give an entry a row if it has none: the one that it had, if it was archived with it."""
        if not is_listable(draft, path) or not unlisted(draft, [path]):
            return
        if not draft.locate("MEMORY.md"):
            draft.write("MEMORY.md", draft.layout.starter(draft)["MEMORY.md"].encode(), upkeep=True)
        if (index := read_index(draft)) is None:
            draft.warnings.append(f"MEMORY.md cannot be read, so {path} has no row in it.")
            return
        doc, archived = draft.document(path), read_index(draft, _archive_index(draft))
        group, lines = self.group(draft, index, doc), [self.line(draft, index, doc)]
        row = _row_of(draft, archived, path) if archived else None
        if archived and row:
            group, lines = row.group or group, _row_lines_for(draft, archived, row, index.path)
            draft.put_bookkeeping(self._without(draft, archived, path))
        draft.put_bookkeeping(self._insert_row(draft, index, group, lines))

    def findings(self, context: CheckContext) -> Iterator[Finding]:
        """Report rows that lead nowhere, and entries that have no row."""
        view = context.view
        entries = sorted(path for path in view.cards if is_listable(view, path))
        index = read_index(view)
        if index:
            yield from _dead_rows(view, index)
            missing = unlisted(view, entries)
            safe = self._fits_budget(view, index, missing)
            for path in missing:
                add = partial(self.add, path=path)
                choice = repair_choice("Add its row", f"List {path}", add, safe=safe)
                message = "It has no row in MEMORY.md, so the agent may never open it."
                yield Finding("not-indexed", "warning", path, 1, message, (choice,))
        elif entries and not view.locate("MEMORY.md"):
            start = view.layout.starter(view)["MEMORY.md"].encode()
            safe = self._fits_budget(view, view.layout.document("MEMORY.md", start), entries)
            work = partial(self._add_all, paths=entries)
            choice = repair_choice("Write it", "Write MEMORY.md", work, safe=safe)
            message = "There is no MEMORY.md, so the agent starts with no memory."
            yield Finding("missing-index", "error", "MEMORY.md", None, message, (choice,))

    def _add_all(self, draft: Draft, paths: list[str]) -> None:
        for path in paths:
            self.add(draft, path)

    def _fits_budget(self, view: View, index: Document, paths: list[str]) -> bool:
        """Whether the index stays within its budget with rows for all of these."""
        budget = view.layout.budget(view, index.path)
        if budget and len(index.lines) + len(paths) > budget.lines:
            return False
        for doc in view.documents(paths):
            group, line = self.group(view, index, doc), self.line(view, index, doc)
            index = self._insert_row(view, index, group, [line])
        gauge = view.gauge(index)
        return not gauge or gauge.share <= 1

    def _insert_row(self, view: View, index: Document, group: str, lines: list[str]) -> Document:
        rows = [row for row in rows_in(view, index) if group in ("", row.group)]
        if rows:
            tops = [row for row in rows if not index.lines[row.link.row][0].isspace()]
            last = next(b for b in index.blocks if b.start == (tops or rows)[-1].link.row)
            end = edits.family_end(index, last)
            return index.spliced(end, end, lines)
        if group and index.section(group):
            return edits.add_to_section(index, group, lines, top=False)
        return self.with_group(index, group, lines) if group else edits.append(index, lines)

    def _update_row(self, draft: Draft, path: str, old_paths: list[str]) -> None:
        doc = draft.document(path)
        for old in draft.before.documents(old_paths):
            index = read_index(draft)
            row = _row_of(draft, index, path) if index else None
            if not index or not row:
                return
            at = row.link.row
            index = index.spliced(at, at + 1, [self.followed(index.lines[at], row.link, old, doc)])
            group = self.group(draft, index, doc)
            if old.path == old_paths[0] and group != row.group == self.group(draft, index, old):
                lines = index.lines[at : row.end]
                if group and sum(link.row == at for link in index.links if link.kind != "name") < 2:
                    index = self._insert_row(
                        draft, edits.remove(index, [(at, row.end)]), group, lines
                    )
            draft.put_bookkeeping(index)

    def _remove_row(self, draft: Draft, path: str) -> None:
        """Take out a row. If it says what the entry does not, keep it in the archive's index."""
        if (index := read_index(draft)) is None:
            return
        row, left = _row_of(draft, index, path), self._without(draft, index, path)
        draft.put_bookkeeping(left)
        if not row or len(left.lines) == len(index.lines) or not draft.layout.is_archived(path):
            return
        old, archive_index = draft.before.document(draft.origin(path)), _archive_index(draft)
        then = read_index(draft.before) or index
        same = then.lines[row.link.row : row.end] == [self.line(draft.before, left, old)]
        if not same or self.group(draft, left, old) != row.group:
            if not draft.locate(archive_index):
                draft.write(archive_index, b"# Archive\n", upkeep=True)
            if archived := read_index(draft, archive_index):
                lines = _row_lines_for(draft, index, row, archived.path)
                draft.put_bookkeeping(self._insert_row(draft, archived, row.group, lines))

    def _without(self, view: View, index: Document, path: str) -> Document:
        """The index without an entry's rows. Mentions in prose stay, and lead to where it is."""
        listed = {block.start for block in index.blocks if block.kind in ("item", "row")}
        links = view.links(index)
        own = [k for k, p in links if p == path and k.row in listed and not _is_mention(index, k)]
        return without_rows(index, own, [link for link, target in links if target != path])


def _archive_index(view: View) -> str:
    return f"{view.layout.archive.folder}/INDEX.md"


def _row_of(view: View, index: Document, path: str) -> Row | None:
    return next((row for row in rows_in(view, index) if row.path == path), None)


def _is_mention(index: Document, link: Link) -> bool:
    """A name in backticks after other words mentions an entry, but is not its row."""
    return link.kind == "name" and any(map(str.isalpha, index.lines[link.row][: link.span[0]]))


def _row_lines_for(view: View, index: Document, row: Row, to: str) -> list[str]:
    """A row's lines, as they must read in another index."""
    target = target_for(view, to, row.link.kind, row.path, row.link.target.rpartition("/")[2])
    moved = edits.replace_spans(index, [(row.link.row, row.link.target_span, target)])
    first, *rest = moved.lines[row.link.row : row.end]
    return [first.lstrip(), *rest]


def _dead_links(view: View, index: Document) -> list[Link]:
    """Links to memories that are not there. Those out of the store are not ours to judge."""
    return [
        link
        for link, path in view.links(index)
        if not path
        and (link.kind == "wiki" or is_markdown(link.target))
        and not link.target.startswith(("../", "/", "~"))
        and not view.exists(unescaped(link.target))
    ]


def _dead_rows(view: View, index: Document) -> Iterator[Finding]:
    for link in _dead_links(view, index):
        moved = view.resolve(index.path, "wiki", stem(link.target))
        moved = moved if moved and is_listable(view, moved) else None
        label = f"Point it at {moved}" if moved else "Remove it"
        work = partial(_mend_dead_row, target=link.target, moved=moved)
        choice = repair_choice(label, f"Mend a row of {index.path}", work, safe=False)
        message = f"It lists {link.target}, which is not there."
        yield Finding("dead-row", "error", index.path, link.row + 1, message, (choice,))


def _mend_dead_row(draft: Draft, target: str, moved: str | None) -> None:
    if (index := read_index(draft)) is None:
        return
    dead = [link for link in _dead_links(draft, index) if link.target == target]
    if moved:
        spans = [(k.row, k.target_span, target_for(draft, index.path, k.kind, moved)) for k in dead]
        draft.put_bookkeeping(edits.replace_spans(index, spans))
    else:
        draft.put_bookkeeping(
            without_rows(index, dead, [k for k, _ in draft.links(index) if k not in dead])
        )
