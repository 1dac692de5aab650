"""Which files a per-file check has found nothing in, so that it need not read them again."""

import os
from collections.abc import Iterable

from memtend.core.storage.result_cache import ResultCache
from memtend.core.text.card import Card, digest

# Raise it whenever a per-file check, or the reading of a file, could find more than before.
VERSION = 3


class PassedFiles:
    """One list for each check. It holds only digests."""

    def __init__(self, results: ResultCache) -> None:
        self._results = results

    @staticmethod
    def key_of(card: Card) -> str:
        return digest(os.fsencode(card.path) + card.digest.encode())[:20]

    def read(self, check: str, inputs: object) -> set[str]:
        """Return the keys of the files that passed with these inputs."""
        keys = self._results.read(f"passed-{check}", (VERSION, inputs))
        return set(map(str, keys)) if isinstance(keys, list) else set()

    def write(self, check: str, inputs: object, cards: Iterable[Card]) -> None:
        keys = [self.key_of(card) for card in cards]
        self._results.write(f"passed-{check}", (VERSION, inputs), keys)
