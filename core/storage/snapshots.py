"""Snapshots: which bytes each markdown file had at some moment. They share the journal's blobs."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from memtend.core.errors import MemtendError, Unreadable
from memtend.core.storage import disk, folder
from memtend.core.text.card import Card

if TYPE_CHECKING:
    from memtend.core.storage.journal import Journal

VERSION = 2
_LATEST, _MONTHS = 14, 6


class Snapshot(NamedTuple):
    id: int
    time: str
    operation: int  # The journal's last, when it was taken.
    reviewed: bool  # A review ended with it: these are the versions that a person has seen.
    files: dict[str, str]  # Path to blob.
    watched: str = ""  # The project whose instruction files it has, all of them. Not in version 1.

    def to_json(self) -> dict[str, Any]:
        return {"version": VERSION, **self._asdict()}


class Snapshots:
    """Whatever writes here must hold the journal's lock."""

    def __init__(self, journal: "Journal") -> None:
        self._journal, self._folder = journal, journal.state / "snapshots"

    def ids(self) -> list[int]:
        return sorted(int(file.stem) for file in self._folder.glob("*.json") if file.stem.isdigit())

    def get(self, id: int) -> Snapshot | None:
        """None if it is damaged."""
        try:
            fields = json.loads((self._folder / f"{id:08}.json").read_bytes())
            if fields.pop("version") > VERSION:
                raise MemtendError("A snapshot was taken by a newer memtend.", "Upgrade memtend.")
            return Snapshot(**fields)
        except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
            return None

    def all(self) -> list[Snapshot]:
        """Oldest first."""
        return [snapshot for id in self.ids() if (snapshot := self.get(id))]

    def latest(self) -> Snapshot | None:
        return next(filter(None, map(self.get, reversed(self.ids()))), None)

    def baseline(self) -> Snapshot | None:
        """The one that the last review ended with, or else the first."""
        first = None
        for first in filter(None, map(self.get, reversed(self.ids()))):
            if first.reviewed:
                break
        return first

    def take(
        self,
        cards: Mapping[str, Card],
        time: str,
        unseen: Mapping[str, bytes | None] | None = None,
        watched: str = "",
    ) -> Snapshot:
        """With `unseen`, it ends a review, and holds these versions in place of today's."""
        # Syncing thousands of blobs would take minutes. One that a power cut leaves empty is
        # written again here, and no blob is ever used without checking its digest.
        held = {file.name for file in self._journal.blobs.glob("*") if file.stat().st_size}
        files = {path: card.digest for path, card in cards.items() if card.digest in held}
        fresh = [path for path, card in cards.items() if card.digest and path not in files]
        for path in fresh:
            try:
                data = folder.read(self._journal.root, path)
            except Unreadable:
                continue
            if data is not None:
                files[path] = self._journal.keep(data, sync=False)
                # The file's date goes with its next change, and its old lines still need it.
                disk.copy_times(self._journal.root / path, self._journal.blobs / files[path])
        for path, data in (unseen or {}).items():
            files.pop(path, None)
            if data is not None:
                files[path] = self._journal.keep(data)
        id, operation = max(self.ids(), default=0) + 1, self._journal.next_id() - 1
        self.put(snapshot := Snapshot(id, time, operation, unseen is not None, files, watched))
        self._thin_out()
        return snapshot

    def put(self, snapshot: Snapshot) -> None:
        data = json.dumps(snapshot.to_json()).encode()
        self._journal.save(self._folder / f"{snapshot.id:08}.json", data)

    def drop(self, id: int) -> None:
        disk.remove(self._folder / f"{id:08}.json")

    def _thin_out(self) -> None:
        """Keep the latest, the first of each recent month, and the baseline."""
        snapshots = self.all()
        monthly = {snapshot.time[:7]: snapshot for snapshot in reversed(snapshots)}
        kept = [*snapshots[-_LATEST:], *list(monthly.values())[:_MONTHS], self.baseline()]
        if old := set(self.ids()) - {snapshot.id for snapshot in kept if snapshot}:
            for id in old:
                self.drop(id)
            self._journal.collect_garbage()
