"""A MEMORY.md that lists entries one to a line. It holds prose too, so it is only ever patched."""

from collections.abc import Iterator
from functools import partial

from memtend.core.check import CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding
from memtend.core.layouts.shared import bookkeeping
from memtend.core.layouts.shared.listed_entries import is_listable, read_index, rows_in, unlisted
from memtend.core.layouts.shared.relink import name_for, target_for, without_dead_rows
from memtend.core.layouts.shared.row_moves import LooseRow, insert_row, take_rows
from memtend.core.layouts.shared.row_places import place_of, put_back, take_place, with_place
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.index_rows import note_spans
from memtend.core.text.link_edits import as_label, retarget
from memtend.core.text.links import Link, unescaped
from memtend.core.text.names import is_markdown, one_line, stem
from memtend.core.text.ref import at_place
from memtend.core.text.statements import statement_at
from memtend.core.view import View


class MemoryIndex:
    """The upkeep of the index. A layout may say how a row reads, and where it stands."""

    def line(self, view: View, index: Document, doc: Document) -> str:
        """The row for an entry."""
        row = f"- [{as_label(doc.title)}]({target_for(view, index.path, 'markdown', doc.path)})"
        description = doc.field("description")
        return f"{row} — {description}" if description else row

    def group(self, view: View, index: Document, doc: Document) -> str:
        """The heading that its row belongs under, or nothing to follow the last row."""
        return ""

    def followed(self, line: str, link: Link, old: Document, doc: Document) -> str:
        """Update the parts of a row that repeated `old`, so that they repeat `doc`."""
        was, now = old.field("description"), doc.field("description")
        if was and now and line.endswith(was):
            line = line.removesuffix(was) + now
        return line.replace(f"[{as_label(old.title)}](", f"[{as_label(doc.title)}](", 1)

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
            elif not live and self._restore_rows(draft, path):
                continue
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
        if self._restore_rows(draft, path):
            return
        if index := _open_index(draft, path):
            doc = draft.document(path)
            line, index = self.line(draft, index, doc), self._with_new_row(draft, index, doc)
            if one_line(line) != line.strip() or _is_unlinked(draft, index, path):
                bookkeeping.warn_of_unlistable(draft, path)
            else:
                draft.put_bookkeeping(index)

    def findings(self, context: CheckContext) -> Iterator[Finding]:
        """Report rows that lead nowhere, and entries that have no row."""
        view = context.view
        entries = sorted(path for path in view.cards if is_listable(view, path))
        index = read_index(view)
        if index:
            yield from dead_row_findings(view, index)
            missing = unlisted(view, entries)
            safe = self._fits_budget(view, index, missing)
            for path in missing:
                add = partial(self.add, path=path)
                choice = repair_choice("Add its row", f"List {path}", add, safe=safe)
                message = "It has no row in MEMORY.md, so the agent may never open it."
                yield Finding("not-indexed", at_place(path, 1), message, "warning", (choice,))
        elif entries and not view.locate("MEMORY.md"):
            start = view.layout.starter(view)["MEMORY.md"].encode()
            safe = self._fits_budget(view, view.layout.document("MEMORY.md", start), entries)
            work = partial(self._add_all, paths=entries)
            choice = repair_choice("Write it", "Write MEMORY.md", work, safe=safe)
            message = "There is no MEMORY.md, so the agent starts with no memory."
            yield Finding("missing-index", at_place("MEMORY.md"), message, "error", (choice,))

    def _add_all(self, draft: Draft, paths: list[str]) -> None:
        for path in paths:
            self.add(draft, path)

    def _fits_budget(self, view: View, index: Document, paths: list[str]) -> bool:
        """Whether the index stays within its budget with rows for all of these."""
        budget = view.layout.budget(view, index.path)
        if budget and 0 < budget.lines < len(index.lines) + len(paths):
            return False
        for doc in view.documents(paths):
            index = self._with_new_row(view, index, doc)
        gauge = view.gauge(index)
        return not (gauge and gauge.is_over)

    def _with_new_row(self, view: View, index: Document, doc: Document) -> Document:
        row = LooseRow([self.line(view, index, doc)], self.group(view, index, doc) or None, [])
        return insert_row(view, index, row, self.with_group)

    def _update_row(self, draft: Draft, path: str, old_paths: list[str]) -> None:
        doc = draft.document(path)
        for old in draft.before.documents(old_paths):
            index = read_index(draft)
            rows = rows_in(draft, index, path) if index else []
            if not index or not rows or rows[0].place.in_table:
                return
            row = rows[0]
            at, [(_, end)] = row.link.row, note_spans(index, row.place)
            line = self.followed(index.lines[at][:end], row.link, old, doc) + index.lines[at][end:]
            index = index.spliced(at, at + 1, [line])
            group = self.group(draft, index, doc)
            is_regrouped = group not in ("", row.group) and row.group == self.group(
                draft, index, old
            )
            if is_regrouped and old.path == old_paths[0] and row.is_plain and len(rows) == 1:
                index, taken = take_rows(draft, index, path, index.path)
                for one in taken:
                    index = insert_row(draft, index, one._replace(group=group), self.with_group)
            draft.put_bookkeeping(index)

    def _remove_row(self, draft: Draft, path: str) -> None:
        """Take out an entry's rows. Sentences that cite it stay, and lead to where it is.

        An archived entry's rows wait in the archive's index, unless a restore would write the same.
        """
        index, archive_index = read_index(draft), _archive_index(draft)
        if index is None:
            return
        left, taken = take_rows(draft, index, path, archive_index)
        draft.put_bookkeeping(left)
        if not taken or not draft.layout.is_archived(path) or self._can_rebuild(draft, path):
            return
        if not draft.locate(archive_index):
            draft.write(archive_index, b"# Archive\n", upkeep=True)
        if archived := read_index(draft, archive_index):
            for row in taken:
                archived = insert_row(draft, archived, row, self.with_group)
            if len(taken) == 1:
                was = rows_in(draft, index, path)[0].place
                place = place_of(index, left, was, len(taken[0].lines))
                archived = with_place(archived, path, place)
            draft.put_bookkeeping(archived)

    def _can_rebuild(self, draft: Draft, path: str) -> bool:
        """Tell whether a restore would give the entry the very row that it had, in its place."""
        before, old = draft.before, draft.before.document(draft.origin(path))
        index = read_index(before)
        if index is None or not unlisted(draft, [path]) or not unlisted(draft, [old.path]):
            return False  # An entry that is still cited gets no new row.
        rows = (statement_at(index, row.place.start) for row in rows_in(before, index, old.path))
        if any(row and row.lead_ins for row in rows):
            return False  # By then, another lead-in may have come last.
        left, _ = take_rows(before, index, old.path, index.path)
        return self._with_new_row(before, left, old).data == index.data

    def _restore_rows(self, draft: Draft, path: str) -> bool:
        """Bring back the rows that were archived with an entry. Return whether there were any."""
        archived = read_index(draft, _archive_index(draft))
        if archived is None or not rows_in(draft, archived, path):
            return False
        if index := _open_index(draft, path):
            left, taken = take_rows(draft, archived, path, index.path)
            left, place = take_place(left, draft.origin(path))
            if not rows_in(draft, index, path):
                for row in taken:
                    returned = put_back(index, row.lines, place) if place else None
                    index = returned or insert_row(draft, index, row, self.with_group)
            draft.put_bookkeeping(left)
            draft.put_bookkeeping(index)
        return True


def _is_unlinked(view: View, index: Document, path: str) -> bool:
    return all(led != path for _, led in view.links(index))


def _archive_index(view: View) -> str:
    return f"{view.layout.archive.folder}/INDEX.md"


def _open_index(draft: Draft, path: str) -> Document | None:
    """Return MEMORY.md, started if need be, to give the entry at `path` a row."""
    if not draft.locate("MEMORY.md"):
        draft.write("MEMORY.md", draft.layout.starter(draft)["MEMORY.md"].encode(), upkeep=True)
    index = read_index(draft)
    if index is None:
        draft.warnings.append(f"MEMORY.md cannot be read, so {path} has no row in it.")
    return index


def dead_row_findings(view: View, index: Document) -> Iterator[Finding]:
    for link in _dead_links(view, index):
        moved = view.resolve(index.path, "wiki", stem(link.target))
        moved = moved if moved and is_listable(view, moved) else None
        label = f"Point it at {moved}" if moved else "Remove it"
        work = partial(_mend_dead_row, target=link.target, moved=moved)
        choice = repair_choice(label, f"Mend a row of {index.path}", work, safe=False)
        message = f"It lists {link.target}, which is not there."
        yield Finding("dead-row", at_place(index.path, link.row + 1), message, "error", (choice,))


def _dead_links(view: View, index: Document) -> list[Link]:
    """Find links to memories that are not there. Those out of the store are not ours to judge."""
    return [
        link
        for link, path in view.links(index)
        if not path
        and link.form != "reference"  # Its definition is reported.
        and (link.kind == "wiki" or is_markdown(link.target))
        and not link.target.startswith(("../", "/", "~"))
        and not view.exists(unescaped(link.target))
    ]


def _mend_dead_row(draft: Draft, target: str, moved: str | None) -> None:
    index = read_index(draft)
    dead = [link for link in _dead_links(draft, index) if link.target == target] if index else []
    if index and dead and moved:
        names = [(link, name_for(draft, index.path, link.kind, moved)) for link in dead]
        draft.put_bookkeeping(retarget(index, names))
    elif index and dead:
        draft.put_bookkeeping(without_dead_rows(index, target))
