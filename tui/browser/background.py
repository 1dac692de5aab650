"""What the browser does in the background: sweeping, indexing, watching and checking."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeVar

from memtend.core.errors import MemtendError

if TYPE_CHECKING:
    from memtend.core.finding import Finding
    from memtend.tui.screens.browser import Browser

T = TypeVar("T")
_REPAINT_SECONDS = 1.0
MOST_TO_CHECK = 2000  # Files. Beyond this, checking after each change would make keys lag.


async def run_detached(work: Callable[[], T]) -> T:
    """Run work that only reads or caches, on a thread that quitting does not wait for."""
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)


class BackgroundJobs:
    def __init__(self, browser: "Browser") -> None:
        self._browser, self._broker = browser, browser.broker
        self.progress = ""
        self.sweep_error = ""
        self.changed, self.review_due = 0, False
        self._stop = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._sweeping = self._indexing = self._embedding = self._again = False
        self._painted = 0.0
        self.findings: dict[str, list[Finding]] = {}
        self._checked: object = None

    def start(self, watch: bool) -> None:
        self.sweep()
        if watch:
            self._watcher.start()

    def stop(self) -> None:
        self._stop.set()
        if self._watcher.is_alive():
            self._watcher.join(1)

    def sweep(self) -> None:
        self._again = True
        if not self._sweeping and not self._stop.is_set():
            self._sweeping = True
            self._browser.shell.background(self._sweep())

    async def _sweep(self) -> None:
        while self._again:
            self._again, sweep_error = False, ""
            try:
                await run_detached(lambda: self._broker.refresh(self._read_so_far))
            except MemtendError as error:
                sweep_error = str(error)
            if sweep_error and sweep_error != self.sweep_error:
                self._browser.shell.toast(sweep_error, "error")
            self.sweep_error = sweep_error
            self.progress = self.progress if self._indexing else ""
            self._browser.catch_up()
        self._sweeping = False
        self.index()

    def index(self) -> None:
        """Bring the index and the marks up to date. Neither waits for the other."""
        self._browser.shell.background(self._check())
        if not self._indexing:
            self._indexing = True
            self._browser.shell.background(self._index())

    async def _index(self) -> None:
        await run_detached(lambda: self._broker.update_index(self._indexed_so_far, semantic=False))
        waited, self._indexing, self.progress = bool(self.progress), False, ""
        if waited:
            self._browser.reload()
        if not self._embedding and self._broker.is_semantic():
            self._embedding = True
            self._browser.shell.background(self._embed())

    async def _embed(self) -> None:
        """It can take minutes, so nothing waits for it: searches use the vectors made so far."""
        broker, said, cards = self._broker, len(self._broker.notices), None
        while cards is not (cards := broker.view.cards) and not self._stop.is_set():
            await run_detached(lambda: broker.update_index(self._embedded_so_far, semantic=True))
        self._embedding, self.progress = False, ""
        self._browser.show_status()
        for notice in broker.notices[said:]:
            self._browser.shell.toast(notice, "warning")

    def look_again(self) -> None:
        self._checked = None
        self.index()

    async def _check(self) -> None:
        """Take the day's snapshot, and see what awaits a person."""
        broker, view = self._broker, self._broker.view
        if (cards := view.cards) is self._checked or self.sweep_error:
            return
        self._checked = cards

        def look() -> "tuple[list[Finding], int, bool]":
            from memtend.core.checks.health import health_findings
            from memtend.core.review.session import count_unseen_changes

            found = (
                list(health_findings(view, broker.passed_files))
                if len(cards) <= MOST_TO_CHECK
                else []
            )
            cadence = broker.layout.settings(view).maintenance_cadence
            is_new = all(card.role == "index" for card in cards.values())
            is_due = not is_new and broker.history.review_state.is_due(cadence, view.today)
            return found, count_unseen_changes(broker), is_due

        try:
            await run_detached(broker.history.snapshot_daily)
        except MemtendError as error:
            self._browser.shell.toast(str(error), "warning")
        with contextlib.suppress(MemtendError):  # The store has gone, and the sweep says so.
            found, self.changed, self.review_due = await run_detached(look)
            if cards is self._checked:
                self._mark(found)

    def _mark(self, found: "list[Finding]") -> None:
        """Mark the files that have errors or warnings."""
        browser, was = self._browser, self.findings.get(self._browser.path or "", [])
        self.findings, browser.index.severities = {}, {}
        for finding in sorted(found, key=lambda finding: finding.severity):
            if finding.severity != "info":
                self.findings.setdefault(finding.path, []).append(finding)
                browser.index.severities.setdefault(finding.path, finding.severity)
        browser.index.changed()
        browser.show_status()
        if was or browser.path in self.findings:
            browser.show_entry()

    def _read_so_far(self, done: int, total: int) -> None:
        if self._stop.is_set():
            raise MemtendError("Stopped.")
        if done < total and time.monotonic() - self._painted > _REPAINT_SECONDS:
            self.progress, self._painted = f"reading {done:,} of {total:,}", time.monotonic()
            self._browser.call_later(self._browser.catch_up)

    def _indexed_so_far(self, done: int, total: int) -> None:
        self.progress = f"indexing {done * 100 // total}%"
        self._browser.call_later(self._browser.show_status)

    def _embedded_so_far(self, done: int, total: int) -> None:
        if self.progress != (progress := f"embedding {done * 100 // total}%"):
            self.progress = progress
            self._browser.call_later(self._browser.show_status)

    def _watch(self) -> None:
        with contextlib.suppress(RuntimeError):  # The event loop has closed.
            for _ in self._broker.watch(self._stop):
                self._browser.call_later(self.sweep)
