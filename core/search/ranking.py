"""Ranked search, in two stages.

BM25 over the index orders the entries. The best are then read from disk and scored passage by
passage, which checks phrases and sources, finds the line, and can never show text that has gone.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memtend.core.search.analyzer import is_unspaced, stem, tokens
from memtend.core.search.hits import Hit, cited, literal, snippet
from memtend.core.search.index import Index
from memtend.core.search.passages import CURRENT, PAST, Passage, passages
from memtend.core.search.query import Query, Word
from memtend.core.storage.catalog import Catalog
from memtend.core.text.card import Card
from memtend.core.text.document import Document
from memtend.core.text.names import ACCENTS, LETTERS, fold
from memtend.core.view import View

_K1, _B = 1.2, 0.75
_LOOK_FURTHER = 10  # Entries read beyond the limit, since the second stage reorders them.
_LOOSE = 0.6  # A completion or a corrected typo, against the word itself.


class _Term(NamedTuple):
    """A query word, the stems that count as it, and the entries that hold them."""

    word: Word
    stems: set[str]
    weights: dict[str, float]
    rarity: float
    corrected: bool


def ranked(view: View, catalog: Catalog, index: Index, query: Query, limit: int) -> list[Hit]:
    index.reconcile()
    if not query.text:
        paths = (card.path for card in view.cards.values() if query.filters and query.admits(card))
        return _best(view, query, [], dict.fromkeys(sorted(paths), 1.0), limit)
    terms = [_term(catalog, index, word) for word in query.words]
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


def _term(catalog: Catalog, index: Index, word: Word) -> _Term:
    text, stems = word.text, {stem(word.text)}
    weights, corrected = _weights(catalog, index, text), False

    def widen(words: list[str]) -> None:
        for term in {stem(other) for other in words} - stems:
            stems.add(term)
            for path, weight in index.weights(term).items():
                weights[path] = max(weights.get(path, 0), weight * _LOOSE)

    if word.prefix or (not weights and len(text) > 2):
        widen(index.completions(text))
    if not weights and len(text) > 3 and text.isalpha():
        corrected = True
        widen(index.near(text))
    rarity = math.log(1 + (len(catalog.cards) - len(weights) + 0.5) / (len(weights) + 0.5))
    return _Term(word, stems, weights, max(rarity, 0.01), corrected)


def _weights(catalog: Catalog, index: Index, text: str) -> dict[str, float]:
    """From the index; and from the catalog's text for the entries that it does not have yet."""
    weights, cards = index.weights(stem(text)), catalog.cards
    if pending := set(index.pending):
        common = stem(text)
        while not text.startswith(common):  # The stem of `story` is `stori`.
            common = common[:-1]
        for path, count in catalog.occurrences(common):
            if path in pending and path in cards:
                weights[path] = count + 4 * (text in fold(cards[path].title))
    return weights


def _candidates(
    view: View, catalog: Catalog, index: Index, query: Query, terms: list[_Term]
) -> Iterator[dict[str, float]]:
    """Scores for the entries that hold every word, and then for those that hold any."""
    lengths, cards = index.lengths, view.cards
    average = sum(lengths.values()) / len(lengths) if lengths else 1
    scores: dict[str, float] = {}
    held: Counter[str] = Counter()
    for term in terms:
        held.update(term.weights.keys())
        for path, weight in term.weights.items():
            norm = 1 - _B + _B * lengths.get(path, average) / (average or 1)
            gain = term.rarity * weight * (_K1 + 1) / (weight + _K1 * norm)
            scores[path] = scores.get(path, 0) + gain
    for form in query.compounds:
        for path in _weights(catalog, index, form).keys() & scores.keys():
            scores[path] *= 2
    scores = {
        path: score * _standing(view, card)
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


def _standing(view: View, card: Card) -> float:
    if card.role in ("index", "pointer"):
        return 0.3
    return 0.6 if view.layout.is_archived(card.path) else 1.0


def _best(
    view: View, query: Query, terms: list[_Term], scores: dict[str, float], limit: int
) -> list[Hit]:
    hits = []
    for doc in view.documents(sorted(scores, key=lambda path: (-scores[path], path))):
        if hit := _hit(view, doc, query, terms, scores[doc.path]):
            hits.append(hit)
            if limit and len(hits) == limit + _LOOK_FURTHER:
                break
    return sorted(hits, key=lambda hit: -hit.score)[: limit or None]


def _hit(view: View, doc: Document, query: Query, terms: list[_Term], score: float) -> Hit | None:
    total = sum(term.rarity for term in terms) or 1
    exact, missing = fold(query.text).strip("*?"), set(query.phrases)
    matches: list[tuple[float, Passage]] = []
    for passage in passages(doc, query.as_of):
        source = passage.fact and passage.fact.source
        if query.sources and fold(source or doc.field("source")) not in query.sources:
            continue
        words = tokens(passage.text)
        stems = set(map(stem, words))
        share = sum(term.rarity for term in terms if _has(term, words, stems)) / total
        if share and query.phrases:
            joined = f" {' '.join(tokens(passage.text, query=True))} "
            found = {phrase for phrase in query.phrases if f" {phrase} " in joined}
            missing, share = missing - found, share + len(found)
        if share or not terms:
            matches.append((share + 0.5 * (exact in fold(passage.text)), passage))
    if missing or not matches:
        return None

    def worth(match: tuple[float, Passage]) -> tuple[float, bool]:
        share, passage = match
        is_fact = passage.weight == CURRENT and passage.text != doc.title and passage.start > 0
        return share * (0.7 if passage.weight == PAST else 1), is_fact

    best = max(matches, key=worth) if terms else matches[0]
    historical = all(passage.weight == PAST for _, passage in matches)
    score *= (1 + 0.5 * worth(best)[0]) * (0.2 if historical else 1)
    score *= 1.5 if exact == fold(doc.title) else 1
    passage = best[1]
    marks = _marks(passage.text, query, terms)
    rows = range(passage.start, min(passage.end, len(doc.lines)))
    row = max(rows, key=lambda row: sum(mark in doc.lines[row] for mark in marks), default=0)
    text = snippet(passage.text, marks)
    hit = Hit(doc.path, doc.title, row + 1, text, round(score, 4), marks)
    return cited(view, doc, passage.fact, hit, query.as_of)


def _has(term: _Term, words: list[str], stems: set[str]) -> bool:
    if term.stems & stems:
        return True
    return term.word.prefix and any(word.startswith(term.word.text) for word in words)


def _marks(text: str, query: Query, terms: list[_Term]) -> tuple[str, ...]:
    marks = (
        set(re.findall(re.escape(query.text), text, re.IGNORECASE)) if query.compounds else set()
    )
    for word in set(re.findall(f"[{LETTERS}{ACCENTS}]+", text.replace("_", " "))):
        words = tokens(word)
        found = [term for term in terms if _has(term, words, set(map(stem, words)))]
        if found and is_unspaced(word):
            marks.update(term.word.text for term in found)
        elif found:
            marks.add(word)
    return tuple(sorted(marks))
