"""The seam: every write to a store or to our state is one of these calls. Tests break them."""

import contextlib
import errno
import os
import sys
from pathlib import Path

_NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS, errno.EMLINK, errno.EINVAL)
_NO_FULL_SYNC = (errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOTTY, errno.EINVAL)  # Network mounts.
_BINARY = getattr(os, "O_BINARY", 0)


def write(
    path: Path, data: bytes, mode: int | None = None, like: Path | None = None, sync: bool = True
) -> None:
    """Make a file and sync it. It takes the owner and attributes of the file `like`, if allowed."""
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
    with open(os.open(path, flags, 0o666 if mode is None else 0o600), "wb") as file:
        file.write(data)
        file.flush()
        if like and hasattr(os, "chown"):
            with contextlib.suppress(OSError):
                owner = like.stat()
                os.chown(path, owner.st_uid, owner.st_gid)
        if like and hasattr(os, "listxattr"):
            with contextlib.suppress(OSError):
                for name in os.listxattr(like):
                    with contextlib.suppress(OSError):
                        os.setxattr(path, name, os.getxattr(like, name))
        if mode is not None:
            with contextlib.suppress(PermissionError):  # FAT and some mounts have no modes.
                os.chmod(path, mode)
        if sync:
            _sync(file.fileno())


def copy_times(source: Path, path: Path) -> None:
    """Give a file the times of another, if that is still there and the mount allows it."""
    with contextlib.suppress(FileNotFoundError, PermissionError):
        status = source.stat()
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def append(path: Path, data: bytes) -> None:
    with open(path, "ab") as file:
        file.write(data)
        file.flush()
        _sync(file.fileno())


def replace(source: Path, path: Path) -> None:
    os.replace(source, path)


def publish(source: Path, path: Path) -> None:
    """Rename `source` to `path`, or raise FileExistsError rather than overwrite."""
    try:
        os.link(source, path)
    except OSError as error:
        if error.errno not in _NO_HARD_LINKS or os.path.lexists(path):
            raise
        os.rename(source, path)
    else:
        os.unlink(source)


def symlink(target: str, path: Path) -> None:
    os.symlink(target, path)


def remove(path: Path) -> None:
    path.unlink(missing_ok=True)


def make_folder(path: Path, mode: int = 0o777) -> None:
    path.mkdir(mode, exist_ok=True)


def remove_folder_if_empty(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.rmdir()


def sync_folder(path: Path) -> None:
    if os.name != "posix":
        return
    descriptor = os.open(path, os.O_RDONLY)
    try:
        _sync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # Some network mounts cannot.
            raise
    finally:
        os.close(descriptor)


def _sync(descriptor: int) -> None:
    """Wait until the data is on the disk. On macOS, `fsync` leaves it in the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in _NO_FULL_SYNC:
                raise
    os.fsync(descriptor)


def make_private(folder: Path) -> None:
    """Make a folder of ours, and its missing parents, for this user alone."""
    for path in (*reversed(folder.parents), folder):
        if not path.is_dir():
            make_folder(path, 0o700)


def save(path: Path, data: bytes, temp: Path | None = None) -> None:
    """Replace a file of ours, all or nothing."""
    make_private(path.parent)
    temp = temp or path.with_name(f"{path.name}.{os.getpid()}.tmp")
    try:
        remove(temp)
        write(temp, data, 0o600)
        replace(temp, path)
    except OSError:
        remove(temp)
        raise
    sync_folder(path.parent)
