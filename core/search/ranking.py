"""Ranked search, in two stages.

BM25 over the index orders the entries. The best are then read from disk and scored passage by
passage, which checks phrases and sources, finds the line, and can never show text that has gone.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memtend.core.search.analyzer import is_unspaced, stem, tokens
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
from memtend.core.view import View

_K1, _B = 1.2, 0.75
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
        paths = (card.path for card in view.cards.values() if query.filters and query.admits(card))
        return _best(view, query, [], dict.fromkeys(sorted(paths), 1.0), limit)
    terms = terms_of(view, catalog, index, query)
    hits: list[Hit] = []
    if any(term.corrected for term in terms) and not query.sources:
        hits = literal(view, catalog, query.text, limit, query.admits, query.as_of)
    for scores in _candidates(view, catalog, index, query, terms):
        hits = hits or _best(view, query, terms, scores, limit)
    return hits or (
        []
        if query.sources
        else literal(view, catalog, query.text, limit, query.admits, query.as_of)
    )


def _candidates(
    view: View, catalog: Catalog, index: Index, query: Query, terms: list[Term]
) -> Iterator[dict[str, float]]:
    """Scores for the entries that hold every word, and then for those that hold any."""
    lengths, cards = index.lengths, view.cards
    average = sum(lengths.values()) / len(lengths) if lengths else 1
    scores: dict[str, float] = {}
    held: Counter[str] = Counter()
    for term in terms:
        held.update(term.weights.keys())
        for path, indexed in term.weights.items():
            weight = max(indexed, CURRENT) if query.as_of else indexed  # History was current then.
            norm = 1 - _B + _B * lengths.get(path, average) / (average or 1)
            gain = term.rarity * weight * (_K1 + 1) / (weight + _K1 * norm)
            scores[path] = scores.get(path, 0) + gain
    for form in query.compounds:
        for path in weights_of(catalog, index, form).keys() & scores.keys():
            scores[path] *= 2
    scores = {
        path: score * standing(view, card)
        for path, score in scores.items()
        if (card := cards.get(path)) and (not query.filters or query.admits(card))
    }
    complete = {path: score for path, score in scores.items() if held[path] == len(terms)}
    one_word = len(query.text.split()) == 1
    if query.is_question and not (query.phrases or one_word):
        yield scores
        return
    yield complete
    if not query.phrases and not (one_word and not is_unspaced(query.text)):
        yield scores


def standing(view: View, card: Card) -> float:
    if card.role in ("index", "pointer"):
        return 0.3
    return 0.6 if view.layout.is_archived(card.path) else 1.0


def _best(
    view: View, query: Query, terms: list[Term], scores: dict[str, float], limit: int
) -> list[Hit]:
    hits, leading = [], set()
    hot = _first_tier(view, scores)
    for doc in view.documents(sorted(scores, key=lambda p: (p not in hot, -scores[p], p))):
        if matches := _matches(doc, query, terms):
            best = max(matches, key=lambda match: _worth(doc, match)) if terms else matches[0]
            score = scores[doc.path] * _closeness(doc, query, terms, matches, best)
            hits.append(_hit(view, doc, query, terms, best.passage, score))
            if doc.path in hot and len(best.terms) == len(terms) and not hits[-1].historical:
                leading.add(doc.path)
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
    matches = []
    for place, passage in enumerate(passages(doc, query.as_of)):
        source = passage.fact and passage.fact.source
        if sources and fold(source or doc.field("source")) not in sources:
            continue
        words = tokens(passage.text)
        stems = {*map(stem, words), *(periods_of(passage) if dated else ())}
        held = {n for n, term in enumerate(terms) if term.is_in(words, stems)}
        if terms and not held:
            continue
        share = sum(terms[n].rarity for n in held) / total + 0.5 * (exact in fold(passage.text))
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
    hit = Hit(doc.path, doc.title, row + 1, snippet(passage.text, marks), round(score, 4), marks)
    return cited(view, doc, passage.fact, hit, query.as_of)


def _marks(text: str, query: Query, terms: list[Term]) -> tuple[str, ...]:
    marks = (
        set(re.findall(re.escape(query.text), text, re.IGNORECASE)) if query.compounds else set()
    )
    for word in set(re.findall(f"[{LETTERS}{ACCENTS}]+", text.replace("_", " "))):
        words = tokens(word)
        stems = set(map(stem, words))
        found = [t for t in terms if t.is_in(words, stems) or any(s & stems for s in t.synonyms)]
        if found and is_unspaced(word):
            marks.update(term.word.text for term in found)
        elif found:
            marks.add(word)
    return tuple(sorted(marks))
