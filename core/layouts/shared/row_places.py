"""Where an archived entry's row stood, so that a restore puts it back to the byte.

The archive's index keeps each place in a comment, which quotes no text:

    <!-- memtend-place-1 KEY {"above": DIGEST, "below": DIGEST, …} -->
"""

import json
from typing import NamedTuple

from memtend.core.storage.review_state import file_key
from memtend.core.text import edits
from memtend.core.text.blocks import ITEM, margin
from memtend.core.text.card import digest
from memtend.core.text.document import Document
from memtend.core.text.index_rows import IndexRow
from memtend.core.text.statements import statement_at

_OPENING = "<!-- memtend-place-1 "  # The number is the format's version.


class RowPlace(NamedTuple):
    """Lines are known by their digests, and counted in the index as the row has left it."""

    row: int
    context: str  # Of the headings and lead-ins that it stood under.
    above: str = ""  # The nearest lines with words.
    below: str = ""
    gaps: tuple[int, int] = (0, 0)  # The blank lines that stayed between it and those two.
    taken: tuple[int, int] = (0, 0)  # The blank lines before and after it that went with it.
    indent: str = ""
    # If it shared a line, `above` is what is left of that. It goes in at `column`, between its
    # separators, and without its last `shared` characters, which are a note that has stayed.
    column: int | None = None
    separators: tuple[str, str] = ("", "")
    shared: int = 0


def place_of(index: Document, left: Document, row: IndexRow, count: int) -> RowPlace:
    """Say where a row of `count` lines stood in `index`. `left` is the index without it."""
    context = _context_at(index, row.start)
    if not row.is_alone:
        text, (start, end), (cut_start, cut_end) = index.lines[row.start], row.piece, row.cut
        return RowPlace(
            row.start,
            context,
            _digest_of(left.lines[row.start]),
            column=cut_start,
            separators=(text[cut_start:start], text[end:cut_end]),
            shared=max(end - cut_end, 0),
        )
    blanks = max(len(index.lines) - len(left.lines) - count, 0)
    after = min(blanks, _count_blank(index.lines[row.start + count :]))
    at = row.start - (blanks - after)
    above, below = left.lines[:at][::-1], left.lines[at:]
    gaps = _count_blank(above), _count_blank(below)
    return RowPlace(
        at,
        context,
        _digest_of("".join(above[gaps[0] : gaps[0] + 1])),
        _digest_of("".join(below[gaps[1] : gaps[1] + 1])),
        gaps,
        (blanks - after, after),
        margin(index.lines[row.start]),
    )


def put_back(index: Document, lines: list[str], place: RowPlace) -> Document | None:
    """Put a row beside a line that it stood by. None if it would not stand under the same words."""
    if place.column is not None:
        return _into_line(index, lines, place)
    own = [place.indent + line if line else line for line in lines]
    whole = [*[""] * place.taken[0], *own, *[""] * place.taken[1]]
    tries = [(row + 1 + place.gaps[0], whole) for row in _rows_like(index, place.above, place.row)]
    tries += [(row - place.gaps[1], whole) for row in _rows_like(index, place.below, place.row)]
    if place.above == _digest_of(""):
        tries.insert(0, (place.gaps[0], whole))
    # If both have gone: first under its lead-in.
    for statement in index.statements:
        words = "\n".join(one.text for one in (*statement.above, statement))
        if _digest_of(words) == place.context:
            tries.append((statement.rows.stop, own))
    for at, new in tries:
        changed = index.spliced(at, at, new) if 0 <= at <= len(index.lines) else None
        start = at + new.index(own[0])
        if (
            changed
            and _fits(changed, start, len(own))
            and _context_at(changed, start) == place.context
        ):
            return changed
    return None


def with_place(archive: Document, path: str, place: RowPlace) -> Document:
    usual = RowPlace._field_defaults
    fields = {name: value for name, value in place._asdict().items() if value != usual.get(name)}
    written = json.dumps(fields).replace(">", r"\u003e")
    return edits.append(archive, [f"{_OPENING}{file_key(path)} {written} -->"])


def take_place(archive: Document, path: str) -> tuple[Document, RowPlace | None]:
    """Take an entry's place out of the archive's index. One that cannot be read is no place."""
    opening = f"{_OPENING}{file_key(path)} "
    for row, line in enumerate(archive.lines):
        if line.startswith(opening):
            rest = edits.remove(archive, [(row, row + 1)])
            return rest, _read_place(line.removeprefix(opening).removesuffix("-->"))
    return archive, None


def _read_place(written: str) -> RowPlace | None:
    try:
        place = RowPlace(**json.loads(written))
        numbers = (place.row, *place.gaps, *place.taken, place.column or 0, place.shared)
        words = "".join((place.indent, *place.separators))
        is_sound = all(type(n) is int and 0 <= n < 100_000 for n in numbers) and len(numbers) == 7
        return place if is_sound and len(words) < 100 and len(place.separators) == 2 else None
    except (ValueError, TypeError, AttributeError):
        return None


def _into_line(index: Document, lines: list[str], place: RowPlace) -> Document | None:
    marker = ITEM.match(lines[0])
    piece = lines[0][marker.end() if marker else 0 : len(lines[0]) - place.shared]
    for row in _rows_like(index, place.above, place.row) if len(lines) == 1 else ():
        if _context_at(index, row) == place.context:
            line, (before, after) = index.lines[row], place.separators
            new = line[: place.column] + before + piece + after + line[place.column :]
            return index.spliced(row, row + 1, [new])
    return None


def _fits(index: Document, start: int, count: int) -> bool:
    """Whether some lines are a statement of their own, which takes in no other line."""
    statement = statement_at(index, start)
    span = (statement.rows.start, statement.extent.stop) if statement else None
    return span == (start, start + count)


def _rows_like(index: Document, line_digest: str, near: int) -> list[int]:
    rows = (row for row, line in enumerate(index.lines) if line.strip())
    found = [row for row in rows if _digest_of(index.lines[row]) == line_digest]
    return sorted(found, key=lambda row: abs(row - near))[:3]


def _context_at(index: Document, row: int) -> str:
    statement = statement_at(index, row)
    return _digest_of("\n".join(one.text for one in statement.above) if statement else "")


def _count_blank(lines: list[str]) -> int:
    return next((count for count, line in enumerate(lines) if line.strip()), len(lines))


def _digest_of(text: str) -> str:
    return digest(text.encode(errors="replace"))[:8]
