"""The source of a procedure, beside the rule that a person makes of it."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Input, Static, TextArea

from memtend.core.distill.plan import Rewrite
from memtend.core.distill.rule_drafts import Remark
from memtend.tui.diffs import Line
from memtend.tui.drawing import safe_text
from memtend.tui.keys import Key
from memtend.tui.rows import Page
from memtend.tui.safe import escape_controls
from memtend.tui.screens.prompt import Prompt

_SWITCH = Key("switch", "tab shift+tab", "other field")
_CLEAR = Key("clear", "ctrl+l", "clear")
_SCROLL = (Key("page_down", "pagedown", "source ↓"), Key("page_up", "pageup", "source ↑"))


class Distiller(Prompt):
    """It answers only once nothing is refused. `rewrite` then holds both fields."""

    DEFAULT_CSS = """
    Distiller #text { layout: vertical; }
    Distiller Static { padding: 0 1; text-style: bold; }
    """

    def __init__(
        self,
        title: str,
        source: Sequence[Line],
        start: Rewrite,
        judge: Callable[[Rewrite], list[Remark]],
        original: Rewrite,
        error: str = "",
    ) -> None:
        super().__init__(title, start.rule, verb="preview", classes="-large -split")
        self._start, self._untouched, self._judge, self._error = start, original, judge, error
        self._source, self._checks = Page(source, "list"), Page()
        self._keep = TextArea(escape_controls(start.keep))
        self._keep.cursor_blink = self._keep.highlight_cursor_line = False
        self._area.styles.height, self._keep.styles.height = 6, 3

    def body(self) -> ComposeResult:
        yield self._source
        with Container(id="text"):
            yield Static("Rule: when → do this → or this breaks")
            yield self._area
            yield Static("Fact that stays in the entry, if any")
            yield self._keep
            yield self._checks

    def on_mount(self) -> None:
        self._keep.move_cursor(self._keep.document.end)
        self._check()

    def on_text_area_changed(self) -> None:
        self._check()

    @property
    def rewrite(self) -> Rewrite:
        return self._start._replace(rule=self.text, keep=self._keep.text)

    @property
    def keys(self) -> Sequence[Key]:
        return super().keys if self._dropping else (*super().keys, _CLEAR, _SWITCH, *_SCROLL)

    @property
    def field(self) -> TextArea | Input | None:
        return self._keep if super().field and self.focused is self._keep else super().field

    def do_switch(self) -> None:
        self.set_focus(self._area if self.focused is self._keep else self._keep)

    def do_page_down(self) -> None:
        self._source.move("page_down")

    def do_page_up(self) -> None:
        self._source.move("page_up")

    def do_save(self) -> None:
        if any(remark.refuses for remark in self._judge(self.rewrite)):
            self.bar.show(self.keys, "Mend what is refused first.", "error")
        else:
            super().do_save()

    @property
    def is_untouched(self) -> bool:
        return self.rewrite == self._untouched

    def _check(self) -> None:
        said = self._judge(self.rewrite)
        if self._error and self.rewrite == self._start:
            said.insert(0, Remark(self._error, True))
        lines = [_line(remark) for remark in said] or [("✓ ", safe_text("It passes.", "success"))]
        self._checks.show([("", safe_text("")), *lines])
        if not self._dropping:
            self.bar.show(self.keys)


def _line(remark: Remark) -> Line:
    label, style = ("Refused  ", "error") if remark.refuses else ("Warning  ", "warning")
    return safe_text(label, style), safe_text(remark.message)
