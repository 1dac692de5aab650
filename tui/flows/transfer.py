"""Syncing built-in memory, and exporting."""

import asyncio
from functools import partial

from memtend.core.transfer import exporting
from memtend.core.transfer import sync as builtin_sync
from memtend.tui.diffs import text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import ask_text, commit
from memtend.tui.panes.places import folder_sizes
from memtend.tui.screens.lists import Option, Picker
from memtend.tui.screens.prompt import Prompt


async def sync(context: FlowContext) -> None:
    broker, dirs = context.broker, context.broker.dirs
    roots = await asyncio.to_thread(builtin_sync.known, broker.view, dirs)
    picker = Picker(
        "Sync built-in memory",
        [Option(str(root), dirs.abbreviate(root)) for root in roots],
        text_lines("It is copied into sync/, and never written. Choose one, or type a folder."),
        other=lambda path: Option(path, path, "another folder"),
    )
    if root := await context.app.ask(picker):
        await commit(context, partial(builtin_sync.sync, roots=[root], dirs=dirs), sweep=True)


async def export(context: FlowContext) -> None:
    options = [Option("store", "The whole store"), Option("subject", "All about a subject")]
    options += [
        Option(f"{name}/", f"{name}/", "a folder")
        for name in sorted(folder_sizes(context.broker.view.entries()), key=str.lower)
    ]
    if not (what := await context.app.ask(Picker("Export", options))):
        return
    card = context.broker.view.card(context.selection.path)
    subject: str | None = ""
    if what == "subject":
        subject = await context.app.ask(Prompt("Subject", card.title if card else "", verb="go on"))
        if not subject:
            return
    action = partial(
        exporting.export, folder=what if what.endswith("/") else "", subject=subject or ""
    )
    await ask_text(
        context,
        "Export to",
        lambda to: commit(context, partial(action, to=to), sweep=True),
        about=text_lines("A new folder outside the store, or a file that ends in .json."),
        verb="preview",
    )
