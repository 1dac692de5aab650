"""The entry pane: the rendered file, with a cursor that moves fact by fact."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.segment import Segment
from rich.text import Text

from memtend.core.text.facts import Fact
from memtend.core.text.links import Link
from memtend.core.text.names import counted, one_line
from memtend.tui.drawing import safe_text
from memtend.tui.markdown import highlighted
from memtend.tui.panes.entry_finder import Finder, line_of_current_match
from memtend.tui.panes.entry_parts import EntryPart
from memtend.tui.panes.entry_renderer import EntryRenderer
from memtend.tui.panes.selectable_rows import SelectableRows
from memtend.tui.prose import prose

if TYPE_CHECKING:
    from memtend.core.review.new_lines import NewLines
    from memtend.core.search.hits import Hit


class EntryPane(SelectableRows):
    def __init__(self) -> None:
        super().__init__("entry", active=False)
        self.path: str | None = None
        self.parts: EntryRenderer | None = None
        self._marked: set[tuple[object, ...]] = set()
        self._empty = ""
        self.shows_all_fields = False
        self.finder: Finder | None = None
        self._new_lines: dict[str, NewLines] = {}
        self._new_rows: frozenset[int] = frozenset()  # Of the file that is shown.

    @property
    def count(self) -> int:
        return len(self.parts.all) if self.parts else 0

    @property
    def part(self) -> EntryPart | None:
        return self.parts.all[self.cursor] if self.parts else None

    @property
    def fact(self) -> Fact | None:
        return self.part.fact if self.part else None

    @property
    def line(self) -> int | None:
        return self.part.start + 1 if self.part and self.part.start >= 0 else None

    @property
    def facts(self) -> list[Fact]:
        return self.parts.doc.facts if self.parts else []

    @property
    def marked(self) -> list[Fact]:
        if not self._marked:
            return []
        return [fact for fact in self.facts if fact.identity in self._marked]

    @property
    def destinations(self) -> list[tuple[str, str | None]]:
        """The links under the cursor: each one's target, and the file that it leads to."""
        if self.parts is None or self.part is None:
            return []
        if self.part.backlink:
            return [(self.part.backlink, self.part.backlink)]
        links = self.parts.links(self.part.start, self.part.end)
        return list(dict.fromkeys((link.target, path) for _, link, path in links))

    @property
    def unwritten_links(self) -> list[Link]:
        """The links under the cursor that lead to no file."""
        if self.parts is None or self.part is None:
            return []
        links = self.parts.links(self.part.start, self.part.end)
        return list({link.target: link for _, link, path in links if not path}.values())

    def show_nothing(self, path: str | None, why: str, name: str = "") -> None:
        self.path, self.parts, self._empty = path, None, why
        self.finder = None
        self.border_title = safe_text(name or path or "Entry")
        self.changed(from_top=True)

    def show(self, parts: EntryRenderer, line: int | None = None) -> None:
        """Show a file at a line. The same file again keeps the cursor on its fact."""
        same, old = self.parts is not None and self.path == parts.doc.path, self.fact
        if not same or (self.parts and parts.marks and parts.marks != self.parts.marks):
            self.finder = None  # It was for another entry, or a newer search takes its place.
        self.path, self.parts = parts.doc.path, parts
        self.border_title = safe_text(parts.view.name_of(self.path))
        if not same:
            self._marked.clear()
        stops = [row for row in range(self.count) if self.is_stop(row)]
        facts = {row: part.fact for row, part in enumerate(parts.all) if part.fact}
        row = None
        if line is not None:
            row = next((row for row in facts if parts.all[row].end >= line), None)
        elif same:
            kept = [row for row, fact in facts.items() if old and fact.identity == old.identity]
            row = min(kept or stops, key=lambda row: abs(row - self.cursor), default=None)
        # Without a row to go to, a dated fact near the top makes the best start.
        dated = [row for row in stops[:3] if row in facts and facts[row].date]
        self.cursor = [*dated, *facts, *stops, 0][0]
        self.changed(row, from_top=not same)
        if line is not None and row is not None:
            self.go_with_room_below(row)

    def changed(self, cursor: int | None = None, *, from_top: bool = False) -> None:
        super().changed(cursor, from_top=from_top)
        if self.finder and self.parts:
            self.finder.search(self.parts, self.cursor)
        self._show_state()

    def show_new_lines(self, new_lines: "dict[str, NewLines]") -> None:
        """Mark the lines that others wrote, given for each file."""
        self._new_lines = new_lines
        self._show_state()
        self.refresh()

    def find(self, finder: Finder, from_row: int) -> None:
        """Light up the matches, and go to the first from this row on."""
        self.finder, self.cursor = finder, from_row
        self._go_to_match()

    def step_find(self, step: int) -> None:
        if self.finder:
            self.finder.step(step, self.cursor)
            self._go_to_match()

    def close_find(self) -> None:
        self.finder = None
        self.changed()

    def go_to_heading(self, start: int) -> None:
        """Scroll the heading on this row of the file to the top, with the cursor under it."""
        parts = self.parts.all if self.parts else []
        row = next((row for row, part in enumerate(parts) if part.start == start), None)
        if row is not None:
            self.go_to_top(row)
            self.go(next(filter(self.is_stop, range(row, self.count)), row))

    def is_on_hit(self, hit: "Hit") -> bool:
        """Whether the cursor is on the very fact that a hit quotes. Lines may have moved since."""
        fact = self.fact
        if not (self.parts and fact and fact.block.start < hit.line <= fact.block.end):
            return False
        quoted = one_line(hit.snippet).strip("…")
        as_written = " ".join(self.parts.doc.lines_of(fact.block))
        return quoted in one_line(fact.text) or quoted in one_line(as_written)

    def show_cursor(self) -> None:
        """Bring the cursor into view."""
        self.go(self.cursor)

    def toggle_mark(self) -> None:
        if self.fact:
            self._marked ^= {self.fact.identity}

    def mark(self, facts: Iterable[Fact]) -> None:
        self._marked |= {fact.identity for fact in facts}

    def clear_marks(self) -> None:
        self._marked.clear()
        self.refresh()

    def draw(self, row: int, width: int) -> list[Text]:
        if self.parts is None:
            return []
        part = self.parts.all[row]
        texts = part.texts()
        if self.finder:
            self.finder.light(row, texts)
        else:
            texts = [highlighted(text, self.parts.marks) for text in texts]
        lines = part.lay_out(texts, width)
        for warning in part.warnings if row == self.cursor else ():
            lines += self.wrapped(prose(warning, "warning"), width, safe_text("  └ ", "warning"))
        return lines

    def depends_on_cursor(self, row: int) -> bool:
        return self.parts is not None and row < self.count and bool(self.parts.all[row].warnings)

    def sign(self, row: int) -> Segment:
        if self.depends_on_cursor(row):
            return Segment("!", self.role_console.get_style("warning"))
        if self.parts and self._new_rows:
            part = self.parts.all[row]
            if not self._new_rows.isdisjoint(range(part.start, part.end)):
                return Segment("+", self.role_console.get_style("success"))
        return super().sign(row)

    def is_stop(self, row: int) -> bool:
        part = self.parts.all[row] if self.parts else None
        return bool(part and (part.fact or part.backlink or part.linked or part.warnings))

    def is_marked(self, row: int) -> bool:
        fact = self.parts.all[row].fact if self.parts else None
        return fact is not None and fact.identity in self._marked

    def when_empty(self) -> str:
        return self._empty

    def _go_to_match(self) -> None:
        self.changed()
        if self.finder and (match := self.finder.current):
            lines = self.draw(match.row, self.text_width)
            self.go_to_line(match.row, line_of_current_match(lines))

    def _show_state(self) -> None:
        """Say on the lower border where the find stands, or else what the plus signs mean."""
        new = self._new_lines.get(self.path or "")
        is_current = new and self.parts and new.data == self.parts.doc.data
        self._new_rows = new.rows if new and is_current else frozenset()
        state = Text()
        if self.finder:
            style = self.role_console.get_style("accent" if self.finder.current else "warning")
            state = safe_text(f"{self.finder.position} · {self.finder.label}")
            state.stylize(style)
        elif self._new_rows:
            state = safe_text(f"+ {counted(len(self._new_rows), 'new line')} to review")
        if state or self.border_subtitle:
            self.border_subtitle = state or None
