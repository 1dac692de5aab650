"""Opening a store from the home screen: one that is listed, any folder, or a new one."""

import asyncio
import os
from pathlib import Path
from typing import Any, Literal

from memtend.core.actions.entries import init
from memtend.core.agents.stores import default_store, layout_at
from memtend.core.broker import Broker
from memtend.core.discovery import FoundStore, layout_of, relocate
from memtend.core.errors import MemtendError, cause
from memtend.core.storage.app_dirs import AppDirs
from memtend.tui.base_app import BaseApp
from memtend.tui.diffs import text_lines, warning_lines
from memtend.tui.home.rehome import offer_rehome
from memtend.tui.keys import CANCEL, Key
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.lists import Option, Picker

_Pick = Path | Literal["demo", "new"]


async def choose_other(app: BaseApp[Any], *, demo: bool) -> FoundStore | Literal["demo"] | None:
    options: list[Option[_Pick]] = []
    if demo:
        options.append(Option("demo", "Try the demo", "a scratch copy of an invented store"))
    new = default_store(app.dirs.home)
    if not os.path.lexists(new):
        options.append(Option("new", "Start a new store", app.dirs.abbreviate(new)))
    about = text_lines("Type the path of any folder of markdown.")
    while chosen := await app.ask(Picker("Open a folder", options, about, _folder_option)):
        try:
            if chosen == "demo":
                return "demo"
            if chosen == "new":
                return await asyncio.to_thread(_started, app.dirs)
            return _at(chosen)
        except MemtendError as error:
            about = warning_lines([str(error)], "error")
    return None


async def in_place(app: BaseApp[Any], store: FoundStore) -> FoundStore | None:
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
