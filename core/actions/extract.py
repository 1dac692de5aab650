"""Moving facts or a section into another entry, leaving a link."""

from collections.abc import Sequence

from memtend.core.draft import Draft
from memtend.core.errors import Ambiguous, MemtendError
from memtend.core.layouts.shared.anchors import (
    Anchor,
    anchor_key,
    follow_anchors,
    with_local_anchors,
)
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.layouts.shared.relink import relinked
from memtend.core.plan import Plan
from memtend.core.text import edits, labels
from memtend.core.text.blocks import ITEM, margin, quote_marks
from memtend.core.text.carrying import as_one_fact, context_of, own_lines, place_under
from memtend.core.text.document import Document, Section
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.facts import Fact
from memtend.core.text.line_parts import unquoted
from memtend.core.text.markers import is_promoted, marker_lines
from memtend.core.text.pooling import pool_body
from memtend.core.text.ref import Ref, ref_to
from memtend.core.text.statements import Statement, statement_at, statement_of
from memtend.core.view import View

Span = tuple[int, int]  # Rows.


def extract(
    view: View,
    entry: str,
    part: str | Section | Sequence[Ref],
    into: str | NewEntry,
    *,
    line: int | None = None,
    qualifier: str = "",
) -> Plan:
    """`part` is a heading or else the text of a fact."""
    draft, path = Draft(view), view.find(entry)
    target_path = view.find(into) if isinstance(into, str) else create(draft, into, qualifier)
    if target_path == path:
        raise MemtendError(f"That is already in {path}.")
    doc = draft.document(path)
    if isinstance(part, Section):
        line, part = part.start + 1, part.title
    section = _find_section(doc, part, line) if isinstance(part, str) else None
    link = view.layout.links.write(draft, path, target_path)
    pointer = link if link[0] == "→" else f"See {link}"
    if section:
        move_section(draft, path, section, target_path, pointer)
    else:
        wanted: Sequence[str | Ref] = [part] if isinstance(part, str) else part
        refs = [ref_to(doc, find_fact(doc, one, line)) for one in wanted]
        move_facts(draft, path, refs, target_path, pointer)
    return draft.plan(f"Move {'a section' if section else 'facts'} from {path} to {target_path}")


def move_section(draft: Draft, path: str, section: Section, to: str, pointer: str = "") -> None:
    """Move a section to another entry. With a `pointer`, its heading stays, above that."""
    doc, target = draft.document(path), draft.document(to)
    end = edits.content_end(doc, section.end)
    moved, anchors = _as_written_in(draft, doc, target, [(section.start, end)])
    target = _with_section(target, moved, section, moved.lines[section.start : end])
    if pointer and not is_promoted(section.title):
        left = edits.insert(doc.spliced(section.body, end, []), section.body, [f"- {pointer}"])
    else:
        left = edits.remove(doc, [(section.start, end)])
        left = edits.add_apart(left, [f"- {pointer}"]) if pointer else left
    _put_both(draft, left, labels.with_definitions_from(target, moved), anchors)


def move_facts(draft: Draft, path: str, refs: Sequence[Ref], to: str, pointer: str = "") -> None:
    """Move facts to another entry, whole and with their context. A `pointer` stays behind."""
    doc, target = draft.document(path), draft.document(to)
    statements = _outermost([statement_of(doc, find_fact(doc, ref)) for ref in refs])
    spans = [(one.extent.start, one.extent.stop) for one in statements]
    moved, anchors = _as_written_in(draft, doc, target, spans)
    for statement in statements:
        target = _with_fact(draft.before, target, moved, statement)
    if pointer:
        assert statements[0].fact is not None
        left = _with_pointer(doc, spans, statements[0].fact, pointer)
    else:
        left = edits.remove(doc, spans)
    _put_both(draft, left, labels.with_definitions_from(target, moved), anchors)


def _with_fact(view: View, target: Document, moved: Document, original: Statement) -> Document:
    """Add a fact as it reads in `moved`, which has the rows of the entry that it comes from."""
    fact = original.fact
    assert fact is not None
    statement = statement_at(moved, original.rows.start) or original
    context, lines = context_of(moved, statement), own_lines(moved, statement)
    marker = marker_lines(moved.lines, statement.rows.start)
    if original.is_past:
        context = [one for one in context if one.text.lower() != "history"]
        lines = as_one_fact(lines, context)
    elif fact.block.kind == "paragraph" and statement.extent != statement.rows:
        whole = moved.lines[statement.extent.start : statement.extent.stop]
        return place_under(target, lines if fact.lead else whole, context)
    elif context:
        return place_under(target, [*marker, *lines], context)
    return view.layout.facts.add_moved(view, target, fact, [*marker, *lines])


def _put_both(draft: Draft, left: Document, target: Document, anchors: dict[str, Anchor]) -> None:
    """Write the entry that text has left and the one that took it, and mend the links to it."""
    doc = draft.document(left.path)
    draft.put(target)
    draft.put(labels.without_unused_definitions(labels.with_definitions_from(left, doc), doc))
    follow_anchors(draft, left.path, anchors)


def _outermost(statements: list[Statement]) -> list[Statement]:
    """Those that do not go along with another of them, in their order."""
    outer: list[Statement] = []
    for statement in sorted(statements, key=lambda statement: statement.line):
        if not outer or statement.rows.start >= outer[-1].extent.stop:
            outer.append(statement)
    return outer


def _as_written_in(
    draft: Draft, doc: Document, target: Document, spans: list[Span]
) -> tuple[Document, dict[str, Anchor]]:
    """Return `doc`, row for row, as it must read in `target`; and the anchors that move there."""
    rows = {row for start, end in spans for row in range(start, end)}
    moved = draft.layout.document(target.path, doc.data)
    moved = labels.with_distinct_labels(relinked(moved, doc.path, draft.before, draft, {}), target)
    ids = {id for id, row, _ in labels.block_ids(doc) if row in rows}
    taken = {id for id, _, _ in labels.block_ids(target)}
    moved, names = labels.with_new_block_ids(moved, ids & taken, target)
    anchors = {anchor_key(id): Anchor(target.path, names.get(id, "")) for id in ids}
    # Of two headings of one name, a link leads to the first.
    starts = {anchor_key(section.title): section.start for section in reversed(doc.sections)}
    anchors |= {key: Anchor(target.path) for key, start in starts.items() if key and start in rows}
    return with_local_anchors(draft, moved, doc.path, anchors), anchors


def _find_section(doc: Document, title: str, line: int | None) -> Section | None:
    found = [s for s in doc.sections if s.named(title) and s != doc.heading]
    if len(found) > 1 and line is None:
        listed = [f"{section.start + 1}: {section.title}" for section in found]
        raise Ambiguous(f"Several sections are called “{title}”:", listed, "Add --line N.")
    return min(found, key=lambda section: abs(section.start + 1 - (line or 0)), default=None)


def _with_section(doc: Document, source: Document, section: Section, lines: list[str]) -> Document:
    body = "\n".join(lines[section.body - section.start :]).strip("\n").split("\n")
    if not body[0]:
        raise MemtendError(f"The section “{section.title}” is empty.")
    heading = statement_at(source, section.start)
    if heading and (context := context_of(source, heading)):
        return place_under(doc, lines, context)
    if doc.section(section.title) or (doc.sections and section.level > 2):
        # Added at the end, a deeper heading would fall under the last one there.
        return pool_body(doc, doc.with_text("\n".join([f"## {section.title}", *body, ""])))
    return edits.append(doc, lines)


def _with_pointer(doc: Document, spans: list[Span], first: Fact, pointer: str) -> Document:
    """Remove the facts, and leave a pointer where the first was, unless the entry has one."""
    left = edits.remove(doc, spans)
    if f"- {pointer}" in left.lines:
        return left
    is_agents_place = is_promoted(first.section) or marker_lines(doc.lines, first.block.start)
    if first.block.kind == "row" or is_agents_place:  # A table has no place for it either.
        return edits.add_apart(left, [f"- {pointer}"])
    (start, end), rest = spans[0], spans[1:]
    left = edits.remove(doc, rest)
    return left.spliced(
        start, end, _pointer_lines(first, left.lines[start], left.lines[end:], pointer)
    )


def _pointer_lines(fact: Fact, line: str, below: list[str], pointer: str) -> list[str]:
    """Write a pointer in the place of a fact that opens with `line`."""
    quote = quote_marks(line)
    if marker := ITEM.match(line, len(quote)):  # The same marker keeps a numbered list whole.
        return [line[: marker.end()] + pointer]
    indent = quote or (margin(line) if fact.block.level else "")
    following = next((unquoted(one) for one in below if unquoted(one).strip()), "")
    # A list item would take in indented lines, and text straight under it.
    bullet = "" if len(margin(following)) > len(margin(unquoted(indent))) else "- "
    runs_on = below and unquoted(below[0]).strip() and not ITEM.match(following)
    lines = [indent + bullet + pointer]
    return [*lines, quote.rstrip()] if runs_on else lines
