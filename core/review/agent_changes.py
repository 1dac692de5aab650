"""What the agents did, as Findings: each change to keep, edit or revert."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from memtend.core.actions.entries import bring_back
from memtend.core.check import CheckContext
from memtend.core.draft import Draft
from memtend.core.finding import EDIT, Choice, Finding, line_by_line, no_change, reasons
from memtend.core.plan import Change, Plan
from memtend.core.review.agent_changes_sheet import change_sheet
from memtend.core.review.diary_notes import is_recent_note
from memtend.core.text.budget import describe_excess
from memtend.core.text.links import links_in
from memtend.core.text.names import counted, name_key
from memtend.core.text.ref import at_place, entry_ref
from memtend.core.view import View


def agent_change_findings(context: CheckContext) -> Iterator[Finding]:
    changes, unknown = context.external_changes()
    yield from change_findings(context.view, changes, context.last_review)
    if unknown:
        yield _unknown_history_finding(unknown)


def change_findings(view: View, changes: Sequence[Change], last_review: str) -> Iterator[Finding]:
    keys = {name_key(change.path) for change in changes}
    for change in changes:
        lines = [line for line in change.diff(0) if line[0] != "@"]
        is_ours = view.layout.holds(change.path) or change.path in view.instructions
        if is_recent_note(view, change.path, last_review) and all(one[0] == "+" for one in lines):
            continue  # The note is shown whole, with the inbox.
        if is_ours and not _is_routine_change(view, change, lines, keys):
            yield _finding(view, change, lines)


def _unknown_history_finding(reason: str) -> Finding:
    """Say that git could not tell what changed, so that a short list is not taken for all."""
    message = f"Last week's changes may be missing here: {reason}."
    choices = (no_change("y", "go on"),)
    return Finding("history-unknown", at_place(""), message, choices=choices, about="last week")


def _is_routine_change(view: View, change: Change, lines: list[str], keys: set[str]) -> bool:
    """Whether a change needs no review of its own.

    New inbox items are reviewed with the inbox, and index rows follow the entries that changed.
    """
    card = view.card(change.path)
    if card and view.layout.inbox and view.layout.inbox.only_holds_items(card):
        return all(line[0] == "+" for line in lines)
    if view.layout.is_index(change.path) and not lines:  # Known by its rows' dates alone.
        return True
    if not view.layout.is_index(change.path) or change.action != "edit" or len(keys) < 2:
        return False
    return all(
        re.fullmatch(r"\W*(total\b.*)?", line[1:], re.IGNORECASE)
        or any(
            k.key in keys or k.key == "index"
            for k in links_in(line[1:], 0, listing=True, table=True)
        )
        for line in lines
    )


def _finding(view: View, change: Change, lines: list[str]) -> Finding:
    path = change.path
    data = change.before if change.after is None else change.after
    title = view.layout.document(path, data or b"").title
    title = view.name_of(path) if path in view.instructions else title
    added, removed = (sum(line[0] == sign for line in lines) for sign in "+-")
    keep_label = "let it go" if change.after is None else "keep"
    excess = _describe_excess(view, change)
    keep = no_change("y", keep_label)._replace(safe=not (removed or excess))
    revert = Choice("x", "revert", lambda view, answer: _plan_revert(view, change))
    if change.after is None:
        message, choices = (
            f"Deleted: {title}",
            [keep, revert._replace(key="r", label="bring it back")],
        )
    elif change.before == change.after:  # Known by its date alone.
        message, choices = f"Changed this week: {title}", [keep, EDIT]
        about = "\n".join(change._replace(before=None).diff(0))
        return Finding("changed", (entry_ref(path),), message, choices=tuple(choices), about=about)
    elif change.before is None:
        message, choices = f"Added: {title}", [keep, EDIT, revert._replace(label="remove it")]
    else:
        message = f"Changed: {title}, {counted(added, 'line')} in and {removed} out"
        choices = [keep, EDIT, revert]
    if change.after is not None and sum(bool(line[1:].strip()) for line in lines) > 1:
        choices.append(line_by_line(partial(change_sheet, change)))
    about = "\n".join(lines) or message
    found = Finding(
        "changed", at_place(path), message, choices=tuple(choices), about=about, change=change
    )
    return found._replace(suggests=False, reasons=reasons(excess)) if excess else found


def _describe_excess(view: View, change: Change) -> str:
    """Say so if the change may have grown its file, and the file is now past its budget."""
    if change.after is None:
        return ""
    gauge = view.gauge(view.layout.document(change.path, change.after))
    before = view.gauge(view.layout.document(change.path, change.before or b""))
    if gauge and before and before.is_over and gauge.share < before.share:
        return ""
    return describe_excess(f"After this, {view.name_of(change.path)}", gauge)


def _plan_revert(view: View, change: Change) -> Plan:
    if change.after is None:
        return bring_back(
            view, change.path, change.inverse().onto(view.read(change.path)).after or b""
        )
    draft = Draft(view)
    draft.write(change.path, change.inverse().onto(draft.read(change.path)).after)
    return draft.plan(f"Revert {change.path}")
