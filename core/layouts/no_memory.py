"""A project that has instruction files, such as CLAUDE.md, and no memory yet."""

from pathlib import Path

from memtend.core.errors import MemtendError
from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.files import StoreFiles
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.view import View


class NoMemory(Layout):
    """Its root is the project, and none of the project's files is an entry."""

    name = "project"
    label = "instructions only"
    files = StoreFiles(scope=())
    inbox = None

    def recorded_project(self) -> Path | None:
        return self.root

    def entry_path(self, view: View, entry: NewEntry) -> str:
        raise MemtendError("This project has no memory yet.", "Start one with `memtend init PATH`.")
