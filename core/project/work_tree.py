"""A project's files as they are now, without those that git ignores or that lie behind a link."""

import hashlib
import os
import posixpath
import stat
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from memtend.core.project.git import LARGEST_FILE_BYTES, Repository
from memtend.core.project.git_process import GitError
from memtend.core.project.words import is_binary, is_code
from memtend.core.text.names import is_at_or_under

# With no git to say what is ignored, these folders and the hidden ones are taken to be.
_GENERATED = {"node_modules", "__pycache__", "venv", "dist", "build", "target"}
_MOST_WALKED = 100_000


class WorkTree:
    """It lists the files once, on first use. Each method may raise GitError."""

    def __init__(self, folder: Path, store: Path | None = None) -> None:
        """The files of the `store`, where it lies within the project, are no code."""
        self.folder = folder
        is_inside = store is not None and folder in store.parents
        self._store = f"{store.relative_to(folder).as_posix()}/" if store and is_inside else None
        self.repository = Repository.around(folder)

    @cached_property
    def head(self) -> str | None:
        return self.repository.head() if self.repository else None

    @cached_property
    def committed(self) -> dict[str, str]:
        """The blob id of each file of the last commit."""
        return self.repository.files_at(self.head) if self.repository and self.head else {}

    @cached_property
    def files(self) -> dict[str, os.stat_result]:
        """Each regular file, by its path from the project's folder."""
        if self.repository:
            paths = self.repository.files_not_ignored()
            paths |= set(filter(self._is_inside, self.committed.keys() - paths))
        else:
            paths = set(self._walk())
        found = {}
        for path in sorted(paths):
            try:
                status = os.lstat(f"{self.folder}/{path}")
            except OSError:
                continue
            if stat.S_ISREG(status.st_mode):
                found[path] = status
        return found

    @cached_property
    def is_shallow(self) -> bool:
        return self.repository is not None and self.repository.is_shallow()

    @cached_property
    def code(self) -> dict[str, bytes]:
        """The bytes of each file of source or configuration, read once."""
        found = {}
        for path in filter(self.is_code, self.files):
            data = self.read(path)
            if data is not None and not is_binary(data):
                found[path] = data
        return found

    @cached_property
    def submodules(self) -> dict[str, "WorkTree | None"]:
        """Each submodule by its path, with its files if it is checked out."""
        if not (self.repository and self.head and (self.repository.top / ".gitmodules").exists()):
            return {}
        found: dict[str, WorkTree | None] = {}
        for path in self.repository.submodules_at(self.head):
            is_there = self._is_inside(path) and os.path.lexists(self.folder / path / ".git")
            found[path] = WorkTree(self.folder / path) if is_there else None
        return found

    def has_left_out(self, path: str) -> bool:
        """Whether a sparse checkout may be why a committed file or folder is not on this disk."""
        is_committed = any(is_at_or_under(other, path) for other in self.committed)
        return is_committed and self.repository is not None and self.repository.is_sparse()

    def is_in_store(self, path: str) -> bool:
        return self._store is not None and path.startswith(self._store)

    def is_code(self, path: str) -> bool:
        return is_code(path) and not self.is_in_store(path)

    def ignored(self, paths: Collection[str]) -> set[str]:
        """Those of the paths that git ignores, as a file or as a folder."""
        if not (self.repository and paths):
            return set()
        # Git stops at a path that leads through a link.
        folders = set(filter(self._is_inside, {posixpath.dirname(path) for path in paths}))
        paths = [path for path in paths if posixpath.dirname(path) in folders]
        asked = [*paths, *(f"{path}/" for path in paths if "." not in posixpath.basename(path))]
        return {path.rstrip("/") for path in self.repository.ignored(asked)}

    def fingerprint(self) -> str:
        """A value that changes with any commit, and with any edit of a file."""
        try:
            inner = [tree and tree.fingerprint() for tree in self.submodules.values()]
            stamps = [(p, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for p, s in self.files.items()]
            state = ascii((str(self.folder), self.head, self.is_shallow, inner, stamps))
        except GitError as error:
            state = str(error)
        return hashlib.sha256(state.encode()).hexdigest()

    def read(self, path: str, limit: int = LARGEST_FILE_BYTES) -> bytes | None:
        """The bytes of one of `files`. None if it is not one, is too large, or cannot be read."""
        if path not in self.files or self.files[path].st_size > limit:
            return None
        try:
            with open(f"{self.folder}/{path}", "rb") as file:
                return file.read(limit)
        except OSError:
            return None

    def is_as_listed(self, path: str) -> bool:
        """Whether one of `files` has not been written since."""
        try:
            return os.lstat(self.folder / path).st_mtime_ns == self.files[path].st_mtime_ns
        except OSError:
            return False

    def read_ignored(self, path: str, limit: int) -> bytes:
        """The bytes of a file that git ignores, only to search them. Nothing of it may be shown."""
        file = self.folder / path
        try:
            return file.read_bytes() if file.is_file() and file.stat().st_size <= limit else b""
        except OSError:
            return b""

    def _is_inside(self, path: str) -> bool:
        """A commit can name any path, and one of its folders may since have become a link."""
        file = self.folder / path
        is_plain = not {"..", ".git"} & set(path.lower().split("/"))
        return is_plain and Path(os.path.realpath(file)) == self.folder.resolve() / path

    def _walk(self) -> Iterator[str]:
        count = 0
        for parent, folders, names in os.walk(self.folder):
            folders[:] = [name for name in folders if name[0] != "." and name not in _GENERATED]
            for name in [name for name in folders if os.path.lexists(f"{parent}/{name}/.git")]:
                folders.remove(name)  # A repository inside it knows what it ignores.
                inner = Path(parent, name)
                files = () if inner.is_symlink() else WorkTree(inner).files
                yield from ((inner / path).relative_to(self.folder).as_posix() for path in files)
            count += len(names)
            if count > _MOST_WALKED:
                raise GitError("the project is not in git, and has too many files to read")
            for name in names:
                if name[0] != ".":
                    yield Path(parent, name).relative_to(self.folder).as_posix()
