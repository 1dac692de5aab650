"""A query as a value. Any text at all is a valid one: what is not syntax is searched for."""

import re
from typing import NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.language.analyzer import STOP_WORDS, compounds, tokens
from memtend.core.search.as_of import AsOf
from memtend.core.search.periods import periods_in
from memtend.core.text.card import Card
from memtend.core.text.names import fold, is_within

MAX_LENGTH = 2000
_PIECE = re.compile(r'(?:\b(tag|type|in|source):)?(?:"([^"]+)"|(\S+))', re.IGNORECASE)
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
    def is_question(self) -> bool:
        """A few keywords should all be there. A sentence has words that its answer lacks."""
        return len(self.words) > 3 or self.text.endswith("?")

    def admits(self, card: Card) -> bool:
        for name, value in self.filters:
            if name == "in" and not is_within(fold(card.path), value.strip("/")):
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
        phrases += [" ".join(found)] if quoted and found else []
        words += map(Word, found)
        if found and bare and (bare.endswith("*") or (typing and piece.end() == len(text))):
            words[-1] = Word(found[-1], prefix=True)
    rest = " ".join(kept)
    idle = STOP_WORDS | _FILLERS if rest.endswith("?") else STOP_WORDS
    periods = periods_in(rest)
    telling = [
        word._replace(period=periods.get(word.text, ""))
        for word in [word for word in words if word.text not in idle] or words
    ]
    return Query(
        rest,
        tuple(dict.fromkeys(telling)),
        tuple(compounds(rest)),
        tuple(phrases),
        tuple(filters),
        as_of,
    )


def require_short(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise MemtendError(f"The query is over the limit of {MAX_LENGTH:,} characters.")
