"""Knowing when to look at the folder again."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

_POLL_SECONDS = 2
_QUIET_SECONDS = 15


def wakeups(root: Path, scope: Sequence[str], stop: threading.Event) -> Iterator[None]:
    """Yield when files may have changed, and now and then anyway, for events do get lost."""
    import watchfiles

    while not stop.is_set():
        try:
            for _ in watchfiles.watch(
                *(root / path for path in scope if (root / path).exists()),
                stop_event=stop,
                debounce=400,
                rust_timeout=_QUIET_SECONDS * 1000,
                yield_on_timeout=True,
                raise_interrupt=False,
                ignore_permission_denied=True,
            ):
                yield
        except (OSError, RuntimeError, ValueError):  # No watches left, or the folder is gone.
            if not stop.wait(_POLL_SECONDS):
                yield
