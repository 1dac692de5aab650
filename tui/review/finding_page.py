"""One Finding in full: its question, the text in its place, the evidence, and the choices."""

import re
from collections.abc import Sequence

from memtend.core.actions.corrections import find_spot, still_says
from memtend.core.audit.findings import PROPOSAL
from memtend.core.errors import MemtendError
from memtend.core.finding import Choice, Excerpt, Finding
from memtend.core.plan import Plan
from memtend.core.text.index_rows import row_notes, rows_of
from memtend.core.text.names import counted, one_line
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line, diff_lines, text_lines
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.prose import prose, with_short_paths
from memtend.tui.review.choice_list import Offer
from memtend.tui.review.lines_text import whole_text
from memtend.tui.review.text_in_place import find_fact, place_of, text_in_place

_MOST_LISTED, _MOST_DIFFS, _LONGEST_QUOTE = 40, 20, 100
_LONGEST_HEADLINE = 100  # Characters. More than that in bold is a wall.
_QUESTIONS = {"inbox": "Where does this belong?"}  # For a finding that only quotes its text.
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
    view: View, finding: Finding, choices: Sequence[Choice], around: int
) -> tuple[list[Line], list[Offer]]:
    """Return the lines that scroll, and the choices, which always stay in view.

    `around` is how many statements to show on each side of the one in question.
    """
    plans = [_dry_run(view, choice) for choice in choices]
    is_shown = bool(plans) and (finding.suggests or finding.rule == PROPOSAL)
    plan = plans[0] if is_shown and isinstance(plans[0], Plan) else Plan("")
    changes = [finding.change] if finding.change else [c for c in plan.changes if not c.upkeep]
    diff = diff_lines((changes or plan.changes)[:_MOST_DIFFS], view.name_of)
    head, reasons = _head(view, finding), _reasons(view, finding)
    if finding.rule == PROPOSAL:  # The evidence comes first: the diff may be long.
        body = [*head, *reasons, *diff, *_summaries(view, finding, plan)]
    elif text := whole_text(view, finding):
        body = [*head, *reasons, *text]
    else:
        body = [*head, *text_in_place(view, finding, around), *reasons, *diff]
    offers = [
        _offer(view, choice, planned, is_suggested=i == 0 and finding.suggests)
        for i, (choice, planned) in enumerate(zip(choices, plans, strict=True))
    ]
    return body, offers


def line_of(view: View, finding: Finding) -> tuple[str, int | None]:
    """The file and line that a finding is about, as they are now."""
    doc = view.optional_document(finding.path)
    for one in finding.evidence:
        if doc is None or one.path != finding.path:
            continue
        if one.quote and still_says(doc, one.quote):
            return one.path, find_spot(doc, one.quote, one.line).rows.start + 1
        if fact := find_fact(doc, one):
            return one.path, fact.line
    return finding.path, finding.line


def _head(view: View, finding: Finding) -> list[Line]:
    """One short sentence in bold, the place, and whatever else there is to say."""
    question, message = finding.question, with_short_paths(view, finding.message)
    if _is_in_message(finding):  # It is about to be shown in its place.
        question, message = question or _QUESTIONS.get(finding.rule, message), ""
    elif question and finding.rule != PROPOSAL and any(one.quote for one in finding.evidence):
        message = re.sub("^“.*”", "This", re.sub("“.*”$", "this", message))
    first, *rest = re.split(r"(?<=[.?]) (?=[A-Z])", question or message, maxsplit=1)
    headline = prose(first)
    headline.style = "title" if len(headline) <= _LONGEST_HEADLINE else ""
    where = "" if len(finding.evidence) == 2 else place_of(view, *line_of(view, finding))
    lines: list[Line] = [("", join_text(headline, safe_text(where and f"  {where}", "muted")))]
    card = view.card(finding.path)
    if question and message and not (card and message == card.title):  # The entry itself is shown.
        rest.append(message)
    if not (finding.suggests or question or finding.reasons):
        rest.append("There is no suggestion: this one needs your judgement.")
    return [*lines, *(("", prose(sentence, length=2000)) for sentence in rest), BLANK]


def _is_in_message(finding: Finding) -> bool:
    fact = finding.evidence[0].fact if finding.evidence else None
    return fact is not None and one_line(finding.message).endswith(one_line(fact.text))


def _reasons(view: View, finding: Finding) -> list[Line]:
    lines: list[Line] = []
    excerpts = {excerpt.reason: excerpt for excerpt in finding.excerpts}
    for reason in finding.reasons[:_MOST_LISTED]:
        if reason in excerpts:
            lines += _excerpt(excerpts[reason])
        else:
            lines.append((safe_text("· ", "muted"), prose(with_short_paths(view, reason))))
    others = () if finding.rule == PROPOSAL else finding.also
    if others:
        lines += [*([BLANK] if lines else []), *text_lines("Also in", "heading")]
    for one in others[:_MOST_LISTED]:
        lead = safe_text(f"{place_of(view, one.path, one.line)}  ", "muted")
        lines.append(("  ", join_text(lead, prose(one.quote, length=_LONGEST_QUOTE))))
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
        (safe_text(f"{name}  ", "muted"), prose(text, length=400)) for name, text in said if text
    ]
    return (
        [BLANK, *text_lines("Afterwards the agent reads first", "heading"), *lines] if lines else []
    )


def _offer(view: View, choice: Choice, plan: Plan | str, *, is_suggested: bool) -> Offer:
    label = with_short_paths(view, choice.label) + ("…" if choice.asks in _ASKS else "")
    if isinstance(plan, str) and choice.asks not in _ASKS:  # It fails, which is always said.
        return Offer(choice.key, label, with_short_paths(view, plan), "", is_suggested)
    return Offer(choice.key, label, choice.why, _effect(plan), is_suggested)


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
