"""Gemini CLI."""

from pathlib import Path
from typing import TYPE_CHECKING

from memtend.core.agents.agent import Agent, Rules, Runner
from memtend.core.layouts.signs import opening, root_by
from memtend.core.storage.home_paths import folder_from_environment

if TYPE_CHECKING:
    from memtend.core.layouts.base import Layout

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


def _layout() -> "type[Layout]":
    from memtend.core.agents.gemini.layout import Gemini

    return Gemini


def _rules() -> Rules:
    from memtend.core.agents.gemini.loading import RULES

    return RULES


def _runner() -> Runner:
    from memtend.core.agents.gemini.asking import RUNNER

    return RUNNER


AGENT = Agent(
    "gemini",
    "Gemini CLI",
    layout=_layout,
    find_root=find_root,
    rules=_rules,
    runner=_runner,
    instruction_files=("GEMINI.md",),
)
