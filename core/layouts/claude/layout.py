"""Claude Code's auto-memory: topic files, and a MEMORY.md of which only the top is loaded."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtend.core.finding import Finding
from memtend.core.layouts.base import RECORDS, NewEntry
from memtend.core.layouts.claude.projects import project_of
from memtend.core.layouts.shared.memory_index_layout import MemoryIndexLayout, has_keys, opening
from memtend.core.text.budget import Budget
from memtend.core.text.names import is_markdown
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.draft import Draft

_AGENTS = ("agent-memory", "agent-memory-local")
_PROJECT_SIGNS = {"src", "CLAUDE.md", "AGENTS.md", ".claude", ".agents"}


class Claude(MemoryIndexLayout):
    name = "claude"
    records = RECORDS
    homes = (".claude/memory", *(f".claude/{kind}/*" for kind in _AGENTS), ".agents/memory")

    @classmethod
    def is_root(cls, folder: Path) -> bool:
        if _is_made_by_claude(folder):
            return True
        if not (folder / "MEMORY.md").is_file() or (folder / ".obsidian").exists():
            return False
        if folder.name == "memory" and folder.parent.name in (".claude", ".agents"):
            return True
        names = set(os.listdir(folder))
        shown = {name for name in names if name[0] != "."} - {"MEMORY.md", cls.inbox, cls.archive}
        others = [name for name in shown if not is_markdown(name) and (folder / name).is_file()]
        if names & _PROJECT_SIGNS or (others and folder.name != "memory"):
            return False
        rows = re.findall(r"\]\((?:\./)?([^()/]+\.md)\)", opening(folder / "MEMORY.md"))
        return (
            not shown
            or folder.name == "memory"
            or bool(shown & set(rows))
            or has_keys(folder, "name", "description")
        )

    def project(self) -> Path | None:
        return project_of(self.root)

    def budget(self, view: View, path: str) -> Budget | None:
        return Budget(lines=200, bytes=25_000, cuts=True) if path.lower() == "memory.md" else None

    def findings(self, view: View) -> Iterable[Finding]:
        from memtend.core.layouts.claude import checks

        return checks.findings(view)

    def entry_path(self, view: View, entry: NewEntry) -> str:
        from memtend.core.layouts.claude import style

        return style.path_for(view, entry)

    def starter(self, view: View) -> dict[str, str]:
        return {"MEMORY.md": "# Memory index\n"}

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        from memtend.core.layouts.claude import style

        return style.fields_for(view, entry)

    def link(self, view: View, source: str, path: str) -> str:
        from memtend.core.layouts.shared.relink import target_for

        if self.is_index(source):
            return super().link(view, source, path)
        return f"[[{target_for(view, source, 'wiki', path)}]]"

    def update_bookkeeping(self, draft: "Draft") -> None:
        from memtend.core.layouts.claude.bookkeeping import ClaudeIndex

        ClaudeIndex().update(draft)


def _is_made_by_claude(folder: Path) -> bool:
    """Claude Code makes these folders before it has anything to put in them."""
    above = folder.parent.parent
    if folder.name == "memory" and above.name == "projects":
        return above.parent.name == ".claude" or folder.parent.name.startswith("-")
    return folder.parent.name in _AGENTS and above.name == ".claude"
