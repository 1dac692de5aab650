"""CRUX: typed memories, with reference trackers."""

from pathlib import Path
from typing import TYPE_CHECKING

from memtend.core.agents.agent import Agent
from memtend.core.text.names import is_within

if TYPE_CHECKING:
    from memtend.core.layouts.base import Layout


def find_root(folder: Path) -> Path | None:
    for root in (folder, *folder.parents[:6]):
        inner = folder.relative_to(root).as_posix()
        if (root / ".crux/crux-memories.json").is_file():
            from memtend.core.agents.crux.folders import config_at

            config = config_at(root)
            owned = (config.memories, config.agents, ".crux")
            if root == folder or any(is_within(f"{inner}/", path) for path in owned):
                return root
        elif inner.partition("/")[0] in (".", "memories") and _has_crux_files(root / "memories"):
            return root
    return None


def _has_crux_files(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    from memtend.core.agents.crux.config import TYPES
    from memtend.core.agents.crux.folders import SUFFIXES

    folders = [*(folder / kind for kind in TYPES), *folder.glob("agents/*/*")]
    return any(file.name.endswith(SUFFIXES) for one in folders for file in one.glob("*.memory.*"))


def _layout() -> "type[Layout]":
    from memtend.core.agents.crux.layout import Crux

    return Crux


AGENT = Agent("crux", "CRUX", layout=_layout, find_root=find_root)
