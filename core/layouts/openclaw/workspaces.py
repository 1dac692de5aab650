"""Where OpenClaw's workspaces are: by its environment, its config and its profiles."""

import re
from collections.abc import Iterator
from pathlib import Path

from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.shared.agent_config import folder_from_environment, folder_in, read_text

# In JSON5: a comment, a `workspace` with its value, or any other string.
_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_TOKEN = rf"""//.*|/\*[\s\S]*?\*/|["']?\bworkspace["']?\s*:\s*({_STRING})|{_STRING}"""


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
    for quoted in re.findall(_TOKEN, read_text(config)):
        if folder := folder_in(re.sub(r"\\(.)", r"\1", quoted[1:-1]), home):
            yield folder
