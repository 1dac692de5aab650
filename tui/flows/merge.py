"""Merging two entries."""

import asyncio
from functools import partial

from memtend.core.actions import merge as merging
from memtend.core.actions.entries import edit
from memtend.core.draft import in_turn
from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.core.text.names import fold
from memtend.core.view import View
from memtend.tui.flows.choices import likely_homes
from memtend.tui.flows.common import APPLY, apply, entry_options, planned, preview
from memtend.tui.keys import Key
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.lists import Option, Picker
from memtend.tui.screens.prompt import Prompt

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
        alike += await likely_homes(browser, doc.title)
        other = await browser.shell.ask(
            Picker(f"Merge {doc.title} with", entry_options(view, alike, doc.path))
        )
        if other is None:
            return
        paths.append(other)
    await merge_these(browser, *merging.older_first(view, paths[0], paths[1]))


def _named_alike(view: View, title: str) -> list[str]:
    """The entries whose titles are close to this one, closest first."""
    from rapidfuzz import fuzz, process

    titles = {path: fold(card.title) for path, card in view.cards.items() if card.role == "entry"}
    close = process.extract(fold(title), titles, scorer=fuzz.token_set_ratio, limit=12)
    return [path for _, score, path in close if score >= _ALIKE]


async def merge_these(browser: Browser, kept: str, gone: str) -> Plan | None:
    descriptions = [doc.field("description") for doc in browser.broker.view.documents([kept, gone])]
    options = [Option(text, text) for text in dict.fromkeys(descriptions) if text]
    keys = [APPLY, _SWAP, _EDIT, *[_DESCRIBE] * (len(options) > 1)]
    description, edited = None, list[partial[Plan]]()
    while True:
        steps = [
            partial(merging.merge, first=kept, second=gone, into=kept, description=description),
            *edited,
        ]
        summary = f"Merge {gone} into {kept}"
        plan = await planned(browser, partial(in_turn, summary=summary, actions=steps), sweep=True)
        answer = await preview(browser, plan, keys)
        if answer is None:
            return None
        if answer == "apply":
            plan = await apply(browser, plan)
            browser.visit(kept)
            return plan
        if answer == "swap":
            kept, gone, edited = gone, kept, []
        elif answer == "describe":
            description = (
                await browser.shell.ask(Picker("Keep which description?", options)) or description
            )
        else:
            base = browser.broker.view.after(plan).document(kept).text
            editor = Prompt(kept, base, multiline=True, line=1, verb="go on", classes="-large")
            if (text := await browser.shell.ask(editor)) is not None:
                edited.append(partial(edit, entry=kept, text=text, base=base))
