"""What memtend asks of a git repository. `git_process.py` says which commands are safe."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import IO

from memtend.core.project.git_process import CANNOT_READ, GitError, run_git
from memtend.core.project.patches import FORMAT, Commit, Patch, read_patches

LARGEST_FILE_BYTES = 1024 * 1024  # A larger one has no lines in `history`.

_DIFF_TREE = (
    *("diff-tree", "--stdin", "-r"),
    *("--no-textconv", "--no-ext-diff", "--submodule=short"),
)
_CONVERTING_ATTRIBUTES = ("filter", "ident", "working-tree-encoding")
_CANNOT_OPEN = "git cannot open the repository, which may be damaged or belong to another user"
_MOST_LACKING = 100
_PIECE_BYTES, _OVERLAP_BYTES = 256 * 1024, 4096


class Repository:
    """A git repository, seen from one folder of its work tree. Paths are from that folder.

    Each method that asks git raises GitError if the answer is unknown.
    """

    def __init__(self, top: Path, folder: Path) -> None:
        self.top = top
        self._prefix = "".join(f"{part}/" for part in folder.relative_to(top).parts)
        self._pathspec = f":(literal){self._prefix or '.'}"
        self._relative = (f"--relative={self._prefix}",) if self._prefix else ()

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        """Find the nearest `.git` at or above a folder. None if there is none.

        Git's own search is not used: it would take a tracked folder for a git directory.
        """
        for top in (folder, *folder.parents):
            if os.path.lexists(top / ".git"):
                return cls(top, folder)
        return None

    @classmethod
    def record(cls, folder: Path, message: str, time: int) -> None:
        """Commit all the files of a scratch folder that we have made ourselves, as for the demo."""
        repository = cls(folder, folder)
        if not (folder / ".git").exists():
            repository._output(f"--git-dir={folder / '.git'}", "init", "--template=")
            repository._output("symbolic-ref", "HEAD", "refs/heads/main")
        head, said = repository.head(), message.encode()
        script = b"commit refs/heads/main\ncommitter Demo <demo@example.org> %d +0000\n" % time
        script += b"data %d\n%b\n" % (len(said), said)
        script += b"from %b\ndeleteall\n" % head.encode() if head else b""
        for path in sorted(repository.files_not_ignored()):
            data = (folder / path).read_bytes()
            script += b"M 644 inline %b\ndata %d\n%b\n" % (path.encode(), len(data), data)
        repository._output("-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", given=script)

    def is_shallow(self) -> bool:
        """Whether the clone lacks the older commits."""
        answer = self._output("rev-parse", "--is-shallow-repository", failure=_CANNOT_OPEN)
        return answer.strip() == b"true"

    def is_sparse(self) -> bool:
        """Whether tracked files may have been left out of the work tree on purpose."""
        answer = self._output("config", "--type=bool", "--default=false", "core.sparseCheckout")
        return answer.strip() == b"true"

    def head(self) -> str | None:
        """The commit that is checked out. None before the first commit."""
        answer = self._output("rev-parse", "--revs-only", "HEAD", failure=_CANNOT_OPEN)
        return answer.decode().strip() or None

    def last_commit_before(self, day: date) -> str | None:
        """The latest commit up to this day that changed the folder, on the current branch."""
        answer = self._output(
            "rev-list", "-1", f"--before={day}T00:00:00", "HEAD", "--", self._pathspec
        )
        return answer.decode().strip() or None

    def files_at(self, commit: str) -> dict[str, str]:
        """The blob id of each file in the folder at a commit, without links and submodules."""
        files = {}
        for row in _split(self._output("ls-tree", "-r", "-z", commit, "--", self._pathspec)):
            details, _, path = row.partition("\t")
            mode, _, blob_id = details.split()
            if mode.startswith("100"):
                files[path.removeprefix(self._prefix)] = blob_id
        return files

    def read_blob(self, blob_id: str, limit: int) -> bytes:
        """A file's bytes as they were committed. More than `limit` bytes is a GitError."""
        with run_git(self.top, "cat-file", "blob", blob_id) as output:
            data = output.read(limit + 1)
            if len(data) > limit:
                raise GitError("an old version is too large to read")
        return data

    def files_not_ignored(self) -> set[str]:
        """The files now in the folder that no ignore rule covers, whether tracked or not."""
        words = ("ls-files", "--others", "--exclude-standard", "-z", "--", self._pathspec)
        return {path.removeprefix(self._prefix) for path in _split(self._output(*words))}

    def ignored(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that an ignore rule covers, whether or not they exist."""
        words = ("check-ignore", "--no-index", "--stdin", "-z")
        asked = os.fsencode("".join(f"./{self._prefix}{path}\0" for path in paths))
        with run_git(self.top, *words, given=asked, statuses=(0, 1)) as output:
            listed = _split(output.read())
        return {path.removeprefix(f"./{self._prefix}") for path in listed}

    def submodules_at(self, commit: str) -> list[str]:
        rows = _split(self._output("ls-tree", "-r", "-d", "-z", commit, "--", self._pathspec))
        paths = (row.partition("\t")[2] for row in rows if row.startswith("160000"))
        return [path.removeprefix(self._prefix) for path in paths]

    def converted_files(self, paths: Iterable[str]) -> set[str]:
        """Those of the paths that git converts on checkout, as git-crypt and Git LFS have it do.

        Their blobs cannot be compared with the work tree without running the converter.
        """
        words = ("check-attr", "--stdin", "-z", *_CONVERTING_ATTRIBUTES)
        asked = os.fsencode("".join(f"{self._prefix}{path}\0" for path in paths))
        fields = _split(self._output(*words, given=asked))
        converted = set()
        for path, value in zip(fields[0::3], fields[2::3], strict=True):
            if value not in ("unspecified", "unset"):
                converted.add(path.removeprefix(self._prefix))
        return converted

    def count_commits_since(self, day: date) -> Counter[str]:
        """How many commits of the current branch have changed each file since this day."""
        since = f"--since={day}T00:00:00"
        commits = self._output("rev-list", since, "HEAD", "--", self._pathspec)
        options = ("--root", "--no-commit-id", "--name-only", "-z", "--", self._pathspec)
        listed = self._output(*_DIFF_TREE, *options, given=commits)
        return Counter(path.removeprefix(self._prefix) for path in _split(listed))

    def history(self, most: int, *, only: str = "") -> Iterator[Commit | Patch]:
        """Yield the latest commits of the branch, newest first, each followed by its patches.

        The patches are those of the folder, and a merge has none. A few files whose old versions
        this clone lacks, as with large binaries, are left out. With `only`, it is the history
        of that one file.
        """
        if only:
            file = f":(literal){self._prefix}{only}"
            return self._diff_commits(most, ("--root", "-U0", "--no-prefix", "--", file), file)
        return self._patches(most, "--root", "-M", "-l300")

    def removals(self, most: int, passed_over: Iterable[str]) -> Iterator[Commit | Patch]:
        """Like `history`, but only for changed and deleted files that match none of these globs.

        A file that was renamed counts as deleted.
        """
        excluded = [f":(exclude,icase){glob}" for glob in passed_over]
        return self._patches(most, "--no-renames", "--diff-filter=MD", excluded=excluded)

    def renames(self, commit: str) -> dict[str, str]:
        """The new path of each file that a commit renamed, even with changes, by its old one."""
        options = ("--raw", "--no-abbrev", "-M", "-l1000", "--diff-filter=R")
        words = (*_DIFF_TREE, *options, *self._relative)
        parts = self._read_patches(*words, commits=f"{commit}\n".encode())
        return {one.old_path: one.path for one in parts if isinstance(one, Patch)}

    def changed_paths(self, most: int) -> Iterator[Commit | Patch]:
        """Like `history`, without the lines. It reads no blob, so a partial clone can answer."""
        return self._diff_commits(
            most, ("--root", "--raw", "--no-abbrev", "-M100%", "--", self._pathspec)
        )

    def commit(self, name: str) -> Commit | None:
        """The commit whose id starts with these hex digits, if there is exactly one."""
        if not re.fullmatch("[0-9a-fA-F]{4,64}", name):
            return None
        found = self._output("rev-parse", f"--disambiguate={name}", failure=_CANNOT_OPEN).split()
        asked = b"".join(id + b"\n" for id in found)
        kinds = self._output("cat-file", "--batch-check=%(objecttype)", given=asked).split()
        ids = [id for id, kind in zip(found, kinds, strict=True) if kind == b"commit"]
        if len(ids) != 1:
            return None
        words = (*_DIFF_TREE, "--always", "--no-patch", f"--format={FORMAT}")
        parts = list(self._read_patches(*words, commits=ids[0] + b"\n"))
        return next(one for one in parts if isinstance(one, Commit))

    def commit_texts(self, suffixes: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Yield (commit id, text) for each commit's message, paths and changed lines.

        It covers every branch; and the folder's files, and those elsewhere whose names have one of
        the `suffixes`. A large commit comes in several pieces, which overlap.
        """
        paths = (self._pathspec, *(f":(icase)*{suffix}" for suffix in suffixes))
        marker = os.urandom(16).hex()  # No commit can hold it.
        options = ("--root", "--always", f"--format={marker}%H%n%B", "--cc", "-U0", "-M", "--text")
        commits = self._output("rev-list", "--all")
        with run_git(self.top, *_DIFF_TREE, *options, "--", *paths, given=commits) as output:
            for commit, piece in _pieces_by_commit(output, marker.encode()):
                # Without its NULs, the ASCII in a UTF-16 file reads as text.
                yield commit, piece.replace(b"\0", b"").decode(errors="replace")

    def _patches(
        self, most: int, *options: str, excluded: Iterable[str] = ()
    ) -> Iterator[Commit | Patch]:
        words = (*options, "-U0", "--no-prefix", "--", self._pathspec, *excluded)
        try:
            return iter(list(self._diff_commits(most, words)))
        except GitError:
            lacking = self._paths_with_missing_blobs(most)
            if not 0 < len(lacking) <= _MOST_LACKING:
                raise
        absent = (f":(exclude,literal){self._prefix}{path}" for path in sorted(lacking))
        return self._diff_commits(most, (*words, *absent))

    def _diff_commits(
        self, most: int, options: Iterable[str], pathspec: str = ""
    ) -> Iterator[Commit | Patch]:
        # For the whole repository, merges and empty commits count too: they may close an issue.
        paths = ("--", pathspec or self._pathspec) if pathspec or self._prefix else ()
        largest = ("-c", f"core.bigFileThreshold={LARGEST_FILE_BYTES}")
        words = (*largest, *_DIFF_TREE, "--always", f"--format={FORMAT}", *self._relative, *options)
        commits = self._output("rev-list", f"--max-count={most}", "--date-order", "HEAD", *paths)
        yield from self._read_patches(*words, commits=commits)

    def _paths_with_missing_blobs(self, most: int) -> set[str]:
        words = ("rev-list", "--objects", "--quiet", "--missing=print", f"--max-count={most + 1}")
        missing = {id.lstrip("?") for id in self._output(*words, "HEAD").decode().split()}
        paths = set()
        for patch in self.changed_paths(most) if missing else ():
            if isinstance(patch, Patch) and not missing.isdisjoint(patch.blob_ids):
                paths.add(patch.path or patch.old_path)
        return paths

    def _read_patches(self, *words: str, commits: bytes) -> Iterator[Commit | Patch]:
        with run_git(self.top, *words, given=commits) as output:
            yield from read_patches(output)

    def _output(self, *words: str, given: bytes = b"", failure: str = CANNOT_READ) -> bytes:
        with run_git(self.top, *words, given=given, failure=failure) as output:
            return output.read()


def matches_blob(data: bytes, blob_id: str) -> bool:
    """Whether a file of the work tree is this blob, as it is or with git's change of line ends."""
    algorithm = "sha1" if len(blob_id) == 40 else "sha256"
    for content in (data, data.replace(b"\r\n", b"\n")):
        blob = b"blob %d\0" % len(content) + content
        if hashlib.new(algorithm, blob, usedforsecurity=False).hexdigest() == blob_id:
            return True
    return False


def _split(output: bytes) -> list[str]:
    """The fields of an output in which each one ends with a NUL."""
    return os.fsdecode(output).split("\0")[:-1]


def _pieces_by_commit(patches: IO[bytes], marker: bytes) -> Iterator[tuple[str, bytes]]:
    """Cut a stream of patches into pieces of bounded size, without the marks of the diff."""
    commit, piece = "", bytearray()
    at_line_start = True
    while line := patches.readline(_PIECE_BYTES):
        if line.startswith(marker):
            if commit:
                yield commit, bytes(piece)
            commit, piece = line.removeprefix(marker).decode().strip(), bytearray()
        elif at_line_start and line.startswith((b"+", b"-")):
            piece += line[1:]
        elif not (at_line_start and line.startswith(b"@@")):  # That quotes an unchanged line.
            piece += line
        at_line_start = line.endswith(b"\n")
        if len(piece) >= _PIECE_BYTES:
            yield commit, bytes(piece)
            del piece[:-_OVERLAP_BYTES]
    if commit:
        yield commit, bytes(piece)
