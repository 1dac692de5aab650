"""What the agents did, as Findings: each change to keep, edit or revert."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from memtend.core.actions.entries import bring_back
from memtend.core.actions.merge import merge
from memtend.core.agents.starts import is_instruction_file
from memtend.core.check import CheckContext
from memtend.core.checks.health import MOST_TO_CHECK
from memtend.core.draft import Draft
from memtend.core.finding import EDIT, Choice, Finding, acting, line_by_line, no_change, reasons
from memtend.core.language.analyzer import content_terms
from memtend.core.language.likeness import MOST, share, terms_of
from memtend.core.plan import Change, Plan
from memtend.core.review.agent_changes_sheet import change_sheet
from memtend.core.review.came_back import came_back_findings, is_all_that_changed
from memtend.core.review.diary_notes import is_recent_note
from memtend.core.review.replacing import added_line_choices
from memtend.core.text.budget import describe_excess
from memtend.core.text.encoding import decode
from memtend.core.text.links import links_in
from memtend.core.text.names import counted, name_key
from memtend.core.text.ref import at_place, entry_ref
from memtend.core.truth.duplicate_entries import duplicate_entry_findings
from memtend.core.view import View

_HAS_RETURNED = "It brings back something that you had taken out."


def agent_change_findings(context: CheckContext) -> Iterator[Finding]:
    changes, unknown = context.external_changes()
    came_back = [one for one in came_back_findings(context) if not context.is_muted(one.key)]
    for found in change_findings(context.view, changes, context.last_review):
        if found.change and is_all_that_changed(context.view, found.change, came_back):
            continue
        if any(one.path == found.path for one in came_back):
            found = found._replace(
                suggests=False, reasons=(*found.reasons, *reasons(_HAS_RETURNED))
            )
        is_new = found.change is not None and found.change.before is None
        yield _with_merging(context, found) if is_new else found
    if unknown:
        yield _unknown_history_finding(unknown)


def change_findings(view: View, changes: Sequence[Change], last_review: str) -> Iterator[Finding]:
    by_key = {name_key(change.path): change for change in changes}
    for change in changes:
        lines = [line for line in change.diff(0) if line[0] != "@"]
        is_ours = view.layout.holds(change.path) or os.path.isabs(change.path)
        if is_recent_note(view, change.path, last_review) and all(one[0] == "+" for one in lines):
            continue  # The note is shown whole, with the inbox.
        if is_ours and not _is_routine_change(view, change, lines, by_key):
            yield _finding(view, change, lines)


def _with_merging(context: CheckContext, found: Finding) -> Finding:
    """If a new entry seems to be about the same thing as another, offer to merge them here."""
    if len(context.view.cards) > MOST_TO_CHECK:
        return found
    for pair in duplicate_entry_findings(context):
        paths = [ref.path for ref in pair.refs]
        if found.path in paths and not context.is_muted(pair.key):
            (other,) = (path for path in paths if path != found.path)
            act = acting(merge, other, found.path, into=other)
            keep, *others = found.choices
            return found._replace(
                choices=(
                    keep._replace(safe=False),
                    Choice("m", f"merge into {other}", act),
                    *others,
                ),
                reasons=(*found.reasons, *reasons(pair.message, pair.choices[0].why)),
                suggests=False,
            )
    return found


def _unknown_history_finding(reason: str) -> Finding:
    """Say that git could not tell what changed, so that a short list is not taken for all."""
    message = f"Last week's changes may be missing here: {reason}."
    choices = (no_change("y", "go on"),)
    return Finding("history-unknown", at_place(""), message, choices=choices, about="last week")


def _is_routine_change(
    view: View, change: Change, lines: list[str], by_key: dict[str, Change]
) -> bool:
    """Whether a change needs no review of its own.

    New inbox items are reviewed with the inbox, and index rows follow the entries that changed.
    """
    card = view.card(change.path)
    if card and card.role == "pointer" and change.before is None:
        return True  # The person has merged an entry that was new.
    if card and view.layout.inbox and view.layout.inbox.only_holds_items(card):
        return all(line[0] == "+" for line in lines)
    if view.layout.is_index(change.path) and not lines:  # Known by its rows' dates alone.
        return True
    if not view.layout.is_index(change.path) or change.action != "edit" or len(by_key) < 2:
        return False
    return all(_only_repeats_entries(line, by_key) for line in lines)


def _only_repeats_entries(line: str, by_key: dict[str, Change]) -> bool:
    """Whether a line of an index says little that the changed entries which it lists do not."""
    keys = [link.key for link in links_in(line[1:], 0, listing=True, table=True)]
    if not any(key in by_key or key == "index" for key in keys):
        return bool(re.fullmatch(r"\W*(total\b.*)?", line[1:], re.IGNORECASE))
    if "index" in keys and line[1:].lstrip().startswith("|"):
        return True  # The count of a folder's entries.
    known: set[str] = set()
    for change in (by_key[key] for key in keys if key in by_key):
        data = change.after if line[0] == "+" else change.before
        known |= content_terms(f"{change.path} {decode(data or b'')}")
    said = {term for term in terms_of(line[1:]) if not term.isdigit()}
    return not said or share(said, known) >= MOST


def _name_of_file(view: View, path: str) -> str:
    return view.name_of(path) if path in view.instructions else os.path.basename(path)


def _finding(view: View, change: Change, lines: list[str]) -> Finding:
    path = change.path
    data = change.before if change.after is None else change.after
    title = view.layout.document(path, data or b"").title
    title = _name_of_file(view, path) if os.path.isabs(path) else title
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
        why = reasons("memtend has no earlier copy of it yet, so it cannot show which lines.")
        return Finding("changed", (entry_ref(path),), message, "info", tuple(choices), why, about)
    elif change.before is None:
        message, choices = f"Added: {title}", [keep, EDIT, revert._replace(label="remove it")]
        if os.path.isabs(path) and not is_instruction_file(Path(path)):
            message, choices = f"Now imported: {title}", [keep, EDIT]  # It may be an old file.
    else:
        message = f"Changed: {title}, {counted(added, 'line')} in and {removed} out"
        choices = [keep, EDIT, revert, *added_line_choices(view, change)]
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
    if os.path.isabs(change.path) and None in (change.before, change.after):
        draft = Draft(view)
        draft.write_outside(Path(change.path), change.inverse().onto(view.read(change.path)).after)
        return draft.plan(f"Revert {_name_of_file(view, change.path)}")._replace(preview=True)
    if change.after is None:
        return bring_back(
            view, change.path, change.inverse().onto(view.read(change.path)).after or b""
        )
    draft = Draft(view)
    draft.write(change.path, change.inverse().onto(draft.read(change.path)).after)
    return draft.plan(f"Revert {change.path}")
