"""Correcting quoted words wherever they stand: in a fact, heading, description or index row."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from memtend.core.draft import Draft
from memtend.core.errors import Clash, MemtendError
from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.plan import Correction, Plan
from memtend.core.text import edits
from memtend.core.text.blocks import ITEM
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import reworded, with_note
from memtend.core.text.facts import Fact
from memtend.core.text.names import one_line
from memtend.core.text.quotes import Quoted, find_quotes, nearest
from memtend.core.view import View

_NO_WORDS_LEFT = re.compile(r"[\s>#]*(?:[-*+•]|\d+[.)])?\s*(?:\[.\])?[\s|.*_]*")


class Spot(NamedTuple):
    """One place of a quote in a file."""

    rows: range
    raw: Quoted | None  # None if only the parsed text has it, as with an escape in YAML.
    fact: Fact | None = None  # The one fact whose words hold all of it.
    field: str = ""  # The field whose value does.

    @property
    def line(self) -> int:
        return self.rows.start + 1


def find_spots(doc: Document, quote: str) -> list[Spot]:
    """Find where a file says these words. What is already superseded does not count."""
    words = one_line(quote)
    if not words:
        return []
    fields = [
        (name, range(start, end))
        for name, value, start, end in doc.fields
        if words in one_line(value)
    ]
    fields = [(name, rows) for name, rows in fields if isinstance(doc.value(name), str)]
    facts = [(f, range(f.block.start, f.block.end)) for f in doc.facts if words in one_line(f.text)]
    past = {row for f in doc.facts if f.state == "superseded" for row in range(*f.block[1:3])}
    spots = []
    for raw in find_quotes("\n".join(doc.lines), quote):
        fact = next((fact for fact, rows in facts if _is_within(raw.rows, rows)), None)
        field = next((name for name, rows in fields if _is_within(raw.rows, rows)), "")
        spots.append(Spot(raw.rows, raw, fact, field))
    if not spots:
        spots += [Spot(rows, None, field=name) for name, rows in fields]
        spots += [Spot(rows, None, fact) for fact, rows in facts]
    return [spot for spot in spots if spot.rows.start not in past]


def still_says(doc: Document, quote: str) -> bool:
    """Whether a file has these words, and they have not been struck through."""
    return len(find_spots(doc, quote)) > len(find_spots(doc, f"~~{quote}~~"))


def find_spot(doc: Document, quote: str, line: int | None) -> Spot:
    """Find the words on or nearest to a line. Raises Clash if the file no longer has them."""
    spots = find_spots(doc, quote)
    if not spots:
        raise Clash(f"Someone else has changed those words in {doc.path}.", "Nothing was changed.")
    return min(spots, key=lambda spot: min(abs(row + 1 - (line or 1)) for row in spot.rows))


def correct(view: View, corrections: Sequence[Correction], *, was_true: bool = True) -> Plan:
    """Make corrections that end a belief. What was once true may be kept as History."""
    draft = Draft(view)
    style = view.layout.facts.for_corrections() if was_true else None
    for correction in from_last_to_first(corrections):
        statement = write_correction(draft, correction, style)
        draft.note_ending(*statement)
    paths = list(dict.fromkeys(correction.path for correction in corrections))
    verb = "Correct" if any(correction.text for correction in corrections) else "Remove"
    return draft.plan(f"{verb} a statement in {' and '.join(paths[:3])}")


def from_last_to_first(corrections: Sequence[Correction]) -> list[Correction]:
    """In this order, no correction moves the lines of those still to come."""
    return sorted(corrections, key=lambda correction: -(correction.line or 0))


def write_correction(draft: Draft, correction: Correction, style: FactStyle | None) -> Correction:
    """Write one correction, and return it as one of the whole statement that it touched.

    With a `style`, a fact is superseded in that style. Without one, only the quote changes.
    """
    doc = draft.document(correction.path)
    path, quote, text, line = _without_bullet(doc, correction)
    spot = find_spot(doc, quote, line)
    style = None if path in draft.instructions else style
    if spot.field:
        old = doc.field(spot.field)
        new = _replaced(old, quote, text)
        changed = edits.set_field(doc, spot.field, new or None)
    elif spot.fact:
        old = spot.fact.text
        new = _replaced(old, quote, text, spot.line - spot.fact.line)
        changed = _in_fact(draft, doc, spot, Correction(path, quote, text), new, style)
    else:
        assert spot.raw is not None
        old, new, changed = quote, text, _spliced(doc, spot.raw, text)
        for fact in doc.facts if style else ():
            if style and fact.block.start < spot.rows.stop and spot.rows.start < fact.block.end:
                changed = style.with_history(draft, changed, doc, fact)
    if len(changed.front.problems) > len(doc.front.problems) or (
        doc.front.end and not changed.front.end
    ):
        raise MemtendError(f"That would break the frontmatter of {path}.", "Quote only a value.")
    draft.put(changed)
    return Correction(path, old, new, spot.line)


def _without_bullet(doc: Document, correction: Correction) -> Correction:
    """A quote of one item may begin with its bullet. It still means that item's words."""
    path, quote, text, line = correction
    bullet = ITEM.match(quote)
    if not bullet or "\n" in text.strip() or (text.strip() and not text.startswith(bullet[0])):
        return correction
    row, words = find_spot(doc, quote, line).rows.start, quote[bullet.end() :]
    if not any(spot.fact and spot.fact.block.start == row for spot in find_spots(doc, words)):
        return correction
    return Correction(path, words, text[bullet.end() :], row + 1)


def write_doubt(draft: Draft, path: str, quote: str, line: int | None) -> None:
    """Mark quoted words as doubted: their statements, or else the words themselves."""
    doc, note = draft.document(path), f"stale {draft.today}"
    spot = find_spot(doc, quote, line)
    facts = [
        f for f in doc.facts if f.block.start < spot.rows.stop and spot.rows.start < f.block.end
    ]
    for fact in reversed(facts):
        lines = with_note(doc, fact, note, ("stale",))
        doc = doc.spliced(fact.block.start, fact.block.end, lines)
    draft.put(doc)
    if not facts:
        write_correction(draft, Correction(path, quote, f"{quote.rstrip()} ({note})", line), None)


def remove_section(view: View, path: str, title: str, line: int) -> Plan:
    """Remove a heading with all that stands under it."""
    draft, doc = Draft(view), view.document(path)
    row = find_spot(doc, title, line).rows.start
    section = next((section for section in doc.sections if section.start == row), None)
    if section is None:
        raise Clash(f"Someone else has changed that heading in {path}.", "Nothing was changed.")
    draft.put(edits.remove(doc, [(section.start, edits.content_end(doc, section.end))]))
    draft.note_ending(path, title, "", line)
    return draft.plan(f"Remove a section of {path}")


def _in_fact(
    view: View, doc: Document, spot: Spot, correction: Correction, new: str, style: FactStyle | None
) -> Document:
    fact, facts = spot.fact, view.layout.facts_of(doc.path)
    assert fact is not None
    if _NO_WORDS_LEFT.fullmatch(new) or re.fullmatch(r"\*\*[^*]{1,40}:\*\*", new):
        return style.retire(view, doc, fact) if style else facts.remove(doc, fact)
    if style and fact.date:  # The new fact is of today.
        return style.replace(view, doc, fact, style.changed_lines(view, doc, fact, new, "stated"))
    if spot.raw:  # This keeps the wrapping.
        changed = _spliced(doc, spot.raw, correction.text)
    else:
        lines = reworded(doc, fact, new, fact.date, fact.source)
        changed = doc.spliced(fact.block.start, fact.block.end, lines)
    return style.with_history(view, changed, doc, fact) if style else changed


def _spliced(doc: Document, raw: Quoted, text: str) -> Document:
    whole = "\n".join(doc.lines)
    before = whole[: raw.start].rpartition("\n")[2]
    after = whole[raw.end :].partition("\n")[0]
    if not text.strip():
        if _NO_WORDS_LEFT.fullmatch(before + after):
            return edits.remove(doc, [(raw.rows.start, raw.rows.stop)])
        lines = [_joined(before, after)]
    else:
        lines = f"{before}{text.replace(chr(13), '').strip(chr(10))}{after}".split("\n")
    return doc.spliced(raw.rows.start, raw.rows.stop, lines)


def _replaced(statement: str, quote: str, text: str, row: int = 0) -> str:
    found = find_quotes(statement, quote) or find_quotes(statement, one_line(quote))
    if not found:
        return text
    start, end, _ = nearest(found, row + 1)
    before, after = statement[:start], statement[end:]
    return (before + text + after if text.strip() else _joined(before, after)).strip()


def _joined(before: str, after: str) -> str:
    """Close the gap that removed words leave, and drop a dash that led up to them."""
    if not after.strip():
        return before.rstrip() if before.rstrip().endswith("**") else before.rstrip(" —–:;,-")
    if before.endswith(" ") or not before:
        after = after.lstrip(" ")
    return before.rstrip(" ") + after if after[0] in ".,;:!?)" else before + after


def _is_within(inner: range, outer: range) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop
