"""Stored text as styled lines: safe, masked, and fitted to a width."""

import re
from collections.abc import Iterator
from typing import cast

from rich.cells import set_cell_size
from rich.console import Console
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from memtend.tui.masking import mask_secrets
from memtend.tui.safe import escape_controls
from memtend.tui.themes import ThemedApp

_BETWEEN_WORDS = " /_-"


def safe_text(text: str, style: str = "") -> Text:
    """Stored text, ready to draw, with its secrets masked. It is never read as markup."""
    return Text(escape_controls(mask_secrets(text)), style, end="")


def fit_width(text: Text, width: int) -> Text:
    if width < 1:
        return Text(end="")
    text = text.copy()
    if text.cell_len > width:  # It ends between words, if that costs no more than half of it.
        kept = set_cell_size(text.plain, width)
        end = max(map(kept.rfind, _BETWEEN_WORDS))
        if end >= len(kept) // 2 and text.plain[end:].strip():
            text = text[: len(kept[:end].rstrip(" ,;:·"))]
            text.append("…")
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def join_text(*parts: Text | str) -> Text:
    return Text.assemble(*parts, end="")


def _breaks_in_long_names(text: str, width: int) -> Iterator[int]:
    """Where to break each name or path that is wider than a line: after one of its parts."""
    for name in re.finditer(rf"\S{{{width + 1},}}", text):
        start = name.start()
        while name.end() - start > width:
            last = max(text.rfind(mark, start, start + width) for mark in _BETWEEN_WORDS)
            start = last + 1 if last > start else start + width
            yield start


class LineWidget(Widget):
    """A widget that draws its own lines, in styles that are named for the theme's roles."""

    ALLOW_SELECT = False

    @property
    def role_console(self) -> Console:
        return cast(ThemedApp[object], self.app).role_console

    def strip(self, text: Text) -> Strip:
        return Strip(Text.assemble(text, end="").render(self.role_console))

    def wrapped(self, text: Text, width: int, lead: Text | str = "") -> list[Text]:
        """`lead` and then the text, with its later lines indented as far as `lead`."""
        lead = join_text(lead)
        if text.no_wrap:
            return [fit_width(join_text(lead, text), width)]
        room = max(width - lead.cell_len, min(width, 8), 2)
        breaks = list(_breaks_in_long_names(text.plain, room))
        pieces = text.divide(breaks) if breaks else [text]
        lines = [
            line for one in pieces for line in one.wrap(self.role_console, room, overflow="fold")
        ]
        return [join_text(" " * lead.cell_len if i else lead, line) for i, line in enumerate(lines)]
