"""The folders above and below the one in which an agent is started."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtend.core.layouts.shared.checkout import repository_root
from memtend.core.storage.folder import FOREIGN, read_or_empty
from memtend.core.text.encoding import decode

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NOT_OURS = FOREIGN | {"build", "dist", "out", "target", "third_party", "vendor"}
MOST_FOLDERS = 2_000


def folders_down(top: Path, folder: Path) -> list[Path]:
    """List the folders from `top` down to `folder`, with both."""
    return [one for one in (*reversed(folder.parents), folder) if one.is_relative_to(top)]


def boundary_of(folder: Path, home: Path) -> Path:
    """Return the folder that the instructions in `folder` may lead to without our asking.

    A repository that holds the home folder, as one of dotfiles does, is not a project.
    """
    root = repository_root(folder)
    return folder if Path(os.path.realpath(home)).is_relative_to(root) else root


def existing(folder: Path, names: Sequence[str]) -> list[Path]:
    """List those of the files that exist, each once even on a disk that ignores case."""
    found: dict[tuple[int, str], Path] = {}
    for name in names:
        try:
            found.setdefault((os.lstat(folder / name).st_ino, name.lower()), folder / name)
        except (OSError, ValueError):
            continue
    return list(found.values())


def folders_below(folder: Path) -> Iterator[tuple[Path, set[str]]]:
    """Yield subfolders, the nearest first, each with the lower-case names in it.

    Hidden, vendored, ignored and linked ones are left out.
    """
    ignored = _gitignore_of(folder)
    waiting = deque([""])
    for _ in range(MOST_FOLDERS + 1):
        if not waiting:
            return
        inner = waiting.popleft()
        if inner and ignored and ignored.match_file(inner):
            continue
        entries = entries_of(folder / inner)
        if inner:
            yield folder / inner, {entry.name.lower() for entry in entries}
        for entry in entries:
            is_ours = entry.name[0] != "." and entry.name not in _NOT_OURS
            if is_ours and entry.is_dir(follow_symlinks=False):
                waiting.append(f"{inner}{entry.name}/")


def entries_of(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            return sorted(listing, key=lambda entry: entry.name)
    except OSError:
        return []


def _gitignore_of(folder: Path) -> "GitIgnoreSpec | None":
    lines = decode(read_or_empty(folder, ".gitignore")).splitlines()
    if not lines:
        return None
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError, re.error):  # Git too passes over a line that is no pattern.
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)


def project_has(names: Sequence[str], folder: Path, home: Path) -> bool:
    """Whether one of these is in the folder, or above it within its project."""
    levels = folders_down(boundary_of(folder, home), folder)
    return any(existing(level, names) for level in levels)
