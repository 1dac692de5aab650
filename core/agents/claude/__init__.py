"""Claude Code."""

import os
import re
from pathlib import Path

from memtend.core.agents.agent import Agent, lazy
from memtend.core.layouts.signs import OUR_FOLDERS, has_keys, opening, root_by
from memtend.core.storage.home_paths import folder_from_environment
from memtend.core.text.names import is_markdown

_PROJECT_SIGNS = {"src", "CLAUDE.md", "AGENTS.md", ".claude", ".agents"}


def own_folder(home: Path) -> Path:
    return folder_from_environment("CLAUDE_CONFIG_DIR", home) or home / ".claude"


def find_root(folder: Path) -> Path | None:
    return root_by(_is_claude, folder)


def _is_claude(folder: Path) -> bool:
    if _is_made_by_claude(folder):
        return True
    if not (folder / "MEMORY.md").is_file() or (folder / ".obsidian").exists():
        return False
    if folder.name == "memory" and folder.parent.name in (".claude", ".agents"):
        return True
    names = set(os.listdir(folder))
    visible = {name for name in names if name[0] != "."} - {"MEMORY.md", *OUR_FOLDERS}
    others = [name for name in visible if not is_markdown(name) and (folder / name).is_file()]
    if names & _PROJECT_SIGNS or (others and folder.name != "memory"):
        return False
    if not visible or folder.name == "memory":
        return True
    listed = re.findall(r"\]\((?:\./)?([^()/]+\.md)\)", opening(folder / "MEMORY.md"))
    return bool(visible & set(listed)) or has_keys(folder, "name", "description")


def _is_made_by_claude(folder: Path) -> bool:
    """Claude Code makes these folders before it has anything to put in them."""
    above = folder.parent.parent
    if folder.name == "memory" and above.name == "projects":
        return above.parent.name.startswith(".claude") or folder.parent.name.startswith("-")
    return folder.parent.name in ("agent-memory", "agent-memory-local") and above.name.startswith(
        ".claude"
    )


AGENT = Agent(
    "claude",
    "Claude Code",
    layout=lazy("claude.layout:Claude"),
    find_root=find_root,
    rules=lazy("claude.loading:RULES"),
    runner=lazy("claude.asking:RUNNER"),
    instruction_files=("CLAUDE.md", "CLAUDE.local.md", ".claude/rules/**"),
)
