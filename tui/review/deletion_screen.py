"""The review screen with a basket: decisions gather, and are applied together."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text

from memtend.core.actions.echoes import Echo, with_echoes
from memtend.core.audit.jobs import Job
from memtend.core.draft import combine
from memtend.core.finding import Answer, Choice, Finding, acting
from memtend.core.plan import Plan
from memtend.core.review.asking import files_of
from memtend.core.review.deletion import WHAT_HAS_ENDED, tokens_freed
from memtend.core.review.session import Review
from memtend.core.sheet import Decision, Decisions, Row, Sheet
from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line, text_lines
from memtend.tui.drawing import safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.echoes import ask_about_echoes
from memtend.tui.flows.writing import APPLY, apply, make_plan, pass_guard, preview
from memtend.tui.keys import Key
from memtend.tui.masking import shown_finding
from memtend.tui.review.choices import ask_and_attempt, plan_of_sheet
from memtend.tui.review.screen import ReviewScreen
from memtend.tui.screens.sheet import SheetScreen

_DO = "t"
_DROP = Key("drop", "x", "drop the basket")
_LINE_BY_LINE = Key("lines", "l", "line by line")


class BasketItem(NamedTuple):
    finding: Finding
    choice: Choice
    answer: Answer
    plan: Plan  # As it was when it was decided.
    mends: Sequence[Echo] = ()

    @property
    def final(self) -> bool:
        """A purge. It cannot be part of an undoable Plan, and asks for itself afterwards."""
        return self.choice.opens == "purge" or self.plan.kind == "purge"

    @property
    def acts(self) -> bool:
        return self.final or bool(self.plan.changes)


class DeletionReviewScreen(ReviewScreen):
    def __init__(self, context: FlowContext, title: str, review: Review) -> None:
        super().__init__(context, title, review)
        self.basket: list[BasketItem] = []
        self.applied: Plan | None = None
        self._planned = Plan("")

    def view_of(self, review: Review) -> View:
        return review.broker.view.after(self._planned)

    @property
    def unapplied(self) -> int:
        return sum(decision.acts for decision in self.basket)

    def job(self) -> Job:
        """Ask what is over: of the whole store, or of the entries that were found or marked."""
        if self._review.kinds is WHAT_HAS_ENDED:
            return Job("finished")
        paths = files_of(self.view, [item.finding for item in self._queue.items])
        entries = {card.path for card in self.view.entries()}
        return Job("finished", tuple(path for path in paths if path in entries))

    def way_out(self) -> Key:
        label = "apply the basket" if self.unapplied else "leave"
        return Key("end", "escape q", label, "Show the basket as one diff, to apply it")

    def standing_note(self) -> Text:
        if self.unapplied:
            freed = tokens_freed(self._flow_context.broker.view, self._planned)
            frees = f"frees {counted(freed, 'token')} · " if freed > 0 else ""
            return safe_text(f"  {frees}{self.unapplied} in the basket · esc to apply", "warning")
        return safe_text("  Choices wait in a basket · esc to apply", "muted")

    async def choose(self, choice: Choice) -> bool:
        if choice.opens == "members":
            return await super().choose(choice)
        (item,) = self._queue.current
        if callable(choice.opens) and not choice.act:
            planned = await plan_of_sheet(self._flow_context, self.view, choice.opens(self.view))
            if planned is None:
                return False
            choice = choice._replace(act=acting(planned), opens=None)

        async def put(answer: Answer) -> Plan | None:
            context, view = self._flow_context, self.view
            if choice.act is None:  # A purge, which comes at the end.
                self.basket.append(BasketItem(item.finding, choice, answer, Plan("")))
                return Plan("")
            plan = await asyncio.to_thread(choice.plan, view, answer)
            mends = await ask_about_echoes(context, view, plan)
            if mends is None:
                return None
            plan = await asyncio.to_thread(
                _act, BasketItem(item.finding, choice, answer, plan, mends), view
            )
            self.basket.append(
                BasketItem(item.finding, choice, answer, await pass_guard(context, plan), mends)
            )
            return plan

        said = item.finding.refs[0].text
        if await (
            ask_and_attempt(self._flow_context, self.view, shown_finding(item), choice, put)
            if choice.asks
            else put(Answer(said) if choice.opens == "purge" else Answer())
        ):
            if not self.basket[-1].final:
                both = partial(_joined, self._planned, self.basket[-1].plan)
                self._planned = await make_plan(self._flow_context, both)
            put_in = f"In the basket: {choice.label.rpartition(': ')[2]}"
            acts = self.basket[-1].acts
            await self.settle([item], put_in if acts else "Kept.", pending=True, mute=not acts)
            return True
        return False

    async def undo_step(self) -> None:
        if self._steps[-1].pending:
            self.basket.pop()
            self._planned = await make_plan(self._flow_context, partial(_plan_of, self.basket))
        await super().undo_step()

    async def do_end(self) -> None:
        context, basket = self._flow_context, self.basket
        while (plan := await make_plan(context, partial(_plan_of, basket), sweep=True)).changes:
            answer = await preview(context, plan, [APPLY, _LINE_BY_LINE, _DROP])
            if answer == "lines":
                basket = await self._pick_from(basket)
                continue
            if answer is None or (answer == "drop" and not await self.may_drop(self.unapplied)):
                return
            if answer == "drop":
                basket = []
            else:
                self.applied = await apply(context, plan, quiet=True)
            break
        self.basket = basket
        self.answer(True)

    async def _pick_from(self, ticked: list[BasketItem]) -> list[BasketItem]:
        """Show the basket as a Sheet, and return what is left ticked."""
        active = [one for one in self.basket if one.acts]

        async def picked(decisions: Decisions) -> list[BasketItem]:
            return [active[at] for at in sorted(decisions)]

        suggested = {at: Decision(_DO) for at, one in enumerate(active) if one in ticked}
        about = "Only what is ticked is done."
        sheet = Sheet("The basket", tuple(map(_row, active)), about, suggested=suggested)
        view = self._flow_context.broker.view
        left = await self.app.ask(SheetScreen(view, sheet, picked, verb="go on"))
        return ticked if left is None else left

    def summary(self) -> list[Line]:
        if not (acts := self.unapplied):
            return text_lines(
                "✓ Nothing will be deleted." if self._steps else "✓ Nothing has ended.",
                "success",
            )
        waiting = f"{counted(acts, 'decision')} in the basket. Nothing has changed yet."
        then = (
            "see them as one diff, and apply it" if self._planned.changes else "go on to the purge"
        )
        return [*text_lines(waiting, "title"), BLANK, *text_lines(f"Press enter to {then}.")]


def _row(decision: BasketItem) -> Row:
    ref, label = decision.finding.refs[0], decision.choice.label.rpartition(": ")[2]
    words = ref.words or decision.finding.message
    return Row(words, "paragraph", {_DO: label}, becomes={_DO: decision.answer.text}, place=ref)


def _plan_of(basket: Sequence[BasketItem], view: View) -> Plan:
    acts = [partial(_act, decision) for decision in basket if not decision.final]
    plan = combine(view, "Apply the deletion review", acts)
    return plan._replace(overrides=any(decision.plan.overrides for decision in basket))


def _joined(first: Plan, second: Plan, view: View) -> Plan:
    """For looking ahead only. What is applied is planned afresh, on the store as it is then."""
    return combine(view, "", [lambda now: first, lambda now: second])


def _act(decision: BasketItem, view: View) -> Plan:
    plan = decision.choice.plan(view, decision.answer)
    if not decision.mends:
        return plan
    return with_echoes(view, plan, decision.mends)
