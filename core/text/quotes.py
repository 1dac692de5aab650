"""Finding a quotation in a text, as a person or an agent would have copied it."""

import re
import unicodedata
from typing import NamedTuple

_GAP = r"(?:[^\S\n]|\n[ \t>]*)+"  # A line may be wrapped, also within a block quote.


class Quoted(NamedTuple):
    """Where a quotation stands: as offsets in the text, and as rows."""

    start: int
    end: int
    rows: range

    @property
    def line(self) -> int:
        return self.rows.start + 1


def find_quotes(text: str, quote: str) -> list[Quoted]:
    """Find each exact occurrence; or, if there is none, those that differ only in white space."""
    spans: list[tuple[int, int]] = []
    if not quote.strip():
        return []
    for form in dict.fromkeys([quote, *(unicodedata.normalize(n, quote) for n in ("NFC", "NFD"))]):
        exact = re.escape(form.replace("\r\n", "\n").strip("\n"))
        loose = _GAP.join(map(re.escape, form.split()))
        for source in (exact, loose):
            spans = spans or [found.span() for found in re.finditer(source, text)]
    found, row, counted = [], 0, 0
    for start, end in spans:
        row, counted = row + text.count("\n", counted, start), start
        found.append(Quoted(start, end, range(row, row + text.count("\n", start, end) + 1)))
    return found


def nearest_words(lines: list[str], quote: str) -> tuple[int, str] | None:
    """The number and text of the line that a misquotation most likely meant, if one is close."""
    from rapidfuzz import fuzz, process

    wanted = quote.strip().partition("\n")[0][:300]
    long_enough = {
        row: line[:2000] for row, line in enumerate(lines) if 2 * len(line) > len(wanted)
    }
    found = process.extractOne(wanted, long_enough, scorer=fuzz.partial_ratio, score_cutoff=75)
    return (found[2] + 1, found[0]) if found else None
