"""Correcting the words that a Ref means: in a fact, a heading, a description or an index row."""

import re
from collections import defaultdict
from collections.abc import Sequence

from memtend.core.draft import Draft
from memtend.core.errors import Clash, MemtendError
from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.plan import Correction, Plan
from memtend.core.text import edits
from memtend.core.text.blocks import ITEM, cells
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import reworded, with_note
from memtend.core.text.facts import Fact
from memtend.core.text.names import counted, one_line
from memtend.core.text.quotes import Quoted, find_quotes
from memtend.core.text.ref import Ref, quoted_span, ref_to, require
from memtend.core.text.statements import Statement
from memtend.core.view import View

_NO_WORDS_LEFT = re.compile(r"[\s>#]*(?:[-*+•]|\d+[.)])?\s*(?:\[.\])?[\s|.*_]*")
_ONLY_A_LABEL = re.compile(r"\*\*[^*]{1,40}:\*\*")
_BARE_PIPE = re.compile(r"(?<!\\)\|")


class Overlap(Clash):
    """Two corrections of the same words."""


def correct(view: View, corrections: Sequence[Correction]) -> Plan:
    """Make corrections that end a belief. What was once true may be kept as History."""
    draft = Draft(view)
    for made in write_corrections(draft, corrections):
        draft.note_ending(made.ref, made.text)
    paths = list(dict.fromkeys(correction.ref.path for correction in corrections))
    verb = "Correct" if any(correction.text for correction in corrections) else "Remove"
    what = "a statement" if len(corrections) == 1 else f"{len(corrections)} statements"
    plan = draft.plan(f"{verb} {what} in {' and '.join(paths[:3])}")
    return plan._replace(corrections=tuple(corrections))


def write_corrections(
    draft: Draft, corrections: Sequence[Correction], *, history: bool | None = None
) -> list[Correction]:
    """Write corrections, and return each as one of its whole statement.

    Raises Clash, before anything is written, if a statement is not as it was judged.
    """
    by_statement: dict[Statement, list[Correction]] = defaultdict(list)
    for correction in corrections:
        doc = draft.document(correction.ref.path)
        by_statement[require(doc, correction.ref)].append(correction)
    joined = []
    # From the last to the first, so that all that a statement stands under is still as it was.
    for statement in sorted(by_statement, key=lambda statement: -statement.line):
        joined.append(_as_one(draft.document(statement.path), statement, by_statement[statement]))
    made = []
    for ref, text, was_true in joined:
        style = draft.layout.facts_of(ref.path).keeping_history(history) if was_true else None
        made.append(_write(draft, ref._replace(members=""), text, style))
    return made


def write_doubts(draft: Draft, refs: Sequence[Ref]) -> None:
    """Mark words as doubted: the facts that hold them, or else the words themselves."""
    note, others = f"stale {draft.today}", []
    for ref in refs:
        doc = draft.document(ref.path)
        statement = require(doc, ref._replace(members=""))
        span = quoted_span(doc, statement, ref)
        facts = _facts_in(doc, span.rows if span else statement.rows)
        for fact in reversed(facts):
            lines = with_note(doc, fact, note, ("stale",))
            doc = doc.spliced(fact.block.start, fact.block.end, lines)
        draft.put(doc)
        if not facts:
            others.append(Correction(ref._replace(members=""), f"{ref.words.rstrip()} ({note})"))
    write_corrections(draft, others)


def warn_of_lost_list(draft: Draft, doc: Document, statement: Statement) -> None:
    if statement.leads_list:
        lines = sum(bool(doc.lines[row].strip()) for row in statement.extent[len(statement.rows) :])
        draft.warnings.append(f"It leads in a list of {counted(lines, 'line')}, which goes too.")


def _as_one(doc: Document, statement: Statement, corrections: list[Correction]) -> Correction:
    """Join the corrections of one statement: after the first, the others would have lapsed."""
    corrections = list(dict.fromkeys(corrections))
    if len(corrections) == 1:
        return corrections[0]
    overlap = Overlap(f"Two corrections of {doc.path} overlap.", "Nothing was changed.")
    spans = []
    for ref, text, _ in corrections:
        span = quoted_span(doc, statement, ref)
        if span is None:
            raise overlap
        spans.append((span.start, span.end, _as_cell(statement, ref.words, text)))
    spans.sort()
    first, last = spans[0][0], spans[-1][1]
    old = "\n".join(doc.lines)[first:last]
    new, limit = old, last
    for start, end, text in reversed(spans):
        if end > limit:
            raise overlap
        new, limit = _put(new[: start - first], text, new[end - first :]), start
    was_true = any(correction.was_true for correction in corrections)
    return Correction(corrections[0].ref._replace(quote=old, nth=0), new, was_true)


def _write(draft: Draft, ref: Ref, text: str, style: FactStyle | None) -> Correction:
    doc = draft.document(ref.path)
    statement = require(doc, ref)
    ref, text = _without_bullet(statement, ref, text)
    span = quoted_span(doc, statement, ref)
    is_inside = span is None or span.rows.stop <= statement.rows.stop
    new = corrected_text(statement.text, ref, text) if is_inside else None
    if new is not None and statement.kind == "field" and isinstance(doc.value(statement.name), str):
        changed = edits.set_field(doc, statement.name, new or None)
    elif new is not None and statement.fact:
        changed = _in_fact(
            draft, doc, statement, span, _as_cell(statement, ref.words, text), new, style
        )
    elif new == "" and statement.kind == "heading":
        changed = edits.remove(doc, [(statement.extent.start, statement.extent.stop)])
        draft.warnings.append("It is a heading, so all that stands under it goes too.")
    elif span is None:
        raise Overlap(f"Those words of {doc.path} have changed.", "Nothing was changed.")
    else:
        changed = _spliced(doc, span, text)
        for fact in _facts_in(doc, span.rows):
            changed = style.with_history(draft, changed, doc, fact) if style else changed
    has_lost_frontmatter = doc.front.end and not changed.front.end
    if has_lost_frontmatter or len(changed.front.problems) > len(doc.front.problems):
        raise MemtendError(
            f"That would break the frontmatter of {doc.path}.", "Quote only a value."
        )
    draft.put(changed)
    return Correction(ref, text) if new is None else Correction(ref_to(doc, statement), new)


def _without_bullet(statement: Statement, ref: Ref, text: str) -> tuple[Ref, str]:
    """A quote of one item may begin with its bullet. It still means that item's words."""
    bullet = ITEM.match(ref.quote)
    if not bullet or "\n" in text.strip() or (text.strip() and not text.startswith(bullet[0])):
        return ref, text
    words = ref.quote[bullet.end() :]
    if not statement.fact or not words or one_line(words) not in one_line(statement.text):
        return ref, text
    return ref._replace(quote=words, nth=0), text[bullet.end() :]


def corrected_text(old: str, ref: Ref, text: str) -> str | None:
    """A statement's `old` words after the change. None if the quote holds more, such as a date."""
    if not ref.quote:
        return text.strip()
    found = find_quotes(old, ref.quote) or find_quotes(old, one_line(ref.quote))
    if len(found) <= ref.nth:
        return None
    start, end, _ = found[ref.nth]
    return _put(old[:start], text, old[end:]).strip()


def _in_fact(
    draft: Draft,
    doc: Document,
    statement: Statement,
    span: Quoted | None,
    text: str,
    new: str,
    style: FactStyle | None,
) -> Document:
    """Change one fact. `text` takes the place of `span`, and then the whole fact says `new`."""
    fact = statement.fact
    assert fact is not None
    if _NO_WORDS_LEFT.fullmatch(new) or (not text and _ONLY_A_LABEL.fullmatch(new)):
        warn_of_lost_list(draft, doc, statement)
        if style:
            return style.retire(draft, doc, fact)
        return draft.layout.facts_of(doc.path).remove(doc, fact)
    if style and fact.date:  # The new fact is of today.
        return style.replace(draft, doc, fact, style.changed_lines(draft, doc, fact, new, "stated"))
    if span and (text != new or fact.block.kind not in ("row", "code")):  # It keeps the wrapping.
        changed = _spliced(doc, span, text)
    else:
        lines = reworded(doc, fact, new, fact.date, fact.source)
        changed = doc.spliced(fact.block.start, fact.block.end, lines)
    return style.with_history(draft, changed, doc, fact) if style else changed


def _as_cell(statement: Statement, quote: str, text: str) -> str:
    """Within one cell of a table, a pipe or a line break would start another cell or row."""
    is_row = statement.fact is not None and statement.fact.block.kind == "row"
    if not is_row or len(cells(f"| {quote} |")) > 1:
        return text
    return _BARE_PIPE.sub(r"\\|", text.replace("\n", " "))


def _facts_in(doc: Document, rows: range) -> list[Fact]:
    return [one for one in doc.facts if one.block.start < rows.stop and rows.start < one.block.end]


def _spliced(doc: Document, span: Quoted, text: str) -> Document:
    whole = "\n".join(doc.lines)
    before = whole[: span.start].rpartition("\n")[2]
    after = whole[span.end :].partition("\n")[0]
    if not text.strip() and _NO_WORDS_LEFT.fullmatch(before + after):
        return edits.remove(doc, [(span.rows.start, span.rows.stop)])
    lines = _put(before, text.replace("\r", "").strip("\n"), after).split("\n")
    return doc.spliced(span.rows.start, span.rows.stop, lines)


def _put(before: str, text: str, after: str) -> str:
    """Put a text between two others. If it is empty, close the gap, and drop a dash before it."""
    if text.strip():
        return before + text + after
    if not after.strip():
        return before.rstrip() if before.rstrip().endswith("**") else before.rstrip(" —–:;,-")
    if before.endswith(" ") or not before:
        after = after.lstrip(" ")
    return before.rstrip(" ") + after if after[0] in ".,;:!?)" else before + after
