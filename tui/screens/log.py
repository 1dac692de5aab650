"""The log: each operation, with its diff."""

from collections.abc import Sequence

from textual.app import ComposeResult

from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.storage.journal import Operation
from memtend.tui.diffs import Line, diff_lines, warning_lines
from memtend.tui.drawing import safe_text
from memtend.tui.keys import CLOSE, Key
from memtend.tui.rows import Page, Rows
from memtend.tui.screens.dialog import Dialog
from memtend.tui.screens.lists import ItemList


class Log(Dialog[int]):
    """Answers with the id of an operation to undo."""

    def __init__(self, broker: Broker, operations: list[Operation]) -> None:
        super().__init__("Log", "-large -split")
        self._broker = broker
        self._list = ItemList("list", operations, _operation, "Nothing has been changed yet.")
        self._diff = Page(id="text")

    def body(self) -> ComposeResult:
        yield self._list
        yield self._diff

    def on_mount(self) -> None:
        self.moved()

    @property
    def keys(self) -> Sequence[Key]:
        scroll = Key("down", "J space", "scroll down"), Key("up", "K", "up")
        return *scroll, Key("undo", "u", "undo this one"), CLOSE

    @property
    def rows(self) -> Rows:
        return self._list

    def moved(self) -> None:
        if operation := self._list.item:
            try:
                lines = diff_lines(self._broker.changes_of(operation), fold=False)
            except MemtendError as error:
                lines = warning_lines([str(error)])
            self._diff.show(lines or warning_lines(["Nothing of it is kept."], "muted"))

    def do_down(self) -> None:
        self._diff.move("page_down")

    def do_up(self) -> None:
        self._diff.move("page_up")

    def do_undo(self) -> None:
        if operation := self._list.item:
            self.answer(operation.id)


def _operation(operation: Operation, width: int) -> list[Line]:
    when = operation.time[:16].replace("T", " ")
    about = safe_text(when if operation.actor == "user" else f"{when} · {operation.actor}", "muted")
    return [
        (safe_text(f"{operation.id:>3} ", "muted"), safe_text(operation.summary)),
        ("    ", about),
    ]
