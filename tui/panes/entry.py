"""The entry pane: the rendered file, with a cursor that moves fact by fact."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.text import Text

from memtend.core.text.facts import Fact
from memtend.core.text.names import one_line
from memtend.tui.drawing import safe_text
from memtend.tui.panes.entry_renderer import EntryRenderer, Part
from memtend.tui.rows import Rows

if TYPE_CHECKING:
    from memtend.core.search.hits import Hit


class EntryPane(Rows):
    def __init__(self) -> None:
        super().__init__("entry", active=False)
        self.path: str | None = None
        self.parts: EntryRenderer | None = None
        self._marked: set[tuple[object, ...]] = set()
        self._empty = ""

    @property
    def count(self) -> int:
        return len(self.parts.all) if self.parts else 0

    @property
    def part(self) -> Part | None:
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

    def show_nothing(self, path: str | None, why: str, name: str = "") -> None:
        self.path, self.parts, self._empty = path, None, why
        self.border_title = safe_text(name or path or "Entry")
        self.changed(from_top=True)

    def show(self, parts: EntryRenderer, line: int | None = None) -> None:
        """Show a file at a line. The same file again keeps the cursor on its fact."""
        same, old = self.parts is not None and self.path == parts.doc.path, self.fact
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
        return self.parts.all[row].draw(width) if self.parts else []

    def is_stop(self, row: int) -> bool:
        part = self.parts.all[row] if self.parts else None
        return bool(part and (part.fact or part.backlink or part.linked))

    def is_marked(self, row: int) -> bool:
        fact = self.parts.all[row].fact if self.parts else None
        return fact is not None and fact.identity in self._marked

    def when_empty(self) -> str:
        return self._empty
