"""Paths as people write them: with `~` for the home folder."""

import os
from pathlib import Path

from memtend.core.text.encoding import well_formed


def expand_home(path: str, home: Path) -> Path:
    path = well_formed(path).replace("\0", "")
    return home / path[2:] if path == "~" or path.startswith("~/") else Path(path)


def abbreviate(path: Path, home: Path, start: Path | None = None) -> str:
    """Write a path from `start` if it lies there, else from `~`, else in full."""
    if start and path.is_relative_to(start):
        return path.relative_to(start).as_posix()
    return ("~" / path.relative_to(home)).as_posix() if path.is_relative_to(home) else str(path)


def folder_in(value: object, home: Path) -> Path | None:
    """Return the folder that a setting names, if that is absolute or starts with `~/`."""
    if not isinstance(value, str) or "\0" in value:
        return None
    folder = expand_home(value, home)
    return folder if folder.is_absolute() else None


def folder_from_environment(name: str, home: Path) -> Path | None:
    value = os.environ.get(name)
    return (folder_in(value, home) or Path(value).absolute()) if value else None


def current_folder() -> Path:
    """Where we were started, or the home folder if that has been deleted since."""
    try:
        return Path.cwd()
    except FileNotFoundError:
        return Path.home()
