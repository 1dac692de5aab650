"""Where OpenClaw's workspaces are: by its environment, its config and its profiles."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.shared.agent_settings import setting, settings_if_readable
from memtend.core.storage.home_paths import folder_from_environment, folder_in
from memtend.core.text.names import is_folder_name


def user_locations(home: Path) -> Iterator[Location]:
    if folder := folder_from_environment("OPENCLAW_WORKSPACE_DIR", home):
        yield Location(folder, f"OpenClaw: {folder.name}", assumed=True)
    moved = folder_from_environment("OPENCLAW_STATE_DIR", home)
    for state in filter(None, (moved, home / ".openclaw", *sorted(home.glob(".openclaw-*")))):
        profile = profile_of(state)
        prefix = f"OpenClaw {profile}" if profile else "OpenClaw"
        for folder in _configured(state / "openclaw.json", home):
            yield Location(folder, f"{prefix}: {folder.name}", assumed=True)
        for folder in sorted(state.glob("workspace*")):
            yield Location(folder, f"{prefix}: {folder.name}")


def profile_of(state: Path) -> str:
    return state.name.removeprefix(".openclaw-") if state.name.startswith(".openclaw-") else ""


def _configured(config: Path, home: Path) -> Iterator[Path]:
    """List the workspaces that a config names. An agent with none has one in the default."""
    settings = settings_if_readable(config)
    shared = folder_in(setting(settings, "agents", "defaults", "workspace"), home)
    if shared:
        yield shared
    for name, agent in agents_in(settings).items():
        if folder := folder_in(setting(agent, "workspace"), home):
            yield folder
        elif shared and is_folder_name(name):
            yield shared / name


def agents_in(config: dict[str, Any]) -> dict[str, Any]:
    """Each agent's own settings, by its id."""
    entries, listed = setting(config, "agents", "entries"), setting(config, "agents", "list")
    if isinstance(entries, dict):
        return entries
    return {str(setting(one, "id")): one for one in listed} if isinstance(listed, list) else {}
