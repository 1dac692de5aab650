"""The base of the layouts whose index is a list in MEMORY.md, which a MemoryIndex keeps."""

from itertools import islice
from pathlib import Path

from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.files import HIDDEN_RECORDS, StoreFiles
from memtend.core.layouts.parts.inbox import INBOX_FOLDER
from memtend.core.text.encoding import decode
from memtend.core.view import View


class MemoryIndexLayout(Layout):
    files = StoreFiles(index_names=("MEMORY.md",), records=HIDDEN_RECORDS)

    def is_index(self, path: str) -> bool:
        return path.lower() in ("memory.md", f"{self.archive.folder}/index.md")

    def always_loaded(self, view: View) -> list[str]:
        index = view.index_of("")
        return [index] if index else []

    @classmethod
    def find_root(cls, folder: Path) -> Path | None:
        within = [folder.parent] if folder.name in (INBOX_FOLDER, cls.archive.folder) else []
        return next((one for one in (*within, folder) if cls.is_root(one)), None)

    @classmethod
    def is_root(cls, folder: Path) -> bool:
        """Tell whether this very folder is a store of this layout."""
        return False


def opening(file: Path) -> str:
    """Read the start of a file: enough to tell its format."""
    try:
        if file.is_file():
            with file.open("rb") as stream:
                return decode(stream.read(8192)).lstrip()
    except OSError:
        pass
    return ""


def has_keys(folder: Path, *keys: str) -> bool:
    """Whether one of the first few files here has frontmatter with these keys."""
    texts = map(opening, islice(folder.glob("*.md"), 12))
    fronts = (text.split("---")[1] for text in texts if text.startswith("---"))
    return any(all(f"\n{key}:" in front for key in keys) for front in fronts)
