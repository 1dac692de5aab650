"""Finding the store that a person means when they name none."""

from pathlib import Path

from memtend.core.layouts import recognise
from memtend.core.layouts.base import Layout


def default_store(user: Path) -> Path:
    return user / "Clawic" / "data" / "memory"


def stores_above(folder: Path) -> list[Layout]:
    """The stores that markers show at or above a folder, nearest first."""
    found = filter(None, map(recognise, (folder, *folder.parents)))
    return list({layout.root: layout for layout in found}.values())
