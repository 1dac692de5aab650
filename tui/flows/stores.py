"""Choosing among stores, and searching them all."""

import asyncio
import os
from pathlib import Path
from typing import Any, Literal

from memtend.core.actions.entries import init
from memtend.core.broker import Broker
from memtend.core.discovery import Found, default_store, discover, relocate, size_of
from memtend.core.errors import MemtendError, cause
from memtend.core.layouts.registry import layout_at
from memtend.core.recall.all_stores import search_all
from memtend.core.storage.app_dirs import Home
from memtend.core.text.names import counted
from memtend.tui.app import Elsewhere
from memtend.tui.base_app import Shell
from memtend.tui.diffs import notes
from memtend.tui.flows.common import said
from memtend.tui.keys import CANCEL, Key
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.lists import Option, Picker
from memtend.tui.screens.prompt import Prompt

_Pick = Found | Path | Literal["demo", "new"]


async def switch(browser: Browser) -> None:
    chosen = await pick(browser.shell, await _stores(browser))
    if isinstance(chosen, Found) and chosen.root != browser.broker.root:
        browser.shell.exit(Elsewhere(chosen.root, chosen.layout))


async def search(browser: Browser) -> None:
    shell, query = browser.shell, browser.searching.query
    if not (query := await shell.ask(Prompt("Search every store", query, verb="search")) or ""):
        return
    stores = await _stores(browser)
    shell.toast(f"Searching {counted(len(stores), 'store')}…")
    hits, problems = await asyncio.to_thread(search_all, stores, query, 60, shell.home, wait=False)
    options = [
        Option((store, hit), f"{hit.title} · {store.name[-24:]}", hit.snippet)
        for store, hit in hits
    ]
    title = f"{counted(len(hits), 'hit')} in {counted(len(stores), 'store')}"
    if chosen := await shell.ask(Picker(title, options, notes(problems))):
        store, hit = chosen
        if store.root == browser.broker.root:
            browser.visit(hit.path, hit.line)
            browser.activate(browser.entry)
        else:
            shell.exit(Elsewhere(store.root, store.layout, (hit.path, hit.line)))


async def pick(
    shell: Shell[Any], stores: list[Found], *, demo: bool = False
) -> Found | Literal["demo"] | None:
    options = await asyncio.to_thread(lambda: [_option(store) for store in stores])
    if demo:
        options.append(Option("demo", "Try the demo", "a scratch copy of an invented store"))
    new = default_store(shell.home.user)
    if not os.path.lexists(new):
        options.append(Option("new", "Start a new store", shell.home.abbreviate(new)))
    about = said("Choose one, or type the path of any folder of markdown.")
    title = "Open a store" if stores else "No store was found"
    while chosen := await shell.ask(Picker(title, options, about, _folder_option)):
        try:
            if chosen == "demo":
                return "demo"
            if chosen == "new":
                return await asyncio.to_thread(_started, shell.home)
            if isinstance(chosen, Path):
                return _at(chosen)
            if store := await _in_place(shell, chosen):
                return store
        except MemtendError as error:
            about = notes([str(error)], "error")
    return None


async def _stores(browser: Browser) -> list[Found]:
    broker = browser.broker
    found = await asyncio.to_thread(discover, Path.cwd(), broker.home)
    here = Found(broker.root, broker.layout.name, broker.home.abbreviate(broker.root))
    here = next((store._replace(moves_to=None) for store in found if store.root == here.root), here)
    return [*(store for store in found if store.root != here.root), here]


async def _in_place(shell: Shell[Any], store: Found) -> Found | None:
    """Offer to move a store from an old location."""
    if store.moves_to is None:
        return store
    text = f"Its agent looks in {shell.home.abbreviate(store.moves_to)}. A move drops undo history."
    keys = Key("stay", "enter", "open it where it is"), Key("move", "m", "move it"), CANCEL
    answer = await shell.ask(Notice(f"{store.name} is an old location", said(text, ""), keys))
    if answer == "move":
        return await asyncio.to_thread(relocate, store)
    return store if answer else None


def _option(store: Found) -> Option[_Pick]:
    files, size, changed = size_of(store)
    amount = f"{size / 2**20:.1f} MB" if size >= 2**20 else f"{-(-size // 1024)} KB"
    name = store.name if len(store.name) <= 40 else "…" + store.name[-39:]
    return Option(
        store, name, f"{store.layout:<8} {counted(files, 'file'):>11} {amount:>7}  {changed}"
    )


def _folder_option(typed: str) -> Option[_Pick]:
    return Option(Path(os.path.abspath(os.path.expanduser(typed))), typed, "open this folder")


def _at(path: Path) -> Found:
    layout = layout_at(path)
    return Found(layout.root, layout.name, str(path))


def _started(home: Home) -> Found:
    root = default_store(home.user)
    try:
        root.mkdir(parents=True)
    except OSError as error:
        raise MemtendError(f"Could not make {root}: {cause(error)}.") from None
    with Broker.open(root, "clawic", home=home) as broker:
        broker.apply(init(broker.view))
    return _at(root)
