"""Asking for an entry: one that exists, or a new one."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence

from memtend.core.errors import MemtendError, NameTaken
from memtend.core.finding import Answer
from memtend.core.plan import Plan
from memtend.core.text.names import fold, folder_of
from memtend.core.view import View
from memtend.tui.diffs import Line, text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import ask_text
from memtend.tui.panes.places import folder_sizes
from memtend.tui.screens.lists import Option, Picker


async def related_entries(context: FlowContext, text: str) -> list[str]:
    """The entries that are most about this text, best first."""
    view, paths = context.broker.view, await asyncio.to_thread(context.broker.related, text)
    return [path for path in paths if (card := view.card(path)) and card.role == "entry"][:12]


def entry_options(
    view: View, first: Iterable[str] = (), without: str | None = None
) -> list[Option[str]]:
    rank = {path: i for i, path in enumerate(dict.fromkeys(first))}
    cards = [c for c in view.cards.values() if c.role == "entry" and c.digest and c.path != without]
    cards.sort(key=lambda card: (rank.get(card.path, len(rank)), fold(card.title)))
    return [Option(card.path, card.title, card.path) for card in cards]


async def with_new_entry(
    context: FlowContext,
    attempt: Callable[[Answer], Awaitable[Plan | None]],
    about: Sequence[Line] = (),
    title: str = "",
) -> Plan | None:
    """Ask for a title and a folder, and for a word to tell it from a namesake if it has one."""

    async def place(title: str) -> Plan | None:
        if not title.strip():
            raise MemtendError("Give it a title.")
        if (folder := await _folder(context, title)) is None:
            return None
        try:
            return await attempt(Answer(title, folder))
        except NameTaken as taken:
            why = text_lines(
                f"{taken.message} Give a word that tells them apart: a role, a firm, a place."
            )
            return await ask_text(
                context, "Which one?", lambda word: attempt(Answer(title, folder, word)), about=why
            )

    return await ask_text(
        context, "Title of the new entry", place, title, about=about, verb="go on"
    )


async def _folder(context: FlowContext, title: str) -> str | None:
    layout = context.broker.layout
    folders = [
        name
        for name in sorted(folder_sizes(context.broker.view.entries()), key=str.lower)
        if not layout.is_archived(f"{name}/")
    ]
    if context.selection.folder is not None:
        return context.selection.folder
    if not folders and layout.files.entries_at_root:
        return ""
    near = folder_of(context.selection.path)
    options = [Option(name, name) for name in sorted(folders, key=lambda name: name != near)]
    if layout.files.entries_at_root:
        options.insert(len(options) if near else 0, Option("", "(the top folder)"))
    picker = Picker(
        f"Folder for {title}",
        options or [Option("notes", "notes", "a new folder; or type another")],
        other=lambda name: Option(name, name, "a new folder"),
    )
    return await context.app.ask(picker)
