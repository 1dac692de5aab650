"""Undo, redo and the log."""

import asyncio

from memtend.core.plan import Plan
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import apply, commit, preview
from memtend.tui.screens.log import Log


async def undo(context: FlowContext) -> None:
    plan = await asyncio.to_thread(context.broker.plan_undo)
    if not plan.preview or await preview(context, plan):
        _show(context, await apply(context, plan))


async def redo(context: FlowContext) -> None:
    _show(context, await apply(context, await asyncio.to_thread(context.broker.plan_redo)))


async def log(context: FlowContext) -> None:
    broker = context.broker
    if id := await context.app.ask(Log(broker, await asyncio.to_thread(broker.log))):
        await commit(context, lambda view: broker.plan_undo(id), ask=True)


def _show(context: FlowContext, plan: Plan) -> None:
    context.panes.show_any([change.path for change in plan.changes if not change.upkeep])
