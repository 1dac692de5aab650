"""Typing a line or a fact. The form and the editor build on this."""

from collections.abc import Mapping, Sequence

from textual.app import ComposeResult
from textual.widgets import Input, Static, TextArea

from memtend.tui.diffs import Line
from memtend.tui.keys import CANCEL, Key
from memtend.tui.rows import Page
from memtend.tui.safe import escape_controls
from memtend.tui.screens.dialog import Dialog

_DROPPING = (Key("drop", "y", "drop it"), Key("keep", "n escape enter", "keep writing"))
_JUMPS = (Key("start", "ctrl+home", ""), Key("end", "ctrl+end", ""))
_CLEAR = Key("clear", "ctrl+u", "")  # The field's own would clear one row of a line that wraps.


class Prompt(Dialog[str]):
    """A dialog that answers with the text typed.

    `original` is the text that counts as untouched, where `text` is already a draft. `select_all`
    is for a text that is only a guess, which typing should replace.
    """

    area_class = TextArea

    def __init__(
        self,
        title: str,
        text: str = "",
        *,
        about: Sequence[Line] = (),
        error: str = "",
        original: str | None = None,
        verb: str = "save",
        multiline: bool = False,
        line: int | None = None,
        select_all: bool = False,
        classes: str = "",
    ) -> None:
        super().__init__(title, classes)
        self._about, self._error, self._selects_all = about, error, select_all
        self.original = text if original is None else original
        # A field would pass controls to the terminal. Lines left alone get their own back.
        self._lines = {escape_controls(line, keep="\t"): line for line in text.split("\n")}
        self._area = self.area_class(
            escape_controls(text, keep="\t\n"), show_line_numbers=line is not None
        )
        self._area.cursor_blink = False
        self._area.highlight_cursor_line = line is not None
        self.subject, self.line = title, line
        self._drafts = verb not in ("search", "show") and not self.has_class("-danger")
        self._save = Key("save", "ctrl+s" if multiline else "enter ctrl+s", verb)
        self._editing = _JUMPS if multiline else (*_JUMPS, _CLEAR)
        self._dropping = self._quitting = False

    def body(self) -> ComposeResult:
        if self._about:
            yield Page(self._about, "about")
        yield from self.inputs()
        if self._error:
            yield Static(escape_controls(self._error, keep="\n"), id="error", markup=False)

    def inputs(self) -> ComposeResult:
        yield self._area

    def on_mount(self) -> None:
        at = self._area.document.end if self.line is None else (self.line - 1, 0)
        self._area.move_cursor(at)
        if self._selects_all:
            self._area.select_all()
        self.call_after_refresh(self._area.scroll_cursor_visible, center=True)

    @property
    def text(self) -> str:
        return "\n".join(self._lines.get(line, line) for line in self._area.text.split("\n"))

    @property
    def values(self) -> dict[str, str]:
        """What the further fields of a form hold, by name."""
        return {}

    def fill(self, values: Mapping[str, str]) -> None:
        """Before it is shown: put `values` back in their fields."""

    @property
    def holds_draft(self) -> bool:
        """Whether there is text worth keeping. A question is none, nor is anything in a purge."""
        return self._drafts and not self.is_untouched

    @property
    def is_untouched(self) -> bool:
        return self.text == self.original or not self.text.strip()

    def resume(self, text: str) -> None:
        """Before it is shown: start from a draft that was kept."""
        self._lines |= {escape_controls(line, keep="\t"): line for line in text.split("\n")}
        self._area.load_text(escape_controls(text, keep="\t\n"))
        if "<<<<<<<" in text and "<<<<<<<" not in self.original:
            self._error = "It has changed since. Both versions are between <<<<<<< and >>>>>>>."

    @property
    def keys(self) -> Sequence[Key]:
        return _DROPPING if self._dropping else (self._save, *self._editing, CANCEL)

    @property
    def field(self) -> TextArea | Input | None:
        return None if self._dropping else self._area

    def do_start(self) -> None:
        if isinstance(self.field, TextArea):
            self.field.move_cursor((0, 0))

    def do_end(self) -> None:
        if isinstance(self.field, TextArea):
            self.field.move_cursor(self.field.document.end)

    def do_clear(self) -> None:
        if self.field:
            self.field.clear()

    def do_save(self) -> None:
        self.answer(self.text)

    def do_cancel(self) -> None:
        if self.is_untouched:
            self.do_drop()
        else:
            self._dropping = True
            self.bar.show(self.keys, "Drop what you typed?", "warning")

    def do_drop(self) -> None:
        if self._quitting:
            self.do_keep()  # In case the person goes back.
            self.app.flow(self.quit_if_meant())
        else:
            self.answer(None)

    def do_keep(self) -> None:
        self._dropping = self._quitting = False
        self.bar.show(self.keys)

    def do_quit(self) -> None:
        again, self._quitting = self._quitting, True
        if again:
            self.do_drop()
        else:
            self.do_cancel()
