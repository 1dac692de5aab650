"""The journal: every operation, with the bytes that each file had before and after.

    journal/00000007.json   a finished operation
    journal/pending.json    the one being applied; renaming it to its number finishes it
    snapshots/00000002.json the blob that each file had at some moment
    blobs/<digest>          file contents

Names say nothing of what a file holds, so a purge only ever has to rewrite or remove files.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from memtend.core.errors import MemtendError, cause
from memtend.core.plan import Change, Kind, action_of
from memtend.core.storage import disk, folder
from memtend.core.storage.snapshots import Snapshots
from memtend.core.text.card import digest

VERSION = 1
_LOCK_SECONDS = 20


class Record(NamedTuple):
    """A Change as the journal keeps it, with digests for bytes."""

    path: str
    before: str | None
    after: str | None
    source: str | None
    upkeep: bool
    mode: int | None
    link: str | None

    @property
    def action(self) -> str:
        return action_of(self.before, self.after, self.source)


class Operation(NamedTuple):
    id: int
    time: str
    summary: str
    kind: Kind
    reverts: int | None
    changes: tuple[Record, ...]
    folders: tuple[str, ...] = ()  # Those that it made.
    vacates: tuple[str, ...] = ()
    actor: str = "user"

    def to_json(self) -> dict[str, Any]:
        changes = [change._asdict() for change in self.changes]
        return {"version": VERSION, **self._asdict(), "changes": changes}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Operation":
        if fields.pop("version") > VERSION:
            raise MemtendError("The journal was written by a newer memtend.", "Upgrade memtend.")
        lists = {name: tuple(fields[name]) for name in ("folders", "vacates")}
        changes = tuple(Record(**change) for change in fields["changes"])
        return cls(**{**fields, **lists, "changes": changes})


class Journal:
    def __init__(self, state: Path, root: Path) -> None:
        self.state, self.root = state, root
        self.blobs = state / "blobs"
        self.snapshots = Snapshots(self)
        self._folder = state / "journal"
        self._pending = self._folder / "pending.json"
        self._temp = state / "writing.tmp"  # One name, so that an open finds it at a glance.

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other memtends out. Agents know nothing of this lock."""
        from filelock import FileLock, Timeout

        try:
            if not (marker := self.state / "store.json").exists():
                disk.save(marker, json.dumps({"version": VERSION, "root": str(self.root)}).encode())
            lock = FileLock(self.state / "lock", timeout=_LOCK_SECONDS).acquire()
        except Timeout:
            raise MemtendError("Another memtend is writing to this store.", "Try again.") from None
        except OSError as error:
            message = f"The journal in {self.state} cannot be written: {cause(error)}."
            raise MemtendError(message, "Nothing was changed.") from None
        with lock:
            yield

    def ids(self) -> list[int]:
        return sorted(int(file.stem) for file in self._folder.glob("*.json") if file.stem.isdigit())

    def next_id(self) -> int:
        return max(self.ids(), default=0) + 1

    def operations(self) -> list[Operation]:
        """Oldest first. A damaged record is left out."""
        return [operation for id in self.ids() if (operation := _load(self._file(id)))]

    def require_whole_after(self, id: int) -> None:
        """Raise if a later record is damaged: the operation before it is then not the latest."""
        for later in self.ids():
            if later > id and _load(self._file(later)) is None:
                message = f"The record of operation {later} is damaged: {self._file(later)}."
                raise MemtendError(message, "To undo an earlier one, name it: `undo --id N`.")

    def stacks(self) -> tuple[list[Operation], list[Operation]]:
        """What can be undone, and the undos that can be redone; the latest last."""
        done: dict[int | None, Operation] = {}
        undone: dict[int | None, Operation] = {}
        for operation in self.operations():
            (done if operation.kind == "undo" else undone).pop(operation.reverts, None)
            if operation.kind in ("do", "purge"):
                undone.clear()
            if operation.kind != "purge":
                (undone if operation.kind == "undo" else done)[operation.id] = operation
        return list(done.values()), list(undone.values())

    def changes(self, operation: Operation) -> tuple[Change, ...]:
        return tuple(
            Change(record.path, self.blob(record.before), self.blob(record.after), *record[3:])
            for record in operation.changes
        )

    def written_at(self, operation: Operation) -> int:
        """When an operation was recorded, in nanoseconds by the clock that dates files."""
        return self._file(operation.id).stat().st_mtime_ns

    def record(self, change: Change) -> Record:
        """Store a change's bytes."""
        before, after = (None if data is None else self.keep(data) for data in change[1:3])
        return Record(change.path, before, after, *change[3:])

    def begin(self, operation: Operation) -> None:
        self.save(self._pending, json.dumps(operation.to_json()).encode())

    def finish(self, operation: Operation) -> None:
        disk.replace(self._pending, self._file(operation.id))
        disk.sync_folder(self._folder)

    def abandon(self, operation: Operation | None) -> None:
        if operation:
            self.drop(operation.id)
        disk.remove(self._pending)

    @property
    def interrupted(self) -> bool:
        return self._pending.exists() or self._temp.exists()

    def save(self, file: Path, data: bytes) -> None:
        """With the lock held: replace a file of our state."""
        disk.save(file, data, self._temp)

    def discard_half_written(self) -> None:
        if self._temp.exists():
            disk.remove(self._temp)

    def pending(self) -> Operation | None:
        return _load(self._pending)

    def rewrite(self, operation: Operation) -> None:
        self.save(self._file(operation.id), json.dumps(operation.to_json()).encode())

    def drop(self, id: int) -> None:
        disk.remove(self._file(id))

    def collect_garbage(self) -> None:
        """Remove the blobs that no operation or snapshot needs."""
        records = [change for operation in self.operations() for change in operation.changes]
        needed = {blob for change in records for blob in (change.before, change.after)}
        needed.update(*(snapshot.files.values() for snapshot in self.snapshots.all()))
        for file in [*self.blobs.glob("*"), *self.state.glob("*.tmp")]:
            if file.name not in needed:
                disk.remove(file)

    def _file(self, id: int) -> Path:
        return self._folder / f"{id:08}.json"

    def keep(self, data: bytes, *, sync: bool = True) -> str:
        file = self.blobs / digest(data)
        if not sync and not file.exists() and self.blobs.is_dir():
            disk.write(file, data, 0o600, sync=False)
        elif not file.exists() or file.read_bytes() != data:
            self.save(file, data)
        return file.name

    def blob(self, name: str | None) -> bytes | None:
        if name is None:
            return None
        data = folder.read(self.blobs, name, None)
        if data is None or digest(data) != name:
            file = self.blobs / name
            raise MemtendError(f"The journal is damaged: {file} is missing or has changed.")
        return data


def _load(file: Path) -> Operation | None:
    try:
        return Operation.from_json(json.loads(file.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return None
