"""Where Claude Code keeps a project's memory, and which project a memory is for."""

import os
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from memtend.core.agents.claude import own_folder
from memtend.core.agents.claude.slugs import LONGEST, SlugSearch, slug_of
from memtend.core.layouts.parts.files import Location
from memtend.core.layouts.shared.agent_settings import settings_if_readable
from memtend.core.layouts.shared.checkout import main_checkout, repository_root
from memtend.core.storage.home_paths import abbreviate, current_folder, folder_in
from memtend.core.storage.spelling import real_path
from memtend.core.text.names import is_folder_name

_SETTING = "autoMemoryDirectory"


def memory_of(project: Path, home: Path) -> Path:
    """Return the memory that the agent uses when it starts in this folder. It need not exist."""
    return project_location(project, home).folder


def project_location(project: Path, home: Path) -> Location:
    folder, claude = real_path(project), own_folder(home)
    if chosen := _chosen_by_project(folder, home):
        return chosen
    memory = _chosen_by_user(home) or _named_by_environment(claude)
    memory = memory or _default_memory(main_checkout(folder), claude)
    return Location(memory, assumed=True)


def user_locations(home: Path) -> Iterator[Location]:
    """The memory of each project and sub-agent, in the usual folder and in each profile."""
    profiles = sorted(home.glob(".claude-*"))
    for claude in dict.fromkeys((own_folder(home), *profiles)):
        profile = claude.name.removeprefix(".claude-") if claude in profiles else ""
        yield from _locations_in(claude, f"Claude Code {profile}".rstrip(), home)
    if chosen_by_user := _chosen_by_user(home):
        yield Location(chosen_by_user, "Claude Code", assumed=True)


def settings_files(folder: Path, home: Path) -> list[Path]:
    """List a project's settings files. The first wins. A worktree shares the local one."""
    top = repository_root(folder)
    levels = [folder] if real_path(home).is_relative_to(top) else [folder, top]
    local = [level / ".claude/settings.local.json" for level in levels]
    if top in levels:
        local.append(main_checkout(folder) / ".claude/settings.local.json")
    return list(dict.fromkeys([*local, *(level / ".claude/settings.json" for level in levels)]))


def _locations_in(claude: Path, label: str, home: Path) -> Iterator[Location]:
    for own, project in _known_projects(claude):
        slug = own.name.removeprefix(slug_of(home)).strip("-") or "~"
        name = f"{label}: {abbreviate(project, home) if project else slug}"
        yield Location(own / "memory", name, assumed=True)
        if project and project != home and (chosen := _chosen_by_project(project, home)):
            yield chosen._replace(name=name)
    for folder in sorted(claude.glob("agent-memory/*")):
        yield Location(folder, f"{label} agent: {folder.name}", assumed=True)


def project_of(memory: Path) -> Path | None:
    """Find the project of `projects/SLUG/memory`, or the one whose settings name this folder."""
    if _is_named_by_slug(memory):
        return SlugSearch(Path(memory.anchor)).find(memory.parent.name)
    if {".claude", ".agents"} & {memory.parent.name, memory.parent.parent.name}:
        return None  # It lies in its project, or is the user's own.
    home = Path.home()
    known = (project for _, project in _known_projects(own_folder(home)) if project)
    for project in chain([repository_root(current_folder())], known):
        chosen = _chosen_by_project(project, home)
        if chosen and real_path(chosen.folder) == memory and project != real_path(home):
            return project
    return None


def lost_project_of(memory: Path) -> str:
    if not _is_named_by_slug(memory):
        return ""
    return SlugSearch(Path(memory.anchor)).lost_name(memory.parent.name)


def _is_named_by_slug(memory: Path) -> bool:
    starts_at_top = memory.parent.name.startswith(slug_of(memory.anchor))
    return memory.parent.parent.name == "projects" and starts_at_top


def _known_projects(claude: Path) -> Iterator[tuple[Path, Path | None]]:
    """List the agent's folder for each project, with the project if that is still there."""
    search = SlugSearch(Path(claude.anchor))
    for own in sorted(claude.glob("projects/*")):
        yield own, search.find(own.name)


def _chosen_by_user(home: Path) -> Path | None:
    settings = settings_if_readable(own_folder(home) / "settings.json")
    return folder_in(settings.get(_SETTING), home)


def _chosen_by_project(folder: Path, home: Path) -> Location | None:
    for file in settings_files(folder, home):
        if chosen := folder_in(settings_if_readable(file).get(_SETTING), home):
            # A clone's settings must not make just any folder of the user's pass for memory.
            return Location(chosen, assumed=file.parents[1] in real_path(chosen).parents)
    return None


def _named_by_environment(claude: Path) -> Path | None:
    """The agent takes the name only together with a folder of its own."""
    name = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    is_taken = os.environ.get("CLAUDE_CONFIG_DIR") and name and is_folder_name(name)
    return claude / "projects" / name / "memory" if is_taken else None


def _default_memory(project: Path, claude: Path) -> Path:
    own = claude / "projects" / slug_of(project)
    if len(own.name) > LONGEST and not own.is_dir():
        # Some builds of the agent hash in another way. Take their folder, if it is nobody else's.
        search = SlugSearch(Path(project.anchor))
        alike = own.parent.glob(f"{own.name[:LONGEST]}-*")
        unclaimed = [folder for folder in alike if not search.find(folder.name)]
        if len(unclaimed) == 1:
            own = unclaimed[0]
    return own / "memory"
