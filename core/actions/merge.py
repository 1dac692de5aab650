"""Merging two entries about the same thing. No prose is ever dropped."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.shared.relink import relinked, unlinked
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.blocks import Block
from memtend.core.text.document import Document, Section
from memtend.core.text.fact_edits import fact_line
from memtend.core.text.facts import Fact
from memtend.core.text.frontmatter import as_list, as_text
from memtend.core.text.names import fold, stem
from memtend.core.view import View

# Fields that are about the file and not its subject. The entry that stays keeps its own.
_OWN_FIELDS = ("id", "name", "title", "permalink", "node", "created", "updated", "modified")


class _Unit(NamedTuple):
    """A block with whatever is nested under it."""

    block: Block
    lines: list[str]
    fact: Fact | None

    @property
    def identity(self) -> object:
        if self.fact and len(self.lines) == self.block.end - self.block.start:
            box = "[x]" in self.fact.lead.lower()
            return " ".join(self.fact.text.split()), *self.fact[2:5], box
        return tuple(line.strip() for line in self.lines)


def older_first(view: View, first: str, second: str) -> tuple[str, str]:
    """The two paths, starting with the entry that has the earliest date, else the first named."""
    a, b = view.document(view.find(first)), view.document(view.find(second))
    swap = bool(b.dates) and (not a.dates or b.dates[0] < a.dates[0])
    return (b.path, a.path) if swap else (a.path, b.path)


def merge(
    view: View, first: str, second: str, *, into: str | None = None, description: str | None = None
) -> Plan:
    """Pool two entries in the older one, or in `into`, and point all links at it."""
    kept, gone = older_first(view, first, second)
    if into is not None and view.find(into) != kept:
        kept, gone = gone, kept
        if view.find(into) != kept:
            raise MemtendError(f"“{into}” is neither of the two entries.")
    if kept == gone:
        raise MemtendError("An entry cannot be merged with itself.")
    draft = Draft(view)
    for path in (kept, gone):
        if view.layout.role(draft.document(path)) in ("index", "pointer"):
            raise MemtendError(f"{path} is an index or a pointer, and cannot be merged.")
    other = view.layout.document(kept, _without_links_to(view, gone, kept).data)
    other = relinked(other, gone, view, view, {})
    doc = _pool_fields(view, _without_links_to(view, kept, gone), other, stem(gone), description)
    draft.put(_with_unread_fields(pool_body(doc, other), other))
    draft.merged[gone] = kept
    draft.delete(gone)
    draft.put_bookkeeping(relinked(draft.document(kept), kept, view, draft, draft.merged))
    return draft.plan(f"Merge {gone} into {kept}")


def _without_links_to(view: View, path: str, twin: str) -> Document:
    """The entry with its links to the other as plain words, since they would lead to itself."""
    doc = view.document(path)
    links = [link for link, target in view.links(doc) if target == twin]
    whole = [link for link in links if doc.lines[link.row][link.target_span[1] :][:1] != "#"]
    return unlinked(doc, [(link, stem(link.target)) for link in whole])


def _pool_fields(
    view: View, doc: Document, other: Document, name: str, description: str | None
) -> Document:
    labelled = view.layout.fields.form == "labels" or not (doc.front.end or other.front.end)
    fields = {label.name: label.value for label in other.header_labels} | other.front.fields
    if isinstance(nested := fields.get("metadata"), dict):
        fields = {key: value for key, value in fields.items() if key != "metadata"}
        fields = nested | fields
    left_over = []
    for key, value in fields.items():
        if key in view.layout.fields.computed:
            continue
        mine = doc.value(key)
        if key.lower() in _OWN_FIELDS or not value or as_text(mine) == as_text(value):
            continue
        # Numbers in a list go by their place, as a latitude and a longitude do.
        numbers = mine and all(re.fullmatch(r"-?\d+\.\d+", one) for one in as_list(value))
        is_set = list in (type(mine), type(value)) and not numbers
        if key.lower() in ("tags", "keywords", "aliases") or is_set:
            doc = _add_to_list_field(doc, key, as_list(value), labelled)
        elif mine is None and key in other.front.keys and doc.front.end and not labelled:
            # As typed, so that numbers stay numbers.
            span, at = other.front.keys[key], doc.front.end - 1
            doc = doc.spliced(at, at, other.lines[span.start : span.end])
        elif not mine:
            doc = edits.set_field(doc, key, value, as_label=labelled)
        elif key.lower() == "description" and description == as_text(value):
            left_over.append(f"Also described as: {as_text(mine)}")
        else:
            label = "Also described as" if key.lower() == "description" else f"Other {key}"
            left_over.append(f"{label}: {as_text(value)}")
    if description is not None:
        doc = edits.set_field(doc, "description", description, as_label=labelled)
    title = other.title if other.title != stem(other.path) else name
    heading = other.heading.title if other.heading else ""
    names = [title, heading, other.field("name") if other.key_path("name") else ""]
    names = [name for name in names if name and fold(name) != fold(doc.title)]
    doc = _add_to_list_field(doc, "keywords" if labelled else "aliases", names, labelled)
    notes = [fact_line(text, None, None) for text in left_over]
    return edits.append(doc, notes) if notes else doc


def _add_to_list_field(doc: Document, key: str, values: list[str], labelled: bool) -> Document:
    mine = as_list(doc.value(key))
    known = {fold(value) for value in mine}
    new = list({fold(value): value for value in values if fold(value) not in known}.values())
    return edits.set_field(doc, key, [*mine, *new], as_label=labelled) if new else doc


def _with_unread_fields(doc: Document, other: Document) -> Document:
    """Append the other entry's frontmatter as typed, if it has comments or faults.

    Its parsed fields alone would lose those.
    """
    lines = "\n".join(other.lines[: other.front.end]).strip().split("\n")[1:-1]
    remarks = [line for line in lines if re.search(r"(^|\s)# ", line) and line not in doc.lines]
    if lines and (remarks or other.front.problems):
        return edits.append(doc, ["~~~~yaml", *lines, "~~~~"])
    return doc


def pool_body(doc: Document, other: Document) -> Document:
    """Add to `doc` what only the body of `other` has, section by section."""
    headers = {label.block for label in other.header_labels}
    opening = [block for block in _opening_blocks(other) if block not in headers]
    if lines := _new_lines(other, opening, _known_identities(doc, _opening_blocks(doc))):
        doc = edits.insert(doc, edits.content_end(doc, _opening_end(doc)), lines)
    done = 0
    for section in other.sections:
        if section.start < done or section == other.heading:
            continue
        trail = _section_path(other, section)
        if _section_at(doc, trail):
            doc = _pool_section(doc, other, section)
            continue
        done = section.end
        lines = other.lines[section.start : edits.content_end(other, done)]
        parent = _section_at(doc, trail[:-1])
        if parent or section.named("history"):
            end = parent.end if parent else len(doc.lines)
            doc = edits.insert(doc, edits.content_end(doc, end), lines)
        else:
            doc = edits.append(doc, lines)
    return doc


def _opening_end(doc: Document) -> int:
    return next((s.start for s in doc.sections if s != doc.heading), len(doc.lines))


def _opening_blocks(doc: Document) -> list[Block]:
    end = _opening_end(doc)
    return [block for block in doc.blocks if block.start < end and block.kind != "heading"]


def _section_path(doc: Document, section: Section) -> list[Section]:
    """The sections that lead down to this one, and itself."""
    return [s for s in doc.sections if s.start <= section.start < s.end and s != doc.heading]


def _section_at(doc: Document, trail: list[Section]) -> Section | None:
    """The section that the same headings lead to: `Tips` under `Tea` is not `Tips` under `Gin`."""
    if not trail:
        return None
    for section in doc.sections:
        if section.named(trail[-1].title):
            mine = _section_path(doc, section)
            same = (a.named(b.title) for a, b in zip(mine, trail, strict=True))
            if len(mine) == len(trail) and all(same):
                return section
    return None


def _known_identities(doc: Document, blocks: list[Block]) -> set[object]:
    """The identities of these blocks and of all dated facts, which need not be added again.

    Only a dated fact means the same in any section.
    """
    dated = [fact.block for fact in doc.facts if fact.date]
    return {unit.identity for some in (blocks, dated) for unit in _units(doc, some)}


def _pool_section(doc: Document, other: Document, section: Section) -> Document:
    trail, blocks = _section_path(other, section), edits.own_blocks(other, section)
    kept_section = _section_at(doc, trail) or section
    mine = edits.own_blocks(doc, kept_section)
    known = _known_identities(doc, mine)
    if _table_columns(doc, mine) and _table_columns(doc, mine) == _table_columns(other, blocks):
        return doc.spliced(mine[-1].end, mine[-1].end, _new_lines(other, blocks[1:], known))
    if lines := _new_lines(other, blocks, known):
        doc = edits.insert(doc, mine[-1].end if mine else kept_section.body, lines)
        doc = _sort_by_date(doc, _section_at(doc, trail))
    return doc


def _table_columns(doc: Document, blocks: list[Block]) -> list[str]:
    """The columns, if these blocks are one table and nothing else."""
    if not blocks or any(block.kind != "row" for block in blocks[1:]):
        return []
    return next((table.columns for table in doc.tables if table.header == blocks[0]), [])


def _sort_by_date(doc: Document, section: Section | None) -> Document:
    """Sort a section that is a list of dated facts, newest first. Undated ones go last."""
    units = list(_units(doc, edits.own_blocks(doc, section))) if section else []
    dates = [unit.fact.date or "" for unit in units if unit.fact and unit.block.kind == "item"]
    if len(dates) < len(units) or not any(dates):
        return doc
    ordered = sorted(zip(dates, units, strict=True), key=lambda pair: pair[0], reverse=True)
    start, end = units[0].block.start, units[-1].block.start + len(units[-1].lines)
    return doc.spliced(start, end, [line for _, unit in ordered for line in unit.lines])


def _new_lines(doc: Document, blocks: list[Block], known: set[object]) -> list[str]:
    """The lines of the blocks that are not yet known, with the blank lines between them."""
    lines: list[str] = []
    whole_tables = any(block.kind == "header" for block in blocks)
    for unit in _units(doc, blocks):
        in_table = whole_tables and unit.block.kind in ("header", "row")
        if unit.identity not in known or in_table:
            if lines and not doc.lines[unit.block.start - 1].strip():
                lines.append("")
            lines += unit.lines
    return lines


def _units(doc: Document, blocks: list[Block]) -> Iterator[_Unit]:
    facts, end = {fact.block: fact for fact in doc.facts}, 0
    for block in blocks:
        if block.start >= end:
            end = edits.family_end(doc, block)
            yield _Unit(block, doc.lines[block.start : end], facts.get(block))
