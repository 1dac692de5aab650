"""A fact: a dated line, list item, paragraph, table row or code block."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from memtend.core.text.blocks import FENCE, ITEM, Block, cells
from memtend.core.text.dates import DATE, DateError, first_date, parse_date
from memtend.core.text.names import fold
from memtend.core.text.patterns import pattern
from memtend.core.text.problem import Problem

State = Literal["current", "doubted", "superseded"]
SOURCES = ("stated", "observed", "inferred")  # Strongest first.

_SEPARATOR = r"[·•|:,;–—-]"
_SOURCE = "|".join(SOURCES)
_LEAD = pattern(r"(?:\[[ xX]\]\s+)?")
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
    rf"- (\d{{4}}-\d\d-\d\d) · ({_SOURCE}) · (\w[^\\(]*+)(?:\(superseded (\d{{4}}-\d\d-\d\d)\))?"
)


class Fact(NamedTuple):
    """`text` is the statement alone: no list marker, date, source or notes."""

    block: Block
    text: str
    state: State
    date: str | None
    source: str | None
    notes: dict[str, str]  # superseded, stale, rechecked, corrected: a date; confidence: a number
    section: str
    lead: str  # The indent, list marker and check box.
    problem: Problem | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        """What makes it the same fact after lines have moved."""
        return self.text, self.state, self.date, self.source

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
    return _read_any(own, block, section, past)


def _read_any(own: Sequence[str], block: Block, section: str, past: bool) -> Fact:
    lead, date, source, problem = own[0][: len(own[0]) - len(own[0].lstrip())], None, None, None
    if block.kind == "code":
        fenced = bool(FENCE.match(own[0]))
        text = "\n".join(code_lines(own))
        notes = split_notes(own[0])[1] if fenced else {}
    elif block.kind == "row":
        *most, last = cells(own[0])
        last, notes = split_notes(last)
        text = " | ".join([*most, last])
    else:
        if marker := ITEM.match(own[0]):
            box = _LEAD.match(own[0], marker.end())
            lead = own[0][: (box or marker).end()]
        text = " ".join(map(str.strip, (own[0][len(lead) :], *own[1:])))
        if stamp := stamp_of(text):
            source = stamp["source"] and fold(stamp["source"])
            try:
                date, text = parse_date(stamp["date"]), text[stamp.end() :]
            except DateError as error:
                problem = Problem(error.rule, block.start + 1, str(error))
        text, notes = split_notes(text)
        text = ESCAPE.sub(r"\1", text) if "\\" in text else text
    state: State = "doubted" if "stale" in notes else "current"
    if past or "superseded" in notes:
        state = "superseded"
    return Fact(block, text, state, date, source, notes, section, lead, problem)


def stamp_of(text: str) -> re.Match[str] | None:
    """The date and source that open a line, unless the date merely starts a sentence."""
    stamp = STAMP.match(text)
    if stamp and not (stamp["gap"].strip() or stamp["open"] or stamp["source"]):
        return None if text[stamp.end() :][:1].islower() and ":" not in stamp[0] else stamp
    return stamp


def code_lines(own: Sequence[str]) -> list[str]:
    """A code block without its fences."""
    fence = FENCE.match(own[0])
    if not fence:
        return list(own)
    closed = len(own) > 1 and own[-1].strip()[:1] in (fence[1][0], "⟧")
    return list(own[1 : -1 if closed else None])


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
