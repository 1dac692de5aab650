"""The keys that only some layouts have."""

from functools import partial

from memtend.core.actions import layout_actions
from memtend.core.draft import combine
from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.core.text.names import counted
from memtend.tui.flows.common import ask_text, commit, text_lines
from memtend.tui.screens.browser import Browser


async def _step(verb: str, browser: Browser) -> None:
    """In the entry pane it is for the fact; elsewhere, for the marked or shown entries."""
    on_fact = verb == "approve" or browser.pane is browser.entry
    fact, paths = (browser.entry.fact, [browser.path or ""]) if on_fact else (None, browser.paths)
    steps = [
        partial(layout_actions.run_on_entry, name=verb, entry=path, fact=fact) for path in paths
    ]
    summary = f"{verb.capitalize()} {counted(len(paths), 'entry', 'entries')}"
    await commit(browser, partial(combine, summary=summary, actions=steps), sweep=True)


promote, demote = partial(_step, "promote"), partial(_step, "demote")
reinforce, approve = partial(_step, "reinforce"), partial(_step, "approve")


async def define(browser: Browser) -> None:
    async def attempt(text: str) -> Plan | None:
        term, colon, meaning = text.partition(":")
        if not colon:
            raise MemtendError("Put a colon between the term and its meaning.")
        return await commit(
            browser,
            lambda view: layout_actions.run_on_term(view, "define", term.strip(), meaning.strip()),
        )

    await ask_text(
        browser, "Add a term to the glossary", attempt, about=text_lines("TERM: what it means")
    )
