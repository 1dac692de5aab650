"""The index: a folder of shards, reconciled with the catalog."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from memtend.core.layouts.base import Layout
from memtend.core.search.shard import BUILDING, Shard, drop_unfinished
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.catalog import Catalog, Progress
from memtend.core.text.card import Card, differing

if TYPE_CHECKING:
    from memtend.core.search.index_builder import IndexBuilder
    from memtend.core.search.searcher import IndexSearcher

VERSION = 6  # Raise it whenever the schema, the analyzer or the passages change.
_SMALL = 250  # Entries in a shard.
_SMALL_SHARDS = 6  # So many are pooled into one.


class Index:
    """Safe across threads and processes: shards appear by a rename, and may vanish at any time."""

    def __init__(self, catalog: Catalog, layout: Layout, cache: Path, dirs: AppDirs) -> None:
        self._catalog, self._layout, self._dirs = catalog, layout, dirs
        self.folder = cache / f"index-{VERSION}"
        self._shards: dict[str, Shard] = {}
        self._reading, self._updating = threading.RLock(), threading.Lock()
        self._closed = False
        self._checked: dict[str, Card] = {}
        self.pending: list[str] = []  # The entries whose present bytes are in no shard.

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
            cards = self._catalog.cards
            if cards is self._checked and names == self._shards.keys():
                return
            for name in self._shards.keys() - names:
                self._shards.pop(name).close()
            # Only the shards with a changed entry are looked at again, so a write costs little.
            if self._shards:
                changed = differing(self._checked, cards)
                for shard in self._shards.values():
                    if not changed.isdisjoint(shard.paths):
                        shard.mark_live(cards)
            for name in names - self._shards.keys():
                self._load_shard(name, cards)
            unindexed = set(cards)
            for shard in self._shards.values():
                unindexed.difference_update(shard.live)
            self.pending = sorted(path for path in unindexed if cards[path].digest)
            self._checked = cards

    def update(self, progress: Progress | None = None) -> None:
        """Index what is pending. What cannot be indexed stays pending, and is still searched."""
        with self._updating:
            self.reconcile()
            if not self.pending or self._closed:
                return
            worn = self._worn_shards()
            paths = set(self.pending)
            for shard in worn:
                paths.update(path for path in shard.live if path)
            self._builder.add(sorted(paths), progress)
            if not self._closed:
                self._unlink(worn)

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

    @contextmanager
    def searching(self) -> Iterator["IndexSearcher"]:
        """A searcher of all the shards. No other thread closes one until the block ends."""
        from memtend.core.search.searcher import IndexSearcher

        with self._reading:
            self.reconcile()
            for shard in list(self._shards.values()):
                try:
                    shard.open_reader()
                except Exception:  # It has gone, or is damaged: Whoosh raises anything at all.
                    self._unlink([shard])
            # A shard is empty if none of its files could be read.
            shards = [shard for shard in self._shards.values() if shard.paths]
            yield IndexSearcher(shards, self._catalog, self.pending)

    def _load_shard(self, name: str, cards: dict[str, Card]) -> None:
        try:
            shard = Shard(self.folder / name)
            shard.mark_live(cards)
        except (OSError, ValueError, KeyError, TypeError):
            shutil.rmtree(self.folder / name, ignore_errors=True)
        else:
            self._shards[name] = shard

    @cached_property
    def _builder(self) -> "IndexBuilder":
        from memtend.core.search.index_builder import IndexBuilder

        return IndexBuilder(self._layout, self.folder, self._dirs)

    def _worn_shards(self) -> list[Shard]:
        """Those to fold into the next build: the mostly outdated, and the small if many."""
        with self._reading:
            shards = sorted(self._shards.values(), key=lambda shard: len(shard.paths))
        small = [shard for shard in shards if len(shard.paths) < _SMALL]
        crowded = small[: _SMALL_SHARDS - 1] if len(small) >= _SMALL_SHARDS else []
        return [one for one in shards if one in crowded or one.outdated * 2 > len(one.paths)]

    def _unlink(self, shards: list[Shard]) -> None:
        with self._reading:
            for shard in shards:
                shutil.rmtree(shard.directory, ignore_errors=True)
            self.reconcile()
