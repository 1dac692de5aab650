"""A query as a value. Any text at all is a valid one: what is not syntax is searched for."""

import re
from typing import NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.search.analyzer import STOP_WORDS, compounds, tokens
from memtend.core.search.as_of import AsOf
from memtend.core.text.card import Card
from memtend.core.text.names import fold, is_within

MAX_LENGTH = 2000
_PIECE = re.compile(r'(?:\b(tag|type|in|source):)?(?:"([^"]+)"|(\S+))', re.IGNORECASE)


class Word(NamedTuple):
    text: str
    prefix: bool = False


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
            filters.append((name.lower(), fold(quoted or bare)))
            continue
        kept.append(quoted or bare)
        found = tokens(quoted or bare, query=True)
        phrases += [" ".join(found)] if quoted and found else []
        words += map(Word, found)
        if found and bare and (bare.endswith("*") or (typing and piece.end() == len(text))):
            words[-1] = Word(found[-1], prefix=True)
    telling = [word for word in words if word.text not in STOP_WORDS] or words
    rest = " ".join(kept)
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
