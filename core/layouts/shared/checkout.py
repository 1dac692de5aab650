"""Finding a folder's git checkout from its files alone, without starting git."""

import os
from collections.abc import Sequence
from pathlib import Path

from memtend.core.storage.folder import read_or_empty
from memtend.core.storage.spelling import real_path


def repository_root(folder: Path, markers: Sequence[str] = (".git",)) -> Path:
    """Return the top of the checkout that holds a folder, or the folder itself if none does."""
    for above in (folder, *folder.parents):
        if any(os.path.exists(above / marker) for marker in markers):
            return above
    return folder


def main_checkout(folder: Path) -> Path:
    """Like `repository_root`, but a worktree gives the checkout that it was added to.

    A worktree's `.git` is a file that reads `gitdir: MAIN/.git/worktrees/NAME`. The worktrees of a
    bare repository have no main checkout, and give the repository.
    """
    top = repository_root(folder)
    text = os.fsdecode(read_or_empty(top, ".git")).strip()  # Empty if it is a folder.
    own = top / text.removeprefix("gitdir:").strip()
    if not text.startswith("gitdir:") or own.parent.name != "worktrees" or not os.path.isdir(own):
        return top
    shared = real_path(own.parent.parent)
    return shared.parent if shared.name == ".git" else shared
