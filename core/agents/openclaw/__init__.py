"""OpenClaw."""

import os
import re
from itertools import islice
from pathlib import Path

from memtend.core.agents.agent import Agent, lazy

_OPENCLAW_FILES = ("SOUL.md", "IDENTITY.md", "HEARTBEAT.md", "DREAMS.md")
_OPENCLAW_NOTE = r"\d{4}-\d\d.*\.md|archive|\.gitkeep"


def find_root(folder: Path) -> Path | None:
    if _is_workspace(folder):
        return folder
    notes = next((up for up in (folder, folder.parent) if up.name == "memory"), None)
    # A `memory/` with a MEMORY.md of its own is another agent's store.
    if notes and not (notes / "MEMORY.md").exists() and _is_workspace(notes.parent):
        return notes.parent
    return None


def _is_workspace(folder: Path) -> bool:
    is_curated = (folder / "MEMORY.md").is_file()
    if is_curated and any((folder / name).is_file() for name in _OPENCLAW_FILES):
        return True
    if not (folder / "memory").is_dir() or not (is_curated or (folder / "SOUL.md").is_file()):
        return False
    with os.scandir(folder / "memory") as listing:
        names = [entry.name for entry in islice(listing, 200)]
    return not names or any(re.fullmatch(_OPENCLAW_NOTE, name) for name in names)


AGENT = Agent(
    "openclaw",
    "OpenClaw",
    layout=lazy("openclaw.layout:OpenClaw"),
    find_root=find_root,
    rules=lazy("openclaw.loading:RULES"),
    instruction_files=("SOUL.md", "IDENTITY.md", "BOOTSTRAP.md", "HEARTBEAT.md"),
)
