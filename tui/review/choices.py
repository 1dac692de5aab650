"""Taking one of a Finding's choices: asking for what it needs, and applying it."""

from collections.abc import Awaitable, Callable

from memtend.core.finding import Answer, Choice, Finding
from memtend.core.plan import Plan
from memtend.tui.flows.common import (
    ask_text,
    commit,
    entry_options,
    related_entries,
    text_lines,
    with_new_entry,
)
from memtend.tui.flows.distill import from_review
from memtend.tui.flows.editing import edit_here
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.lists import Picker


async def take(browser: Browser, finding: Finding, choice: Choice) -> Plan | None:
    async def attempt(answer: Answer) -> Plan | None:
        ask = choice.asks == "consent"
        return await commit(browser, lambda view: choice.act(view, answer), ask=ask, quiet=True)

    return await ask_and_attempt(browser, finding, choice, attempt)


async def ask_and_attempt(
    browser: Browser,
    finding: Finding,
    choice: Choice,
    attempt: Callable[[Answer], Awaitable[Plan | None]],
) -> Plan | None:
    """Ask for what the choice needs, and attempt it with the answer."""
    title, about = choice.label.capitalize(), text_lines(finding.message, "title")
    if choice.asks == "file":
        return await edit_here(browser, finding.path, finding.line)
    if choice.asks == "rule":
        return await from_review(browser, finding, choice.initial)
    if choice.asks == "text":
        return await ask_text(browser, title, lambda text: attempt(Answer(text)), choice.initial)
    if choice.asks == "new entry":
        return await with_new_entry(browser, attempt, about, choice.initial)
    if choice.asks == "entry":
        options = entry_options(
            browser.broker.view, await related_entries(browser, choice.initial), finding.path
        )
        path = await browser.shell.ask(Picker(title, options, about))
        return await attempt(Answer(path)) if path else None
    return await attempt(Answer())
