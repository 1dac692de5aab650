"""Any folder of markdown: an Obsidian vault, a Logseq graph, or the memory of an agent."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path

from memtend.core.agents.plain import vs_code
from memtend.core.errors import MemtendError
from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.parts.links import LinkStyle, wikilink
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.text.document import Document
from memtend.core.text.logseq import LogseqPage
from memtend.core.text.names import is_file_name
from memtend.core.view import View

_LOGSEQ_BACKUPS = ("logseq/bak", "logseq/.recycle", "logseq/version-files", "version-files")


class Plain(Layout):
    name = "plain"
    label = "Markdown"

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self._is_logseq = os.path.isfile(root / "logseq/config.edn")
        if self._is_logseq:
            self.links = LinkStyle(wikilink, by_title=True)
        if vs_code.is_memory(root):
            self.label = "Copilot"

    def skipped_folders(self) -> Sequence[str]:
        return _LOGSEQ_BACKUPS if self._is_logseq else ()

    def document(self, path: str, data: bytes) -> Document:
        doc = super().document(path, data)
        return LogseqPage(path, data, doc.dialect) if self._is_logseq else doc

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> Iterator[Location]:
        yield from vs_code.locations(home, project)
        if project is None:
            yield Location(home / ".serena/memories", "Serena: global", assumed=True)
            basic_memory = Path(os.environ.get("BASIC_MEMORY_HOME") or home / "basic-memory")
            yield Location(basic_memory, "basic-memory", assumed=True)
            return
        yield Location(project / ".serena/memories", assumed=True)
        yield Location(project / "memory-bank", assumed=True)
        for folder in (project, *project.parents):
            if os.path.isdir(folder / ".obsidian"):
                yield Location(folder, assumed=True)
                break

    def recorded_project(self) -> Path | None:
        return vs_code.recorded_project(self.root)

    def place_for(self, project: Path, home: Path) -> Path:
        if not self.recorded_project():
            return super().place_for(project, home)
        if memory := vs_code.memory_of(project, home):
            return memory
        raise MemtendError(f"VS Code does not know {project} yet.", "Open it there once.")

    def entry_path(self, view: View, entry: NewEntry) -> str:
        if self._is_logseq:
            entry = entry._replace(folder=entry.folder or "pages")
        # Obsidian and Logseq show a note by its file's name, and find `[[Title]]` by that.
        if (view.is_vault or self._is_logseq) and is_file_name(entry.title):
            return posixpath.join(entry.folder, f"{entry.title}.md")
        return super().entry_path(view, entry)
