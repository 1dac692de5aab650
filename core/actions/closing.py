"""Closing an entry: its lessons go to another, and the rest to the archive."""

from memtend.core.actions import entries
from memtend.core.actions.extract import move_facts
from memtend.core.draft import Draft, combine
from memtend.core.finding import Answer
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.plan import Plan
from memtend.core.text.names import counted, folder_of
from memtend.core.view import View


def keep_and_archive(path: str, view: View, answer: Answer) -> Plan:
    """`answer` has the facts to keep, and their home: an entry's path, or a new one's title."""
    if not answer.refs:
        return entries.archive(view, path)

    def keep(now: View) -> Plan:
        draft, home = Draft(now), answer.text
        if not now.card(home):
            about = f"Kept from {now.document(path).title}"
            home = create(draft, NewEntry(home, folder_of(path), description=about))
        move_facts(draft, path, answer.refs, home)
        return draft.plan("Keep some lines")

    summary = f"Keep {counted(len(answer.refs), 'line')} of {path}, and archive the rest"
    return combine(view, summary, [keep, lambda now: entries.archive(now, path)])
