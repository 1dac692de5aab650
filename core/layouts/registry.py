"""The list of layouts, and telling from a folder which of them it has."""

import os
from collections.abc import Iterator
from pathlib import Path

from memtend.core.errors import MemtendError, NotFound
from memtend.core.layouts.base import Layout
from memtend.core.layouts.claude.layout import Claude
from memtend.core.layouts.clawic.layout import DEFAULT_FOLDER, Clawic
from memtend.core.layouts.codex.layout import Codex
from memtend.core.layouts.crux.layout import Crux
from memtend.core.layouts.gemini.layout import Gemini
from memtend.core.layouts.graph.layout import Graph
from memtend.core.layouts.hermes.layout import Hermes
from memtend.core.layouts.no_memory import NoMemory
from memtend.core.layouts.openclaw.layout import OpenClaw
from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.plain import Plain
from memtend.core.layouts.tiered.layout import Tiered
from memtend.core.storage.folder import walk
from memtend.core.storage.spelling import real_path, spelled

# In the order in which they are tried. `plain` fits any folder, and is never guessed.
LAYOUTS: dict[str, type[Layout]] = {
    layout.name: layout
    for layout in (Crux, Tiered, Clawic, Codex, Graph, OpenClaw, Hermes, Gemini, Claude, Plain)
}
DEFAULT_LAYOUT = Clawic.name


def layout_named(name: str) -> type[Layout]:
    """A project without memory has a layout too, though no store has it."""
    if name == NoMemory.name:
        return NoMemory
    if name not in LAYOUTS:
        raise MemtendError(f"There is no layout “{name}”.", f"Choose from {', '.join(LAYOUTS)}.")
    return LAYOUTS[name]


def default_store(home: Path) -> Path:
    """Return where a command looks for a store when it is given none, and none is near."""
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
        return named(spelled(named.find_root(folder) or folder))
    return recognise(folder) or Plain(folder)


def recognise(folder: Path) -> Layout | None:
    for layout in LAYOUTS.values():
        try:
            if root := layout.find_root(folder):
                return layout(spelled(root))
        except OSError:
            continue
    return None


def stores_at_locations(home: Path, project: Path | None) -> Iterator[tuple[Layout, Location]]:
    """Find the stores that agents keep for one project, or with None for the whole user."""
    for name in sorted(LAYOUTS, key=lambda name: (name != DEFAULT_LAYOUT, name)):
        for location in LAYOUTS[name].locations(home, project):
            layout = _store_at(location, LAYOUTS[name])
            if layout:
                yield layout, location if layout.name == name else location._replace(moves_to=None)


def nested_store_notices(guessed: Layout, home: Path) -> list[str]:
    """Say where the stores in a project are, if the project itself was taken for plain markdown."""
    if not isinstance(guessed, Plain):
        return []
    notices = []
    for layout in LAYOUTS.values():
        for location in layout.locations(home, guessed.root):
            is_inside = guessed.root in location.folder.parents and os.path.isdir(location.folder)
            if is_inside and (inner := recognise(location.folder)):
                advice = f"For its {inner.name} store, open {inner.root}."
                notices.append(f"This folder is read as plain markdown. {advice}")
    return list(dict.fromkeys(notices))


def _store_at(location: Location, expected: type[Layout]) -> Layout | None:
    folder = location.folder
    if not os.path.isdir(folder):
        return None
    if location.assumed and next(walk(folder), None) is None:
        return None
    recognised = None if expected is Plain else recognise(real_path(folder))
    if recognised is None and location.assumed:
        return expected(folder)
    return recognised
