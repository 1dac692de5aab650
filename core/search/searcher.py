"""Whoosh's searcher over all the shards, with the catalog for the entries that none has yet."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from whoosh.query import Or, Term
from whoosh.reading import MultiReader
from whoosh.scoring import BM25F, bm25
from whoosh.searching import Searcher

from memtend.core.search.passages import CURRENT, FIELD_WEIGHTS, TITLE
from memtend.core.search.shard import Shard
from memtend.core.storage.catalog import Catalog
from memtend.core.text.names import fold

WhooshQuery = Any  # Whoosh has no type annotations.

_K1, _B = 1.2, 0.75
_MOST_COMPLETIONS = 30
_MOST_CORRECTIONS = 5
# Whoosh may nest its matchers one deeper for each clause, and too many would overflow the stack.
MOST_NESTED = 50


class _Weighting(BM25F):  # type: ignore[misc]
    """BM25F that takes a term's rarity from its boost in the query.

    Whoosh would take it field by field and term by term. Then `the` is rare among titles, and a
    typo's correction is worth more than the word that was typed.
    """

    def __init__(self) -> None:
        # Only the current text is marked down for its length. Most entries lack the other fields,
        # or have them short, so any that had one would count as very long.
        super().__init__(B=0, K1=_K1, **{f"{CURRENT}_B": _B})

    def idf(self, searcher: Any, fieldname: str, text: bytes) -> float:
        return 1.0


class IndexSearcher:
    """For one search, on one thread. No entry is found by a version that has left the disk."""

    def __init__(self, shards: list[Shard], catalog: Catalog, pending: list[str]) -> None:
        self._shards, self._catalog, self._pending = shards, catalog, set(pending)
        self._cards = catalog.cards
        self.entry_count = len(self._cards)
        self._paths: list[str] = []  # By Whoosh's document number. Empty for an old version.
        for shard in shards:
            self._paths += shard.live
        self._outdated = self._paths.count("")
        self._reader = MultiReader([shard.open_reader() for shard in shards])
        self._searcher = Searcher(self._reader, weighting=_Weighting(), closereader=False)
        self._frequencies: dict[str, dict[str, int]] = {}

    def scores(self, query: WhooshQuery) -> dict[str, float]:
        """The indexed entries that match, each with its BM25F score."""
        results = self._searcher.search(query, limit=None)
        scores = {self._paths[number]: score for number, score in results.items()}
        scores.pop("", None)
        return scores

    def paths_with(self, term: str) -> Iterator[str]:
        """The indexed entries that hold a term."""
        query = any_of([Term(field, term) for field in self.frequencies(term)])
        for number in self._searcher.docs_for_query(query):
            if self._paths[number]:
                yield self._paths[number]

    def frequencies(self, term: str) -> dict[str, int]:
        """The fields that hold a term, each with the number of documents in which it does."""
        if term not in self._frequencies:
            counts = {field: self._reader.doc_frequency(field, term) for field in FIELD_WEIGHTS}
            self._frequencies[term] = {field: count for field, count in counts.items() if count}
        return self._frequencies[term]

    def estimate_count(self, term: str) -> int:
        """About how many indexed entries hold a term. It is 0 only if none does."""
        count = max(self.frequencies(term).values(), default=0)
        if 0 < count <= self._outdated:  # They may all be old versions.
            return len(set(self.paths_with(term)))
        return count

    def unindexed_weights(self, word: str, term: str) -> dict[str, float]:
        """How often each entry that is not indexed yet has this word, whose stem is `term`."""
        if not self._pending:
            return {}
        start = term
        while not word.startswith(start):  # The stem of `story` is `stori`.
            start = start[:-1]
        weights: dict[str, float] = {}
        for path, count in self._catalog.occurrences(start):
            if path in self._pending and path in self._cards:
                weights[path] = count
                if word in fold(self._cards[path].title):
                    weights[path] += FIELD_WEIGHTS[TITLE] - 1
        return weights

    def complete(self, prefix: str) -> list[str]:
        """The shortest indexed words that start with this."""
        found: set[str] = set()
        for words in self._word_lists():
            start = bisect_left(words, prefix)
            end = bisect_left(words, prefix + "\U0010ffff")
            found.update(words[start:end])
        return sorted(found, key=lambda word: (len(word), word))[:_MOST_COMPLETIONS]

    def correct(self, word: str, most_edits: int) -> list[str]:
        """The indexed words that are nearest in spelling."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        found: set[tuple[float, str]] = set()
        for words in self._word_lists():
            near = process.extract(word, words, scorer=OSA.distance, score_cutoff=most_edits)
            found.update((edits, other) for other, edits, _ in near)
        return [other for _, other in sorted(found)[:_MOST_CORRECTIONS]]

    def _word_lists(self) -> list[list[str]]:
        lists = []
        for shard in self._shards:
            with suppress(OSError, ValueError):  # Another process may have unlinked the shard.
                lists.append(shard.words)
        return lists


def any_of(clauses: list[WhooshQuery]) -> WhooshQuery:
    query = Or(clauses)
    if len(clauses) <= MOST_NESTED:
        # Left to itself, Whoosh fills an array for each shard, which is slower for few clauses.
        query.matcher_type = Or.DEFAULT_MATCHER
    return query


def score_unindexed(rarity: float, weight: float) -> float:
    """What Whoosh would give a word of this weight in an entry of average length."""
    return float(bm25(idf=rarity, tf=weight, fl=1, avgfl=1, B=_B, K1=_K1))
