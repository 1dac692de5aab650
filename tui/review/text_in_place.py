"""The text that a Finding is about, shown where it stands in its entry."""

from rich.text import Text

from memtend.core.actions.corrections import find_spot
from memtend.core.errors import MemtendError
from memtend.core.finding import Evidence, Finding
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.secrets import secret_values
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line
from memtend.tui.drawing import mask_secrets, safe_text
from memtend.tui.prose import prose
from memtend.tui.rows import Half

_MOST_FACTS = 6


def text_in_place(view: View, finding: Finding, around: int) -> list[Line]:
    evidence = finding.evidence
    if len(evidence) == 2:
        first, second = (_card(view, one) for one in evidence)
        return [(Half.of(first), second), BLANK]
    if len(evidence) == 1:
        doc = view.optional_document(evidence[0].path)
        if doc and (lines := _surroundings(doc, evidence[0], around)):
            return [*lines, BLANK]
    return [line for one in evidence for line in (("", _card(view, one)), BLANK)]


def place_of(view: View, path: str, line: int | None) -> str:
    return f"{view.name_of(path)}:{line}" if line else view.name_of(path)


def _stamp(evidence: Evidence) -> str:
    """When and how the fact came to be known, and why it is asked about."""
    fact = evidence.fact
    confidence = fact and "confidence" in fact.notes and f"confidence {fact.notes['confidence']}"
    parts = (fact.date, fact.source, confidence) if fact else ()
    return " · ".join(part for part in (*parts, evidence.note) if part)


def _surroundings(doc: Document, evidence: Evidence, around: int) -> list[Line]:
    """The statement, marked, under its heading and between its neighbours."""
    known, mark = secret_values(doc.text), safe_text("▌ ", "warning")

    def rendered(text: str, style: str = "") -> Text:
        return prose(mask_secrets(text, known), style)

    def neighbour(fact: Fact) -> Line:
        """One dim line, so that the statement stands out and the evidence stays in view."""
        text = safe_text(rendered(fact.text).plain, "muted")
        text.no_wrap = True
        return "  ", text

    if evidence.quote:
        try:
            spot = find_spot(doc, evidence.quote, evidence.line)
        except MemtendError:
            return []
        if spot.field:
            field = rendered(f"{spot.field}: {doc.field(spot.field)}")
            opening = map(neighbour, doc.facts[: around + 1])
            return [("  ", rendered(doc.title, "heading")), (mark, field), *opening]
        row = spot.rows.start
    elif fact := find_fact(doc, evidence):
        row = fact.block.start
    else:
        return []
    own = next((fact for fact in doc.facts if fact.block.start <= row < fact.block.end), None)
    section = max((s for s in doc.sections if s.start <= row), key=lambda s: s.start, default=None)
    near = [f for f in doc.facts if not section or section.start < f.block.start < section.end]
    lines: list[Line] = []
    if section:
        lines.append(("  " if own else mark, rendered(section.title, "heading")))
    lines += map(neighbour, [fact for fact in near if fact.block.end <= row][-around:])
    if own:
        is_long = own.block.kind == "code" or len(own.text) > len(evidence.quote) + 200
        lines.append((mark, rendered(evidence.quote if evidence.quote and is_long else own.text)))
    if stamp := _stamp(evidence):
        lines.append((safe_text("  └ ", "muted"), safe_text(stamp, "muted")))
    below = [fact for fact in near if fact.block.start > row]
    lines += map(neighbour, below[: around if own else around + 2])
    return lines


def find_fact(doc: Document, evidence: Evidence) -> Fact | None:
    """The evidence's fact as it stands now: earlier decisions may have moved it."""
    if (old := evidence.fact) is None:
        return None
    same = (fact for fact in doc.facts if fact.identity == old.identity)
    return min(same, key=lambda fact: abs(fact.line - old.line), default=None)


def _card(view: View, evidence: Evidence) -> Text:
    fact, doc = evidence.fact, view.optional_document(evidence.path)
    known = secret_values(doc.text) if doc else []
    place = place_of(view, evidence.path, evidence.line or (fact.line if fact else None))
    about = safe_text(" · ".join(filter(None, [place, _stamp(evidence)])), "muted")
    lines = [about]
    if fact or evidence.quote:
        said = fact.text if fact else evidence.quote
        lines = [prose(mask_secrets(said, known), length=600), about]
    elif doc:
        facts = [one for one in doc.facts if one.state != "superseded"][:_MOST_FACTS]
        listed = (prose(f"• {mask_secrets(one.text, known)}", length=160) for one in facts)
        lines = [prose(doc.title, "heading"), about, *listed]
    return Text("\n").join(lines)
