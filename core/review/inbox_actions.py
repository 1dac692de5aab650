"""For an inbox item that has no home yet: a folder for one, or the store next door."""

from collections import Counter
from pathlib import Path

from memtend.core.actions import inbox
from memtend.core.actions.facts import add
from memtend.core.draft import Draft, combine
from memtend.core.layouts.parts.inbox import Item, date_of_note
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.carrying import as_one_fact, context_of, own_lines
from memtend.core.text.fact_edits import with_date
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.links import links_in
from memtend.core.text.names import folder_of
from memtend.core.text.statements import statement_of
from memtend.core.view import View

_POINTERS = NewEntry("Kept elsewhere")


def folder_of_names(view: View) -> str:
    """The folder with the most entries that are titled like a person or a firm."""
    titled = (card for card in view.entries() if " " in card.title and card.title.istitle())
    live = (
        card.path for card in titled if card.is_entry and not view.layout.is_archived(card.path)
    )
    return next((folder for folder, _ in Counter(map(folder_of, live)).most_common(1)), "")


def sort_outside(view: View, item: Item, file: Path, shown: str, target_path: str = "") -> Plan:
    """Write an item in another store's file, and leave a pointer to that store.

    The pointer goes in the entry `target_path`, and names the store as `shown`.
    """
    steps = [
        lambda v: _write_outside(v, item, file),
        lambda v: _leave_pointer(v, file, shown, target_path),
    ]
    return combine(view, f"File an inbox item into {shown}", steps)._replace(preview=True)


def _write_outside(view: View, item: Item, file: Path) -> Plan:
    draft, doc = Draft(view), view.document(item.path)
    fact = find_fact(doc, item.ref)
    statement = statement_of(doc, fact)
    first, *rest = as_one_fact(own_lines(doc, statement), context_of(doc, statement))
    for link in reversed(links_in(first, 0)):
        if link.kind == "arrow" and file.parent.name in link.target.split("/"):
            first = first[: link.span[0]].rstrip() + first[link.span[1] :]
    day = fact.date or date_of_note(doc)
    if day and not fact.date:
        first = with_date(first, day)
    target = view.layout.document(file.name, view.read(str(file)) or b"")
    draft.include(inbox.drop(view, item))
    draft.write_outside(file, edits.add_apart(target, [first, *rest]).data)
    return draft.plan("File an inbox item", bookkeeping=False)


def _leave_pointer(view: View, file: Path, shown: str, target_path: str) -> Plan:
    """Add a line that points to the other store.

    It names the subject and not the fact, or there would be two copies again.
    """
    line = f"{file.parent.name.capitalize()} facts → {shown}"
    target_path = target_path or view.layout.entry_path(view, _POINTERS)
    if not view.exists(target_path):
        draft = Draft(view)
        create(draft, _POINTERS._replace(body=line))
        return draft.plan("Leave a pointer")
    known = any(shown in fact.text for fact in view.document(target_path).facts)
    return Plan("") if known else add(view, target_path, line)
