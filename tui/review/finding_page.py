"""One Finding in full: its question, the text in its place, the evidence, and the choices."""

from collections.abc import Sequence
from textwrap import dedent

from rich.text import Text

from memtend.core.errors import MemtendError
from memtend.core.finding import Choice, Finding, Reason
from memtend.core.plan import Plan
from memtend.core.review.replacing import likeliest_facts, said
from memtend.core.rules import PROPOSAL, rule_of
from memtend.core.sheet import Sheet
from memtend.core.text.index_rows import row_notes, rows_of
from memtend.core.text.names import counted, place
from memtend.core.text.ref import Ref, locate, quoted_span
from memtend.core.view import View
from memtend.tui.diffs import BLANK, Line, diff_lines, text_lines
from memtend.tui.drawing import join_text, safe_text
from memtend.tui.masking import mask_secrets
from memtend.tui.prose import prose, with_short_paths
from memtend.tui.review.choice_list import Offer
from memtend.tui.review.text_in_place import (
    is_side_by_side,
    more_of_entry,
    text_in_place,
    whole_texts,
)
from memtend.tui.screens.sheet_rows import SheetText

_MOST_LISTED, _MOST_DIFFS, _LONGEST_QUOTE = 40, 20, 100
_SHORT_DIFF = 12  # Lines. A longer one comes after the evidence.
_LONGEST_HEADLINE = 100  # Characters. More than that in bold is a wall.


def finding_lines(
    view: View, finding: Finding, choices: Sequence[Choice]
) -> tuple[list[Line], list[Offer]]:
    """Return the lines that scroll, and the choices, which always stay in view."""
    plans = [_dry_run(view, choice) for choice in choices]
    is_shown = bool(plans) and (finding.suggests or finding.rule == PROPOSAL)
    plan = plans[0] if is_shown and isinstance(plans[0], Plan) else Plan("")
    changes = [finding.change] if finding.change else [c for c in plan.changes if not c.upkeep]
    around = 0 if finding.rule == PROPOSAL else 2  # Its evidence must stay in view too.
    diff = diff_lines((changes or plan.changes)[:_MOST_DIFFS], view.name_of, around=around)
    head, reasons = _head(view, finding), _reasons(view, finding)
    if finding.rule == PROPOSAL:
        is_in_diff = finding.refs[0].kind != "entry" and diff and choices[0].key != "1"
        shown = [] if is_in_diff else whole_texts(view, finding)
        is_short = is_in_diff and len(diff) <= _SHORT_DIFF
        middle = [*diff, BLANK, *reasons[:-1]] if is_short else [*shown, *reasons, *diff]
        body = [*head, *middle, *_summaries_left(view, finding.path, plan)]
    elif any(choice.shows for choice in choices):
        body = [*head, *text_in_place(view, finding), *reasons, *_home(view, finding, choices)]
    elif sheet := _sheet_to_show(view, finding):
        body = [*head, *reasons, *SheetText(view, sheet).whole()]
    else:
        body = [*head, *text_in_place(view, finding), *reasons, *_also(view, finding), *diff]
        if more := more_of_entry(view, finding):
            body += [BLANK, *more] if diff else more
    offers = [
        _offer(view, choice, planned, is_suggested=i == 0 and finding.suggests)
        for i, (choice, planned) in enumerate(zip(choices, plans, strict=True))
    ]
    if any(choice.shows for choice in choices):  # The keys must leave room for the home's facts.
        offers = [offer._replace(is_brief=True) for offer in offers if not offer.key.isdigit()]
    return body, offers


def line_of(view: View, ref: Ref) -> int | None:
    """The line that a Ref means, as the file is now."""
    doc = view.optional_document(ref.path) if ref.is_statement else None
    statement = locate(doc, ref) if doc else None
    if doc is None or statement is None:
        return ref.line
    span = quoted_span(doc, statement, ref)
    return span.line if span else statement.line


def _sheet_to_show(view: View, finding: Finding) -> Sheet | None:
    """A finding's sheet is its page, unless it has a diff, or choices for one line of its own."""
    if finding.change or any(choice.key == "s" for choice in finding.choices):
        return None
    return next((one.opens(view) for one in finding.choices if callable(one.opens)), None)


def _head(view: View, finding: Finding) -> list[Line]:
    """The question in bold with its place, and under it the message, if that says any more."""
    rule, message = rule_of(finding.rule), with_short_paths(view, finding.message)
    is_sheet = bool(finding.members) and rule.quotes
    question = "" if is_sheet else rule.question
    headline = prose(question or message, length=2000)
    headline.style = "title" if len(headline) <= _LONGEST_HEADLINE else ""
    ref = finding.refs[0]
    has_place = not (is_sheet or is_side_by_side(finding) or (finding.members and not ref.text))
    where = place(view.name_of(ref.path), line_of(view, ref)) if has_place else ""
    lines: list[Line] = [("", join_text(headline, safe_text(where and f"  {where}", "muted")))]
    if question and not rule.quotes:
        lines.append(("", prose(message, length=2000)))
    if not (finding.suggests or question or finding.reasons):
        lines += text_lines("There is no suggestion: this one needs your judgement.", "")
    return [*lines, BLANK]


def _reasons(view: View, finding: Finding) -> list[Line]:
    lines: list[Line] = []
    for reason in finding.reasons[:_MOST_LISTED]:
        # Numbered lines of a file say all that their sentence does.
        sentence = reason.path if reason.first else with_short_paths(view, reason.sentence)
        lines.append((safe_text("· ", "muted"), prose(sentence, "heading" if reason.first else "")))
        lines += _numbered(reason) if reason.first else _signed(reason)
    if len(finding.reasons) > _MOST_LISTED:
        lines += text_lines(f"and {len(finding.reasons) - _MOST_LISTED} more")
    return [*lines, BLANK] if lines else []


def _home(view: View, finding: Finding, choices: Sequence[Choice]) -> list[Line]:
    """The homes on offer, and the facts of the one that is chosen, likeliest first."""
    doc = view.optional_document(finding.home) if finding.home else None
    if doc is None:
        return []
    title = join_text(prose(doc.title, "heading"), safe_text(f"  {doc.path}", "muted"))
    tabs = Text("   ").join(
        join_text(
            safe_text(f"{one.key} ", "key"),
            prose(one.label, "" if one.initial == doc.path else "muted"),
        )
        for one in choices
        if one.key.isdigit()
    )
    lines: list[Line] = [("", tabs), BLANK, ("", title)] if tabs else [("", title)]
    facts = likeliest_facts(doc, finding.message)
    for fact in facts[:_MOST_LISTED]:
        words = prose(mask_secrets(said(doc, fact), doc), length=400)
        date = safe_text(f"  {fact.date}" if fact.date else "", "muted")
        lines.append((safe_text("• ", "muted"), join_text(words, date)))
    if len(facts) > _MOST_LISTED:
        lines += text_lines(f"and {len(facts) - _MOST_LISTED} more")
    return lines


def _also(view: View, finding: Finding) -> list[Line]:
    others = () if is_side_by_side(finding) else finding.refs[1:]
    lines = text_lines("Also in", "heading") if others else []
    for ref in others[:_MOST_LISTED]:
        where = safe_text(f"{place(view.name_of(ref.path), ref.line)}  ", "muted")
        words = mask_secrets(ref.words, view.optional_document(ref.path))
        lines.append(("  ", join_text(where, prose(words, length=_LONGEST_QUOTE))))
    if len(others) > _MOST_LISTED:
        lines += text_lines(f"and {len(others) - _MOST_LISTED} more")
    return [*lines, BLANK] if lines else []


def _numbered(reason: Reason) -> list[Line]:
    lines: list[Line] = []
    text = dedent("\n".join(line.expandtabs(4) for line in reason.lines))
    for number, line in enumerate(text.split("\n"), reason.first):
        if number in reason.marked:
            lines.append((safe_text(f"▌{number:>5} ", "warning"), safe_text(line[:300], "code")))
        else:
            lines.append((safe_text(f" {number:>5} ", "muted"), safe_text(line[:300], "muted")))
    return lines


def _signed(reason: Reason) -> list[Line]:
    lines: list[Line] = []
    for line in reason.lines:
        style = {"-": "error", "+": "success"}.get(line[:1], "muted")
        lines.append((safe_text(f"  {line[:2]}", style), safe_text(line[2:], style)))
    return lines


def _summaries_left(view: View, path: str, plan: Plan) -> list[Line]:
    """What a proposal leaves as it is, though it may say the old thing too."""
    before = _summaries(view, path)
    lines: list[Line] = [
        (safe_text(f"{name}  ", "muted"), prose(text, length=400))
        for name, text in _summaries(view.after(plan), path)
        if text and (name, text) in before
    ]
    return [BLANK, *text_lines("The agent still reads first", "heading"), *lines] if lines else []


def _summaries(view: View, path: str) -> list[tuple[str, str]]:
    """An entry's description and index rows."""
    doc = view.optional_document(path)
    summaries = [("description", doc.field("description"))] if doc else []
    for index in view.documents(filter(view.layout.is_index, view.backlinks(path))):
        links = (link for link, target in view.links(index) if target == path)
        summaries += [
            ("index row", " ".join(row_notes(index, row))) for row in rows_of(index, links)
        ]
    return summaries


def _offer(view: View, choice: Choice, plan: Plan | str, *, is_suggested: bool) -> Offer:
    label = with_short_paths(view, choice.label) + ("…" if choice.needs_person else "")
    if isinstance(plan, str) and not choice.needs_person:  # It fails, which is always said.
        return Offer(choice.key, label, with_short_paths(view, plan), "", is_suggested)
    return Offer(choice.key, label, choice.why, _effect(plan), is_suggested)


def _dry_run(view: View, choice: Choice) -> Plan | str:
    if choice.needs_person:
        return ""
    try:
        return choice.plan(view)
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
