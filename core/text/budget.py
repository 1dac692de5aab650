"""How large a file may be, how much of that it has used, and which lines the agent drops."""

from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple

from memtend.core.text.document import Document

_NEARLY_FULL = 0.9

Cut = tuple[tuple[int, int], ...]  # The first and last line, from 1, of each run not loaded whole.


class Gauge(NamedTuple):
    """The use of whichever limit is nearest. `over_from` is the first row that does not fit.

    `cut` has the lines that are surely dropped. If the limit `cuts`, those from `over_from` up to
    the cut may be dropped too. Unless it `keeps_end`, nothing is loaded after the cut's last run.
    """

    used: int
    limit: int
    unit: str
    over_from: int | None
    cuts: bool
    cut: Cut = ()
    keeps_end: bool = False

    @property
    def doubtful_from(self) -> int | None:
        """The row from which the agent may load nothing, where that is not certain."""
        if not self.cuts or self.over_from is None:
            return None
        is_sure = any(first <= self.over_from + 1 <= last for first, last in self.cut)
        return None if is_sure else self.over_from

    @property
    def share(self) -> float:
        return self.used / self.limit

    @property
    def is_over(self) -> bool:
        return self.used > self.limit

    @property
    def is_nearly_full(self) -> bool:
        return self.share >= _NEARLY_FULL

    def __str__(self) -> str:
        return f"{self.used:,} of {self.limit:,} {self.unit}"


class Budget(NamedTuple):
    """A limit of 0 is none. If it `cuts`, the agent loads nothing past it.

    An agent that counts or cuts in a way of its own has an `own_gauge`, which `measure` calls.
    """

    lines: int = 0
    bytes: int = 0
    characters: int = 0
    cuts: bool = False
    counted_text: Callable[[Document], str] = lambda doc: doc.text  # For `characters`.
    own_gauge: Callable[[Document], Gauge] | None = None


class Trimmed(NamedTuple):
    """What an agent makes of a file."""

    text: str
    cut: Cut = ()


def measure(doc: Document, budget: Budget) -> Gauge:
    """Gauge a file by the limit that it is nearest to."""
    if budget.own_gauge:
        return budget.own_gauge(doc)
    gauges = []
    if budget.lines:
        gauges.append(gauge_rows(dict.fromkeys(range(len(doc.lines)), 1), budget.lines, "lines"))
    if budget.bytes:
        line_end = 2 if b"\r\n" in doc.data else 1
        sizes = {row: utf8_length(line) + line_end for row, line in enumerate(doc.lines)}
        gauges.append(gauge_rows(sizes, budget.bytes, "bytes", len(doc.data)))
    if budget.characters:
        sizes = {row: len(line) + 1 for row, line in enumerate(doc.lines)}
        used = len(budget.counted_text(doc))
        gauges.append(gauge_rows(sizes, budget.characters, "characters", used))
    gauge = nearest(gauges)
    if not budget.cuts:
        return gauge
    return gauge._replace(cuts=True, cut=cut_to_end(doc, gauge.over_from))


def gauge_rows(sizes: Mapping[int, int], limit: int, unit: str, used: int | None = None) -> Gauge:
    """Gauge the rows that count, given the size of each. `used` is their sum, unless told."""
    used = sum(sizes.values()) if used is None else used
    over_from = None
    if used > limit:
        totals = zip(sizes, accumulate(sizes.values()), strict=True)
        over_from = next((row for row, total in totals if total > limit), None)
    return Gauge(used, limit, unit, over_from, cuts=False)


def nearest(gauges: list[Gauge]) -> Gauge:
    """Return the fullest gauge, with the first row that is over any of the limits."""
    first = min((gauge.over_from for gauge in gauges if gauge.over_from is not None), default=None)
    return max(gauges, key=lambda gauge: gauge.share)._replace(over_from=first)


def cut_to_end(doc: Document, row: int | None) -> Cut:
    return () if row is None else ((row + 1, len(doc.lines)),)


def cut_between(text: str, start: int, end: int) -> Cut:
    """Find the lines that lose something when `text[start:end]` is dropped."""
    dropped = text[start:end]
    words = dropped.strip("\r\n")
    if not words:
        return ()
    first = text.count("\n", 0, start + dropped.index(words)) + 1
    return ((first, first + words.count("\n")),)


def cut_of_rows(rows: Iterable[int]) -> Cut:
    """Join rows into runs of lines."""
    runs: list[tuple[int, int]] = []
    for row in sorted(rows):
        if runs and runs[-1][1] == row:
            runs[-1] = (runs[-1][0], row + 1)
        else:
            runs.append((row + 1, row + 1))
    return tuple(runs)


def describe_cut(cut: Cut) -> str:
    """Name the lines of a cut, as "line 4" or "lines 4, 9 to 12"."""
    runs = [str(first) if first == last else f"{first} to {last}" for first, last in cut]
    word = "line" if len(cut) == 1 and cut[0][0] == cut[0][1] else "lines"
    return f"{word} {', '.join(runs[:4])}" + (" and more" if len(runs) > 4 else "")


def describe_excess(name: str, gauge: Gauge | None) -> str:
    """Say that a file does not fit, and what the agent loses by that. Empty if it fits."""
    if gauge is None or not (gauge.is_over or gauge.cut):
        return ""
    cause = f"is over its limit, at {gauge}" if gauge.is_over else "has too long a line"
    return f"{name} {cause}. {describe_loss(gauge)}".rstrip()


def describe_loss(gauge: Gauge) -> str:
    """Say in a sentence what the agent will not load, if anything."""
    if gauge.cut and gauge.keeps_end:
        return f"The agent will cut {describe_cut(gauge.cut)}."
    if gauge.cut:
        return f"The agent will never load line {gauge.cut[-1][0]} or any after it."
    if gauge.doubtful_from is not None:
        return f"The agent may not load line {gauge.doubtful_from + 1} or any after it."
    return ""


def utf8_length(text: str) -> int:
    return len(text.encode(errors="replace"))


def utf16_length(text: str) -> int:
    """Count characters as JavaScript does, for which most emoji are two."""
    return len(text.encode("utf-16-le", "replace")) // 2
