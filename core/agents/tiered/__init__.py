"""HOT, WARM and COLD memory, with a wiki."""

from pathlib import Path

from memtend.core.agents.agent import Agent, lazy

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


AGENT = Agent("tiered", "HOT/WARM/COLD", layout=lazy("tiered.layout:Tiered"), find_root=find_root)
