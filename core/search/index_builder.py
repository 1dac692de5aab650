"""Building a shard from files, here or in worker processes."""

import gc
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from memtend.core.agents.stores import layout_named
from memtend.core.errors import Unreadable
from memtend.core.layouts.base import Layout
from memtend.core.search.shard import BUILDING, SIZE, ShardWriter, drop_unfinished
from memtend.core.storage import disk
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.catalog import Progress
from memtend.core.storage.fault_log import record_fault

_IN_PROCESS = 100  # Up to this many files, starting a worker would take longer than the work.
_FAULT_LOGGED = 70  # The exit status of a worker that has logged its own fault.


class IndexBuilder:
    """Adds shards to the folder `index`. What fails is left out, and so stays pending."""

    def __init__(self, layout: Layout, index: Path, dirs: AppDirs) -> None:
        self._layout, self._index, self._dirs = layout, index, dirs
        self._workers: set[subprocess.Popen[bytes]] = set()
        self._stopped = False

    def stop(self) -> None:
        self._stopped = True
        for worker in list(self._workers):
            worker.kill()

    def add(self, paths: list[str], progress: Progress | None) -> None:
        if len(paths) <= _IN_PROCESS:
            with suppress(OSError):
                build(self._layout, self._index, paths)
            return
        cores = min(os.cpu_count() or 1, 4)
        rounds = math.ceil(len(paths) / (SIZE * cores))
        size = math.ceil(len(paths) / (rounds * cores))  # Equal batches, so that no core idles.
        batches = [paths[start : start + size] for start in range(0, len(paths), size)]
        report = progress or (lambda done, total: None)
        report(0, len(paths))
        with ThreadPoolExecutor(cores) as pool:
            try:
                for count, _ in enumerate(pool.map(self._run_worker, batches), 1):
                    report(min(count * size, len(paths)), len(paths))
            except BaseException:
                self.stop()
                raise

    def _run_worker(self, paths: list[str]) -> None:
        if self._stopped:
            return
        job = [self._layout.name, str(self._layout.root), str(self._index), paths]
        job += [[str(path) for path in self._dirs], self._layout.access]
        # -P keeps the working directory, which may be a store, off the worker's import path.
        command = [sys.executable, "-P", "-m", __name__]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as worker:
            self._workers.add(worker)
            if self._stopped:
                worker.kill()
            worker.communicate(json.dumps(job).encode())
            self._workers.discard(worker)
        if worker.returncode not in (0, _FAULT_LOGGED) and not self._stopped:
            record_fault(self._dirs, f"index worker, exit status {worker.returncode}", None)
        if worker.returncode < 0:
            drop_unfinished(self._index)


def build(layout: Layout, index: Path, paths: Sequence[str]) -> None:
    """Add one shard, of these files, to the folder `index`."""
    # The folder and its writer are made before any file is read: a purge removes the folder,
    # and so stops this build.
    disk.make_private(index)
    work = Path(tempfile.mkdtemp(prefix=BUILDING, dir=index))
    try:
        writer = ShardWriter(work)
        for path in paths:
            try:
                data = layout.read(path)
            except Unreadable:
                continue
            if data is not None:
                writer.add(layout.document(path, data), data)
        writer.finish()
        work.rename(index / work.name.removeprefix(BUILDING))
    finally:
        shutil.rmtree(work, ignore_errors=True)


if __name__ == "__main__":  # A worker.
    gc.disable()  # It makes many lists and no garbage, and then ends.
    if hasattr(os, "nice"):
        os.nice(10)
    name, root, index, paths, dirs, access = json.load(sys.stdin)
    try:
        build(layout_named(name)(Path(root)).with_access(access), Path(index), paths)
    except Exception as error:
        record_fault(AppDirs(*map(Path, dirs)), "index worker", error)
        sys.exit(_FAULT_LOGGED)
