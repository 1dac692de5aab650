"""Rows whose text can be selected by dragging the mouse."""

from rich.style import Style
from textual import events
from textual.strip import Strip

from memtend.tui.rows import Rows

_SELECTED = Style(reverse=True)
_Cell = tuple[int, int]  # A line of the pane, and a column.


class SelectableRows(Rows):
    """The selection is of what is on screen, so it ends when that moves or changes."""

    _pressed_at: _Cell | None = None
    _selected: tuple[_Cell, _Cell] | None = None

    @property
    def selected_text(self) -> str:
        lines = []
        for y in range(self.size.height):
            if columns := self._selected_columns(y):
                lines.append(super().render_line(y).crop(*columns).text.rstrip())
        return "\n".join(lines).strip("\n")

    def clear_selection(self) -> None:
        if self._selected:
            self._selected = None
            self.refresh()

    def changed(self, cursor: int | None = None, *, from_top: bool = False) -> None:
        self.clear_selection()
        super().changed(cursor, from_top=from_top)

    def go(self, row: int) -> None:
        self.clear_selection()
        super().go(row)

    def scroll_lines(self, lines: int) -> None:
        self.clear_selection()
        super().scroll_lines(lines)

    def on_resize(self) -> None:
        self.clear_selection()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.clear_selection()
        self._pressed_at = self._cell_at(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if not event.button:  # It may have been let go outside the pane.
            self._pressed_at = None
        self._drag_to(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self._drag_to(event)
        self._pressed_at = None

    def on_click(self, event: events.Click) -> None:
        if self._selected:  # The end of a drag picks no row, and follows no link.
            event.prevent_default()

    def render_line(self, y: int) -> Strip:
        line, columns = super().render_line(y), self._selected_columns(y)
        if not columns:
            return line
        start, end = columns
        selected = line.crop(start, end).apply_style(_SELECTED)
        return Strip.join([line.crop(0, start), selected, line.crop(end)])

    def _drag_to(self, event: events.MouseEvent) -> None:
        start, end = self._pressed_at, self._cell_at(event)
        if start:
            self._selected = None if start == end else (min(start, end), max(start, end))
            self.refresh()

    def _cell_at(self, event: events.MouseEvent) -> _Cell:
        x, y = event.get_content_offset_capture(self)
        return y, x

    def _selected_columns(self, y: int) -> tuple[int, int] | None:
        """The selected part of a line, which never takes in the gutter or the scrollbar."""
        if not self._selected:
            return None
        (top, left), (bottom, right) = self._selected
        if not top <= y <= bottom:
            return None
        edge = self.size.width - 1
        start = min(max(left, 1), edge) if y == top else 1
        return start, (min(max(right + 1, start), edge) if y == bottom else edge)
