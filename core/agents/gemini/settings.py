"""The settings by which Gemini CLI finds its GEMINI.md files."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from memtend.core.agents.gemini import own_folder
from memtend.core.layouts.shared.agent_settings import as_strings, setting
from memtend.core.loading.listing import Listing
from memtend.core.storage.home_paths import expand_home
from memtend.core.storage.spelling import real_path

_DEFAULT_NAME = "GEMINI.md"
_MOST_NAMES = 20


class Settings(NamedTuple):
    is_trusted: bool
    users_names: list[str]  # Of the files, as the user gives them.
    names: list[str]  # Those in force.
    markers: list[str]  # What stands at the top of a project.
    other_folders: dict[Path, bool]  # Each is True if the user names it, and not the project.


def read_settings(listing: Listing, folder: Path, home: Path) -> Settings:
    user = listing.read_settings(own_folder(home) / "settings.json", "user")
    is_trusted = _is_trusted(listing, folder, home, user)
    project = {}
    if is_trusted:
        project = listing.read_settings(folder / ".gemini/settings.json", "project")
    users = _names_in(user, "fileName")
    markers = [".git"]
    other_folders: dict[Path, bool] = {}
    for layer in (user, project):
        if setting(layer, "context", "memoryBoundaryMarkers") is not None:
            given = _names_in(layer, "memoryBoundaryMarkers")
            markers = [name for name in given if not os.path.isabs(name) and ".." not in name]
        for name in _names_in(layer, "includeDirectories"):
            other_folders.setdefault(real_path(folder / expand_home(name, home)), layer is user)
    names = _names_in(project, "fileName") or users
    return Settings(
        is_trusted, [*users, _DEFAULT_NAME], [*names, _DEFAULT_NAME], markers, other_folders
    )


def _names_in(settings: dict[str, Any], key: str) -> list[str]:
    names = as_strings(setting(settings, "context", key))[:_MOST_NAMES]
    return [name for name in names if "\0" not in name]


def _is_trusted(listing: Listing, folder: Path, home: Path, user: dict[str, Any]) -> bool:
    """A folder that has no answer yet counts as trusted: the agent asks before it starts there."""
    told = os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")
    if told in ("true", "false"):
        return told == "true"
    if setting(user, "security", "folderTrust", "enabled") is False:
        return True
    answers = listing.read_settings(own_folder(home) / "trustedFolders.json", "user")
    for path in sorted(answers, key=len, reverse=True):
        place = expand_home(path, home)
        if folder.is_relative_to(place.parent if answers[path] == "TRUST_PARENT" else place):
            return bool(answers[path] != "DO_NOT_TRUST")
    return True
