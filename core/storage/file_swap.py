"""One file's part in an operation, done so that a writer who ignores our lock loses nothing."""

import contextlib
import io
import os
import signal
import stat
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memtend.core.errors import Clash, MemtendError
from memtend.core.plan import Change
from memtend.core.storage import disk, folder
from memtend.core.storage.spelling import spelled
from memtend.core.text.names import same_name

_PATIENCE_SECONDS = 0.5


class Step(NamedTuple):
    """Create, replace, remove or respell one file or symlink."""

    name: str
    file: Path
    before: bytes | None
    after: bytes | None
    mode: int | None
    link: str | None = None
    successor: Path | None = None  # Where a removed file has moved to.
    old_spelling: Path | None = None  # If given, the step only changes the case of the name.
    predecessor: Path | None = None  # Where a new file has moved from. It keeps that one's mtime.

    def inverse(self) -> "Step":
        if self.old_spelling:
            return self._replace(file=self.old_spelling, old_spelling=self.file)
        return self._replace(
            before=self.after, after=self.before, successor=None, predecessor=self.successor
        )

    def current(self) -> bytes | None:
        if self.link and self.file.is_symlink():
            return self.after if self.before is None else self.before
        return folder.read(self.file.parent, self.file.name, None)


def checked(root: Path, change: Change) -> Change:
    """The change as it applies to the files now, or a refusal with the cause."""
    name = change.source or change.path
    for path in {name, change.path}:
        if not os.path.isabs(path):  # Only `Draft.write_outside` makes such a change.
            folder.require_inside(root, path)
    if change.source and os.path.lexists(root / change.path) and not _respells(root, change):
        raise Clash(f"{change.path} already exists.", "Nothing was changed.")
    change = change.onto(folder.read(root, name, None))
    if change.before is None:
        return change
    status = (root / name).stat()
    if status.st_nlink > 1 and change.after is not None:
        message = f"{name} is a hard link, and would be parted from its other name."
        raise MemtendError(message, "Make one of the two a symbolic link. Nothing was changed.")
    mode = stat.S_IMODE(status.st_mode)
    if not mode & 0o222 or not os.access(root / name, os.W_OK):
        raise MemtendError(f"{name} is read-only.", "Make it writable first. Nothing was changed.")
    link = os.readlink(root / name) if (root / name).is_symlink() else None
    return change._replace(mode=mode, link=link)


def steps_of(root: Path, changes: Sequence[Change]) -> list[Step]:
    """Entries before indexes, and what is made before what is removed."""
    steps = [(change.upkeep, step) for change in changes for step in _steps(root, change)]
    steps.sort(key=lambda pair: (pair[0], pair[1].after is None))
    # A file and a symlink to it can both be in the store, and get the same edit.
    return list({(step.file, step.after): step for _, step in steps}.values())


def stage(step: Step, temp: Path) -> None:
    if step.after is not None and not step.link and not step.old_spelling:
        disk.write(temp, step.after, step.mode, like=step.predecessor or step.file)
        if step.predecessor:
            disk.copy_times(step.predecessor, temp)


def swap(step: Step, temp: Path, busy: bool = False) -> str | None:
    """Put the staged file in place. Returns a notice if someone wrote to the old one meanwhile.

    A `busy` file never stands still for long enough, so lines appended to it are carried over.
    """
    moved_on = Clash(f"Someone else keeps writing to {step.name}.", "Nothing was changed.")
    if step.old_spelling:
        disk.replace(step.old_spelling, step.file)
    elif step.link and step.before is not None:
        disk.remove(step.file)
    elif step.before is None:
        try:
            disk.symlink(step.link, step.file) if step.link else disk.publish(temp, step.file)
        except FileExistsError:
            raise moved_on from None
    else:
        with open(step.file, "rb", buffering=0) as held:
            now, carries = held.readall(), busy and step.after is not None and os.name == "posix"
            as_seen = now.startswith(step.before) if carries else now == step.before
            if not as_seen or not os.path.samestat(os.fstat(held.fileno()), step.file.stat()):
                raise moved_on
            if os.name != "posix":  # Windows cannot replace a file that is open.
                held.close()
            disk.remove(step.file) if step.after is None else disk.replace(temp, step.file)
            try:
                disk.sync_folder(step.file.parent)
            finally:
                late = step.before if held.closed else _last_bytes(held)
                notice = _keep_late(step, late) if late != step.before else None
        return notice
    disk.sync_folder(step.file.parent)
    return None


def _last_bytes(held: io.FileIO) -> bytes:
    """What the replaced file holds once those who had it open for writing are done with it."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while _has_writer(held) and time.monotonic() < deadline:
        time.sleep(0.002)
    held.seek(0)
    return held.readall()


def _has_writer(held: io.FileIO) -> bool:
    """Only Linux can tell: it grants no read lease on a file that is open for writing."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        fcntl.fcntl(held, fcntl.F_SETSIG, signal.SIGURG)  # A broken lease must not kill us.
        fcntl.fcntl(held, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(held, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _keep_late(step: Step, late: bytes) -> str:
    notice = f"Someone wrote to {step.name} just as it was being changed."
    successor = step.successor or step.file
    if step.before is not None and late.startswith(step.before) and successor.exists():
        disk.append(successor, late[len(step.before) :])
        return f"{notice} Their lines were kept, at the end of {successor.name}."
    copy, number = step.file, 0
    while True:
        with contextlib.suppress(FileExistsError):
            disk.write(copy, late, step.mode)
            return f"{notice} Their version was kept, as {copy.name}."
        number += 1
        copy = step.file.with_stem(f"{step.file.stem} (conflicted copy {number})")


def _respells(root: Path, change: Change) -> bool:
    """Whether a move is between two names that this disk takes for one file."""
    old, new = change.source or change.path, change.path
    return old != new and same_name(old, new) and spelled(root / old) == spelled(root / new)


def _steps(root: Path, change: Change) -> list[Step]:
    path, before, after, source, _, mode, link = change
    old, new = root / (source or path), root / path
    if change.action in ("create", "delete"):
        # A symlink comes back as one only while its target still holds what we knew.
        stale = link and before is None and folder.read(new.parent, link, None) != after
        return [Step(path, new, before, after, mode, None if stale else link)]
    real = Path(os.path.normpath(os.path.realpath(old.parent / link))) if link else old
    edit = [Step(path, real, before, after, mode)] if before != after else []
    if source is None:
        return edit
    if _respells(root, change):
        return [*edit, Step(path, new, after, after, mode, old_spelling=old)]
    if link and not os.path.isabs(link) and old.parent != new.parent:
        moved: str | None = os.path.relpath(old.parent / link, new.parent)
    else:
        moved = link
    return [
        *(edit if link else []),
        Step(path, new, None, after, mode, moved, predecessor=old),
        Step(source, old, before, None, mode, link, successor=new),
    ]
