"""The first stage of ranking: Whoosh finds the entries that have the words, and scores them."""

from whoosh.query import And

from memtend.core.search.query import Query
from memtend.core.search.searcher import MOST_NESTED, IndexSearcher, any_of, score_unindexed
from memtend.core.search.terms import QueryTerm

_EXACT_FORM = 2  # The gain of an entry that has `src/auth.ts` itself, and not just its parts.


def with_every_word(
    searcher: IndexSearcher, query: Query, terms: list[QueryTerm]
) -> dict[str, float]:
    """The entries that have all the words (of very many, the rarest), with their scores."""
    if not terms:
        return {}
    required = sorted(terms, key=lambda term: -term.rarity)[:MOST_NESTED]
    words = [term.alternatives(in_the_past=bool(query.as_of)) for term in required]
    scores = {}
    if all(words):
        scores = searcher.scores(And([any_of(alternatives) for alternatives in words]))
    for path, score in _unindexed_scores(required).items():
        if all(path in term.unindexed for term in required):
            scores[path] = score
    return _favour_exact_forms(searcher, query, scores)


def with_any_word(
    searcher: IndexSearcher, query: Query, terms: list[QueryTerm]
) -> dict[str, float]:
    """The entries that have any of the words, with their scores."""
    alternatives = []
    for term in terms:
        alternatives += term.alternatives(in_the_past=bool(query.as_of))
    scores = searcher.scores(any_of(alternatives)) | _unindexed_scores(terms)
    return _favour_exact_forms(searcher, query, scores)


def _unindexed_scores(terms: list[QueryTerm]) -> dict[str, float]:
    scores: dict[str, float] = {}
    for term in terms:
        for path, weight in term.unindexed.items():
            scores[path] = scores.get(path, 0) + score_unindexed(term.rarity, weight)
    return scores


def _favour_exact_forms(
    searcher: IndexSearcher, query: Query, scores: dict[str, float]
) -> dict[str, float]:
    for form in query.compounds:
        paths = {*searcher.paths_with(form), *searcher.unindexed_weights(form, form)}
        for path in paths & scores.keys():
            scores[path] *= _EXACT_FORM
    return scores
