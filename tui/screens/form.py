"""A prompt with further fields, which tab reaches and enter does not wait for."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static, TextArea

from memtend.tui.drawing import safe_text
from memtend.tui.keys import Key
from memtend.tui.safe import escape_controls
from memtend.tui.screens.prompt import Prompt

_TABS = (Key("next_field", "tab", "next field"), Key("previous_field", "shift+tab", ""))
_CHOOSING = (Key("next_choice", "down", "choose"), Key("previous_choice", "up", ""))


class Field(NamedTuple):
    name: str
    label: str
    hint: str = ""  # It shows below the form for the field at hand, and within an empty one.
    value: str = ""
    choices: Sequence[str] = ()  # The arrow keys go through these. Anything else can be typed.


class Form(Prompt):
    """It answers with the text of the first field. The others are in `values`."""

    def __init__(self, title: str, text: str, fields: Sequence[Field], **options: Any) -> None:
        super().__init__(title, text, **options)
        self._fields = fields
        self._areas = {fields[0].name: self._area}
        for field in fields[1:]:
            self._areas[field.name] = TextArea(highlight_cursor_line=False)
        for field in fields:
            self._areas[field.name].cursor_blink = False
        self.fill({field.name: field.value for field in fields[1:]})
        self._first_values = self.values
        self._current, self._hint = fields[0], Static(id="hint")
        self._labels = {f.name: Static(safe_text(f.label), classes="label") for f in fields}

    def inputs(self) -> ComposeResult:
        width = max(len(field.label) for field in self._fields) + 3
        for field in self._fields:
            label = self._labels[field.name]
            label.styles.width = width
            yield Horizontal(label, self._areas[field.name], classes="field")
        self._hint.styles.padding = (0, 0, 0, width + 1)
        yield self._hint

    @property
    def values(self) -> dict[str, str]:
        return {field.name: self._areas[field.name].text for field in self._fields[1:]}

    def fill(self, values: Mapping[str, str]) -> None:
        for field in self._fields[1:]:
            if field.name in values:
                self._areas[field.name].load_text(escape_controls(values[field.name], keep="\t\n"))

    @property
    def is_untouched(self) -> bool:
        return super().is_untouched and self.values == self._first_values

    @property
    def keys(self) -> Sequence[Key]:
        if self._dropping:
            return super().keys
        save, *others = super().keys
        tabs = _TABS if len(self._fields) > 1 else ()
        return save, *tabs, *(_CHOOSING if self._current.choices else ()), *others

    @property
    def field(self) -> TextArea | None:
        return None if self._dropping else self._areas[self._current.name]

    def on_descendant_focus(self) -> None:
        """Show which field is at hand. A click may have changed that."""
        for field in self._fields:
            area = self._areas[field.name]
            is_current = area is self.focused
            area.placeholder = "" if is_current else escape_controls(field.hint)
            self._labels[field.name].set_class(is_current, "-current")
            if is_current:
                self._current = field
                self._hint.update(safe_text(field.hint))
        if not self._dropping:
            self.bar.show(self.keys)

    def do_next_field(self) -> None:
        self._step_field(1)

    def do_previous_field(self) -> None:
        self._step_field(-1)

    def do_next_choice(self) -> None:
        self._step_choice(1)

    def do_previous_choice(self) -> None:
        self._step_choice(-1)

    def _step_field(self, step: int) -> None:
        self._current = self._fields[(self._fields.index(self._current) + step) % len(self._fields)]
        area = self._areas[self._current.name]
        self.set_focus(area)
        if self._current.choices:
            area.select_all()  # Typing then replaces the choice.
        else:
            area.move_cursor(area.document.end)
        self.bar.show(self.keys)

    def _step_choice(self, step: int) -> None:
        area = self._areas[self._current.name]
        choices = [escape_controls(choice) for choice in self._current.choices]
        if area.text in choices:
            area.load_text(choices[(choices.index(area.text) + step) % len(choices)])
        else:
            area.load_text(choices[0 if step > 0 else -1])
        area.select_all()
