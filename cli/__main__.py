"""The program `memtend`, and `python -m memtend.cli`."""

import atexit
import os
import sys
from contextlib import suppress

from memtend.cli.main import main


def run() -> None:
    """Run a command, and end without freeing each module, which took a twentieth of a search."""
    statuses: list[int] = []
    atexit.register(_end, statuses)  # The first to be registered runs last.
    try:
        main()
    except SystemExit as ending:
        if isinstance(ending.code, int):
            statuses.append(ending.code)
        raise


def _end(statuses: list[int]) -> None:
    if not statuses:
        return
    with suppress(OSError, ValueError, AttributeError):  # Then Python reports the broken stream.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(statuses[0])


if __name__ == "__main__":
    run()
