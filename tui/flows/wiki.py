"""The wiki, from the palette."""

import asyncio
from functools import partial

from memtend.core.plan import Plan
from memtend.core.wiki import actions
from memtend.core.wiki.findings import clashes
from memtend.tui.flows.common import ask_text, commit, entry_options, text_lines
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.lists import Option, Picker


async def index(browser: Browser) -> None:
    await commit(browser, actions.index, sweep=True)


async def compile_page(browser: Browser) -> None:
    view = browser.broker.view
    due = await asyncio.to_thread(actions.due_pages, view)
    options = [Option(one.entity, one.entity, one.why) for one in due]
    options += [
        one
        for one in entry_options(view, filter(None, [browser.path]))
        if view.layout.tier(one.value) == "WARM" and all(one.label != d.entity for d in due)
    ]
    picker = Picker("Compile a page on", options, other=lambda name: Option(name, name, "a topic"))
    if entity := await browser.shell.ask(picker):
        action = partial(actions.compile_pages, clashes=clashes, entity=entity)
        await commit(browser, action, sweep=True)


async def retire(browser: Browser) -> None:
    await commit(browser, partial(actions.retire, entries=browser.paths), ask=True, sweep=True)


async def audit(browser: Browser) -> None:
    async def attempt(text: str) -> Plan | None:
        return await commit(browser, partial(actions.audit, text=text))

    about = text_lines("It is added to this month's file in audits/.")
    await ask_text(browser, "Save an audit", attempt, about=about, multiline=True)
