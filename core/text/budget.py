"""How large a file may be, and how much of that it has used."""

from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

from memtend.core.text.document import Document

WARN_FROM = 0.9


class Budget(NamedTuple):
    """A limit of 0 is none. If it `cuts`, the agent loads nothing past it."""

    lines: int = 0
    bytes: int = 0
    characters: int = 0
    cuts: bool = False
    counted_text: Callable[[Document], str] = lambda doc: doc.text  # For `characters`.


class Gauge(NamedTuple):
    """The use of whichever limit is nearest. `over_from` is the first row that does not fit."""

    used: int
    limit: int
    unit: str
    over_from: int | None
    cuts: bool

    @property
    def share(self) -> float:
        return self.used / self.limit

    def __str__(self) -> str:
        return f"{self.used:,} of {self.limit:,} {self.unit}"


def measure(doc: Document, budget: Budget) -> Gauge:
    """Gauge a file by the limit that it is nearest to."""
    gauges = []
    if budget.lines:
        sizes: Iterable[int] = (1 for _ in doc.lines)
        gauges.append(_gauge(len(doc.lines), budget.lines, "lines", sizes, budget.cuts))
    if budget.bytes:
        line_end = 2 if b"\r\n" in doc.data else 1
        sizes = (len(line.encode(errors="replace")) + line_end for line in doc.lines)
        gauges.append(_gauge(len(doc.data), budget.bytes, "bytes", sizes, budget.cuts))
    if budget.characters:
        used = len(budget.counted_text(doc))
        sizes = (len(line) + 1 for line in doc.lines)
        gauges.append(_gauge(used, budget.characters, "characters", sizes, budget.cuts))
    first = min((gauge.over_from for gauge in gauges if gauge.over_from is not None), default=None)
    return max(gauges, key=lambda gauge: gauge.share)._replace(over_from=first)


def _gauge(used: int, limit: int, unit: str, line_sizes: Iterable[int], cuts: bool) -> Gauge:
    over_from = None
    if used > limit:
        totals = enumerate(accumulate(line_sizes))
        over_from = next((row for row, total in totals if total > limit), None)
    return Gauge(used, limit, unit, over_from, cuts)
