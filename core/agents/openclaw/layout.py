"""An OpenClaw workspace: a curated MEMORY.md, and a note for each day in `memory/`."""

import posixpath
from collections.abc import Iterator, Sequence
from datetime import timedelta
from pathlib import Path

from memtend.core.agents.openclaw import workspaces
from memtend.core.agents.openclaw.facts import OpenClawFacts
from memtend.core.agents.openclaw.files import (
    ARCHIVE,
    CURATED,
    DREAMS,
    NOTES,
    OLD_ARCHIVE,
    REPORTS,
    USER,
    is_user_file,
)
from memtend.core.check import Check
from memtend.core.draft import Draft
from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.archive import Archive
from memtend.core.layouts.parts.fields import FieldStyle
from memtend.core.layouts.parts.files import HIDDEN_RECORDS, Location, StoreFiles
from memtend.core.layouts.parts.inbox import LineInbox
from memtend.core.layouts.shared.bare_paths import update_paths
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.text.budget import Budget
from memtend.core.text.card import Card
from memtend.core.text.dates import day_in_name
from memtend.core.text.names import folder_of, is_within
from memtend.core.view import View

_FRESH_DAYS = 7  # Daily notes count as the inbox for this long: from one weekly review to the next.


class _Diary(LineInbox):
    """A day's note is an entry, whose lines are in the inbox only while it is fresh."""

    folder = NOTES
    keepers_file = CURATED

    def files(self, view: View) -> list[str]:
        days = tuple(f"{NOTES}/{view.today - timedelta(back)}" for back in range(_FRESH_DAYS))
        return sorted(path for path in view.cards if path.startswith(days))

    def count(self, view: View) -> int:
        return len(self.files(view))

    def is_inbox_file(self, path: str) -> bool:
        return False

    def diary_day(self, card: Card) -> str:
        is_note = folder_of(card.path) == NOTES and card.role == "entry"
        return day_in_name(card.path) if is_note else ""


class _Archive(Archive):
    """Entries go to a folder beside `memory/`. Those in `memory/archive/` count as archived too."""

    folder = ARCHIVE

    def holds(self, path: str) -> bool:
        return super().holds(path) or is_within(path, OLD_ARCHIVE)

    def archived_path(self, view: View, path: str) -> str:
        return super().archived_path(view, path.removeprefix(f"{NOTES}/"))

    def restored_path(self, view: View, path: str) -> str:
        folder = OLD_ARCHIVE if is_within(path, OLD_ARCHIVE) else ARCHIVE
        name = path[len(folder) + 1 :]
        return name if name in (CURATED, DREAMS) else f"{NOTES}/{name}"


class OpenClaw(Layout):
    name = "openclaw"
    label = "OpenClaw"
    files = StoreFiles(
        scope=(CURATED, USER, DREAMS, NOTES, ARCHIVE),
        reports=(REPORTS,),
        index_names=(),
        neighbours=("SOUL.md", "IDENTITY.md", "AGENTS.md", "TOOLS.md", "HEARTBEAT.md"),
        records=HIDDEN_RECORDS,
        never_opened=("*.sqlite", "*.sqlite-*"),
        agent_copies=(
            "Not searched: OpenClaw's SQLite files, which keep transcripts, index chunks and "
            "earlier copies of MEMORY.md. Run `openclaw memory forget`, and then "
            "`openclaw memory index --force`."
        ),
    )
    facts = OpenClawFacts()
    fields = FieldStyle("labels", tags="keywords")  # Its files have no frontmatter.
    entry_fields = ("title",)
    archive = _Archive()
    inbox = _Diary()

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        # Only these files of `users/` are memory. Like a sweep, this follows no linked folder.
        found = sorted(root.glob(f"users/*/{USER}"))
        own = (file for file in found if not any(up.is_symlink() for up in file.parents[:2]))
        users = (file.relative_to(root).as_posix() for file in own)
        self.files = self.files._replace(scope=(*self.files.scope, *users))

    @property
    def checks(self) -> Sequence[Check]:
        from memtend.core.agents.openclaw.checks import CHECKS

        return CHECKS

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> Iterator[Location]:
        if project is None:
            yield from workspaces.user_locations(home)
        else:
            yield from map(Location, sorted(project.glob(".openclaw/workspace*")))

    def owner(self) -> str:
        return workspaces.profile_of(self.root.parent)

    def always_loaded(self, view: View) -> list[str]:
        paths = (path for path in self.files.scope if path == CURATED or is_user_file(path))
        return [path for path in paths if view.card(path)]

    def budget(self, view: View, path: str) -> Budget | None:
        from memtend.core.agents.openclaw.limits import budget_of

        return budget_of(view, self.root, path)

    def starter(self, view: View) -> dict[str, str]:
        return {CURATED: "# Long-term memory\n", f"{NOTES}/.gitkeep": ""}

    def entry_path(self, view: View, entry: NewEntry) -> str:
        path = super().entry_path(view, entry)
        return path if is_within(path, NOTES) else posixpath.join(NOTES, path)

    def update_bookkeeping(self, draft: Draft) -> None:
        update_paths(draft)
        super().update_bookkeeping(draft)
