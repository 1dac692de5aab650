"""The base of our apps: it takes keys strictly in order, and runs flows."""

import asyncio
import gc
import os
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar, cast

from textual import events
from textual.screen import Screen
from textual.widget import Widget
from textual.worker import WorkerCancelled

from memtend.core.broker import Broker
from memtend.core.discovery import name_of
from memtend.core.errors import MemtendError
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.fault_log import record_fault, report_fault
from memtend.tui.masking import mask_secrets
from memtend.tui.safe import escape_controls
from memtend.tui.terminal import TerminalApp

if TYPE_CHECKING:
    from memtend.core.audit.programs import Program
    from memtend.tui.asking import Asking

T = TypeVar("T")
R = TypeVar("R")
Work = Coroutine[Any, Any, object]


class TakesKeys(Protocol):
    """What the app needs of a screen. `screens/base.py` gives it."""

    answered: Callable[[Any], None] | None

    @property
    def field(self) -> Widget | None: ...

    def press(self, event: events.Key) -> bool: ...

    def take_news(self) -> None: ...


class BaseApp(TerminalApp[R], inherit_bindings=False):
    CSS_PATH = [Path(__file__).with_name("app.tcss")]  # noqa: RUF012
    ENABLE_COMMAND_PALETTE = False  # Ours is made from the key table.
    TITLE = "memtend"

    def __init__(self, dirs: AppDirs) -> None:
        super().__init__(dirs)
        self.asking: Asking | None = None  # The latest run of the user's agent.
        self.program: Program | None = None  # To ask in place of the user's agent, in the demo.
        self._typed: asyncio.Queue[events.Key | events.Paste | None] = asyncio.Queue()
        self._busy = 1  # Until `started`.
        self._free = asyncio.Event()
        self._background: set[Any] = set()

    def on_mount(self) -> None:
        self.run_worker(self._take_keys())

    def on_unmount(self) -> None:
        if self.asking:
            self.asking.end()

    def name_of(self, broker: Broker) -> str:
        return name_of(broker.layout, broker.dirs)

    def tell_news(self) -> None:
        """Let the top screen show what the agent has done, in turn with the keys."""
        self._typed.put_nowait(None)

    def tell_outcome(self) -> bool:
        """Say how the agent's run has ended, if it has and no screen has said so yet."""
        asking = self.asking
        if asking is None or asking.is_running or asking.is_told:
            return False
        asking.is_told = True
        then = " Press w to decide." if asking.run.accepted else ""
        self.toast(asking.outcome + then, "error" if asking.failure else "information")
        return True

    def started(self) -> None:
        """The first frame is up, so keys that were typed ahead have something to act on."""
        self._hold(-1)
        if not gc.isenabled():
            gc.freeze()
            gc.set_threshold(20_000)
            gc.enable()

    async def before_forced_end(self) -> None:
        await self._free.wait()  # A flow that is writing gets to its end.

    def copy(self, text: str) -> None:
        from memtend.tui.clipboard import copy_where_the_terminal_cannot

        copy_where_the_terminal_cannot(text)
        self.copy_to_clipboard(text)

    def toast(
        self, text: str, kind: Literal["information", "warning", "error"] = "information"
    ) -> None:
        self.clear_notifications()
        seconds = 4 if kind == "information" else 10
        self.notify(
            escape_controls(mask_secrets(text), keep="\n"),
            severity=kind,
            timeout=seconds,
            markup=False,
        )

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self._typed.put_nowait(event)
        else:
            await super().on_event(event)

    def flow(self, work: Work) -> None:
        """Run an action. Keys wait until it ends or asks, so none lands on the wrong screen."""
        self._hold(1)

        async def run() -> None:
            try:
                await self._run_reporting_errors(work)
            finally:
                self._hold(-1)

        self.run_worker(run())

    async def ask(self, screen: Screen[T]) -> T | None:
        """Within a flow: show a dialog, and wait for its answer."""
        answer: asyncio.Future[T | None] = asyncio.get_running_loop().create_future()
        self.clear_notifications()  # On a small screen a toast would cover the dialog's keys.
        await self.push_screen(screen)

        def answered(value: T | None) -> None:
            self._hold(1)
            answer.set_result(value)

        cast(TakesKeys, screen).answered = answered
        self._hold(-1)
        value = await answer
        await self.pop_screen()
        if self.asking:
            self.tell_news()
        return value

    def background(self, work: Work) -> None:
        worker = self.run_worker(self._run_reporting_errors(work))
        self._background = {one for one in self._background if not one.is_finished} | {worker}

    async def idle(self) -> None:
        """Wait until every key has been handled, and all that followed from it."""
        while True:
            await _drained(self.call_later)
            await self._typed.join()
            await self._free.wait()
            working = [worker for worker in self._background if not worker.is_finished]
            if not working and self._typed.empty():
                return
            with suppress(WorkerCancelled):  # The app is ending.
                await asyncio.gather(*(worker.wait() for worker in working))

    async def _run_reporting_errors(self, work: Work) -> None:
        """A fault in one action must not take an open draft down with the app."""
        try:
            await work
        except MemtendError as error:
            self.toast(str(error), "error")
        except Exception as error:
            if self.is_headless or os.environ.get("MEMTEND_DEBUG"):
                raise
            logged = report_fault(self.dirs, "browser", error)
            self.toast(f"That failed, through a fault in memtend: {error!r}\n{logged}", "error")

    def bell(self) -> None:
        """Log a crash. Textual has no public hook for one, but rings while it handles it."""
        if self.return_code:
            record_fault(self.dirs, "browser crash", sys.exception())
        super().bell()

    def _hold(self, change: int) -> None:
        self._busy += change
        if self._busy:
            self._free.clear()
        else:
            self._free.set()

    async def _take_keys(self) -> None:
        while True:
            event = await self._typed.get()
            while self._busy:
                await self._free.wait()
            screen = cast(TakesKeys, self.screen)
            if event is None:
                screen.take_news()
            handled = isinstance(event, events.Key) and screen.press(event)
            field = screen.field
            if event and field and not handled:
                await super().on_event(event)
                # A field's own bindings run after the key has bubbled up. Let each one finish.
                for node in (*field.ancestors_with_self, field):
                    await _drained(node.call_later)
            self._typed.task_done()


async def _drained(call_later: Callable[[Callable[[], None]], bool]) -> None:
    done = asyncio.Event()
    if call_later(done.set):
        await done.wait()
