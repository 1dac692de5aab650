"""CRUX: typed memories with fixed frontmatter, reference trackers and a generated index."""

import glob
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from memtend.core.agents.crux import index
from memtend.core.agents.crux.config import FILE, is_inside, read_config, starter
from memtend.core.agents.crux.folders import Folders, TypeArchive
from memtend.core.agents.crux.inbox import IdeaInbox
from memtend.core.check import Check
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.fields import FieldStyle
from memtend.core.layouts.parts.files import HIDDEN_RECORDS, StoreFiles
from memtend.core.layouts.parts.links import LinkStyle
from memtend.core.layouts.shared.action_input import RunAction
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.text.budget import Budget
from memtend.core.text.document import Document
from memtend.core.text.names import is_within
from memtend.core.view import View

_COMPUTED_FIELDS = (
    *("type", "strength", "promoted_from", "demoted_from"),
    *("consolidated_from", "consolidation_topic", "consolidation_part"),
    *("compressed", "compressionTarget", "compressedDate", "sourceArchive"),
    *("beforeTokens", "afterTokens", "reducedBy"),
)


class Crux(Layout):
    name = "crux"
    label = "CRUX"
    fields = FieldStyle(computed=_COMPUTED_FIELDS)
    links = LinkStyle(kinds=("wiki", "markdown"))

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.folders = Folders(root, self.holds)
        self.archive = TypeArchive(self.folders)
        self.inbox = IdeaInbox(self.folders)
        paths = self.folders.paths
        named = (paths.memories, paths.agents, paths.trackers, paths.index, FILE)
        inside = [path for path in dict.fromkeys(named) if is_inside(root, path)]
        self.files = StoreFiles(
            scope=tuple(path for path in inside if not any(is_within(path, up) for up in inside)),
            index_names=(),
            copies=(glob.escape(paths.originals),) if is_inside(root, paths.originals) else (),
            derived=(paths.trackers, paths.index),
            records=HIDDEN_RECORDS,
        )

    @property
    def checks(self) -> Sequence[Check]:
        from memtend.core.agents.crux.checks import checks_for

        return checks_for(self.folders)

    @property
    def actions(self) -> Mapping[str, RunAction]:
        from memtend.core.agents.crux.actions import demote, promote, reinforce

        return {
            "promote": partial(promote, self.folders),
            "demote": partial(demote, self.folders),
            "reinforce": partial(reinforce, self.folders),
        }

    def holds(self, path: str) -> bool:
        return super().holds(path) and not is_within(path, self.folders.paths.originals)

    def is_bookkeeping(self, path: str) -> bool:
        return not self.holds(path)

    def require_config(self, view: View) -> None:
        reason = read_config(self.root, view.read(FILE)).unparsed
        if reason:
            message = f"{FILE} {reason}, and it says where the memories are."
            raise MemtendError(message, "Mend it first. Nothing was changed.")
        if self.folders.paths.unparsed:
            message = f"{FILE} could not be parsed when the store was opened."
            raise MemtendError(message, "Open the store again.")

    def budget(self, view: View, path: str) -> Budget | None:
        doc = view.optional_document(path) if self.folders.is_memory(path) else None
        if doc is None:
            return None
        config = self.folders.config(view)
        most = config.most_consolidated if doc.key_path("consolidated_from") else config.most
        return Budget(bytes=most) if config.unit == "bytes" else Budget(lines=most)

    def starter(self, view: View) -> dict[str, str]:
        return {FILE: starter(), self.folders.paths.index: index.rebuilt(self.folders, view).text}

    def entry_path(self, view: View, entry: NewEntry) -> str:
        return self.folders.entry_path(view, entry)

    def entry_types(self, view: View) -> Sequence[str]:
        return self.folders.config(view).types

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        """What a person gave. The bookkeeping adds the rest."""
        return {"description": entry.description, "source": entry.source, "tags": list(entry.tags)}

    def update_bookkeeping(self, draft: Draft) -> None:
        from memtend.core.agents.crux import bookkeeping

        bookkeeping.update(self.folders, draft)

    def update_counts(self, draft: Draft) -> None:
        index.update(self.folders, draft)

    def without_entries(self, doc: Document, paths: set[str]) -> Document:
        return index.without(doc, paths) if doc.path == self.folders.paths.index else doc
