"""Search by meaning: the entries nearest to a query, fused with those that hold its words."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from memtend.core.errors import MemtendError
from memtend.core.layouts.base import Layout
from memtend.core.search.hits import Hit, cited, snippet
from memtend.core.search.passages import PAST, passages
from memtend.core.search.query import Query
from memtend.core.search.ranking import entry_weight
from memtend.core.search.vectors import KEY_SIZE, Vectors, key_of
from memtend.core.storage.catalog import Catalog, Progress
from memtend.core.text.document import Document
from memtend.core.text.names import fold
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.search.embedding import Model

_DEPTH = 20  # At least this many entries are taken from each side.
_NEAR = 0.35  # The cosine that an entry needs if it has none of the query's words.
_WEIGHT = 1.5  # Of the cosine, against the best score by words.
_SUPERSEDED = 0.8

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
        if not (ready := self._ready) or not query.words:
            return by_words(limit)
        depth = limit and max(limit, _DEPTH)
        model, records = ready[0], ready[1].records.copy()
        vector, own = model.embed(query.text), {hit.path: hit for hit in by_words(depth)}

        def hits(paths: Iterable[str], least: float) -> Iterator[Hit]:
            for doc in view.documents(paths):
                keys, cosines = model.cosines(records[doc.path], KEY_SIZE, vector)
                by_key = dict(zip(keys.tolist(), cosines.tolist(), strict=True))
                if hit := _hit(view, doc, query, by_key, least):
                    yield hit

        # Only the ranking by words checks a phrase, so with one no entry is added.
        peaks = {
            path: model.cosines(records[path], KEY_SIZE, vector)[1].max(initial=0)
            for path in (() if query.phrases else records.keys() - own.keys())
            if (card := view.card(path)) and query.admits(card)
        }
        near = sorted((p for p in peaks if peaks[p] >= _NEAR), key=lambda p: (-peaks[p], p))
        found = [*hits(own.keys() & records.keys(), -1), *islice(hits(near, _NEAR), depth or None)]
        return _fused(own, {hit.path: hit for hit in found})[: limit or None]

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


def _hit(view: View, doc: Document, query: Query, cosines: _Cosines, least: float) -> Hit | None:
    """The nearest passage of the file as it is now. A vector whose text has gone finds nothing."""
    scored = []
    for passage in passages(doc, query.as_of):
        source = (passage.fact and passage.fact.source) or doc.field("source")
        key = key_of(passage.text)
        if key in cosines and (not query.sources or fold(source) in query.sources):
            scored.append((cosines[key] * (_SUPERSEDED if passage.weight == PAST else 1), passage))
    cosine, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    if not best or cosine < least or not (card := view.card(doc.path)):
        return None
    score = max(cosine, 0) * entry_weight(view, card)
    hit = Hit(doc.path, doc.title, best.start + 1, snippet(best.text, ()), score)
    return cited(view, doc, best.fact, hit, query.as_of)


def _fused(by_words: dict[str, Hit], by_meaning: dict[str, Hit]) -> list[Hit]:
    best = max((hit.score for hit in by_words.values()), default=0) or 1
    # An entry that is not embedded yet counts as average, and so keeps about its place.
    average = sum(hit.score for hit in by_meaning.values()) / (len(by_meaning) or 1)
    hits = []
    for path, hit in (by_meaning | by_words).items():
        words = hit.score / best if path in by_words else 0
        meaning = by_meaning[path].score if path in by_meaning else average
        hits.append(hit._replace(score=round(words + _WEIGHT * meaning, 4)))
    return sorted(hits, key=lambda hit: (-hit.score, hit.path))
