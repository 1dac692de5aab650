"""A screen whose keys come from a table."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any, TypeVar

from textual import events, getters
from textual.screen import Screen
from textual.widget import Widget

from memtend.tui.base_app import BaseApp
from memtend.tui.keys import HELP, MOVING, TYPING, Key
from memtend.tui.rows import Rows

T = TypeVar("T")


class BaseScreen(Screen[T], inherit_bindings=False):
    AUTO_FOCUS = ""
    app = getters.app(BaseApp)
    answered: Callable[[Any], None] | None = None

    @property
    def keys(self) -> Sequence[Key]:
        return ()

    @property
    def item_keys(self) -> Sequence[Key]:
        """The choices of the item at hand, in a session. The help lists them first."""
        return ()

    @property
    def field(self) -> Widget | None:
        """The text field that takes the keys which the table does not."""
        return None

    @property
    def rows(self) -> Rows | None:
        """What the moving keys move."""
        return None

    def answer(self, value: T | None) -> None:
        if answered := self.answered:
            self.answered = None
            answered(value)

    def moved(self) -> None:
        """The cursor of `rows` may be on another row."""

    def take_news(self) -> None:
        """The user's agent may have got further."""

    def press(self, event: events.Key) -> bool:
        """Handle a key, if it is in the table."""
        if event.key == "ctrl+c":
            self._copy_or_quit()
            return True
        if event.key == "ctrl+z" and not self._field_can_undo():
            self.app.action_suspend_process()
            return True
        if event.key == HELP.keys and not self.field:
            self.app.flow(self.do_help())
            return True
        if key := next((key for key in self.keys if event.key in key.keys.split()), None):
            self.perform(key)
            return True
        moves = TYPING if self.field else MOVING
        rows, key = self.rows, next((key for key in moves if event.key in key.keys.split()), None)
        if rows and key:
            rows.move(key.id)
            self.moved()
            return True
        return False

    def perform(self, key: Key) -> None:
        """Run a key's method. One that is a coroutine runs as a flow."""
        result = getattr(self, f"do_{key.id}")()
        if inspect.iscoroutine(result):
            self.app.flow(result)

    def help_groups(self) -> Mapping[str, Sequence[Key]]:
        """The keys that the help lists, by heading. Each stands under the first that has it."""
        groups: dict[str, list[Key]] = {}
        taken: set[str] = set()
        moving = MOVING if self.rows else ()
        tables = {"This item": self.item_keys, "This screen": self.keys, "Move": moving}
        for title, keys in tables.items():
            for key in keys:
                free = [name for name in key.keys.split() if name not in taken]
                if free and (key.help or key.label):
                    groups.setdefault(title, []).append(key._replace(keys=" ".join(free)))
                taken.update(free)
        return groups

    async def do_help(self) -> None:
        # By name, as flows are: the help is itself a screen, and is not needed at the start.
        await import_module("memtend.tui.screens.help").show(self)

    async def _copy(self, text: str) -> None:
        self.app.copy(text)

    def _copy_or_quit(self) -> None:
        selected = getattr(self.field, "selected_text", "")
        if selected:
            self.app.flow(self._copy(selected))
        else:
            self.do_quit()

    def _field_can_undo(self) -> bool:
        return hasattr(self.field, "undo")  # Naming its class would load it at every start.

    def do_quit(self) -> None:
        self.app.exit()
