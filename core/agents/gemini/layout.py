"""Gemini CLI 0.72: a project's private memory, of topic files and a MEMORY.md that loads whole."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from memtend.core.agents.gemini import GEMINI_TITLE, own_folder, projects
from memtend.core.check import CheckContext
from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.layouts.memory_index_layout import MemoryIndexLayout
from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.shared.listed_entries import read_index
from memtend.core.layouts.shared.memory_index import MemoryIndex
from memtend.core.view import View

_PATCHES = ".inbox"


class GeminiIndex(MemoryIndex):
    def findings(self, context: CheckContext) -> Iterator[Finding]:
        index = read_index(context.view)
        for finding in super().findings(context):
            name = rf"(?<![\w.-]){re.escape(posixpath.basename(finding.path))}"
            if finding.rule != "not-indexed" or not (index and re.search(name, index.text)):
                yield finding


class Gemini(MemoryIndexLayout):
    name = "gemini"
    label = "Gemini CLI"
    files = MemoryIndexLayout.files._replace(
        agent_copies="Not searched: Gemini CLI's saved chats, which it keeps under ~/.gemini/tmp."
    )

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> Iterator[Location]:
        if project is None:
            for found in sorted(own_folder(home).glob("tmp/*/memory")):
                yield Location(found, f"Gemini CLI: {found.parent.name}", assumed=True)
        elif memory := projects.memory_of(project, home):
            yield Location(memory, assumed=True)

    def recorded_project(self) -> Path | None:
        return projects.recorded_project(self.root)

    def place_for(self, project: Path, home: Path) -> Path:
        if memory := projects.memory_of(project, home):
            return memory
        raise MemtendError(f"Gemini CLI does not know {project} yet.", "Start it there once.")

    def skipped_folders(self) -> Sequence[str]:
        return _PATCHES, "skills"

    def starter(self, view: View) -> dict[str, str]:
        return {"MEMORY.md": f"{GEMINI_TITLE}\n"}

    def index(self) -> MemoryIndex:
        return GeminiIndex()
