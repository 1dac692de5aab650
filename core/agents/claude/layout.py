"""Claude Code's auto-memory: topic files, and a MEMORY.md of which only the top is loaded."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from memtend.core.agents.claude import projects, style
from memtend.core.agents.claude.limits import INDEX_BUDGET
from memtend.core.check import Check
from memtend.core.draft import Draft
from memtend.core.layouts.memory_index_layout import MemoryIndexLayout
from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.parts.links import LinkStyle, link_like_others, wikilink
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.loading.folders import folders_below
from memtend.core.text.budget import Budget
from memtend.core.view import View

_AGENTS = ("agent-memory", "agent-memory-local")


def _link(view: View, source: str, path: str) -> str:
    write = link_like_others if view.layout.is_index(source) else wikilink
    return write(view, source, path)


class Claude(MemoryIndexLayout):
    name = "claude"
    label = "Claude Code"
    files = MemoryIndexLayout.files._replace(
        reports=("logs", "sessions"),
        shared=("team",),
        agent_copies=(
            "Not searched: Claude Code's transcripts, the .jsonl files under ~/.claude/projects, "
            "which hold what was said and the memory that each session loaded."
        ),
    )
    links = LinkStyle(_link, kinds=("wiki", "markdown"), checks_own_index=True)
    entry_fields = ("title", "description", "type")

    @property
    def checks(self) -> Sequence[Check]:
        from memtend.core.agents.claude.checks import CHECKS

        return CHECKS

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> Iterator[Location]:
        if project is None:
            yield from projects.user_locations(home)
            return
        yield Location(project / ".claude/memory")
        yield Location(project / ".agents/memory")
        for kind in _AGENTS:
            yield from map(Location, sorted(project.glob(f".claude/{kind}/*")))
        if os.path.lexists(project / ".git") and project != home:
            # A sub-agent keeps its memory under the folder that it was started in.
            for folder, names in folders_below(project):
                memories = folder.glob(".claude/agent-memory*/*") if ".claude" in names else ()
                yield from map(Location, sorted(memories))
        yield projects.project_location(project, home)

    def project(self) -> Path | None:
        return projects.project_of(self.root)

    def lost_project(self) -> str:
        return projects.lost_project_of(self.root)

    def place_for(self, project: Path, home: Path) -> Path:
        return projects.memory_of(project, home)

    def owner(self) -> str:
        return self.root.name if self.root.parent.name in _AGENTS else ""

    def budget(self, view: View, path: str) -> Budget | None:
        return INDEX_BUDGET if path.lower() == "memory.md" else None

    def skill_folders(self) -> tuple[str, ...]:
        is_replits = self.root.parent.name == ".agents"
        return super().skill_folders() if is_replits else (".claude/skills",)

    def is_index(self, path: str) -> bool:
        return path.lower() == "team/memory.md" or super().is_index(path)

    def starter(self, view: View) -> dict[str, str]:
        return {"MEMORY.md": "# Memory index\n"}

    def entry_path(self, view: View, entry: NewEntry) -> str:
        return style.path_for(view, entry)

    def entry_types(self, view: View) -> Sequence[str]:
        return style.TYPES

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        return style.fields_for(view, entry)

    def update_bookkeeping(self, draft: Draft) -> None:
        from memtend.core.agents.claude.archive_marks import update_marks
        from memtend.core.agents.claude.bookkeeping import ClaudeIndex

        update_marks(draft)  # First, since a restored entry's row repeats its description.
        ClaudeIndex().update(draft)
