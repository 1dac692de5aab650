"""The header and the footer."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip

from memtend.core.text.budget import WARN_FROM, Gauge
from memtend.tui.drawing import Drawn, fitted, joined, shown
from memtend.tui.keys import Key

if TYPE_CHECKING:
    from memtend.tui.base_app import Shell

_GAP, _LEAST_PLACE = 2, 20  # Columns.


def meter(gauge: Gauge, name: str = "") -> Text:
    """A file's use of its budget. With a `name`, the short form for the header."""
    style = "error" if gauge.share > 1 else "warning" if gauge.share >= WARN_FROM else "success"
    full = min(round(gauge.share * 8), 8)
    bar = joined(shown("━" * full, style), shown("╌" * (8 - full), "muted"))
    words = {"error": " over!", "warning": " nearly full"}.get(style, "")
    figure = f"{int(gauge.share * 100)}%" if name else str(gauge)
    tail = shown(f" {figure}{words}", style if words else "muted")
    return joined(shown(name and f"{name} ", "muted"), bar, tail)


class Bar(Drawn):
    def line(self, width: int) -> Text:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        return self.strip(fitted(self.line(width), width)).apply_style(self.rich_style)


class Header(Bar):
    place = about = ""
    status = Text()

    def show(self, place: str, about: str, status: Text) -> None:
        self.place, self.about, self.status = place, about, status
        self.refresh()

    def line(self, width: int) -> Text:
        name, free = " memtend  ", width - self.status.cell_len - 1
        room = free - len(name) - _GAP
        # Which store this is matters more than its layout and size, so those give way, whole.
        about = [f" · {part}" for part in self.about.split(" · ")]
        while about and room - len("".join(about)) < min(len(self.place), _LEAST_PLACE):
            about.pop()
        room = max(room - len("".join(about)), 8)
        place = self.place if len(self.place) <= room else "…" + self.place[1 - room :]
        left = joined(shown(name, "key"), shown(place), shown("".join(about), "muted"))
        return joined(fitted(left, free - 1), " ", self.status)


class KeyBar(Bar):
    """The keys that fit. The last, which leads to help or out, always does."""

    keys: Sequence[Key] = ()
    lead = Text()

    def show(self, keys: Sequence[Key], lead: str = "", style: str = "muted") -> None:
        self.keys = [key for key in keys if key.label]
        self.lead = shown(lead and f" {lead} ", style)
        self.refresh()

    def line(self, width: int) -> Text:
        hints = []
        for key in self.keys:
            hints.append(joined(shown(f" {key.shown[0]}", "key"), shown(f" {key.label} ", "muted")))
            hints[-1].stylize(Style(meta={"key": key.keys.split()[0]}))
        while len(hints) > 1 and sum(text.cell_len for text in (self.lead, *hints)) > width:
            spare = [i for i, key in enumerate(self.keys[: len(hints) - 1]) if hints[i].cell_len]
            if not spare:
                break
            expendable = [
                i for i in spare if self.keys[i].label in ("new", "edit", "add", "confirm")
            ]
            hints[(expendable or spare)[-1]] = Text()
        return joined(self.lead, *hints)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            cast("Shell[object]", self.app).post_message(events.Key(key, None))
