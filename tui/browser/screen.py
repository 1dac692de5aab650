"""The Browser: the main screen. It turns keys into flows, and keeps the background jobs going."""

from collections.abc import Mapping, Sequence
from importlib import import_module

from textual import events
from textual.app import ComposeResult
from textual.containers import Container

from memtend.core.broker import Broker
from memtend.core.plan import Plan
from memtend.tui.browser.background import BackgroundJobs
from memtend.tui.browser.crash_recovery import CrashRecovery
from memtend.tui.browser.navigation import NavigablePanes
from memtend.tui.browser.status import Status
from memtend.tui.flows.context import FlowContext, StoreHit
from memtend.tui.key_conditions import CHOOSE_A_FACT
from memtend.tui.keys import (
    BROWSING,
    EVERYDAY,
    EVERYDAY_TITLE,
    FINDING,
    GROUPS,
    MOVING,
    OPEN,
    SEARCHING,
    Key,
)
from memtend.tui.rows import Rows
from memtend.tui.threads import run_detached


class Browser(NavigablePanes):
    def __init__(self, broker: Broker, label: str, watch: bool, at: StoreHit | None) -> None:
        super().__init__(broker)
        self._watches, self._at = watch, at
        # A store that is read for the first time is listed bit by bit, and in no order.
        self._cursor_stays_on_top = not (broker.view.cards or at)
        self.jobs = BackgroundJobs(self)
        self.recovery = CrashRecovery(self)
        self.status = Status(label, self, self.jobs)

    def compose(self) -> ComposeResult:
        yield self.status.header
        yield self.pane_bar
        yield Container(self.tree_pane, self.index, self.entry, id="panes")
        yield self.status.footer

    def on_mount(self) -> None:
        self.reload()
        self.activate(self.index)
        if self._at:
            self.open_entry(self._at.path, self._at.line)
            self.app.flow(self.open_found(self._at))
        self.call_after_refresh(self._start)

    def on_unmount(self) -> None:
        self.jobs.stop()
        self.recovery.stop(clean=self.app.return_code == 0)

    def press(self, event: events.Key) -> bool:
        self._cursor_stays_on_top = False
        return super().press(event)

    def on_rows_moved(self, event: Rows.Moved) -> None:
        self._cursor_stays_on_top = False
        self.search.leave()
        self.activate(event.rows)
        self.moved()
        if event.opened:
            self.perform(OPEN)

    def on_descendant_focus(self) -> None:
        # After a click in the search field, letters must be text again, not commands.
        if self.focused and not self.field:
            self.app.flow(self.do_search())

    @property
    def keys(self) -> Sequence[Key]:
        if self.entry.finder and self.pane is self.entry:
            return (*FINDING, *BROWSING)
        return SEARCHING if self.field else BROWSING

    def help_groups(self) -> Mapping[str, Sequence[Key]]:
        selection = self.selection
        return {
            title: [key for key in keys if key.is_offered(self.broker, selection)]
            for title, keys in {EVERYDAY_TITLE: EVERYDAY, **GROUPS, "Move": MOVING}.items()
        }

    def flow_context(self) -> FlowContext:
        return FlowContext(self.app, self.broker, self.selection, self)

    def perform(self, key: Key) -> None:
        context = self.flow_context()
        if why_not := key.why_not(self.broker, context.selection):
            if why_not == CHOOSE_A_FACT:
                self.choose_fact()
            self.app.toast(why_not, "warning")
            return
        self.recovery.begins(key.id)
        module, _, name = key.flow.rpartition(".")
        if module:  # Flows are imported when first used, to keep them off the start-up path.
            flow = getattr(import_module(f"memtend.tui.{module}"), name)
            self.app.flow(flow(context, *key.arguments))
        else:
            super().perform(key)

    async def do_open_row(self) -> None:
        if self.pane is self.entry:
            from memtend.tui.flows.following import follow_link

            await follow_link(self.flow_context())
        else:
            await super().do_open_row()

    async def do_palette(self) -> None:
        from memtend.tui.flows.general import choose_key

        if key := await choose_key(self.flow_context()):
            self.perform(key)

    async def do_search(self, text: str | None = None) -> None:
        """Start typing: over the last query, or with this text."""
        await self.search.open(before=self.status.footer, text=text)
        self.activate(self.index)
        self.jobs.sweep()
        if text is not None:
            self.list_entries()

    async def do_search_done(self) -> None:
        await self.search.wait_for_hits()
        self.search.leave()
        self.show_status()

    async def open_found(self, found: StoreHit) -> None:
        await self.do_search(found.query)
        await self.do_search_done()
        self.open_entry(found.path, found.line)

    def catch_up(self) -> None:
        if not self.swept:  # What the agent loads is known only now.
            self.status.measure(self.broker.view)
        if self._cursor_stays_on_top:
            self._cursor_stays_on_top = bool(self.jobs.progress)
            self.index.start_over()
            self.reload()
        super().catch_up()

    def reload(self) -> None:
        self.status.measure(self.broker.view)
        super().reload()

    def show_status(self) -> None:
        self.status.show()

    def after_write(self, applied: Plan | None) -> None:
        changes = applied.changes if applied else ()
        for change in changes:
            moved = self.broker.view.card(change.path)
            if moved and change.source and change.source == self.path:
                self.index.follow_move(moved)
        self.clear_marks()
        self.reload()
        self.jobs.index()

    def take_news(self) -> None:
        if self.app.tell_outcome():
            self.jobs.look_again()
        self.show_status()

    def show_proposals(self) -> None:
        if self.app.screen is self:  # Otherwise a review is open, and they come there.
            from memtend.tui.review.flows import proposals

            self.app.flow(proposals(self.flow_context()))

    def after_review(self) -> None:
        self.reload()  # Sorting a diary changes the inbox's count, and no file.
        self.jobs.look_again()

    def _start(self) -> None:
        self.jobs.start(self._watches)
        self.app.background(self._report_problems())
        if abandoned := self.recovery.start(timed=self._watches):
            from memtend.tui.browser.restoring import Restorer

            restorer = Restorer(self, self.recovery, self.flow_context, self.do_search)
            self.app.flow(restorer.offer(abandoned))
        self.app.started()

    async def _report_problems(self) -> None:
        settings = await run_detached(lambda: self.broker.layout.settings(self.broker.view))
        problems = [f"{settings.file}:{p.line}: {p.message}" for p in settings.problems]
        if notices := [*self.broker.notices, *self.app.theme_problems, *problems]:
            self.app.toast("\n".join(notices), "warning")
