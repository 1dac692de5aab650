"""What a project has now, and what its commits did, as far as it concerns some given words."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from time import time
from typing import NamedTuple

from memtend.core.project.git import LARGEST_FILE_BYTES, GitError, matches_blob
from memtend.core.project.patches import Commit, Patch
from memtend.core.project.words import code_words, is_code, is_manifest
from memtend.core.project.work_tree import WorkTree
from memtend.core.threads import start_detached

MOST_COMMITS = 3000
MOST_HOLDERS = 20  # Of a word that more files have, only one more than this is listed.
_MOST_UNCOMMITTED = 100  # Files. Each takes a process to read.


class FileChange(NamedTuple):
    """A Patch, with only what is needed later. Words are the wanted ones, and only in code."""

    old_path: str
    path: str
    new_words: set[bytes]  # Those that it added, and did not also remove.
    removed_words: set[bytes]
    removed: bytes  # The lines, if they hold such a word.
    added: bytes
    is_code: bool = True


class PastCommit(NamedTuple):
    """A commit. `number` counts back from the newest, which is 0."""

    number: int
    commit: Commit
    changes: list[FileChange]

    @property
    def changes_code(self) -> bool:
        """Whether it is work on the project, and not only on its prose or dependencies."""
        return any(one.is_code and not is_manifest(one.path) for one in self.changes)


class ProjectHistory:
    """One reading of a project. It never raises: `unknown` says what could not be read."""

    def __init__(self, tree: WorkTree, wanted: set[bytes], store: str | None) -> None:
        """`store` is the store's folder, if it lies within the project. It is no evidence."""
        self.tree, self._wanted, self._store = tree, wanted, store
        self.unknown = ""  # A clause.
        self.commits: list[PastCommit] = []
        self.holders: dict[bytes, list[str]] = defaultdict(list)  # The code files with each word.
        self._uncommitted: list[str] = []
        try:
            self._read()
        except GitError as error:
            self.unknown = str(error)

    def is_in_store(self, path: str) -> bool:
        return bool(self._store) and path.startswith(f"{self._store}/")

    @cached_property
    def numbers(self) -> dict[str, int]:
        """Each commit's number, by its id."""
        return {past.commit.id: past.number for past in self.commits}

    @cached_property
    def removals(self) -> dict[bytes, list[tuple[PastCommit, FileChange]]]:
        """The changes that removed a line with each word, newest first."""
        found = defaultdict(list)
        for past in self.commits:
            for change in past.changes:
                for word in change.removed_words:
                    found[word].append((past, change))
        return dict(found)

    @cached_property
    def additions(self) -> dict[bytes, list[tuple[PastCommit, FileChange]]]:
        """The changes that brought each word into a file, newest first."""
        found = defaultdict(list)
        for past in self.commits:
            for change in past.changes:
                for word in change.new_words:
                    found[word].append((past, change))
        return dict(found)

    @cached_property
    def creations(self) -> dict[str, PastCommit]:
        """The commit that made each file. Those of the first commit are not listed."""
        made = ((c.path, past) for past in self.commits for c in past.changes if not c.old_path)
        return dict(made)

    def _read(self) -> None:
        repository = self.tree.repository
        problem = self._why_no_history()
        reading = (
            None if problem else start_detached(self._read_commits)
        )  # Git works while we read.
        self._read_files()
        if reading is None or repository is None:
            raise GitError(problem)
        commits = reading.result()
        if changes := [self._reduced(patch) for patch in self._uncommitted_patches()]:
            commits.insert(0, (Commit("", int(time()), ""), changes))
        self.commits = [PastCommit(number, *commit) for number, commit in enumerate(commits)]
        if len(commits) >= MOST_COMMITS:
            raise GitError(f"only the latest {MOST_COMMITS:,} commits are read")
        if repository.is_shallow():
            raise GitError("this shallow clone lacks the older commits")

    def _why_no_history(self) -> str:
        if self.tree.repository is None:
            return "the project is not in git"
        if self.tree.head is None:
            return "the git repository has no commits yet"
        return "this sparse checkout leaves files out" if self.tree.repository.is_sparse() else ""

    def _read_files(self) -> None:
        committed, uncommon = self.tree.committed, set(self._wanted)
        for path in self.tree.files:
            data = self.tree.read(path) if self._counts(path) else None
            if data is None or b"\0" in data[:8000]:
                continue
            for word in code_words(data) & uncommon:
                self.holders[word].append(path)
                if len(self.holders[word]) > MOST_HOLDERS:
                    uncommon.remove(word)
            if path in committed and not matches_blob(data, committed[path]):
                self._uncommitted.append(path)

    def _read_commits(self) -> list[tuple[Commit, list[FileChange]]]:
        assert self.tree.repository is not None
        commits: list[tuple[Commit, list[FileChange]]] = []
        for part in self.tree.repository.history(MOST_COMMITS, from_first=False):
            if isinstance(part, Commit):
                commits.append((part, []))
            elif not self.is_in_store(part.path or part.old_path):
                commits[-1][1].append(self._reduced(part))
        return commits

    def _uncommitted_patches(self) -> Iterator[Patch]:
        tree, repository = self.tree, self.tree.repository
        assert repository is not None
        deleted = [p for p in tree.committed if p not in tree.files and not self.is_in_store(p)]
        for count, path in enumerate([*self._uncommitted, *deleted]):
            old: set[bytes] = set()
            if count < _MOST_UNCOMMITTED and self._counts(path):
                try:
                    old = set(
                        repository.read_blob(tree.committed[path], LARGEST_FILE_BYTES).splitlines()
                    )
                except GitError:
                    continue
            new = set((tree.read(path) or b"").splitlines()) if old else set()
            now = path if path in tree.files else ""
            yield Patch(path, now, sorted(new - old), sorted(old - new))

    def _reduced(self, patch: Patch) -> FileChange:
        if not self._counts(patch.path or patch.old_path):
            return FileChange(patch.old_path, patch.path, set(), set(), b"", b"", is_code=False)
        added, removed = b"\n".join(patch.added), b"\n".join(patch.removed)
        removed_words = code_words(removed) & self._wanted
        new_words = (code_words(added) & self._wanted) - removed_words
        if not removed_words:
            added = removed = b""
        return FileChange(patch.old_path, patch.path, new_words, removed_words, removed, added)

    def _counts(self, path: str) -> bool:
        return is_code(path) and not self.is_in_store(path)
