"""The text that a Finding is about, shown where it stands in its entry."""

from rich.text import Text

from memtend.core.finding import Finding
from memtend.core.rules import rule_of
from memtend.core.text.carrying import in_words
from memtend.core.text.document import Document
from memtend.core.text.names import place
from memtend.core.text.ref import Ref, locate
from memtend.core.text.statements import Statement
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.masking import mask_secrets
from memtend.tui.prose import prose
from memtend.tui.rows import Half

_MOST_FACTS, _MOST_AROUND, _CODE_AROUND = 12, 12, 4
_LONGEST = 5000  # Characters.


def text_in_place(view: View, finding: Finding) -> list[Line]:
    if is_side_by_side(finding):
        return whole_texts(view, finding)
    ref = finding.refs[0]
    doc = view.optional_document(ref.path) if ref.kind != "place" else None
    if doc is None:
        return []
    statement = locate(doc, ref)
    if statement is None:
        return [("", _card(view, ref)), BLANK]
    return [*_in_context(doc, statement, ref), BLANK]


def more_of_entry(view: View, finding: Finding) -> list[Line]:
    """What stands around the statement, each fact whole, for the room that the evidence leaves."""
    ref = finding.refs[0]
    doc = view.optional_document(ref.path) if ref.is_statement else None
    has_bearing = not is_side_by_side(finding) and rule_of(finding.rule).harm != "secret"
    statement = locate(doc, ref) if doc and has_bearing else None
    if doc is None or statement is None:
        return []
    shown = statement.extent if statement.fact else statement.rows
    others = [one for one in doc.statements if not (one.is_past or one.rows.start in shown)]
    others = [one for one in others if one.fact and one.fact.block.kind != "code"]
    nearest = sorted(others, key=lambda one: abs(one.line - statement.line))[:_MOST_AROUND]
    lines: list[Line] = [
        (safe_text("• ", "muted"), _rendered(doc, one.text, "muted"))
        for one in sorted(nearest, key=lambda one: one.line)
    ]
    return [("", safe_text("Around it", "heading")), *lines] if lines else []


def whole_texts(view: View, finding: Finding) -> list[Line]:
    """The entry that a finding is about, or its two entries or statements side by side."""
    first, *others = finding.refs
    if others and (others[0].kind == "entry") == (first.kind == "entry"):
        return [(Half.of(_card(view, first)), _card(view, others[0])), BLANK]
    return [("", _card(view, first)), BLANK]


def is_side_by_side(finding: Finding) -> bool:
    return rule_of(finding.rule).is_pair and len(finding.refs) == 2


def _stamp(statement: Statement | None, ref: Ref) -> str:
    """When and how the fact came to be known, and why it is asked about."""
    parts = []
    if fact := statement.fact if statement else None:
        confidence = fact.notes.get("confidence")
        parts = [fact.date, fact.source, confidence and f"confidence {confidence}"]
    return " · ".join(filter(None, [*parts, ref.note]))


def _rendered(doc: Document, text: str, style: str = "") -> Text:
    return prose(mask_secrets(text, doc), style, _LONGEST)


def _in_context(doc: Document, statement: Statement, ref: Ref) -> list[Line]:
    """The statement, whole and marked, below its heading and its lead-ins."""
    mark = safe_text("▌ ", "warning")
    above = [one.text for one in statement.headings[-1:]]
    if not above and (statement.kind == "field" or (doc.heading and statement.kind != "title")):
        above = [doc.title]
    lines: list[Line] = [("  ", _rendered(doc, text, "heading")) for text in above]
    lines += [("  ", _rendered(doc, one.text)) for one in statement.lead_ins]
    if statement.fact and statement.fact.block.kind == "code":
        lines += [(mark, line) for line in _code_around(doc, statement.text, ref.quote)]
    else:
        name = f"{statement.name}: " if statement.kind == "field" else ""
        text = _rendered(doc, name + statement.text)
        if ref.quote:
            text.highlight_words([_rendered(doc, ref.quote).plain or ref.quote], "match")
        lines.append((mark, text))
    members = [one for one in doc.statements if one.fact and one.rows.start in statement.extent]
    if statement.fact:  # What is nested under it goes wherever it goes.
        lead = join_text(mark, "  ")
        lines += [(lead, _rendered(doc, one.text)) for one in members if one is not statement]
    if stamp := _stamp(statement, ref):
        lines.append((safe_text("  └ ", "muted"), safe_text(stamp, "muted")))
    return lines


def _code_around(doc: Document, code: str, quote: str) -> list[Text]:
    lines = mask_secrets(code, doc).expandtabs(4).split("\n")
    at = code.count("\n", 0, max(code.find(quote), 0))
    first = max(at - _CODE_AROUND, 0)
    return [
        safe_text(line, "code" if row == at or not quote else "muted")
        for row, line in enumerate(lines[first : first + 2 * _CODE_AROUND + 1], first)
    ]


def _card(view: View, ref: Ref) -> Text:
    doc = view.optional_document(ref.path)
    statement = locate(doc, ref) if doc else None
    where = place(view.name_of(ref.path), ref.line)
    about = safe_text(" · ".join(filter(None, [where, _stamp(statement, ref)])), "muted")
    lines = [about]
    if ref.is_statement:
        said = in_words(doc, statement, ref.words) if doc and statement else ref.words
        lines = [prose(mask_secrets(said, doc), length=600), about]
    elif doc:
        facts = [one for one in doc.facts if one.state != "superseded"][:_MOST_FACTS]
        listed = (prose(f"• {mask_secrets(one.text, doc)}", length=400) for one in facts)
        lines = [prose(doc.title, "heading"), about, *listed]
    return Text("\n").join(lines)
