"""How alike two texts are, by their terms. Every feature that compares wording asks here."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from collections.abc import Set as AbstractSet
from functools import lru_cache
from itertools import combinations

from memtend.core.language.analyzer import content_terms
from memtend.core.text.patterns import pattern
from memtend.core.text.status_words import forbids

Terms = frozenset[str]

# The shares of one text's terms that another must have.
SOME = 0.3  # To be about the same subject.
HALF = 0.5  # To be another wording, or a summary, of the same statement.
MOST = 0.7  # To say as much.

_LINK_TARGET = pattern(r"(?<=\])\([^()\s]*\)")
_NUMBER = pattern(r"(?<![\w:])\d+(?:[.,]\d+)*")
_CODE = pattern(r"`([^`]+)`|([\w-]+\.[a-z]{1,5})\b(?!\.\w)")
_NOT = pattern(r"(?i)\b(?:not|no|cannot|missing|lacks?|without)\b|n['’]t\b")
_RAREST = 4  # Two texts are compared if they share two of their rarest terms.
_MOST_SHARING = 6  # What more texts than this share is a convention, and pairs none of them.


@lru_cache(maxsize=8192)
def terms_of(text: str) -> Terms:
    return frozenset(content_terms(_LINK_TARGET.sub("", text) if "](" in text else text))


def share(part: AbstractSet[str], other: AbstractSet[str]) -> float:
    """How much of `part` the other has too, from 0 to 1."""
    return len(part & other) / len(part) if part else 0


def overlap(one: AbstractSet[str], other: AbstractSet[str]) -> float:
    """The share of the shorter one that the longer has."""
    return max(share(one, other), share(other, one))


def rewords(one: str, other: str) -> bool:
    """Whether two texts could be one statement, before and after an edit."""
    mine, theirs = terms_of(one), terms_of(other)
    return min(share(mine, theirs), share(theirs, mine)) >= HALF


def says_as_much(text: str, said: str) -> bool:
    """Whether `text` has most of what is `said`, with no other value, name or sense."""
    if share(terms_of(said), terms_of(text)) < MOST or differ_in_details(text, said):
        return False
    return _denies(text) == _denies(said)


def differ_in_details(one: str, other: str) -> bool:
    """Whether each text has a number, or a name in code, that the other lacks."""
    for details in (_numbers, _names):
        mine, theirs = details(one), details(other)
        if mine - theirs and theirs - mine:
            return True
    return False


def candidate_pairs(texts: Sequence[Terms]) -> list[tuple[int, int]]:
    """Find the texts that may be alike, by position, without comparing all with all."""
    frequency = Counter(term for terms in texts for term in terms)
    holders: dict[object, list[int]] = defaultdict(list)
    for at, terms in enumerate(texts):
        ranked = sorted((frequency[term], term) for term in terms if frequency[term] > 1)
        rarest = sorted(term for _, term in ranked[:_RAREST])
        for key in (terms, *combinations(rarest, 2)):
            holders[key].append(at)
    groups = (group for group in holders.values() if 1 < len(group) <= _MOST_SHARING)
    return sorted({pair for group in groups for pair in combinations(group, 2)})


def _denies(text: str) -> bool:
    return forbids(text) or bool(_NOT.search(text))


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(text))


def _names(text: str) -> set[str]:
    return {re.sub(r"\W+", " ", code or file).strip() for code, file in _CODE.findall(text)}
