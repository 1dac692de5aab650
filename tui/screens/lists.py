"""The dialog over a list: the fuzzy picker."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Input

from memtend.core.text.names import fold
from memtend.tui.diffs import Line
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.keys import CANCEL, Key
from memtend.tui.rows import Page, Rows
from memtend.tui.screens.dialog import Dialog

T = TypeVar("T")
V = TypeVar("V", covariant=True)


class ItemList(Rows, Generic[T]):
    def __init__(
        self, id: str, items: list[T], draw: Callable[[T, int], Sequence[Line]], empty: str = ""
    ) -> None:
        super().__init__(id)
        self.items, self._draw, self._empty = items, draw, empty

    @property
    def count(self) -> int:
        return len(self.items)

    @property
    def item(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    def draw(self, row: int, width: int) -> list[Text]:
        lines = self._draw(self.items[row], width)
        return [line for lead, text in lines for line in self.wrapped(text, width, lead)]

    def when_empty(self) -> str:
        return self._empty


class Option(NamedTuple, Generic[V]):
    value: V
    label: str
    detail: str = ""


class Picker(Dialog[T]):
    """Answers with an option's value. `other` makes an option of what was typed."""

    def __init__(
        self,
        title: str,
        options: Sequence[Option[T]],
        about: Sequence[Line] = (),
        other: Callable[[str], Option[T]] | None = None,
        *,
        large: bool = False,
        wide: bool = False,
    ) -> None:
        super().__init__(title, "-large" if large else "-wide" if wide else "")
        self._options, self._about, self._other = options, about, other
        self._input = Input(placeholder="Type to narrow the list")
        self._input.cursor_blink = False
        draw = partial(option_lines, max((cell_len(option.label) for option in options), default=0))
        self._list: ItemList[Option[T]] = ItemList(
            "options", list(options), draw, "Nothing matches."
        )
        # Room for a row of what was typed, and for the two lines of "Nothing matches."
        self._list.styles.max_height = None if large else max(len(options) + bool(other), 2)

    def body(self) -> ComposeResult:
        if self._about:
            yield Page(self._about, "about")
        yield self._input
        yield self._list

    @property
    def keys(self) -> Sequence[Key]:
        return Key("choose", "enter", "choose"), CANCEL

    @property
    def field(self) -> Input:
        return self._input

    @property
    def rows(self) -> Rows:
        return self._list

    def on_input_changed(self, event: Input.Changed) -> None:
        typed = event.value.strip()
        found = narrowed(self._options, typed)
        if self._other and typed and all(fold(option.label) != fold(typed) for option in found):
            close = sum(fold(typed) in fold(option.label) for option in found)
            found.insert(close, self._other(typed))
        self._list.items = found
        self._list.changed(0, from_top=True)

    def do_choose(self) -> None:
        if option := self._list.item:
            self.answer(option.value)


def narrowed(options: Sequence[Option[T]], typed: str) -> list[Option[T]]:
    """Whole words first, then letters in order, then near misses."""
    from rapidfuzz import fuzz

    wanted = fold(typed)
    in_order = re.compile("".join(f"[^{re.escape(c)}]*{re.escape(c)}" for c in wanted if c != " "))

    def rank(option: Option[T]) -> int:
        label = fold(option.label)
        if f" {wanted}" in f" {label}":
            return int(not label.startswith(wanted))
        if all(word in f"{label} {fold(option.detail)}" for word in wanted.split()):
            return 2
        if in_order.match(label):
            return 3
        return 4 if fuzz.partial_ratio(wanted, label) >= 80 else 5

    ranked = sorted(((rank(option), i) for i, option in enumerate(options)))
    return [options[i] for score, i in ranked if score < 5]


def option_lines(widest: int, option: Option[Any], width: int) -> list[Line]:
    left = min(max(min(widest, width // 2), cell_len(option.label)) + 2, width)
    detail = fit_width(safe_text(option.detail, "muted"), width - left) if left < width else ""
    return [("", join_text(fit_width(safe_text(option.label), left), detail))]
