"""The review screen: Findings one at a time, each settled with one key."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from memtend.core.audit.jobs import Job
from memtend.core.broker import Broker
from memtend.core.draft import combine
from memtend.core.errors import Clash, MemtendError
from memtend.core.finding import Answer, Choice
from memtend.core.plan import Plan
from memtend.core.review.asking import files_of, job_for
from memtend.core.review.kinds import INBOX, TIDYING
from memtend.core.review.session import Question, Review
from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.flows.asking import ask_agent
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import apply, make_plan, preview
from memtend.tui.keys import ASK, HELP, Key
from memtend.tui.masking import shown_finding
from memtend.tui.review.choice_list import Offer
from memtend.tui.review.choices import ask_for_entry, take
from memtend.tui.review.queue_screen import QueueScreen
from memtend.tui.screens.session import OPEN

_MOST_PRUNED = 100
_SKIP = Key("skip", "n", "skip", "Skip it: decide another day")
_MUTING = (
    Key("snooze", "z", "snooze", "Do not ask about it for 30 days"),
    Key("never", "N", "never ask", "Never ask about it again"),
)
_MARK = Key("mark", "space", "mark", "Mark it: the next choice goes for all that are marked")
_UNDO = Key("undo", "u", "undo", "Take back the last decision")
_SCROLLING = (
    Key("down", "J", "", "Scroll the item down"),
    Key("up", "K", "", "Scroll the item up"),
)
_FINISH = Key("end", "enter escape q", "finish")
_LEAVE = Key("cancel", "escape q", "leave", "Leave; what you have decided stays decided")
_UNMARK = Key("unmark", "escape", "unmark", "Clear the marks")


class UndoStep(NamedTuple):
    items: Sequence[Question]
    operation: int | None = None
    settled: bool = True
    pending: bool = False  # Decided, and not yet applied.
    joined: bool = False  # The same key made the step before, so one undo takes back both.
    broker: Broker | None = None  # The operation's, if that is not the store of the items.


class ReviewScreen(QueueScreen):
    """Answers True if it was gone through to the end."""

    def __init__(self, context: FlowContext, title: str, *reviews: Review) -> None:
        super().__init__(context, title, *reviews)
        self._steps: list[UndoStep] = []

    @property
    def choices(self) -> Sequence[Choice]:
        return self.choices_of(self._queue.item) if self._queue.item else ()

    @property
    def item_keys(self) -> Sequence[Key]:
        """The choices of the marked items, or else of the one at hand."""
        labels: dict[str, str] = {}
        for item in self._queue.chosen:
            for choice in self.choices_of(item):
                labels.setdefault(choice.key, choice.label)
        if any(self._choice_at("enter", item) for item in self._queue.chosen):
            labels["enter"] = "Take the suggestion"
        keys = [Key(f"choose {key}", key, "", label) for key, label in labels.items()]
        if len(self._safe_items()) > 1:
            keys.append(Key("all", "A", "", "Accept every safe suggestion of this kind"))
        return keys

    @property
    def keys(self) -> Sequence[Key]:
        undo = [_UNDO] if self._steps else []
        if self._queue.item is None:
            is_over = not (self._loading or self._is_waiting_for_agent)
            ask = [ASK] if len(self._reviews) == 1 or not is_over else []
            return *ask, *undo, HELP, _FINISH if is_over else self.way_out()
        muting = _MUTING if self._review.weekly else ()
        out = _UNMARK if self._queue.marked else self.way_out()
        return *self.item_keys, *_SCROLLING, _SKIP, ASK, *muting, _MARK, OPEN, *undo, HELP, out

    def way_out(self) -> Key:
        return _LEAVE

    def offers(self, own: Sequence[Offer]) -> Sequence[Offer]:
        if marked := self._queue.marked:
            return self._offers_for(marked)
        safe = len(self._safe_items())
        return [*own, Offer("A", f"accept all {safe} like it")] if safe > 1 else own

    def perform(self, key: Key) -> None:
        if key.id.startswith("choose"):
            self.app.flow(self._for_chosen(partial(self._press, key.keys)))
        else:
            super().perform(key)

    async def do_end(self) -> None:
        self.answer(True)

    def job(self) -> Job:
        """What the agent is asked here."""
        chosen = [item for item in self._queue.chosen if item.review is self._review]
        if chosen and chosen[0].kind.title == INBOX.title:
            waiting = [one.finding for one in self._queue.items if one.is_beside(chosen[0])]
            return Job("inbox", files_of(self.view, waiting))
        return job_for(self.view, [item.finding for item in chosen])

    async def do_ask(self) -> None:
        await ask_agent(self._flow_context, self.job())

    async def do_mark(self) -> None:
        self._queue.toggle_mark()
        await self._show()

    async def do_unmark(self) -> None:
        self._queue.clear_marks()
        await self._show()

    async def do_skip(self) -> None:
        async def skip(item: Question) -> None:
            await asyncio.to_thread(item.review.skip, item)
            self._steps.append(UndoStep([item], settled=False))
            self._queue.advance()
            await self._show("Skipped.")

        await self._for_chosen(skip)

    async def do_snooze(self) -> None:
        await self.settle(self._queue.chosen, "Snoozed for a month.", snooze=True)

    async def do_never(self) -> None:
        await self.settle(self._queue.chosen, "It will not be asked again.", mute=True)

    async def do_all(self) -> None:
        taken: list[Question] = []

        def plan_one(item: Question, view: View) -> Plan:
            """One that an earlier one has made moot is left for the person."""
            try:
                plan = item.finding.choices[0].plan(view)
            except Clash:
                return Plan("")
            taken.append(item)
            return plan

        acts = [partial(plan_one, item) for item in self._safe_items()]
        plan = await make_plan(self._flow_context, partial(combine, summary="", actions=acts))
        plan = plan._replace(summary=f"Accept {counted(len(taken), 'suggestion')}")
        if not plan.changes or await preview(self._flow_context, plan):
            await self._taken(taken, await apply(self._flow_context, plan, quiet=True))

    async def do_undo(self) -> None:
        is_joined = True
        while is_joined:
            is_joined = self._steps[-1].joined
            await self.undo_step()

    async def undo_step(self) -> None:
        items, operation, settled, _, _, broker = self._steps[-1]
        message = "Brought back."
        if operation is not None:
            context = self._given_context._replace(broker=broker or items[0].review.broker)
            plan = await asyncio.to_thread(context.broker.plan_undo, operation)
            message = (await apply(context, plan, quiet=True)).summary
        self._steps.pop()
        if operation is not None and not settled:
            await self._find_again(items[0])
        else:
            for item in reversed(items):
                await asyncio.to_thread(item.review.reopen, item)
            self._queue.bring_back(items)
        await self._show(message)

    async def _for_chosen(self, act: Callable[[Question], Awaitable[bool | None]]) -> None:
        """Act on each marked item in turn, or else on the one at hand, until `act` gives False."""
        marked, first = self._queue.marked, len(self._steps)
        if not marked:
            await act(*self._queue.current)
            return
        try:
            for was in marked:
                item, steps = self._queue.successor(was), len(self._steps)
                if item and await act(item) is False:
                    break
                if len(self._steps) != steps:
                    self._queue.unmark(was)
        finally:
            self._steps[first + 1 :] = [s._replace(joined=True) for s in self._steps[first + 1 :]]
        done = len(self._steps) - first
        brokers = {item.review.broker for item in marked}
        is_final = any(one.kind == "purge" for broker in brokers for one in broker.log()[:done])
        back = "A purge cannot be undone." if is_final else "u takes all of it back."
        said = f"✓ Done for {counted(done, 'item')}. {back}"
        await self._show(said if done > 1 else None)

    async def _press(self, key: str, item: Question) -> bool:
        """Take the item's choice on this key, if it has one. False if the person went back."""
        if (choice := self._choice_at(key, item)) is None:
            return True
        if item is not self._queue.item:
            self._queue.ask(item)
            await self._show()  # A dialog that follows stands over the item that it is about.
        return item is not self._queue.item or await self.choose(choice)

    def _choice_at(self, key: str, item: Question) -> Choice | None:
        choices = self.choices_of(item)
        if key == "enter":
            return choices[0] if choices and item.finding.suggests else None
        return next((choice for choice in choices if choice.key == key), None)

    def _offers_for(self, marked: Sequence[Question]) -> list[Offer]:
        """Each key with all that it would do: its words differ from item to item."""
        offers = []
        for key in self.item_keys:
            choices = [one for item in marked if (one := self._choice_at(key.keys, item))]
            labels = " / ".join(dict.fromkeys(choice.label for choice in choices))
            share = f"{len(choices)} of {len(marked)} marked"
            offers.append(Offer(key.keys, f"{share}: {labels}"))
        return offers

    async def choose(self, choice: Choice) -> bool:
        """Take a choice of the item at hand. False if the person went back."""
        (item,) = self._queue.current
        if choice.opens == "members":
            item.review.tidies_one_by_one |= item.kind is TIDYING
            self._queue.put_in_place(item, item.finding.members)
            await self._show("")
            return True
        if choice.shows:
            context = self._flow_context
            path = await ask_for_entry(context, shown_finding(item), choice) if choice.asks else ""
            if path is not None:
                finding = await asyncio.to_thread(choice.shows, self.view, Answer(path))
                self._queue.put_in_place(item, [finding])
                await self._show("")
            return path is not None
        try:
            plan = await take(self._flow_context, shown_finding(item), choice)
        except MemtendError:
            await asyncio.to_thread(self._flow_context.broker.refresh)
            await self._show()
            raise
        if plan and choice.settles:
            await self._taken([item], plan)
        elif plan and plan.changes:
            self._steps.append(UndoStep([item], await self._latest(), settled=False))
            await self._find_again(item)
            await self._show(f"✓ {plan.summary}")
        return plan is not None

    async def _taken(self, items: Sequence[Question], plan: Plan) -> None:
        operation = await self._latest() if plan.changes else None
        message = f"✓ {plan.summary}"
        await self.settle(
            items, message, operation, mute=not plan.changes, dismissed=plan.dismisses
        )
        if plan.kind == "purge":
            self._steps.clear()
            self._show_progress()

    async def settle(
        self,
        items: Sequence[Question],
        message: str,
        operation: int | None = None,
        pending: bool = False,
        **how: Any,
    ) -> None:
        self._steps.append(UndoStep(items, operation, pending=pending))
        self._queue.take_out(items)
        try:
            for review in dict.fromkeys(item.review for item in items):
                own = [item for item in items if item.review is review]
                await asyncio.to_thread(review.settle, own, **how)
            for item, review in product(items, self._reviews):
                if how.get("mute") and item.is_shared and review is not item.review:
                    await asyncio.to_thread(review.mute, item.finding)
            if operation is not None:
                await self._drop_obsolete()
        finally:
            await self._show(message)

    async def _drop_obsolete(self) -> None:
        """What a decision has done away with leaves the list now, and not when its turn comes."""
        obsolete = filter(self._is_obsolete, self._queue.items[:_MOST_PRUNED])
        await self._take_out_obsolete(await asyncio.to_thread(list, obsolete))

    async def _latest(self) -> int:
        return (await asyncio.to_thread(self._flow_context.broker.log))[0].id

    def _safe_items(self) -> list[Question]:
        """The open items of this one's kind, whose suggestions need no judgement."""
        at_hand = self._queue.item
        items = [item for item in self._queue.open if at_hand and item.is_beside(at_hand)]
        safe = [
            i for i in items if i.finding.suggests and any(c.safe for c in i.finding.choices[:1])
        ]
        return safe if self._queue.item in safe and not self._queue.marked else []
