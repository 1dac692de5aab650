"""Which of a diary's notes wait to be sorted, and how much waits in any inbox."""

from collections.abc import Mapping
from datetime import timedelta

from memtend.core.broker import Broker
from memtend.core.finding import Finding, finding_key
from memtend.core.storage.review_state import file_key
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.ref import at_place
from memtend.core.view import View

NOTE_RULE = "diary-note"
EVER = "0001-01-01"  # As the day of the last review, it makes every note recent.
_FIRST_REVIEW_DAYS = 7

Muted = Mapping[str, str]  # As `ReviewState.muted`.


def count_inbox(broker: Broker) -> int:
    """Count what waits in the inbox: its items, or the unsorted notes of a diary."""
    view = broker.view
    return len(waiting_notes(broker)) if has_diary(view) else view.count_inbox_items()


def count_open_items(broker: Broker) -> int:
    """The same, less the items that are snoozed or are never to be asked about."""
    view, state = broker.view, broker.history.review_state
    if has_diary(view) or not (state.muted and view.layout.inbox):
        return count_inbox(broker)
    keys = (line_key(item.path, item.fact) for item in view.layout.inbox.items(view))
    return sum(not state.is_muted(key, view.today) for key in keys)


def waiting_notes(broker: Broker) -> list[str]:
    state = broker.history.review_state
    return unsorted_notes(broker.view, state.ended, state.muted)


def older_notes(broker: Broker) -> list[str]:
    """List all of a diary's notes that were never sorted, however old."""
    return unsorted_notes(broker.view, EVER, broker.history.review_state.muted)


def has_diary(view: View) -> bool:
    return bool(view.layout.inbox and view.layout.inbox.keepers_file)


def diary_day(view: View, path: str) -> str:
    """The day of a diary's note, or nothing for any other file."""
    card, inbox = view.card(path), view.layout.inbox
    return inbox.diary_day(card) if card and inbox else ""


def all_notes(view: View) -> list[str]:
    """List the diary's notes, oldest first."""
    return sorted(path for path in view.cards if diary_day(view, path))


def is_recent_note(view: View, path: str, last_review: str) -> bool:
    since = last_review or str(view.today - timedelta(_FIRST_REVIEW_DAYS - 1))
    return diary_day(view, path) >= since


def unsorted_notes(view: View, last_review: str, muted: Muted) -> list[str]:
    """List the notes since the last review that are not yet sorted, and those whose snooze is over.

    Only a note that something was decided about is read, so this is quick.
    """
    decided_files = {key.partition("-")[0] for key in muted}
    notes = []
    for path in all_notes(view):
        is_waiting = is_recent_note(view, path, last_review)
        if file_key(path) in decided_files:
            until = muted.get(note_finding(view, path).key)
            if until:
                is_waiting = until <= str(view.today)
            elif is_waiting:
                doc = view.optional_document(path)
                is_waiting = bool(doc and open_facts(view, doc, muted))
        if is_waiting and view.cards[path].items:
            notes.append(path)
    return notes


def open_facts(view: View, doc: Document, muted: Muted) -> list[Fact]:
    """List a note's current statements, less those that a person has already left in it."""
    today = str(view.today)
    outer = [fact for fact in doc.facts if not fact.block.level and fact.state != "superseded"]
    return [fact for fact in outer if muted.get(line_key(doc.path, fact), "") <= today]


def note_finding(view: View, path: str) -> Finding:
    """Start a note's Finding. Its key changes with the note, so one that grows is asked again."""
    return Finding(NOTE_RULE, at_place(path), "", about=view.cards[path].digest)


def line_key(path: str, fact: Fact) -> str:
    """The stored key of one line that was left in its note."""
    return finding_key("inbox", path, fact.text)
