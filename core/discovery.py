"""Finding stores: around the working directory, and where each agent keeps them at home."""

import json
import os
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from memtend.core.agents.registry import LAYOUTS
from memtend.core.agents.stores import PLAIN, layout_named, recognise, stores_at_locations
from memtend.core.errors import MemtendError, Unreadable, cause
from memtend.core.layouts.base import Layout
from memtend.core.layouts.no_memory import NoMemory
from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.project_folder import project_around
from memtend.core.layouts.shared.checkout import repository_root
from memtend.core.storage import disk
from memtend.core.storage.app_dirs import AppDirs, recorded_root
from memtend.core.storage.folder import walk
from memtend.core.storage.spelling import real_path

_OPENED_VERSION = 1


class FoundStore(NamedTuple):
    root: Path
    layout: str
    name: str
    moves_to: Path | None = None  # Where its agent now looks, if it lies at an old location.


class Size(NamedTuple):
    files: int
    bytes: int
    changed: str
    entries: int


def stores_above(folder: Path) -> list[Layout]:
    """The stores that markers show at or above a folder, nearest first."""
    found = filter(None, map(recognise, (folder, *folder.parents)))
    return list({layout.root: layout for layout in found}.values())


def discover(folder: Path, dirs: AppDirs) -> list[FoundStore]:
    """Find every store around `folder` and in the user's home, nearest first."""
    candidates = [(layout, Location(layout.root)) for layout in stores_above(folder)]
    for project in dict.fromkeys((folder, repository_root(folder))):
        candidates += _stores_of_project(project, dirs.home)
    candidates += stores_at_locations(dirs.home, None)
    found: dict[Path, FoundStore] = {}
    for layout, location in candidates:
        root = real_path(layout.root)
        if root not in found or location.name or location.moves_to:
            name = location.name or dirs.abbreviate(root)
            found[root] = FoundStore(root, layout.name, name, location.moves_to)
    return list(found.values())


def all_stores(folder: Path, dirs: AppDirs) -> list[FoundStore]:
    """Those that can be discovered, and then those that were once opened and are still there."""
    found = {store.root: store for store in discover(folder, dirs)}
    for state in sorted((dirs.state / "stores").glob("*")):
        root = recorded_root(state)
        if (
            root
            and root not in found
            and os.path.isdir(root)
            and (layout := _opened_as(state, root))
        ):
            found[root] = FoundStore(root, layout, dirs.abbreviate(root))
    return list(found.values())


def remember(root: Path, layout: str | None, dirs: AppDirs) -> None:
    """Note the layout that a store was opened as. With None, it is no longer listed for that."""
    with suppress(OSError):  # All must work where nothing can be saved.
        noted = json.dumps({"version": _OPENED_VERSION, "layout": layout})
        disk.save(dirs.state_of(root) / "opened.json", noted.encode())


def _opened_as(state: Path, root: Path) -> str | None:
    """A store that only commands have written to has no note, and goes by its signs."""
    try:
        layout = json.loads((state / "opened.json").read_bytes())["layout"]
        return layout if layout in (*LAYOUTS, NoMemory.name) else None
    except (OSError, ValueError, KeyError, TypeError):
        recognised = recognise(root)
    if recognised and recognised.root == root:
        return recognised.name
    may_be_a_project = recognised or os.path.lexists(root / ".git")
    return None if may_be_a_project else PLAIN


def stores_here(folder: Path, dirs: AppDirs) -> list[FoundStore]:
    """The store around this folder; else those of its project; else that project's instructions."""
    layouts = stores_above(folder)[:1] or _layouts_of_project(folder, dirs)
    found = [FoundStore(real_path(one.root), one.name, name_of(one, dirs)) for one in layouts]
    return found or list(filter(None, [project_without_memory(folder, dirs)]))


def project_stores(folder: Path, dirs: AppDirs) -> list[Path]:
    """The roots of the stores that agents keep for the project around this folder."""
    return [real_path(layout.root) for layout in _layouts_of_project(folder, dirs)]


def _layouts_of_project(folder: Path, dirs: AppDirs) -> list[Layout]:
    projects = dict.fromkeys((folder, repository_root(folder)))
    found = (
        pair for one in projects if one != dirs.home for pair in _stores_of_project(one, dirs.home)
    )
    by_root: dict[Path, Layout] = {}
    for layout, _ in found:
        by_root.setdefault(real_path(layout.root), layout)
    return list(by_root.values())


def project_without_memory(folder: Path, dirs: AppDirs) -> FoundStore | None:
    """The project around this folder, if it has instruction files and no store."""
    project = real_path(repository_root(folder))
    if dirs.home.is_relative_to(project) or stores_above(folder) or project_stores(folder, dirs):
        return None
    from memtend.core.agents.instructions import files_by_agent

    if not files_by_agent(project, dirs.home):
        return None
    return FoundStore(project, NoMemory.name, f"{project.name}: {NoMemory.label}")


def layout_of(store: FoundStore) -> Layout:
    return layout_named(store.layout)(store.root)


def name_of(layout: Layout, dirs: AppDirs) -> str:
    """Name a store for a person: by its project, and by its sub-agent or profile if it has one.

    A store with neither goes by its path.
    """
    names = (_project_name(layout, dirs), layout.owner())
    return " · ".join(filter(None, names)) or dirs.abbreviate(layout.root)


def size_of(store: FoundStore) -> Size:
    """Measure a store without opening it, which would make a cache of all its text."""
    try:
        layout = layout_of(store)
        listed = walk(store.root, layout.files.scope, skipped=layout.skipped_folders())
        found = {path: status for path, status in listed if not isinstance(status, str)}
        entries = sum(_is_entry(layout, path) for path in found)
    except MemtendError:
        found, entries = {}, 0
    files = found.values()
    newest = max((file.st_mtime for file in files), default=None)
    changed = "" if newest is None else date.fromtimestamp(newest).isoformat()
    return Size(len(files), sum(file.st_size for file in files), changed, entries)


def relocate(store: FoundStore) -> FoundStore:
    """Move a store from an old location to where its agent now looks. Nothing is overwritten."""
    new = store.moves_to
    if new is None or os.path.lexists(new):
        raise MemtendError(f"{store.root} cannot be moved: {new or 'it'} is already in place.")
    try:
        new.parent.mkdir(parents=True, exist_ok=True)
        disk.replace(store.root, new)
    except OSError as error:
        raise MemtendError(
            f"Could not move {store.root}: {cause(error)}.", "Move it by hand."
        ) from None
    return FoundStore(new, store.layout, str(new))


def _is_entry(layout: Layout, path: str) -> bool:
    """Tell what `Card.is_entry` does, without the cost of making a card."""
    try:
        data = layout.read(path)
    except Unreadable:
        return False
    return data is not None and layout.role(layout.document(path, data)) == "entry"


def _project_name(layout: Layout, dirs: AppDirs) -> str:
    if lost := layout.lost_project():
        return lost
    if own := layout.project():
        return dirs.abbreviate(own) if dirs.home.is_relative_to(own) else own.name
    project = project_around(layout.root, dirs.home)
    if project is None:
        return ""
    usual = (location.folder for location in layout.locations(dirs.home, project))
    if layout.root == project or layout.root in usual:
        return project.name
    return layout.root.relative_to(project.parent).as_posix()


def _stores_of_project(project: Path, home: Path) -> list[tuple[Layout, Location]]:
    """Those inside the project come first, by path."""
    inside, outside = [], []
    for layout, location in stores_at_locations(home, project):
        if project in location.folder.parents:
            inside.append((layout, location))
        else:
            outside.append((layout, location))
    return sorted(inside, key=lambda pair: pair[1].folder) + outside
