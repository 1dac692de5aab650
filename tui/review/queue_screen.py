"""What a review shows: the queue as it fills, the item at hand, and the progress."""

import asyncio
import contextlib
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import filterfalse, product

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from memtend.core.checks.health import MOST_TO_CHECK
from memtend.core.errors import MemtendError
from memtend.core.finding import EDIT, Choice
from memtend.core.review.kinds import AGENT_CHANGES, INBOX, PROPOSALS, ReviewKind
from memtend.core.review.session import Question, Review, is_obsolete
from memtend.core.view import View
from memtend.tui.asking import Asking
from memtend.tui.diffs import BLANK, Line, text_lines
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.flows.context import FlowContext
from memtend.tui.masking import shown_finding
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


class QueueScreen(SessionScreen[bool]):
    """`ReviewScreen` adds the keys that decide."""

    def __init__(self, context: FlowContext, title: str, *reviews: Review) -> None:
        """There is one Review for each store, and all have the same kinds."""
        super().__init__(title)
        self._reviews, self._given_context = reviews, context
        self._names = {one: context.app.name_of(one.broker) for one in reviews}
        self._queue, self._page = Queue(self._names), Page(id="text")
        self._choice_list, self._status = ChoiceList(), TwoEnds()
        self._own_offers: Sequence[Offer] = ()  # Those of the item on the page.
        self._message = ""  # What the last key did.
        self._loading = reviews[0].kinds[0].name  # The kind that is being looked for, if any.
        # The cards of a store when one kind was last looked for in it, and when all kinds were.
        self._checked: dict[tuple[Review, ReviewKind], Mapping[str, object]] = {}
        self._wholly_checked = {
            one: (one.broker.view.state, one.settled.total()) for one in reviews
        }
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
    def _review(self) -> Review:
        """That of the item at hand."""
        return self._queue.item.review if self._queue.item else self._reviews[0]

    @property
    def _flow_context(self) -> FlowContext:
        return self._given_context._replace(broker=self._review.broker)

    @property
    def view(self) -> View:
        return self.view_of(self._review)

    def view_of(self, review: Review) -> View:
        return review.broker.view

    @property
    def rows(self) -> Rows:
        return self._queue

    def choices_of(self, item: Question) -> Sequence[Choice]:
        own, card = shown_finding(item).choices, item.review.broker.view.card(item.finding.path)
        by_hand = item.kind.follows and card and card.digest and not item.finding.members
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

        def find(review: Review) -> list[Question]:
            kind = next((one for one in review.kinds if one.title == PROPOSALS.title), PROPOSALS)
            items = [
                i._replace(kind=kind) for i in review.items(PROPOSALS) if i.finding.about in ids
            ]
            if asking.run.job.purpose == "inbox" and INBOX in review.kinds:
                items += review.items(INBOX)
            return items

        for review in self._reviews:
            if ids and review.broker.root == asking.run.broker.root:
                self._queue.renew(await asyncio.to_thread(find, review))
        if asking.failure and self._queue.item:
            self.app.toast(asking.outcome, "error")
        asking.is_told = not asking.is_running
        await self._show(asking.outcome if asking.is_told and not asking.failure else None)

    def summary(self) -> list[Line]:
        return ending_lines(self._reviews, len(self._queue.items))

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
        for kind, review in product(self._reviews[0].kinds, self._reviews):
            items, self._loading = review.items(kind, soon=True), kind.name
            self._checked[review, kind] = review.broker.view.cards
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

    def _is_obsolete(self, item: Question) -> bool:
        return is_obsolete(self.view_of(item.review), item.finding)

    async def _find_again(self, like: Question) -> None:
        found = filterfalse(self._is_obsolete, like.review.items(like.kind))
        self._queue.replace(like, await asyncio.to_thread(list, found))

    async def _take_out_obsolete(self, items: Sequence[Question]) -> None:
        """A line that has changed may still be in doubt, and is then asked about as it is now."""
        self._queue.take_out(items, obsolete=True)
        for item in {(item.review, item.kind): item for item in items}.values():
            is_quick = len(item.review.broker.view.cards) <= MOST_TO_CHECK
            may_stand = item.kind.follows or (item.kind.asks_if_true and not item.kind.monthly)
            if may_stand and is_quick and not self._loading:
                await self._find_again(item)

    async def _look_once_more(self) -> None:
        """A decision can raise a new question, and then the review is not done."""
        for review in self._reviews:
            if len(self._reviews) > 1:  # Another store's decision may have changed what it loads.
                with contextlib.suppress(MemtendError):
                    await asyncio.to_thread(review.broker.refresh)
            view, (state, settled) = review.broker.view, self._wholly_checked[review]
            if review.weekly and not (view.is_like(state) and settled == review.settled.total()):
                self._wholly_checked[review] = view.state, review.settled.total()
                found = review.items() if len(view.cards) <= MOST_TO_CHECK else ()
                for item in await asyncio.to_thread(list, found):
                    if not item.is_skipped:
                        self._queue.add(item)

    async def _show(self, message: str | None = None) -> None:
        self._message = self._message if message is None else message
        while item := self._queue.item:
            if self._is_obsolete(item):
                await self._take_out_obsolete([item])
            elif not self._loading and self._is_outdated(item):
                await self._find_again(item)
            else:
                break
        if not (item or self._loading):
            await self._look_once_more()
            item = self._queue.item
        offers: list[Offer] = []
        if item:
            finding, choices = shown_finding(item), self.choices_of(item)
            lines, offers = await asyncio.to_thread(finding_lines, self.view, finding, choices)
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

    def _is_outdated(self, item: Question) -> bool:
        """Whether the store has changed since this was last asked, and is quick to check again."""
        kind, now = item.kind, item.review.broker.view.cards
        was, self._checked[item.review, kind] = self._checked.get((item.review, kind), now), now
        if was is now or len(now) > MOST_TO_CHECK:
            return False
        if kind.follows or kind is AGENT_CHANGES:
            return True
        # An entry that was just made or brought back may be the home of the next inbox item.
        return kind is INBOX and bool(now.keys() - was.keys())

    def _show_progress(self) -> None:
        done, items = sum(one.settled.total() for one in self._reviews), self._queue.items
        total, more = done + len(items), "+" if self._loading else ""
        at = next((i for i, item in enumerate(items, 1) if item is self._queue.item), 0)
        full = _BAR * done // max(total, 1)
        figure = f"  {done + at} of {total}{more}"
        bar = (
            "  ",
            safe_text("━" * full, "accent"),
            safe_text("╌" * (_BAR - full), "muted"),
        )
        is_of_one_store = self._queue.item or len(self._reviews) == 1
        self.show_store(self._names[self._review] if is_of_one_store else "")
        self.header.show(self.header.left, join_text(*bar, figure if at else "") if total else None)
        said = safe_text(with_short_paths(self.view, self._message), "muted")
        note = self.standing_note()
        if self._asking and self._asking.is_running and self._queue.item:
            note = safe_text(f"  {self._asking.status}", "accent")
        self._status.show(said, note)
        self.bar.show(self.keys)
