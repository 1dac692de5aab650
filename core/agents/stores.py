"""Telling from a folder whose store it is, and finding the stores that agents keep."""

import os
from collections.abc import Iterator
from pathlib import Path

from memtend.core.agents.registry import AGENTS, LAYOUTS
from memtend.core.errors import MemtendError, NotFound
from memtend.core.layouts.base import Layout
from memtend.core.layouts.no_memory import NoMemory
from memtend.core.layouts.parts.files import Location
from memtend.core.storage.folder import walk
from memtend.core.storage.spelling import real_path, spelled

DEFAULT_LAYOUT, PLAIN = "clawic", "plain"


def layout_named(name: str) -> type[Layout]:
    """A project without memory has a layout too, though no store has it."""
    if name == NoMemory.name:
        return NoMemory
    layout = AGENTS[name].layout if name in AGENTS else None
    if layout is None:
        raise MemtendError(f"There is no layout “{name}”.", f"Choose from {', '.join(LAYOUTS)}.")
    return layout()


def default_store(home: Path) -> Path:
    """Return where a command looks for a store when it is given none, and none is near."""
    from memtend.core.agents.clawic.layout import DEFAULT_FOLDER

    return home / DEFAULT_FOLDER


def layout_at(path: Path, name: str | None = None) -> Layout:
    """The layout of the store at `path`, by its content unless it is named."""
    named = None if name is None else layout_named(name)
    folder = real_path(path)
    if not folder.is_dir():
        if path.is_symlink():
            raise NotFound(f"{path} is a link to {folder}, which is not there.", "Is it mounted?")
        hint = "Give a store's folder, or make one with `memtend init`."
        raise NotFound(
            f"{path} is not a folder." if folder.exists() else f"{path} does not exist.", hint
        )
    if named:
        root = AGENTS[named.name].find_root(folder) if named.name in AGENTS else None
        return named(spelled(root or folder))
    return recognise(folder) or layout_named(PLAIN)(folder)


def recognise(folder: Path) -> Layout | None:
    for name in LAYOUTS:
        try:
            if root := AGENTS[name].find_root(folder):
                return layout_named(name)(spelled(root))
        except OSError:
            continue
    return None


def stores_at_locations(home: Path, project: Path | None) -> Iterator[tuple[Layout, Location]]:
    """Find the stores that agents keep for one project, or with None for the whole user."""
    for name in sorted(LAYOUTS, key=lambda name: (name != DEFAULT_LAYOUT, name)):
        for location in layout_named(name).locations(home, project):
            layout = _store_at(location, layout_named(name), project)
            if layout:
                yield layout, location if layout.name == name else location._replace(moves_to=None)


def nested_store_notices(guessed: Layout, home: Path) -> list[str]:
    """Say where the stores in a project are, if the project itself was taken for plain markdown."""
    if guessed.name != PLAIN:
        return []
    notices = []
    for layout in map(layout_named, LAYOUTS):
        for location in layout.locations(home, guessed.root):
            is_inside = guessed.root in location.folder.parents and os.path.isdir(location.folder)
            if is_inside and (inner := recognise(location.folder)):
                advice = f"For its {inner.name} store, open {inner.root}."
                notices.append(f"This folder is read as plain markdown. {advice}")
    return list(dict.fromkeys(notices))


def _store_at(location: Location, expected: type[Layout], project: Path | None) -> Layout | None:
    folder = location.folder
    if not os.path.isdir(folder):
        return None
    if location.assumed and next(walk(folder), None) is None:
        return None
    recognised = None if expected.name == PLAIN else recognise(real_path(folder))
    # In a stranger's clone, a link in a store's place can lead to any folder of the user's.
    is_inside = project is not None and project in folder.parents
    leads_out = project and is_inside and not real_path(folder).is_relative_to(real_path(project))
    if recognised is None and location.assumed and not leads_out:
        return expected(folder)
    return recognised
