"""Ranked search, in two stages.

BM25 over the index orders the entries. The best are then read from disk and scored passage by
passage, which checks phrases and sources, finds the line, and can never show text that has gone.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from heapq import heapify, heappop, heappush
from itertools import chain
from typing import NamedTuple

from memtend.core.language.analyzer import is_unspaced, stem, tokens
from memtend.core.search.hits import Hit, cited, literal, snippet
from memtend.core.search.index import Index
from memtend.core.search.passages import CURRENT, KEYWORDS, PAST, Passage, passages
from memtend.core.search.periods import periods_of
from memtend.core.search.query import Query
from memtend.core.search.terms import Term, terms_of, weights_of
from memtend.core.storage.catalog import Catalog
from memtend.core.text.card import Card
from memtend.core.text.document import Document
from memtend.core.text.names import ACCENTS, LETTERS, fold
from memtend.core.text.patterns import pattern
from memtend.core.view import View

_K1, _B = 1.2, 0.75
_WRITTEN_WORD = pattern(f"[{LETTERS}{ACCENTS}]+")
_FEWEST_READ = 15  # However low the limit, since the second stage reorders the entries.
_NEARBY = 2  # Passages in a row that are scored together: an answer often follows its subject.


class _Match(NamedTuple):
    passage: Passage
    terms: set[int]  # Their places in the query.
    share: float  # Of the query, with more for its phrases and its very words.
    place: int


def ranked(view: View, catalog: Catalog, index: Index, query: Query, limit: int) -> list[Hit]:
    index.reconcile()
    if not query.text:
        return _best(view, query, [], dict.fromkeys(view.cards if query.filters else (), 1), limit)

    @cache
    def verbatim() -> list[Hit]:
        if query.sources:
            return []
        return literal(view, catalog, query.text, limit, query.admits, query.as_of)

    terms = terms_of(view, catalog, index, query)
    if any(term.corrected for term in terms) and verbatim():
        return verbatim()
    for paths in _candidates(query, terms):
        scores = _scores(index, query, terms, paths)
        for form in query.compounds:
            for path in weights_of(catalog, index, form).keys() & paths:
                scores[path] *= 2
        if hits := _best(view, query, terms, scores, limit):
            return hits
    return verbatim()


def _candidates(query: Query, terms: list[Term]) -> Iterator[set[str]]:
    """The entries that hold every word, and then those that hold any."""
    held = sorted((term.weights for term in terms), key=len)
    one_word = len(query.text.split()) == 1
    if query.phrases or one_word or not query.is_question:
        yield set(held[0]).intersection(*held[1:]) if held else set()
    if not query.phrases and (is_unspaced(query.text) or not one_word):
        yield set[str]().union(*held)


def _scores(index: Index, query: Query, terms: list[Term], paths: set[str]) -> dict[str, float]:
    """BM25."""
    lengths = index.lengths
    average = sum(lengths.values()) / len(lengths) if lengths else 0
    base, slope = _K1 * (1 - _B), _K1 * _B / (average or 1)
    least = CURRENT if query.as_of else 0  # History was current then.
    scores = dict.fromkeys(paths, 0.0)
    for term in terms:
        most, weights = term.rarity * (_K1 + 1), term.weights
        for path in weights.keys() & paths:
            if (weight := weights[path]) < least:
                weight = least
            scores[path] += most * weight / (weight + base + slope * lengths.get(path, average))
    return scores


def _in_order(view: View, query: Query, scores: dict[str, float]) -> Iterator[tuple[str, float]]:
    """The admitted entries, best first, each with its score times its standing.

    A standing only lowers a score, so it is looked up only when the entry's turn has come.
    """
    heap = [(-score, path, False) for path, score in scores.items()]
    heapify(heap)
    while heap:
        cost, path, is_weighted = heappop(heap)
        if is_weighted:
            yield path, -cost
        elif (card := view.card(path)) and query.admits(card):
            heappush(heap, (cost * entry_weight(view, card), path, True))


def entry_weight(view: View, card: Card) -> float:
    if card.role in ("index", "pointer"):
        return 0.3
    return 0.6 if view.layout.is_archived(card.path) else 1.0


def _best(
    view: View, query: Query, terms: list[Term], scores: dict[str, float], limit: int
) -> list[Hit]:
    hits, leading = [], set()
    hot = {path: scores.pop(path) for path in _first_tier(view, scores)}
    for path, score in chain(_in_order(view, query, hot), _in_order(view, query, scores)):
        doc = next(view.documents([path]), None)
        if doc and (matches := _matches(doc, query, terms)):
            best = max(matches, key=lambda match: _worth(doc, match)) if terms else matches[0]
            closeness = _closeness(doc, query, terms, matches, best)
            hits.append(_hit(view, doc, query, terms, best.passage, score * closeness))
            if path in hot and len(best.terms) == len(terms) and not hits[-1].historical:
                leading.add(path)
            if limit and len(hits) == max(limit + 2, _FEWEST_READ):
                break
    top = max((hit.score for hit in hits), default=0)
    hits = [h._replace(score=round(h.score + top, 4)) if h.path in leading else h for h in hits]
    return sorted(hits, key=lambda hit: -hit.score)[: limit or None]


def _first_tier(view: View, paths: Iterable[str]) -> set[str]:
    """What the agent reads first comes first, if one of its passages has every word."""
    tiers = view.layout.tiers
    return {path for path in paths if view.layout.tier(path) == tiers[0]} if tiers else set()


def _matches(doc: Document, query: Query, terms: list[Term]) -> list[_Match]:
    """The passages that match, or none if the entry lacks one of the phrases."""
    total = sum(term.rarity for term in terms) or 1
    exact, missing, sources = _exact(query), set(query.phrases), query.sources
    dated = any(word.period for word in query.words)
    cues = [cue for term in terms for cue in term.cues] if terms and not dated else [""]
    matches = []
    for place, passage in enumerate(passages(doc, query.as_of)):
        folded = fold(passage.text)
        if not any(map(folded.__contains__, cues)):
            continue
        source = passage.fact and passage.fact.source
        if sources and fold(source or doc.field("source")) not in sources:
            continue
        words = tokens(passage.text)
        stems = {*map(stem, words), *(periods_of(passage) if dated else ())}
        held = {n for n, term in enumerate(terms) if term.is_in(words, stems)}
        if terms and not held:
            continue
        share = sum(terms[n].rarity for n in held) / total + 0.5 * (exact in folded)
        if query.phrases:
            joined = f" {' '.join(tokens(passage.text, query=True))} "
            found = {phrase for phrase in query.phrases if f" {phrase} " in joined}
            missing, share = missing - found, share + len(found)
        matches.append(_Match(passage, held, share, place))
    return [] if missing else matches


def _exact(query: Query) -> str:
    return fold(query.text).strip("*?")


def _worth(doc: Document, match: _Match) -> tuple[float, bool]:
    """Of two equal matches, a fact makes the better line to show."""
    passage = match.passage
    is_fact = passage.weight == CURRENT and passage.text != doc.title and passage.start > 0
    return match.share * (0.7 if passage.weight == PAST else 1), is_fact


def _closeness(
    doc: Document, query: Query, terms: list[Term], matches: list[_Match], best: _Match
) -> float:
    """More for words that share a passage, that stand in neighbouring ones, or that name it."""
    total = sum(term.rarity for term in terms) or 1

    def share(group: Iterable[_Match]) -> float:
        return sum(terms[n].rarity for n in {n for match in group for n in match.terms}) / total

    nearby = max(
        share(other for other in matches[n : n + _NEARBY] if other.place < match.place + _NEARBY)
        for n, match in enumerate(matches)
    )
    named = share(match for match in matches if match.passage.weight >= KEYWORDS)
    factor = (1 + _worth(doc, best)[0] + nearby) * (1 + named)
    factor *= 0.2 if all(match.passage.weight == PAST for match in matches) else 1
    return factor * (1.5 if _exact(query) == fold(doc.title) else 1)


def _hit(
    view: View, doc: Document, query: Query, terms: list[Term], passage: Passage, score: float
) -> Hit:
    marks = _marks(passage.text, query, terms)
    rows = range(passage.start, min(passage.end, len(doc.lines)))
    row = max(rows, key=lambda row: sum(mark in doc.lines[row] for mark in marks), default=0)
    text = doc.text if view.layout.role(doc) == "pointer" else passage.text  # Say where it went.
    hit = Hit(doc.path, doc.title, row + 1, snippet(text, marks), round(score, 4), marks)
    return cited(view, doc, passage.fact, hit, query.as_of)


def _marks(text: str, query: Query, terms: list[Term]) -> tuple[str, ...]:
    marks = (
        set(re.findall(re.escape(query.text), text, re.IGNORECASE)) if query.compounds else set()
    )
    cues = [cue for term in terms for cue in term.cues]
    for word in set(_WRITTEN_WORD.findall(text.replace("_", " "))):
        if not any(map(fold(word).__contains__, cues)):
            continue
        words = tokens(word)
        stems = set(map(stem, words))
        found = [t for t in terms if t.is_in(words, stems) or any(s & stems for s in t.synonyms)]
        if found and is_unspaced(word):
            marks.update(term.word.text for term in found)
        elif found:
            marks.add(word)
    return tuple(sorted(marks))
