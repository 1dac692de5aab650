"""The frame of a session: a title, the work and the keys, over the whole screen."""

from collections.abc import Sequence
from typing import Any, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from memtend.core.view import View
from memtend.tui.base_app import BaseApp
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.keys import HELP, Key
from memtend.tui.panes.bars import Bar
from memtend.tui.panes.entry import EntryPane
from memtend.tui.panes.entry_renderer import EntryRenderer
from memtend.tui.rows import Rows
from memtend.tui.screens.dialog import Dialog

T = TypeVar("T")
OPEN = Key("open", "o", "open", "Open the entry at this line; esc comes back")


class TwoEnds(Bar):
    """One line, with a text at each end. The left one gives way."""

    left = right = Text()

    def show(self, left: Text, right: Text | None = None) -> None:
        self.left, self.right = left, right or Text()
        self.refresh()

    def line(self, width: int) -> Text:
        return join_text(" ", fit_width(self.left, width - self.right.cell_len - 2), self.right)


class SessionScreen(Dialog[T]):
    def __init__(self, title: str) -> None:
        super().__init__(title, "-session")
        self.header, self._title = TwoEnds(id="title"), title
        self.show_store("")

    def show_store(self, name: str) -> None:
        self.header.left = join_text(
            safe_text(self._title, "key"), safe_text(name and f" · {name}")
        )
        self.header.left.stylize("bold", 0, len(self._title))

    def compose(self) -> ComposeResult:
        yield self.header
        with Container(id="work"):
            yield from self.body()
        yield self.bar


class EntryViewer(SessionScreen[None]):
    """A whole entry to read, with the cursor on one line."""

    def __init__(self, view: View, path: str, line: int | None) -> None:
        super().__init__(view.name_of(path))
        self._pane = EntryPane()
        self._pane.add_class("-active")
        self._pane.show(EntryRenderer(self._pane, view, view.document(path), (), ()), line)

    def body(self) -> ComposeResult:
        yield self._pane

    @property
    def keys(self) -> Sequence[Key]:
        return HELP, Key("cancel", "escape q o", "back", "Go back to the same item")

    @property
    def rows(self) -> Rows:
        return self._pane

    def on_rows_moved(self, event: Rows.Moved) -> None:
        event.prevent_default()  # A double click means no key here.


async def open_entry(app: BaseApp[Any], view: View, path: str, line: int | None) -> None:
    if view.optional_document(path):
        await app.ask(EntryViewer(view, path, line))
    else:
        app.toast("There is no file to open for this one.", "warning")
