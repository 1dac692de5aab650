"""The folders above and below the one in which an agent is started."""

import os
import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtend.core.errors import Unreadable
from memtend.core.layouts.shared.checkout import repository_root
from memtend.core.storage.folder import FOREIGN, read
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


def folders_below(folder: Path) -> Iterator[Path]:
    """Yield subfolders, the nearest first, but no hidden, vendored, ignored or linked one."""
    ignored = _gitignore_of(folder)
    waiting, count = deque([folder]), 0
    while waiting:
        for entry in entries_of(waiting.popleft()):
            name = entry.name
            if not entry.is_dir(follow_symlinks=False) or name[0] == "." or name in _NOT_OURS:
                continue
            if ignored and ignored.match_file(f"{Path(entry.path).relative_to(folder)}/"):
                continue
            count += 1
            if count > MOST_FOLDERS:
                return
            waiting.append(Path(entry.path))
            yield waiting[-1]


def entries_of(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as listing:
            return sorted(listing, key=lambda entry: entry.name)
    except OSError:
        return []


def _gitignore_of(folder: Path) -> "GitIgnoreSpec | None":
    try:
        lines = decode(read(folder, ".gitignore") or b"").splitlines()
    except Unreadable:
        return None
    if not lines:
        return None
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines:
        with suppress(ValueError, re.error):  # Git too passes over a line that is no pattern.
            patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)
