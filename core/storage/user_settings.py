"""The user's own settings for memtend. No store or project has a say in them."""

import json
from typing import Any

from memtend.core.errors import MemtendError, cause
from memtend.core.storage import disk
from memtend.core.storage.app_dirs import AppDirs

VERSION = 1


def read_user_settings(dirs: AppDirs) -> dict[str, Any]:
    try:
        return dict(json.loads((dirs.config / "settings.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def save_user_setting(dirs: AppDirs, name: str, value: str) -> None:
    settings = {"version": VERSION, **read_user_settings(dirs), name: value}
    try:
        disk.save(dirs.config / "settings.json", json.dumps(settings, indent=2).encode())
    except OSError as error:
        raise MemtendError(f"The choice could not be saved: {cause(error)}.") from None
