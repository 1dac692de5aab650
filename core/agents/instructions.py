"""The instruction files that a store's agent loads beside it, such as CLAUDE.md.

A View knows them by their absolute paths, and apart from its cards. So they get no index row, and
are not counted as entries.
"""

import os
from pathlib import Path
from typing import get_args

from memtend.core.agents.registry import AGENTS, WITH_RULES
from memtend.core.agents.starts import agents_used_in, is_instruction_file, loads
from memtend.core.errors import MemtendError, Unreadable
from memtend.core.layouts.base import Layout
from memtend.core.layouts.project_folder import checkout_of
from memtend.core.loading.listing import Disk
from memtend.core.loading.loaded import Loaded, When, estimate_tokens
from memtend.core.plan import Plan
from memtend.core.storage.home_paths import abbreviate
from memtend.core.text.card import Card, card_of
from memtend.core.text.names import is_prose
from memtend.core.view import View

_ORDER = get_args(When)


def start_folder(layout: Layout, home: Path) -> Path:
    """Where the store's agent is started."""
    return checkout_of(layout, home) or layout.root


def agents_of(layout: Layout, home: Path) -> list[str]:
    """The store's own agent; or, where any may read it, each that has files in its project."""
    if layout.name in WITH_RULES:
        return [layout.name]
    project = checkout_of(layout, home)
    return list(files_by_agent(project, home)) if project else []


def files_by_agent(
    project: Path, home: Path, disk: Disk | None = None, but: str = ""
) -> dict[str, list[Loaded]]:
    """What each agent loads in a project, if the project has files for it."""
    found, disk = {}, disk or Disk()
    for agent in agents_used_in(project, home):
        files = [] if agent == but else loads(agent, project, home, disk=disk)
        if any(map(_is_meant_for_it, files)):
            found[agent] = files
    return found


def loaded_with(layout: Layout, home: Path, disk: Disk | None = None) -> list[Loaded]:
    """What the store's agents load, in order; and then the project's files for other agents.

    The memory of another store is left out.
    """
    project, disk = checkout_of(layout, home), disk or Disk()
    by_agent = files_by_agent(project, home, disk, but=layout.name) if project else {}
    files = [one for listed in by_agent.values() for one in listed]
    if layout.name in WITH_RULES:
        others = [_as_of_other(one) for one in files if _is_meant_for_it(one)]
        files = loads(layout.name, project or layout.root, home, disk=disk) + others
    found: dict[Path, Loaded] = {}
    for one in files:
        if one.scope == "memory" and not one.path.is_relative_to(layout.root):
            continue
        known = found.setdefault(one.path, one)
        if _ORDER.index(one.when) < _ORDER.index(known.when):
            found[one.path] = one
    return list(found.values())


def _is_meant_for_it(file: Loaded) -> bool:
    is_read = file.when != "never" or file.importer is not None
    return file.scope == "project" and (is_read or (file.is_fault and file.is_readable))


def _as_of_other(file: Loaded) -> Loaded:
    if file.when == "never":
        return file
    return file._replace(
        when="other", reason=f"For {AGENTS[file.agent].label}. {file.reason}".strip()
    )


def path_in_view(layout: Layout, file: Path) -> str:
    """A file of the store goes by its path from the root, and any other by its absolute one."""
    inside = file.relative_to(layout.root).as_posix() if file.is_relative_to(layout.root) else ""
    return inside if inside and layout.holds(inside) else str(file)


def instruction_cards(layout: Layout, home: Path, files: list[Loaded]) -> dict[str, Card]:
    """A card for each file outside the store. One that cannot be edited has no digest."""
    cards, folder = {}, start_folder(layout, home)
    for one in files:
        path = path_in_view(layout, one.path)
        if os.path.isabs(path):
            card = _read_card(layout, one)
            name = abbreviate(one.path, home, folder)
            cards[path] = card._replace(
                title=name, type=one.scope, description=one.reason, loads=one.when
            )
    return cards


def _read_card(layout: Layout, one: Loaded) -> Card:
    path, problem = str(one.path), one.reason or "It cannot be read."
    if one.is_readable and not is_prose(path):
        problem = "It is loaded, but is not markdown. Edit it in your own editor."
    elif one.is_readable:
        try:
            if (data := layout.read(path)) is not None:
                return card_of(layout.document(path, data), "instructions")._replace(problem="")
        except Unreadable as error:
            problem = error.message
    return Card(path, "", "instructions", problem=problem)


def with_own_memory(view: View, files: list[Loaded]) -> list[Loaded]:
    """Add what the store itself has always loaded, where no agent's rules have listed it."""
    known = {path_in_view(view.layout, one.path) for one in files}
    own = []
    for doc in view.documents(p for p in view.layout.always_loaded(view) if p not in known):
        gauge = view.gauge(doc)
        cut = gauge.cut if gauge else ()
        rows = (at for at in range(len(doc.lines)) if not any(a <= at + 1 <= b for a, b in cut))
        text = "\n".join(doc.lines[row] for row in rows)
        sizes = len(doc.lines), len(doc.text), estimate_tokens(text)
        file = Loaded(view.layout.name, view.root / doc.path, "always", "", *sizes, cut, text)
        own.append(file._replace(scope="memory", is_readable=True))
    return sorted([*files, *own], key=lambda one: _ORDER.index(one.when))


def require_no_instructions(view: View, plan: Plan, home: Path) -> None:
    """Refuse a Plan that writes what an agent obeys: a file so named, or one that it imports."""
    project = checkout_of(view.layout, home) or view.root
    listed = (one for files in files_by_agent(project, home).values() for one in files)
    obeyed = {os.path.realpath(one.path) for one in listed if one.scope != "memory"}
    own = view.layout.always_loaded(view)
    for change in plan.changes:
        file = view.root / change.path
        is_imported = os.path.realpath(file) in obeyed and change.path not in own
        if is_imported or is_instruction_file(file):
            raise MemtendError(f"{change.path} is an instruction file, and not memory.")
