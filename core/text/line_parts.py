"""The three parts of a statement: its lead, its words and its tail.

    > - [x] Fire to cone six <!-- trigger: kiln --> ^c6
    └─lead─┘└─────words────┘└──────────tail───────────┘

An action changes the words and keeps the rest. A date and a source, and our own notes such as
`(stale …)`, stand at the two ends of the words: see `facts`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memtend.core.text.blocks import CALLOUT, ITEM, SUMMARY, TAIL_LINE, Block, quote_marks
from memtend.core.text.patterns import pattern

_AFTER_MARKER = pattern(r"\[[ xX/-]\]\s+|#{1,6} +|(?:> ?)+")  # A check box, a heading or a quote.
_TITLE = pattern(rf"{CALLOUT}\s*|{SUMMARY}\s*")
_QUOTED_HEADING = pattern(r"#{1,6} +")
# A block id, an annotation such as `[score=0.8 recalls=3]`, a date of Obsidian's Tasks, a line
# break, or a closing tag.
_TAIL_PIECE = pattern(
    r"(?:\s\^[A-Za-z\d-]+|\s\[\w+=[^\[\]]*\]|\s[📅⏳🛫➕] ?\d{4}-\d\d-\d\d"
    r"|<br ?/?>|</summary>|</details>)$",
    re.IGNORECASE,
)
_LONGEST_PIECE = 400


class LineParts(NamedTuple):
    lead: str  # The indent, quote marks, list marker and check box; or what opens a title.
    words: list[str]  # By line. Those after the first still have their indent and quote marks.
    tail: str  # What must stay last on the last of those lines, with the space before it.
    tail_lines: list[str]  # The lines below that only name it, such as `id:: …`.

    @property
    def is_title(self) -> bool:
        """Whether the line also opens a wrapper, and so cannot simply go."""
        return opens_wrapper(self.lead)

    def lines(self) -> list[str]:
        lines = [self.lead + self.words[0], *self.words[1:]]
        lines[-1] += self.tail
        return lines + self.tail_lines


def read_line_parts(lines: Sequence[str], block: Block) -> LineParts:
    """Part a list item or a paragraph. `LineParts.lines` gives its lines back, to the byte."""
    last = block.end - 1
    while last > block.start and TAIL_LINE.match(unquoted(lines[last])):
        last -= 1
    lead = lead_of(lines[block.start])
    words = [lines[block.start][len(lead) :], *lines[block.start + 1 : last + 1]]
    below = unquoted(lines[last + 1]) if last + 1 < len(lines) else ""
    breaks_line = bool(below.strip()) and not ITEM.match(below)
    words[-1], tail = split_tail(words[-1], breaks_line)
    return LineParts(lead, words, tail, list(lines[last + 1 : block.end]))


def opens_wrapper(lead: str) -> bool:
    """Whether a line with this lead is the title of a callout or of `<details>`."""
    return bool(_TITLE.search(lead))


def lead_of(line: str) -> str:
    quote = quote_marks(line)
    marker = ITEM.match(line, len(quote))
    if marker:
        more = _AFTER_MARKER.match(line, marker.end())
        return line[: (more or marker).end()]
    start = len(line) - len(line[len(quote) :].lstrip())
    opener = _TITLE.match(line, start) or (_QUOTED_HEADING.match(line, start) if quote else None)
    return line[: opener.end() if opener else start]


def split_tail(line: str, may_break: bool = False) -> tuple[str, str]:
    """Part a line into its words and its tail. With `may_break`, a last backslash is a break."""
    words = line.rstrip()
    if may_break and words == line and words.endswith("\\") and not words.endswith("\\\\"):
        words = words[:-1].rstrip()
    while True:
        start = _start_of_last_piece(words)
        if start < 0 or not words[:start].strip():
            return words, line[len(words) :]
        words = words[:start].rstrip()


def unquoted(line: str) -> str:
    return line[len(quote_marks(line)) :]


def _start_of_last_piece(words: str) -> int:
    if words.endswith("-->"):
        return words.rfind("<!--", 0, -3)
    may_be_dated = words[-1:].isdigit() and not words.isascii()
    if not (words.endswith(("]", ">")) or "^" in words or may_be_dated):
        return -1
    found = _TAIL_PIECE.search(words, max(len(words) - _LONGEST_PIECE, 0))
    return found.start() if found else -1
