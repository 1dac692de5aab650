"""The Codex CLI."""

from pathlib import Path

from memtend.core.agents.agent import Agent, lazy
from memtend.core.layouts.signs import opening
from memtend.core.storage.home_paths import folder_from_environment
from memtend.core.storage.spelling import real_path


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


AGENT = Agent(
    "codex",
    "Codex",
    layout=lazy("codex.layout:Codex"),
    find_root=find_root,
    rules=lazy("codex.loading:RULES"),
    runner=lazy("codex.asking:RUNNER"),
    instruction_files=("AGENTS.md", "AGENTS.override.md"),
)
