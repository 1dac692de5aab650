"""A query as a value. Any text at all is a valid one: what is not syntax is searched for."""

import re
from typing import Literal, NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.language.analyzer import STOP_WORDS, compounds, is_unspaced, tokens
from memtend.core.search.as_of import AsOf
from memtend.core.search.periods import periods_in
from memtend.core.text.card import Card
from memtend.core.text.dates import day_in_name
from memtend.core.text.names import fold, is_within

MAX_LENGTH = 2000
_PIECE = re.compile(
    r'(?:\b(tag|type|in|source|is(?=:topic(?!\S))):)?(?:"([^"]+)"|(\S+))', re.IGNORECASE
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

    @property
    def sources(self) -> set[str]:
        return {value for name, value in self.filters if name == "source"}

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

    def admits(self, card: Card) -> bool:
        for name, value in self.filters:
            if name == "in" and not is_within(fold(card.path), value.strip("/")):
                return False
            if name == "is" and (card.role != "entry" or day_in_name(card.path)):
                return False
            if name == "type" and value not in fold(card.type).split(", "):
                return False
            if name == "tag" and value.lstrip("#") not in fold(card.tag_lines).splitlines():
                return False
        return True


def parse(text: str, *, typing: bool = False, as_of: AsOf | None = None) -> Query:
    """While a person is `typing`, the last word is a prefix."""
    require_short(text)
    words: list[Word] = []
    kept, phrases, filters = [], [], []
    for piece in _PIECE.finditer(text):
        name, quoted, bare = piece.groups()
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
    )


def require_short(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise MemtendError(f"The query is over the limit of {MAX_LENGTH:,} characters.")
