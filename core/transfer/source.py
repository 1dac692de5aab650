"""A Source: another store, read once and never written, and the marks that its copies carry."""

import os
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from urllib.parse import quote, unquote

from memtend.core.agents.stores import layout_at
from memtend.core.errors import MemtendError, NotFound
from memtend.core.storage.catalog import Catalog
from memtend.core.storage.spelling import real_path
from memtend.core.text import edits
from memtend.core.text.card import digest
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line, standalone
from memtend.core.text.facts import Fact
from memtend.core.text.index_rows import rows_of
from memtend.core.text.link_edits import unlinked
from memtend.core.text.links import Link, LinkKind
from memtend.core.text.names import folder_of, is_within, stem, words
from memtend.core.view import View

TOP = "."  # The category of the files that are in no folder.
_MARK = re.compile(r"^<!-- (imported|synced) from (\S+) \(store (\w+), version (\w+)\) -->", re.M)


class OriginMark(NamedTuple):
    """Where a copy came from. It lives in the copy, and so follows moves, merges and undo."""

    verb: str
    path: str
    store: str
    version: str

    @property
    def digest(self) -> str:
        return digest(self.line.encode())[:6]

    @property
    def line(self) -> str:
        path = quote(self.path, errors="surrogateescape")
        return f"<!-- {self.verb} from {path} (store {self.store}, version {self.version}) -->"


class Note(NamedTuple):
    """One entry of a Source."""

    doc: Document
    folder: str
    day: str  # The date of those of its facts that have none.
    version: str
    archived: bool
    leads: dict[tuple[LinkKind, str], str]  # Where each link leads, by its kind and target.

    @property
    def category(self) -> str:
        return self.folder.partition("/")[0] or TOP


class Source(NamedTuple):
    root: Path
    notes: dict[str, Note]
    unread: list[str]

    @property
    def id(self) -> str:
        return digest(os.fsencode(self.root))[:8]

    @property
    def categories(self) -> list[str]:
        return sorted({note.category for note in self.notes.values()})

    def within(self, category: str | None) -> list[Note]:
        """The notes of a category or of a folder in one; all of them for None."""
        name = (category or "").strip("/")
        notes = [
            note
            for note in self.notes.values()
            if name == note.category or is_within(f"{note.folder}/", name)
        ]
        if name and not notes:
            hint = f"It has {', '.join(self.categories) or 'none'}."
            raise NotFound(f"{self.root} has no category “{category}”.", hint)
        return notes

    def mark(self, verb: str, note: Note) -> OriginMark:
        return OriginMark(verb, note.doc.path, self.id, note.version)


def marks_in(view: View) -> Iterator[tuple[OriginMark, str]]:
    """Each mark, and the file that has it."""
    for doc in view.documents(sorted(view.cards)):
        for verb, path, store, version in _MARK.findall(doc.text):
            yield (
                OriginMark(verb, unquote(path, errors="surrogateescape"), store, version),
                doc.path,
            )


def overlap(a: Path, b: Path) -> bool:
    return a.is_relative_to(b) or b.is_relative_to(a)


def read_source(path: str | Path, store: View) -> Source:
    """Read another store without changing it.

    No Broker is used, because it would recover an interrupted operation and cache the store's text.
    """
    given = real_path(os.path.expanduser(path))
    layout = layout_at(given)
    theirs, ours = ([one.root / part for part in one.files.scope] for one in (layout, store.layout))
    if any(overlap(a, b) for a in theirs for b in ours):
        raise MemtendError(f"{layout.root} overlaps this store.", "Give a folder apart from it.")
    with TemporaryDirectory() as cache:
        catalog = Catalog(layout.root, layout.files.scope, layout, Path(cache))
        try:
            catalog.sweep(None)
            view = View(catalog, layout, store.today)
            notes = {doc.path: _note(view, doc) for doc in _entries(view)}
            unread = [f"{c.path}: {c.problem}" for c in view.cards.values() if not c.digest]
        finally:
            catalog.close()
    # A layout finds its root above the folder that was given. Only that folder was asked for.
    asked = {p: note for p, note in notes.items() if (layout.root / p).is_relative_to(given)}
    return Source(layout.root, asked or notes, sorted(unread))


def _entries(view: View) -> Iterator[Document]:
    """Yield the entries to copy, each with its index row added to it.

    Whatever else an index says becomes an entry of its own.
    """
    docs = {doc.path: doc for doc in view.documents(sorted(view.cards))}
    roles = {path: view.cards[path].role for path in docs}
    for index in [doc for path, doc in docs.items() if roles[path] == "index"]:
        links, taken = view.links(index), []
        row_links = {row.link for row in rows_of(index, (link for link, _ in links))}
        for fact in index.facts:
            own = [(k, p) for k, p in links if fact.block.start <= k.row < fact.block.end]
            path = own[0][1] if len(own) == 1 and own[0][0] in row_links else None
            if path and roles.get(path) in ("entry", "inbox"):
                docs[path] = _with_row(docs[path], index, fact, own[0][0])
            elif not (path and roles.get(path) == "index" and _only_counts(fact)):
                continue
            taken.append((fact.block.start, fact.block.end))
        docs[index.path] = edits.remove(index, taken)
    for path, doc in docs.items():
        if roles[path] != "pointer" and (roles[path] != "index" or doc.facts):
            yield doc


def _only_counts(row: Fact) -> bool:
    """Whether the row of a folder holds only its name, its index, and numbers."""
    worded = [cell for cell in row.text.split("|") if any(map(str.isalpha, cell))]
    return row.block.kind == "row" and len(worded) <= 2


def _with_row(doc: Document, index: Document, row: Fact, link: Link) -> Document:
    plain = unlinked(index, [(link, stem(link.target))])
    row_text = " ".join(standalone(plain, row, plain.lines_of(row.block))).removeprefix("- ")
    if {*words(f"{row.section} {row_text}")} <= {*words(f"{doc.path} {doc.text}")}:
        return doc  # The row only repeats the entry's title and description.
    under = f", under {row.section}" if row.section else ""
    line = fact_line(f"Listed in {index.title}{under}: {row_text}", None, None)
    # As UTF-8, since the row may have characters that the entry's encoding lacks.
    return edits.add_apart(
        Document(doc.path, doc.text.encode(errors="replace"), doc.dialect), [line]
    )


def _note(view: View, doc: Document) -> Note:
    path, layout = doc.path, view.layout
    archived = layout.is_archived(path)
    folder = folder_of(path)
    prefixes = list(layout.files.scope)
    if archived:
        prefixes.insert(0, layout.archive.folder)
    for above in prefixes:
        if above and is_within(path, above):
            folder = folder[len(above) + 1 :]
            break
    fields = (doc.field(name) for name in ("updated", "modified", "date", "created"))
    days = filter(None, map(first_date, (*fields, stem(path), *doc.dates[-1:])))
    day = next(days, None) or str(date.fromtimestamp((view.root / path).stat().st_mtime))
    # Rows change whenever an index is kept, so they are no part of any version.
    data = doc.data if layout.is_index(path) else view.document(path).data
    leads = {(k.kind, k.target): _follow_pointer(view, p) for k, p in view.links(doc) if p}
    return Note(doc, folder, day, digest(data)[:8], archived, leads)


def _follow_pointer(view: View, path: str) -> str:
    """The entry that a merge pointer leads to. Any other path is returned as it is."""
    if view.cards[path].role != "pointer":
        return path
    pointer = view.optional_document(path)
    if pointer is None:
        return path
    return next((successor for _, successor in view.links(pointer) if successor), path)
