"""Finding the texts that may be alike, without comparing all with all."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

_RAREST = 4  # Two texts are compared if they share two of their rarest terms.
_MOST_SHARING = 6  # What more texts than this share is a convention, and pairs none of them.


def candidate_pairs(texts: Sequence[frozenset[str]]) -> list[tuple[int, int]]:
    """Take the terms of each text, and return pairs of positions."""
    frequency = Counter(term for terms in texts for term in terms)
    holders: dict[object, list[int]] = defaultdict(list)
    for at, terms in enumerate(texts):
        ranked = sorted((frequency[term], term) for term in terms if frequency[term] > 1)
        rarest = sorted(term for _, term in ranked[:_RAREST])
        for key in (terms, *combinations(rarest, 2)):
            holders[key].append(at)
    groups = (group for group in holders.values() if 1 < len(group) <= _MOST_SHARING)
    return sorted({pair for group in groups for pair in combinations(group, 2)})
