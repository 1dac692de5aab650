"""The second stage of ranking: an entry as it is on disk, matched passage by passage."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from memtend.core.language.analyzer import is_unspaced, tokens, word_stem
from memtend.core.search.hits import Hit, cited, snippet
from memtend.core.search.passages import (
    CURRENT,
    KEYWORDS,
    SUPERSEDED,
    TITLE,
    SearchPassage,
    passages,
    source_of,
)
from memtend.core.search.periods import periods_of
from memtend.core.search.query import Query
from memtend.core.search.terms import QueryTerm
from memtend.core.text.document import Document
from memtend.core.text.names import ACCENTS, LETTERS, fold
from memtend.core.text.patterns import pattern
from memtend.core.view import View

_WRITTEN_WORD = pattern(f"[{LETTERS}{ACCENTS}]+")
_NEARBY = 2  # Passages in a row that are scored together: an answer often follows its subject.


class Found(NamedTuple):
    hit: Hit
    has_every_word: bool  # In the passage that the hit lands on.


class _Match(NamedTuple):
    passage: SearchPassage
    place: int  # Among the entry's passages.
    terms: set[int]  # Their places in the query.
    worth: float  # Its share of the query, with more for the phrases and the very words.


class Matcher:
    """Matches entries against one query. Without terms, only its filters count."""

    def __init__(self, query: Query, terms: list[QueryTerm]) -> None:
        self.query, self._terms = query, terms
        self._total_rarity = sum(term.rarity for term in terms) or 1
        self._exact_text = fold(query.text).strip("*?")
        self._filters_sources = query.filters_sources
        self._names_a_period = any(word.period for word in query.words)
        self._cues = [cue for term in terms for cue in term.cues]

    def find_hit(self, view: View, doc: Document, score: float) -> Found | None:
        """The entry's best passage, with `score` raised by how closely the entry matches."""
        matches = self._match_passages(doc)
        if not matches:
            return None
        best = matches[0]
        if self._terms:
            # Of two equal matches, a fact makes the better line to show.
            best = max(matches, key=lambda match: (match.worth, _is_body(doc, match.passage)))
        score *= self._closeness(doc, matches, best)
        hit = self._make_hit(view, doc, best.passage, score)
        return Found(hit, len(best.terms) == len(self._terms))

    def _match_passages(self, doc: Document) -> list[_Match]:
        """The passages that match, or none if the entry lacks one of the phrases."""
        missing = set(self.query.phrases)
        needs_cue = bool(self._terms) and not self._names_a_period
        matches = []
        for place, passage in enumerate(passages(doc, self.query.as_of)):
            folded = fold(passage.text)
            if needs_cue and not self._has_cue(folded):
                continue
            if self._filters_sources and not self.query.admits_source(source_of(doc, passage)):
                continue
            held = self._terms_in(passage)
            if self._terms and not held:
                continue
            phrases = self.query.phrases_in(passage.text)
            missing -= phrases
            worth = self._share(held) + len(phrases)
            if self._exact_text in folded:
                worth += 0.5
            if passage.field == SUPERSEDED:
                worth *= 0.7
            matches.append(_Match(passage, place, held, worth))
        return [] if missing else matches

    def _has_cue(self, folded: str) -> bool:
        for cue in self._cues:  # noqa: SIM110 (twice as quick as `any`, and run for every passage)
            if cue in folded:
                return True
        return False

    def _terms_in(self, passage: SearchPassage) -> set[int]:
        words = tokens(passage.text)
        stems = set(map(word_stem, words))
        if self._names_a_period:
            stems.update(periods_of(passage))
        return {place for place, term in enumerate(self._terms) if term.is_in(words, stems)}

    def _share(self, held: set[int]) -> float:
        """How much of the query these terms are, by their rarity."""
        return sum(self._terms[place].rarity for place in held) / self._total_rarity

    def _joint_share(self, matches: Iterable[_Match]) -> float:
        return self._share({place for match in matches for place in match.terms})

    def _closeness(self, doc: Document, matches: list[_Match], best: _Match) -> float:
        """More for words that share a passage, that stand in neighbouring ones, or that name it."""
        nearby = 0.0
        for start, first in enumerate(matches):
            following = matches[start : start + _NEARBY]
            neighbours = [match for match in following if match.place < first.place + _NEARBY]
            nearby = max(nearby, self._joint_share(neighbours))
        naming = [match for match in matches if match.passage.field in (TITLE, KEYWORDS)]
        factor = (1 + best.worth + nearby) * (1 + self._joint_share(naming))
        if all(match.passage.field == SUPERSEDED for match in matches):
            factor *= 0.2
        if self._exact_text == fold(doc.title):
            factor *= 1.5
        return factor

    def _make_hit(self, view: View, doc: Document, passage: SearchPassage, score: float) -> Hit:
        marks = self._find_marks(passage.text)
        rows = range(passage.start, min(passage.end, len(doc.lines)))
        row = max(rows, key=lambda row: sum(mark in doc.lines[row] for mark in marks), default=0)
        is_pointer = view.layout.role(doc) == "pointer"
        text = doc.text if is_pointer else passage.text  # A pointer says where its entry went.
        hit = Hit(doc.path, doc.title, row + 1, snippet(text, marks), round(score, 4), marks)
        return cited(view, doc, passage.fact, hit, self.query.as_of)

    def _find_marks(self, text: str) -> tuple[str, ...]:
        """The pieces of the text that match, as they are written."""
        marks: set[str] = set()
        if self.query.compounds:
            marks.update(re.findall(re.escape(self.query.text), text, re.IGNORECASE))
        for written in set(_WRITTEN_WORD.findall(text.replace("_", " "))):
            if not self._has_cue(fold(written)):
                continue
            words = tokens(written)
            stems = set(map(word_stem, words))
            for term in self._terms:
                if term.is_in(words, stems) or any(stems & other for other in term.synonyms):
                    marks.add(term.word.text if is_unspaced(written) else written)
        return tuple(sorted(marks))


def _is_body(doc: Document, passage: SearchPassage) -> bool:
    """Whether this is current text, other than the title and the file name."""
    return passage.field == CURRENT and passage.text != doc.title and passage.start > 0
