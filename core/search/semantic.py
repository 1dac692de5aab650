"""Search by meaning: the entries nearest to a query, fused with those that hold its words."""

import contextlib
import os
import threading
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from memtend.core.errors import MemtendError
from memtend.core.language.analyzer import STOP_WORDS, stop_words_for, tokens
from memtend.core.layouts.base import Layout
from memtend.core.search.hits import Hit, cited, is_complete, join_groups, snippet
from memtend.core.search.passages import SUPERSEDED, passages, source_of
from memtend.core.search.query import Query
from memtend.core.search.ranking import entry_weight
from memtend.core.search.vectors import KEY_SIZE, Vectors, key_of
from memtend.core.storage.catalog import Catalog, Progress
from memtend.core.text.document import Document
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.search.embedding import Model

_DEPTH = 20  # At least this many entries are taken from each side.
_NEAR = 0.35  # The cosine that an entry needs if it has none of the query's words.
_WEIGHT = 1.5  # Of the cosine, against the best score by words.
_SUPERSEDED_WEIGHT = 0.8

_Cosines = dict[bytes, float]  # By the key of each passage.


class _Closed(Exception):
    pass


class SemanticSearch:
    """Safe across threads. Until an update has loaded the model, it changes no search."""

    def __init__(self, catalog: Catalog, layout: Layout, cache: Path, downloads: Path) -> None:
        self._catalog, self._layout = catalog, layout
        self._cache, self._downloads = cache, downloads
        self._ready: tuple[Model, Vectors] | None = None
        self._loading, self._updating = threading.Lock(), threading.Lock()
        self._tried = self._closed = False

    def close(self) -> None:
        self._closed = True
        with self._updating:  # A thread that is left inside the model would abort the exit.
            self._ready = None

    @property
    def has_model(self) -> bool:
        """Whether the user has named a model, or had one fetched before."""
        return bool(os.environ.get("MEMTEND_MODEL")) or any(
            self._downloads.glob("models--*/snapshots")
        )

    def nearness(self, text: str) -> dict[str, float]:
        if not (ready := self._ready):
            return {}
        model, vectors = ready
        if model.is_english and stop_words_for(tokens(text, query=True)) != STOP_WORDS:
            return {}  # It is in another language, which the model would only guess at.
        vector = model.embed(text)
        return {
            path: float(model.cosines(records, KEY_SIZE, vector)[1].max(initial=0))
            for path, records in vectors.records.copy().items()
        }

    def update(self, progress: Progress | None = None) -> list[str]:
        """Embed what is new. Returns why that cannot be done, the first time only."""
        try:
            self._load()
        except ImportError:
            return ["Search by meaning needs the extra memtend[semantic]. Searching by words."]
        except MemtendError as error:
            return [f"{error} Searching by words. MEMTEND_MODEL names another model or a folder."]
        with self._updating, contextlib.suppress(_Closed):
            if self._ready:
                self._ready[1].update(self._embed, progress)
        return []

    def search(
        self, view: View, query: Query, by_words: Callable[[int], list[Hit]], limit: int
    ) -> list[Hit]:
        """Reorder the hits by words, and add the entries that say the same in other words."""
        ready = self._ready
        if not ready or not query.words:
            return by_words(limit)
        model, vectors = ready
        if model.is_english and _is_in_another_script(query):
            return by_words(limit)
        depth = max(limit, _DEPTH) if limit else 0
        word_hits = by_words(depth)
        paths = {hit.path for hit in word_hits}
        meaning_hits = _search_meaning(view, query, model, vectors.records.copy(), paths, depth)
        if query.needs != "every word first":
            return _fuse(word_hits, meaning_hits)[: limit or None]

        # Meaning reorders the hits with every word, and those without, but never mixes them.
        complete = [hit for hit in word_hits if is_complete(hit)]
        partial = [hit for hit in word_hits if not is_complete(hit)]
        paths = {hit.path for hit in complete}
        first = _fuse(complete, [hit for hit in meaning_hits if hit.path in paths])
        rest = _fuse(partial, [hit for hit in meaning_hits if hit.path not in paths])
        return join_groups(first, rest)[: limit or None]

    def _load(self) -> None:
        with self._loading:
            if self._tried:
                return
            self._tried = True
            from memtend.core.search.embedding import DEFAULT, Model

            model = Model(os.environ.get("MEMTEND_MODEL") or DEFAULT, self._downloads)
            vectors = Vectors(self._catalog, self._layout, self._cache, model.id, model.size)
            self._ready = model, vectors

    def _embed(self, text: str) -> bytes:
        if self._closed or not self._ready:
            raise _Closed
        return self._ready[0].packed(text)


def _is_in_another_script(query: Query) -> bool:
    """Whether half or more of the words are not in Latin letters. Numbers do not count."""
    latin = other = 0
    for word in query.words:
        letters = [char for char in word.text if char.isalpha()]
        if any(unicodedata.name(letter, "").startswith("LATIN") for letter in letters):
            latin += 1
        elif letters:
            other += 1
    return other > 0 and other >= latin


def _search_meaning(
    view: View, query: Query, model: "Model", records: dict[str, bytes], found: set[str], depth: int
) -> list[Hit]:
    """Hits by meaning for the entries already `found`, and up to `depth` others that are near."""
    vector = model.embed(query.text)

    def find_hits(paths: Iterable[str], least: float) -> Iterator[Hit]:
        for doc in view.documents(paths):
            keys, cosines = model.cosines(records[doc.path], KEY_SIZE, vector)
            by_key = dict(zip(keys.tolist(), cosines.tolist(), strict=True))
            hit = _nearest_passage(view, doc, query, by_key, least)
            if hit:
                yield hit

    hits = list(find_hits(found & records.keys(), least=-1))
    if query.phrases:  # Only the ranking by words checks a phrase, so no entry is added.
        return hits
    peaks = {}
    for path in records.keys() - found:
        card = view.card(path)
        if card and query.admits(card):
            _, cosines = model.cosines(records[path], KEY_SIZE, vector)
            peaks[path] = cosines.max(initial=0)
    near = [path for path, peak in peaks.items() if peak >= _NEAR]
    near.sort(key=lambda path: (-peaks[path], path))
    return [*hits, *islice(find_hits(near, least=_NEAR), depth or None)]


def _nearest_passage(
    view: View, doc: Document, query: Query, cosines: _Cosines, least: float
) -> Hit | None:
    """The nearest passage of the file as it is now. A vector whose text has gone finds nothing."""
    scored = []
    for passage in passages(doc, query.as_of):
        cosine = cosines.get(key_of(passage.text))
        if cosine is None or not query.admits_source(source_of(doc, passage)):
            continue
        if passage.field == SUPERSEDED:
            cosine *= _SUPERSEDED_WEIGHT
        scored.append((cosine, passage))
    card = view.card(doc.path)
    if not scored or not card:
        return None
    cosine, best = max(scored, key=lambda pair: pair[0])
    if cosine < least:
        return None
    score = max(cosine, 0) * entry_weight(view, card)
    hit = Hit(doc.path, doc.title, best.start + 1, snippet(best.text, ()), score)
    return cited(view, doc, best.fact, hit, query.as_of)


def _fuse(word_hits: list[Hit], meaning_hits: list[Hit]) -> list[Hit]:
    """Score each entry by its share of the best score by words, and by its meaning."""
    by_words = {hit.path: hit for hit in word_hits}
    by_meaning = {hit.path: hit for hit in meaning_hits}
    best = max((hit.score for hit in word_hits), default=0) or 1
    # An entry that is not embedded yet counts as average, and so keeps about its place.
    average = sum(hit.score for hit in meaning_hits) / (len(meaning_hits) or 1)
    hits = []
    for path, hit in (by_meaning | by_words).items():
        words = hit.score / best if path in by_words else 0
        meaning = by_meaning[path].score if path in by_meaning else average
        hits.append(hit._replace(score=round(words + _WEIGHT * meaning, 4)))
    return sorted(hits, key=lambda hit: (-hit.score, hit.path))
