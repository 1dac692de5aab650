"""Undo, redo and the log."""

import asyncio

from memtend.core.plan import Plan
from memtend.tui.flows.common import apply, commit, preview
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.log import Log


async def undo(browser: Browser) -> None:
    plan = await asyncio.to_thread(browser.broker.plan_undo)
    if not plan.preview or await preview(browser, plan):
        _show(browser, await apply(browser, plan))


async def redo(browser: Browser) -> None:
    _show(browser, await apply(browser, await asyncio.to_thread(browser.broker.plan_redo)))


async def log(browser: Browser) -> None:
    broker = browser.broker
    if id := await browser.shell.ask(Log(broker, await asyncio.to_thread(broker.log))):
        await commit(browser, lambda view: broker.plan_undo(id), ask=True)


def _show(browser: Browser, plan: Plan) -> None:
    """Bring what changed into view, if the index lists it."""
    paths = [change.path for change in plan.changes if not change.upkeep]
    if browser.path not in paths and any(map(browser.index.select, paths)):
        browser.show_entry()
