"""Text, warnings and diffs as lines for a Page."""

import re
from collections.abc import Iterator, Sequence

from rich.text import Text

from memtend.core.plan import Change
from memtend.core.text.diff import hunks
from memtend.core.text.secrets import secrets_of
from memtend.tui.drawing import join_text, mask_secrets, safe_text

Line = tuple[Text | str, Text]
BLANK: Line = ("", Text())
_MOST_LINES = 2000


def warning_lines(texts: Sequence[str], style: str = "warning") -> list[Line]:
    return [(safe_text("! ", style), safe_text(text, style)) for text in texts]


def diff_lines(changes: Sequence[Change]) -> list[Line]:
    lines: list[Line] = []
    for change in changes:
        lines += [BLANK, headline(change)]
        if len(lines) < _MOST_LINES * 5:
            known = secrets_of(change.before, change.after)
            lines += _body(list(change.diff(0 if change.upkeep else 2)), known)
    return lines[1:]


def headline(change: Change) -> Line:
    name = f"{change.source} → {change.path}" if change.source else change.path
    return safe_text(f"{change.action:<8}", "muted"), safe_text(name, "heading")


def _body(diff: list[str], known: list[str]) -> Iterator[Line]:
    for i, line in enumerate(diff[:_MOST_LINES]):
        sign, style = line[0], {"+": "success", "-": "error"}.get(line[0], "muted")
        if sign != "@":
            text = safe_text(mask_secrets(line[1:], known), style)
            other = safe_text(mask_secrets(_counterpart(diff, i), known))
            _embolden_changes(text, text.plain, other.plain)
            yield safe_text(f" {sign} ", style), text
        elif i:
            yield "   ", safe_text("⋮", "muted")
    if len(diff) > _MOST_LINES:
        yield "   ", join_text(safe_text(f"… and {len(diff) - _MOST_LINES:,} more lines", "muted"))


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
