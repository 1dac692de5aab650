"""Knowing when to look at the folder again."""

import os
import stat
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

_TICK_SECONDS = 0.3
_POLL_SECONDS = 2
_QUIET_TICKS = 50


def wakeups(root: Path, scope: Sequence[str], stop: threading.Event) -> Iterator[None]:
    """Yield when files may have changed, and now and then anyway, for events do get lost.

    A watch stays with a file that is replaced by a rename, and cannot be set on one that is not
    there yet. So only folders are watched, and the few paths of the scope are polled.
    """
    paths = [root / path for path in scope]
    stamps = _stamps(paths)
    while not stop.is_set():
        folders, quiet = _folders(paths), _QUIET_TICKS  # Changes before the watch are not missed.
        for has_events in _ticks(list(folders), stop):
            before, stamps, quiet = stamps, _stamps(paths), quiet + 1
            if has_events or stamps != before or quiet > _QUIET_TICKS:
                quiet = 0
                yield
            if _folders(paths) != folders:
                break


def _ticks(folders: list[Path], stop: threading.Event) -> Iterator[bool]:
    """Yield often, and say each time whether something may have happened in these folders."""
    import watchfiles

    while not folders and not stop.wait(_TICK_SECONDS):
        yield False
    if stop.is_set():
        return
    try:
        events = watchfiles.watch(
            *folders,
            stop_event=stop,
            debounce=400,
            rust_timeout=int(_TICK_SECONDS * 1000),
            yield_on_timeout=True,
            raise_interrupt=False,
            ignore_permission_denied=True,
        )
        yield from map(bool, events)
    except (OSError, RuntimeError, ValueError):  # No watches left, or the folder is gone.
        if not stop.wait(_POLL_SECONDS):
            yield True


def _statuses(paths: Sequence[Path]) -> Iterator[tuple[Path, os.stat_result]]:
    for path in paths:
        try:
            yield path, path.stat()
        except OSError:
            continue


def _folders(paths: Sequence[Path]) -> dict[Path, int]:
    return {path: one.st_ino for path, one in _statuses(paths) if stat.S_ISDIR(one.st_mode)}


def _stamps(paths: Sequence[Path]) -> dict[Path, tuple[int, int, int]]:
    return {path: (one.st_ino, one.st_size, one.st_mtime_ns) for path, one in _statuses(paths)}
