"""A screen whose keys come from a table."""

import inspect
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar, cast

from textual import events
from textual.screen import Screen
from textual.widget import Widget

from memtend.tui.keys import MOVING, TYPING, Key
from memtend.tui.rows import Rows

if TYPE_CHECKING:
    from memtend.tui.base_app import BaseApp

T = TypeVar("T")


class BaseScreen(Screen[T], inherit_bindings=False):
    AUTO_FOCUS = ""
    answered: Callable[[Any], None] | None = None

    @property
    def shell(self) -> "BaseApp[object]":
        return cast("BaseApp[object]", self.app)

    @property
    def keys(self) -> Sequence[Key]:
        return ()

    @property
    def field(self) -> Widget | None:
        """The text field that takes the keys which the table does not."""
        return None

    @property
    def rows(self) -> Rows | None:
        """What the moving keys move."""
        return None

    def moved(self) -> None:
        """The cursor of `rows` may be on another row."""

    def press(self, event: events.Key) -> bool:
        """Handle a key, if it is in the table."""
        if event.key == "ctrl+c":
            self.do_quit()
            return True
        if key := next((key for key in self.keys if event.key in key.keys.split()), None):
            self.perform(key)
            return True
        moves = TYPING if self.field else MOVING
        if (rows := self.rows) and (
            key := next((k for k in moves if event.key in k.keys.split()), None)
        ):
            rows.move(key.id)
            self.moved()
            return True
        return False

    def perform(self, key: Key) -> None:
        module, _, name = key.flow.rpartition(".")
        if module:
            result = getattr(import_module(f"memtend.tui.flows.{module}"), name)(self)
        else:
            result = getattr(self, f"do_{key.id}")()
        if inspect.iscoroutine(result):
            self.shell.flow(result)

    def do_quit(self) -> None:
        self.app.exit()
