"""Which project a store is about."""

import os
from pathlib import Path

from memtend.core.layouts.base import Layout
from memtend.core.layouts.shared.checkout import main_checkout, repository_root
from memtend.core.storage.home_paths import current_folder
from memtend.core.storage.spelling import real_path

_AGENT_FOLDERS = (".agents", ".claude", ".serena", ".crux", ".cursor")


def project_of(layout: Layout, user: Path) -> Path | None:
    """Find the project that the store is in, or that its agent keeps it for.

    The home folder is not a project, and neither is an agent's own folder in it.
    """
    own = layout.project()
    if own and not real_path(user).is_relative_to(own):
        return own
    return project_around(layout.root, user)


def checkout_of(layout: Layout, user: Path) -> Path | None:
    """Find the project's files: the worktree that we are in, if it shares the project's store."""
    project = project_of(layout, user)
    if (
        project
        and not layout.root.is_relative_to(project)
        and main_checkout(current_folder()) == project
    ):
        return repository_root(current_folder())
    return project


def project_around(root: Path, user: Path) -> Path | None:
    """Find the project that a store lies in."""
    home = real_path(user)
    for folder in (root, *root.parents):
        if home.is_relative_to(folder) or (folder.parent == home and folder.name[:1] == "."):
            break
        # A store that is a repository of its own is synced by git, and is not thereby a project.
        markers = _AGENT_FOLDERS if folder == root else (*_AGENT_FOLDERS, ".git")
        if any(os.path.exists(folder / marker) for marker in markers):
            return folder
    return None


def folder_to_compare(layout: Layout, user: Path) -> Path | None:
    """Find the folder whose files and history can show that a memory is out of date.

    It is the project, or else the store's own repository, where an agent may also keep its code.
    """
    is_repository = os.path.lexists(layout.root / ".git") and layout.root != real_path(user)
    return checkout_of(layout, user) or (layout.root if is_repository else None)
