"""What agents have written past the guard: secrets, excluded topics and purged subjects."""

from collections.abc import Iterator
from functools import partial

from memtend.core.check import CheckContext
from memtend.core.errors import Unreadable
from memtend.core.finding import Choice, Finding, no_change
from memtend.core.guard import Guard, Violation
from memtend.core.layouts.shared.tombstones import is_record, tombstones, tombstones_path
from memtend.core.text.card import digest
from memtend.core.text.document import Document
from memtend.core.text.ref import at_place, entry_ref, ref_to
from memtend.core.text.secrets import masked
from memtend.core.view import View


def tombstone_findings(context: CheckContext) -> Iterator[Finding]:
    """Report the tombstones that cannot block their subjects."""
    path = tombstones_path(context.view)
    try:
        foreign = Guard(context.view).foreign
    except Unreadable as error:
        message = f"{error.message} Purged subjects are not looked for."
        yield Finding("unreadable", at_place(path), message, "error")
        return
    for tombstone in foreign:
        message = (
            f"{tombstone.label} was not made with this key, and blocks nothing on this machine."
        )
        yield Finding("foreign-tombstone", at_place(path, tombstone.start + 1), message, "warning")


def privacy_findings(context: CheckContext) -> Iterator[Finding]:
    """Report what the guard would have refused."""
    guard = _guard_for(context.view)
    for doc in context.all_documents():
        if is_record(context.view, doc.path):
            continue
        for violation in dict.fromkeys(
            [*guard.violations(doc.text), *guard.violations(context.view.name_of(doc.path))]
        ):
            yield _finding(context.view, guard, doc, violation)


def guard_inputs(view: View) -> object:
    """All that decides what the guard refuses."""
    known = _guard_for(view).tombstones
    key = view.key() if known else None
    return known, key, view.layout.settings(view).excluded_topics


def _guard_for(view: View) -> Guard:
    """Make a Guard that finds secrets and excluded topics even if tombstones are unreadable."""
    guard = Guard(view)
    try:
        guard.tombstones = tombstones(view)
    except Unreadable:
        guard.tombstones = []
    return guard


def _finding(view: View, guard: Guard, doc: Document, violation: Violation) -> Finding:
    from memtend.core.actions import facts
    from memtend.core.purge.findings import erase_secret, purge_again

    rule, what, text = violation
    first = text.partition("\n")[0]
    rows = (
        i
        for i, line in enumerate(doc.lines)
        if first in line or violation in guard.violations(line)
    )
    line = next((row + 1 for row in rows), None)
    fact = next((f for f in doc.facts if line and f.block.start < line <= f.block.end), None)
    ref = ref_to(doc, fact)._replace(line=line) if fact else entry_ref(doc.path)._replace(line=line)
    make_finding = partial(Finding, rule, (ref,))
    if rule == "secret":
        erase = Choice(
            "p", "erase it for good", lambda view, _: erase_secret(view, text), "consent"
        )
        choices = erase._replace(why="from our copies too"), no_change("y", "it is no secret")
        # The key must not help to guess a weak password, so it rests on the words around it.
        around = doc.lines[line - 1].replace(first, "") if line else ""
        title = (view.card(doc.path) or doc).title
        message = f"{masked(title)} holds what looks like {what}."
        return make_finding(
            severity="error",
            message=message,
            choices=choices,
            about=digest(around.encode(errors="replace")),
        )
    if rule == "purged-subject":
        again = Choice(
            "p", "purge it again", lambda view, _: purge_again(view, doc, text), "consent"
        )
        return make_finding(
            severity="error",
            message=f"A purged subject has come back ({what}).",
            choices=(again, no_change("y", "leave it")),
        )
    retract = []
    if fact:
        retract.append(
            Choice("x", "take the fact out", lambda view, _: facts.retract(view, doc.path, ref))
        )
    message = f"It mentions the excluded topic “{what}”."
    return make_finding(
        severity="warning", message=message, choices=(*retract, no_change("y", "leave it"))
    )
