"""Line differences, and the three-way merge that lets another writer's work survive."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple


class Hunk(NamedTuple):
    """`lines` take the place of the old lines from `start` up to `end`."""

    start: int
    end: int
    lines: tuple[str, ...]


def hunks(old: Sequence[str], new: Sequence[str]) -> list[Hunk]:
    from difflib import SequenceMatcher

    # Trimming the common ends first keeps a small edit to a long file linear.
    most = min(len(old), len(new))
    head = next((i for i in range(most) if old[i] != new[i]), most)
    tail = next((i for i in range(most - head) if old[-1 - i] != new[-1 - i]), most - head)
    a, b = old[head : len(old) - tail], new[head : len(new) - tail]
    return [
        Hunk(head + i1, head + i2, tuple(b[j1:j2]))
        for tag, i1, i2, j1, j2 in SequenceMatcher(None, a, b).get_opcodes()
        if tag != "equal"
    ]


def differences(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[range, range]]:
    """Yield each run of old lines that changes, with the run of new ones in its place."""
    shift = 0
    for start, end, lines in hunks(old, new):
        yield range(start, end), range(start + shift, start + shift + len(lines))
        shift += len(lines) - (end - start)


def patched(lines: Sequence[str], edits: Sequence[Hunk]) -> list[str]:
    """Apply edits that do not overlap. Insertions at one place keep their order."""
    result: list[str] = []
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        result += [*lines[done : edit.start], *edit.lines]
        done = max(done, edit.end)
    return [*result, *lines[done:]]


def merge_lines(
    base: Sequence[str], ours: Sequence[str], theirs: Sequence[str], upkeep: bool = False
) -> tuple[list[str], bool]:
    """Both sides' changes, and whether they merged cleanly. Clashes get git's markers.

    Where both insert at one place, theirs come first: a fact that an agent appended must not end
    up under the History heading that we appended. Our change to a mere figure gives way to
    theirs on an `Updated` line, and anywhere in an `upkeep` file.
    """
    their_edits = list(_by_line(hunks(base, theirs)))
    shared = set(their_edits)
    their_rows = {row for edit in their_edits for row in range(edit.start, edit.end)}
    our_edits = [
        edit
        for edit in _by_line(hunks(base, ours))
        if edit not in shared and not (edit.start in their_rows and _is_tally(base, edit, upkeep))
    ]
    groups: list[list[Hunk]] = []
    reach = 0
    for edit in sorted([*their_edits, *our_edits], key=lambda edit: (edit.start, edit.end)):
        if groups and edit.start < reach:
            groups[-1].append(edit)
        else:
            groups.append([edit])
        reach = max(reach, edit.end)
    edits = [group[0] if len(group) == 1 else _marked(base, group, shared) for group in groups]
    return patched(base, edits), all(len(group) == 1 for group in groups)


def _by_line(edits: list[Hunk]) -> Iterator[Hunk]:
    """Split rewrites line by line, so that edits to neighbouring lines do not clash."""
    for start, end, lines in edits:
        if end - start == len(lines):
            yield from (Hunk(start + i, start + i + 1, (line,)) for i, line in enumerate(lines))
        else:
            yield Hunk(start, end, lines)


def _is_tally(base: Sequence[str], edit: Hunk, upkeep: bool) -> bool:
    old, new = "\n".join(base[edit.start : edit.end]), "\n".join(edit.lines)
    dated = re.match(r"\W*(updated|modified)\W*:", old, re.IGNORECASE)
    return bool(upkeep or dated) and re.sub(r"\d+", "", old) == re.sub(r"\d+", "", new)


def _marked(base: Sequence[str], group: list[Hunk], theirs: set[Hunk]) -> Hunk:
    start, end = group[0].start, max(edit.end for edit in group)

    def side(is_theirs: bool) -> list[str]:
        edits = [edit for edit in group if (edit in theirs) == is_theirs]
        return patched(base[start:end], [Hunk(a - start, b - start, new) for a, b, new in edits])

    lines = ("<<<<<<< yours", *side(False), "=======", *side(True), ">>>>>>> on disk")
    return Hunk(start, end, lines)
