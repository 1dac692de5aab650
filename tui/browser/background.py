"""What the browser does in the background: sweeping, indexing, watching and checking."""

import contextlib
import threading
import time
from functools import partial
from typing import TYPE_CHECKING

from memtend.core.discovery import remember
from memtend.core.errors import MemtendError
from memtend.core.storage.fault_log import report_fault
from memtend.core.view import State
from memtend.tui.browser.three_panes import ThreePanes
from memtend.tui.threads import run_detached

if TYPE_CHECKING:
    from memtend.core.finding import Finding
    from memtend.core.review.marks import Marks

_REPAINT_SECONDS = 1.0


class BackgroundJobs:
    def __init__(self, panes: ThreePanes) -> None:
        self._panes, self._broker = panes, panes.broker
        self.progress = ""
        self.sweep_error = ""
        self.to_review = 0  # The length of the review's queue.
        self.review_due = self.is_too_large_to_count = False
        self._stop = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._sweeping = self._indexing = self._embedding = self._again = False
        self._is_marking = self._watches = False
        self._painted = 0.0
        self._checked: State | None = None
        self._looks = 0  # How often the store has been checked.

    def start(self, watch: bool) -> None:
        self._watches = watch
        self.sweep()

    def stop(self) -> None:
        self._stop.set()
        if self._watcher.is_alive():
            self._watcher.join(1)

    def sweep(self) -> None:
        self._again = True
        if not self._sweeping and not self._stop.is_set():
            self._sweeping = True
            self._panes.app.background(self._sweep())

    async def _sweep(self) -> None:
        if self._broker.loaded is None:
            await run_detached(self._broker.include_instructions)
            broker = self._broker
            await run_detached(partial(remember, broker.root, broker.layout.name, broker.dirs))
        if self._watches and not self._watcher.ident and not self._stop.is_set():
            self._watcher.start()  # Only now are all the files known that it must watch.
        while self._again:
            self._again, sweep_error = False, ""
            try:
                await run_detached(lambda: self._broker.refresh(self._read_so_far))
            except MemtendError as error:
                sweep_error = str(error)
            if sweep_error and sweep_error != self.sweep_error:
                self._panes.app.toast(sweep_error, "error")
            self.sweep_error = sweep_error
            self.progress = self.progress if self._indexing else ""
            self._panes.catch_up()
        self._sweeping = False
        self.index()

    def index(self) -> None:
        """Bring the index and the marks up to date. Neither waits for the other."""
        self._panes.app.background(self._check())
        if not self._indexing:
            self._indexing = True
            self._panes.app.background(self._index())

    async def _index(self) -> None:
        await run_detached(lambda: self._broker.update_index(self._indexed_so_far, semantic=False))
        waited, self._indexing, self.progress = bool(self.progress), False, ""
        if waited:
            self._panes.reload()
        if not self._embedding and self._broker.is_semantic():
            self._embedding = True
            self._panes.app.background(self._embed())

    async def _embed(self) -> None:
        """It can take minutes, so nothing waits for it: searches use the vectors made so far."""
        broker, known_notices, cards = self._broker, len(self._broker.notices), None
        while cards is not broker.view.cards and not self._stop.is_set():
            cards = broker.view.cards
            await run_detached(lambda: broker.update_index(self._embedded_so_far, semantic=True))
        self._embedding, self.progress = False, ""
        self._panes.show_status()
        for notice in broker.notices[known_notices:]:
            self._panes.app.toast(notice, "warning")

    def look_again(self) -> None:
        self._checked = None
        self.index()

    async def _check(self) -> None:
        """Take the day's snapshot, and see what awaits a person."""
        broker, view = self._broker, self._broker.view
        cards = view.cards
        if view.is_like(self._checked) or self.sweep_error:
            return
        self._checked, self._looks = view.state, self._looks + 1

        def look() -> "tuple[list[Finding], set[str]]":
            from memtend.core.checks.health import MOST_TO_CHECK, health_findings
            from memtend.core.review.session import unseen_changes

            found = (
                list(health_findings(view, broker.passed_files))
                if len(cards) <= MOST_TO_CHECK
                else []
            )
            cadence = broker.layout.settings(view).maintenance_cadence
            self.review_due = broker.history.review_state.is_due(cadence, view.today)
            return found, unseen_changes(broker)

        try:
            await run_detached(broker.history.snapshot_daily)
        except MemtendError as error:
            self._panes.app.toast(str(error), "warning")
        with contextlib.suppress(MemtendError):  # The store has gone, and the sweep says so.
            found, unseen = await run_detached(look)
            if view.is_like(self._checked):
                self._panes.show_findings(found, unseen)
            await self._mark_new_lines()
        if not self._is_marking:
            await self._mark()

    async def _mark_new_lines(self) -> None:
        from memtend.core.review.new_lines import find_new_lines

        look = self._looks
        new_lines = await run_detached(lambda: find_new_lines(self._broker))
        if look == self._looks:
            self._panes.entry.show_new_lines(new_lines)

    async def _mark(self) -> None:
        """Date the files, mark the lines in doubt, and count the review. All may wait for git."""
        broker, self._is_marking, marked = self._broker, True, None

        def look() -> "Marks | None":
            from memtend.core.checks.health import MOST_TO_CHECK
            from memtend.core.review.marks import find_marks

            return find_marks(broker) if len(broker.view.cards) <= MOST_TO_CHECK else None

        try:
            while marked != self._looks and not self._stop.is_set():
                marked = self._looks
                if await run_detached(broker.update_ages):
                    self._panes.catch_up()
                with contextlib.suppress(MemtendError):
                    if marks := await run_detached(look):
                        self._panes.show_marks(marks)
                    if marked == self._looks:
                        self.to_review = await run_detached(self._count_questions)
                        self._panes.show_status()
        finally:
            self._is_marking = False

    def _count_questions(self) -> int:
        from memtend.core.review.session import weekly_questions

        questions = weekly_questions(self._broker)
        self.is_too_large_to_count = questions is None
        return len(questions or ())

    def _read_so_far(self, done: int, total: int) -> None:
        if self._stop.is_set():
            raise MemtendError("Stopped.")
        if done < total and time.monotonic() - self._painted > _REPAINT_SECONDS:
            self.progress, self._painted = f"reading {done:,} of {total:,}", time.monotonic()
            self._panes.call_later(self._panes.catch_up)

    def _indexed_so_far(self, done: int, total: int) -> None:
        self.progress = f"indexing {done * 100 // total}%"
        self._panes.call_later(self._panes.show_status)

    def _embedded_so_far(self, done: int, total: int) -> None:
        if self.progress != (progress := f"embedding {done * 100 // total}%"):
            self.progress = progress
            self._panes.call_later(self._panes.show_status)

    def _watch(self) -> None:
        try:
            with contextlib.suppress(RuntimeError):  # The event loop has closed.
                for _ in self._broker.watch(self._stop):
                    self._panes.call_later(self.sweep)
        except Exception as error:
            logged = report_fault(self._broker.dirs, "watcher", error)
            message = f"The store is no longer watched, through a fault in memtend. {logged}"
            self._panes.call_later(lambda: self._panes.app.toast(message, "error"))
