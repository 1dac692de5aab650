"""The View: reading a store, as it is or as it would be after a Plan."""

import os
import posixpath
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from memtend.core.errors import Ambiguous, NotFound, Unreadable
from memtend.core.plan import Change, Plan
from memtend.core.storage import folder
from memtend.core.storage.access import Access
from memtend.core.storage.catalog import Catalog
from memtend.core.storage.spelling import Speller, real_path, with_slashes
from memtend.core.text.budget import Gauge, measure
from memtend.core.text.card import Card, card_of
from memtend.core.text.document import Document
from memtend.core.text.links import Link, LinkKind, unescaped
from memtend.core.text.names import (
    folder_of,
    is_markdown,
    name_key,
    same_name,
    stem,
    without_suffix,
)
from memtend.core.text.namesakes import Namesakes

if TYPE_CHECKING:
    from memtend.core.layouts.base import Layout
    from memtend.core.loading.loaded import Loaded

State = tuple[Mapping[str, Card], Mapping[str, Card]]  # The cards, and the instruction files.


class View:
    """A read-only picture of a store: its files, their cards, and the links between them.

    Actions and checks read a store through a View, and never from the disk. A View reads each file
    once, on first use, and keeps it. So all that is planned from one View agrees, even while an
    agent writes. To see later changes, take a new one from `Broker.view`.
    """

    def __init__(
        self,
        catalog: Catalog,
        layout: "Layout",
        today: date,
        key: Callable[[], bytes | None] = lambda: None,
        now: datetime | None = None,
        instructions: Mapping[str, Card] | None = None,
        loaded: "Sequence[Loaded]" = (),
    ) -> None:
        # The files that the agent loads beside the store, by absolute path. They are no `cards`.
        self.instructions = {} if instructions is None else instructions
        self.loaded = loaded  # What the agents make of those, and of their settings.
        self.root: Path = catalog.root
        self.layout = layout
        self.today = today
        self.now = now or datetime.combine(today, time(), UTC)
        self.key = key  # The user's, for fingerprints, if one has been made.
        self.asked_for: set[str] = set()  # The files that `find` has given: a person named them.
        self.speller = Speller(catalog.root, catalog.scope)
        self._catalog = catalog
        self._seen: dict[str, bytes | None] = {}
        self._documents: dict[str, Document] = {}
        self._planned: dict[str, bytes | None] = {}
        self._planned_cards: dict[str, Card] = {}
        self._merged: tuple[dict[str, Card], dict[str, Card]] | None = None
        self._planned_names: dict[str, set[str]] = {}  # Shared, and never pruned: `named` checks.
        # Two tables by name key, filled on demand. They hold while the catalog has these cards.
        self._namesakes: dict[str, Namesakes] = {}
        self._sources: dict[str, dict[str | None, set[str]]] = {}
        self._tables_of = catalog.cards
        self._other_files: dict[str, list[str]] = {}  # Shared, and filled on first use.

    def after(self, plan: Plan) -> "View":
        """The store as it would be once this Plan is applied."""
        view = View(self._catalog, self.layout, self.today, self.key, self.now)
        view._follow(self)
        for change in plan.changes:
            if change.source:
                view._plan(change.source, None)
            view._plan(change.path, change.after)
        return view

    def without(self, paths: Iterable[str]) -> "View":
        return self.after(Plan("", tuple(Change(path, None, None) for path in paths)))

    def with_access(self, access: Access) -> "View":
        """A new View of the store on disk, with the same cards, for a reader with this access."""
        layout = self.layout.with_access(access)
        return View(self._catalog, layout, self.today, self.key, self.now, self.instructions)

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if there is no such file. Raises Unreadable with the cause."""
        if path in self._planned:
            return self._planned[path]
        if path not in self._seen:
            self._seen[path] = self.layout.read(path)
        return self._seen[path]

    def read_whole(self, path: str) -> bytes | None:
        """Like `read`, whatever the size, and without keeping the bytes."""
        known = self._planned if path in self._planned else self._seen
        return known[path] if path in known else self.layout.read(path, None)

    def size_on_disk(self, path: str) -> int:
        """The size of a file that no plan changes, and otherwise 0."""
        if path in self._planned:
            return 0
        found = folder.status(self.root / path)
        return (
            found.st_size
            if isinstance(found, os.stat_result) and stat.S_ISREG(found.st_mode)
            else 0
        )

    def exists(self, path: str) -> bool:
        if path in self._planned:
            return self._planned[path] is not None
        return os.path.lexists(self.root / path)

    def document(self, path: str) -> Document:
        """A file, parsed. Raises NotFound or Unreadable."""
        if path in self.instructions and not self.instructions[path].digest:
            raise Unreadable(self.instructions[path].problem)
        data = self.read(path)
        if data is None:
            card = self._catalog.cards.get(path)
            raise (
                Unreadable(card.problem) if card and card.problem else NotFound(f"{path} is gone.")
            )
        if path not in self._documents or self._documents[path].data is not data:
            self._documents[path] = self.layout.document(path, data)
        return self._documents[path]

    def optional_document(self, path: str | None) -> Document | None:
        """Like `document`, but None for no path, and for a file that is missing or unreadable."""
        try:
            return self.document(path) if path else None
        except (NotFound, Unreadable):
            return None

    def documents(self, paths: Iterable[str]) -> Iterator[Document]:
        """Those of the files that can be read: one bad file never stops the rest."""
        return filter(None, map(self.optional_document, paths))

    def files(self, passed_by: list[str] | None = None) -> list[str]:
        """Every file that the store owns, markdown or not. `passed_by` is as for `folder.walk`."""
        files = self.layout.files
        scope = [*self._catalog.scope]
        for pattern in files.copies:
            scope += (copy.relative_to(self.root).as_posix() for copy in self.root.glob(pattern))
        if files.records:
            scope.append(files.records)
        found = folder.walk(self.root, scope, everything=True, passed_by=passed_by)
        paths = {path for path, _ in found} | self._planned.keys()
        return sorted(path for path in paths if self._planned.get(path, b"") is not None)

    def other_files(self) -> list[str]:
        """The files beside the notes, such as pictures and canvases, as they are on disk."""
        if "" not in self._other_files:
            skipped = self.layout.skipped_folders()
            found = folder.walk(self.root, self._catalog.scope, everything=True, skipped=skipped)
            others = (path for path, _ in found if not is_markdown(path))
            self._other_files[""] = sorted(path for path in others if not folder.is_hidden(path))
        return self._other_files[""]

    @cached_property
    def is_vault(self) -> bool:
        """Whether Obsidian reads the store."""
        return self.exists(".obsidian")

    @property
    def cards(self) -> dict[str, Card]:
        if not self._planned:
            return self._catalog.cards
        if self._merged is None or self._merged[0] is not self._catalog.cards:
            cards = self._catalog.cards
            kept = {path: card for path, card in cards.items() if path not in self._planned}
            self._merged = cards, kept | self._planned_cards
        return self._merged[1]

    def card(self, path: str) -> Card | None:
        if path in self.instructions:
            return self.instructions[path]
        return (self._planned_cards if path in self._planned else self._catalog.cards).get(path)

    @property
    def state(self) -> State:
        return self.cards, self.instructions

    def is_like(self, state: State | None) -> bool:
        """Whether no file has changed since a View had this `state`."""
        return state is not None and state[0] is self.cards and state[1] is self.instructions

    def name_of(self, path: str) -> str:
        """A path as a person should see it. That of an instruction file is shortened."""
        return self.instructions[path].title if path in self.instructions else path

    def gauge(self, doc: Document) -> Gauge | None:
        """How much of its budget a file uses, if it has one."""
        budget = None if doc.path in self.instructions else self.layout.budget(self, doc.path)
        return measure(doc, budget) if budget else None

    def entries(self) -> list[Card]:
        """The cards that count as entries, wherever a number of entries is given."""
        return [card for card in self.cards.values() if card.is_entry]

    def count_inbox_items(self) -> int:
        return self.layout.inbox.count(self) if self.layout.inbox else 0

    def named(self, key: str) -> list[Card]:
        """The cards that go by this name key."""
        paths = {*self._catalog.named(key), *self._planned_names.get(key, ())}
        cards = (self.card(path) for path in sorted(paths))
        return [c for c in cards if c and (not self._planned_names or key in c.keys)]

    def locate(self, path: str) -> str | None:
        """The file at this path, whatever the case or Unicode form of its name."""
        if self.card(path):
            return path
        return self._namesakes_for(path).at(path)

    def index_of(self, directory: str) -> str | None:
        names = (posixpath.join(directory, name) for name in self.layout.files.index_names)
        return next(filter(None, map(self.locate, names)), None)

    def find(self, entry: str) -> str:
        """The path of the entry with this path, else id, else slug, else title."""
        path = self._find(entry)
        self.asked_for.add(path)
        return path

    def _find(self, entry: str) -> str:
        if entry in self.instructions:
            return entry
        given = posixpath.normpath(with_slashes(entry))
        if os.path.isabs(given):
            real = real_path(os.path.dirname(given)) / os.path.basename(given)
            given = real.relative_to(self.root).as_posix() if real.is_relative_to(self.root) else ""
        if path := self.locate(given) or ("/" in given and self.locate(f"{given}.md")):
            return path
        for card in self.instructions.values():
            if card.path == os.path.abspath(os.path.expanduser(entry)) or card.title == entry:
                return card.path
        cards = self.named(name_key(entry))
        by_id = self.documents(card.path for card in cards if entry in card.names)
        for paths in (
            [doc.path for doc in by_id if doc.field("id") == entry],
            [card.path for card in cards if same_name(stem(card.path), without_suffix(entry))],
            [card.path for card in cards if any(same_name(name, entry) for name in card.names)],
            [card.path for card in cards if "/" not in entry and card.role != "index"],
        ):
            if len(paths) == 1:
                return paths[0]
            if paths:
                raise Ambiguous(f"Several entries go by “{entry}”:", paths, "Give the path.")
        key = name_key(entry)
        near = sorted(path for path in self.cards if len(key) > 2 and key in name_key(path))[:3]
        hint = f"Did you mean {' or '.join(near)}?" if near else "`memtend ls` lists them."
        raise NotFound(f"There is no entry “{entry}”.", hint)

    def resolve(self, source: str, kind: LinkKind, target: str) -> str | None:
        """The file that a link in `source` leads to."""
        here, target = folder_of(source), unescaped(target)
        prefix = self.layout.links.root_prefix
        if prefix and target.startswith(prefix):
            here, target = "", target if self.locate(target) else target[len(prefix) - 1 :]
        if kind == "name" and not self.layout.links.names_in_index:
            return None
        if kind in ("wiki", "name"):
            name = target.removeprefix("memory://")
            return self._namesakes_for(name).find(name, here, titles=kind == "wiki")
        is_from_root = kind in ("arrow", "mem", "bare-mem", "card") or target.startswith("/")
        bases = ("", here) if is_from_root else (here, "")
        for base in dict.fromkeys(bases):
            path = posixpath.normpath(posixpath.join(base, target.lstrip("/")))
            if target.endswith("/"):
                found = self.index_of("" if path == "." else path)
            else:
                found = self.locate(path) or self.locate(f"{path}.md")
            if found:
                return found
        if kind == "markdown" and self.is_vault and target[:1] not in "./":
            return self._namesakes_for(target).find(target, here)  # Obsidian's shortest path.
        return None

    def links(self, doc: Document) -> list[tuple[Link, str | None]]:
        """A document's links, each with where it leads. Mere names count only if they resolve."""
        pairs = ((link, self.resolve(doc.path, link.kind, link.target)) for link in doc.links)
        return [
            (link, path) for link, path in pairs if path or link.kind in self.layout.links.kinds
        ]

    def backlinks(self, path: str) -> list[str]:
        """The files that link to this one."""
        card = self.card(path)
        keys = card.keys if card else set()
        sources = {source for key in keys for source in self._sources_for(key).get(path, ())}
        return sorted(sources - {path})

    def with_unresolved_links(self, paths: Iterable[str], kinds: set[LinkKind]) -> list[str]:
        """Those of these files that have a link of these kinds which leads to no entry."""
        wanted, found = set(paths), set[str]()
        links = [row for row in self._catalog.links() if row[0] not in self._planned]
        for doc in self.documents(self._planned_cards):
            links += [(doc.path, link.kind, link.target) for link in doc.links]
        for path, kind, target in links:
            if path in wanted and kind in kinds and not self.resolve(path, kind, target):
                found.add(path)
        return sorted(found)

    def with_anchors(self) -> list[str]:
        """The files that may link to a heading or a block of another."""
        return sorted({*self._catalog.with_anchors(), *self._planned_cards} & self.cards.keys())

    def holding(self, text: str) -> list[str]:
        """The notes that hold this text, in any case."""
        text = text.casefold()
        paths = {path for path, _ in self._catalog.occurrences(text)} - self._planned.keys()
        planned = self.documents(self._planned_cards)
        return sorted(paths | {doc.path for doc in planned if text in doc.text.casefold()})

    def _namesakes_for(self, name: str) -> Namesakes:
        self._drop_outdated_tables()
        key, known = name_key(name), self._namesakes
        if key not in known:
            known[key] = Namesakes(key, self.named(key))
        return known[key]

    def _sources_for(self, key: str) -> dict[str | None, set[str]]:
        """Group the files that have a link with this name key, by where that link leads."""
        self._drop_outdated_tables()
        known = self._sources
        if key not in known:
            links = [row for row in self._catalog.links_to(key) if row[0] not in self._planned]
            for doc in self.documents(self._planned_cards):
                links += [(doc.path, k.kind, k.target) for k in doc.links if k.key == key]
            sources: dict[str | None, set[str]] = {}
            for source, kind, target in links:
                sources.setdefault(self.resolve(source, kind, target), set()).add(source)
            known[key] = sources
        return known[key]

    def _drop_outdated_tables(self) -> None:
        if self._tables_of is not self._catalog.cards:
            self._namesakes, self._sources, self._tables_of = {}, {}, self._catalog.cards

    def _follow(self, other: "View") -> None:
        """Start from what another view has seen and planned."""
        self._seen, self._planned_names = other._seen, other._planned_names
        self._other_files, self.speller = other._other_files, other.speller
        self.instructions, self.loaded = other.instructions, other.loaded
        self._namesakes, self._tables_of = dict(other._namesakes), other._tables_of
        self._documents = dict(other._documents)
        self._planned = dict(other._planned)
        self._planned_cards = dict(other._planned_cards)

    def _plan(self, path: str, data: bytes | None) -> None:
        old = self.card(path)
        self._planned[path], self._merged, self._sources = data, None, {}
        self._planned_cards.pop(path, None)
        if data is not None and self.layout.holds(path):
            doc = self.document(path)
            self._planned_cards[path] = card = card_of(doc, self.layout.role(doc))
            self._merged = None
            for key in card.keys:
                self._planned_names.setdefault(key, set()).add(path)
        new = self.card(path)
        if not (old and new and old.name_lines == new.name_lines):
            for key in (old.keys if old else set()) | (new.keys if new else set()):
                self._namesakes.pop(key, None)
