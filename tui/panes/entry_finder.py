"""A find within one entry: where its matches are, and which is the current one."""

import re
from typing import NamedTuple

from rich.text import Text

from memtend.tui.panes.entry_renderer import EntryRenderer

# A block against an underline, so that they differ without colour too.
_CURRENT, _OTHERS = "bold reverse", "bold underline"


class Occurrence(NamedTuple):
    row: int
    text: int  # Which of the part's texts it is in.
    span: tuple[int, int]


class Finder:
    """It searches the words as they are shown, so markup and masked secrets never match."""

    def __init__(self, label: str, pattern: re.Pattern[str]) -> None:
        self.label, self._pattern = label, pattern
        self._matches: list[Occurrence] = []
        self._at = 0

    @property
    def current(self) -> Occurrence | None:
        return self._matches[self._at] if self._matches else None

    @property
    def position(self) -> str:
        return f"{self._at + 1:,} of {len(self._matches):,}" if self._matches else "no match"

    def search(self, parts: EntryRenderer, from_row: int) -> None:
        """Find every match. The first one from this row on becomes the current one."""
        was = self.current
        self._matches = [
            Occurrence(row, place, found.span())
            for row, texts in enumerate(parts.plain_texts())
            for place, text in enumerate(texts)
            for found in self._pattern.finditer(text)
        ]
        later = [at for at, match in enumerate(self._matches) if match.row >= from_row]
        self._at = self._matches.index(was) if was in self._matches else [*later, 0][0]

    def step(self, step: int, cursor: int) -> None:
        """Go to the next match or the one before, counting from the cursor if that has moved."""
        if self.current is None:
            return
        if self.current.row == cursor:
            self._at += step
        else:
            above = sum(match.row < cursor for match in self._matches)
            self._at = above if step > 0 else above - 1
        self._at %= len(self._matches)

    def light(self, row: int, texts: list[Text]) -> None:
        """Highlight the matches in the texts of one part."""
        for place, text in enumerate(texts):
            for found in self._pattern.finditer(text.plain):
                is_current = Occurrence(row, place, found.span()) == self.current
                text.stylize("warning", *found.span())
                text.stylize(_CURRENT if is_current else _OTHERS, *found.span())


def line_of_current_match(lines: list[Text]) -> int:
    """Say which of a part's drawn lines has the current match."""
    for number, line in enumerate(lines):
        if any(span.style == _CURRENT for span in line.spans):
            return number
    return 0
