"""Edits to a Document's structure: fields, sections and whole blocks."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from memtend.core.errors import MemtendError
from memtend.core.text.blocks import HEADING, ITEM, Block, quote_marks
from memtend.core.text.diff import Hunk
from memtend.core.text.document import Document, Section
from memtend.core.text.frontmatter import as_text
from memtend.core.text.logseq import LogseqPage
from memtend.core.text.markers import is_promoted
from memtend.core.text.names import one_line
from memtend.core.text.neutral import neutral_row, neutral_row_in
from memtend.core.text.outline import family_end as family_end
from memtend.core.text.removal import remove as remove
from memtend.core.text.statements import statement_at
from memtend.core.text.yaml_edit import set_key


def set_field(doc: Document, name: str, value: Any, *, as_label: bool = False) -> Document:
    """Set a field where it stands. A new one goes in the frontmatter, or else `as_label`."""
    is_unset = not doc.front.end and name.lower() not in doc.labels
    if isinstance(doc, LogseqPage) and is_unset:  # Nothing may stand above a page's properties.
        return doc.with_property(name.replace(" ", "-"), one_line(as_text(value)))
    if not doc.key_path(name) and (doc.value(name) is not None or as_label):
        return _set_label(doc, name, one_line(as_text(value)))
    if not doc.front.editable:
        raise MemtendError(f"{doc.path}: {doc.front.problems[0].message}", "Mend it by hand first.")
    if not doc.front.end:
        if value is None:
            return doc
        doc = doc.spliced(0, 0, ["---", "---"])
    opening = next(i for i, line in enumerate(doc.lines) if line.strip())
    path = doc.key_path(name) or name.split(".")
    return doc.edited([set_key(doc.lines, opening + 1, doc.front.end - 1, path, value)])


def set_title(doc: Document, title: str) -> Document:
    """Set the title in each place that gives it."""
    heading, keyed = doc.heading, doc.key_path("title")
    if isinstance(doc, LogseqPage) and not keyed:
        return doc.with_property("title", one_line(title))
    if heading and heading.title == doc.title:
        marker = HEADING.match(doc.lines[heading.start])
        line = (marker[0].rstrip() + " " if marker else "") + one_line(title)
        doc = doc.spliced(heading.start, heading.start + 1, [line])
    elif not keyed and not doc.front.end:
        doc = insert(doc, 0, [f"# {one_line(title)}"])
    else:
        keyed = ["title"]
    return set_field(doc, "title", one_line(title)) if keyed else doc


def insert(doc: Document, at: int, lines: Sequence[str]) -> Document:
    """Insert blocks, with blank lines around them unless they continue a list."""
    above = next((block for block in reversed(doc.blocks) if block.start < at), None)
    if above and above.kind == "code" and above.end == len(doc.lines):
        probe = doc.spliced(at, at, ["", "# probe"])
        if probe.blocks[-1].kind == "code":  # An unclosed fence would swallow the new lines.
            fence = re.findall(r"`+|~+|⟦", doc.lines[above.start])[0].replace("⟦", "⟧")
            return doc.spliced(at, at, [fence, "", *lines])
    is_list_or_heading = above is not None and above.kind in ("item", "heading")
    joins = is_list_or_heading and ITEM.match(lines[0]) and not quote_marks(doc.lines[at - 1])
    gap_above = at > 0 and doc.lines[at - 1].strip() and not joins
    below = doc.lines[at] if at < len(doc.lines) else ""
    gap_below = below.strip() and not (ITEM.match(below) and ITEM.match(lines[0]))
    if gap_above:
        lines = ["", *lines]
    if gap_below:
        lines = [*lines, ""]
    return doc.spliced(at, at, lines)


def add_apart(doc: Document, lines: Sequence[str]) -> Document:
    """Add a statement where no heading or lead-in, such as `Never:`, would take it in."""
    row = neutral_row(doc)
    if row is not None:
        return insert(doc, row, lines)
    level = min(section.level for section in doc.sections if section != doc.heading)
    section = [f"{'#' * min(level, 2)} Notes", "", *lines]
    return insert(doc, content_end(doc, _above_promoted(doc, _above_history(doc))), section)


def append(doc: Document, lines: Sequence[str]) -> Document:
    """Add blocks to the end of what is current: before History, where History comes last.

    They never go into a section that OpenClaw has promoted.
    """
    end = _above_history(doc)
    if not HEADING.match(lines[0]):
        end = _above_promoted(doc, end)
    return insert(doc, content_end(doc, end), lines)


def _above_history(doc: Document) -> int:
    history = doc.section("history")
    return history.start if history and history.end == len(doc.lines) else len(doc.lines)


def _above_promoted(doc: Document, end: int) -> int:
    for section in reversed(doc.sections):
        if section.start < end <= section.end and is_promoted(section.title):
            end = section.start
    return end


def add_to_section(doc: Document, title: str, lines: Sequence[str], *, top: bool) -> Document:
    """Add blocks at the top or the end of a section, making it if need be."""
    section = doc.section(title)
    if section is None:
        gap = [] if ITEM.match(lines[0]) else [""]
        new = [f"## {title}", *gap, *lines]
        if title == "History":
            return insert(doc, content_end(doc, len(doc.lines)), new)
        return append(doc, new)
    for block in own_blocks(doc, section) if top else ():
        statement = statement_at(doc, block.start)
        if _starts_plain_list(doc, block) and statement and not statement.lead_ins:
            return insert(doc, block.start, lines)
    return insert(doc, neutral_row_in(doc, section), lines)


def own_blocks(doc: Document, section: Section) -> list[Block]:
    """A section's blocks, up to its first sub-heading."""
    end = next((s.start for s in doc.sections if s.start > section.start), len(doc.lines))
    blocks = [block for block in doc.blocks if section.body <= block.start < end]
    return blocks[:-1] if blocks and blocks[-1].kind == "rule" else blocks


def content_end(doc: Document, end: int) -> int:
    """`end`, moved up past blank lines."""
    while end > doc.front.end and not doc.lines[end - 1].strip():
        end -= 1
    return end


def replace_spans(doc: Document, spans: Iterable[tuple[int, tuple[int, int], str]]) -> Document:
    """Replace (row, columns) spans that do not overlap, each with its text."""
    lines: dict[int, str] = {}
    for row, (start, end), text in sorted(spans, reverse=True):
        line = lines.get(row, doc.lines[row])
        lines[row] = line[:start] + text + line[end:]
    return doc.edited(Hunk(row, row + 1, (line,)) for row, line in lines.items())


def _starts_plain_list(doc: Document, block: Block) -> bool:
    """Whether a new item can stand above this block: a quote or a numbered list would be cut."""
    return block.kind == "item" and not block.level and doc.lines[block.start][0] in "-*+•"


def _set_label(doc: Document, name: str, value: str) -> Document:
    if doc.value(name) is not None:
        label = doc.labels[name.lower()]
        _, start, end, _ = label.block
        if not value:
            return remove(doc, [(start, end)])
        lead, last = doc.lines[start][: label.column], doc.lines[end - 1]
        hard_break = "  " if label.value and last.endswith("  ") else ""
        return doc.spliced(start, end, [f"{lead.rstrip()} {value}{hard_break}"])
    if not value:
        return doc
    line = f"**{name[:1].upper()}{name[1:]}:** {value}"
    if not doc.header_labels:
        at = doc.heading.body if doc.heading else doc.front.end
        return insert(doc, at, [line])
    blocks = [label.block for label in doc.header_labels]
    at = blocks[0].start if name.lower() == "keywords" else blocks[-1].end
    return doc.spliced(at, at, [line])
