"""The help: the keys of one screen, narrowed by typing."""

from collections.abc import Mapping, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.widgets import Input

from memtend.core.text.names import fold
from memtend.tui.diffs import BLANK, Line
from memtend.tui.drawing import safe_text
from memtend.tui.keys import EVERYDAY_TITLE, Key
from memtend.tui.rows import Page, Rows
from memtend.tui.screens.base import BaseScreen
from memtend.tui.screens.dialog import Dialog

Groups = Mapping[str, Sequence[Key]]
_MOST_IN_A_SMALL_BOX = 16  # Lines.


async def show(screen: BaseScreen[Any]) -> None:
    await screen.app.ask(Help(screen.help_groups()))


class Help(Dialog[None]):
    def __init__(self, groups: Groups) -> None:
        self._groups = {title: keys for title, keys in groups.items() if title != EVERYDAY_TITLE}
        self._first = {EVERYDAY_TITLE: groups[EVERYDAY_TITLE]} if EVERYDAY_TITLE in groups else None
        lines = _lines(self._first or groups, "")
        super().__init__("Keys", "-help -large" if len(lines) > _MOST_IN_A_SMALL_BOX else "-help")
        self._input = Input(placeholder="Type a word, or a key, to look it up")
        self._input.cursor_blink = False
        self._page = Page(lines, "text")

    def body(self) -> ComposeResult:
        yield self._input
        yield self._page

    @property
    def keys(self) -> Sequence[Key]:
        close = Key("cancel", "escape enter question_mark", "close")
        return (Key("all", "tab", "all keys"), close) if self._first else (close,)

    def do_all(self) -> None:
        self._first = None
        self.add_class("-large")
        self.bar.show(self.keys)
        self._page.show(_lines(self._groups, self._input.value.strip()))

    @property
    def field(self) -> Input:
        return self._input

    @property
    def rows(self) -> Rows:
        return self._page

    def on_input_changed(self, event: Input.Changed) -> None:
        if self._first and not event.value:
            return
        if self._first:
            self.do_all()
        if not self.has_class("-large"):  # The box must not jump as it empties.
            self._page.styles.min_height = self._page.size.height
        self._page.show(_lines(self._groups, event.value.strip()))


def _lines(groups: Groups, typed: str) -> list[Line]:
    width = max((len(_pressed(key)) for keys in groups.values() for key in keys), default=0) + 2
    lines: list[Line] = []
    for title, keys in groups.items():
        found = [key for key in keys if _matches(key, title, typed)]
        if found:
            lines += [BLANK, ("", safe_text(title, "heading"))]
        for key in found:
            words = key.help or key.label[:1].upper() + key.label[1:]
            lines.append((safe_text(_pressed(key).ljust(width), "key"), safe_text(words)))
    return lines[1:] or [("", safe_text("No key here matches.", "muted"))]


def _pressed(key: Key) -> str:
    return " ".join(key.display_names) or "via ctrl+p"


def _matches(key: Key, group: str, typed: str) -> bool:
    """One character asks what that key does. More are words to look for."""
    if len(typed) == 1:
        return typed.lower() in map(str.lower, key.display_names)
    text = fold(f"{_pressed(key)} {key.label} {key.help} {group}")
    return all(word in text for word in fold(typed).split())
