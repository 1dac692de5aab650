"""A browser's saved workspace. Its lock is held while the browser runs, and dies with it.

workspaces/<id>.json   what one browser showed, and its draft
workspaces/<id>.lock
workspaces/epoch       a random word that each purge replaces
"""

import contextlib
import json
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtend.core.storage import disk
from memtend.core.storage.journal import Journal

if TYPE_CHECKING:
    from filelock import BaseFileLock

VERSION = 1


def erase_all(journal: Journal) -> None:
    """With the journal's lock held. The new epoch tells running browsers to hold back."""
    folder = journal.state / "workspaces"
    journal.save(folder / "epoch", os.urandom(8).hex().encode())
    for file in folder.glob("*.json"):
        disk.remove(file)


class SavedWorkspace:
    def __init__(self, journal: Journal, name: str = "") -> None:
        self._journal = journal
        self._file = journal.state / "workspaces" / f"{name or os.urandom(8).hex()}.json"
        self._held: BaseFileLock | None = None
        self._closed, self._closing = False, threading.Lock()

    def epoch(self) -> bytes:
        try:
            return self._file.with_name("epoch").read_bytes()
        except OSError:
            return b""

    def save(self, fields: Callable[[bytes], dict[str, Any]]) -> None:
        """`fields` is given the epoch, and no purge can come between it and the write."""
        with self._journal.locked():
            text = json.dumps({"version": VERSION, **fields(self.epoch())}, ensure_ascii=False)
            with self._closing:
                if not self._closed and self._hold():
                    self._journal.save(self._file, text.encode("utf-8", "surrogatepass"))

    def read(self) -> dict[str, Any] | None:
        """None if it has gone, is damaged, or is of another version."""
        try:
            fields = json.loads(self._file.read_bytes())
        except (OSError, ValueError):
            return None
        return fields if isinstance(fields, dict) and fields.pop("version", 0) == VERSION else None

    def abandoned(self) -> "SavedWorkspace | None":
        """The latest one whose browser has gone. It is held, so that nobody else offers it."""
        with contextlib.suppress(OSError):
            files = self._file.parent.glob("*.json")
            for file in sorted(files, key=os.path.getmtime, reverse=True):
                other = SavedWorkspace(self._journal, file.stem)
                if other._hold() and other.read():
                    return other
                other.close(keep=True)
        return None

    def close(self, *, keep: bool) -> None:
        with self._closing, contextlib.suppress(OSError):
            self._closed, held, self._held = True, self._held, None
            if held:
                if not keep:
                    disk.remove(self._file)
                held.release()
                if not self._file.exists():
                    disk.remove(Path(held.lock_file))

    def _hold(self) -> bool:
        from filelock import FileLock, Timeout

        if self._held is None:
            disk.make_private(self._file.parent)
            lock = FileLock(self._file.with_suffix(".lock"), timeout=0, thread_local=False)
            try:
                lock.acquire()
            except Timeout:
                return False
            self._held = lock
        return True
