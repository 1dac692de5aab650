"""Where Gemini CLI keeps a project's memory: `tmp/SLUG/memory`, by the slug in projects.json."""

from pathlib import Path

from memtend.core.agents.gemini import own_folder
from memtend.core.layouts.shared.agent_settings import settings_if_readable
from memtend.core.storage.spelling import real_path
from memtend.core.text.names import is_folder_name


def memory_of(project: Path, home: Path) -> Path | None:
    """Return the place for a project's memory, if the agent has ever been started there."""
    gemini, wanted = own_folder(home), real_path(project)
    for folder, slug in _slugs(gemini).items():
        if folder in (project, wanted):
            return gemini / "tmp" / slug / "memory"
    return None


def recorded_project(memory: Path) -> Path | None:
    """Return the folder that the agent keeps this memory for. It may have gone."""
    if not memory.match("tmp/*/memory"):
        return None
    slugs = _slugs(memory.parents[2])
    return next((folder for folder, slug in slugs.items() if slug == memory.parent.name), None)


def _slugs(gemini: Path) -> dict[Path, str]:
    listed = settings_if_readable(gemini / "projects.json").get("projects")
    pairs = listed.items() if isinstance(listed, dict) else ()
    return {
        Path(key): slug for key, slug in pairs if isinstance(slug, str) and is_folder_name(slug)
    }
