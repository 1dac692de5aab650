"""A cache of the files in which a per-file check found nothing. It holds only digests."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from memtend.core.storage import disk
from memtend.core.text.card import Card, digest

# Raise it whenever a per-file check, or the reading of a file, could find more than before.
VERSION = 2


class PassedFiles:
    """One file for each check. It counts only while the check's inputs are as they were."""

    def __init__(self, cache: Path) -> None:
        self._folder = cache / "passed"

    @staticmethod
    def key_of(card: Card) -> str:
        return digest(os.fsencode(card.path) + card.digest.encode())[:20]

    def read(self, check: str, inputs: object) -> set[str]:
        """Return the keys of the files that passed. A damaged cache gives none."""
        try:
            saved = json.loads((self._folder / f"{check}.json").read_bytes())
            is_current = (saved["version"], saved["inputs"]) == (VERSION, _digest_of(inputs))
            return set(saved["files"]) if is_current else set()
        except (OSError, ValueError, TypeError, KeyError):
            return set()

    def write(self, check: str, inputs: object, cards: Iterable[Card]) -> None:
        keys = [self.key_of(card) for card in cards]
        saved = {"version": VERSION, "inputs": _digest_of(inputs), "files": keys}
        with contextlib.suppress(OSError):  # Checking must work where nothing can be saved.
            disk.save(self._folder / f"{check}.json", json.dumps(saved).encode())

    def erase(self) -> None:
        """For a purge: a digest would let someone test a guess at what a file said."""
        with contextlib.suppress(FileNotFoundError):
            shutil.rmtree(self._folder)


def _digest_of(inputs: object) -> str:
    return digest(ascii(inputs).encode())
