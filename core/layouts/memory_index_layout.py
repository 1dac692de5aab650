"""The base of the layouts whose index is a list in MEMORY.md, which a MemoryIndex keeps."""

from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.files import HIDDEN_RECORDS, StoreFiles
from memtend.core.view import View


class MemoryIndexLayout(Layout):
    files = StoreFiles(index_names=("MEMORY.md",), records=HIDDEN_RECORDS)

    def is_index(self, path: str) -> bool:
        return path.lower() in ("memory.md", f"{self.archive.folder}/index.md")

    def always_loaded(self, view: View) -> list[str]:
        index = view.index_of("")
        return [index] if index else []
