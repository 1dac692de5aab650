"""Which store a command works on."""

import os
from collections.abc import Callable
from pathlib import Path

from memtend.core.discovery import default_store, stores_above
from memtend.core.errors import Ambiguous, NotFound


def find_store(given: str | None, tell: Callable[[str], None], *, assume: bool = True) -> Path:
    """The one given, else MEMTEND_STORE, else the one around us, else the default, said aloud."""
    if given == "":  # Most likely an unset variable in a script. It must not mean “here”.
        raise NotFound("The store's path is empty.", "Give a folder.")
    if named := given or os.environ.get("MEMTEND_STORE"):
        return Path(named)
    roots = [layout.root for layout in stores_above(Path.cwd())]
    if len(roots) > 1:
        message = "Several stores are at or above this folder:"
        raise Ambiguous(message, [str(root) for root in roots], "Name one, with --store PATH.")
    if roots:
        return roots[0]
    if not assume:
        raise NotFound("This command never assumes the default store.", "Add --store PATH.")
    default = default_store(Path.home())
    if not os.path.lexists(default):
        raise NotFound(
            f"There is no store here, nor at {default}.",
            "Try `memtend demo`, open a folder with `memtend PATH` (other commands take "
            "--store PATH), or start a store with `memtend init PATH`.",
        )
    tell(f"Using the default store, {default}.")
    return default
