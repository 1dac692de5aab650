"""The index: a folder of shards, reconciled with the catalog."""

import shutil
import threading
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from memtend.core.layouts.base import Layout
from memtend.core.search.shard import BUILDING, SIZE, Shard, drop_unfinished
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.catalog import Catalog, Progress
from memtend.core.text.card import Card, differing

if TYPE_CHECKING:
    from memtend.core.search.index_builder import IndexBuilder

T = TypeVar("T")

VERSION = 3  # Raise it whenever the analyzer or the passages change.
_SMALL_SHARDS = 6
_EXPANSIONS = 30


class Index:
    """Safe across threads and processes: shards appear by a rename, and may vanish at any time."""

    def __init__(self, catalog: Catalog, layout: Layout, cache: Path, dirs: AppDirs) -> None:
        self._catalog, self._layout, self._dirs = catalog, layout, dirs
        self.folder = cache / f"index-{VERSION}"
        self._shards: dict[str, Shard] = {}
        self._reading, self._updating = threading.RLock(), threading.Lock()
        self._closed = False
        self._checked: dict[str, Card] = {}
        self.lengths: dict[str, int] = {}  # Of the entries whose present bytes are indexed.
        self.pending: list[str] = []

    def close(self) -> None:
        self._closed = True
        if self._updating.locked():
            self._builder.stop()
        with self._updating, self._reading:
            for shard in self._shards.values():
                shard.close()

    def reconcile(self) -> None:
        """Work out which entries are indexed as they are now."""
        with self._reading:
            names = {file.name for file in self.folder.glob("*") if BUILDING not in file.name}
            cards, old = self._catalog.cards, self._checked
            if cards is old and names == self._shards.keys():
                return
            # Only what changed is looked at again, so that one write costs little in a large store.
            changed = set() if cards is old else differing(old, cards)
            for name in self._shards.keys() - names:
                (shard := self._shards.pop(name)).close()
                changed.update(shard.paths)
            for name in names - self._shards.keys():
                try:
                    self._shards[name] = Shard(self.folder / name)
                    changed.update(self._shards[name].paths)
                except (OSError, ValueError, KeyError, TypeError):
                    shutil.rmtree(self.folder / name, ignore_errors=True)
            found: dict[str, int] = {}
            for shard in self._shards.values():
                for path in changed & shard.numbers.keys():
                    number, card = shard.numbers[path], cards.get(path)
                    is_live = card is not None and card.digest == shard.digests[number]
                    shard.live[number] = path if is_live else ""
                    if is_live:
                        found[path] = shard.lengths[number]
            unindexed = changed - found.keys()
            lengths = self.lengths | found  # A copy, since other threads may be reading it.
            for path in unindexed:
                lengths.pop(path, None)
            waiting = unindexed.union(self.pending) - found.keys()
            self.pending = sorted(path for path in waiting if path in cards and cards[path].digest)
            self.lengths, self._checked = lengths, cards

    def update(self, progress: Progress | None = None) -> None:
        """Index what is pending. What cannot be indexed stays pending, and is still searched."""
        with self._updating:
            self.reconcile()
            if not self.pending or self._closed:
                return
            worn = self._worn_shards()
            paths = {*self.pending, *(path for shard in worn for path in shard.live if path)}
            self._builder.add(sorted(paths), progress)
            self._unlink([] if self._closed else worn)

    def scrub(self) -> None:
        """Unlink every shard that holds a version which is no longer on disk."""
        drop_unfinished(self.folder)
        with self._reading:
            self.reconcile()
            for shard in list(self._shards.values()):
                if shard.outdated:
                    shard.close()
                    shutil.rmtree(shard.directory)
        self.reconcile()

    def weights(self, term: str) -> dict[str, float]:
        """The entries that hold a term, each with the term's weight there."""

        def read(shard: Shard) -> list[tuple[str, float]]:
            live, postings = shard.live, zip(*shard.postings(term), strict=True)
            return [(live[number], tenths / 10) for number, tenths in postings]

        found = dict(self._from_shards(read))
        found.pop("", None)
        return found

    def completions(self, prefix: str) -> list[str]:
        def read(shard: Shard) -> list[str]:
            start, end = (bisect_left(shard.words, prefix + last) for last in ("", "\U0010ffff"))
            return shard.words[start:end]

        return sorted(set(self._from_shards(read)), key=lambda w: (len(w), w))[:_EXPANSIONS]

    def near(self, word: str, slips: int = 0) -> list[str]:
        """Words a slip of the fingers away."""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        most = slips or (1 if len(word) < 8 else 2)

        def read(shard: Shard) -> list[tuple[float, str]]:
            found = process.extract(word, shard.words, scorer=OSA.distance, score_cutoff=most)
            return [(distance, match) for match, distance, _ in found]

        return [match for _, match in sorted(set(self._from_shards(read)))[:5]]

    def _from_shards(self, read: Callable[[Shard], list[T]]) -> list[T]:
        found: list[T] = []
        with self._reading:
            for shard in list(self._shards.values()):
                try:
                    found += read(shard)
                except Exception:  # Whoosh raises anything at all on a damaged segment.
                    self._unlink([shard])
        return found

    @cached_property
    def _builder(self) -> "IndexBuilder":
        from memtend.core.search.index_builder import IndexBuilder

        return IndexBuilder(self._layout, self.folder, self._dirs)

    def _worn_shards(self) -> list[Shard]:
        """Those to fold into the next build: the mostly outdated, and the small if many."""
        with self._reading:
            shards = sorted(self._shards.values(), key=lambda shard: len(shard.paths))
        small = [shard for shard in shards if len(shard.paths) < SIZE // 4]
        crowded = small[: _SMALL_SHARDS - 1] if len(small) >= _SMALL_SHARDS else []
        return [s for s in shards if s in crowded or s.outdated * 2 > len(s.paths)]

    def _unlink(self, shards: list[Shard]) -> None:
        with self._reading:
            for shard in shards:
                shutil.rmtree(shard.directory, ignore_errors=True)
            self.reconcile()
