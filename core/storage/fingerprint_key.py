"""The user's key for fingerprints. It is made once, and never goes into a store."""

import contextlib
import json
import os

from memtend.core.errors import MemtendError, cause
from memtend.core.storage import disk
from memtend.core.storage.app_dirs import AppDirs

VERSION = 1


def read_key(dirs: AppDirs) -> bytes | None:
    file = dirs.state / "key.json"
    try:
        return bytes.fromhex(json.loads(file.read_bytes())["key"])
    except FileNotFoundError:
        return None
    except (OSError, ValueError, TypeError, KeyError):
        hint = "Restore it from a copy, or remove it; old tombstones then stop blocking."
        raise MemtendError(f"The fingerprint key {file} cannot be read.", hint) from None


def make_key(dirs: AppDirs) -> bytes:
    """The key, made now if there is none. Of two that race, the first stands."""
    if key := read_key(dirs):
        return key
    temp = dirs.state / f"key.{os.getpid()}.tmp"
    try:
        disk.save(temp, json.dumps({"version": VERSION, "key": os.urandom(32).hex()}).encode())
        with contextlib.suppress(FileExistsError):
            disk.publish(temp, dirs.state / "key.json")
        disk.remove(temp)
        disk.sync_folder(dirs.state)
    except OSError as error:
        raise MemtendError(f"No key can be saved in {dirs.state}: {cause(error)}.") from None
    return make_key(dirs)
