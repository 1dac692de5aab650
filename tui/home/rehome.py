"""Offering to bring a stranded store along to its project's new place."""

import asyncio
from typing import Any

from memtend.core.broker import Broker
from memtend.core.discovery import FoundStore
from memtend.core.errors import MemtendError
from memtend.core.storage.home_paths import current_folder
from memtend.core.transfer.rehome import open_new_home, rehome
from memtend.tui.base_app import BaseApp
from memtend.tui.diffs import text_lines
from memtend.tui.flows.writing import APPLY, preview_notice
from memtend.tui.keys import CANCEL, Key
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.prompt import Prompt


async def offer_rehome(app: BaseApp[Any], store: FoundStore, name: str) -> FoundStore | None:
    """Return the store to open: the stranded one, or its copy in the new place."""
    text = "Its project has moved or gone, so the agent no longer finds this memory."
    keys = Key("stay", "enter", "open it where it is"), Key("rehome", "r", "rehome it"), CANCEL
    answer = await app.ask(Notice(f"{name} is stranded", text_lines(text, ""), keys))
    if answer != "rehome":
        return store if answer else None
    here = current_folder()
    folder, error = "" if here == app.dirs.home else app.dirs.abbreviate(here), ""
    title = f"Where is {name} now?"
    while typed := await app.ask(Prompt(title, folder, error=error, verb="go on", select_all=True)):
        folder, error = typed.strip(), ""
        try:
            if copy := await _copy(app, store, folder):
                return copy
        except MemtendError as refusal:
            error = str(refusal)
    return None


async def _copy(app: BaseApp[Any], store: FoundStore, project: str) -> FoundStore | None:
    source = await asyncio.to_thread(Broker.open, store.root, store.layout, dirs=app.dirs)
    with source, open_new_home(source, project) as target:
        plan = await asyncio.to_thread(rehome, target.view, source.view)
        if plan.changes:
            if not await app.ask(await preview_notice(plan, [APPLY])):
                return None
            await asyncio.to_thread(target.apply, plan)
        return FoundStore(target.root, store.layout, app.dirs.abbreviate(target.root))
