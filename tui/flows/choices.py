"""Taking one of a Finding's choices: asking for what it needs, and applying it."""

import asyncio

from memtend.core.finding import Answer, Choice, Finding
from memtend.core.plan import Plan
from memtend.tui.flows.common import commit, entry_options, said, typed, with_new_entry
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.lists import Picker


async def take(browser: Browser, finding: Finding, choice: Choice) -> Plan | None:
    async def attempt(answer: Answer) -> Plan | None:
        return await commit(browser, lambda view: choice.act(view, answer), ask=False, quiet=True)

    title, about = choice.label.capitalize(), said(finding.message, "title")
    if choice.asks == "text":
        return await typed(browser, title, lambda text: attempt(Answer(text)), choice.initial)
    if choice.asks == "new entry":
        return await with_new_entry(browser, attempt, about)
    if choice.asks == "entry":
        options = entry_options(browser.broker.view, await likely_homes(browser, choice.initial))
        path = await browser.shell.ask(Picker(title, options, about))
        return await attempt(Answer(path)) if path else None
    return await attempt(Answer())


async def likely_homes(browser: Browser, text: str) -> list[str]:
    """The entries that are most about this text, best first."""
    question, broker = text[:300].replace('"', " ") + "?", browser.broker
    hits = await asyncio.to_thread(broker.search, question, 12, refresh=False, wait=False)
    cards = (broker.view.card(hit.path) for hit in hits)
    return [card.path for card in cards if card and card.role == "entry"]
