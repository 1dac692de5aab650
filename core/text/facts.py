"""A fact: a dated line, list item, paragraph, table row or code block."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from memtend.core.text.blocks import FENCE, Block, cells, margin, quote_marks
from memtend.core.text.dates import DATE, DateError, first_date, parse_date
from memtend.core.text.line_parts import read_line_parts, split_tail, unquoted
from memtend.core.text.names import fold
from memtend.core.text.patterns import pattern
from memtend.core.text.problem import Problem

State = Literal["current", "doubted", "superseded"]
SOURCES = ("stated", "observed", "inferred")  # Strongest first.

_SEPARATOR = r"[·•|:,;–—-]"
_SOURCE = "|".join(SOURCES)
STAMP = pattern(
    rf"(?P<open>[\[(*`]*)(?P<date>{DATE})(?!\.\d)"
    r"(?P<time>[ T]\d\d?:\d\d(?::\d\d)?Z?|):?[\])*`]*"
    rf"(?P<gap>\s*{_SEPARATOR}+\s*|\s+)"
    rf"(?:[\[(*_]*(?P<source>{_SOURCE})(?:[\])*_]+\s*{_SEPARATOR}*|\s*{_SEPARATOR}+(?=\s|(?<![-,]))"
    r"|\t)\s*)?",
    re.IGNORECASE,
)
_WORD = r"superseded|stale|re-?checked|corrected"
NOTE = pattern(
    rf"[(\[](?P<a>{_WORD}):?(?: (?:on )?(?P<on>{DATE})[^()\[\]]{{0,80}})?[)\]]"
    rf"|(?:[·•,;–—] ?| - |  )(?P<b>{_WORD}):? (?P<since>{DATE})(?=\s*(?:$|[·•,;(|]))"
    rf"|(?<= )(?P<c>stale|re-?checked):? (?P<last>{DATE})\s*$"
    r"|\(confidence:? (?P<confidence>[01](?:\.\d+)?|\.\d+)\)",
    re.IGNORECASE,
)
# The backslash that keeps `\# x` from being a heading, and `1\. x` from being a list.
ESCAPE = pattern(r"^(\d*)\\(?=[^\w\s]|_)")
_MAY_HAVE_NOTE = pattern("superseded|stale|checked|corrected|confidence")
# A line as we write it ourselves. It gives what STAMP and NOTE would, in a third of the time.
_USUAL = pattern(
    rf"- (\d{{4}}-\d\d-\d\d) · ({_SOURCE}) · (\w[^\\(<\[^]*+)"
    r"(?:\(superseded (\d{4}-\d\d-\d\d)\))?"
)


class Fact(NamedTuple):
    """`text` is the statement alone: no lead, date, source, notes or tail."""

    block: Block
    text: str
    state: State
    date: str | None
    source: str | None
    notes: dict[str, str]  # superseded, stale, rechecked, corrected: a date; confidence: a number
    section: str
    lead: str  # See `LineParts`.
    problem: Problem | None = None
    tail: str = ""  # Its block id and annotations, to show. `LineParts` has them to the byte.

    @property
    def identity(self) -> tuple[object, ...]:
        """What two facts share if they read alike. To find one again, use a `Ref`."""
        return self.text, self.state, self.date, self.source

    @property
    def is_ticked(self) -> bool:
        return "[x]" in self.lead.lower()

    @property
    def line(self) -> int:
        return self.block.start + 1


def read_fact(lines: Sequence[str], block: Block, section: str, past: bool) -> Fact:
    """`past` says that the section itself makes its facts superseded."""
    own = lines[block.start : block.end]
    usual = block.kind == "item" and len(own) == 1 and _USUAL.fullmatch(own[0])
    if usual and not _MAY_HAVE_NOTE.search(usual[3].lower()):
        day, known, text, until = usual.groups()
        try:
            notes = {"superseded": parse_date(until)} if until else {}
            state: State = "superseded" if past or until else "current"
            return Fact(block, text.rstrip(), state, parse_date(day), known, notes, section, "- ")
        except DateError:
            pass
    return _read_any(lines, block, section, past)


def _read_any(lines: Sequence[str], block: Block, section: str, past: bool) -> Fact:
    own = lines[block.start : block.end]
    lead, tail, date, source, problem = margin(own[0]), "", None, None, None
    if block.kind == "code":
        lead = quote_marks(own[0]) or lead
        text = "\n".join(code_lines(own))
        notes = split_notes(own[0])[1] if fence_of(own[0]) else {}
    elif block.kind == "row":
        *most, last = cells(own[0])
        last, notes = split_notes(last)
        text = " | ".join([*most, last])
    else:
        lead, (first, *rest), tail, _ = read_line_parts(lines, block)
        if ">" in lead:
            rest = [unquoted(line) for line in rest]
        text = " ".join(line.strip() for line in (first, *rest))
        if stamp := stamp_of(text):
            source = stamp["source"] and fold(stamp["source"])
            try:
                date, text = parse_date(stamp["date"]), text[stamp.end() :]
            except DateError as error:
                problem = Problem(error.rule, block.start + 1, str(error))
        text, notes = split_notes(text)
        if notes and not tail.strip():  # A note may have been typed after the tail.
            text, tail = split_tail(text)
        text = ESCAPE.sub(r"\1", text) if "\\" in text else text
    state: State = "doubted" if "stale" in notes else "current"
    if past or "superseded" in notes:
        state = "superseded"
    return Fact(block, text, state, date, source, notes, section, lead, problem, tail.strip())


def stamp_of(text: str) -> re.Match[str] | None:
    """The date and source that open a line, unless the date merely starts a sentence."""
    stamp = STAMP.match(text)
    if stamp and not (stamp["gap"].strip() or stamp["open"] or stamp["source"]):
        return None if text[stamp.end() :][:1].islower() and ":" not in stamp[0] else stamp
    return stamp


def fence_of(line: str) -> re.Match[str] | None:
    """The fence that opens a code block on this line, which may be in a quote."""
    return FENCE.match(line, len(quote_marks(line)))


def code_prefix(first_line: str) -> str:
    """What stands before each line of a code block, to keep it in its list item or quote."""
    fence = fence_of(first_line)
    if fence is None:
        return quote_marks(first_line)
    return re.sub(r"[^\s>]", " ", first_line[: fence.start(1)])


def code_lines(own: Sequence[str]) -> list[str]:
    """The code of a block, without its fences and what holds it in its list item or quote."""
    prefix, fence = code_prefix(own[0]), fence_of(own[0])
    code = ["" if line == prefix.rstrip() else line.removeprefix(prefix) for line in own]
    if not fence:
        return code
    is_closed = len(code) > 1 and code[-1].strip()[:1] in (fence[1][0], "⟧")
    return code[1:-1] if is_closed else code[1:]


def split_notes(text: str) -> tuple[str, dict[str, str]]:
    notes: dict[str, str] = {}
    if not _MAY_HAVE_NOTE.search(text.lower()):
        return text, notes
    for found in reversed(list(NOTE.finditer(text))):
        when = found["on"] or found["since"] or found["last"] or ""
        notes.setdefault(note_name(found), found["confidence"] or first_date(when) or "")
        text = text[: found.start()].rstrip() + text[found.end() :]
    return text.strip(), notes


def note_name(found: re.Match[str]) -> str:
    return fold(found["a"] or found["b"] or found["c"] or "confidence").replace("-", "")
