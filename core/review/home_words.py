"""The words of the entries that could take an inbox item, and how much each tells."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.language import analyzer
from memtend.core.text.card import Card
from memtend.core.text.encoding import decode
from memtend.core.text.names import fold
from memtend.core.view import View

_MOST_READ = 600  # Entries, the latest written. Of the others, only the card's words count.
_MOST_BYTES = 20_000
_MOST_HOLDERS = 200  # A word that more entries have tells nothing.
_START = 4  # Letters. Words that begin alike may be forms of one, in any language.
_START_WEIGHT = 0.5
_PATH = re.compile(r"\S+\.md\b")
_WORD = re.compile(r"(?<![\w/@.-])[^\W\d_]+(?![\w/@-])")


class Shared(NamedTuple):
    weight: float
    words: list[str]  # Of the item, the most telling first.


class HomeWords:
    def __init__(self, view: View, cards: Sequence[Card]) -> None:
        self._count = len(cards)
        self._by_stem: dict[str, set[str]] = defaultdict(set)
        self._by_start: dict[str, set[str]] = defaultdict(set)
        self._in_lower_case: set[str] = set()
        for place, card in enumerate(sorted(cards, key=lambda card: card.updated, reverse=True)):
            text = f"{card.title}\n{card.description}\n{card.tag_lines}"
            if place < _MOST_READ:
                with suppress(MemtendError):
                    text = f"{text}\n{decode(view.read(card.path) or b'')[:_MOST_BYTES]}"
            self._add(card.path, _PATH.sub(" ", text))

    def is_ordinary(self, word: str) -> bool:
        """Whether the store writes it in lower case, as it would not write a name."""
        return fold(word) in self._in_lower_case

    def shared_with(self, words: Sequence[str]) -> dict[str, Shared]:
        """For each entry that has some of these words, or forms of them: which, and their worth."""
        weights: dict[str, dict[str, float]] = defaultdict(dict)
        for word in words:
            same = self._by_stem.get(analyzer.word_stem(word), set())
            alike = self._by_start.get(word[:_START], set()) if len(word) >= _START else set()
            for holders, share in ((alike, _START_WEIGHT), (same, 1)):
                if 0 < len(holders) <= _MOST_HOLDERS:
                    weight = share * self._rarity(len(holders))
                    for path in holders:
                        weights[path][word] = weight
        return {
            path: Shared(sum(found.values()), sorted(found, key=lambda word: -found[word]))
            for path, found in weights.items()
        }

    def _rarity(self, holders: int) -> float:
        """1 for a word of one entry alone, and nearly 0 for one that all have."""
        return math.log((self._count + 1) / holders) / math.log(self._count + 1)

    def _add(self, path: str, text: str) -> None:
        self._in_lower_case.update(
            fold(word) for word in set(_WORD.findall(text)) if word.islower()
        )
        words = set(analyzer.tokens(text, query=True))
        for word in words - analyzer.stop_words_for(words):
            self._by_stem[analyzer.word_stem(word)].add(path)
            self._by_start[word[:_START]].add(path)
