"""The `.agents/memory` graph: a node for each part of a project, rewritten in place."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from memtend.core.check import Check
from memtend.core.draft import Draft
from memtend.core.layouts.memory_index_layout import MemoryIndexLayout
from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.parts.inbox import INBOX_FOLDER
from memtend.core.layouts.parts.links import LinkStyle, wikilink
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.text.budget import Budget
from memtend.core.text.names import is_within, slug
from memtend.core.text.yaml_edit import Bare
from memtend.core.view import View


class _Facts(FactStyle):
    makes_section = True


class Graph(MemoryIndexLayout):
    name = "graph"
    label = "Memory graph"
    facts = _Facts()
    entry_fields = ("title", "description", "tags")
    distils_procedures = True
    links = LinkStyle(
        wikilink,
        kinds=("wiki", "markdown"),
        dead_allowed=False,
        names_in_index=False,  # Backticks in this index hold scopes.
        checks_own_index=True,
    )

    @property
    def checks(self) -> Sequence[Check]:
        from memtend.core.agents.graph.checks import CHECKS

        return CHECKS

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> list[Location]:
        return [Location(project / ".agents/memory")] if project else []

    def budget(self, view: View, path: str) -> Budget | None:
        if is_within(path, INBOX_FOLDER) or self.is_archived(path):
            return None
        return Budget(lines=50 if self.is_index(path) else 120)

    def starter(self, view: View) -> dict[str, str]:
        project = self.root.parent.parent if self.root.parent.name == ".agents" else self.root
        return {"MEMORY.md": f"# Memory Graph — {project.name}\n"}

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        """Tags are the scope. The bookkeeping moves the description to the node's row."""
        return {
            "node": slug(entry.title),
            "scope": ", ".join(entry.tags) or ".",
            "updated": Bare(f"{view.today:%Y-%m}"),
            "description": entry.description,
        }

    def update_bookkeeping(self, draft: Draft) -> None:
        from memtend.core.agents.graph import bookkeeping

        bookkeeping.update(draft)
