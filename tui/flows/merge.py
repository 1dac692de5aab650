"""Merging two entries."""

import asyncio
from functools import partial

from memtend.core.actions import merge as merge_actions
from memtend.core.actions.entries import edit
from memtend.core.draft import combine
from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.core.text.names import fold
from memtend.core.view import View
from memtend.tui.flows.common import (
    APPLY,
    Action,
    apply,
    ask_text,
    commit,
    entry_options,
    make_plan,
    preview,
    related_entries,
)
from memtend.tui.keys import Key
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.lists import Option, Picker

_SWAP, _EDIT = Key("swap", "s", "keep the other"), Key("edit", "e", "edit the result")
_DESCRIBE = Key("describe", "d", "description")
_ALIKE = 60  # Of 100.


async def merge(browser: Browser) -> None:
    paths = list(dict.fromkeys(filter(None, [*browser.paths, browser.path])))
    if len(browser.index.marked) > 2:
        raise MemtendError("Entries are merged two at a time.", "Mark just two.")
    view = browser.broker.view
    if len(paths) == 1:
        doc = view.document(paths[0])
        alike = await asyncio.to_thread(_named_alike, view, doc.title)
        alike += await related_entries(browser, doc.title)
        other = await browser.shell.ask(
            Picker(f"Merge {doc.title} with", entry_options(view, alike, doc.path))
        )
        if other is None:
            return
        paths.append(other)
    await _merge(browser, *merge_actions.older_first(view, paths[0], paths[1]))


def _named_alike(view: View, title: str) -> list[str]:
    """The entries whose titles are close to this one, closest first."""
    from rapidfuzz import fuzz, process

    titles = {path: fold(card.title) for path, card in view.cards.items() if card.role == "entry"}
    close = process.extract(fold(title), titles, scorer=fuzz.token_set_ratio, limit=12)
    return [path for _, score, path in close if score >= _ALIKE]


async def _merge(browser: Browser, kept: str, gone: str) -> None:
    descriptions = [doc.field("description") for doc in browser.broker.view.documents([kept, gone])]
    options = [Option(text, text) for text in dict.fromkeys(descriptions) if text]
    keys = [APPLY, _SWAP, _EDIT, _DESCRIBE] if len(options) > 1 else [APPLY, _SWAP, _EDIT]
    description = None
    while True:
        action = partial(
            merge_actions.merge, first=kept, second=gone, into=kept, description=description
        )
        plan = await make_plan(browser, action, sweep=True)
        answer = await preview(browser, plan, keys)
        if answer is None:
            return
        if answer == "swap":
            kept, gone = gone, kept
        elif answer == "describe":
            chosen = await browser.shell.ask(Picker("Keep which description?", options))
            description = chosen or description
        elif await (apply(browser, plan) if answer == "apply" else _edit(browser, action, kept)):
            browser.visit(kept)
            return


async def _edit(browser: Browser, action: Action, kept: str) -> Plan | None:
    """Merge, with the result as the person rewrites it."""
    plan = await make_plan(browser, action)
    base = browser.broker.view.after(plan).document(kept).text

    async def attempt(text: str) -> Plan | None:
        steps: list[Action] = [action, partial(edit, entry=kept, text=text, base=base)]
        return await commit(browser, lambda view: combine(view, plan.summary, steps), ask=True)

    return await ask_text(
        browser, kept, attempt, base, multiline=True, line=1, verb="go on", classes="-large"
    )
