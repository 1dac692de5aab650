"""Where VS Code keeps Copilot's memory. It is free markdown, so its layout is `plain`."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.shared.agent_settings import settings_if_readable
from memtend.core.storage.home_paths import folder_from_environment
from memtend.core.storage.spelling import real_path

_OF_USER = "globalStorage/github.copilot-chat/memory-tool/memories"
_OF_WORKSPACE = "GitHub.copilot-chat/memory-tool/memories/repo"


def is_memory(root: Path) -> bool:
    return root.match(_OF_USER) or root.match(_OF_WORKSPACE)


def locations(home: Path, project: Path | None) -> Iterator[Location]:
    for user in _user_folders(home):
        if project is None:
            yield Location(user / _OF_USER, "Copilot", assumed=True)
        for memory in sorted(user.glob(f"workspaceStorage/*/{_OF_WORKSPACE}")):
            folder = recorded_project(memory)
            if project in (None, folder):
                name = folder.name if folder else memory.parents[3].name
                yield Location(memory, f"Copilot: {name}", assumed=True)


def memory_of(project: Path, home: Path) -> Path | None:
    """Return the place for a project's memory, if VS Code has ever opened the project."""
    workspaces = (one for user in _user_folders(home) for one in user.glob("workspaceStorage/*"))
    places = (workspace / _OF_WORKSPACE for workspace in sorted(workspaces))
    return next((place for place in places if recorded_project(place) == project), None)


def recorded_project(memory: Path) -> Path | None:
    """Return the local folder that VS Code keeps this memory for. It may have gone."""
    if not memory.match(_OF_WORKSPACE):
        return None
    address = settings_if_readable(memory.parents[3] / "workspace.json").get("folder")
    if not isinstance(address, str) or not address.startswith("file:///"):
        return None
    path = unquote(address.removeprefix("file://"))
    if os.name == "nt":
        path = re.sub(r"^/(?=\w:)", "", path)
    return None if "\0" in path else real_path(path)


def _user_folders(home: Path) -> list[Path]:
    linux = folder_from_environment("XDG_CONFIG_HOME", home) or home / ".config"
    systems = (linux, home / "Library/Application Support", home / "AppData/Roaming")
    return [folder / "Code/User" for folder in systems]
