"""What a project's commits did: which files they took away, and which lines."""

from functools import cached_property
from time import time
from typing import NamedTuple

from memtend.core.project.git import LARGEST_FILE_BYTES, Repository, matches_blob
from memtend.core.project.git_process import GitError
from memtend.core.project.patches import Commit, Patch, by_commit
from memtend.core.project.words import NO_CODE_GLOBS
from memtend.core.project.work_tree import WorkTree
from memtend.core.text.dates import day_of, spoken_day
from memtend.core.text.excerpts import excerpt
from memtend.core.threads import start_detached

MOST_COMMITS = 3000
_MOST_UNCOMMITTED = 100  # Files. Each takes a process to read.


class FileEdit(NamedTuple):
    """What one commit did to one file."""

    commit: Commit
    patch: Patch


class ProjectHistory:
    """One reading of a project's history. Git starts on it at once, while the caller goes on.

    Each property raises GitError if git cannot tell. All lists have the newest first.
    """

    def __init__(self, tree: WorkTree, repository: Repository) -> None:
        self._tree, self._repository = tree, repository
        self._now = Commit("", int(time()), "")
        self._lines = start_detached(lambda: list(repository.removals(MOST_COMMITS, NO_CODE_GLOBS)))
        self._paths = start_detached(lambda: list(repository.changed_paths(MOST_COMMITS)))
        self._renames: dict[str, dict[str, str]] = {"": {}}

    @classmethod
    def of(cls, tree: WorkTree | None) -> "ProjectHistory | None":
        """None if there is no project, or it has no commits."""
        return cls(tree, tree.repository) if tree and tree.repository and tree.head else None

    @cached_property
    def commits(self) -> list[Commit]:
        return [part for part in self._paths.result() if isinstance(part, Commit)]

    @cached_property
    def departed_files(self) -> list[FileEdit]:
        """Each time that a file was deleted or renamed, committed or not."""
        tree = self._tree
        deleted = [path for path in tree.committed if path not in tree.files]
        steps = [FileEdit(self._now, Patch(path, "")) for path in deleted]
        for step in _steps(self._paths.result()):
            if step.patch.old_path not in ("", step.patch.path):
                steps.append(step)
        return [step for step in steps if not tree.is_in_store(step.patch.old_path)]

    @cached_property
    def removed_code(self) -> list[FileEdit]:
        """Each time that a file of code lost lines, committed or not."""
        steps = [*self._uncommitted(), *_steps(self._lines.result())]
        return [
            one for one in steps if one.patch.removed and self._tree.is_code(one.patch.old_path)
        ]

    def is_after(self, commit: Commit, seconds: int, other_id: str) -> bool:
        """Whether a commit came after a moment. Two of the same second are told apart by order."""
        ids = [one.id for one in self.commits] if commit.time == seconds else []
        if commit.id in ids and other_id in ids:
            return ids.index(commit.id) < ids.index(other_id)
        return commit.time > seconds

    def new_path(self, departure: FileEdit) -> str:
        """Follow a file that left its path to where it is now. Empty if it has been deleted."""
        path = self.renamed_to(departure)
        later = self.departed_files[: self.departed_files.index(departure)]
        for step in reversed(later):
            if path and path not in self._tree.files and step.patch.old_path == path:
                path = self.renamed_to(step)
        return path if path in self._tree.files else ""

    def what_is_missing(self) -> str:
        """Say in a clause which commits could not be read, if any."""
        if len(self.commits) >= MOST_COMMITS:
            return f"only the latest {MOST_COMMITS:,} commits are read"
        return "this shallow clone lacks the older commits" if self._tree.is_shallow else ""

    def renamed_to(self, step: FileEdit) -> str:
        commit, patch = step
        if not patch.path and commit.id not in self._renames:
            try:
                self._renames[commit.id] = self._repository.renames(commit.id)
            except GitError:  # A partial clone lacks the old versions to compare.
                self._renames[commit.id] = {}
        return patch.path or self._renames[commit.id].get(patch.old_path, "")

    def _uncommitted(self) -> list[FileEdit]:
        tree, changed = self._tree, []
        for path, blob_id in tree.committed.items():
            is_edited = path in tree.code and not matches_blob(tree.code[path], blob_id)
            if is_edited or (path not in tree.files and tree.is_code(path)):
                changed.append(path)
        steps = []
        for path in changed[:_MOST_UNCOMMITTED]:
            try:
                old = self._repository.read_blob(tree.committed[path], LARGEST_FILE_BYTES)
            except GitError:
                continue
            before, after = set(old.splitlines()), set(tree.code.get(path, b"").splitlines())
            now = path if path in tree.files else ""
            patch = Patch(path, now, sorted(after - before), sorted(before - after))
            steps.append(FileEdit(self._now, patch))
        return steps


def cite(commit: Commit) -> str:
    """A commit as evidence gives it: `3f2a9c1, 2 Oct 2026: Replace ship.sh`."""
    if not commit.id:
        return "changes that are not committed yet"
    return f"{commit.id[:7]}, {spoken_day(day_of(commit.time))}: {excerpt(commit.subject, 100)}"


def _steps(parts: list[Commit | Patch]) -> list[FileEdit]:
    return [FileEdit(commit, patch) for commit, patches in by_commit(parts) for patch in patches]
