"""An OpenClaw workspace: a curated MEMORY.md, and a note for each day in `memory/`."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice
from pathlib import Path

from memtend.core.check import Check
from memtend.core.draft import Draft
from memtend.core.layouts.base import Layout
from memtend.core.layouts.openclaw.files import CURATED, DREAMS, NOTES
from memtend.core.layouts.parts.archive import Archive
from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.layouts.parts.fields import FieldStyle
from memtend.core.layouts.parts.files import HIDDEN_RECORDS, Location, StoreFiles
from memtend.core.layouts.parts.inbox import LineInbox
from memtend.core.layouts.shared.bare_paths import update_paths
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.text.budget import Budget
from memtend.core.text.card import Card
from memtend.core.text.dates import day_in_name
from memtend.core.text.document import Document
from memtend.core.text.names import folder_of, is_within
from memtend.core.text.patterns import pattern
from memtend.core.view import View

_MARKERS = ("SOUL.md", "IDENTITY.md", "HEARTBEAT.md", DREAMS)
_IN_NOTES = pattern(r"\d{4}-\d\d.*\.md|archive|\.gitkeep")
_FRESH_DAYS = 7


class _Facts(FactStyle):
    def keeps_history(self, doc: Document) -> bool:
        return doc.path != CURATED


class _Diary(LineInbox):
    """A day's note is an entry, whose lines are in the inbox only while it is fresh."""

    folder = NOTES

    def files(self, view: View) -> list[str]:
        days = tuple(f"{NOTES}/{view.today - timedelta(back)}" for back in range(_FRESH_DAYS))
        return sorted(path for path in view.cards if path.startswith(days))

    def is_inbox_file(self, path: str) -> bool:
        return False

    def diary_day(self, card: Card) -> str:
        is_note = folder_of(card.path) == NOTES and card.role == "entry"
        return day_in_name(card.path) if is_note else ""


class _Archive(Archive):
    folder = f"{NOTES}/archive"

    def archived_path(self, view: View, path: str) -> str:
        return super().archived_path(view, path.removeprefix(f"{NOTES}/"))

    def restored_path(self, view: View, path: str) -> str:
        name = super().restored_path(view, path)
        return name if name in (CURATED, DREAMS) else f"{NOTES}/{name}"


class OpenClaw(Layout):
    name = "openclaw"
    files = StoreFiles(
        scope=(CURATED, DREAMS, NOTES),
        index_names=(),
        neighbours=("USER.md", "SOUL.md", "IDENTITY.md", "AGENTS.md", "TOOLS.md", "HEARTBEAT.md"),
        records=HIDDEN_RECORDS,
        never_opened=("*.sqlite", "*.sqlite-*"),
        agent_copies=(
            "Not searched: OpenClaw's SQLite files, which keep transcripts, index chunks and "
            "earlier copies of MEMORY.md. Run `openclaw memory forget`, and then "
            "`openclaw memory index --force`."
        ),
    )
    facts = _Facts()
    fields = FieldStyle("labels", tags="keywords")  # Its files have no frontmatter.
    archive = _Archive()
    inbox = _Diary()

    @property
    def checks(self) -> Sequence[Check]:
        from memtend.core.layouts.openclaw.checks import CHECKS

        return CHECKS

    @classmethod
    def find_root(cls, folder: Path) -> Path | None:
        if _is_workspace(folder):
            return folder
        notes = next((up for up in (folder, folder.parent) if up.name == NOTES), None)
        # A `memory/` with a MEMORY.md of its own is another agent's store.
        if notes and not (notes / CURATED).exists() and _is_workspace(notes.parent):
            return notes.parent
        return None

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> Iterator[Location]:
        for folder in sorted((project or home).glob(".openclaw/workspace*")):
            yield Location(folder, "" if project else f"OpenClaw: {folder.name}")

    def always_loaded(self, view: View) -> list[str]:
        return [CURATED] if view.card(CURATED) else []

    def budget(self, view: View, path: str) -> Budget | None:
        from memtend.core.layouts.openclaw.limits import budget_of

        return budget_of(view, self.root, path)

    def starter(self, view: View) -> dict[str, str]:
        return {CURATED: "# Long-term memory\n", f"{NOTES}/.gitkeep": ""}

    def entry_path(self, view: View, entry: NewEntry) -> str:
        path = super().entry_path(view, entry)
        return path if is_within(path, NOTES) else posixpath.join(NOTES, path)

    def update_bookkeeping(self, draft: Draft) -> None:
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
