"""Claude Code names a project's folder of memory by a slug of the project's path."""

import os
import re
from pathlib import Path


def slug_of(path: Path | str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(path))


def project_of(memory: Path) -> Path | None:
    """The project of `projects/SLUG/memory`.

    A slug cannot be reversed, so we look for the folder that gives it.
    """
    top, slug = Path(memory.anchor), memory.parent.name
    if memory.parent.parent.name != "projects" or not slug.startswith(slug_of(top)):
        return None
    return _unslugged(top, slug.removeprefix(slug_of(top)))


def _unslugged(folder: Path, rest: str) -> Path | None:
    if not rest:
        return folder
    try:
        names = sorted(os.listdir(folder), key=len, reverse=True)
    except OSError:
        return None
    fits = (name for name in names if f"{rest}-".startswith(f"{slug_of(name)}-"))
    found = (_unslugged(folder / name, rest[len(slug_of(name)) + 1 :]) for name in fits)
    return next(filter(None, found), None)
