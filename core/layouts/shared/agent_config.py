"""Reading what an agent is told of its folders. Whatever is missing or broken counts as unset."""

import json
import os
from pathlib import Path
from typing import Any

from memtend.core.errors import Unreadable
from memtend.core.storage.folder import read
from memtend.core.text.encoding import decode


def read_text(file: Path) -> str:
    try:
        return decode(read(file.parent, file.name) or b"")
    except Unreadable:
        return ""


def read_json(file: Path) -> dict[str, Any]:
    try:
        value = json.loads(read_text(file))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def folder_in(value: object, home: Path) -> Path | None:
    """Return the folder that a setting names, if that is absolute or starts with `~/`."""
    if not isinstance(value, str) or "\0" in value:
        return None
    folder = home / value[2:] if value.startswith("~/") else Path(value)
    return folder if folder.is_absolute() else None


def folder_from_environment(name: str, home: Path) -> Path | None:
    value = os.environ.get(name)
    return (folder_in(value, home) or Path(value).absolute()) if value else None
