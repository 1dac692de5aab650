"""Ranked search, in two stages.

Whoosh orders the entries (`candidates`). The best are then read from disk and scored passage by
passage (`matching`), which checks phrases and sources, finds the line, and can never show text
that has gone.
"""

import re
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from itertools import chain

from memtend.core.search.candidates import with_any_word, with_every_word
from memtend.core.search.hits import Hit, join_groups, literal
from memtend.core.search.index import Index
from memtend.core.search.matching import Matcher
from memtend.core.search.query import Query
from memtend.core.search.searcher import IndexSearcher
from memtend.core.search.terms import QueryTerm, find_terms
from memtend.core.storage.catalog import Catalog
from memtend.core.text.card import Card
from memtend.core.text.names import stem, words
from memtend.core.view import View

_FEWEST_READ = 15  # However low the limit, since the second stage reorders the entries.


def ranked(view: View, catalog: Catalog, index: Index, query: Query, limit: int) -> list[Hit]:
    """The best hit of each entry, best first. A `limit` of 0 gives all."""
    if not query.text:
        if not (query.filters or query.exclusions):
            return []
        return _read_best(view, Matcher(query, []), dict.fromkeys(view.cards, 1), limit)

    with index.searching() as searcher:
        terms = find_terms(view, searcher, query)
        if any(term.is_corrected for term in terms):
            # What looks like a typo may be a piece of a word, and then that comes first.
            hits = _verbatim(view, catalog, query, limit)
            return hits or _search_words(view, searcher, query, terms, limit)
        hits = _search_words(view, searcher, query, terms, limit)
    return hits or _verbatim(view, catalog, query, limit)


def entry_weight(view: View, card: Card) -> float:
    """Less than 1 for an entry that is seldom the one wanted."""
    if card.role in ("index", "pointer"):
        return 0.3
    return 0.6 if view.layout.is_archived(card.path) else 1.0


def _verbatim(view: View, catalog: Catalog, query: Query, limit: int) -> list[Hit]:
    if query.filters_sources:
        return []
    return literal(view, catalog, query.text, limit, query.admits, query.as_of)


def _search_words(
    view: View, searcher: IndexSearcher, query: Query, terms: list[QueryTerm], limit: int
) -> list[Hit]:
    matcher = Matcher(query, terms)
    if query.needs == "any word":
        return _read_best(view, matcher, with_any_word(searcher, query, terms), limit)
    complete = with_every_word(searcher, query, terms)
    first = _read_best(view, matcher, complete, limit)
    if query.needs == "every word":
        return first
    if limit and len(first) == limit:
        return join_groups(first, [])
    scores = with_any_word(searcher, query, terms)
    partial = {path: score for path, score in scores.items() if path not in complete}
    room = limit - len(first) if limit else 0
    return join_groups(first, _read_best(view, matcher, partial, room))


def _read_best(view: View, matcher: Matcher, scores: dict[str, float], limit: int) -> list[Hit]:
    """Read the entries with the best scores, and order them by what they hold."""
    named = _named_by(view, matcher.query, scores)
    hot = _in_first_tier(view, scores) | named
    others = {path: score for path, score in scores.items() if path not in hot} if hot else scores
    in_order = chain(_in_order(view, matcher.query, hot), _in_order(view, matcher.query, others))
    hits, leading = [], set()
    for path, score in in_order:
        doc = view.optional_document(path)
        found = matcher.find_hit(view, doc, score) if doc else None
        if not found:
            continue
        hits.append(found.hit)
        # What the agent reads first comes first, if one of its passages has every word.
        if path in hot and found.has_every_word and not found.hit.historical:
            leading.add(path)
        if limit and len(hits) == max(limit + 2, _FEWEST_READ):
            break
    top = max((hit.score for hit in hits), default=0)
    for place, hit in enumerate(hits):
        if hit.path in leading:
            hits[place] = hit._replace(score=round(hit.score + top, 4))
    return sorted(hits, key=lambda hit: -hit.score)[: limit or None]


def _named_by(view: View, query: Query, scores: dict[str, float]) -> dict[str, float]:
    """The entries whose name opens with an id such as ADR-007, if that is what is asked for."""
    if not re.fullmatch(r"[^\W\d]+[-_ ]?\d[\w.-]*", query.text):
        return {}
    wanted = words(query.text)
    cards = filter(None, map(view.card, scores))
    return {
        card.path: scores[card.path]
        for card in cards
        if any(words(name)[: len(wanted)] == wanted for name in (stem(card.path), *card.names))
    }


def _in_first_tier(view: View, scores: dict[str, float]) -> dict[str, float]:
    layout = view.layout
    if not layout.tiers:
        return {}
    return {path: score for path, score in scores.items() if layout.tier(path) == layout.tiers[0]}


def _in_order(view: View, query: Query, scores: dict[str, float]) -> Iterator[tuple[str, float]]:
    """The admitted entries, best first, each with its score times its `entry_weight`.

    That weight only lowers a score, so it is looked up only when the entry's turn has come.
    """
    heap = [(-score, path, False) for path, score in scores.items()]
    heapify(heap)
    while heap:
        cost, path, is_weighted = heappop(heap)
        if is_weighted:
            yield path, -cost
            continue
        card = view.card(path)
        if card and query.admits(card):
            heappush(heap, (cost * entry_weight(view, card), path, True))
