"""The Codex CLI."""

from pathlib import Path
from typing import TYPE_CHECKING

from memtend.core.agents.agent import Agent, Rules, Runner
from memtend.core.layouts.signs import opening
from memtend.core.storage.home_paths import folder_from_environment
from memtend.core.storage.spelling import real_path

if TYPE_CHECKING:
    from memtend.core.layouts.base import Layout


def own_folder(home: Path) -> Path:
    return folder_from_environment("CODEX_HOME", home) or home / ".codex"


def find_root(folder: Path) -> Path | None:
    for part in ("rollout_summaries", "extensions/ad_hoc/notes"):
        if folder.match(f"*/{part}"):
            folder = folder.parents[part.count("/")]
    if folder.name in ("memories", "memories_v2") and _is_codex_folder(folder.parent):
        return folder
    has_summary = opening(folder / "memory_summary.md").split()[:1] == ["v1"]
    has_sources = (folder / "raw_memories.md").is_file() and (folder / "rollout_summaries").is_dir()
    return folder if has_summary or has_sources else None


def _is_codex_folder(folder: Path) -> bool:
    return folder.name == ".codex" or folder == real_path(own_folder(Path.home()))


def _layout() -> "type[Layout]":
    from memtend.core.agents.codex.layout import Codex

    return Codex


def _rules() -> Rules:
    from memtend.core.agents.codex.loading import RULES

    return RULES


def _runner() -> Runner:
    from memtend.core.agents.codex.asking import RUNNER

    return RUNNER


AGENT = Agent(
    "codex",
    "Codex",
    layout=_layout,
    find_root=find_root,
    rules=_rules,
    runner=_runner,
    instruction_files=("AGENTS.md", "AGENTS.override.md"),
)
