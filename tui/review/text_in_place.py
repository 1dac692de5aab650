"""The text that a Finding is about, shown where it stands in its entry."""

from rich.text import Text

from memtend.core.finding import Finding
from memtend.core.rules import rule_of
from memtend.core.text.carrying import in_words
from memtend.core.text.document import Document
from memtend.core.text.ref import Ref, locate
from memtend.core.text.statements import Statement
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.masking import mask_secrets
from memtend.tui.prose import prose
from memtend.tui.rows import Half

_MOST_FACTS = 6
_MOST_BESIDE_QUOTE = 600  # Characters. Of a longer statement, only the words in question are shown.


def text_in_place(view: View, finding: Finding, around: int) -> list[Line]:
    if is_side_by_side(finding):
        first, second = (_card(view, ref) for ref in finding.refs)
        return [(Half.of(first), second), BLANK]
    ref = finding.refs[0]
    doc = view.optional_document(ref.path) if ref.kind != "place" else None
    if doc is None:
        return []
    statement = locate(doc, ref)
    if statement is None:
        return [("", _card(view, ref)), BLANK]
    return [*_surroundings(doc, statement, ref, around), BLANK]


def whole_texts(view: View, finding: Finding) -> list[Line]:
    """The entry that a finding is about, or its two entries or statements side by side."""
    first, *others = finding.refs
    if others and (others[0].kind == "entry") == (first.kind == "entry"):
        return [(Half.of(_card(view, first)), _card(view, others[0])), BLANK]
    return [("", _card(view, first)), BLANK]


def is_side_by_side(finding: Finding) -> bool:
    return rule_of(finding.rule).is_pair and len(finding.refs) == 2


def place_of(view: View, path: str, line: int | None) -> str:
    return f"{view.name_of(path)}:{line}" if line else view.name_of(path)


def _stamp(statement: Statement | None, ref: Ref) -> str:
    """When and how the fact came to be known, and why it is asked about."""
    parts = []
    if fact := statement.fact if statement else None:
        confidence = fact.notes.get("confidence")
        parts = [fact.date, fact.source, confidence and f"confidence {confidence}"]
    return " · ".join(filter(None, [*parts, ref.note]))


def _surroundings(doc: Document, statement: Statement, ref: Ref, around: int) -> list[Line]:
    """The statement, whole and marked, below its context and between its neighbours."""
    mark = safe_text("▌ ", "warning")

    def rendered(text: str, style: str = "") -> Text:
        return prose(mask_secrets(text, doc), style)

    def neighbour(other: Statement) -> Line:
        """One dim line, so that the statement stands out and the evidence stays in view."""
        text = safe_text(rendered(other.text).plain, "muted")
        text.no_wrap = True
        return "  ", text

    facts = [one for one in doc.statements if one.fact]
    if statement.kind == "field":
        field = rendered(f"{statement.name}: {statement.text}")
        title = rendered(doc.title, "heading")
        return [("  ", title), (mark, field), *map(neighbour, facts[: around + 1])]
    lines: list[Line] = [("  ", rendered(one.text, "heading")) for one in statement.headings[-1:]]
    if not lines and doc.heading and statement.kind != "title":
        lines.append(("  ", rendered(doc.title, "heading")))
    lines += [("  ", rendered(one.text)) for one in statement.lead_ins]
    siblings = [one for one in facts if one.parent is statement.parent]
    above = [one for one in siblings if one.line < statement.line]
    lines += map(neighbour, above[-around:] if around else [])
    is_code = statement.fact is not None and statement.fact.block.kind == "code"
    is_long = is_code or len(statement.text) > len(ref.words) + _MOST_BESIDE_QUOTE
    lines.append((mark, rendered(ref.words if is_long else statement.text)))
    members = [one for one in facts if one is not statement and one.rows.start in statement.extent]
    if statement.leads_list:
        lines += [(join_text(mark, "  "), rendered(one.text)) for one in members]
    if stamp := _stamp(statement, ref):
        lines.append((safe_text("  └ ", "muted"), safe_text(stamp, "muted")))
    below = [one for one in siblings if one.line > statement.line]
    if members and not statement.leads_list:
        return [*lines, *map(neighbour, members[: max(around, _MOST_FACTS)])]
    return [*lines, *map(neighbour, below[:around])]


def _card(view: View, ref: Ref) -> Text:
    doc = view.optional_document(ref.path)
    statement = locate(doc, ref) if doc else None
    place = place_of(view, ref.path, ref.line)
    about = safe_text(" · ".join(filter(None, [place, _stamp(statement, ref)])), "muted")
    lines = [about]
    if ref.is_statement:
        said = in_words(doc, statement, ref.words) if doc and statement else ref.words
        lines = [prose(mask_secrets(said, doc), length=600), about]
    elif doc:
        facts = [one for one in doc.facts if one.state != "superseded"][:_MOST_FACTS]
        listed = (prose(f"• {mask_secrets(one.text, doc)}", length=160) for one in facts)
        lines = [prose(doc.title, "heading"), about, *listed]
    return Text("\n").join(lines)
