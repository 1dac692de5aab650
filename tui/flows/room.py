"""Making room in a file that is loaded at every start."""

import asyncio

from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.core.review.room import make_room
from memtend.core.review.room_parts import Part, day_of_part, parts_of
from memtend.core.view import View
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import commit
from memtend.tui.screens.room import Picks, RoomDialog


async def here(context: FlowContext) -> None:
    """In the chosen file if it has a limit, and else in the fullest one."""
    view, chosen = context.broker.view, context.selection.path
    loaded = view.documents(view.layout.always_loaded(view))
    shares = {doc.path: gauge.share for doc in loaded if (gauge := view.gauge(doc))}
    fullest = max(shares, key=lambda path: shares[path], default=chosen)
    await choose_what_leaves(context, chosen if chosen in shares else fullest)


async def choose_what_leaves(
    context: FlowContext, path: str, *, quiet: bool = False
) -> Plan | None:
    """Ask what is to leave a file, and apply that. A step back from the preview keeps the ticks."""
    view, days = await asyncio.to_thread(_dated_parts, context.broker, path)
    if not days:
        raise MemtendError(f"No part of {path} can move to another file.", "Press e to edit it.")
    picks: Picks = {}

    def plan(_: View) -> Plan:
        # On the file as it was listed. Applying it keeps what the agent has written since.
        return make_room(view, path, picks)

    while answer := await context.app.ask(RoomDialog(view, path, days, picks)):
        picks = answer
        if applied := await commit(context, plan, quiet=quiet):
            return applied
    return None


def _dated_parts(broker: Broker, path: str) -> tuple[View, dict[Part, str]]:
    broker.refresh()
    broker.update_ages()
    view, ages = broker.view, broker.history.line_ages()
    doc = view.document(path)
    return view, {part: day_of_part(view, ages, doc, part) for part in parts_of(view, doc)}
