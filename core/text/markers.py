"""The comments that OpenClaw writes above a bullet, and the sections that only it may add to.

    ## Promoted From Short-Term Memory (2026-09-04)

    <!-- openclaw-memory-promotion:KEY -->
    - Boiler is serviced in May

A marker belongs to the bullet below it, and so goes wherever that goes.
"""

from collections.abc import Sequence

from memtend.core.text.blocks import ITEM
from memtend.core.text.patterns import pattern

_MARKER = pattern(r"\s*<!--\s*(?:openclaw-memory-promotion|observed):[^>]*-->\s*$")
_STATUS = pattern(r"(\|\s*status:\s*)(\w+)")
_PROMOTED = "promoted from short-term memory"


def marker_row(lines: Sequence[str], row: int) -> int | None:
    """Find the marker of the bullet that starts on this row. Blank lines may stand between."""
    above = row - 1
    while above >= 0 and not lines[above].strip():
        above -= 1
    if above >= 0 and "<!--" in lines[above] and _MARKER.match(lines[above]):
        return above if ITEM.match(lines[row]) else None
    return None


def marker_lines(lines: Sequence[str], row: int) -> list[str]:
    """Return the lines from a bullet's marker down to the bullet. There may be none."""
    marker = marker_row(lines, row)
    return [] if marker is None else list(lines[marker:row])


def status_of(lines: Sequence[str], row: int) -> str:
    """Return the status in a bullet's marker, such as `active`, if it has one."""
    marker = marker_row(lines, row)
    found = None if marker is None else _STATUS.search(lines[marker])
    return found[2] if found else ""


def as_superseded(marker: str) -> str:
    return _STATUS.sub(r"\1superseded", marker)


def observed_marker(day: str) -> str:
    return f"<!-- observed: {day} | status: active -->"


def is_promoted(title: str) -> bool:
    """Tell whether a section with this title is one that OpenClaw's dreaming wrote."""
    return title.lower().startswith(_PROMOTED)
