"""How large a file may be, and how much of that it has used."""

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
    end = 2 if b"\r\n" in doc.data else 1
    sizes = {
        "lines": (budget.lines, len(doc.lines), lambda line: 1),
        "bytes": (
            budget.bytes,
            len(doc.data),
            lambda line: len(line.encode(errors="replace")) + end,
        ),
        "characters": (budget.characters, len(doc.text), lambda line: len(line) + 1),
    }
    gauges = []
    for unit, (limit, used, size) in sizes.items():
        if limit:
            totals = enumerate(accumulate(map(size, doc.lines))) if used > limit else ()
            over = next((row for row, total in totals if total > limit), None)
            gauges.append(Gauge(used, limit, unit, over, budget.cuts))
    first = min((gauge.over_from for gauge in gauges if gauge.over_from is not None), default=None)
    return max(gauges, key=lambda gauge: gauge.share)._replace(over_from=first)
