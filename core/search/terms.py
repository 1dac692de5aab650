"""A query's words, each with all that counts as it: forms, completions, dates, the glossary."""

import math

from whoosh.query import And, Term

from memtend.core.language.analyzer import start_of, word_stem
from memtend.core.language.irregular_forms import other_forms
from memtend.core.search.glossary import find_synonyms
from memtend.core.search.passages import SUPERSEDED
from memtend.core.search.query import Query, Word
from memtend.core.search.searcher import IndexSearcher, WhooshQuery, any_of
from memtend.core.view import View

_LOOSE = 0.6  # A completion, a corrected typo or a glossary's meaning, against the word itself.
_DAMPING = 0.75  # Undamped, one rare word that happens to be there outweighs several that matter.
_HELD_THEN = 2.0  # As of a day, this about makes up for the low weight of superseded text.


class QueryTerm:
    """A word of the query, and the stems that count as it."""

    def __init__(self, searcher: IndexSearcher, word: Word, synonyms: list[set[str]]) -> None:
        self._searcher = searcher
        self.word = word
        self.synonyms = synonyms  # The stems of each count only together.
        self.boosts: dict[str, float] = {}  # By stem.
        self.unindexed: dict[str, float] = {}  # Its weight in each entry that no shard has yet.
        self.is_corrected = False

        self._add_forms()
        self._add_unindexed_synonyms()
        text = word.text
        if word.prefix or (len(text) > 2 and not self._count_entries()):
            self._add_loose(searcher.complete(text))
        if len(text) > 3 and text.isalpha() and not self._count_entries():
            self.is_corrected = True
            self._add_loose(searcher.correct(text, most_edits=1 if len(text) < 8 else 2))

        self.rarity = _rarity(self._count_entries(), searcher.entry_count)
        # Folded text that holds none of these need not be split into words.
        self.cues = {text, *map(start_of, set(self.boosts).union(*synonyms))}

    def is_in(self, words: list[str], stems: set[str]) -> bool:
        if not stems.isdisjoint(self.boosts):
            return True
        if self.word.prefix and any(word.startswith(self.word.text) for word in words):
            return True
        return any(synonym <= stems for synonym in self.synonyms)

    def alternatives(self, *, in_the_past: bool) -> list[WhooshQuery]:
        """Whoosh's queries for the word. An entry has the word if it matches any of them."""

        def in_each_field(term: str, boost: float) -> list[WhooshQuery]:
            queries = []
            for field in self._searcher.frequencies(term):
                extra = _HELD_THEN if in_the_past and field == SUPERSEDED else 1
                queries.append(Term(field, term, boost=self.rarity * boost * extra))
            return queries

        found = []
        for term, boost in self.boosts.items():
            found += in_each_field(term, boost)
        for synonym in self.synonyms:
            parts = [in_each_field(term, _LOOSE / len(synonym)) for term in sorted(synonym)]
            if all(parts):
                found.append(And([any_of(part) for part in parts]))
        return found

    def _add_forms(self) -> None:
        """The word itself, its irregular forms, and the period that it names."""
        forms = (*other_forms(self.word.text), self.word.period, self.word.text)
        form_by_stem = {word_stem(form): form for form in forms if form}
        for term, form in form_by_stem.items():
            self.boosts[term] = 1.0
            for path, weight in self._searcher.unindexed_weights(form, term).items():
                self.unindexed[path] = self.unindexed.get(path, 0) + weight

    def _add_unindexed_synonyms(self) -> None:
        for synonym in self.synonyms:
            parts = [self._searcher.unindexed_weights(term, term) for term in synonym]
            for path in parts[0]:
                weight = _LOOSE * min(part.get(path, 0) for part in parts)
                if weight > self.unindexed.get(path, 0):
                    self.unindexed[path] = weight

    def _add_loose(self, words: list[str]) -> None:
        for word in words:
            self.boosts.setdefault(word_stem(word), _LOOSE)

    def _count_entries(self) -> int:
        """About how many entries have the word."""
        estimate = self._searcher.estimate_count
        count = len(self.unindexed) + sum(map(estimate, self.boosts))
        for synonym in self.synonyms:
            count += min(map(estimate, synonym))
        return min(count, self._searcher.entry_count)


def find_terms(view: View, searcher: IndexSearcher, query: Query) -> list[QueryTerm]:
    synonyms = find_synonyms(view, query.text)
    terms = []
    for word in query.words:
        others = [synonym.other for synonym in synonyms if word_stem(word.text) in synonym.asked]
        terms.append(QueryTerm(searcher, word, others))
    return terms


def _rarity(count: int, total: int) -> float:
    """The inverse document frequency of a word that `count` of `total` entries have, damped."""
    idf = math.log(1 + (total - count + 0.5) / (count + 0.5))
    return float(max(idf, 0.01) ** _DAMPING)
