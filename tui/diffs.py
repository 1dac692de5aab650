"""Text, warnings and diffs as lines for a Page."""

import re
from collections.abc import Callable, Iterator, Sequence

from rich.text import Text

from memtend.core.plan import Change
from memtend.core.text.diff import hunks
from memtend.core.text.document import Document
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.masking import mask_secrets, versions_of
from memtend.tui.rows import Tinted

Line = tuple[Text | str, Text]
BLANK: Line = ("", Text())
_MOST_LINES, _MOST_NAMED = 2000, 6
_LONGEST_CONTEXT = 100  # Columns of an unchanged line. More would push the change out of view.
_LOOKS = {"+": ("added", "success"), "-": ("removed", "error")}  # The line's, and its sign's.
_STAMP = re.compile(
    r"[-+][ *_]*(last[ _])?(updated|modified)[*_]*:[ *_\"']*\d{4}-\d\d-\d\d[\dT:.Z+ \"'*_-]*", re.I
)


def warning_lines(texts: Sequence[str], style: str = "warning") -> list[Line]:
    return [(safe_text("! ", style), safe_text(text, style)) for text in texts]


def diff_lines(
    changes: Sequence[Change],
    name_of: Callable[[str], str] = str,
    *,
    fold: bool = True,
    around: int = 2,
) -> list[Line]:
    """With `fold`, the bookkeeping that follows from the other changes takes one line."""
    fold = fold and not all(change.upkeep for change in changes)
    lines: list[Line] = []
    folded = []
    for change in changes:
        if fold and change.upkeep:
            folded.append(name_of(change.path))
            continue
        lines += [BLANK, headline(change, name_of)]
        if len(lines) >= _MOST_LINES * 5:
            continue
        diff = list(change.diff(0 if change.upkeep else around))
        if fold and (restamped := _with_new_stamp(change, diff)):
            diff = list(restamped.diff(around))
            folded.append(f"the date of {name_of(change.path)}")
        lines += _body(change, diff)
    if folded:
        more = f", and {len(folded) - _MOST_NAMED} more" if len(folded) > _MOST_NAMED else ""
        lines += [BLANK, *text_lines(f"Also updates {', '.join(folded[:_MOST_NAMED])}{more}")]
    return lines[1:]


def headline(change: Change, name_of: Callable[[str], str] = str) -> Line:
    name = " → ".join(name_of(path) for path in (change.source, change.path) if path)
    return safe_text(f"{change.action:<8}", "muted"), safe_text(name, "heading")


def _with_new_stamp(change: Change, diff: list[str]) -> Change | None:
    """The change as if the file had its new date already. None if that is not a part of it."""
    stamps = [line for line in diff if _STAMP.fullmatch(line)]
    if [line[0] for line in stamps] != ["-", "+"] or change.before is None:
        return None
    old, new = (line[1:].encode() for line in stamps)
    before = change.before.replace(old, new, 1)
    return None if before in (change.before, change.after) else change._replace(before=before)


def _body(change: Change, diff: list[str]) -> Iterator[Line]:
    versions = versions_of(change)
    old = Document(change.path, change.before or b"")
    for i, line in enumerate(diff[:_MOST_LINES]):
        sign, text = line[0], safe_text(mask_secrets(line[1:], *versions))
        if sign in _LOOKS:
            text.style, of_sign = _LOOKS[sign]
            other = safe_text(mask_secrets(_counterpart(diff, i), *versions))
            _embolden_changes(text, text.plain, other.plain)
            yield Tinted(f" {sign} ", of_sign, end=""), text
        elif sign != "@":
            text.style = "muted"
            yield "   ", fit_width(text, min(text.cell_len, _LONGEST_CONTEXT))
        elif heading := _heading_over(old, diff, i):
            yield "   ", safe_text(f"⋮ under “{mask_secrets(heading, *versions)}”", "accent")
        elif i:
            yield "   ", safe_text("⋮", "muted")
    if len(diff) > _MOST_LINES:
        yield "   ", join_text(safe_text(f"… and {len(diff) - _MOST_LINES:,} more lines", "muted"))


def _heading_over(old: Document, diff: list[str], at: int) -> str:
    """The heading over the first change of the hunk that starts here, unless the hunk shows it."""
    first, _, count = diff[at].split()[1].removeprefix("-").partition(",")
    start = int(first) - (count != "0")  # An empty range is named by the line before it.
    context = next(i for i, line in enumerate(diff[at + 1 : at + 4]) if line[0] != " ")
    nearest = next(reversed(old.sections_around(start + context - 1)), old.heading)
    return nearest.title if nearest and nearest.start < start else ""


def _counterpart(diff: list[str], i: int) -> str:
    """The other version of a line that was rewritten alone."""
    step = {"-": 1, "+": -1}.get(diff[i][0], 0)
    signs = "".join(line[0] for line in diff[max(i - 1 - (step < 0), 0) : i + 2 + (step > 0)])
    return diff[i + step][1:] if step and "-+" in signs and not re.search(r"--|\+\+", signs) else ""


def _embolden_changes(text: Text, line: str, other: str) -> None:
    """Embolden the words that differ."""
    mine, theirs = (re.findall(r"\w+|\W", side) for side in (line, other))
    if not other or len(mine) >= 500:
        return
    for start, end, _ in hunks(mine, theirs):
        text.stylize("bold underline", len("".join(mine[:start])), len("".join(mine[:end])))


def text_lines(text: str, style: str = "muted") -> list[Line]:
    return [("", safe_text(text, style))]
