"""Capturing an inbox item, and filing it later. The layout's Inbox says what an item is."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend.core.draft import Draft
from memtend.core.errors import Ambiguous, MemtendError, NotFound
from memtend.core.layouts.parts.inbox import Inbox, Item, dated_lines
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.fact_edits import fact_line
from memtend.core.text.fact_lookup import require_source, require_text
from memtend.core.text.facts import Fact
from memtend.core.text.names import counted, one_line
from memtend.core.view import View

_NO_INBOX_HINT = "Add the fact to an entry, or make a new one."


class Copy(NamedTuple):
    """An item to copy. With no `section` it goes where the entry's new facts go."""

    item: Item
    section: str = ""
    words: str | None = None  # To write in the place of the item's own.


def require_inbox(view: View) -> Inbox:
    if view.layout.inbox is None:
        raise MemtendError(f"A {view.layout.name} store has no inbox.", "Add the fact to an entry.")
    return view.layout.inbox


def items(view: View) -> list[Item]:
    """Every inbox item with its file, oldest file first."""
    return view.layout.inbox.items(view) if view.layout.inbox else []


def find_item(view: View, text: str, line: int | None = None) -> Item:
    """The one item that holds this text."""
    matching = require_inbox(view).matching(view, text)
    found = [(path, fact) for path, fact in matching if line in (None, fact.line)]
    if len(found) > 1:
        listed = [f"{path}:{fact.line}: {one_line(fact.text)[:100]}" for path, fact in found]
        hint = "Quote more, or add --line N."
        raise Ambiguous(f"Several inbox items hold “{text}”:", listed, hint)
    if not found:
        raise NotFound(f"No inbox item holds “{text}”.", "`memtend inbox` lists them.")
    return found[0]


def capture(view: View, text: str, *, source: str = "stated") -> Plan:
    """Put a fact in the inbox."""
    if not view.layout.settings(view).inbox_enabled:
        raise MemtendError("This store has no inbox: `inbox_enabled` is false.", _NO_INBOX_HINT)
    draft = Draft(view)
    require_inbox(view).add(draft, require_text(text), require_source(source))
    return draft.plan("Capture an item in the inbox")


def sort(
    view: View, item: str | Item, into: str, *, line: int | None = None, copy: bool = False
) -> Plan:
    """File an inbox item into an entry. It keeps its date and source.

    With `copy`, the item also stays where it was.
    """
    found = find_item(view, item, line) if isinstance(item, str) else item
    if copy:
        return copy_lines(view, [Copy(found)], view.find(into))
    return _file_item(Draft(view), found, view.find(into))


def copy_lines(view: View, copies: Sequence[Copy], target: str) -> Plan:
    """Copy items into an entry, each with its date. Their own files do not change."""
    draft = Draft(view)
    for item, section, words in copies:
        _require_target(draft, item, target)
        lines, date = dated_lines(draft, item, target)
        if words is not None:
            lines = [fact_line(require_text(words), date, item[1].source)]
        entry = draft.layout.document(target, draft.read(target) or b"")
        text = item[1].text if words is None else one_line(words)
        if len(lines) == 1 and any(f.text == text and f.state == "current" for f in entry.facts):
            continue
        if section:
            draft.put(edits.add_to_section(entry, section, lines, top=False))
        else:
            draft.put(draft.layout.facts.add(draft, entry, lines, date))
    return draft.plan(f"Copy {counted(len(copies), 'line')} into {target}")


def sort_over(view: View, item: Item, target: str, old: Fact) -> Plan:
    """File an item into an entry, where it supersedes the fact `old`."""
    draft = Draft(view)
    draft.note_ending(target, old.text, item[1].text, old.line)
    plan = _file_item(draft, item, target, old)
    return plan._replace(summary=f"Supersede a fact in {target} by an inbox item")


def sort_into_new(view: View, item: Item, entry: NewEntry, qualifier: str = "") -> Plan:
    draft = Draft(view)
    return _file_item(draft, item, create(draft, entry, qualifier))


def drop(view: View, item: Item) -> Plan:
    draft = Draft(view)
    require_inbox(view).remove(draft, item)
    return draft.plan("Drop an inbox item")


def reword(view: View, item: Item, text: str) -> Plan:
    draft = Draft(view)
    require_inbox(view).reword(draft, item, require_text(text))
    return draft.plan("Edit an inbox item")


def _file_item(draft: Draft, item: Item, target: str, replaces: Fact | None = None) -> Plan:
    _require_target(draft, item, target)
    require_inbox(draft).move(draft, item, target, replaces)
    return draft.plan(f"File an inbox item into {target}")


def _require_target(view: View, item: Item, target: str) -> None:
    card = view.card(target)
    if target == item[0] or (card and card.role in ("inbox", "pointer")):
        raise MemtendError(f"{target} is not an entry that can hold the item.")
