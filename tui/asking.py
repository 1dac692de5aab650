"""A run of the user's agent, as the screens see it while the person works on."""

import asyncio
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from memtend.core.errors import MemtendError
from memtend.core.threads import start_detached

if TYPE_CHECKING:
    from memtend.core.audit.run import AuditRun

_ENDING_SECONDS = 30  # To end the agent, and remove the copies.


class Asking:
    def __init__(self, run: "AuditRun") -> None:
        self.run = run
        self.is_running = True
        self.news = 0  # It counts up whenever there is something new to show.
        self.failure = ""
        self.is_told = False  # A screen has said how it ended.
        self._ended = threading.Event()

    @property
    def status(self) -> str:
        return f"{self.run.program.label} is reading · {self.run.progress()}"

    @property
    def outcome(self) -> str:
        run = self.run
        if self.failure:
            return f"{self.failure} {run.what_is_kept()}"
        said = f"{run.program.label} is done: {run.progress()}."
        if run.rejected:
            said += f" {len(run.rejected)} more did not pass the checks."
        for proposal in run.accepted if run.job.question else ():
            if proposal.verdict == "holds":
                return f"{run.program.label} finds that it holds. {proposal.why}".strip()
        return said

    async def go(self, tell: Callable[[], None]) -> None:
        """Run to the end. `tell` is called on the app's own thread."""
        loop = asyncio.get_running_loop()

        def on_progress() -> None:
            self.news += 1
            if not self.run.stop.is_set():
                loop.call_soon_threadsafe(tell)

        def work() -> None:
            try:
                self.run.run(on_progress)
            finally:
                self._ended.set()

        try:
            await asyncio.wrap_future(start_detached(work))
        except MemtendError as error:
            self.failure = str(error)
        finally:
            self.is_running, self.news = False, self.news + 1
            tell()

    def end(self) -> None:
        """Stop it, and wait until its processes and its copies have gone."""
        self.run.stop.set()
        self._ended.wait(_ENDING_SECONDS)
