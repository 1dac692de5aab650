"""The `.agents/memory` graph."""

from pathlib import Path

from memtend.core.agents.agent import Agent, lazy
from memtend.core.layouts.signs import has_keys, opening, root_by


def find_root(folder: Path) -> Path | None:
    return root_by(_is_graph, folder)


def _is_graph(folder: Path) -> bool:
    index = opening(folder / "MEMORY.md")
    if index.lower().startswith("# memory graph"):
        return True
    is_likely = "- [[" in index or folder.parts[-2:] == (".agents", "memory")
    return is_likely and has_keys(folder, "node")


AGENT = Agent("graph", "Memory graph", layout=lazy("graph.layout:Graph"), find_root=find_root)
