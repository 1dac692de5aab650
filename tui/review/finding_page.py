"""One Finding in full: its question, the text in its place, the evidence, and the choices."""

from collections.abc import Sequence

from rich.text import Text

from memtend.core.actions.corrections import find_spot
from memtend.core.audit.findings import PROPOSAL
from memtend.core.errors import MemtendError
from memtend.core.finding import Choice, Evidence, Excerpt, Finding
from memtend.core.plan import Plan
from memtend.core.text.document import Document
from memtend.core.text.index_rows import row_notes, rows_of
from memtend.core.text.names import counted, one_line
from memtend.core.text.secrets import secret_values
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line, diff_lines, text_lines
from memtend.tui.drawing import join_text, mask_secrets, safe_text
from memtend.tui.markdown import inline
from memtend.tui.review.lines_text import whole_text
from memtend.tui.rows import Half

_MOST_FACTS, _MOST_LISTED, _MOST_DIFFS = 6, 40, 20
_NEIGHBOUR_LENGTH = 150
# What a choice that asks for more can say of its effect beforehand.
_ASKS = {
    "entry": "",
    "new entry": "",
    "text": "",
    "file": "",
    "each": "",
    "lines": "",
    "scope": "",
    "rule": "choose a skill, and write the rule",
    "room": "tick the sections and rows that are to leave",
    "subject": "asks at the end",
}


def finding_lines(
    view: View, finding: Finding, choices: Sequence[Choice]
) -> tuple[list[Line], list[Line]]:
    """Return the lines that scroll, and those of the choices, which always stay in view."""
    plans = [_dry_run(view, choice) for choice in choices]
    is_shown = bool(plans) and (finding.suggests or finding.rule == PROPOSAL)
    plan = plans[0] if is_shown and isinstance(plans[0], Plan) else Plan("")
    changes = [finding.change] if finding.change else [c for c in plan.changes if not c.upkeep]
    diff = diff_lines((changes or plan.changes)[:_MOST_DIFFS])
    if finding.rule == PROPOSAL:  # The evidence comes first: the diff may be long.
        body = [*_head(finding), *_reasons(finding), *diff, *_summaries(view, finding, plan)]
    elif text := whole_text(view, finding):
        body = [*_head(finding), *_reasons(finding), *text]
    else:
        body = [*_head(finding), *_text_in_place(view, finding), *_reasons(finding), *diff]
    asked = text_lines(finding.question, "heading") if finding.question else []
    for i, (choice, planned) in enumerate(zip(choices, plans, strict=True)):
        asked.append(_choice(choice, planned, suggested=i == 0 and finding.suggests))
    if not (finding.suggests or finding.question):
        asked.append(("   ", safe_text("No suggestion: this one needs your judgement.", "warning")))
    return body, asked


def _head(finding: Finding) -> list[Line]:
    message, evidence = inline(finding.message[:2000]), finding.evidence
    message.style = "title"
    where = f"{finding.path}:{finding.line}" if finding.line else finding.path
    if len(evidence) == 2:
        where = ""
    elif _is_in_message(finding):
        where = _about(evidence[0])
    return [("", message), *(text_lines(where) if where else []), BLANK]


def _is_in_message(finding: Finding) -> bool:
    facts = [one.fact for one in finding.evidence]
    return len(facts) == 1 and facts[0] is not None and facts[0].text in finding.message


def _text_in_place(view: View, finding: Finding) -> list[Line]:
    evidence = finding.evidence
    if len(evidence) == 2:
        return [(Half.of(_card(view, evidence[0])), _card(view, evidence[1])), BLANK]
    if not evidence or _is_in_message(finding):
        return []
    doc = view.optional_document(evidence[0].path)
    if doc and evidence[0].quote:
        return [*_surroundings(doc, evidence[0]), BLANK]
    return [line for one in evidence for line in (("", _card(view, one)), BLANK)]


def _surroundings(doc: Document, evidence: Evidence) -> list[Line]:
    """The quoted statement, marked, under its heading and between its neighbours."""
    try:
        spot = find_spot(doc, evidence.quote, evidence.line)
    except MemtendError:
        return []
    known, row = secret_values(doc.text), spot.rows.start

    def rendered(text: str, style: str = "", length: int = 1200) -> Text:
        text = one_line(mask_secrets(text, known))
        drawn = inline(text if len(text) <= length else f"{text[:length]}…")
        drawn.style = style
        return drawn

    mark = safe_text("▌ ", "warning")
    if spot.field:
        return [
            ("  ", rendered(doc.title, "heading")),
            (mark, rendered(f"{spot.field}: {doc.field(spot.field)}")),
        ]
    own = next((fact for fact in doc.facts if fact.block.start <= row < fact.block.end), None)
    section = max((s for s in doc.sections if s.start <= row), key=lambda s: s.start, default=None)
    near = [f for f in doc.facts if not section or section.start < f.block.start < section.end]
    before = [fact for fact in near if fact.block.end <= row][-1:]
    after = [fact for fact in near if fact.block.start > row][: 1 if own else 3]
    lines: list[Line] = (
        [("  " if own else mark, rendered(section.title, "heading"))] if section else []
    )
    lines += [("  ", rendered(fact.text, "muted", _NEIGHBOUR_LENGTH)) for fact in before]
    if own:
        is_long = own.block.kind == "code" or len(own.text) > len(evidence.quote) + 200
        lines.append((mark, rendered(evidence.quote if is_long else own.text)))
    return lines + [("  ", rendered(fact.text, "muted", _NEIGHBOUR_LENGTH)) for fact in after]


def _reasons(finding: Finding) -> list[Line]:
    lines: list[Line] = []
    excerpts = {excerpt.reason: excerpt for excerpt in finding.excerpts}
    for reason in finding.reasons[:_MOST_LISTED]:
        if reason in excerpts:
            lines += _excerpt(excerpts[reason])
        else:
            lines.append((safe_text("· ", "muted"), safe_text(reason)))
    others = () if finding.rule == PROPOSAL else finding.also
    if others:
        lines += [BLANK, *text_lines("Also in", "heading")]
    for one in others[:_MOST_LISTED]:
        lead = safe_text(f"{one.path}:{one.line}  ", "muted")
        lines.append(("  ", join_text(lead, inline(one_line(one.quote)[:_NEIGHBOUR_LENGTH]))))
    more = max(len(finding.reasons), len(others)) - _MOST_LISTED
    lines += text_lines(f"and {more} more") if more > 0 else []
    return [*lines, BLANK] if lines else []


def _excerpt(excerpt: Excerpt) -> list[Line]:
    lines: list[Line] = [(safe_text("· ", "muted"), safe_text(excerpt.path, "heading"))]
    indent = min(
        (len(line) - len(line.lstrip()) for line in excerpt.lines if line.strip()), default=0
    )
    for number, line in enumerate(excerpt.lines, excerpt.first):
        is_cited = number in excerpt.marked
        lead = safe_text(
            f"{'▌' if is_cited else ' '}{number:>5} ", "warning" if is_cited else "muted"
        )
        lines.append(
            (lead, safe_text(line[indent:][:300].expandtabs(4), "code" if is_cited else "muted"))
        )
    return lines


def _summaries(view: View, finding: Finding, plan: Plan) -> list[Line]:
    """The description and index row of the entry, as a proposal would leave them."""
    after = view.after(plan)
    doc, said = after.optional_document(finding.path), []
    if doc and doc.field("description"):
        said.append(("description", doc.field("description")))
    for index in after.documents(filter(view.layout.is_index, after.backlinks(finding.path))):
        links = (link for link, target in after.links(index) if target == finding.path)
        said += [("index row", " ".join(row_notes(index, row))) for row in rows_of(index, links)]
    lines: list[Line] = [
        (safe_text(f"{name}  ", "muted"), inline(text[:400])) for name, text in said if text
    ]
    return (
        [BLANK, *text_lines("Afterwards the agent reads first", "heading"), *lines] if lines else []
    )


def _choice(choice: Choice, plan: Plan | str, *, suggested: bool) -> Line:
    asks = "…" if choice.asks in _ASKS else ""
    label = safe_text(choice.label + asks, "title" if suggested else "")
    notes = "".join(f" · {note}" for note in (choice.why, _effect(plan)) if note)
    enter = safe_text(" (enter)" if suggested else "", "key")
    return safe_text(f"{choice.key}  ", "key"), join_text(label, enter, safe_text(notes, "muted"))


def _about(evidence: Evidence) -> str:
    path, fact, note, _, line = evidence
    confidence = fact and "confidence" in fact.notes and f"confidence {fact.notes['confidence']}"
    stamp = (fact.date, fact.source, confidence) if fact else ()
    return " · ".join(part for part in (*stamp, f"{path}:{line}" if line else path, note) if part)


def _card(view: View, evidence: Evidence) -> Text:
    lines = [safe_text(_about(evidence), "muted")]
    doc = view.optional_document(evidence.path)
    if evidence.fact or evidence.quote:
        said = evidence.fact.text if evidence.fact else evidence.quote
        lines.insert(0, inline(mask_secrets(said, secret_values(doc.text) if doc else ())[:600]))
    elif doc:
        facts = [fact for fact in doc.facts if fact.state != "superseded"][:_MOST_FACTS]
        lines = [
            safe_text(doc.title, "heading"),
            *lines,
            *(inline(f"• {f.text[:160]}") for f in facts),
        ]
    return Text("\n").join(lines)


def _dry_run(view: View, choice: Choice) -> Plan | str:
    if choice.asks in _ASKS:
        return _ASKS[choice.asks]
    try:
        return choice.plan_without_answer(view)
    except MemtendError as error:
        return f"not possible: {error.message}"


def _effect(plan: Plan | str) -> str:
    if isinstance(plan, str):
        return plan
    if len(plan.changes) == 1:
        named = list(plan.changes)
    else:  # Edits are only counted: their names would bury the choices on a small screen.
        named = [change for change in plan.changes if change.action != "edit"]
    if len(named) > 2:
        return f"changes {counted(len(plan.changes), 'file')}"
    effects = [f"{change.action}s {change.path.rpartition('/')[2]}" for change in named]
    edits = len(plan.changes) - len(named)
    if edits:
        effects.append(f"edits {counted(edits, 'file')}")
    return ", ".join(effects) or "no change"
