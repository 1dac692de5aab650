"""Which store a command works on."""

import os
import shlex
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from memtend.core.agents.stores import default_store
from memtend.core.discovery import discover, project_stores, stores_above
from memtend.core.errors import Ambiguous, NotFound
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.home_paths import current_folder
from memtend.core.storage.spelling import real_path

_MOST_NAMED = 3


def find_store(
    given: str | None,
    tell: Callable[[str], None],
    *,
    assume: bool = True,
    prefer_project: bool = False,
) -> Path:
    """The one given, else MEMTEND_STORE, else the one around us.

    Failing those it is the default, else the project's only store, and either is said aloud.
    """
    if given == "":  # Most likely an unset variable in a script. It must not mean “here”.
        raise NotFound("The store's path is empty.", "Give a folder.")
    if named := given or os.environ.get("MEMTEND_STORE"):
        return Path(named)
    roots = [layout.root for layout in stores_above(current_folder())]
    if len(roots) > 1:
        message = "Several stores are at or above this folder:"
        raise Ambiguous(message, [str(root) for root in roots], "Name one, with --store PATH.")
    if roots:
        return roots[0]
    default = default_store(Path.home())
    nearer = _nearer_than(default)
    if not assume:
        message = "This command never assumes the default store."
        raise NotFound(message, nearer or "Add --store PATH. `memtend stores` lists them.")
    if prefer_project or not os.path.lexists(default):
        own = project_stores(current_folder(), AppDirs.from_environment())
        if len(own) == 1:
            tell(f"Using the project's store, {own[0]}.")
            return own[0]
        if own and prefer_project:
            message = "This project has several stores:"
            raise Ambiguous(message, [str(root) for root in own], "Name one, with --store PATH.")
    if not os.path.lexists(default):
        raise NotFound(
            f"No store is at or above this folder, nor at {default}.",
            nearer
            or "Try `memtend demo`, open a folder with `memtend PATH` (other commands take "
            "--store PATH), or start a store with `memtend init PATH`.",
        )
    tell(f"Using the default store, {default}. {nearer}".rstrip())
    return default


def _nearer_than(default: Path) -> str:
    """How to name the stores that the person more likely means, such as their project's."""
    here, real = current_folder(), real_path(default)
    roots = (store.root for store in discover(here, AppDirs.from_environment()))
    options = [
        f"--store {shlex.quote(str(root.relative_to(here) if root.is_relative_to(here) else root))}"
        for root in takewhile(lambda root: root != real, roots)
    ]
    if not options:
        return ""
    more = "; `memtend stores` lists the rest" if len(options) > _MOST_NAMED else ""
    return f"For a store nearby, add {' or '.join(options[:_MOST_NAMED])}{more}"
