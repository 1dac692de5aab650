"""The index: a folder of shards, reconciled with the catalog."""

import json
import os
import shutil
import subprocess
import sys
import threading
from bisect import bisect_left
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from memtend.core.layouts.base import Layout
from memtend.core.search.shard import BUILDING, Shard, build
from memtend.core.storage.catalog import Catalog, Progress
from memtend.core.text.card import Card

T = TypeVar("T")

VERSION = 2  # Raise it whenever the analyzer or the passages change.
_SHARD_SIZE = 1000
_IN_PROCESS = 100  # Up to this many files, starting a worker would take longer than the work.
_SMALL_SHARDS = 6
_EXPANSIONS = 30


class Index:
    """Safe across threads and processes: shards appear by a rename, and may vanish at any time."""

    def __init__(self, catalog: Catalog, layout: Layout, cache: Path) -> None:
        self._catalog, self._layout = catalog, layout
        self.folder = cache / f"index-{VERSION}"
        self._shards: dict[str, Shard] = {}
        self._reading, self._updating = threading.RLock(), threading.Lock()
        self._workers: set[subprocess.Popen[bytes]] = set()
        self._closed = False
        self._checked: dict[str, Card] = {}
        self.lengths: dict[str, int] = {}  # Of the entries whose present bytes are indexed.
        self.pending: list[str] = []

    def close(self) -> None:
        self._closed = True
        for worker in list(self._workers):
            worker.kill()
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
            # Only what changed is looked at again, so that one write costs little in a large store.
            old = self._checked
            changed = {path for path, card in cards.items() if old.get(path) is not card}
            changed |= old.keys() - cards.keys()
            for name in self._shards.keys() - names:
                (shard := self._shards.pop(name)).close()
                changed.update(shard.versions)
            for name in names - self._shards.keys():
                try:
                    self._shards[name] = Shard(self.folder / name)
                    changed.update(self._shards[name].versions)
                except (OSError, ValueError, KeyError, TypeError):
                    shutil.rmtree(self.folder / name, ignore_errors=True)
            lengths = self.lengths.copy()  # Other threads may be reading it.
            for path in changed:
                lengths.pop(path, None)
            for shard in self._shards.values():
                for path in changed & shard.versions.keys():
                    _, digest, length = shard.versions[path]
                    if path in cards and cards[path].digest == digest:
                        lengths[path] = length
            waiting = (path for path in {*self.pending, *changed} if path not in lengths)
            self.pending = sorted(path for path in waiting if path in cards and cards[path].digest)
            self.lengths, self._checked = lengths, cards

    def update(self, progress: Progress | None = None) -> None:
        """Index what is pending. What cannot be indexed stays pending, and is still searched."""
        with self._updating:
            self.reconcile()
            if not self.pending or self._closed:
                return
            worn, paths = self._worn_shards(), list(self.pending)
            paths = sorted({*paths, *(path for shard in worn for path in self._live(shard))})
            if len(paths) <= _IN_PROCESS:
                self._build_here(paths)
            else:
                self._build_in_workers(paths, progress)
            self._unlink([] if self._closed else worn)

    def scrub(self) -> None:
        """Unlink every shard that holds a version which is no longer on disk."""
        for work in self.folder.glob(f"{BUILDING}*"):
            shutil.rmtree(work, ignore_errors=True)
        with self._reading:
            self.reconcile()
            for shard in list(self._shards.values()):
                if len(self._live(shard)) < len(shard.entries):
                    shard.close()
                    shutil.rmtree(shard.directory)
        self.reconcile()

    def weights(self, term: str) -> dict[str, float]:
        """The entries that hold a term, each with the term's weight there."""
        cards = self._catalog.cards

        def read(shard: Shard) -> list[tuple[str, float]]:
            found = ((shard.entries[number], weight) for number, weight in shard.postings(term))
            return [
                (e[0], w) for e, w in found if (card := cards.get(e[0])) and card.digest == e[1]
            ]

        return dict(self._from_shards(read))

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

    def _live(self, shard: Shard) -> list[str]:
        cards = self._catalog.cards
        return [p for p, digest, _ in shard.entries if p in cards and cards[p].digest == digest]

    def _worn_shards(self) -> list[Shard]:
        """Those to fold into the next build: the mostly outdated, and the small if many."""
        with self._reading:
            shards = sorted(self._shards.values(), key=lambda shard: len(shard.entries))
        small = [shard for shard in shards if len(shard.entries) < _SHARD_SIZE // 4]
        crowded = small[: _SMALL_SHARDS - 1] if len(small) >= _SMALL_SHARDS else []
        if len(self.lengths) * 1.05 > sum(len(shard.entries) for shard in shards):
            return crowded  # Too little is outdated to be worth counting.
        return [s for s in shards if s in crowded or len(self._live(s)) * 2 < len(s.entries)]

    def _unlink(self, shards: list[Shard]) -> None:
        with self._reading:
            for shard in shards:
                shutil.rmtree(shard.directory, ignore_errors=True)
            self.reconcile()

    def _build_here(self, paths: list[str]) -> None:
        try:
            build(self._layout, self.folder, paths)
        except OSError:
            return

    def _build_in_workers(self, paths: list[str], progress: Progress | None) -> None:
        cores = min(os.cpu_count() or 1, 4)
        size = min(_SHARD_SIZE, -(-len(paths) // cores))
        batches = [paths[start : start + size] for start in range(0, len(paths), size)]
        report = progress or (lambda done, total: None)
        report(0, len(paths))
        with ThreadPoolExecutor(cores) as pool:
            try:
                for count, _ in enumerate(pool.map(self._run_worker, batches), 1):
                    report(min(count * size, len(paths)), len(paths))
            except BaseException:
                self._closed = True
                raise

    def _run_worker(self, paths: list[str]) -> None:
        if self._closed:
            return
        layout = self._layout
        job = {
            "layout": layout.name,
            "root": str(layout.root),
            "index": str(self.folder),
            "paths": paths,
        }
        # -P keeps the working directory, which may be a store, off the worker's import path.
        command = [sys.executable, "-P", "-m", "memtend.core.search.shard"]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as worker:
            self._workers.add(worker)
            if self._closed:
                worker.kill()
            worker.communicate(json.dumps(job).encode())
            self._workers.discard(worker)
        if worker.returncode < 0:
            for work in self.folder.glob(f"{BUILDING}*"):
                shutil.rmtree(work, ignore_errors=True)
