"""The terminal under an app: whatever ends the app, it is left as it was found."""

import asyncio
import codecs
import contextlib
import io
import os
import signal
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

from rich.console import RenderableType

from memtend.core.errors import MemtendError
from memtend.core.storage.app_dirs import AppDirs
from memtend.tui.themes import ThemedApp

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

R = TypeVar("R")

_SIGNALLED = 128  # A shell's status for a process that a signal ended, less the signal's number.
_CHECK_SECONDS = 0.5
_LAST_SECONDS = 5  # For saving what can be saved.
_USE_UTF_8 = "Set the terminal to UTF-8, and the locale too, as in LC_ALL=en_US.UTF-8."


class TerminalApp(ThemedApp[R], inherit_bindings=False):
    """An app that ends in good order on a signal, and when its terminal closes."""

    def __init__(self, dirs: AppDirs) -> None:
        super().__init__(dirs)
        self._has_terminal = False  # `is_headless` is not yet known on loading.
        self._is_ending = False
        self._bad_input = False
        self._signals: list[signal.Signals] = []

    def run_to_end(self) -> R | None:
        """Run in the terminal, and return the app's result. Any abnormal end ends the program."""
        self._has_terminal = True
        with _drawing_in_terminal():
            result = self.run()
        if self._bad_input:
            message = "The terminal sent a byte that is not UTF-8, so the browser had to stop."
            raise MemtendError(message, f"{_USE_UTF_8} The next start offers what you had typed.")
        if self.return_code != 0:  # It is None after a panic.
            sys.exit(self.return_code or 1)
        return result

    async def before_forced_end(self) -> None:
        """Save what would be lost."""

    def on_load(self) -> None:
        if not self._has_terminal or os.name != "posix":
            return
        self._signals = [signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT]
        for number in self._signals:
            asyncio.get_running_loop().add_signal_handler(number, self._end, _SIGNALLED + number)
        self.set_interval(_CHECK_SECONDS, self._end_if_terminal_closed)

    def on_mount(self) -> None:
        self.app_resume_signal.subscribe(self, lambda app: app.refresh(layout=True))

    def on_unmount(self) -> None:
        for number in self._signals:
            asyncio.get_running_loop().remove_signal_handler(number)

    def panic(self, *renderables: RenderableType) -> None:
        """Textual calls this with a traceback when it can no longer read keys."""
        from rich.traceback import Traceback  # It brings Pygments, a twentieth of the start-up.

        errors = [one.trace.stacks[0].exc_type for one in renderables if isinstance(one, Traceback)]
        if errors and _is_closed():
            self._end_if_terminal_closed()
        elif errors == ["UnicodeDecodeError"]:
            self._bad_input = True
            self._end(1)
        else:
            super().panic(*renderables)

    def _end_if_terminal_closed(self) -> None:
        """No SIGHUP comes to a process that is not in the terminal's session."""
        if _is_closed():
            self._end(_SIGNALLED + signal.SIGHUP)

    def _end(self, status: int) -> None:
        async def save_and_exit() -> None:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.before_forced_end(), _LAST_SECONDS)
            self.exit(return_code=status)

        if not self._is_ending:
            self._is_ending = True
            self.run_worker(save_and_exit())


def _is_closed() -> bool:
    if os.name != "posix":
        return False
    try:
        os.write(2, b"")
    except OSError:
        return True
    return not os.isatty(0)


class _Output(io.FileIO):
    """Output that is dropped once the terminal has closed.

    An error would end the thread that writes for Textual, and the app would wait for it for ever.
    """

    def write(self, data: "ReadableBuffer") -> int:
        try:
            return super().write(data)
        except OSError:
            return memoryview(data).nbytes


@contextlib.contextmanager
def _drawing_in_terminal() -> Iterator[None]:
    """Prepare standard error, where Textual draws on every system but Windows."""
    original = sys.__stderr__
    if os.name != "posix" or original is None:
        yield
        return
    if codecs.lookup(original.encoding).name != "utf-8":
        message = f"The browser needs UTF-8, and this terminal's encoding is {original.encoding}."
        raise MemtendError(message, _USE_UTF_8)
    output = io.BufferedWriter(_Output(original.fileno(), "w", closefd=False))
    sys.__stderr__ = io.TextIOWrapper(output, "utf-8", original.errors)  # type: ignore[misc]
    try:
        yield
    finally:
        sys.__stderr__ = original  # type: ignore[misc]
