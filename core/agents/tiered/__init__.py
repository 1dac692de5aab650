"""HOT, WARM and COLD memory, with a wiki."""

from pathlib import Path
from typing import TYPE_CHECKING

from memtend.core.agents.agent import Agent

if TYPE_CHECKING:
    from memtend.core.layouts.base import Layout

_TIERED_FILES = ("decisions.md", "open-loops.md", "glossary.md")


def find_root(folder: Path) -> Path | None:
    above = (up for up in folder.parents[:3] if up.name == "memory")
    return next(filter(_is_tiered, (folder, folder / "memory", *above)), None)


def _is_tiered(folder: Path) -> bool:
    """It takes two signs, since any vault could have one."""
    is_named = folder.name == "memory"
    others = [name for name in _TIERED_FILES if (folder / name).is_file()]
    if (folder / "hot-cache.md").is_file():
        return is_named or bool(others)
    return is_named and len(others) > 1 and "open-loops.md" in others


def _layout() -> "type[Layout]":
    from memtend.core.agents.tiered.layout import Tiered

    return Tiered


AGENT = Agent("tiered", "HOT/WARM/COLD", layout=_layout, find_root=find_root)
