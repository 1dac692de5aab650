"""A query's words, each with all that counts as it: forms, completions, dates, the glossary."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend.core.language.analyzer import content_terms, start_of, stem
from memtend.core.language.irregular_forms import other_forms
from memtend.core.search.index import Index
from memtend.core.search.query import Query, Word
from memtend.core.storage.catalog import Catalog
from memtend.core.text.blocks import cells
from memtend.core.text.names import fold
from memtend.core.text.patterns import pattern
from memtend.core.view import View

_LOOSE = 0.6  # A completion, a corrected typo or a glossary's meaning, against the word itself.
_DAMPING = 0.75  # Undamped, one rare word that happens to be there outweighs several that matter.
_DEFINITION = pattern(r"(.{1,80}?)(?::[*`]*| [—–=-]) (.+)", re.DOTALL)


class Term(NamedTuple):
    """A query word, the stems that count as it, and the entries that hold them."""

    word: Word
    stems: set[str]
    synonyms: list[set[str]]  # The stems of each count only together.
    weights: dict[str, float]
    rarity: float
    corrected: bool
    cues: set[str]  # Folded text that holds none of these need not be split into words.

    def is_in(self, words: list[str], stems: set[str]) -> bool:
        if not self.stems.isdisjoint(stems):
            return True
        if self.word.prefix and any(word.startswith(self.word.text) for word in words):
            return True
        return bool(self.synonyms) and any(synonym <= stems for synonym in self.synonyms)


def terms_of(view: View, catalog: Catalog, index: Index, query: Query) -> list[Term]:
    pairs = list(_glossed(view, content_terms(query.text)))
    return [
        _term(catalog, index, word, [other for said, other in pairs if stem(word.text) in said])
        for word in query.words
    ]


def weights_of(catalog: Catalog, index: Index, text: str, term: str = "") -> dict[str, float]:
    """From the index; and from the catalog's text for the entries that it does not have yet."""
    term = term or stem(text)
    weights, cards = index.weights(term), catalog.cards
    if pending := set(index.pending):
        while not text.startswith(term):  # The stem of `story` is `stori`.
            term = term[:-1]
        for path, count in catalog.occurrences(term):
            if path in pending and path in cards:
                weights[path] = count + 4 * (text in fold(cards[path].title))
    return weights


def _glossed(view: View, asked: set[str]) -> Iterator[tuple[set[str], set[str]]]:
    """Each glossary term or meaning that the query holds, with its other half."""
    for name, meaning in _definitions(view):
        term, gist = content_terms(name), content_terms(re.split(r"[,;(|—]|\.\s", meaning)[0])
        if term and gist:
            yield from (pair for pair in ((term, gist), (gist, term)) if pair[0] <= asked)


def _definitions(view: View) -> Iterator[tuple[str, str]]:
    """From table rows, from lines such as `TERM: meaning`, and from paragraphs under a term."""
    for doc in view.documents(filter(None, [view.layout.files.glossary])):
        columns = {row: table.column("term") or 0 for table in doc.tables for row in table.rows}
        for fact in (fact for fact in doc.facts if fact.state != "superseded"):
            if (column := columns.get(fact.block.start)) is not None:
                row = cells(doc.lines[fact.block.start])
                if column < len(row) > 1:
                    yield row[column], row[(column + 1) % len(row)]
            elif found := _DEFINITION.match(fact.text):
                yield found[1], found[2]
            elif fact.section != doc.title:
                yield fact.section, fact.text


def _term(catalog: Catalog, index: Index, word: Word, synonyms: list[set[str]]) -> Term:
    text = word.text
    forms = {stem(form): form for form in (*other_forms(text), word.period, text) if form}
    stems, corrected = set(forms), False
    weights = weights_of(catalog, index, text)
    for form in (form for form in forms.values() if form != text):
        for path, weight in weights_of(catalog, index, form).items():
            weights[path] = weights.get(path, 0) + weight

    def admit(loose: dict[str, float]) -> None:
        for path, weight in loose.items():
            weights[path] = max(weights.get(path, 0), weight * _LOOSE)

    def widen(words: list[str]) -> None:
        for term in {stem(other) for other in words} - stems:
            stems.add(term)
            admit(index.weights(term))

    for synonym in synonyms:
        each = [weights_of(catalog, index, term, term) for term in synonym]
        admit({path: min(w[path] for w in each) for path in set(each[0]).intersection(*each)})
    if word.prefix or (not weights and len(text) > 2):
        widen(index.completions(text))
    if not weights and len(text) > 3 and text.isalpha():
        corrected = True
        widen(index.near(text))
    rarity = math.log(1 + (len(catalog.cards) - len(weights) + 0.5) / (len(weights) + 0.5))
    cues = {text, *map(start_of, stems.union(*synonyms))}
    return Term(word, stems, synonyms, weights, max(rarity, 0.01) ** _DAMPING, corrected, cues)
