"""The catalog: a disposable SQLite cache of every file's card, names, links and text."""

import contextlib
import json
import os
import shutil
import sqlite3
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Protocol

from memtend.core.errors import Unfinished, Unreadable
from memtend.core.storage import disk, folder
from memtend.core.storage.spelling import Speller
from memtend.core.text.card import Card, Role, card_of, digest, unreadable_card
from memtend.core.text.dates import day_of
from memtend.core.text.document import Document
from memtend.core.text.encoding import well_formed
from memtend.core.text.links import LinkKind
from memtend.core.text.names import is_markdown

Progress = Callable[[int, int], None]

# Raise it whenever the tables, or what is read from a file, change.
VERSION = 10
_TABLES = ("cards", "texts", "names", "links", "anchors")
_FIRST_BATCH, _BATCH = 40, 250  # The first is a screenful, so that a cold start paints soon.
# File times are coarse. A file this fresh could change again and keep its stamp.
_STABLE_NS = 2_000_000_000

_SYNCHRONOUS = "NORMAL"  # A power cut may lose the last sweep, but leaves the file sound.
_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS cards (path PRIMARY KEY, stamp, card) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS texts (path PRIMARY KEY, text);
CREATE TABLE IF NOT EXISTS names (path, key, PRIMARY KEY (path, key)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS links (path, key, kind, target, PRIMARY KEY (path, kind, target))
    WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS names_by_key ON names (key);
CREATE TABLE IF NOT EXISTS anchors (path PRIMARY KEY) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS links_by_key ON links (key);
PRAGMA user_version = {VERSION};
"""
_Rows = dict[str, list[tuple[Any, ...]]]


class Reader(Protocol):
    def read(self, path: str) -> bytes | None: ...
    def document(self, path: str, data: bytes) -> Document: ...
    def role(self, doc: Document) -> Role: ...
    def skipped_folders(self) -> Sequence[str]: ...


class Catalog:
    """Safe across threads. `cards` is replaced on each change, never changed in place."""

    def __init__(self, root: Path, scope: Sequence[str], reader: Reader, cache: Path) -> None:
        self.root, self.scope, self._reader = root, scope, reader
        self._file = cache / "catalog" / "catalog.db"
        self._sweeping, self._querying = threading.RLock(), threading.RLock()
        self.cards: dict[str, Card] = {}
        self._stamps: dict[str, int] = {}
        self._restarts = 0
        try:
            self._db = _connect(self._file)
            # As JSON in one row: fetching a row for each card takes twice as long.
            both = self._db.execute("SELECT group_concat(card), group_concat(stamp) FROM cards")
            cards, stamps = (json.loads(f"[{column or ''}]") for column in both.fetchone())
            self.cards = {card[0]: tuple.__new__(Card, card) for card in cards}
            self._stamps = dict(zip(self.cards, stamps, strict=True))
        except (sqlite3.Error, OSError, ValueError):
            self._start_over()

    def close(self) -> None:
        with self._querying:
            self._db.close()

    def sweep(self, progress: Progress | None = None) -> set[str]:
        """Catch up with the folder, and return the paths that changed."""
        with self._sweeping:
            found = set()
            stale: dict[str, os.stat_result | str | None] = {}
            for path, status in folder.walk(
                self.root, self.scope, skipped=self._reader.skipped_folders()
            ):
                found.add(path)
                if self._stamps.get(path) != _stamp(status):
                    stale[path] = status
            if not stale and len(found) == len(self.cards):  # Nothing changed.
                return set()
            return self._take_in(stale | dict.fromkeys(self.cards.keys() - found), progress)

    def update(self, paths: Iterable[str]) -> set[str]:
        """Catch up with these files alone."""
        with self._sweeping:
            speller = Speller(self.root, self.scope)
            stale: dict[str, os.stat_result | str | None] = {}
            for path in filter(is_markdown, paths):
                is_there = os.path.lexists(self.root / path) and speller.spell(path) == path
                stale[path] = folder.status(self.root / path) if is_there else None
            return self._take_in(stale)

    def set_commit_days(self, days: Mapping[Card, str]) -> set[str]:
        """Date these cards by their last commits, unless their files have changed meanwhile."""
        with self._sweeping:
            dated = {
                card.path: card.changed_on(day, committed=True)
                for card, day in days.items()
                if self.cards.get(card.path) == card
            }
            if dated:
                self.cards = self.cards | dated
                rows = [(json.dumps(card), _bound(path)) for path, card in dated.items()]
                with contextlib.suppress(sqlite3.Error), self._querying, self._db:
                    self._db.executemany("UPDATE cards SET card = ? WHERE path = ?", rows)
            return set(dated)

    def named(self, key: str) -> list[str]:
        rows = self._query("SELECT path FROM names WHERE key = ?", _bound(key))
        return [os.fsdecode(path) for (path,) in rows]

    def links(self) -> list[tuple[str, LinkKind, str]]:
        """The source, kind and target of every link."""
        return _decoded_links(self._query("SELECT path, kind, target FROM links"))

    def links_to(self, key: str) -> list[tuple[str, LinkKind, str]]:
        """The source, kind and target of each link whose target has this name key."""
        rows = self._query("SELECT path, kind, target FROM links WHERE key = ?", _bound(key))
        return _decoded_links(rows)

    def with_anchors(self) -> list[str]:
        """The files that link to a heading or a block of another."""
        return [os.fsdecode(path) for (path,) in self._query("SELECT path FROM anchors")]

    def occurrences(self, text: str) -> list[tuple[str, int]]:
        """The files whose case-folded text holds this, and how often."""
        count = "(length(text) - length(replace(text, ?, ''))) / max(length(?), 1)"
        sql = f"SELECT path, {count} FROM texts WHERE instr(text, ?)"
        return [(os.fsdecode(path), n) for path, n in self._query(sql, *[well_formed(text)] * 3)]

    def scrub(self) -> None:
        """Leave nothing of removed rows in free pages or the write-ahead log."""
        self._query("VACUUM")
        if self._query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            raise Unfinished("Another memtend is reading the cache, which still holds purged text.")

    def _take_in(
        self, stale: dict[str, os.stat_result | str | None], progress: Progress | None = None
    ) -> set[str]:
        if not (paths := sorted(stale)):
            return set()
        changed: set[str] = set()
        size = max(_BATCH, len(paths) // 40)  # Each batch copies all the cards.
        for start, done in pairwise([0, *range(_FIRST_BATCH, len(paths), size), len(paths)]):
            cards, stamps = dict(self.cards), dict(self._stamps)
            rows: _Rows = {table: [] for table in ("gone", *_TABLES)}
            for path in paths[start:done]:
                old, card = cards.get(path), self._read(path, stale[path], rows)
                if card is None:
                    cards.pop(path, None)
                    stamps.pop(path, None)
                else:
                    cards[path], stamps[path] = card, _trusted_stamp(stale[path])
                    if card != old or stamps[path] != self._stamps.get(path):
                        rows["cards"].append((_bound(path), stamps[path], json.dumps(card)))
                if card != old:
                    changed.add(path)
            try:
                self._write(rows)
            except sqlite3.Error:
                self._start_over()
                return changed | self.sweep(progress)
            self.cards, self._stamps = cards if changed else self.cards, stamps
            if progress:
                progress(done, len(paths))
        return changed

    def _read(self, path: str, status: os.stat_result | str | None, rows: _Rows) -> Card | None:
        """The file's card. Adds the rows that replace its old ones."""
        key, old = _bound(path), self.cards.get(path)
        card, data = unreadable_card(path, status) if isinstance(status, str) else None, None
        try:
            data = self._reader.read(path) if isinstance(status, os.stat_result) else None
        except Unreadable as error:
            card = unreadable_card(path, error.message.replace(path, "It", 1))
        if old and (card == old or (data is not None and digest(data) == old.digest)):
            return old
        rows["gone"].append((key,))
        if data is not None and isinstance(status, os.stat_result):
            doc = self._reader.document(path, data)
            card = card_of(doc, self._reader.role(doc))
            card = card.changed_on(day_of(status.st_mtime))
            rows["texts"].append((key, well_formed(doc.text).casefold()))
            for link in doc.links:
                rows["links"].append((key, _bound(link.key), link.kind, _bound(link.target)))
            if any(doc.lines[k.row].startswith("#", k.target_span[1]) for k in doc.links):
                rows["anchors"].append((key,))
        rows["names"] += [(key, _bound(name)) for name in (card.keys if card else ())]
        return card

    def _write(self, rows: _Rows) -> None:
        with self._querying, self._db:
            for table in _TABLES:
                self._db.executemany(f"DELETE FROM {table} WHERE path = ?", rows["gone"])
                if new := rows[table]:
                    slots = ", ".join("?" * len(new[0]))
                    self._db.executemany(f"INSERT OR REPLACE INTO {table} VALUES ({slots})", new)

    def _query(self, sql: str, *values: str | bytes) -> list[Any]:
        try:
            with self._querying:
                return self._db.execute(sql, values).fetchall()
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.Error:
            with self._sweeping:
                self._start_over()
                self.sweep()
            with self._querying:
                return self._db.execute(sql, values).fetchall()

    def _start_over(self) -> None:
        """Drop a damaged cache. Where none can be written, keep it in memory."""
        with self._querying:
            self._restarts += 1
            self.cards, self._stamps = {}, {}
            if hasattr(self, "_db"):
                self._db.close()
            shutil.rmtree(self._file.parent, ignore_errors=True)
            try:
                self._db = _connect(self._file if self._restarts < 3 else None)
            except (sqlite3.Error, OSError):
                self._db = _connect(None)


def _connect(file: Path | None) -> sqlite3.Connection:
    if file:
        disk.make_private(file.parent)
    db = sqlite3.connect(file or ":memory:", timeout=20, check_same_thread=False)
    try:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version not in (0, VERSION):
            raise sqlite3.DatabaseError("The catalog is of another version.")
        db.executescript(f"PRAGMA synchronous = {_SYNCHRONOUS}; PRAGMA temp_store = MEMORY;")
        if not version:
            db.executescript(f"PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {_SCHEMA} COMMIT;")
    except sqlite3.Error:
        db.close()
        raise
    return db


def _decoded_links(rows: list[Any]) -> list[tuple[str, LinkKind, str]]:
    return [(os.fsdecode(path), kind, os.fsdecode(target)) for path, kind, target in rows]


def _bound(text: str) -> str | bytes:
    """SQLite's text cannot hold a name that is not valid Unicode."""
    if text.isascii() or well_formed(text) == text:
        return text
    try:
        return os.fsencode(text)
    except UnicodeEncodeError:
        return well_formed(text)


def _stamp(status: os.stat_result | str) -> int:
    if isinstance(status, str):
        return -1
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def _trusted_stamp(status: os.stat_result | str | None) -> int:
    """The stamp, or 0, which matches none, if the file must be read again at the next sweep."""
    if isinstance(status, os.stat_result) and time.time_ns() - status.st_ctime_ns > _STABLE_NS:
        return _stamp(status)
    return 0
