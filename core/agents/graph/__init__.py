"""The `.agents/memory` graph."""

from pathlib import Path
from typing import TYPE_CHECKING

from memtend.core.agents.agent import Agent
from memtend.core.agents.agent import Rules as Rules
from memtend.core.errors import Unreadable as Unreadable
from memtend.core.layouts.shared.settings import READERS as READERS
from memtend.core.layouts.signs import OUR_FOLDERS as OUR_FOLDERS
from memtend.core.layouts.signs import has_keys, opening, root_by
from memtend.core.storage.folder import read as read
from memtend.core.storage.home_paths import folder_from_environment as folder_from_environment
from memtend.core.storage.spelling import real_path as real_path
from memtend.core.text.blocks import SEPARATOR as SEPARATOR
from memtend.core.text.document import Document as Document
from memtend.core.text.encoding import split_lines as split_lines
from memtend.core.text.names import is_markdown as is_markdown
from memtend.core.text.names import is_within as is_within

if TYPE_CHECKING:
    from memtend.core.layouts.base import Layout


def find_root(folder: Path) -> Path | None:
    return root_by(_is_graph, folder)


def _is_graph(folder: Path) -> bool:
    index = opening(folder / "MEMORY.md")
    if index.lower().startswith("# memory graph"):
        return True
    is_likely = "- [[" in index or folder.parts[-2:] == (".agents", "memory")
    return is_likely and has_keys(folder, "node")


def _layout() -> "type[Layout]":
    from memtend.core.agents.graph.layout import Graph

    return Graph


AGENT = Agent("graph", "Memory graph", layout=_layout, find_root=find_root)
