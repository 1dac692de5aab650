"""`came-back`: an agent has written again what the person removed or corrected."""

from collections import defaultdict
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
    """One question for all that a file has again of what one operation took out."""
    view, own_changes = context.view, context.own_changes
    changes = context.external_changes()[0]
    moved = {said for change in changes for said in _lost(view, change)}
    added = [one for change in changes for one in _added(view, change) if _said(*one) not in moved]
    if own_changes is None or not added:
        return
    written_since = set[_Said]()  # The person's later word overrules their earlier one.
    for own in own_changes:
        removals, written = _removals(view, own)
        removals = [one for one in removals if one.said not in written_since]
        written_since |= written
        by_path: dict[str, list[tuple[Ref, _Removal]]] = defaultdict(list)
        for doc, statement in list(added) if removals else ():
            said = _said(doc, statement)
            removal = next((one for one in removals if _repeats(said, one)), None)
            if removal is None:
                continue
            # A second copy, which stood there all along, has not come back.
            if said not in _sayings(view, doc.path, own_changes.as_it_stood(doc.path, own)):
                added.remove((doc, statement))
                by_path[doc.path].append((ref_to(doc, statement), removal))
        yield from (_finding(view, found, own) for found in by_path.values())


def is_all_that_changed(view: View, change: Change, came_back: Sequence[Finding]) -> bool:
    """Whether these findings leave nothing else to ask about a change."""
    asked = {ref.text for one in came_back for ref in one.refs if ref.path == change.path}
    if not asked or any(statement.text not in asked for _, statement in _added(view, change)):
        return False
    return len(_lost(view, change)) <= len(asked)  # What it overwrote is the person's correction.


def _lost(view: View, change: Change) -> set[_Said]:
    return _sayings(view, change.path, change.before) - _sayings(view, change.path, change.after)


def _added(view: View, change: Change) -> list[tuple[Document, Statement]]:
    card, doc = view.card(change.path), view.optional_document(change.path)
    if not (card and doc) or is_log(change.path) or view.layout.is_archived(change.path):
        return []
    old = _sayings(view, change.path, change.before)
    return [(doc, one) for one in _claims(doc) if _said(doc, one) not in old]


def _removals(view: View, own: OwnChange) -> tuple[list[_Removal], set[_Said]]:
    """What an operation took out and put nowhere else, and what it wrote.

    Sorting the inbox corrects nothing.
    """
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
    return removals, after - before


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
    """Its current facts and index rows, and its description."""
    return [
        one
        for one in doc.statements
        if (one.fact and not one.is_past) or (one.kind == "field" and one.name == "description")
    ]


def _said(doc: Document, statement: Statement) -> _Said:
    return _Said(statement.text, is_turned(doc, statement))


def _sayings(view: View, path: str, data: bytes | None) -> set[_Said]:
    doc = view.layout.document(path, data or b"")
    return {_said(doc, one) for one in _claims(doc)}


def _finding(view: View, found: list[tuple[Ref, _Removal]], own: OwnChange) -> Finding:
    found.sort(key=lambda pair: pair[0].kind == "field")
    (first, removal), refs = found[0], tuple(ref for ref, _ in found)
    why = [f"You {'corrected' if removal.correction else 'removed'} this on {spoken_day(own.day)}."]
    why += [f"It then read: {one.said.text}" for ref, one in found if one.said.text != ref.text]
    why += [f"Your words were: {one.correction}" for _, one in found if one.correction]
    # Where the correction still stands beside it, only the old words must go.
    standing = {one.text for one in _claims(view.document(first.path))}
    again = [
        Correction(ref, "" if one.correction in standing else one.correction) for ref, one in found
    ]
    choices = [Choice("x", "remove it again", acting(_remove, refs))]
    if any(one.text for one in again):
        choices.insert(0, Choice("s", "correct it again", acting(correct, again)))
    return Finding(
        CAME_BACK,
        refs,
        f"“{excerpt(first.text, 100)}” has come back",
        "warning",
        choices=(*choices, no_change("y", "keep it this time"), EDIT),
        reasons=reasons(*why),
        about=f"{own.id} {first.text}",
    )


def _remove(view: View, refs: Sequence[Ref]) -> Plan:
    """An entry that says nothing else goes too, or its description would still be read."""
    path, card = refs[0].path, view.card(refs[0].path)
    facts = sum(ref.kind != "field" for ref in refs)
    is_loaded = path in view.layout.always_loaded(view)
    if card and card.is_entry and 0 < card.facts == facts and not is_loaded:
        return entries.delete(view, path)
    return correct(view, [Correction(ref, "") for ref in refs])
