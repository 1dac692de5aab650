"""CRUX: typed memories, with reference trackers."""

from pathlib import Path

from memtend.core.agents.agent import Agent, lazy
from memtend.core.text.names import is_within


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


AGENT = Agent("crux", "CRUX", layout=lazy("crux.layout:Crux"), find_root=find_root)
