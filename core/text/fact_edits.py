"""Edits to one fact, in each form that it can take. They change its words, and keep the rest."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from memtend.core.text.blocks import DEFINITION, ITEM, cells, margin, quote_marks, scan
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.facts import (
    ESCAPE,
    NOTE,
    STAMP,
    Fact,
    code_lines,
    code_prefix,
    fence_of,
    note_name,
    split_notes,
    stamp_of,
)
from memtend.core.text.line_parts import lead_of, read_line_parts, split_tail
from memtend.core.text.names import one_line
from memtend.core.text.tables import with_cell


def fact_line(text: str, date: str | None, source: str | None, lead: str = "- ") -> str:
    """One line that reads back as one fact with this text, whatever the text holds.

    If the text opens with a stamp of its own, that date and source are used.
    """
    text, date, source = with_typed_stamp(one_line(text), date, source)
    if ESCAPE.match(text) or (text and not date and _opens_block(text, lead)):
        text = re.sub(r"^(\d*)", r"\1\\", text)
    return lead + " · ".join(part for part in (date, date and source, text) if part)


def with_typed_stamp(
    text: str, date: str | None, source: str | None
) -> tuple[str, str | None, str | None]:
    """The text, date and source of a fact, where a person may have typed `DATE · source · text`."""
    stamp = stamp_of(text)
    if stamp and (stamp["source"] or "·" in stamp["gap"]) and text[stamp.end() :]:
        typed_date = first_date(stamp["date"])
        if typed_date:
            return text[stamp.end() :], typed_date, (stamp["source"] or "").lower() or source
    return text, date, source


def reworded(
    doc: Document, fact: Fact, text: str, date: str | None, source: str | None
) -> list[str]:
    """The lines of a fact that says `text` in the place and form of this one."""
    own = doc.lines_of(fact.block)
    if fact.block.kind == "code":
        return _with_code(own, text.strip("\n").split("\n"))
    if fact.block.kind == "row":
        return [_with_cells(own[0], text)]
    parts = read_line_parts(doc.lines, fact.block)
    text, date, source = with_typed_stamp(one_line(text), date, source)
    line = fact_line(text, date, source, fact.lead)
    stamp = STAMP.match(own[0], len(fact.lead)) if fact.date else None
    if date and stamp and not (source or stamp["source"]):  # As its neighbours: `**DATE:** `.
        after = own[0][stamp.end("time") : stamp.end()]
        day = stamp["date"] if date == fact.date else date
        if after.strip() or stamp["open"]:
            line = fact_line(text, None, None, fact.lead + stamp["open"] + day + after)
    tail = parts.tail
    if fact.tail != tail.strip():  # It stood before a note.
        tail = f" {fact.tail}{tail}"
    if fact.tail and line.endswith(fact.tail):  # The person has typed it too.
        tail = tail[len(tail.rstrip()) :]
    return [line + tail, *parts.tail_lines]


def with_note(
    doc: Document, fact: Fact, add: str, drop: Sequence[str] = (), gap: str = "   "
) -> list[str]:
    """The fact's lines with the note `add`, and without the notes named in `drop`."""

    def cleaned(text: str) -> str:
        for found in reversed(list(NOTE.finditer(text))):
            if note_name(found) in drop:
                text = text[: found.start()].rstrip() + text[found.end() :]
        return text

    own = doc.lines_of(fact.block)
    if fact.block.kind == "row":
        *most, last = cells(own[0])
        words, tail = split_tail(cleaned(last))
        return [with_cell(own[0], len(most), f"{words} ({add}){tail}")]
    if fact.block.kind == "code":
        first, *rest = own if fence_of(own[0]) else _fenced(own)
        return [f"{cleaned(first).rstrip()} ({add})", *rest]
    parts = read_line_parts(doc.lines, fact.block)
    *most, last = map(cleaned, parts.words)
    last, misplaced_tail = split_tail(last)
    noted = [*most, f"{last}{gap}({add}){misplaced_tail.rstrip()}"]
    return parts._replace(words=noted).lines()


def without_tail(fact: Fact, lines: Sequence[str]) -> list[str]:
    """A fact's `lines` without its block id and annotations, which only the live line may have."""
    if fact.block.kind in ("row", "code"):
        return list(lines)
    parts = read_line_parts(lines, fact.block._replace(start=0, end=len(lines)))
    *most, last = parts.words
    last = split_tail(last, may_break=fact.tail.endswith("\\"))[0]
    return parts._replace(words=[*most, last], tail="", tail_lines=[]).lines()


def with_date(line: str, date: str) -> str:
    """A list item's first line with this date, which follows a check box."""
    return re.sub(r"^[-*] (\[[ xX]\] )?", rf"- \g<1>{date} · ", line)


def with_source(line: str, fact: Fact, source: str) -> str:
    """A dated fact's first line, with this source."""
    stamp = STAMP.match(line, len(fact.lead)) if fact.date or fact.source else None
    if stamp is None or fact.source == source:
        return line
    if stamp["source"]:
        return line[: stamp.start("source")] + source + line[stamp.end("source") :]
    return f"{line[: stamp.start('gap')]} · {source} · {line[stamp.end() :]}"


def standalone(doc: Document, fact: Fact, lines: Sequence[str]) -> list[str]:
    """A fact's `lines` as a list item or code block that can stand in any section."""
    if fact.block.kind == "row":
        return [_row_as_item(doc, fact, lines[0])]
    quote = quote_marks(lines[0])
    if quote:
        marks = re.compile(rf"^(?:[ \t]*> ?){{1,{quote.count('>')}}}")
        lines = [marks.sub("", line) for line in lines]
    indent = margin(lines[0]) if fact.block.level else ""
    first, *rest = (line.removeprefix(indent) for line in lines)
    if fact.block.kind == "paragraph":
        first = re.sub(r"</(?:summary|details)>", "", first[len(lead_of(first)) :])
        if DEFINITION.match(first):  # As an item it would still define its label.
            first = f"\\{first}"
        return [f"- {first}", *(f"  {line}" for line in rest)]
    number = re.match(r"\d+[.)]", first) if fact.block.kind == "item" else None
    if number is None:
        return [first, *rest]
    spare = " " * (number.end() - 1)  # The marker gets shorter, and what is nested must follow.
    return ["-" + first[number.end() :], *(line.removeprefix(spare) for line in rest)]


def _row_as_item(doc: Document, fact: Fact, line: str) -> str:
    table = next((table for table in doc.tables if fact.block.start in table.rows), None)
    *most, last = cells(line)
    text = split_notes(last)[0]
    note = last[len(text) :].strip() if last.startswith(text) else ""
    values = [*most, text if note else last]
    columns = table.columns if table else []
    pairs = zip_longest(columns[: len(values)], values, fillvalue="")
    words = "; ".join(f"{name}: {value}" if name else value for name, value in pairs if value)
    return fact_line(f"{words}   {note}" if note else words, None, None)


def _with_cells(line: str, text: str) -> str:
    """Fewer cells than the row has replace its last ones: the first usually name the row."""
    count = len(cells(line))
    new = [cell.strip() for cell in re.split(r"(?<!\S)\|(?!\S)", one_line(text))]
    if len(new) != count:
        new = [cell.strip() for cell in one_line(text).strip("| ").split(" | ", count - 1)]
    for column, cell in enumerate(new, count - len(new)):
        line = with_cell(line, column, cell)
    return line


def _opens_block(text: str, lead: str) -> bool:
    """Whether markdown would take the start of the text for something other than words."""
    has_marker = bool(ITEM.match(lead, len(quote_marks(lead))))
    if has_marker and text[0].isdigit():
        return False
    if lead_of(text) or (has_marker and DEFINITION.match(text)):
        return True
    alone, led = (scan([line])[0].kind for line in (text, lead.lstrip() + text))
    return alone != "paragraph" or led == "rule"


def _with_code(own: Sequence[str], code: Sequence[str]) -> list[str]:
    """A code block's lines, with this code between its fences."""
    prefix, fence = code_prefix(own[0]), fence_of(own[0])
    if not fence:
        code = [line if line.startswith(("    ", "\t")) else f"    {line}" for line in code]
    inner = [prefix + line if line else prefix.rstrip() for line in code]
    if not fence:
        return inner
    opening = NOTE.sub("", own[0]).rstrip()
    if fence[1][0] == "⟦":
        return [opening, *inner, *own[1 + len(code_lines(own)) :]]
    longer = fence[1]
    while any(line.lstrip().startswith(longer) for line in code):
        longer += longer[0]
    return [opening.replace(fence[1], longer, 1), *inner, prefix + longer]


def _fenced(own: Sequence[str]) -> list[str]:
    """An indented code block as a fenced one, which has a line that can hold a note."""
    fence = quote_marks(own[0]) + "```"
    return _with_code([fence, fence], code_lines(own))
