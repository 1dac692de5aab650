"""The parts of a full file as a Sheet, on which a person ticks what is to leave it."""

from collections.abc import Mapping
from functools import partial

from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.core.review.room import Leaving, make_room
from memtend.core.review.room_parts import Part, Way
from memtend.core.sheet import EDIT, Decisions, Row, Sheet
from memtend.core.text.excerpts import shortened
from memtend.core.text.names import counted
from memtend.core.view import View

INTO = "i"
_WAYS: dict[str, Way] = {"m": "move", "a": "archive", "s": "shorten"}
_OTHER_MOVES = {INTO: "move into an entry", EDIT: "edit its hook"}
_ABOUT = "What moves out leaves a hook. No text is lost."


def room_sheet(view: View, path: str, days: Mapping[Part, str]) -> Sheet:
    """`days` gives the day on which each part last changed."""
    parts = list(days)
    gauge, in_file = view.gauge(view.document(path)), range(len(parts))
    largest = sorted(in_file, key=lambda at: -parts[at].characters)
    if gauge and gauge.unit == "lines":
        largest.sort(key=lambda at: -len(parts[at].rows))
    orders = {
        "largest first": largest,
        "oldest first": sorted(in_file, key=lambda at: days[parts[at]]),
        "as in the file": list(in_file),
    }
    sections = [at for at in in_file if parts[at].section]
    rows = tuple(
        _row(part, days[part], tuple(at for at in sections if parts[at].holds(part)))
        for part in parts
    )
    return Sheet(f"Make room in {path}", rows, _ABOUT, partial(_plan, path, parts), orders=orders)


def _row(part: Part, day: str, sections: tuple[int, ...]) -> Row:
    keys = {way: key for key, way in _WAYS.items()}
    lines = counted(len(part.rows), "line")
    return Row(
        shortened(part.text, 400),
        "heading" if part.section else "paragraph",
        choices={keys[way]: way for way in part.ways}
        | (_OTHER_MOVES if "move" in part.ways else {}),
        figures=f"{lines:>9} {part.characters:>7,} chars  {day[:10]:<10}  ",
        goes_with=sections,
    )


def _plan(path: str, parts: list[Part], view: View, decisions: Decisions) -> Plan:
    if not decisions:
        raise MemtendError("Nothing is ticked yet.")
    picks = {
        parts[at]: Leaving(_WAYS.get(one.key, "move"), one.section, one.text)
        for at, one in decisions.items()
    }
    return make_room(view, path, picks)
