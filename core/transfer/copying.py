"""Writing a Source's notes on a Draft: what import and sync share."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from memtend.core.draft import Draft
from memtend.core.errors import MemtendError, NameTaken
from memtend.core.guard import Guard, GuardRefusal
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.text import edits
from memtend.core.text.carrying import context_key
from memtend.core.text.document import Document
from memtend.core.text.frontmatter import as_list
from memtend.core.text.names import slug, stem, words
from memtend.core.text.pooling import pool_body
from memtend.core.text.statements import Statement, loose_statements
from memtend.core.transfer.convert import body_of, mended
from memtend.core.transfer.source import Note, Source, marks_in
from memtend.core.view import View


class Copier:
    def __init__(self, view: View, source: Source, verb: str, override: bool = False) -> None:
        self.draft, self.source, self.verb = Draft(view), source, verb
        self._guard, self._override = Guard(view), override
        marks = [(mark, path) for mark, path in marks_in(view) if mark.verb == verb]
        self._versions = {(mark.path, mark.version): path for mark, path in marks}
        # For each note that has been copied, in any version, the entry that holds it.
        self.copies = {mark.path: path for mark, path in marks if mark.store == source.id}
        self.written: dict[str, str] = {}

    def has(self, note: Note) -> bool:
        """Whether this version of the note has been copied, even if its store has moved since."""
        if path := self._versions.get((note.doc.path, note.version)):
            self.copies[note.doc.path] = path
        return bool(path)

    def refusal(self, note: Note) -> str | None:
        blank = self.draft.layout.document("", b"")
        text = "\n".join([note.doc.path, note.doc.text, *body_of(note, blank, False)])
        violations = (
            o for o in self._guard.violations(text) if o.rule != "secret" or not self._override
        )
        return next((f"{note.doc.path}: {GuardRefusal(one).message}" for one in violations), None)

    def create(self, note: Note, folders: Iterable[str], *, typed: bool = True) -> str:
        """A new entry, in the first of the folders that the layout has a place for."""
        entry = next(self._possible_entries(note, folders, typed), None)
        if entry is None:
            raise MemtendError(f"A {self.draft.layout.name} store has no such folder.")
        path = self._create_with_free_name(note, entry)
        return self._fill(note, self.draft.document(path))

    def replace(self, note: Note, path: str) -> None:
        """Write the copy at `path` afresh. Its title stays, for those who link to it."""
        doc = self.draft.document(path)
        for name, value in self.draft.layout.new_fields(self.draft, _new_entry_for(note)).items():
            doc = self.draft.layout.fields.set(doc, name, value or None)
        marks = (row for row, line in enumerate(doc.lines) if line.startswith(f"<!-- {self.verb} "))
        self._fill(note, doc.spliced(edits.content_end(doc, next(marks)), len(doc.lines), []))

    def merge(self, note: Note, path: str) -> None:
        doc = self.draft.document(path)
        lines = [self.source.mark(self.verb, note).line, "", *body_of(note, doc, self._sectioned)]
        other = self.draft.layout.document(path, "\n".join([*lines, ""]).encode())
        other = mended(self.draft, other, note, self.copies)
        # An undated fact would get a new date each time, and so never look the same.
        known = {_gist(doc, one) for one in loose_statements(doc)}
        said = [one for one in loose_statements(other) if _gist(other, one) in known]
        alone = [one for one in said if one.extent == one.rows and one.fact and one.fact.lead]
        spans = [(one.rows.start, one.rows.stop) for one in alone]
        self.draft.put(pool_body(doc, edits.remove(other, spans)))
        self.written[note.doc.path] = path

    def mend_links(self, stand_ins: Mapping[str, str]) -> None:
        """Mend the links in the notes just written, and the links to them in earlier copies."""
        copies = {**stand_ins, **self.copies, **self.written}
        for origin, path in (self.copies | self.written).items():
            if note := self.source.notes.get(origin):
                known = copies if origin in self.written else self.written
                self.draft.put_bookkeeping(
                    mended(self.draft, self.draft.document(path), note, known)
                )

    @property
    def _sectioned(self) -> bool:
        return self.draft.layout.facts.makes_section

    def _possible_entries(
        self, note: Note, folders: Iterable[str], typed: bool
    ) -> Iterator[NewEntry]:
        layout = self.draft.layout
        kind = _new_entry_for(note).type if typed else ""
        for folder in folders:
            for one in dict.fromkeys((kind, "")):
                entry = _new_entry_for(note)._replace(folder=folder, type=one)
                with suppress(MemtendError):
                    if layout.holds(layout.entry_path(self.draft, entry)):
                        yield entry

    def _create_with_free_name(self, note: Note, entry: NewEntry) -> str:
        """Create the entry. If its name is taken, add a word that says where it came from."""
        folder = "" if slug(note.folder) == slug(entry.folder) else note.folder
        hints = (folder, stem(note.doc.path), self.source.root.name)
        qualifiers = [
            h for h in hints if slug(h) != slug(entry.title) and any(map(str.isalpha, words(h)))
        ]
        for qualifier in ("", *qualifiers):
            with suppress(NameTaken):
                return create(self.draft, entry, qualifier)
        # A file name is cut at its end, so here the word that differs goes first.
        unique = self.source.mark(self.verb, note)
        return create(self.draft, entry._replace(title=f"{unique.digest} {entry.title}"))

    def _fill(self, note: Note, doc: Document) -> str:
        draft, path = self.draft, doc.path
        if doc.field("updated") and not draft.before.card(path):
            doc = edits.set_field(doc, "updated", note.day)
        mark, body = self.source.mark(self.verb, note), body_of(note, doc, self._sectioned)
        lines = ["", mark.line]
        if body:
            lines += ["", *body]
        end = len(doc.lines)
        draft.put(doc.spliced(end, end, lines))
        if note.archived and self.verb == "imported" and not draft.layout.is_archived(path):
            with suppress(NameTaken):  # Then it stays among the current entries.
                archived = draft.layout.archive.archived_path(draft, path)
                draft.move(path, archived)
                del draft.moved[path]  # It was never there, so nothing has to follow it.
                path = archived
        self.written[note.doc.path] = path
        return path


def _new_entry_for(note: Note) -> NewEntry:
    doc = note.doc
    kind = doc.field("type") if re.fullmatch(r"[\w-]+", doc.field("type")) else ""
    tags = tuple(dict.fromkeys([*doc.tags, *as_list(doc.value("aliases"))]))
    return NewEntry(doc.title.strip() or "Note", "", kind, doc.field("description"), tags)


def safe_folder(view: View, above: str, folder: str) -> str:
    """A source's folder as this store would name it."""
    same = posixpath.join(above, folder).rstrip("/")
    if view.exists(same) and "/." not in f"/{folder}":
        return same
    parts = ("-".join(words(part)) for part in folder.split("/"))
    return posixpath.join(above, *filter(None, parts))


def _gist(doc: Document, statement: Statement) -> tuple[object, ...]:
    """What a fact says, whatever its date."""
    assert statement.fact is not None
    fact = statement.fact
    return fact.text, fact.state, fact.is_ticked, context_key(doc, statement)
