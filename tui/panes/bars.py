"""The header, the footer, and the line that says which pane is on show."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip

from memtend.core.text.budget import Gauge
from memtend.tui.drawing import LineWidget, fit_width, join_text, safe_text
from memtend.tui.keys import Key

_GAP, _LEAST_PLACE = 2, 30  # Columns.
# The labels of the keys that leave a crowded footer first.
_SPARE_KEYS = ("undo", "edit", "retract", "search", "supersede", "mark", "snooze", "other folder")


def gauge_style(gauge: Gauge) -> str:
    if gauge.is_over:
        return "error"
    return "warning" if gauge.is_nearly_full else "success"


def meter(gauge: Gauge, name: str = "") -> Text:
    """A file's use of its budget. With a `name`, the short form for the header."""
    style = gauge_style(gauge)
    words = {"error": " over!", "warning": " nearly full"}.get(style, "")
    full = min(round(gauge.share * 8), 8)
    bar = join_text(safe_text("━" * full, style), safe_text("╌" * (8 - full), "muted"))
    figure = f"{int(gauge.share * 100)}%" if name else str(gauge)
    tail = safe_text(f" {figure}{words}", style if words else "muted")
    return join_text(safe_text(name and f"{name} ", "muted"), bar, tail)


class Bar(LineWidget):
    def line(self, width: int) -> Text:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        return self.strip(fit_width(self.line(width), width)).apply_style(self.rich_style)


class HeaderPart(NamedTuple):
    """A part of the header. When room runs out, the part of the lowest rank gives way, whole."""

    text: Text
    rank: int
    shorter: "HeaderPart | None" = None  # What then stands in its place.


class Header(Bar):
    place = ""
    about: Sequence[HeaderPart] = ()
    notes: Sequence[HeaderPart] = ()

    def show(self, place: str, about: Sequence[HeaderPart], notes: Sequence[HeaderPart]) -> None:
        self.place, self.about, self.notes = place, about, notes
        self.refresh()

    def line(self, width: int) -> Text:
        dot, place = safe_text(" · ", "muted"), safe_text(self.place)
        groups = [
            [HeaderPart(safe_text("memtend  ", "key"), 2)],
            list(self.about),
            list(self.notes),
        ]
        while True:
            name, about, notes = ([part.text for part in group] for group in groups)
            before, status = join_text(" ", *name), join_text(dot.join(notes), " ")
            after = join_text(*(join_text(dot, text) for text in about))
            room = width - before.cell_len - after.cell_len - _GAP - status.cell_len
            if room >= min(place.cell_len, _LEAST_PLACE) or not any(groups):
                break
            _give_way(groups)
        if place.cell_len > room:  # The end of a path says most.
            end = place.plain
            while end and cell_len(end) >= room:
                end = end[1:]
            place = safe_text(f"…{end}")
        left = join_text(before, place, after)
        return join_text(fit_width(left, width - status.cell_len), status)


def _give_way(groups: list[list[HeaderPart]]) -> None:
    """Shorten or drop the part of the lowest rank. Of equals, the last goes first."""
    parts = [(group, at) for group in groups for at in range(len(group))]
    group, at = min(reversed(parts), key=lambda pair: pair[0][pair[1]].rank)
    shorter = group[at].shorter
    group[at : at + 1] = [shorter] if shorter else []


class PaneBar(Bar):
    """While one pane fills the screen: which of the three it is, and the keys that leave it."""

    names: Sequence[str] = ()
    current, is_zoomed = 0, False

    def show(self, names: Sequence[str], current: int, *, is_zoomed: bool) -> None:
        self.names, self.current, self.is_zoomed = names, current, is_zoomed
        self.refresh()

    def line(self, width: int) -> Text:
        steps = [
            safe_text(f"[{name}]", "key") if at == self.current else safe_text(name, "muted")
            for at, name in enumerate(self.names)
        ]
        keys = [("h", "back")] if self.current else []
        keys += [("l", "open")] if self.current < len(self.names) - 1 else []
        keys += [("z", "all panes")] if self.is_zoomed else []
        hints = join_text(*(_hint(key, label) for key, label in keys))
        trail = join_text(" ", safe_text(" › ", "muted").join(steps))
        return join_text(fit_width(trail, width - hints.cell_len), hints)


def _hint(key: str, label: str) -> Text:
    return join_text(safe_text(f" {key}", "key"), safe_text(f" {label} ", "muted"))


class KeyBar(Bar):
    """The keys that fit. The last, which leads to help or out, always does."""

    keys: Sequence[Key] = ()
    lead = Text()

    def show(self, keys: Sequence[Key], lead: str = "", style: str = "muted") -> None:
        self.keys = [key for key in keys if key.label]
        self.lead = safe_text(lead and f" {lead} ", style)
        self.refresh()

    def line(self, width: int) -> Text:
        hints = []
        for key in self.keys:
            hints.append(_hint(key.display_names[0], key.label))
            hints[-1].stylize(Style(meta={"key": key.keys.split()[0]}))
        while len(hints) > 1 and sum(text.cell_len for text in (self.lead, *hints)) > width:
            spare = [i for i, key in enumerate(self.keys[: len(hints) - 1]) if hints[i].cell_len]
            if not spare:
                break
            first = (i for label in _SPARE_KEYS for i in spare if self.keys[i].label == label)
            hints[next(first, spare[-1])] = Text()
        return join_text(self.lead, *hints)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.post_message(events.Key(key, None))
