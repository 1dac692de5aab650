"""Where a CRUX project keeps its memories, by its config: a folder for each type and agent."""

import posixpath
import re
from collections.abc import Callable
from pathlib import Path

from memtend.core.agents.crux.config import FILE, Config, read_config
from memtend.core.errors import MemtendError, Unreadable
from memtend.core.layouts.parts.archive import Archive
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.storage.folder import read
from memtend.core.text.names import folder_of, is_within, slug
from memtend.core.view import View

SUFFIXES = (".memory.md", ".memory.crux.md")


class Folders:
    """Finds the folder of each type and agent.

    `holds` is the layout's method. `paths` is the config as it was when the store was opened.
    """

    def __init__(self, root: Path, holds: Callable[[str], bool]) -> None:
        self.root, self._holds = root, holds
        self.paths = config_at(root)

    def config(self, view: View) -> Config:
        try:
            return read_config(self.root, view.read(FILE))
        except Unreadable:
            return self.paths

    def is_memory(self, path: str) -> bool:
        return path.endswith(SUFFIXES) and self._holds(path)

    def memories(self, view: View) -> list[str]:
        return sorted(filter(self.is_memory, view.cards))

    def folder_for(self, kind: str, agent: str = "") -> str:
        return posixpath.join(self.paths.agents if agent else self.paths.memories, agent, kind)

    def agent_of(self, path: str) -> str:
        agents = self.paths.agents
        inner = folder_of(path)[len(agents) + 1 :] if is_within(path, agents) else ""
        return "" if agents == self.paths.memories and "/" not in inner else inner.split("/")[0]

    def path_as(self, path: str, kind: str) -> str:
        """Where this memory belongs if it is of this type. It stays its agent's."""
        return f"{self.folder_for(kind, self.agent_of(path))}/{posixpath.basename(path)}"

    def require_type(self, view: View, kind: str) -> str:
        if kind not in (types := self.config(view).types):
            raise MemtendError(f"“{kind}” is not a type.", f"Choose from {', '.join(types)}.")
        return kind

    def entry_path(self, view: View, entry: NewEntry) -> str:
        within = f"{entry.folder}/"
        agent = entry.agent or self.agent_of(within)
        if agent and not re.fullmatch(r"\w[\w.-]*", agent):
            raise MemtendError(f"“{agent}” cannot be an agent's id.", "Use letters and hyphens.")
        above = ("", self.paths.memories, self.folder_for("", agent).rstrip("/"))
        kind = entry.type.lower() or ("learning" if entry.folder in above else type_folder(within))
        folder = self.folder_for(self.require_type(view, kind), agent)
        return f"{folder}/{slug(entry.title)}{SUFFIXES[0]}"


class TypeArchive(Archive):
    """The archive is one more type, `archived`."""

    def __init__(self, folders: Folders) -> None:
        self._folders = folders

    def holds(self, path: str) -> bool:
        return type_folder(path) == "archived"

    def archived_path(self, view: View, path: str) -> str:
        return self._folders.path_as(path, "archived")

    def restored_path(self, view: View, path: str) -> str:
        """Return the path under the type that the memory had before it was archived."""
        doc, types = view.document(path), self._folders.config(view).types
        recorded = [*map(doc.field, ("demoted_from", "promoted_from", "type")), "learning", *types]
        kind = next((kind for kind in recorded if kind in types and kind != "archived"), "")
        return self._folders.path_as(path, kind)


def type_folder(path: str) -> str:
    return posixpath.basename(folder_of(path))


def config_at(root: Path) -> Config:
    try:
        return read_config(root, read(root, FILE))
    except Unreadable:
        return read_config(root, b"")
