"""The instruction files that a store's agent loads beside it, such as CLAUDE.md.

A View knows them by their absolute paths, and apart from its cards. So nothing that keeps the store
in order, such as an index or a link check, ever sees them.
"""

import os
from pathlib import Path
from typing import get_args

from memtend.core.agents.starts import AGENTS, loads
from memtend.core.errors import Unreadable
from memtend.core.layouts.base import Layout
from memtend.core.layouts.project_folder import checkout_of
from memtend.core.loading.loaded import Loaded, When, estimate_tokens
from memtend.core.storage.home_paths import abbreviate
from memtend.core.text.card import Card, card_of
from memtend.core.text.names import is_markdown
from memtend.core.view import View

_CODING_AGENTS = ("claude", "codex", "gemini")
_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md")


def is_named_as_instructions(path: str) -> bool:
    """Tell an instruction file that lies within a store, as in a project read as plain markdown."""
    return path.rpartition("/")[2] in _NAMES


def start_folder(layout: Layout, home: Path) -> Path:
    """Where the store's agent is started."""
    return checkout_of(layout, home) or layout.root


def agents_of(layout: Layout, home: Path) -> list[str]:
    """The store's own agent; or, where any may read it, each that has files in its project."""
    if layout.agent in AGENTS:
        return [layout.agent]
    project = checkout_of(layout, home)
    return agents_in(project, home) if project else []


def agents_in(project: Path, home: Path) -> list[str]:
    def has_files(agent: str) -> bool:
        files = loads(agent, project, home)
        return any(one.scope == "project" and one.when == "always" for one in files)

    return list(filter(has_files, _CODING_AGENTS))


def loaded_with(layout: Layout, home: Path) -> list[Loaded]:
    """What is loaded, in order. The memory of another store is left out."""
    folder, found = start_folder(layout, home), dict[Path, Loaded]()
    for agent in agents_of(layout, home):
        for one in loads(agent, folder, home):
            is_others = one.scope == "memory" and not one.path.is_relative_to(layout.root)
            known = found.get(one.path)
            if not is_others and (known is None or (known.when, one.when) == ("never", "always")):
                found[one.path] = one
    return list(found.values())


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
    if one.is_readable and not is_markdown(path):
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
        own.append(
            Loaded(
                view.layout.agent,
                view.root / doc.path,
                "always",
                "",
                *sizes,
                cut,
                text,
                "memory",
                True,
            )
        )
    return sorted([*files, *own], key=lambda one: get_args(When).index(one.when))
