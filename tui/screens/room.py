"""The parts of a full file, to tick what leaves it, under a gauge that shows the result."""

import asyncio
from collections.abc import Mapping, Sequence

from textual.app import ComposeResult

from memtend.core.errors import MemtendError
from memtend.core.review.room import make_room
from memtend.core.review.room_parts import Part, Way
from memtend.core.text.budget import Gauge
from memtend.core.text.names import one_line
from memtend.core.text.secrets import secret_values
from memtend.core.view import View
from memtend.tui.diffs import Line
from memtend.tui.drawing import fit_width, join_text, mask_secrets, safe_text
from memtend.tui.keys import CANCEL, Key
from memtend.tui.markdown import inline
from memtend.tui.panes.bars import meter
from memtend.tui.rows import Page, Rows
from memtend.tui.screens.dialog import Dialog
from memtend.tui.screens.lists import ItemList

Picks = dict[Part, Way]

_ORDERS = ("largest first", "oldest first", "as in the file")
_STYLES = {"move": "success", "archive": "warning", "shorten": "accent"}
_CANNOT: dict[Way, str] = {
    "move": "A row is how the agent finds its entry. Shorten it, or archive the entry.",
    "shorten": "Only a long index row can be shortened.",
}
_COLUMNS = "{:>5} {:>6}  {:<10}  "
_TICK_WIDTH = 12


class RoomDialog(Dialog[Picks]):
    """Answers with the way in which each ticked part is to leave. `days` dates every part."""

    def __init__(self, view: View, path: str, days: Mapping[Part, str], picks: Picks) -> None:
        super().__init__(f"Make room in {path}", "-large")
        self._view, self._path, self._days, self._picks = view, path, days, dict(picks)
        self._secrets = secret_values(view.document(path).text)
        self._now = self._after = view.gauge(view.document(path))
        self._order, self._problem = _ORDERS[0], ""
        self._list = ItemList("text", self._sorted(), self._draw)
        self._about = Page(self._summarise(), "about")

    def body(self) -> ComposeResult:
        yield self._about
        yield self._list

    def on_mount(self) -> None:
        self._about.styles.margin = 0  # Its last line heads the list's columns.
        if self._picks:
            self.app.flow(self._measure())

    @property
    def keys(self) -> Sequence[Key]:
        return (
            Key("toggle", "space", "tick"),
            Key("move", "m", "move"),
            Key("archive", "a", "archive"),
            Key("shorten", "s", "shorten"),
            Key("go_on", "enter", "go on"),
            Key("sort", "S", "sort"),
            CANCEL,
        )

    @property
    def rows(self) -> Rows:
        return self._list

    async def do_toggle(self) -> None:
        await self._tick(self._picks.get(self._part, self._part.ways[0]))

    async def do_move(self) -> None:
        await self._tick("move")

    async def do_archive(self) -> None:
        await self._tick("archive")

    async def do_shorten(self) -> None:
        await self._tick("shorten")

    def do_sort(self) -> None:
        self._order = _ORDERS[(_ORDERS.index(self._order) + 1) % len(_ORDERS)]
        self._list.items = self._sorted()
        self._list.changed(0, from_top=True)
        self._show("")

    def do_go_on(self) -> None:
        if self._picks:
            self.answer(self._picks)
        else:
            self._show("Nothing is ticked yet.")

    @property
    def _part(self) -> Part:
        return self._list.items[self._list.cursor]

    async def _tick(self, way: Way) -> None:
        """Tick the part for this way, or untick it if it is so already, and go on to the next."""
        part = self._part
        if way not in part.ways:
            self._show(_CANNOT[way])
            return
        if self._picks.get(part) == way:
            del self._picks[part]
        elif not self._section_of(part):
            self._picks[part] = way
        self._list.changed(self._list.cursor + 1)
        await self._measure()

    async def _measure(self) -> None:
        """Gauge the file as the real Plan would leave it, hooks and all."""
        picks = dict(self._picks)
        try:
            after = await asyncio.to_thread(self._gauge_after, picks)
        except MemtendError as error:
            self._show(str(error))
            return
        if picks == self._picks:
            self._after = after
            self._show("")

    def _gauge_after(self, picks: Picks) -> Gauge | None:
        after = self._view.after(make_room(self._view, self._path, picks))
        return after.gauge(after.document(self._path))

    def _section_of(self, part: Part) -> Part | None:
        """Find the ticked section that a part goes with."""
        return next((one for one in self._picks if one.holds(part)), None)

    def _sorted(self) -> list[Part]:
        parts = list(self._days)
        if self._order == "oldest first":
            parts.sort(key=self._days.__getitem__)
        elif self._order == "largest first":
            parts.sort(key=lambda part: -part.characters)
            if self._now and self._now.unit == "lines":
                parts.sort(key=lambda part: -len(part.rows))
        return parts

    def _show(self, problem: str) -> None:
        self._problem = problem
        self._about.show(self._summarise())

    def _summarise(self) -> list[Line]:
        gauges = (("Now    ", self._now), ("After  ", self._after))
        lines: list[Line] = [(safe_text(name, "muted"), meter(one)) for name, one in gauges if one]
        hint = safe_text("What moves out leaves a hook. No text is lost.", "muted")
        columns = _COLUMNS.format("lines", "chars", "changed") + self._order
        return [
            *lines,
            ("", safe_text(self._problem, "error") if self._problem else hint),
            (" " * _TICK_WIDTH, safe_text(columns, "heading")),
        ]

    def _draw(self, part: Part, width: int) -> list[Line]:
        way, is_carried = self._picks.get(part), self._section_of(part) is not None
        if is_carried:
            tick = safe_text("[·] with it", "muted")
        elif way:
            tick = safe_text(f"[x] {way}", _STYLES[way])
        else:
            tick = safe_text("[ ]", "accent")
        columns = _COLUMNS.format(len(part.rows), f"{part.characters:,}", self._days[part][:10])
        lead = join_text(fit_width(tick, _TICK_WIDTH), safe_text(columns, "muted"))
        text = inline(one_line(mask_secrets(part.text, self._secrets))[:400])
        if part.section:
            text = join_text(safe_text("#" * part.section.level + " ", "muted"), text)
        if is_carried or part.section:
            text.style = "muted" if is_carried else "title"
        return [(lead, fit_width(text, width - lead.cell_len))]
