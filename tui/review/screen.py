"""The review screen: Findings one at a time, each settled with one key."""

import asyncio
import contextlib
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from textual.app import ComposeResult
from textual.containers import Container

from memtend.core.broker import Broker
from memtend.core.checks.health import MOST_TO_CHECK
from memtend.core.draft import combine
from memtend.core.errors import MemtendError
from memtend.core.finding import EDIT, Choice
from memtend.core.plan import Plan
from memtend.core.review.kinds import INBOX, ReviewKind
from memtend.core.review.session import Item, Review, is_obsolete
from memtend.core.text.names import counted
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line, text_lines
from memtend.tui.drawing import safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.flows.writing import apply, make_plan, preview
from memtend.tui.keys import CLOSE, Key
from memtend.tui.review.choices import take
from memtend.tui.review.finding_page import finding_lines
from memtend.tui.review.queue import Queue
from memtend.tui.rows import Page, Rows
from memtend.tui.screens.dialog import Dialog
from memtend.tui.threads import run_detached

_MUTING = (Key("snooze", "z", "snooze"), Key("never", "N", "never ask"))
_MOST_PRUNED = 100
_FINISH = Key("end", "enter escape q", "finish")
_SCROLLING = (Key("down", "J space", ""), Key("up", "K", ""))


class _Step(NamedTuple):
    items: Sequence[Item]
    operation: int | None = None
    settled: bool = True
    pending: bool = False  # Decided, and not yet applied.


class ReviewScreen(Dialog[bool]):
    """Answers True if it was gone through to the end."""

    def __init__(self, context: FlowContext, title: str, review: Review) -> None:
        super().__init__(title, "-large -split")
        self._flow_context, self._review = context, review
        self._queue, self._page = Queue(review), Page(id="text")
        self._asked = Page(id="choices")
        self._steps: list[_Step] = []
        self._message = ""
        self._loading = review.kinds[0].title  # The kind that is being looked for, if any.
        cards = context.broker.view.cards
        self._checked = defaultdict[ReviewKind, Mapping[str, object]](lambda: cards)
        self._first = asyncio.Event()

    def body(self) -> ComposeResult:
        yield self._queue
        with Container(id="item"):
            yield self._page
            yield self._asked

    def on_mount(self) -> None:
        self.app.background(self._stream())
        self.app.flow(self._open())

    async def _open(self) -> None:
        with contextlib.suppress(TimeoutError):  # Keys typed ahead are for the first item.
            await asyncio.wait_for(self._first.wait(), 1)
        self._first.set()  # One that comes later must draw itself.
        await self._show()

    async def _stream(self) -> None:
        for kind in self._review.kinds:
            items, self._loading = self._review.items(kind, soon=True), kind.title
            if self._queue.item is None and self.is_attached:
                await self._show()
            while self.is_attached and (item := await run_detached(partial(next, items, None))):
                waiting = self._queue.item is None and self._first.is_set()
                self._queue.add(item)
                self._first.set()
                await self._show_news(waiting)
        self._loading = ""
        self._first.set()
        if self.is_attached:
            await self._show_news(self._queue.item is None)

    async def _show_news(self, waiting: bool) -> None:
        """An item that is being read stays as it is."""
        if waiting:
            await self._show()
        else:
            self._show_progress()

    @property
    def view(self) -> View:
        return self._flow_context.broker.view

    @property
    def choices(self) -> Sequence[Choice]:
        if (item := self._queue.item) is None:
            return ()
        own, card = item.finding.choices, self._flow_context.broker.view.card(item.finding.path)
        by_hand = item.kind.follows and card and card.digest
        return (*own, EDIT) if by_hand and all(choice.key != "e" for choice in own) else own

    @property
    def keys(self) -> Sequence[Key]:
        item = self._queue.item
        undo = [Key("undo", "u", "undo")] if self._steps else []
        if item is None:
            return *undo, CLOSE if self._loading else _FINISH
        keys = [Key(f"choose {i}", choice.key, "") for i, choice in enumerate(self.choices)]
        if keys and item.finding.suggests:
            keys.append(Key("choose 0", "enter", ""))
        keys += [*_SCROLLING, Key("skip", "n", "skip"), *undo]
        if self._review.weekly:
            keys += _MUTING
        if (safe := len(self._safe_items())) > 1:
            keys.append(Key("all", "A", f"accept all {safe}"))
        return *keys, CLOSE

    @property
    def rows(self) -> Rows:
        return self._queue

    def moved(self) -> None:
        self._queue.choose_cursor()
        self.app.flow(self._show())

    def perform(self, key: Key) -> None:
        if key.id.startswith("choose"):
            self.app.flow(self.choose(self.choices[int(key.id.split()[1])]))
        else:
            super().perform(key)

    async def do_end(self) -> None:
        self.answer(True)

    def do_down(self) -> None:
        self._page.move("page_down")

    def do_up(self) -> None:
        self._page.move("page_up")

    async def do_skip(self) -> None:
        if item := self._queue.item:
            await asyncio.to_thread(self._review.skip, item)
            self._steps.append(_Step([item], settled=False))
            self._queue.advance()
            await self._show("Skipped.")

    async def do_snooze(self) -> None:
        await self.settle(self._queue.current, "Snoozed for a month.", snooze=True)

    async def do_never(self) -> None:
        await self.settle(self._queue.current, "It will not be asked again.", mute=True)

    async def do_all(self) -> None:
        items = self._safe_items()
        acts = [item.finding.choices[0].plan_without_answer for item in items]
        summary = f"Accept {counted(len(items), 'suggestion')}"
        plan = await make_plan(self._flow_context, partial(combine, summary=summary, actions=acts))
        if not plan.changes or await preview(self._flow_context, plan):
            await self._taken(items, await apply(self._flow_context, plan, quiet=True))

    async def do_undo(self) -> None:
        items, operation, settled, _ = self._steps[-1]
        message = "Brought back."
        if operation is not None:
            plan = await asyncio.to_thread(self._flow_context.broker.plan_undo, operation)
            message = (await apply(self._flow_context, plan, quiet=True)).summary
        self._steps.pop()
        if operation is not None and not settled:
            await self._find_again(items[0].kind)
        else:
            for item in reversed(items):
                await asyncio.to_thread(self._review.reopen, item)
            self._queue.bring_back(items)
        await self._show(message)

    async def choose(self, choice: Choice) -> None:
        (item,) = self._queue.current
        if choice.asks == "each":
            self._queue.unbundle(item)
            await self._show("")
            return
        try:
            plan = await take(self._flow_context, item.finding, choice)
        except MemtendError:
            await self._show()
            raise
        if plan and choice.settles:
            await self._taken([item], plan)
        elif plan and plan.changes:
            self._steps.append(_Step([item], await self._latest(), settled=False))
            await self._find_again(item.kind)
            await self._show(f"✓ {plan.summary}")

    async def _taken(self, items: Sequence[Item], plan: Plan) -> None:
        operation = await self._latest() if plan.changes else None
        await self.settle(items, f"✓ {plan.summary}", operation, mute=not plan.changes)
        if plan.kind == "purge":
            self._steps.clear()
            self._show_progress()

    async def settle(
        self,
        items: Sequence[Item],
        message: str,
        operation: int | None = None,
        pending: bool = False,
        **how: bool,
    ) -> None:
        self._steps.append(_Step(items, operation, pending=pending))
        self._queue.take_out(items)
        try:
            if operation is not None:
                await self._drop_obsolete()
            await asyncio.to_thread(self._review.settle, items, **how)
        finally:
            await self._show(message)

    async def _drop_obsolete(self) -> None:
        """What a decision has done away with leaves the list now, and not when its turn comes."""
        view, items = self.view, self._queue.items[:_MOST_PRUNED]
        obsolete = await asyncio.to_thread(
            lambda: [i for i in items if is_obsolete(view, i.finding)]
        )
        self._queue.take_out(obsolete, obsolete=True)

    async def _latest(self) -> int:
        return (await asyncio.to_thread(self._flow_context.broker.log))[0].id

    async def _find_again(self, kind: ReviewKind) -> None:
        self._queue.replace(kind, await asyncio.to_thread(lambda: list(self._review.items(kind))))

    def _safe_items(self) -> list[Item]:
        """The open items of this one's kind, whose suggestions need no judgement."""
        kinds = [item.kind for item in self._queue.current]
        items = [item for item in self._queue.open if item.kind in kinds]
        safe = [
            i for i in items if i.finding.suggests and any(c.safe for c in i.finding.choices[:1])
        ]
        return safe if self._queue.item in safe else []

    async def _show(self, message: str | None = None) -> None:
        self._message, view = self._message if message is None else message, self.view
        while item := self._queue.item:
            if is_obsolete(view, item.finding):
                self._queue.take_out([item], obsolete=True)
            elif not self._loading and self._is_outdated(item.kind):
                await self._find_again(item.kind)
            else:
                break
        if item:
            lines, asked = await asyncio.to_thread(finding_lines, view, item.finding, self.choices)
        else:
            looking = safe_text(f"Looking: {self._loading.lower()}…", "muted")
            lines = [("", looking)] if self._loading else self.summary()
            asked = []
        if item is self._queue.item and self.is_attached:
            # What the last key did comes first, where a small screen cannot cut it off.
            last: list[Line] = (
                [("", safe_text(self._message, "muted")), BLANK] if self._message else []
            )
            self._page.show([*last, *lines])
            self._asked.show(asked)
            self._asked.refresh(layout=True)
            self._show_progress()

    def _is_outdated(self, kind: ReviewKind) -> bool:
        """Whether the store has changed since this was last asked, and is quick to check again."""
        was, now = self._checked[kind], self._flow_context.broker.view.cards
        self._checked[kind] = now
        if was is now or len(now) > MOST_TO_CHECK:
            return False
        # An entry that was just made or brought back may be the home of the next inbox item.
        return kind.follows or (kind is INBOX and bool(now.keys() - was.keys()))

    def _show_progress(self) -> None:
        done, left = self._review.settled.total(), len(self._queue.items)
        bar = ("━" * (12 * done // max(done + left, 1))).ljust(12, "╌")
        more = "+" if self._loading else ""
        self.box.border_subtitle = f"{bar} {done} done · {left}{more} left"
        self.bar.show(self.keys)

    def summary(self) -> list[Line]:
        settled, skipped = +self._review.settled, len(self._queue.items)
        left = f"{skipped} skipped, for another day." if skipped else "Nothing is left."
        head = f"✓ All done. {left}" if settled or skipped else "✓ Nothing needs you."
        tally: list[Line] = [
            (safe_text(f"{n:>4}  ", "key"), safe_text(kind)) for kind, n in settled.items()
        ]
        lines = [("", safe_text(head, "success")), BLANK, *tally]
        return [*lines, *_about_audit(self._flow_context.broker)] if self._review.weekly else lines


def _about_audit(broker: Broker) -> list[Line]:
    store = broker.dirs.abbreviate(broker.root)
    store = (
        store
        if shlex.quote(store.removeprefix("~")) == store.removeprefix("~")
        else shlex.quote(str(broker.root))
    )
    adds = (
        "These checks cannot see where the code now says otherwise, which is most of what goes "
        "wrong. Your own agent can. It proposes corrections with evidence, and you decide here."
    )
    return [
        BLANK,
        *text_lines("What an audit would add", "heading"),
        *text_lines(adds, ""),
        BLANK,
        ("  ", safe_text(f'claude "$(memtend audit --store {store})"', "code")),
        *text_lines("Any coding agent will do in the place of claude."),
    ]
