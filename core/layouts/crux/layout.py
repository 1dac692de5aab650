"""CRUX: typed memories with fixed frontmatter, reference trackers and a generated index."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtend.core.errors import MemtendError, Unreadable
from memtend.core.finding import Finding
from memtend.core.layouts.base import RECORDS, Layout, NewEntry
from memtend.core.layouts.crux.config import FILE, TYPES, Config, is_inside, read_config, starter
from memtend.core.storage.folder import read
from memtend.core.text.budget import Budget
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import folder_of, is_within, slug
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.draft import Draft

SUFFIXES = (".memory.md", ".memory.crux.md")


class Crux(Layout):
    name = "crux"
    records = RECORDS
    index_names = ()
    link_kinds = ("wiki", "markdown")
    inbox_type = "idea"
    verbs = ("promote", "demote", "reinforce")
    own_fields = (
        *("type", "strength", "promoted_from", "demoted_from"),
        *("consolidated_from", "consolidation_topic", "consolidation_part"),
        *("compressed", "compressionTarget", "compressedDate", "sourceArchive"),
        *("beforeTokens", "afterTokens", "reducedBy"),
    )

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.places = places = _config_at(root)  # Folders stay as they were when it was opened.
        named = (places.memories, places.agents, places.trackers, places.index, FILE)
        paths = [path for path in dict.fromkeys(named) if is_inside(root, path)]
        self.scope = tuple(p for p in paths if not any(is_within(p, other) for other in paths))
        self.unlisted = (places.originals,) if is_inside(root, places.originals) else ()

    @classmethod
    def find_root(cls, folder: Path) -> Path | None:
        for root in (folder, *folder.parents[:6]):
            inner = folder.relative_to(root).as_posix()
            if (root / FILE).is_file():
                config = _config_at(root)
                owned = (config.memories, config.agents, ".crux")
                if root == folder or any(is_within(f"{inner}/", path) for path in owned):
                    return root
            elif inner.partition("/")[0] in (".", "memories") and _has_memories(root / "memories"):
                return root
        return None

    def config(self, view: View) -> Config:
        try:
            return read_config(self.root, view.read(FILE))
        except Unreadable:
            return self.places

    def is_memory(self, path: str) -> bool:
        return path.endswith(SUFFIXES) and self.holds(path)

    def memories(self, view: View) -> list[str]:
        return sorted(filter(self.is_memory, view.cards))

    def holds(self, path: str) -> bool:
        return super().holds(path) and not is_within(path, self.places.originals)

    def is_bookkeeping(self, path: str) -> bool:
        return not self.holds(path)

    def is_archived(self, path: str) -> bool:
        return type_folder(path) == "archived"

    def budget(self, view: View, path: str) -> Budget | None:
        for doc in view.documents([path] if self.is_memory(path) else []):
            config = self.config(view)
            most = config.most_consolidated if doc.key_path("consolidated_from") else config.most
            return Budget(bytes=most) if config.unit == "bytes" else Budget(lines=most)
        return None

    def inbox_files(self, view: View) -> list[str]:
        ideas = (card.path for card in view.cards.values() if card.type == self.inbox_type)
        return sorted(path for path in ideas if self.is_memory(path) and not self.is_archived(path))

    def waiting(self, view: View) -> int:
        return len(self.inbox_files(view))

    def findings(self, view: View) -> Iterable[Finding]:
        from memtend.core.layouts.crux import checks

        return checks.findings(self, view)

    def lifecycle(self, view: View, uses: Mapping[str, Sequence[str]]) -> Iterable[Finding]:
        from memtend.core.layouts.crux import lifecycle

        return lifecycle.findings(self, view)

    def folder_for(self, kind: str, agent: str = "") -> str:
        return posixpath.join(self.places.agents if agent else self.places.memories, agent, kind)

    def agent_of(self, path: str) -> str:
        agents = self.places.agents
        inner = folder_of(path)[len(agents) + 1 :] if is_within(path, agents) else ""
        return "" if agents == self.places.memories and "/" not in inner else inner.split("/")[0]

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
        above = ("", self.places.memories, self.folder_for("", agent).rstrip("/"))
        kind = entry.type.lower() or ("learning" if entry.folder in above else type_folder(within))
        folder = self.folder_for(self.require_type(view, kind), agent)
        return f"{folder}/{slug(entry.title)}{SUFFIXES[0]}"

    def archive_path(self, view: View, path: str) -> str:
        return self.path_as(path, "archived")

    def restored_path(self, view: View, path: str) -> str:
        doc, types = view.document(path), self.config(view).types
        recorded = [*map(doc.field, ("demoted_from", "promoted_from", "type")), "learning", *types]
        return self.path_as(path, next((k for k in recorded if k in types and k != "archived"), ""))

    def starter(self, view: View) -> dict[str, str]:
        from memtend.core.layouts.crux import index

        return {FILE: starter(), self.places.index: index.rebuilt(self, view).text}

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        """What a person gave. The books add the rest."""
        return {"description": entry.description, "source": entry.source, "tags": list(entry.tags)}

    def act(self, verb: str, draft: "Draft", path: str, fact: Fact | None, text: str) -> str:
        from memtend.core.layouts.crux import actions

        if verb not in self.verbs:
            return super().act(verb, draft, path, fact, text)
        return actions.take(self, verb, draft, path, text)

    def update_bookkeeping(self, draft: "Draft") -> None:
        from memtend.core.layouts.crux import bookkeeping

        bookkeeping.update(self, draft)

    def without_entries(self, doc: Document, paths: set[str]) -> Document:
        from memtend.core.layouts.crux import index

        return index.without(doc, paths) if doc.path == self.places.index else doc

    def update_counts(self, draft: "Draft") -> None:
        from memtend.core.layouts.crux import index

        index.update(self, draft)


def type_folder(path: str) -> str:
    return posixpath.basename(folder_of(path))


def _config_at(root: Path) -> Config:
    try:
        return read_config(root, read(root, FILE))
    except Unreadable:
        return read_config(root, b"")


def _has_memories(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    folders = [*(folder / kind for kind in TYPES), *folder.glob("agents/*/*")]
    return any(file.name.endswith(SUFFIXES) for one in folders for file in one.glob("*.memory.*"))
