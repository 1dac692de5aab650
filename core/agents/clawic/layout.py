"""Clawic Memory: dated and sourced facts, arrow links, and an INDEX.md table in every folder."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from memtend.core.agents.clawic import sibling_stores
from memtend.core.agents.clawic.facts import DatedFacts
from memtend.core.check import Check
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError, Unreadable
from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.archive import Archive
from memtend.core.layouts.parts.fields import FieldStyle
from memtend.core.layouts.parts.files import HIDDEN_RECORDS, Location, StoreFiles
from memtend.core.layouts.parts.inbox import LineInbox
from memtend.core.layouts.parts.links import LinkStyle, arrow_link
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.layouts.shared.settings import READERS, Settings, read_settings
from memtend.core.text.names import slug
from memtend.core.text.problem import Problem
from memtend.core.view import View

DEFAULT_FOLDER = "Clawic/data/memory"  # In the home folder.
_OLD_FOLDERS = ("memory", "clawic/memory")
_FOLDER_OF_TYPE = {"person": "people", "org": "orgs", "knowledge": "knowledge"}


class _Archive(Archive):
    def restored_path(self, view: View, path: str) -> str:
        restored = super().restored_path(view, path)
        if "/" not in restored:
            raise MemtendError(f"{path} has no category to go back to.", "Move it to one.")
        return restored


class _Inbox(LineInbox):
    def external_file(self, view: View, text: str) -> Path | None:
        return sibling_stores.external_file(view.root, text)


class Clawic(Layout):
    name = "clawic"
    label = "Clawic"
    files = StoreFiles(
        index_names=("INDEX.md",),
        records=HIDDEN_RECORDS,
        episodes="episodes",
        entries_at_root=False,
    )
    facts = DatedFacts()
    fields = FieldStyle("labels", tags="keywords")
    links = LinkStyle(
        arrow_link, ("wiki", "markdown", "arrow", "cell"), dead_allowed=False, checks_own_index=True
    )
    archive = _Archive()
    inbox = _Inbox()

    @property
    def checks(self) -> Sequence[Check]:
        from memtend.core.agents.clawic.checks import CHECKS

        return CHECKS

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> Iterator[Location]:
        if project is not None:
            return
        current = home / DEFAULT_FOLDER
        yield Location(current)
        for old in _OLD_FOLDERS:
            yield Location(home / old, moves_to=None if os.path.lexists(current) else current)

    def is_index(self, path: str) -> bool:
        return posixpath.basename(path).lower() == "index.md"

    def settings(self, view: View) -> Settings:
        for file in ("config.yaml", "config.yml", "config.md"):
            try:
                if (data := view.read(file)) is not None:
                    return read_settings(file, data)
            except Unreadable as error:
                return Settings(file=file, problems=(Problem("config", 1, error.message),))
        return Settings()

    def starter(self, view: View) -> dict[str, str]:
        defaults = Settings()._asdict()
        values = [f"{key}: {str(defaults[key]).lower().replace('()', '[]')}\n" for key in READERS]
        return {
            "config.yaml": "".join([f"created: {view.today}\n", *values]),
            "INDEX.md": "# Memory\n\n| Category | Items | Updated | Index |\n|---|---|---|---|\n",
        }

    def entry_path(self, view: View, entry: NewEntry) -> str:
        """Only the index and the config belong at the root, so an entry needs a category."""
        kind = slug(entry.type) if entry.type else "notes"
        default = _FOLDER_OF_TYPE.get(kind, kind if kind.endswith("s") else f"{kind}s")
        folder = entry.folder or (kind if view.exists(kind) else default)
        return super().entry_path(view, entry._replace(folder=folder))

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        fields = {"keywords": list(entry.tags) or [entry.title], "updated": str(view.today)}
        return {**fields, "type": entry.type, "description": entry.description}

    def update_bookkeeping(self, draft: Draft) -> None:
        from memtend.core.agents.clawic import bookkeeping

        bookkeeping.update(draft)

    def update_counts(self, draft: Draft) -> None:
        from memtend.core.agents.clawic import counts

        counts.update(draft, dates=False)
