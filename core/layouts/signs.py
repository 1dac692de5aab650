"""Helpers for telling from a folder whose store it is, without loading any layout."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

from memtend.core.text.encoding import decode

OUR_FOLDERS = ("inbox", "archive")


def root_by(is_root: Callable[[Path], bool], folder: Path) -> Path | None:
    """A `find_root`, given a test of the root itself. It knows the inbox and the archive too."""
    if folder.name in OUR_FOLDERS and is_root(folder.parent):
        return folder.parent
    return folder if is_root(folder) else None


def opening(file: Path) -> str:
    """Read the start of a file: enough to tell its format."""
    try:
        if file.is_file():
            with file.open("rb") as stream:
                return decode(stream.read(8192)).lstrip()
    except OSError:
        pass
    return ""


def has_keys(folder: Path, *keys: str) -> bool:
    """Whether one of the first few files here has frontmatter with these keys."""
    texts = map(opening, islice(folder.glob("*.md"), 12))
    fronts = (text.split("---")[1] for text in texts if text.startswith("---"))
    return any(all(f"\n{key}:" in front for key in keys) for front in fronts)
