"""The browser's keys that lead to all stores."""

import asyncio
from contextlib import ExitStack
from pathlib import Path

from memtend.core.broker import Broker
from memtend.core.discovery import FoundStore, all_stores
from memtend.core.layouts.project_folder import project_of
from memtend.core.storage.home_paths import current_folder
from memtend.tui.flows.context import FlowContext, OtherStore
from memtend.tui.home.screen import Home
from memtend.tui.home.store_rows import StoreRow


async def home(context: FlowContext) -> None:
    stores, dirs = await asyncio.to_thread(_stores, context.broker), context.broker.dirs
    rows = await asyncio.to_thread(lambda: [StoreRow.of(store, dirs) for store in stores])
    going = await context.app.ask(Home(rows, context.broker))
    context.panes.after_review()
    if isinstance(going, OtherStore):
        await _go(context, going)


async def search(context: FlowContext) -> None:
    from memtend.core.recall.all_stores import opened
    from memtend.tui.home.search import SearchAll

    here = context.broker
    others = [one for one in await asyncio.to_thread(_stores, here) if one.root != here.root]
    with ExitStack() as stack:
        brokers, problems = await asyncio.to_thread(stack.enter_context, opened(others, here.dirs))
        going = await context.app.ask(SearchAll([here, *brokers], context.selection.query))
    if problems:
        context.app.toast("\n".join(problems), "warning")
    if going:
        await _go(context, going)


async def _go(context: FlowContext, going: OtherStore) -> None:
    if going.root != context.broker.root:
        context.app.exit(going)
    elif going.at:
        await context.panes.open_found(going.at)


def _stores(broker: Broker) -> list[FoundStore]:
    """All that can be found from the open store's project, and from the working folder."""
    found: dict[Path, FoundStore] = {}
    project = project_of(broker.layout, broker.dirs.home)
    for folder in dict.fromkeys(filter(None, (project, current_folder()))):
        found |= {store.root: store for store in all_stores(folder, broker.dirs)}
    here = FoundStore(broker.root, broker.layout.name, broker.dirs.abbreviate(broker.root))
    return list((found | {broker.root: here}).values())
