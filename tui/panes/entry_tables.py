"""Tables in the entry pane: columns where whole words fit, and else a record for each row."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from memtend.core.text.blocks import Block, cells
from memtend.core.text.document import Document
from memtend.core.text.tables import Table
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.markdown import inline
from memtend.tui.panes.entry_parts import Wrap

_GAP = "  "
_MEASURED_ROWS = 200
_NARROWEST_PROSE = 18  # Text that must wrap in fewer columns is easier to read as a record.
_MARKUP = re.compile(r"\*\*|`|(?<=\])\([^()\s]*\)")  # Parsing every cell would delay the paint.


class TableLayout:
    def __init__(self, doc: Document, table: Table, wrap: Wrap) -> None:
        self._doc, self._table, self._wrap = doc, table, wrap
        self._widths: dict[int, list[int]] = {}

    def lay_out(self, block: Block, texts: list[Text], width: int) -> list[Text]:
        """Draw the header or one row, from the texts of its cells."""
        if width not in self._widths:
            self._widths[width] = _column_widths(self._measured_rows(), width)
        widths, is_header = self._widths[width], block.kind == "header"
        fits = len(texts) <= len(widths) and all(
            _longest_word(text.plain) <= room for text, room in zip(texts, widths, strict=False)
        )
        if fits:
            lines = self._columns(texts, widths)
            rule = safe_text(_GAP.join("─" * room for room in widths), "border")
            return [*lines, rule] if is_header else lines
        if is_header:
            names = safe_text(" · ", "muted").join(text for text in texts if text)
            return [*self._wrap(names, width, ""), safe_text("─" * width, "border")]
        is_last = block.start == self._table.rows[-1]
        return self._record(texts, width) + ([] if is_last else [Text()])

    def _measured_rows(self) -> list[list[str]]:
        rows = [self._table.header.start, *self._table.rows[:_MEASURED_ROWS]]
        return [[_MARKUP.sub("", cell) for cell in cells(self._doc.lines[row])] for row in rows]

    def _columns(self, texts: list[Text], widths: list[int]) -> list[Text]:
        columns = [self._wrap(text, room, "") for text, room in zip(texts, widths, strict=False)]
        lines = []
        for pieces in zip_longest(*columns, fillvalue=Text()):
            for piece in pieces:
                piece.rstrip()
            lines.append(Text(_GAP).join(map(fit_width, pieces, widths)))
        return lines

    def _record(self, texts: list[Text], width: int) -> list[Text]:
        """The first cell as a title, and under it each other cell beside its column's name."""
        title = texts[0]
        title.stylize_before("bold")
        lines = self._wrap(title, width, "") if title else []
        names = [inline(name).plain for name in self._table.columns[1:]]
        pad = max(map(cell_len, names), default=0)
        for name, text in zip_longest(names, texts[1:]):
            if not text:
                continue
            label = safe_text(name or "", "muted")
            room = width - pad - 2 * len(_GAP)
            if room >= max(width // 2, _longest_word(text.plain)):
                lines += self._wrap(text, width, join_text(_GAP, fit_width(label, pad), _GAP))
            else:
                indent = _GAP if _longest_word(text.plain) <= width - len(_GAP) else ""
                lines += self._wrap(join_text(label, ": " if name else "", text), width, indent)
        return lines


def _column_widths(rows: Sequence[Sequence[str]], width: int) -> list[int]:
    """Share out the width, the widest columns giving way first. Empty if they cannot all fit."""
    columns = list(zip_longest(*rows, fillvalue=""))
    wanted = [max(1, *map(cell_len, column)) for column in columns]
    room = width - len(_GAP) * (len(columns) - 1)
    if sum(wanted) <= room:
        return wanted
    least = [_longest_word(" ".join(column)) for column in columns]
    for cap in range(width, _NARROWEST_PROSE - 1, -1):
        widths = [max(low, min(cap, high)) for low, high in zip(least, wanted, strict=True)]
        if sum(widths) <= room:
            return widths
    return []


def _longest_word(text: str) -> int:
    return max(map(cell_len, text.split()), default=0)
