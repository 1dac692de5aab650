"""Capturing an inbox item, and filing it later. The layout's Inbox says what an item is."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from memtend.core.draft import Draft
from memtend.core.errors import Ambiguous, MemtendError, NotFound
from memtend.core.language.analyzer import content_terms
from memtend.core.layouts.parts.inbox import Inbox, Item, date_of_note, dated_lines
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.carrying import in_words, is_turned
from memtend.core.text.document import Document
from memtend.core.text.excerpts import excerpt, shortened
from memtend.core.text.fact_edits import fact_line, reworded
from memtend.core.text.fact_lookup import find_fact, require_source, require_text
from memtend.core.text.names import counted
from memtend.core.text.ref import Ref, locate, ref_to
from memtend.core.text.secrets import masked
from memtend.core.text.status_words import forbids
from memtend.core.view import View

_NO_INBOX_HINT = "Add the fact to an entry, or make a new one."
_LONGEST_DESCRIPTION = 120
SPLIT_MARK = "|"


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
    found = [item for item in matching if line in (None, item.fact.line)]
    if len(found) > 1:
        listed = []
        for ref, fact in found:
            said = masked(fact.text, view.document(ref.path).secrets)
            listed.append(f"{ref.path}:{fact.line}: {shortened(said, 100)}")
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
    view: View,
    item: str | Item,
    into: str,
    *,
    line: int | None = None,
    copy: bool = False,
    replaces: str | None = None,
) -> Plan:
    """File an inbox item into an entry. It keeps its date and source.

    With `copy`, the item also stays where it was. `replaces` names a fact that it supersedes.
    """
    found = find_item(view, item, line) if isinstance(item, str) else item
    if replaces is not None:
        if copy:
            raise MemtendError("An item that replaces a fact is moved, and not copied.")
        doc = view.document(view.find(into))
        return sort_over(view, found, doc.path, ref_to(doc, find_fact(doc, replaces)))
    if copy:
        return copy_lines(view, [Copy(found)], view.find(into))
    return _file_item(Draft(view), found, view.find(into))


def copy_lines(view: View, copies: Sequence[Copy], target: str) -> Plan:
    """Copy items into an entry, each with its date. Their own files do not change."""
    draft = Draft(view)
    for item, section, words in copies:
        _require_target(draft, item, target)
        lines, date = dated_lines(draft, item, target, partial(_is_said_by, section))
        if words is not None:
            lines = [fact_line(require_text(words), date, item.fact.source)]
        entry = draft.layout.document(target, draft.read(target) or b"")
        if len(lines) == 1 and _holds_line(entry, lines[0]):
            continue
        if section:
            draft.put(edits.add_to_section(entry, section, lines, top=False))
        else:
            draft.put(draft.layout.facts.add(draft, entry, lines, date))
    return draft.plan(f"Copy {counted(len(copies), 'line')} into {target}")


def sort_over(view: View, item: Item, target: str, old: Ref) -> Plan:
    """File an item into an entry, where it supersedes the fact `old`."""
    draft = Draft(view)
    draft.note_ending(old, item.fact.text)
    plan = _file_item(draft, item, target, old)
    return plan._replace(summary=f"Supersede a fact in {target} by an inbox item")


def sort_into_new(view: View, item: Item, entry: NewEntry, qualifier: str = "") -> Plan:
    """Make an entry for an item. It is described if the others are, for its index row."""
    draft, cards = Draft(view), view.entries()
    if not entry.description and 2 * sum(bool(card.description) for card in cards) > len(cards):
        doc = view.document(item.path)
        statement = locate(doc, item.ref)
        words = in_words(doc, statement, item.fact.text) if statement else item.fact.text
        entry = entry._replace(description=excerpt(words, _LONGEST_DESCRIPTION))
    return _file_item(draft, item, create(draft, entry, qualifier))


def drop(view: View, item: Item) -> Plan:
    draft = Draft(view)
    require_inbox(view).remove(draft, item)
    return draft.plan("Drop an inbox item")


def reword(view: View, item: Item, text: str) -> Plan:
    draft = Draft(view)
    require_inbox(view).reword(draft, item, require_text(text))
    return draft.plan("Edit an inbox item")


def set_source(view: View, item: Item, source: str) -> Plan:
    draft, doc = Draft(view), view.document(item.path)
    fact = find_fact(doc, item.ref)
    date = fact.date or date_of_note(doc) or str(view.today)  # A source follows a date.
    lines = reworded(doc, fact, fact.text, date, require_source(source))
    draft.put(doc.spliced(fact.block.start, fact.block.end, lines))
    return draft.plan("Set the source of an inbox item")


def split(view: View, item: Item, text: str) -> Plan:
    """Make several items of one. `text` has their words, with SPLIT_MARK between them."""
    parts = [part.strip() for part in text.split(f" {SPLIT_MARK} ")]
    if len(parts) < 2:
        parts = [part.strip() for part in text.split(SPLIT_MARK)]
    if len(parts) < 2 or not all(parts):
        raise MemtendError(f"Put {SPLIT_MARK} between its parts.")
    draft = Draft(view)
    require_inbox(view).split(draft, item, parts)
    return draft.plan(f"Split an inbox item in {len(parts)}")


def with_split_mark(text: str) -> str:
    """A text with the mark where its first clause ends, for the person to confirm or move."""
    return re.sub(r"; +(?:also )?|, and |(?<=\w\w\w)\. +", f" {SPLIT_MARK} ", text, count=1)


def _is_said_by(section: str, lead_in: str) -> bool:
    """Whether a section's title says what this heading or lead-in does, as `Lessons learned:`."""
    own, title = content_terms(lead_in), content_terms(section)
    return bool(title) and title <= own and len(own - title) < 2 and not forbids(lead_in)


def _holds_line(entry: Document, line: str) -> bool:
    """Whether an entry has a line's words already, and nothing above them turns their meaning."""
    text = entry.with_text(f"{line}\n").facts[0].text
    for known in entry.statements_by_text.get(text, ()):
        if known.fact and known.fact.state == "current" and not is_turned(entry, known):
            return True
    return False


def _file_item(draft: Draft, item: Item, target: str, replaces: Ref | None = None) -> Plan:
    _require_target(draft, item, target)
    require_inbox(draft).move(draft, item, target, replaces)
    return draft.plan(f"File an inbox item into {target}")


def _require_target(view: View, item: Item, target: str) -> None:
    card = view.card(target)
    if target == item.path or (card and card.role in ("inbox", "pointer")):
        raise MemtendError(f"{target} is not an entry that can hold the item.")
