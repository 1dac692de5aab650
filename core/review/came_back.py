"""`came-back`: an agent has written again what the person removed or corrected."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memtend.core.actions import entries
from memtend.core.actions.corrections import correct
from memtend.core.check import CheckContext
from memtend.core.finding import EDIT, Choice, Finding, acting, no_change, reasons
from memtend.core.language.likeness import rewords, says_as_much, terms_of
from memtend.core.plan import Change, Correction, Plan
from memtend.core.rules import CAME_BACK
from memtend.core.storage.own_changes import OwnChange
from memtend.core.text.carrying import is_turned
from memtend.core.text.dates import spoken_day
from memtend.core.text.document import Document
from memtend.core.text.excerpts import excerpt
from memtend.core.text.names import words
from memtend.core.text.ref import Ref, ref_to
from memtend.core.text.statements import Statement
from memtend.core.text.status_words import says_removed
from memtend.core.truth.current import is_log
from memtend.core.view import View

_FEWEST_TERMS = 2  # “Yes” or “Done” is written again without anything having come back.


class _Said(NamedTuple):
    text: str
    is_turned: bool  # It stands under something such as “Never:”.


class _Removal(NamedTuple):
    said: _Said
    correction: str  # What the person wrote in its place, if anything.


def came_back_findings(context: CheckContext) -> Iterator[Finding]:
    view, own_changes = context.view, context.own_changes
    added = [one for change in context.external_changes()[0] for one in _added(view, change)]
    if own_changes is None or not added:
        return
    for own in own_changes:
        removals = _removals(view, own)
        for doc, statement in list(added) if removals else ():
            said = _said(doc, statement)
            removal = next((one for one in removals if _repeats(said, one)), None)
            if removal is None:
                continue
            # A second copy, which stood there all along, has not come back.
            if said not in _sayings(view, doc.path, own_changes.as_it_stood(doc.path, own)):
                added.remove((doc, statement))
                yield _finding(view, ref_to(doc, statement), removal, own)


def is_all_that_changed(view: View, change: Change, came_back: Sequence[Finding]) -> bool:
    """Whether these findings leave nothing else to ask about a change."""
    asked = {one.refs[0].text for one in came_back if one.path == change.path}
    if not asked or any(statement.text not in asked for _, statement in _added(view, change)):
        return False
    old, new = (_sayings(view, change.path, data) for data in (change.before, change.after))
    return len(old - new) <= len(asked)  # What it overwrote is the person's correction.


def _added(view: View, change: Change) -> list[tuple[Document, Statement]]:
    card, doc = view.card(change.path), view.optional_document(change.path)
    if not (card and doc) or is_log(change.path) or view.layout.is_archived(change.path):
        return []
    old = _sayings(view, change.path, change.before)
    return [(doc, one) for one in _claims(doc) if _said(doc, one) not in old]


def _removals(view: View, own: OwnChange) -> list[_Removal]:
    """What an operation took out and put nowhere else. Sorting the inbox corrects nothing."""
    before, after, inbox = set[_Said](), set[_Said](), view.layout.inbox
    changes = [change for change in own.changes if not change.upkeep]
    for change in changes:
        path = change.source or change.path
        if not (inbox and inbox.is_inbox_file(path)):
            before |= _sayings(view, path, change.before)
        after |= _sayings(view, change.path, change.after)
    written = sorted(one.text for one in after - before)
    removals = []
    for said in sorted(before - after):
        alike = [text for text in written if len(written) == 1 or rewords(text, said.text)]
        if len(terms_of(said.text)) >= _FEWEST_TERMS:
            removals.append(_Removal(said, alike[0] if alike else ""))
    return removals


def _repeats(new: _Said, removal: _Removal) -> bool:
    """Whether it has all the words of what was removed, and not those of the correction."""
    old, terms = removal.said, terms_of(new.text)
    if new.is_turned != old.is_turned:
        return False
    if words(new.text) == words(old.text):
        return words(new.text) != words(removal.correction)
    if not terms_of(old.text) <= terms or says_removed(new.text) != says_removed(old.text):
        return False
    is_as_corrected = bool(removal.correction) and terms_of(removal.correction) <= terms
    return rewords(new.text, old.text) and says_as_much(new.text, old.text) and not is_as_corrected


def _claims(doc: Document) -> list[Statement]:
    return [one for one in doc.statements if one.fact and one.kind == "fact" and not one.is_past]


def _said(doc: Document, statement: Statement) -> _Said:
    return _Said(statement.text, is_turned(doc, statement))


def _sayings(view: View, path: str, data: bytes | None) -> set[_Said]:
    doc = view.layout.document(path, data or b"")
    return {_said(doc, one) for one in _claims(doc)}


def _finding(view: View, ref: Ref, removal: _Removal, own: OwnChange) -> Finding:
    doc, day = view.document(ref.path), spoken_day(own.day)
    why = [f"You {'corrected' if removal.correction else 'removed'} this on {day}."]
    if removal.said.text != ref.text:
        why.append(f"It then read: {removal.said.text}")
    choices = [Choice("x", "remove it again", acting(_remove, ref))]
    if removal.correction:
        why.append(f"Your words were: {removal.correction}")
        if removal.correction not in {one.text for one in _claims(doc)}:
            again = acting(correct, [Correction(ref, removal.correction)])
            choices.insert(0, Choice("s", "correct it again", again))
    return Finding(
        CAME_BACK,
        (ref,),
        f"“{excerpt(ref.text, 100)}” has come back",
        "warning",
        choices=(*choices, no_change("y", "keep it this time"), EDIT),
        reasons=reasons(*why),
        about=f"{own.id} {ref.text}",
    )


def _remove(view: View, ref: Ref) -> Plan:
    """An entry that says nothing else goes too, or its description would still be read."""
    card = view.card(ref.path)
    if (
        card
        and card.is_entry
        and card.facts == 1
        and ref.path not in view.layout.always_loaded(view)
    ):
        return entries.delete(view, ref.path)
    return correct(view, [Correction(ref, "")])
