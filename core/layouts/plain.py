"""Any folder of markdown: an Obsidian vault, or the memory of Serena, Cline or basic-memory."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path

from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.text.names import is_file_name
from memtend.core.view import View


class Plain(Layout):
    name = "plain"

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> Iterator[Location]:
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

    def entry_path(self, view: View, entry: NewEntry) -> str:
        # Obsidian shows a note by its file's name, and finds `[[Title]]` by nothing else.
        if view.exists(".obsidian") and is_file_name(entry.title):
            return posixpath.join(entry.folder, f"{entry.title}.md")
        return super().entry_path(view, entry)
