"""A query as a value. Any text at all is a valid one: what is not syntax is searched for."""

import re
from typing import Literal, NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.language.analyzer import STOP_WORDS, compounds, is_unspaced, tokens, word_stem
from memtend.core.search.as_of import AsOf
from memtend.core.search.periods import periods_in
from memtend.core.text.card import Card
from memtend.core.text.dates import day_in_name
from memtend.core.text.names import fold, is_within

MAX_LENGTH = 2000
_PIECE = re.compile(
    r'(?:(-)?\b(tag|type|in|source|is(?=:topic(?!\S))):)?(?:"([^"]+)"|(\S+))', re.IGNORECASE
)
# They frame a question (“what kind of”, “how many”), and are seldom in its answer.
_FILLERS = frozenset(
    "all being besides both during get kind kinds likely many mention mentioned might much other "  # noqa: SIM905
    "recently some sort type types".split()
)


class Word(NamedTuple):
    text: str
    prefix: bool = False
    period: str = ""  # The day, month or year that it helps to name.


class Query(NamedTuple):
    text: str  # What was typed, without the filters.
    words: tuple[Word, ...]
    compounds: tuple[str, ...]
    phrases: tuple[str, ...]  # Tokens, joined by spaces.
    filters: tuple[tuple[str, str], ...]
    as_of: AsOf | None = None
    exclusions: tuple[tuple[str, str], ...] = ()  # The filters that had a minus before them.

    @property
    def sources(self) -> set[str]:
        return {value for name, value in self.filters if name == "source"}

    @property
    def excluded_sources(self) -> set[str]:
        return {value for name, value in self.exclusions if name == "source"}

    @property
    def filters_sources(self) -> bool:
        return bool(self.sources or self.excluded_sources)

    @property
    def needs(self) -> Literal["every word", "every word first", "any word"]:
        """What an entry needs to be a hit. With "every word first", those with any word follow."""
        is_one_word = len(self.text.split()) == 1
        if self.phrases or len(self.words) < 2:
            return "every word"
        if is_one_word:  # Such as `src/auth.ts`, unless its script has no spaces between words.
            return "every word first" if is_unspaced(self.text) else "every word"
        # A sentence has words that its answer lacks, so having them all says little.
        is_question = len(self.words) > 3 or self.text.endswith("?")
        return "any word" if is_question else "every word first"

    def count_words_in(self, text: str) -> int:
        """How many of its words a text has, in any of their forms."""
        words = tokens(text)
        stems = set(map(word_stem, words))
        return sum(
            word_stem(word.text) in stems
            or (word.prefix and any(one.startswith(word.text) for one in words))
            for word in self.words
        )

    def phrases_in(self, text: str) -> set[str]:
        if not self.phrases:
            return set()
        in_order = f" {' '.join(tokens(text, query=True))} "
        return {phrase for phrase in self.phrases if f" {phrase} " in in_order}

    def admits(self, card: Card) -> bool:
        for name, value in self.filters:
            if name != "source" and not _passes(card, name, value):
                return False
        for name, value in self.exclusions:
            if name != "source" and _passes(card, name, value):
                return False
        return True

    def admits_source(self, source: str) -> bool:
        if source in self.excluded_sources:
            return False
        return not self.sources or source in self.sources


def parse(text: str, *, typing: bool = False, as_of: AsOf | None = None) -> Query:
    """While a person is `typing`, the last word is a prefix."""
    require_short(text)
    words: list[Word] = []
    kept, phrases, filters, exclusions = [], [], [], []
    for piece in _PIECE.finditer(text):
        minus, name, quoted, bare = piece.groups()
        if minus:
            exclusions.append((fold(name), fold(quoted or bare)))
            continue
        if name:
            filters.append((fold(name), fold(quoted or bare)))
            continue
        kept.append(quoted or bare)
        found = tokens(quoted or bare, query=True)
        if not found:
            continue
        words += map(Word, found)
        if quoted:
            phrases.append(" ".join(found))
        elif bare.endswith("*") or (typing and piece.end() == len(text)):
            words[-1] = Word(found[-1], prefix=True)
    rest = " ".join(kept)
    ignored = STOP_WORDS | _FILLERS if rest.endswith("?") else STOP_WORDS
    words = [word for word in words if word.text not in ignored] or words
    periods = periods_in(rest)
    words = [word._replace(period=periods.get(word.text, "")) for word in words]
    return Query(
        rest,
        tuple(dict.fromkeys(words)),
        tuple(compounds(rest)),
        tuple(phrases),
        tuple(filters),
        as_of,
        tuple(exclusions),
    )


def starts_with_exclusion(text: str) -> bool:
    piece = _PIECE.match(text)
    return bool(piece and piece[1])


def _passes(card: Card, name: str, value: str) -> bool:
    """Whether an entry passes a filter other than `source:`, which is about its facts."""
    if name == "in":
        return is_within(fold(card.path), value.strip("/"))
    if name == "is":
        return card.role == "entry" and not day_in_name(card.path)
    if name == "type":
        return value in fold(card.type).split(", ")
    return value.lstrip("#") in fold(card.tag_lines).splitlines()


def require_short(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise MemtendError(f"The query is over the limit of {MAX_LENGTH:,} characters.")
