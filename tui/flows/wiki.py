"""The wiki, from the palette."""

import asyncio
from functools import partial

from memtend.core.agents.tiered.wiki import actions
from memtend.core.plan import Plan
from memtend.core.review.wiki import clashes
from memtend.tui.diffs import text_lines
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.questions import entry_options
from memtend.tui.flows.writing import ask_text, commit
from memtend.tui.screens.lists import Option, Picker


async def index(context: FlowContext) -> None:
    await commit(context, actions.index, sweep=True)


async def compile_page(context: FlowContext) -> None:
    view = context.broker.view
    due = await asyncio.to_thread(actions.due_pages, view)
    options = [Option(one.entity, one.entity, one.why) for one in due]
    options += [
        one
        for one in entry_options(view, filter(None, [context.selection.path]))
        if view.layout.tier(one.value) == "WARM" and all(one.label != d.entity for d in due)
    ]
    picker = Picker("Compile a page on", options, other=lambda name: Option(name, name, "a topic"))
    if entity := await context.app.ask(picker):
        action = partial(actions.compile_pages, clashes=clashes, entity=entity)
        await commit(context, action, sweep=True)


async def retire(context: FlowContext) -> None:
    await commit(
        context, partial(actions.retire, entries=context.selection.paths), ask=True, sweep=True
    )


async def audit(context: FlowContext) -> None:
    async def attempt(text: str) -> Plan | None:
        return await commit(context, partial(actions.audit, text=text))

    about = text_lines("It is added to this month's file in audits/.")
    await ask_text(context, "Save an audit", attempt, about=about, multiline=True)
