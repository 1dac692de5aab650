"""Edits to one fact, for each form that a fact can take."""

import re
from collections.abc import Sequence

from memtend.core.text.blocks import FENCE, cells, scan
from memtend.core.text.document import Document
from memtend.core.text.facts import ESCAPE, NOTE, STAMP, Fact, code_lines, note_name, split_notes
from memtend.core.text.names import one_line
from memtend.core.text.tables import with_cell


def fact_line(text: str, date: str | None, source: str | None, lead: str = "- ") -> str:
    """One line that reads back as one fact with this text, whatever the text holds."""
    text = one_line(text)
    if ESCAPE.match(text) or (text and not date and _opens_block(text, lead)):
        text = re.sub(r"^(\d*)", r"\1\\", text)
    return lead + " · ".join(part for part in (date, date and source, text) if part)


def reworded(
    doc: Document, fact: Fact, text: str, date: str | None, source: str | None
) -> list[str]:
    """The lines of a fact that says `text` in the form of this one."""
    own = doc.lines_of(fact.block)
    if fact.block.kind == "code":
        return _recoded(own, text.strip("\n").split("\n"))
    if fact.block.kind != "row":
        stamp = STAMP.match(own[0], len(fact.lead)) if fact.date else None
        # As its neighbours have it: `**DATE:** `.
        if date and stamp and not (source or stamp["source"]):
            after = own[0][stamp.end("time") : stamp.end()]
            day = stamp["date"] if date == fact.date else date
            if after.strip() or stamp["open"]:
                return [fact_line(text, None, None, fact.lead + stamp["open"] + day + after)]
        return [fact_line(text, date, source, fact.lead)]
    line, old = own[0], cells(own[0])
    new = [cell.strip() for cell in re.split(r"(?<!\S)\|(?!\S)", one_line(text))]
    if len(new) != len(old):
        new = [cell.strip() for cell in one_line(text).strip("| ").split(" | ", len(old) - 1)]
    # Fewer cells than the row has replace its last ones: the first usually name the row.
    for column, cell in enumerate(new, len(old) - len(new)):
        line = with_cell(line, column, cell)
    return [line]


def with_note(doc: Document, fact: Fact, add: str, drop: Sequence[str] = ()) -> list[str]:
    """The fact's lines with the note `add`, and without the notes named in `drop`."""

    def cleaned(text: str) -> str:
        for found in reversed(list(NOTE.finditer(text))):
            if note_name(found) in drop:
                text = text[: found.start()].rstrip() + text[found.end() :]
        return text

    own = doc.lines_of(fact.block)
    if fact.block.kind == "row":
        *most, last = cells(own[0])
        return [with_cell(own[0], len(most), f"{cleaned(last)} ({add})")]
    if fact.block.kind == "code":
        first, *rest = own if FENCE.match(own[0]) else _recoded(["```", "```"], own)
        return [f"{cleaned(first).rstrip()} ({add})", *rest]
    *most, last = map(cleaned, own)
    return [*most, f"{last.rstrip()}   ({add})"]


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
        table = next((table for table in doc.tables if fact.block.start in table.rows), None)
        *most, last = cells(lines[0])
        text = split_notes(last)[0]
        note = last[len(text) :].strip() if last.startswith(text) else ""
        values = [*most, text if note else last]
        names = [*(table.columns if table else []), *[""] * len(values)]
        said = (f"{k}: {v}" if k else v for k, v in zip(names, values, strict=False) if v)
        return [fact_line("; ".join(said) + (f"   {note}" if note else ""), None, None)]
    indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())] if fact.block.level else ""
    first, *rest = (line.removeprefix(indent) for line in lines)
    if fact.block.kind == "paragraph":
        return [f"- {first}", *(f"  {line}" for line in rest)]
    return [re.sub(r"^\d+[.)]", "-", first) if fact.block.kind == "item" else first, *rest]


def _opens_block(text: str, lead: str) -> bool:
    alone, led = (scan([line])[0].kind for line in (text, lead.lstrip() + text))
    if lead.strip() and text[0].isdigit():
        return False
    return alone != "paragraph" or led == "rule"


def _recoded(own: Sequence[str], code: Sequence[str]) -> list[str]:
    fence = FENCE.match(own[0])
    if not fence:
        return [line if line.startswith(("    ", "\t")) else f"    {line}" for line in code]
    opening = NOTE.sub("", own[0]).rstrip()
    if fence[1][0] == "⟦":
        return [opening, *code, *own[1 + len(code_lines(own)) :]]
    longer, indent = fence[1], re.sub(r"\S", " ", own[0][: fence.start(1)])
    while any(line.lstrip().startswith(longer) for line in code):
        longer += longer[0]
    return [opening.replace(fence[1], longer, 1), *code, indent + longer]
