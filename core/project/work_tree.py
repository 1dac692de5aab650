"""A project's files as they are now, without those that git ignores or that lie behind a link."""

import hashlib
import os
import stat
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from memtend.core.project.git import LARGEST_FILE_BYTES, GitError, Repository

# With no git to say what is ignored, these folders and the hidden ones are taken to be.
_GENERATED = {"node_modules", "__pycache__", "venv", "dist", "build", "target"}
_MOST_WALKED = 100_000


class WorkTree:
    """It lists the files once, on first use. Each method may raise GitError."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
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

    def fingerprint(self) -> str:
        """A value that changes with any commit, and with any edit of a file."""
        try:
            stamps = [(p, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for p, s in self.files.items()]
            is_shallow = self.repository is not None and self.repository.is_shallow()
            state = ascii((str(self.folder), self.head, is_shallow, stamps))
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

    def _is_inside(self, path: str) -> bool:
        """A commit can name any path, and one of its folders may since have become a link."""
        file = self.folder / path
        is_plain = not {"..", ".git"} & set(path.lower().split("/"))
        return is_plain and Path(os.path.realpath(file)) == self.folder.resolve() / path

    def _walk(self) -> Iterator[str]:
        count = 0
        for parent, folders, names in os.walk(self.folder):
            folders[:] = [name for name in folders if name[0] != "." and name not in _GENERATED]
            count += len(names)
            if count > _MOST_WALKED:
                raise GitError("the project is not in git, and has too many files to read")
            for name in names:
                if name[0] != ".":
                    yield Path(parent, name).relative_to(self.folder).as_posix()
