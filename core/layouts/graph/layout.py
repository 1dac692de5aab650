"""The `.agents/memory` graph: a node for each part of a project, rewritten in place."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtend.core.finding import Finding
from memtend.core.layouts.base import RECORDS, NewEntry
from memtend.core.layouts.shared.memory_index_layout import MemoryIndexLayout, has_keys, opening
from memtend.core.text.budget import Budget
from memtend.core.text.names import is_within, slug
from memtend.core.text.yaml_edit import Bare
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.draft import Draft


class Graph(MemoryIndexLayout):
    name = "graph"
    records = RECORDS
    homes = (".agents/memory",)
    dead_links_allowed = False
    sectioned = True
    lists_names = False  # Backticks in this index hold scopes.

    @classmethod
    def is_root(cls, folder: Path) -> bool:
        index = opening(folder / "MEMORY.md")
        if index.lower().startswith("# memory graph"):
            return True
        likely = "- [[" in index or folder.parts[-2:] == (".agents", "memory")
        return likely and has_keys(folder, "node")

    def budget(self, view: View, path: str) -> Budget | None:
        if is_within(path, self.inbox) or self.is_archived(path):
            return None
        return Budget(lines=50 if self.is_index(path) else 120)

    def findings(self, view: View) -> Iterable[Finding]:
        from memtend.core.layouts.graph import checks

        return checks.findings(view)

    def keeps_history(self, path: str) -> bool:
        return False

    def starter(self, view: View) -> dict[str, str]:
        project = self.root.parent.parent if self.root.parent.name == ".agents" else self.root
        return {"MEMORY.md": f"# Memory Graph — {project.name}\n"}

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        """Tags are the scope. The books move the description to the node's row."""
        return {
            "node": slug(entry.title),
            "scope": ", ".join(entry.tags) or ".",
            "updated": Bare(f"{view.today:%Y-%m}"),
            "description": entry.description,
        }

    def link(self, view: View, source: str, path: str) -> str:
        from memtend.core.layouts.shared.relink import target_for

        return f"[[{target_for(view, source, 'wiki', path)}]]"

    def update_bookkeeping(self, draft: "Draft") -> None:
        from memtend.core.layouts.graph import bookkeeping

        bookkeeping.update(draft)
