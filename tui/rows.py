"""The one list widget. Only visible rows are laid out, so its cost is flat in their number."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from memtend.tui.drawing import LineWidget, fit_width, join_text, safe_text
from memtend.tui.safe import escape_controls

_GUTTER, _SCROLLBAR, _WHEEL = 1, 1, 3
_NO_SIGN = Segment(" ")


class Rows(LineWidget):
    """Rows of any height, with a cursor. Subclasses give `count` and `draw`."""

    class Moved(Message):
        """The mouse has put the cursor on a row, or opened it."""

        def __init__(self, rows: "Rows", opened: bool) -> None:
            super().__init__()
            self.rows, self.opened = rows, opened

    class Scrolled(Message):
        """Other rows are in view now."""

    def __init__(self, id: str | None = None, *, active: bool = True) -> None:
        super().__init__(id=id, classes="-active" if active else "")
        self.cursor = 0
        self.last_marked = 0  # The row where a range of marks starts.
        self._top = (0, 0)  # A row, and how many of its lines are scrolled off.
        self._follow = self._wants_room = False
        self._drawn: dict[int, list[Strip]] = {}
        self._drawn_at = 0  # Where the cursor was then.
        self._width, self._full_height, self._ground = 0, 0, Style()
        self._frame: list[tuple[int, Strip]] = []
        self._in_view: set[int] = set()

    @property
    def count(self) -> int:
        raise NotImplementedError

    @property
    def rows_in_view(self) -> set[int]:
        """The rows that are on screen, or will be in the next frame."""
        self._lay_out()
        return self._in_view

    @property
    def shows_cursor(self) -> bool:
        return self.display and self.cursor in self.rows_in_view

    @property
    def text_width(self) -> int:
        return max(self._width, 10)

    def draw(self, row: int, width: int) -> list[Text]:
        raise NotImplementedError

    def is_stop(self, row: int) -> bool:
        return True

    def is_marked(self, row: int) -> bool:
        return False

    def toggle_mark(self) -> None:
        """Mark or unmark the cursor's row, in a list that has marks."""

    def sign(self, row: int) -> Segment:
        """What stands in the gutter of a row that has neither a mark nor the cursor."""
        return _NO_SIGN

    def depends_on_cursor(self, row: int) -> bool:
        """Whether a row is drawn otherwise while the cursor is on it."""
        return False

    def heading(self, width: int) -> Text | None:
        return None

    def when_empty(self) -> str:
        return ""

    def changed(self, cursor: int | None = None, *, from_top: bool = False) -> None:
        """The rows, or their looks, are different now."""
        self._drawn.clear()
        last = max(self.count - 1, 0)
        self._top = (0, 0) if from_top or self._top[0] > last else self._top
        self.cursor = min(self.cursor, last)
        if cursor is not None:
            self.go(min(cursor, last))
        self.refresh()

    def go(self, row: int) -> None:
        self.cursor, self._follow, self._wants_room = row, True, False
        self.refresh()

    def go_to_top(self, row: int) -> None:
        """Go to a row, and scroll so that as much as possible of what follows it shows."""
        self._top = min((row, 0), self._end())
        self.go(row)

    def go_with_room_below(self, row: int) -> None:
        """Go to a row. If that takes scrolling, it comes to stand near the top."""
        self.go(row)
        self._wants_room = True

    def go_to_line(self, row: int, line: int) -> None:
        """Go to a row, and scroll to one of its lines if that is not in view."""
        self.go(row)
        self._lay_out()
        first = self._top[1] if self._top[0] == row else 0
        shown = sum(at == row for at, _ in self._frame[: self.size.height])
        if not first <= line < first + shown:
            self._top = (row, line)
            self.scroll_lines(-(self._height // 2))

    def mark_range(self) -> None:
        """Mark every row from the last mark to the cursor. With no mark, start a range here."""
        end = self.cursor
        marked = [row for row in range(self.count) if self.is_marked(row)]
        start = min(marked, key=lambda row: abs(row - self.last_marked), default=end)
        for row in range(min(start, end), min(max(start, end) + 1, self.count)):
            if self.is_stop(row) and not self.is_marked(row):
                self.cursor = row
                self.toggle_mark()
        self.last_marked = end
        self.go(end)

    def move(self, how: str) -> None:
        """Do what one of `keys.MOVING` says."""
        self._lay_out()
        step = -1 if how in ("up", "page_up", "last") else 1
        if how in ("first", "last"):
            self._top = (0, 0) if how == "first" else self._end()
            stop = self._stop_from(0 if how == "first" else self.count - 1, step)
        elif how.startswith("page"):
            was = self._top
            self.scroll_lines(step * max(self._height - 1, 1))
            edge = self.count - 1 if step > 0 else 0
            stop = (
                self._stop_from(edge, -step)
                if was == self._top
                else self._stop_from(self._top[0], 1)
            )
            if was != self._top and stop is not None:
                self.cursor, stop = stop, None
        else:
            stop = None if self._runs_off(step) else self._stop_from(self.cursor + step, step)
            if stop is None:
                self.scroll_lines(step)
        if stop is not None:
            self.go(stop)
        self.refresh()

    def scroll_lines(self, lines: int) -> None:
        row, offset = self._top[0], self._top[1] + lines
        while offset < 0 < row:
            row -= 1
            offset += len(self._lines(row))
        while row < self.count - 1 and offset >= len(self._lines(row)):
            offset -= len(self._lines(row))
            row += 1
        self._top = min((row, max(offset, 0)), self._end())
        self.refresh()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.scroll_lines(_WHEEL)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.scroll_lines(-_WHEEL)

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        row = self._frame[at.y][0] if at and at.y < len(self._frame) else -1
        hit = row >= 0 and self.is_stop(row)
        if hit:
            self.go(row)
        self.post_message(
            self.Moved(self, hit and (event.chain > 1 or "opens" in event.style.meta))
        )

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        rows = range(min(self.count, 80))
        return sum(len(self.draw(row, width - _GUTTER - _SCROLLBAR)) for row in rows)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._lay_out()
        self._ground = self.rich_style  # It is worked out anew each time it is asked for.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        row, strip = self._frame[y] if y < len(self._frame) else (-1, Strip([]))
        style, length = self.role_console.get_style, strip.cell_length
        here = length > 0 and row == self.cursor and self.is_stop(row)
        lit, mark = here and self.has_class("-active"), " "
        if length and row >= 0 and self.is_marked(row):
            mark = "●"
        elif here:
            mark = "▌" if lit else "▏"
        ground = self._ground + style("selection") if lit else self._ground
        text = strip.crop(0, self._width) if length > self._width else strip
        gutter = (
            self.sign(row)
            if mark == " " and length and row >= 0
            else Segment(mark, style("accent"))
        )
        segments = [gutter, *text, Segment(" " * (self._width - length))]
        thumb = Segment(self._thumb(y), self._ground + style("border"))
        return Strip([*Segment.apply_style(segments, ground), thumb])

    @property
    def _height(self) -> int:
        return max(self.size.height - (self.heading(self._width) is not None), 1)

    def _lines(self, row: int) -> list[Strip]:
        if row not in self._drawn:
            if len(self._drawn) > 2000:
                self._drawn.clear()
            self._drawn[row] = [self.strip(line) for line in self.draw(row, self.text_width)]
        return self._drawn[row]

    def _lay_out(self) -> None:
        if self._drawn_at != self.cursor:
            for row in filter(self.depends_on_cursor, (self._drawn_at, self.cursor)):
                self._drawn.pop(row, None)
            self._drawn_at = self.cursor
        if (width := self.size.width - _GUTTER - _SCROLLBAR) != self._width:
            self._follow |= self._width > 0 and any(row == self.cursor for row, _ in self._frame)
            self._width, self._top = width, (self._top[0], 0)
            self._drawn.clear()
        if self._follow and self.count and self.size.height:
            self._follow = False
            first = self.cursor
            while first and not self.is_stop(first - 1):  # Show the headings above it too.
                first -= 1
            lowest = min(self._top_for(self.cursor), (self.cursor, 0))
            if self._wants_room and lowest > self._top:
                lowest = max(lowest, min((max(first - 1, 0), 0), self._end()))
            self._top = max(min(self._top, (first, 0)), lowest)
        heading = self.heading(self._width) if self.count else None
        height = self._full_height = self.size.height
        self._frame = [(-1, self.strip(heading))] if heading else []
        if not self.count:
            lines = self.wrapped(
                Text(escape_controls("\n" + self.when_empty(), "\n"), "muted"), self._width, " "
            )
            self._frame = [(-1, self.strip(line)) for line in lines]
        row, offset = self._top
        while row < self.count and len(self._frame) <= height:
            self._frame += [(row, line) for line in self._lines(row)[offset:][: height + 1]]
            row, offset = row + 1, 0
        in_view = {row for row, line in self._frame[:height] if row >= 0 and line.cell_length}
        if in_view != self._in_view:
            self._in_view = in_view
            self.post_message(self.Scrolled())

    def _top_for(self, last: int) -> tuple[int, int]:
        """The scroll position that puts the end of this row at the bottom."""
        room = self._height
        for row in range(last, -1, -1):
            room -= len(self._lines(row))
            if room <= 0:
                return row, -room
        return 0, 0

    def _end(self) -> tuple[int, int]:
        return self._top_for(self.count - 1)

    def _stop_from(self, row: int, step: int) -> int | None:
        rows = range(row, self.count if step > 0 else -1, step) if 0 <= row < self.count else ()
        return next((row for row in rows if self.is_stop(row)), None)

    def _runs_off(self, step: int) -> bool:
        """Whether the cursor's row is too tall, and has more to see that way."""
        if (
            not self.count
            or len(self._lines(self.cursor)) <= self._height
            or self._top[0] != self.cursor
        ):
            return False
        return self._top < self._top_for(self.cursor) if step > 0 else self._top[1] > 0

    def _thumb(self, y: int) -> str:
        height = self._full_height
        if not self.count or (self._top == (0, 0) and len(self._frame) <= height):
            return " "
        rows = len({row for row, _ in self._frame[:height] if row >= 0})
        size = max(1, min(height - 1, round(height * rows / self.count)))
        more = len(self._frame) > height
        start = (
            (height - size) * self._top[0] // max(self.count - rows, 1) if more else height - size
        )
        return "▐" if start <= y < start + size else " "


class Half(Text):
    """As a line's lead: a column that stands beside its text."""

    @classmethod
    def of(cls, text: Text) -> "Half":
        return cls(text.plain, text.style, spans=text.spans, end="")


class Tinted(Text):
    """As a line's lead: it is on each wrapped line, and the text's style fills the width."""


class Page(Rows):
    """Lines to read, with no cursor. Each is a lead, and a text that wraps beside it."""

    def __init__(
        self, lines: Sequence[tuple[Text | str, Text]] = (), id: str | None = None
    ) -> None:
        super().__init__(id, active=False)
        self.lines = lines

    @property
    def count(self) -> int:
        return len(self.lines)

    def show(self, lines: Sequence[tuple[Text | str, Text]]) -> None:
        self.lines = lines
        self.changed(from_top=True)

    def draw(self, row: int, width: int) -> list[Text]:
        lead, text = self.lines[row]
        if isinstance(lead, Tinted):
            room = width - lead.cell_len
            lines = [fit_width(line, room) for line in self.wrapped(text, room)]
            for line in lines:
                line.style = text.style
            return [join_text(lead, line) for line in lines]
        if not isinstance(lead, Half):
            return self.wrapped(text, width, lead)
        half, bar = (width - 3) // 2, safe_text(" │ ", "border")
        columns = (self.wrapped(side, half) for side in (lead, text))
        return [
            join_text(fit_width(a, half), bar, b)
            for a, b in zip_longest(*columns, fillvalue=Text())
        ]

    def is_stop(self, row: int) -> bool:
        return False
