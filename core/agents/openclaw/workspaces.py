"""Where OpenClaw's workspaces are: by its environment, its config and its profiles."""

from collections.abc import Iterator
from pathlib import Path

from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.shared.agent_folders import folder_from_environment, folder_in
from memtend.core.layouts.shared.agent_settings import setting, settings_if_readable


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
    """List the workspaces that a config names, as the default or for any one agent."""
    agents = setting(settings_if_readable(config), "agents")
    entries, listed = setting(agents, "entries"), setting(agents, "list")
    tables = [setting(agents, "defaults")]
    tables += entries.values() if isinstance(entries, dict) else ()
    tables += listed if isinstance(listed, list) else ()
    for table in tables:
        if folder := folder_in(setting(table, "workspace"), home):
            yield folder
