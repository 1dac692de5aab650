"""What a review shows: the queue as it fills, the item at hand, and the progress."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from memtend.core.checks.health import MOST_TO_CHECK
from memtend.core.discovery import name_of
from memtend.core.finding import EDIT, Choice
from memtend.core.review.kinds import AGENT_CHANGES, INBOX, PROPOSALS, ReviewKind
from memtend.core.review.session import Item, Review, is_obsolete
from memtend.core.view import View
from memtend.tui.asking import Asking
from memtend.tui.diffs import BLANK, Line, text_lines
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.prose import with_short_paths
from memtend.tui.review.choice_list import ChoiceList, Offer
from memtend.tui.review.ending import ending_lines
from memtend.tui.review.finding_page import finding_lines, line_of
from memtend.tui.review.queue import Queue
from memtend.tui.rows import Page, Rows
from memtend.tui.screens.session import SessionScreen, TwoEnds, open_entry
from memtend.tui.threads import run_detached

_MEANWHILE = "Its proposals will come here. It goes on if you leave, and ! stops it."
_BAR = 12  # Columns.
_TALL = 34  # Rows. From here on, there is room for more of the text around a line.


class QueueScreen(SessionScreen[bool]):
    """`ReviewScreen` adds the keys that decide."""

    def __init__(self, context: FlowContext, title: str, review: Review) -> None:
        broker = context.broker
        super().__init__(title, name_of(broker.layout, broker.dirs))
        self._flow_context, self._review = context, review
        self._queue, self._page = Queue(review, lambda: broker.view), Page(id="text")
        self._choice_list, self._status = ChoiceList(), TwoEnds()
        self._own_offers: Sequence[Offer] = ()  # Those of the item on the page.
        self._message = ""  # What the last key did.
        self._loading = review.kinds[0].title  # The kind that is being looked for, if any.
        cards = broker.view.cards
        self._checked = defaultdict[ReviewKind, Mapping[str, object]](lambda: cards)
        self._first = asyncio.Event()
        earlier = context.app.asking
        self._old_run = earlier if earlier and earlier.is_told else None
        self._news: object = None

    def body(self) -> ComposeResult:
        with Container(id="columns"):
            yield self._queue
            with Container(id="item"):
                yield self._page
                yield self._choice_list
        yield self._status

    def on_mount(self) -> None:
        self.app.background(self._stream())
        self.app.flow(self._open())

    @property
    def view(self) -> View:
        return self._flow_context.broker.view

    @property
    def rows(self) -> Rows:
        return self._queue

    def choices_of(self, item: Item) -> Sequence[Choice]:
        own, card = item.finding.choices, self._flow_context.broker.view.card(item.finding.path)
        by_hand = item.kind.follows and card and card.digest
        return (*own, EDIT) if by_hand and all(choice.key != "e" for choice in own) else own

    def offers(self, own: Sequence[Offer]) -> Sequence[Offer]:
        """What to list under the page, given the choices of the item at hand."""
        return own

    def standing_note(self) -> Text:
        """What stays at the right of the status line."""
        return Text()

    def take_news(self) -> None:
        asking = self._asking
        if asking and not self._loading and self._news != (asking, asking.news):
            self._news = asking, asking.news
            self.app.flow(self._show_proposed(asking))

    @property
    def _asking(self) -> Asking | None:
        return None if self.app.asking is self._old_run else self.app.asking

    @property
    def _is_waiting_for_agent(self) -> bool:
        return bool(self._asking and self._asking.is_running)

    async def _show_proposed(self, asking: Asking) -> None:
        ids = {proposal.id for proposal in asking.run.accepted}
        kinds = [kind for kind in self._review.kinds if kind.title == PROPOSALS.title] or [
            PROPOSALS
        ]

        def find() -> list[Item]:
            found = self._review.items(PROPOSALS)
            items = [Item(kinds[0], one) for _, one in found if one.about in ids]
            if asking.run.job.purpose == "inbox" and INBOX in self._review.kinds:
                items += self._review.items(INBOX)
            return items

        items = await asyncio.to_thread(find) if ids else []
        self._queue.renew(items)
        if asking.failure and self._queue.item:
            self.app.toast(asking.outcome, "error")
        asking.is_told = not asking.is_running
        await self._show(asking.outcome if asking.is_told and not asking.failure else None)

    def summary(self) -> list[Line]:
        return ending_lines(self._flow_context.broker, self._review, len(self._queue.items))

    def moved(self) -> None:
        self._queue.choose_cursor()
        self.app.flow(self._show())

    def on_rows_moved(self, event: Rows.Moved) -> None:
        event.prevent_default()  # A double click must not decide anything.
        self.moved()

    def do_down(self) -> None:
        self._page.move("page_down")

    def do_up(self) -> None:
        self._page.move("page_up")

    async def do_open(self) -> None:
        (item,) = self._queue.current
        ref = item.finding.refs[0]
        await open_entry(self.app, self.view, ref.path, line_of(self.view, ref))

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
            self.app.tell_news()

    async def _show_news(self, waiting: bool) -> None:
        """An item that is being read stays as it is, but what can be accepted with it may grow."""
        if waiting:
            await self._show()
        else:
            self._choice_list.show(self.offers(self._own_offers))
            self._show_progress()

    async def _find_again(self, kind: ReviewKind) -> None:
        view = self.view  # It may be ahead of the store, by decisions that wait.
        found = (item for item in self._review.items(kind) if not is_obsolete(view, item.finding))
        self._queue.replace(kind, await asyncio.to_thread(list, found))

    async def _take_out_obsolete(self, items: Sequence[Item]) -> None:
        """A line that has changed may still be in doubt, and is then asked about as it is now."""
        self._queue.take_out(items, obsolete=True)
        kinds = {item.kind for item in items if item.kind.asks_if_true and not item.kind.monthly}
        if not self._loading and len(self.view.cards) <= MOST_TO_CHECK:
            for kind in kinds:
                await self._find_again(kind)

    async def _show(self, message: str | None = None) -> None:
        self._message, view = self._message if message is None else message, self.view
        while item := self._queue.item:
            if is_obsolete(view, item.finding):
                await self._take_out_obsolete([item])
            elif not self._loading and self._is_outdated(item.kind):
                await self._find_again(item.kind)
            else:
                break
        offers: list[Offer] = []
        if item:
            choices = self.choices_of(item)
            around = 4 if self.app.size.height >= _TALL else 1
            lines, offers = await asyncio.to_thread(
                finding_lines, view, item.finding, choices, around
            )
        elif self._loading:
            lines = text_lines(f"Looking: {self._loading.lower()}…")
        elif self._asking and self._asking.is_running:
            lines = [*text_lines(self._asking.status, "title"), BLANK, *text_lines(_MEANWHILE)]
        elif self._asking and self._asking.failure:
            lines = text_lines(self._asking.outcome, "error")
        else:
            lines = self.summary()
        if item is self._queue.item and self.is_attached:
            self._page.show(lines)
            self._own_offers = offers
            self._choice_list.show(self.offers(offers))
            self._queue.display = bool(self._loading or self._queue.items)
            self._show_progress()

    def _is_outdated(self, kind: ReviewKind) -> bool:
        """Whether the store has changed since this was last asked, and is quick to check again."""
        was, now = self._checked[kind], self._flow_context.broker.view.cards
        self._checked[kind] = now
        if was is now or len(now) > MOST_TO_CHECK:
            return False
        if kind.follows or kind is AGENT_CHANGES:
            return True
        # An entry that was just made or brought back may be the home of the next inbox item.
        return kind is INBOX and bool(now.keys() - was.keys())

    def _show_progress(self) -> None:
        done, items = self._review.settled.total(), self._queue.items
        total, more = done + len(items), "+" if self._loading else ""
        at = next((i for i, item in enumerate(items, 1) if item is self._queue.item), 0)
        full = _BAR * done // max(total, 1)
        figure = f"  {done + at} of {total}{more}"
        bar = (
            safe_text(f"  {done} done ", "muted"),
            safe_text("━" * full, "accent"),
            safe_text("╌" * (_BAR - full), "muted"),
        )
        self.header.show(self.header.left, join_text(*bar, figure) if total else None)
        said = safe_text(with_short_paths(self.view, self._message), "muted")
        note = self.standing_note()
        if self._asking and self._asking.is_running and self._queue.item:
            note = safe_text(f"  {self._asking.status}", "accent")
        self._status.show(said, note)
        self.bar.show(self.keys)
