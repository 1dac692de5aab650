"""Gemini CLI 0.72: a project's private memory, of topic files and a MEMORY.md that loads whole."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from memtend.core.agents.gemini import GEMINI_TITLE, projects
from memtend.core.agents.gemini.bookkeeping import GeminiIndex
from memtend.core.errors import MemtendError
from memtend.core.layouts.memory_index_layout import MemoryIndexLayout
from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.shared.memory_index import MemoryIndex
from memtend.core.view import View

_PATCHES = ".inbox"


class Gemini(MemoryIndexLayout):
    name = "gemini"
    label = "Gemini CLI"
    files = MemoryIndexLayout.files._replace(
        agent_copies="Not searched: Gemini CLI's saved chats, which it keeps under ~/.gemini/tmp."
    )

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> Iterator[Location]:
        if project is None:
            yield from projects.user_locations(home)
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
