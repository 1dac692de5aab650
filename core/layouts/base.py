"""The Layout: all that memtend knows of one agent's way of keeping memory."""

import copy
import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from memtend.core.check import Check
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.parts.archive import Archive
from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.layouts.parts.fields import FieldStyle
from memtend.core.layouts.parts.files import SKILL_FOLDERS, Location, StoreFiles
from memtend.core.layouts.parts.inbox import Inbox, LineInbox
from memtend.core.layouts.parts.links import LinkStyle
from memtend.core.layouts.shared import bookkeeping
from memtend.core.layouts.shared.action_input import RunAction
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.layouts.shared.settings import Settings
from memtend.core.storage.access import Access, read
from memtend.core.storage.folder import MAX_FILE_BYTES, is_hidden
from memtend.core.text.budget import Budget
from memtend.core.text.card import Role
from memtend.core.text.document import Document
from memtend.core.text.names import is_markdown, is_within, slug
from memtend.core.view import View

_INSTRUCTIONS = FactStyle()


class Layout:
    """One agent's conventions: where its files lie, how they are written, and what must agree.

    Each open store has one instance. A subclass gives `name` and `label`, and replaces only the
    parts and methods in which its agent differs. Code outside `core/agents/` asks a layout what to
    do, never which layout it is. A `path` is from the store's root, with `/` between folders.
    """

    name: str
    label: str  # What people call the agent or its format, such as "Claude Code".
    files = StoreFiles()
    facts = FactStyle()
    fields = FieldStyle()
    links = LinkStyle()
    archive = Archive()
    inbox: Inbox | None = LineInbox()
    tiers: tuple[str, ...] = ()  # What `tier` can return, in the order in which the agent reads.
    # What the form for a new entry asks: fields of NewEntry. Empty if no entry can be made.
    entry_fields: tuple[str, ...] = ("title", "description", "type", "tags")
    distils_procedures = False  # Its format wants procedures in skills, and not in memory.
    access: Access = "full"

    def __init__(self, root: Path) -> None:
        self.root = root

    @property
    def checks(self) -> Sequence[Check]:
        """The checks that only this layout has. They run beside those of the registries."""
        return ()

    @property
    def actions(self) -> Mapping[str, RunAction]:
        """The actions of `action_table.py` that this layout offers, by name."""
        return {}

    # Finding stores

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> Iterable[Location]:
        """List where the agent keeps stores: for one project, or with None for the whole user."""
        return ()

    def project(self) -> Path | None:
        """Return the project that the store is about, if the agent keeps the two apart."""
        recorded = self.recorded_project()
        return recorded if recorded and os.path.isdir(recorded) else None

    def recorded_project(self) -> Path | None:
        """Return where the agent has noted that the project is, whether or not it still is."""
        return None

    def skill_folders(self) -> tuple[str, ...]:
        """List the folders of the project from which the agent loads skills, the usual first."""
        return SKILL_FOLDERS

    def lost_project(self) -> str:
        """Return the project's name if it has moved or gone, which leaves the store stranded."""
        recorded = self.recorded_project()
        return recorded.name if recorded and not os.path.isdir(recorded) else ""

    def place_for(self, project: Path, home: Path) -> Path:
        """Return where the agent looks for a project's store. Raises MemtendError if nowhere."""
        message = f"The place of this {self.name} store does not depend on a project's path."
        raise MemtendError(message, "Move its folder by hand, or use `memtend import`.")

    def owner(self) -> str:
        """Return the name of the sub-agent or profile that keeps the store, if one does."""
        return ""

    # Reading

    def read(self, path: str, limit: int | None = MAX_FILE_BYTES) -> bytes | None:
        """Read a file for a View, the catalog or the search index, as far as `access` allows."""
        return read(self.root, path, limit, self.access)

    def with_access(self, access: Access) -> "Layout":
        """Return the same layout for a reader who may see more, or less."""
        layout = copy.copy(self)
        layout.access = access
        return layout

    def holds(self, path: str) -> bool:
        """Tell whether a file at this path would be listed as part of the store."""
        if not is_markdown(path) or os.path.isabs(path) or is_hidden(path):
            return False
        if any(is_within(path, folder) for folder in self.skipped_folders()):
            return False
        return any(path == part or is_within(path, part) for part in self.files.scope)

    def skipped_folders(self) -> Sequence[str]:
        """List the folders within the scope that hold no memory, such as an app's backups."""
        return ()

    def is_index(self, path: str) -> bool:
        """Tell whether the file lists entries."""
        return posixpath.basename(path) in self.files.index_names

    def is_bookkeeping(self, path: str) -> bool:
        """Tell whether the file only follows from the entries, as an index or a tracker does."""
        return self.is_index(path) or not is_markdown(path)

    def is_generated(self, path: str) -> bool:
        """Tell whether the agent writes the file again from elsewhere, so that an edit is lost."""
        return any(path == part or is_within(path, part) for part in self.files.generated)

    def is_archived(self, path: str) -> bool:
        return self.archive.holds(path)

    def document(self, path: str, data: bytes) -> Document:
        """Parse a file's bytes. It never fails, whatever they are."""
        return self.facts_of(path).parse(
            path, data, self.is_index(path) and not os.path.isabs(path)
        )

    def facts_of(self, path: str) -> FactStyle:
        """An instruction file, which has an absolute path, is plain markdown with no History."""
        return _INSTRUCTIONS if os.path.isabs(path) else self.facts

    def role(self, doc: Document) -> Role:
        """Tell what a file is: an entry, an index, an inbox file, or a merge's pointer."""
        # A report repeats what entries say, and must not be taken for their duplicate or rival.
        if self.is_index(doc.path) or any(is_within(doc.path, one) for one in self.files.reports):
            return "index"
        if len(doc.text) < 400 and re.fullmatch(r"Merged into \S+ \(.*\)", doc.text.strip()):
            return "pointer"
        return "inbox" if self.inbox and self.inbox.is_inbox_file(doc.path) else "entry"

    def settings(self, view: View) -> Settings:
        """Read the store's settings. A bad value is listed in their `problems`, and not raised."""
        return Settings()

    def require_config(self, view: View) -> None:
        """Raise MemtendError if a config that says where the memory lies cannot be read."""

    def tier(self, path: str) -> str | None:
        """Return which of `tiers` the file is in, if any."""
        return None

    def always_loaded(self, view: View) -> list[str]:
        """List the files that the agent loads at every start. They cannot be moved."""
        return []

    def budget(self, view: View, path: str) -> Budget | None:
        """Return how large the file may be, or None if there is no limit."""
        return None

    # Writing

    def starter(self, view: View) -> dict[str, str]:
        """Return the text of each file of a new store, by path."""
        return {}

    def entry_path(self, view: View, entry: NewEntry) -> str:
        """Return where a new entry goes. Raises MemtendError if the layout has no such place."""
        return posixpath.join(entry.folder, f"{slug(entry.title)}.md")

    def entry_types(self, view: View) -> Sequence[str]:
        """List the types to offer for a new entry. By default those in use, the commonest first."""
        used = Counter(card.type for card in view.cards.values() if card.type)
        return [name for name, _ in used.most_common()]

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        """Return the fields of a new entry, in order. Empty ones are not written."""
        fields = {"description": entry.description, "type": entry.type}
        return {**fields, self.fields.tags: list(entry.tags)}

    def update_bookkeeping(self, draft: Draft) -> None:
        """Add to a draft what must follow from it: dates, links, index rows and counts.

        It runs once for each Plan, so no action has to. It may refuse, by raising MemtendError.
        """
        bookkeeping.update_dates(draft)
        bookkeeping.update_links(draft)

    def update_after_purge(self, draft: Draft) -> None:
        """Do the bookkeeping of a purge. It must not write down what was taken out."""
        self.update_bookkeeping(draft)

    def update_counts(self, draft: Draft) -> None:
        """Work out the indexes' counts again, for an undo after others have written."""

    def without_entries(self, doc: Document, paths: set[str]) -> Document:
        """Take out of an old version of a file what the bookkeeping copied from these entries."""
        return doc
