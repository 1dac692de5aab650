"""Stored text as styled lines: safe, masked, and fitted to a width."""

from typing import cast

from rich.console import Console
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from memtend.tui.masking import mask_secrets
from memtend.tui.safe import escape_controls
from memtend.tui.themes import ThemedApp


def safe_text(text: str, style: str = "") -> Text:
    """Stored text, ready to draw, with its secrets masked. It is never read as markup."""
    return Text(escape_controls(mask_secrets(text)), style, end="")


def fit_width(text: Text, width: int) -> Text:
    if width < 1:
        return Text(end="")
    text = text.copy()
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def join_text(*parts: Text | str) -> Text:
    return Text.assemble(*parts, end="")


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
        lines = text.wrap(
            self.role_console, max(width - lead.cell_len, min(width, 8), 2), overflow="fold"
        )
        return [join_text(" " * lead.cell_len if i else lead, line) for i, line in enumerate(lines)]
