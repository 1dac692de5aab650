"""Merging two entries."""

import asyncio
from functools import partial

from memtend.core.actions import merge as merge_actions
from memtend.core.actions.entries import edit
from memtend.core.audit.jobs import Job
from memtend.core.draft import combine
from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.core.text.names import fold
from memtend.core.view import View
from memtend.tui.flows.asking import ask_agent
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.questions import entry_options, related_entries
from memtend.tui.flows.writing import APPLY, Action, apply, ask_text, commit, make_plan, preview
from memtend.tui.keys import ASK, Key
from memtend.tui.screens.lists import Option, Picker

_SWAP, _EDIT = Key("swap", "s", "keep the other"), Key("edit", "e", "edit the result")
_DESCRIBE = Key("describe", "d", "description")
_ALIKE = 60  # Of 100.


async def merge(context: FlowContext) -> None:
    paths = list(dict.fromkeys(filter(None, [*context.selection.paths, context.selection.path])))
    if len(context.selection.marked_paths) > 2:
        raise MemtendError("Entries are merged two at a time.", "Mark just two.")
    view = context.broker.view
    if len(paths) == 1:
        doc = view.document(paths[0])
        alike = await asyncio.to_thread(_named_alike, view, doc.title)
        alike += await related_entries(context, doc.title)
        other = await context.app.ask(
            Picker(f"Merge {doc.title} with", entry_options(view, alike, doc.path))
        )
        if other is None:
            return
        paths.append(other)
    await _merge(context, *merge_actions.older_first(view, paths[0], paths[1]))


def _named_alike(view: View, title: str) -> list[str]:
    """The entries whose titles are close to this one, closest first."""
    from rapidfuzz import fuzz, process

    titles = {path: fold(card.title) for path, card in view.cards.items() if card.role == "entry"}
    close = process.extract(fold(title), titles, scorer=fuzz.token_set_ratio, limit=12)
    return [path for _, score, path in close if score >= _ALIKE]


async def _merge(context: FlowContext, kept: str, gone: str) -> None:
    descriptions = [doc.field("description") for doc in context.broker.view.documents([kept, gone])]
    options = [Option(text, text) for text in dict.fromkeys(descriptions) if text]
    keys = [APPLY, _SWAP, _EDIT, _DESCRIBE] if len(options) > 1 else [APPLY, _SWAP, _EDIT]
    keys.append(ASK)
    description = None
    while True:
        action = partial(
            merge_actions.merge, first=kept, second=gone, into=kept, description=description
        )
        plan = await make_plan(context, action, sweep=True)
        answer = await preview(context, plan, keys)
        if answer is None:
            return
        if answer == "swap":
            kept, gone = gone, kept
        elif answer == "ask":
            if await ask_agent(context, Job("merge", (kept, gone))):
                context.panes.show_proposals()
                return
        elif answer == "describe":
            chosen = await context.app.ask(Picker("Keep which description?", options))
            description = chosen or description
        elif await (apply(context, plan) if answer == "apply" else _edit(context, action, kept)):
            context.panes.visit(kept)
            return


async def _edit(context: FlowContext, action: Action, kept: str) -> Plan | None:
    """Merge, with the result as the person rewrites it."""
    plan = await make_plan(context, action)
    base = context.broker.view.after(plan).document(kept).text

    async def attempt(text: str) -> Plan | None:
        steps: list[Action] = [action, partial(edit, entry=kept, text=text, base=base)]
        return await commit(context, lambda view: combine(view, plan.summary, steps), ask=True)

    return await ask_text(
        context, kept, attempt, base, multiline=True, line=1, verb="go on", classes="-large"
    )
