"""Reading a store's folder: which files it has, and their bytes, within our limits."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from memtend.core.errors import MemtendError, NotFound, Unreadable, cause
from memtend.core.text.names import is_markdown

MAX_FILE_BYTES = 8 * 1024 * 1024
MAX_FILES = 250_000

FOREIGN = frozenset(
    ".git .hg .jj .svn node_modules .venv venv .tox __pycache__ site-packages .mypy_cache "  # noqa: SIM905
    ".pytest_cache .ruff_cache".split()
)
_HOUSEKEEPING = frozenset((".obsidian", ".trash", ".memtend", ".stversions", ".dropbox.cache"))
_LITTER = ("._", ".#")
# Without O_NONBLOCK, opening a FIFO would wait for a writer for ever.
_READING = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def walk(
    root: Path,
    scope: Sequence[str] = ("",),
    *,
    everything: bool = False,
    skipped: Sequence[str] = (),
    passed_by: list[str] | None = None,
) -> Iterator[tuple[str, os.stat_result | str]]:
    """The markdown files under the `scope` paths, each with its status or why it has none.

    With `everything`, all files, in trash and settings folders too. `skipped` has the paths of
    more folders to leave out. Each folder that is skipped on purpose is added to `passed_by`.
    """
    if not root.is_dir():
        raise NotFound(f"The store's folder {root} is gone.", "Put it back, or open another.")
    skipped_names = FOREIGN if everything else FOREIGN | _HOUSEKEEPING
    passed_by = [] if passed_by is None else passed_by
    folders, count = [], 0
    for path in scope:
        if (root / path).is_dir():
            folders.append(path and f"{path}/")
        elif os.path.lexists(root / path) and (everything or is_markdown(path)):
            yield path, status(root / path)
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(root / folder) as listing:
                entries = list(listing)
        except OSError as error:
            yield folder or "./", f"The folder cannot be read: {cause(error)}."
            continue
        if folder and any(entry.name == "pyvenv.cfg" for entry in entries):
            passed_by.append(folder)
            continue
        for entry in entries:
            name = entry.name
            if entry.is_dir(follow_symlinks=False):
                if name not in skipped_names and folder + name not in skipped:
                    folders.append(f"{folder}{name}/")
                else:
                    passed_by.append(f"{folder}{name}/")
            elif everything or (is_markdown(name) and not name.startswith(_LITTER)):
                count += 1
                yield folder + name, status(entry)
            elif entry.is_symlink() and name not in skipped_names and os.path.isdir(entry.path):
                yield f"{folder}{name}/", "It is a link to a folder, and is not followed."
        if count > MAX_FILES:
            message = f"{root} holds more than the limit of {MAX_FILES:,} files."
            raise MemtendError(message, "Open a folder inside it.")


def is_hidden(path: str) -> bool:
    """Whether a sweep passes this file by."""
    *folders, name = path.split("/")
    return name.startswith(_LITTER) or not _HOUSEKEEPING.isdisjoint(folders)


def status(file: Path | os.DirEntry[str]) -> os.stat_result | str:
    try:
        return file.stat()
    except OSError as error:
        dangling = isinstance(error, FileNotFoundError) and file.is_symlink()
        return "It is a link to nothing." if dangling else f"It cannot be read: {cause(error)}."


def read(root: Path, path: str, limit: int | None = MAX_FILE_BYTES) -> bytes | None:
    """A file's bytes, or None if there is no such file. A bad file is never taken for empty."""
    try:
        descriptor = os.open(os.path.join(root, path), _READING)
        try:
            found = os.fstat(descriptor)
            if not stat.S_ISREG(found.st_mode):
                raise Unreadable(f"{path} is not a regular file.")
            if limit is not None and found.st_size > limit:
                raise Unreadable(f"{path} is over the limit of {limit // 2**20} MB for one file.")
            chunks = [os.read(descriptor, found.st_size + 1)]
            while chunks[-1]:  # It may have grown.
                chunks.append(os.read(descriptor, 65536))
            return chunks[0] if len(chunks) <= 2 else b"".join(chunks)
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError):
        if os.path.islink(root / path):
            raise Unreadable(f"{path} is a link to nothing.") from None
        return None
    except OSError as error:
        raise Unreadable(f"{path} cannot be read: {cause(error)}.") from None
    except ValueError:  # A NUL in the name.
        return None


def require_inside(root: Path, path: str) -> None:
    """Refuse a path that leaves the store, by its name or through a linked folder."""
    try:
        inside = Path(os.path.realpath((root / path).parent)).is_relative_to(root)
    except ValueError:
        inside = False
    if not inside or any(part in ("", ".", "..") or part in FOREIGN for part in path.split("/")):
        raise MemtendError(f"{path} is outside the store.", "Give a path from the store's root.")


def read_or_empty(root: Path, path: str) -> bytes:
    """For a file that only gives hints, where a bad one counts as none."""
    try:
        return read(root, path) or b""
    except Unreadable:
        return b""
