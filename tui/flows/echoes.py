"""Asking which of a statement's echoes should change with it."""

import asyncio
from collections.abc import Sequence

from memtend.core.actions.echoes import Echo, find_echoes
from memtend.core.language.likeness import terms_of
from memtend.core.plan import Plan
from memtend.core.sheet import EDIT, REMOVE, Decision, Decisions, Row, Sheet
from memtend.core.view import View
from memtend.tui.flows.context import FlowContext
from memtend.tui.screens.sheet import SheetScreen

_CHANGE = "s"
_LONGEST_SUMMARY = 150  # Characters.
_PLACES = {"index": "index row", "fact": ""}


async def ask_about_echoes(context: FlowContext, view: View, plan: Plan) -> list[Echo] | None:
    """Return the echoes to mend with a Plan, or None if the person went back."""
    echoes = await asyncio.to_thread(find_echoes, view, plan, context.broker.related)
    if not any(_may_say_the_same(view, plan, echo) for echo in echoes):
        return []

    async def mends(decisions: Decisions) -> list[Echo]:
        return [_as_decided(echoes[at], decision) for at, decision in decisions.items()]

    return await context.app.ask(SheetScreen(view, _sheet(echoes), mends, verb="go on"))


def _may_say_the_same(view: View, plan: Plan, echo: Echo) -> bool:
    """Whether it has words that the change takes away, beyond the entry's title and keywords."""
    ended = [one.correction for one in plan.endings]
    cards = filter(None, (view.card(one.ref.path) for one in ended))
    names = terms_of("\n".join(f"{card.title}\n{card.tag_lines}" for card in cards))
    lost = {term for one in ended for term in terms_of(one.ref.words) - terms_of(one.text)}
    shared = (terms_of(echo.text) - names) & lost
    return echo.repeats or echo.is_certain or len(shared) >= max(min(2, len(lost - names)), 1)


def _sheet(echoes: Sequence[Echo]) -> Sheet:
    about = "The agent reads the index and descriptions first. Are these still right?"
    if any(echo.repeats for echo in echoes):
        about = "These may say the same. The ticked ones change with it."
    rows = tuple(map(_row, echoes))
    ticked = {at: Decision(rows[at].usual) for at, echo in enumerate(echoes) if _is_ticked(echo)}
    return Sheet("Said elsewhere", rows, about, suggested=ticked)


def _row(echo: Echo) -> Row:
    choices = {EDIT: "edit", REMOVE: "take it out"}
    has_new_text = echo.mended not in ("", echo.text)
    return Row(
        echo.text,
        "paragraph",
        choices={_CHANGE: "change it", **choices} if has_new_text else choices,
        typed={EDIT: echo.mended or echo.text},
        becomes={_CHANGE: echo.mended},
        usual=_CHANGE if has_new_text else REMOVE,
        place=echo.ref,
        why=_PLACES.get(echo.place, echo.place),
    )


def _is_ticked(echo: Echo) -> bool:
    """A summary is mended unasked, unless a whole paragraph would take its place."""
    stays_short = len(echo.mended) <= max(_LONGEST_SUMMARY, 2 * len(echo.text))
    is_summary = echo.place in ("description", "index") and stays_short
    return (echo.is_certain or is_summary) and echo.mended != echo.text


def _as_decided(echo: Echo, decision: Decision) -> Echo:
    return echo if decision.key == _CHANGE else echo._replace(mended=decision.text)
