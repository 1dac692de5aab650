"""Asking which of a statement's echoes should change with it."""

import asyncio
from functools import partial

from memtend.core.actions.echoes import Echo, find_echoes
from memtend.core.plan import Plan
from memtend.core.text.names import one_line
from memtend.core.view import View
from memtend.tui.diffs import Line, text_lines
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.screens.lists import Checklist
from memtend.tui.screens.prompt import Prompt

Ticked = tuple[Echo, bool]
_LONGEST_SUMMARY = 150  # Characters.
_PLACES = {"index": "index row", "fact": ""}


async def ask_about_echoes(context: FlowContext, view: View, plan: Plan) -> list[Echo] | None:
    """Return the echoes to mend with a Plan, or None if the person went back."""
    echoes = await asyncio.to_thread(find_echoes, view, plan, context.broker.related)
    if not echoes:
        return []

    async def edit(item: Ticked) -> Ticked:
        text = await context.app.ask(Prompt("Change it to", item[0].mended or item[0].text))
        return item if text is None else (item[0]._replace(mended=text), True)

    about = "The agent reads the index and descriptions first. Are these still right?"
    if any(echo.repeats for echo in echoes):
        about = "These may say the same. The ticked ones change with it."
    items = [(echo, _is_ticked(echo)) for echo in echoes]
    draw = partial(_lines, view)
    dialog = Checklist("Said elsewhere", text_lines(about), items, draw, _toggled, edit)
    ticked = await context.app.ask(dialog)
    return None if ticked is None else [echo for echo, tick in ticked if tick]


def _is_ticked(echo: Echo) -> bool:
    """A summary is mended unasked, unless a whole paragraph would take its place."""
    stays_short = len(echo.mended) <= max(_LONGEST_SUMMARY, 2 * len(echo.text))
    is_sure = echo.is_certain or (echo.place in ("description", "index") and stays_short)
    return is_sure and echo.mended != echo.text


def _toggled(item: Ticked) -> Ticked:
    """To tick one that has no new text is to take it out."""
    echo, tick = item
    return echo._replace(mended="") if echo.mended == echo.text else echo, not tick


def _lines(view: View, item: Ticked, width: int) -> list[Line]:
    echo, tick = item
    place = _PLACES.get(echo.place, echo.place)
    where = join_text(
        safe_text(f"{view.name_of(echo.path)}:{echo.line}", "heading"),
        safe_text(f"  {place}", "muted"),
    )
    old = one_line(echo.text)[:400]
    if not tick:
        return [(safe_text("[ ] ", "key"), where), ("    ", safe_text(old))]
    new = safe_text(echo.mended, "success") if echo.mended else safe_text("(taken out)", "muted")
    return [
        (safe_text("[x] ", "key"), where),
        (safe_text("  - ", "error"), safe_text(old, "error")),
        (safe_text("  + ", "success"), new),
    ]
