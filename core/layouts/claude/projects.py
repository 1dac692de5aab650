"""Where Claude Code keeps memory. A project's folder is named by a slug of its path."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from memtend.core.layouts.parts.files import Location


def slug_of(path: Path | str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(path))


def memory_of(project: Path, home: Path) -> Path:
    return _claude_folder(home) / "projects" / slug_of(project) / "memory"


def user_locations(home: Path) -> Iterator[Location]:
    """The memory of each project and agent, and the folder that the settings may name."""
    claude = _claude_folder(home)
    for folder in sorted(claude.glob("projects/*/memory")):
        yield Location(folder, f"Claude Code: {_project_name(folder, home)}", assumed=True)
    for folder in sorted(claude.glob("agent-memory/*")):
        yield Location(folder, f"Claude Code agent: {folder.name}", assumed=True)
    try:
        moved = json.loads((claude / "settings.json").read_bytes())["autoMemoryDirectory"]
    except (OSError, ValueError, TypeError, KeyError):
        return
    if isinstance(moved, str):
        yield Location(home / moved.removeprefix("~/"), "Claude Code", assumed=True)


def project_of(memory: Path) -> Path | None:
    """The project of `projects/SLUG/memory`.

    A slug cannot be reversed, so we look for the folder that gives it.
    """
    top, slug = Path(memory.anchor), memory.parent.name
    if memory.parent.parent.name != "projects" or not slug.startswith(slug_of(top)):
        return None
    return _find_folder_by_slug(top, slug.removeprefix(slug_of(top)))


def _find_folder_by_slug(folder: Path, rest: str) -> Path | None:
    if not rest:
        return folder
    try:
        names = sorted(os.listdir(folder), key=len, reverse=True)
    except OSError:
        return None
    fits = (name for name in names if f"{rest}-".startswith(f"{slug_of(name)}-"))
    found = (_find_folder_by_slug(folder / name, rest[len(slug_of(name)) + 1 :]) for name in fits)
    return next(filter(None, found), None)


def _project_name(memory: Path, home: Path) -> str:
    """The project's path; or, if it has gone, its slug without the home folder's part."""
    folder = project_of(memory)
    if folder is None:
        return memory.parent.name.removeprefix(slug_of(home)).strip("-") or "~"
    return str("~" / folder.relative_to(home) if folder.is_relative_to(home) else folder)


def _claude_folder(home: Path) -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude")
