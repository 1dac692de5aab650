"""Ranges of numbered names, by which an index lists many entries at once: `p6-*`…`p16-*`."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from memtend.core.text.names import without_suffix
from memtend.core.text.patterns import pattern

RANGE_SIGN = r"…|\.{2,3}|[–—~]|-|to|through"
_NAME = r"[\w*/-]{1,100}+(?:\.md)?"
# One end may have lost its backticks, when its entry was deleted. Or both ends share one pair.
_RANGE = pattern(rf"(?<![\w*/-])(?=({_NAME})`? ?(?:{RANGE_SIGN}) ?`?({_NAME}))")
_NUMBER = pattern(r"\d{1,18}")


class NameRange(NamedTuple):
    """The names that have `prefix`, a number from `low` to `high`, and then match `rest`."""

    prefix: str
    low: int
    high: int
    rest: str

    def covers(self, name: str) -> bool:
        number = _NUMBER.match(name, len(self.prefix))
        if not number or not name.startswith(self.prefix):
            return False
        is_within = self.low <= int(number[0]) <= self.high
        return is_within and fnmatchcase(name[number.end() :], self.rest)


def ranges_in(line: str) -> list[NameRange]:
    """Find the ranges on a line of an index."""
    if "`" not in line:
        return []
    ends = ((without_suffix(first), without_suffix(last)) for first, last in _RANGE.findall(line))
    return list(filter(None, (_range_between(first, last) for first, last in ends)))


def _range_between(first: str, last: str) -> NameRange | None:
    """Make the range of the first number in which two names differ."""
    for low, high in zip(_NUMBER.finditer(first), _NUMBER.finditer(last), strict=False):
        prefix = first[: low.start()]
        if prefix != last[: high.start()]:
            return None
        if low[0] != high[0]:
            rest = first[low.end() :]
            rest = rest if rest == last[high.end() :] else "*"
            return NameRange(prefix, int(low[0]), int(high[0]), rest)
    return None
