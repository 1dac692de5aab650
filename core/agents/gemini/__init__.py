"""Gemini CLI."""

from pathlib import Path

from memtend.core.agents.agent import Agent, lazy
from memtend.core.layouts.signs import opening, root_by
from memtend.core.storage.home_paths import folder_from_environment

GEMINI_TITLE = "# Gemini CLI memory"  # Ours. The agent's own index has no sign but its place.


def own_folder(home: Path) -> Path:
    return (folder_from_environment("GEMINI_CLI_HOME", home) or home) / ".gemini"


def find_root(folder: Path) -> Path | None:
    return root_by(_is_gemini, folder)


def _is_gemini(folder: Path) -> bool:
    if folder.match(".gemini/tmp/*/memory"):
        return True
    index = opening(folder / "MEMORY.md")
    return index.startswith(GEMINI_TITLE) or (bool(index) and (folder / ".inbox").is_dir())


AGENT = Agent(
    "gemini",
    "Gemini CLI",
    layout=lazy("gemini.layout:Gemini"),
    find_root=find_root,
    rules=lazy("gemini.loading:RULES"),
    runner=lazy("gemini.asking:RUNNER"),
    instruction_files=("GEMINI.md",),
)
