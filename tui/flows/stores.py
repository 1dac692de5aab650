"""Choosing among stores, and searching them all."""

import asyncio
import os
from pathlib import Path
from typing import Any, Literal

from memtend.core.actions.entries import init
from memtend.core.agents.stores import default_store, layout_at
from memtend.core.broker import Broker
from memtend.core.discovery import FoundStore, discover, layout_of, name_of, relocate, size_of
from memtend.core.errors import MemtendError, cause
from memtend.core.layouts.project_folder import project_of
from memtend.core.recall.all_stores import search_all
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.home_paths import current_folder
from memtend.core.text.names import counted
from memtend.tui.base_app import BaseApp
from memtend.tui.diffs import text_lines, warning_lines
from memtend.tui.flows.context import FlowContext, OtherStore
from memtend.tui.flows.rehome import offer_rehome
from memtend.tui.keys import CANCEL, Key
from memtend.tui.prose import prose
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.lists import Option, Picker
from memtend.tui.screens.prompt import Prompt

_Pick = FoundStore | Path | Literal["demo", "new"]


async def switch(context: FlowContext) -> None:
    chosen = await pick(context.app, await _stores(context))
    if isinstance(chosen, FoundStore) and chosen.root != context.broker.root:
        context.app.exit(OtherStore(chosen.root, chosen.layout))


async def search(context: FlowContext) -> None:
    app, query = context.app, context.selection.query
    if not (
        query := await app.ask(Prompt("Search every store", query, verb="search", select_all=True))
        or ""
    ):
        return
    stores = await _stores(context)
    app.toast(f"Searching {counted(len(stores), 'store')}…")
    hits, problems = await asyncio.to_thread(search_all, stores, query, 60, app.dirs, wait=False)
    options = [
        Option((store, hit), f"{hit.title} · {store.name[-24:]}", prose(hit.snippet).plain)
        for store, hit in hits
    ]
    title = f"{counted(len(hits), 'hit')} in {counted(len(stores), 'store')}"
    if chosen := await app.ask(Picker(title, options, warning_lines(problems), wide=True)):
        store, hit = chosen
        if store.root == context.broker.root:
            context.panes.open_entry(hit.path, hit.line)
        else:
            app.exit(OtherStore(store.root, store.layout, (hit.path, hit.line)))


async def pick(
    app: BaseApp[Any], stores: list[FoundStore], *, demo: bool = False
) -> FoundStore | Literal["demo"] | None:
    options = await asyncio.to_thread(lambda: [_option(store, app.dirs) for store in stores])
    if demo:
        options.append(Option("demo", "Try the demo", "a scratch copy of an invented store"))
    new = default_store(app.dirs.home)
    if not os.path.lexists(new):
        options.append(Option("new", "Start a new store", app.dirs.abbreviate(new)))
    about = text_lines("Choose one, or type the path of any folder of markdown.")
    title = "Open a store" if stores else "No store was found"
    while chosen := await app.ask(Picker(title, options, about, _folder_option, wide=True)):
        try:
            if chosen == "demo":
                return "demo"
            if chosen == "new":
                return await asyncio.to_thread(_started, app.dirs)
            if isinstance(chosen, Path):
                return _at(chosen)
            if store := await _in_place(app, chosen):
                return store
        except MemtendError as error:
            about = warning_lines([str(error)], "error")
    return None


async def _stores(context: FlowContext) -> list[FoundStore]:
    """List those of the open store's project and of the working folder, with the open one last."""
    broker = context.broker
    project = project_of(broker.layout, broker.dirs.home)
    around: dict[Path, FoundStore] = {}
    for folder in dict.fromkeys(filter(None, (project, current_folder()))):
        stores = await asyncio.to_thread(discover, folder, broker.dirs)
        around |= {store.root: store for store in stores}
    found = list(around.values())
    here = FoundStore(broker.root, broker.layout.name, broker.dirs.abbreviate(broker.root))
    here = next((store._replace(moves_to=None) for store in found if store.root == here.root), here)
    return [*(store for store in found if store.root != here.root), here]


async def _in_place(app: BaseApp[Any], store: FoundStore) -> FoundStore | None:
    """Offer to move a store from an old location, or to rehome one that is stranded."""
    if lost := layout_of(store).lost_project():
        return await offer_rehome(app, store, lost)
    if store.moves_to is None:
        return store
    text = f"Its agent looks in {app.dirs.abbreviate(store.moves_to)}. A move drops undo history."
    keys = Key("stay", "enter", "open it where it is"), Key("move", "m", "move it"), CANCEL
    answer = await app.ask(Notice(f"{store.name} is an old location", text_lines(text, ""), keys))
    if answer == "move":
        return await asyncio.to_thread(relocate, store)
    return store if answer else None


def _option(store: FoundStore, dirs: AppDirs) -> Option[_Pick]:
    layout = layout_of(store)
    files, size, changed, entries = size_of(store)
    holds = "only an index" if files and not entries else counted(entries, "entry", "entries")
    amount = f"{size / 2**20:.1f} MB" if size >= 2**20 else f"{-(-size // 1024)} KB"
    name = name_of(layout, dirs)
    detail = f"{layout.label:<13} {holds:>13} {amount:>7}  {changed:<10}"
    if layout.lost_project():
        name += " (stranded)"
    elif project := project_of(layout, dirs.home):  # Two projects may have one name.
        detail += f"  {dirs.abbreviate(store.root if project in store.root.parents else project)}"
    return Option(store, name if len(name) <= 40 else "…" + name[-39:], detail)


def _folder_option(typed: str) -> Option[_Pick]:
    return Option(Path(os.path.abspath(os.path.expanduser(typed))), typed, "open this folder")


def _at(path: Path) -> FoundStore:
    layout = layout_at(path)
    return FoundStore(layout.root, layout.name, str(path))


def _started(dirs: AppDirs) -> FoundStore:
    root = default_store(dirs.home)
    try:
        root.mkdir(parents=True)
    except OSError as error:
        raise MemtendError(f"Could not make {root}: {cause(error)}.") from None
    with Broker.open(root, "clawic", dirs=dirs) as broker:
        broker.apply(init(broker.view))
    return _at(root)
