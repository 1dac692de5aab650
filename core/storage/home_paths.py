"""Paths as people write them: with `~` for the home folder."""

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
