"""The base of the layouts whose index is a list in MEMORY.md, which a MemoryIndex keeps."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memtend.core.check import Check
from memtend.core.draft import Draft
from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.files import HIDDEN_RECORDS, StoreFiles
from memtend.core.layouts.parts.links import LinkStyle
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.layouts.shared.memory_index import MemoryIndex


class MemoryIndexLayout(Layout):
    files = StoreFiles(index_names=("MEMORY.md",), records=HIDDEN_RECORDS)
    links = LinkStyle(kinds=("wiki", "markdown"), checks_own_index=True)

    @property
    def checks(self) -> Sequence[Check]:
        return [Check("index-rows", self.index().findings)]

    def index(self) -> "MemoryIndex":
        from memtend.core.layouts.shared.memory_index import MemoryIndex

        return MemoryIndex()

    def update_bookkeeping(self, draft: Draft) -> None:
        self.index().update(draft)

    def is_index(self, path: str) -> bool:
        return path.lower() in ("memory.md", f"{self.archive.folder}/index.md")

    def always_loaded(self, view: View) -> list[str]:
        index = view.index_of("")
        return [index] if index else []
