"""Finding stores: around the working directory, and where each agent keeps them at home."""

import json
import os
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from memtend.core.errors import MemtendError, cause
from memtend.core.layouts.base import Layout
from memtend.core.layouts.claude import projects
from memtend.core.layouts.registry import HOMES, LAYOUTS, recognise
from memtend.core.storage import disk
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.folder import walk

# Folders of plain markdown that their place marks as an agent's memory.
_PLAIN_HOMES = (".serena/memories", "memory-bank")
_OLD_CLAWIC = ("memory", "clawic/memory")


class FoundStore(NamedTuple):
    root: Path
    layout: str
    name: str
    moves_to: Path | None = None  # Where its agent now looks, if it lies at an old location.


class Size(NamedTuple):
    files: int
    bytes: int
    changed: str


def default_store(home: Path) -> Path:
    return home / "Clawic" / "data" / "memory"


def stores_above(folder: Path) -> list[Layout]:
    """The stores that markers show at or above a folder, nearest first."""
    found = filter(None, map(recognise, (folder, *folder.parents)))
    return list({layout.root: layout for layout in found}.values())


def discover(folder: Path, dirs: AppDirs) -> list[FoundStore]:
    """Every store around `folder` and in the user's home, nearest first."""
    found: dict[Path, FoundStore] = {}
    for layout, name in (*_near(folder, dirs.home), *_at_home(dirs.home)):
        root = Path(os.path.realpath(layout.root))
        store = FoundStore(
            root, layout.name, name or dirs.abbreviate(root), _new_place(layout, dirs.home)
        )
        if root not in found or name:
            found[root] = store
    return list(found.values())


def size_of(store: FoundStore) -> Size:
    try:
        listed = walk(store.root, LAYOUTS[store.layout](store.root).scope)
        files = [status for _, status in listed if not isinstance(status, str)]
    except MemtendError:
        files = []
    newest = max((file.st_mtime for file in files), default=None)
    changed = "" if newest is None else date.fromtimestamp(newest).isoformat()
    return Size(len(files), sum(file.st_size for file in files), changed)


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


def _near(folder: Path, home: Path) -> Iterator[tuple[Layout, str]]:
    yield from ((layout, "") for layout in stores_above(folder))
    ups = (folder, *folder.parents)
    project = next((up for up in ups if os.path.exists(up / ".git")), folder)
    for base in dict.fromkeys((folder, project)):
        for glob in sorted({*_PLAIN_HOMES, *HOMES}):
            for place in sorted(base.glob(glob)):
                yield from _store_at(place, "", "plain" if glob in _PLAIN_HOMES else "")
        memory = _claude_folder(home) / "projects" / projects.slug_of(base) / "memory"
        yield from _store_at(memory, "", "claude")
    vault = next((up for up in ups if os.path.isdir(up / ".obsidian")), None)
    yield from _store_at(vault, "", "plain") if vault else ()


def _at_home(home: Path) -> Iterator[tuple[Layout, str]]:
    for place in (default_store(home), *(home / old for old in _OLD_CLAWIC)):
        yield from _store_at(place, "")
    claude = _claude_folder(home)
    for place in sorted(claude.glob("projects/*/memory")):
        yield from _store_at(place, f"Claude Code: {_project_name(place, home)}", "claude")
    for place in sorted(claude.glob("agent-memory/*")):
        yield from _store_at(place, f"Claude Code agent: {place.name}", "claude")
    if isinstance(moved := _json(claude / "settings.json").get("autoMemoryDirectory"), str):
        yield from _store_at(home / moved.removeprefix("~/"), "Claude Code", "claude")
    for place in sorted(home.glob(".openclaw/workspace*")):
        yield from _store_at(place, f"OpenClaw: {place.name}")
    yield from _store_at(home / ".serena/memories", "Serena: global", "plain")
    basic = Path(os.environ.get("BASIC_MEMORY_HOME") or home / "basic-memory")
    yield from _store_at(basic, "basic-memory", "plain")


def _store_at(place: Path, name: str, assumed: str = "") -> Iterator[tuple[Layout, str]]:
    """The store that its content shows; or, if there is markdown, one of the `assumed` layout."""
    if not os.path.isdir(place):
        return
    layout = recognise(Path(os.path.realpath(place))) if assumed != "plain" else None
    if assumed and not any(True for _ in walk(place)):
        return
    if layout or assumed:
        yield layout or LAYOUTS[assumed](place), name


def _new_place(layout: Layout, home: Path) -> Path | None:
    old = layout.name == "clawic" and any(layout.root == home.resolve() / p for p in _OLD_CLAWIC)
    return default_store(home) if old and not os.path.lexists(default_store(home)) else None


def _project_name(memory: Path, home: Path) -> str:
    """A Claude Code project's path; or, if it has gone, its slug without the home folder's part."""
    folder = projects.project_of(memory)
    if folder is None:
        return memory.parent.name.removeprefix(projects.slug_of(home)).strip("-") or "~"
    return str("~" / folder.relative_to(home) if folder.is_relative_to(home) else folder)


def _claude_folder(home: Path) -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude")


def _json(file: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
