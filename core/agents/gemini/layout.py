"""Gemini CLI 0.61: a project's private memory, of topic files and a MEMORY.md that loads whole."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from memtend.core.agents.gemini import projects
from memtend.core.agents.signs import GEMINI_TITLE
from memtend.core.check import Check
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.memory_index_layout import MemoryIndexLayout
from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.parts.links import LinkStyle
from memtend.core.view import View

_PATCHES = ".inbox"


class Gemini(MemoryIndexLayout):
    name = "gemini"
    label = "Gemini CLI"
    files = MemoryIndexLayout.files._replace(
        agent_copies="Not searched: Gemini CLI's saved chats, which it keeps under ~/.gemini/tmp."
    )
    links = LinkStyle(kinds=("wiki", "markdown"), checks_own_index=True)

    @property
    def checks(self) -> Sequence[Check]:
        from memtend.core.agents.gemini.bookkeeping import GeminiIndex

        return [Check("index-rows", GeminiIndex().findings)]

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

    def update_bookkeeping(self, draft: Draft) -> None:
        from memtend.core.agents.gemini.bookkeeping import GeminiIndex

        GeminiIndex().update(draft)
