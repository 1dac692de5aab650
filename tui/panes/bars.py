"""The header and the footer."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text
from textual import events
from textual.strip import Strip

from memtend.core.text.budget import WARN_FROM, Gauge
from memtend.tui.drawing import LineWidget, fit_width, join_text, safe_text
from memtend.tui.keys import Key

_GAP, _LEAST_PLACE = 2, 20  # Columns.


def meter(gauge: Gauge, name: str = "") -> Text:
    """A file's use of its budget. With a `name`, the short form for the header."""
    style, words = "success", ""
    if gauge.share > 1:
        style, words = "error", " over!"
    elif gauge.share >= WARN_FROM:
        style, words = "warning", " nearly full"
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
        left = join_text(
            safe_text(name, "key"), safe_text(place), safe_text("".join(about), "muted")
        )
        return join_text(fit_width(left, free - 1), " ", self.status)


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
            hints.append(
                join_text(
                    safe_text(f" {key.display_names[0]}", "key"),
                    safe_text(f" {key.label} ", "muted"),
                )
            )
            hints[-1].stylize(Style(meta={"key": key.keys.split()[0]}))
        while len(hints) > 1 and sum(text.cell_len for text in (self.lead, *hints)) > width:
            spare = [i for i, key in enumerate(self.keys[: len(hints) - 1]) if hints[i].cell_len]
            if not spare:
                break
            expendable = [
                i for i in spare if self.keys[i].label in ("new", "edit", "add", "confirm")
            ]
            hints[(expendable or spare)[-1]] = Text()
        return join_text(self.lead, *hints)

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.post_message(events.Key(key, None))
