"""The review screen with a basket: decisions gather, and are applied together."""

import asyncio
from functools import partial
from typing import NamedTuple

from memtend.core.draft import in_turn
from memtend.core.finding import Answer, Choice
from memtend.core.plan import Plan
from memtend.core.review import Review
from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line
from memtend.tui.flows.choices import asked
from memtend.tui.flows.common import APPLY, apply, planned, preview, said
from memtend.tui.keys import Key
from memtend.tui.screens.browser import Browser
from memtend.tui.screens.review import ReviewScreen


class Decision(NamedTuple):
    choice: Choice
    answer: Answer
    final: bool  # A purge. It cannot be part of an undoable Plan, and asks for itself afterwards.


class BasketScreen(ReviewScreen):
    def __init__(self, browser: Browser, title: str, review: Review) -> None:
        super().__init__(browser, title, review)
        self.basket: list[Decision] = []
        self.applied: Plan | None = None
        self._planned = Plan("")

    @property
    def view(self) -> View:
        return self._browser.broker.view.after(self._planned)

    async def choose(self, choice: Choice) -> None:
        (item,) = self._queue.current

        async def put(answer: Answer) -> Plan:
            plan = await asyncio.to_thread(choice.act, self.view, answer)
            self._browser.broker.screen(plan)
            self.basket.append(
                Decision(choice, answer, choice.asks == "subject" or plan.kind == "purge")
            )
            return plan

        if await (
            asked(self._browser, item.finding, choice, put)
            if choice.asks == "text"
            else put(Answer())
        ):
            self._planned = await planned(self._browser, self._plan)
            await self.settle(
                [item], f"In the basket: {choice.label.rpartition(': ')[2]}", pending=True
            )

    async def do_undo(self) -> None:
        if self._steps[-1].pending:
            self.basket.pop()
            self._planned = await planned(self._browser, self._plan)
        await super().do_undo()

    async def do_end(self) -> None:
        plan = await planned(self._browser, self._plan, sweep=True)
        if plan.changes:
            answer = await preview(
                self._browser, plan, [APPLY, Key("drop", "x", "drop the basket")]
            )
            if answer is None:
                return
            if answer == "drop":
                self.basket.clear()
            else:
                self.applied = await apply(self._browser, plan, quiet=True)
        self.answer(True)

    def do_cancel(self) -> None:
        self.shell.flow(self.do_end())

    def summary(self) -> list[Line]:
        acts = sum(bool(d.final or not d.choice.label.endswith("keep")) for d in self.basket)
        if not acts:
            return said(
                "✓ Nothing is to go." if self.basket else "✓ There are no candidates.", "success"
            )
        waiting = f"{counted(acts, 'decision')} in the basket. Nothing has changed yet."
        return [*said(waiting, "title"), BLANK, *said("Press enter to see them as one diff.")]

    def _plan(self, view: View) -> Plan:
        acts = [partial(_act, decision) for decision in self.basket if not decision.final]
        return in_turn(view, "Apply the deletion review", acts)


def _act(decision: Decision, view: View) -> Plan:
    return decision.choice.act(view, decision.answer)
