"""How much of the hot cache the skill's hook, as of version 9.9.9, gives the agent."""

from memtend.core.text.budget import (
    Budget,
    Gauge,
    cut_of_rows,
    gauge_rows,
    nearest,
    utf8_length,
)
from memtend.core.text.document import Document

LINES = 80
LINE_CHARACTERS = 500
BYTES = 12_000
CHARACTERS = 9_000 - 163  # Of the whole context, less the hook's own opening words.


def gauge_hot_cache(doc: Document) -> Gauge:
    """Gauge the lines as the hook passes them on: each cut to its own limit."""
    long_rows = {row for row, line in enumerate(doc.lines) if len(line) > LINE_CHARACTERS}
    rows = {
        row: f"{line[:LINE_CHARACTERS]}...\n" if row in long_rows else f"{line}\n"
        for row, line in enumerate(doc.lines)
    }
    gauge = nearest(
        [
            gauge_rows(dict.fromkeys(rows, 1), LINES, "lines"),
            gauge_rows({row: len(line) for row, line in rows.items()}, CHARACTERS, "characters"),
            gauge_rows({row: utf8_length(line) for row, line in rows.items()}, BYTES, "bytes"),
        ]
    )
    end = len(rows) if gauge.over_from is None else gauge.over_from
    cut = cut_of_rows(row for row in long_rows if row < end)
    if end == len(rows):
        return gauge._replace(cuts=True, cut=cut, keeps_end=True)
    return gauge._replace(cuts=True, cut=(*cut, (end + 1, len(rows))))


HOT_BUDGET = Budget(LINES, BYTES, CHARACTERS, cuts=True, own_gauge=gauge_hot_cache)
