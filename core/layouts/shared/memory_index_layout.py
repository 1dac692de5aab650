"""The base of the layouts whose index is a list in MEMORY.md. `listing` keeps that list."""

from itertools import islice
from pathlib import Path

from memtend.core.layouts.base import Layout
from memtend.core.text.encoding import decode
from memtend.core.view import View


class MemoryIndexLayout(Layout):
    index_names = ("MEMORY.md",)
    checks_indexes = True
    link_kinds = ("wiki", "markdown")

    def is_index(self, path: str) -> bool:
        return path.lower() in ("memory.md", f"{self.archive}/index.md")

    def always_loaded(self, view: View) -> str | None:
        return view.index_of("")

    @classmethod
    def find_root(cls, folder: Path) -> Path | None:
        within = [folder.parent] if folder.name in (cls.inbox, cls.archive) else []
        return next((one for one in (*within, folder) if cls.is_root(one)), None)

    @classmethod
    def is_root(cls, folder: Path) -> bool:
        return False


def opening(file: Path) -> str:
    """Enough of a file to tell its format by."""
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
