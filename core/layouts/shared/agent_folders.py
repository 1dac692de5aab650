"""Where each agent keeps its own files, by the environment or else by default."""

import os
from pathlib import Path

from memtend.core.storage.home_paths import expand_home


def claude_folder(home: Path) -> Path:
    return folder_from_environment("CLAUDE_CONFIG_DIR", home) or home / ".claude"


def codex_folder(home: Path) -> Path:
    return folder_from_environment("CODEX_HOME", home) or home / ".codex"


def gemini_folder(home: Path) -> Path:
    return (folder_from_environment("GEMINI_CLI_HOME", home) or home) / ".gemini"


def hermes_folder(home: Path) -> Path:
    return folder_from_environment("HERMES_HOME", home) or home / ".hermes"


def folder_in(value: object, home: Path) -> Path | None:
    """Return the folder that a setting names, if that is absolute or starts with `~/`."""
    if not isinstance(value, str) or "\0" in value:
        return None
    folder = expand_home(value, home)
    return folder if folder.is_absolute() else None


def folder_from_environment(name: str, home: Path) -> Path | None:
    value = os.environ.get(name)
    return (folder_in(value, home) or Path(value).absolute()) if value else None
