"""Making room in a file that is loaded at every start."""

import asyncio
import json

from memtend.core.audit.jobs import Job
from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.core.review.inbox_targets import can_take_facts
from memtend.core.review.room import usual_hook
from memtend.core.review.room_parts import Part, day_of_part, movable_parts
from memtend.core.review.room_sheet import INTO, room_sheet
from memtend.core.sheet import EDIT, Decision, Decisions
from memtend.core.view import View
from memtend.tui.diffs import Line, text_lines
from memtend.tui.drawing import safe_text
from memtend.tui.flows.asking import ask_agent
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.questions import entry_options, related_entries
from memtend.tui.flows.writing import commit
from memtend.tui.panes.bars import meter
from memtend.tui.screens.lists import Picker
from memtend.tui.screens.prompt import Prompt
from memtend.tui.screens.sheet import SheetScreen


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
    sheet, before = room_sheet(view, path, days), view.gauge(view.document(path))

    def status(decisions: Decisions) -> list[Line]:
        """Gauge the file as the real Plan would leave it, hooks and all."""
        after = view.after(plan(decisions)) if decisions else view
        gauges = (("Now    ", before), ("After  ", after.gauge(after.document(path))))
        meters: list[Line] = [(safe_text(name, "muted"), meter(one)) for name, one in gauges if one]
        return [*meters, *text_lines(sheet.about)]

    def plan(decisions: Decisions) -> Plan:
        # On the file as it was listed. Applying it keeps what the agent has written since.
        assert sheet.plan is not None
        return sheet.plan(view, decisions)

    async def finish(decisions: Decisions) -> Plan | None:
        return await commit(context, lambda _: plan(decisions), quiet=quiet)

    async def complete(at: int, decision: Decision) -> Decision | None:
        """Ask which entry takes a part, and for its hook. A decision's section is that entry."""
        part, into = list(days)[at], decision.section if decision.key == EDIT else ""
        if decision.key not in (INTO, EDIT):
            return Decision(decision.key)
        if decision.key == INTO:
            options = entry_options(view, await related_entries(context, part.text), path)
            options = [one for one in options if can_take_facts(view, one.value)]
            if not (into := await context.app.ask(Picker("Move it into", options)) or ""):
                return None
        about = text_lines(f"It stays in {path}, to tell the agent when to read the entry.")
        prompt = Prompt("Its hook", usual_hook(view, path, part, into), about=about, verb="go on")
        hook = await context.app.ask(prompt)
        return Decision(INTO if into else EDIT, hook, into) if hook else None

    async def ask(decisions: Decisions) -> bool:
        """Have the short version written: of what is ticked, or else of the whole file."""
        ticked = [json.dumps(sheet.rows[at].text, ensure_ascii=False) for at in decisions]
        return await ask_agent(context, Job("budget", (path,), "\n".join(ticked)))

    earlier = context.app.asking
    screen = SheetScreen(
        view, sheet, finish, status=status, verb="go on", complete=complete, ask_agent=ask
    )
    applied = await context.app.ask(screen)
    if context.app.asking is not earlier:
        context.panes.show_proposals()
    return applied


def _dated_parts(broker: Broker, path: str) -> tuple[View, dict[Part, str]]:
    broker.refresh()
    broker.update_ages()
    view, ages = broker.view, broker.history.line_ages()
    doc = view.document(path)
    return view, {part: day_of_part(view, ages, doc, part) for part in movable_parts(view, doc)}
