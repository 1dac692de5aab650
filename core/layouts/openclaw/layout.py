"""An OpenClaw workspace: a curated MEMORY.md, and a note for each day in `memory/`."""

import os
import posixpath
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.layouts.base import RECORDS, Layout, NewEntry
from memtend.core.text.budget import Budget
from memtend.core.text.card import Role
from memtend.core.text.document import Document
from memtend.core.text.names import is_within
from memtend.core.text.patterns import pattern
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.draft import Draft

CURATED, DREAMS, NOTES = "MEMORY.md", "DREAMS.md", "memory"
_MARKERS = ("SOUL.md", "IDENTITY.md", "HEARTBEAT.md", DREAMS)
_IN_NOTES = pattern(r"\d{4}-\d\d.*\.md|archive|\.gitkeep")


class OpenClaw(Layout):
    name = "openclaw"
    records = RECORDS
    scope = (CURATED, DREAMS, NOTES)
    neighbours = ("USER.md", "SOUL.md", "IDENTITY.md", "AGENTS.md", "TOOLS.md", "HEARTBEAT.md")
    index_names = ()
    inbox = NOTES
    archive = f"{NOTES}/archive"
    labelled = True  # Its files have no frontmatter.
    tags_field = "keywords"
    homes = (".openclaw/workspace", ".openclaw/workspace-*")

    @classmethod
    def find_root(cls, folder: Path) -> Path | None:
        if _is_workspace(folder):
            return folder
        notes = next((up for up in (folder, folder.parent) if up.name == NOTES), None)
        # A `memory/` with a MEMORY.md of its own is another agent's store.
        if notes and not (notes / CURATED).exists() and _is_workspace(notes.parent):
            return notes.parent
        return None

    def role(self, doc: Document) -> Role:
        """A day's note is an entry. It is in the inbox only while it is fresh."""
        role = super().role(doc)
        return "entry" if role == "inbox" else role

    def budget(self, view: View, path: str) -> Budget | None:
        return Budget(characters=20_000, cuts=True) if path == CURATED else None

    def always_loaded(self, view: View) -> str | None:
        return CURATED if view.card(CURATED) else None

    def inbox_files(self, view: View) -> list[str]:
        days = tuple(f"{NOTES}/{view.today - timedelta(back)}" for back in range(7))
        return sorted(path for path in view.cards if path.startswith(days))

    def findings(self, view: View) -> Iterable[Finding]:
        from memtend.core.layouts.openclaw import checks

        return checks.findings(view)

    def lifecycle(self, view: View, uses: Mapping[str, Sequence[str]]) -> Iterable[Finding]:
        from memtend.core.layouts.openclaw import lifecycle

        return lifecycle.findings(view)

    def entry_path(self, view: View, entry: NewEntry) -> str:
        path = super().entry_path(view, entry)
        return path if is_within(path, NOTES) else posixpath.join(NOTES, path)

    def archive_path(self, view: View, path: str) -> str:
        return super().archive_path(view, path.removeprefix(f"{NOTES}/"))

    def restored_path(self, view: View, path: str) -> str:
        name = super().restored_path(view, path)
        return name if name in (CURATED, DREAMS) else f"{NOTES}/{name}"

    def keeps_history(self, path: str) -> bool:
        return path != CURATED

    def starter(self, view: View) -> dict[str, str]:
        return {CURATED: "# Long-term memory\n", f"{NOTES}/.gitkeep": ""}

    def update_bookkeeping(self, draft: "Draft") -> None:
        from memtend.core.layouts.shared.bare_paths import update_paths

        for old, new in draft.moved.items():
            if self.holds(old) and not self.holds(new):
                raise MemtendError(f"{new} is outside the memory.", f"Give a path in {NOTES}/.")
        update_paths(draft)
        super().update_bookkeeping(draft)


def _is_workspace(folder: Path) -> bool:
    curated, notes = (folder / CURATED).is_file(), (folder / NOTES).is_dir()
    if not (curated or notes):
        return False
    if curated and any((folder / name).is_file() for name in _MARKERS):
        return True
    if not notes or not (curated or (folder / "SOUL.md").is_file()):
        return False
    with os.scandir(folder / NOTES) as listing:
        names = [entry.name for entry in islice(listing, 200)]
    return not names or any(map(_IN_NOTES.fullmatch, names))
