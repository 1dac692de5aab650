"""What the person has done to the store, and how its files stood then."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.plan import Change
from memtend.core.storage.journal import Journal

_MOST_OPERATIONS = 300


class OwnChange(NamedTuple):
    """One operation of the person's that still stands."""

    id: int
    day: str
    written_at: int
    changes: tuple[Change, ...]


class OwnChanges:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def __iter__(self) -> Iterator[OwnChange]:
        """Newest first. One whose record is damaged is left out."""
        journal = self._journal
        for operation in journal.stacks()[0][::-1][:_MOST_OPERATIONS]:
            with suppress(MemtendError, OSError):
                if operation.actor == "user":
                    when, changes = journal.written_at(operation), journal.changes(operation)
                    yield OwnChange(operation.id, operation.time[:10], when, changes)

    def as_it_stood(self, path: str, own: OwnChange) -> bytes:
        """The version of a file that is known to have been there once that operation was done."""
        for change in own.changes:
            if change.path == path:
                return change.after or b""
        with suppress(MemtendError, OSError):
            file = self._journal.root / path
            if os.stat(file).st_mtime_ns < own.written_at:
                return file.read_bytes()
            for snapshot in reversed(self._journal.snapshots.all()):
                if snapshot.operation < own.id:
                    return self._journal.blob(snapshot.files.get(path)) or b""
        return b""
