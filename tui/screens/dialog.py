"""The box that every dialog stands in, and the dialog that only shows lines."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from textual.app import ComposeResult
from textual.containers import Container

from memtend.core.text.names import counted
from memtend.tui.diffs import Line, text_lines
from memtend.tui.drawing import safe_text
from memtend.tui.keys import CLOSE, Key
from memtend.tui.panes.bars import KeyBar
from memtend.tui.rows import Page, Rows
from memtend.tui.screens.base import BaseScreen

T = TypeVar("T")


class Dialog(BaseScreen[T]):
    CSS_PATH = Path(__file__).with_name("dialog.tcss")  # Read with the first dialog, not at start.

    def __init__(self, title: str, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.bar = KeyBar()
        self.box = Container(id="box")
        self.box.border_title = safe_text(title)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.box:
            with Container(id="body"):
                yield from self.body()
            yield self.bar

    def on_mount(self) -> None:
        self.bar.show(self.keys)
        self.set_focus(self.field)

    def on_rows_moved(self, event: Rows.Moved) -> None:
        self.moved()
        if event.opened and self.keys:
            self.perform(self.keys[0])

    def do_cancel(self) -> None:
        self.answer(None)

    @property
    def unapplied(self) -> int:
        """How many decisions it holds that would be lost with it."""
        return 0

    def do_quit(self) -> None:
        self.app.flow(self.quit_if_meant())

    async def quit_if_meant(self) -> None:
        """The dialogs under this one would go too."""
        dialogs = (screen for screen in self.app.screen_stack if isinstance(screen, Dialog))
        if await self.may_drop(sum(dialog.unapplied for dialog in dialogs)):
            self.app.exit()

    async def may_drop(self, decisions: int) -> bool:
        """Ask before decisions are thrown away, if there are any."""
        return not decisions or bool(await self.app.ask(_DropQuestion(decisions)))


class Notice(Dialog[str]):
    """Lines to read: a diff or a report. It answers with the id of the key pressed."""

    def __init__(
        self, title: str, lines: Sequence[Line], keys: Sequence[Key] = (CLOSE,), classes: str = ""
    ) -> None:
        super().__init__(title, classes + (" -large" if len(lines) > 16 else ""))
        self._page, self._keys = Page(lines, "text"), keys

    def body(self) -> ComposeResult:
        yield self._page

    @property
    def keys(self) -> Sequence[Key]:
        return self._keys

    @property
    def rows(self) -> Rows:
        return self._page

    def perform(self, key: Key) -> None:
        self.answer(None if key.id == "cancel" else key.id)


class _DropQuestion(Notice):
    """No key that leads here also says yes, but for a second ctrl+c."""

    def __init__(self, decisions: int) -> None:
        keys = Key("cancel", "escape enter", "go back"), Key("drop", "D", "drop them")
        text = f"{counted(decisions, 'decision')} would be lost. No file has been changed by them."
        super().__init__("Drop your decisions?", text_lines(text, ""), keys, "-danger")

    def do_quit(self) -> None:
        self.app.exit()
