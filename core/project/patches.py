"""Reading git's stream of commits and their patches."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, NamedTuple

# The message is indented, so that none of its lines can pass for the start of a commit or a patch.
FORMAT = "commit %H %at %P%n%w(0,1,1)%B"
_START = re.compile(rb"\n(?=commit |diff --git |:)")
_ADDED, _REMOVED = re.compile(rb"\n\+(.*)"), re.compile(rb"\n-(.*)")
_CHUNK_BYTES = 4 * 1024 * 1024


class Commit(NamedTuple):
    id: str  # Empty for the changes in the work tree that are not committed.
    time: int  # When it was authored, in seconds.
    message: str
    is_first: bool = False  # It has no parent, or none that this clone holds.

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


class Patch(NamedTuple):
    """What one commit did to one file. Lines are without their marks and line ends."""

    old_path: str  # Empty if the file was added.
    path: str  # Empty if it was deleted.
    added: Sequence[bytes] = ()
    removed: Sequence[bytes] = ()
    blob_ids: Sequence[str] = ()  # Before and after. They are given only where the lines are not.


def read_patches(stream: IO[bytes]) -> Iterator[Commit | Patch]:
    """Yield each commit, and then its patches. Only a few of them are in memory at a time."""
    for part in _parts(stream):
        if part.startswith(b"commit "):
            yield _read_commit(part)
        elif part.startswith(b"diff --git "):
            yield _read_patch(part)
        elif part.startswith(b":"):
            yield _read_raw(part)


def by_commit(parts: Iterable[Commit | Patch]) -> Iterator[tuple[Commit, list[Patch]]]:
    """Put each commit together with the patches that follow it."""
    commit: Commit | None = None
    patches: list[Patch] = []
    for part in parts:
        if isinstance(part, Patch):
            patches.append(part)
            continue
        if commit:
            yield commit, patches
        commit, patches = part, []
    if commit:
        yield commit, patches


def _parts(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := stream.read(_CHUNK_BYTES):
        *whole, rest = _START.split(rest + chunk)
        yield from whole
    yield rest


def _read_commit(part: bytes) -> Commit:
    head, *lines = part.decode(errors="replace").split("\n")
    _, id, time, *parents = head.split(" ")
    message = "\n".join(line.strip() for line in lines).strip()
    return Commit(id, int(time) if time.isdigit() else 0, message, not any(parents))


def _read_patch(part: bytes) -> Patch:
    header, _, body = part.partition(b"\n@@")
    first, *fields = header.split(b"\n")
    # Unless the file was renamed, this line holds one path twice.
    twice = first.removeprefix(b"diff --git ")
    old_path = path = _read_path(twice[: len(twice) // 2])
    for field in fields:
        if field.startswith(b"rename from "):
            old_path = _read_path(field.removeprefix(b"rename from "))
        elif field.startswith(b"rename to "):
            path = _read_path(field.removeprefix(b"rename to "))
        elif field.startswith(b"new file "):
            old_path = ""
        elif field.startswith(b"deleted file "):
            path = ""
    return Patch(old_path, path, _ADDED.findall(body), _REMOVED.findall(body))


def _read_raw(part: bytes) -> Patch:
    details, *written = part.rstrip(b"\n").split(b"\t")
    _, _, old_blob, blob, status = details.decode().split()
    old_path = "" if status == "A" else _read_path(written[0])
    path = "" if status == "D" else _read_path(written[-1])
    return Patch(old_path, path, blob_ids=(old_blob, blob))


def _read_path(written: bytes) -> str:
    """Git quotes a path that holds a quote, a backslash or a control character, as C would."""
    if len(written) > 1 and written.startswith(b'"') and written.endswith(b'"'):
        written = codecs.decode(written[1:-1], "unicode_escape").encode("latin-1")
    return os.fsdecode(written)
