"""Holding the locks that an agent itself takes before it writes."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from memtend.core.errors import MemtendError

WAIT_SECONDS = 10


@contextmanager
def agent_locks(root: Path, names: Sequence[str]) -> Iterator[None]:
    """Hold those of these lock files that exist.

    The agent makes them at its first write and never removes them. We make none, so that a change
    and its undo leave a store as it was.
    """
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        for name in names:
            if not (root / name).is_file():
                continue
            try:
                held.enter_context(FileLock(root / name, WAIT_SECONDS, preserve_lock_file=True))
            except Timeout:
                message = f"The agent is writing to this store: it holds {name}."
                raise MemtendError(message, "Nothing was changed. Try again.") from None
        yield
