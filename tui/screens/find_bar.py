"""The field in which words are typed, to find them within the entry."""

import re
from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input, Static

from memtend.tui.keys import Key
from memtend.tui.panes.bars import KeyBar
from memtend.tui.panes.entry import EntryPane
from memtend.tui.panes.entry_finder import Finder
from memtend.tui.screens.base import BaseScreen

_TYPING = (
    Key("next", "down ctrl+f", "next"),
    Key("previous", "up", "previous"),
    Key("keep", "enter", "stay here"),
    Key("cancel", "escape", "go back"),
)


class FindBar(BaseScreen[bool]):
    """A field in the footer's place, with the browser in view above it. Answers True to stay."""

    CSS = """
    FindBar { background: transparent; }
    FindBar #findbar { dock: bottom; layout: horizontal; height: 1; background: $surface; }
    FindBar Static { width: 6; color: $role-accent; text-style: bold; }
    FindBar KeyBar { width: 50; background: $surface; }
    """
    AUTO_FOCUS = "Input"

    def __init__(self, entry: EntryPane) -> None:
        super().__init__()
        self._entry, self._from_row = entry, entry.cursor
        self._input = Input(placeholder="in this entry", max_length=200)
        self._input.cursor_blink = False

    def compose(self) -> ComposeResult:
        bar = KeyBar()
        bar.show(_TYPING)
        yield Container(Static(" Find"), self._input, bar, id="findbar")

    @property
    def keys(self) -> Sequence[Key]:
        return _TYPING

    @property
    def field(self) -> Input:
        return self._input

    def on_input_changed(self, event: Input.Changed) -> None:
        if words := event.value.split():
            pattern = re.compile(r"\s+".join(map(re.escape, words)), re.IGNORECASE)
            self._entry.find(Finder(" ".join(words), pattern), self._from_row)
        else:
            self._entry.close_find()

    def do_next(self) -> None:
        self._entry.step_find(1)

    def do_previous(self) -> None:
        self._entry.step_find(-1)

    def do_keep(self) -> None:
        self.answer(True)

    def do_cancel(self) -> None:
        self.answer(False)
