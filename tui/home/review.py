"""One review of all stores, in which a repeated preference can become the person's own rule."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from memtend.core.broker import Broker
from memtend.core.finding import Choice
from memtend.core.plan import Plan
from memtend.core.review.kinds import WEEKLY
from memtend.core.review.preferences import Preference, kind_for, repeated_preferences
from memtend.core.review.session import Question, Review
from memtend.core.text.names import counted
from memtend.tui.base_app import BaseApp
from memtend.tui.diffs import BLANK, Line, diff_lines, text_lines
from memtend.tui.flows.context import FlowContext, without_panes
from memtend.tui.flows.writing import APPLY, apply, ask_form
from memtend.tui.keys import CANCEL
from memtend.tui.review.screen import ReviewScreen, UndoStep
from memtend.tui.screens.dialog import Notice
from memtend.tui.screens.form import Field

_USUAL_HEADING = "Preferences"


async def review_all(
    app: BaseApp[Any], brokers: Sequence[Broker], *, only_preferences: bool
) -> None:
    preferences = cache(partial(repeated_preferences, brokers))
    *harmful, tidying = WEEKLY
    own = kind_for(preferences)
    kinds = [own] if only_preferences else [*harmful, own, tidying]
    reviews = [Review(broker, kinds) for broker in brokers]
    if await app.ask(_ReviewOfAll(without_panes(app, brokers[0]), reviews, preferences)):
        for review in reviews:
            await asyncio.to_thread(review.end)


class _ReviewOfAll(ReviewScreen):
    def __init__(
        self,
        context: FlowContext,
        reviews: Sequence[Review],
        preferences: Callable[[], Sequence[Preference]],
    ) -> None:
        super().__init__(context, "All stores", *reviews)
        self._preferences = preferences

    async def choose(self, choice: Choice) -> bool:
        if choice.opens != "own rule":
            return await super().choose(choice)
        (item,) = self._queue.current
        preference = next(
            one
            for one in self._preferences()
            if one.copies[0].broker is item.review.broker and one.finding.key == item.finding.key
        )
        rules = self.view.documents(map(str, preference.files))
        titles = [one.title for doc in rules for one in doc.sections if one != doc.heading]
        headings = list(dict.fromkeys([*titles, _USUAL_HEADING]))
        fields = [
            Field("words", "Your words"),
            Field(
                "heading", "Under", "A heading that is there, or a new one", headings[0], headings
            ),
        ]
        title = f"For {' and '.join(map(self.app.dirs.abbreviate, preference.files))}"
        attempt = partial(self._make_rule, item, preference)
        made = await ask_form(
            self._flow_context, title, attempt, fields, preference.words, verb="go on"
        )
        return bool(made)

    async def _make_rule(
        self, item: Question, preference: Preference, text: str, values: Mapping[str, str]
    ) -> bool:
        """Each store has its own journal, so it is an operation in each, and one step here."""
        plans = await asyncio.to_thread(list, preference.plans(text, values["heading"]))
        for broker, plan in plans:
            await asyncio.to_thread(broker.check_guard, plan)
        copies = counted(len(preference.copies), "copy", "copies")
        preview = Notice(
            f"Write the rule, and remove {copies}", self._diffs(plans), (APPLY, CANCEL)
        )
        if not await self.app.ask(preview):
            return False
        first = len(self._steps)
        for broker, plan in plans:
            # The preview has shown that the rule is written outside the store.
            context = self._flow_context._replace(broker=broker)
            await apply(context, plan._replace(warnings=()), quiet=True)
            is_joined = len(self._steps) > first
            step = UndoStep(
                [item], broker.log()[0].id, settled=False, joined=is_joined, broker=broker
            )
            self._steps.append(step)
        await self.settle([item], f"✓ It is your own rule, and {copies} have gone. u undoes it.")
        self._steps[-1] = self._steps[-1]._replace(joined=True)
        return True

    def _diffs(self, plans: Sequence[tuple[Broker, Plan]]) -> list[Line]:
        (broker, rule), *removals = plans
        lines = diff_lines(rule.changes, broker.view.name_of)
        for broker, plan in removals:
            name = text_lines(self.app.name_of(broker), "heading")
            lines += [BLANK, *name, *diff_lines(plan.changes)]
        return lines
