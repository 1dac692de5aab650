"""The inbox: where facts wait until a person files them."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from pathlib import Path

from memtend.core.draft import Draft
from memtend.core.layouts.shared.relink import relinked
from memtend.core.text import edits
from memtend.core.text.card import Card
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line, reworded, standalone, with_date
from memtend.core.text.fact_lookup import find_fact, matching
from memtend.core.text.facts import Fact
from memtend.core.text.names import is_within, stem
from memtend.core.view import View

INBOX_FOLDER = "inbox"

Item = tuple[str, Fact]  # An item's file, and what it says.


class Inbox(ABC):
    """What every kind of inbox can do. A method that takes a Draft writes on it."""

    keepers_file = ""  # For a diary: the file to which the lines worth keeping are copied.

    @abstractmethod
    def files(self, view: View) -> list[str]:
        """The files that hold waiting items, oldest first."""

    @abstractmethod
    def count(self, view: View) -> int:
        """How many items wait. It must be quick, so it reads cards and no file."""

    @abstractmethod
    def items(self, view: View) -> list[Item]:
        """The waiting items, oldest file first."""

    @abstractmethod
    def matching(self, view: View, text: str) -> list[Item]:
        """The items that a person who quotes this text may mean."""

    @abstractmethod
    def has_details(self, view: View, item: Item) -> bool:
        """Whether the item holds more than its one line of text."""

    @abstractmethod
    def add(self, draft: Draft, text: str, source: str) -> None:
        """Capture a new item."""

    @abstractmethod
    def reword(self, draft: Draft, item: Item, text: str) -> None:
        """Change what an item says. Raises Clash if someone else has changed it."""

    @abstractmethod
    def remove(self, draft: Draft, item: Item) -> None:
        """Drop an item. Raises Clash if someone else has changed it."""

    @abstractmethod
    def move(self, draft: Draft, item: Item, target: str, replaces: Fact | None = None) -> None:
        """File an item in the entry at `target`, where it may supersede a fact."""

    def is_inbox_file(self, path: str) -> bool:
        """Whether the file is no entry, and only holds items."""
        return is_within(path, INBOX_FOLDER)

    def only_holds_items(self, card: Card) -> bool:
        """Whether all that the file says will be asked about in the inbox sort."""
        return card.role == "inbox"

    def diary_day(self, card: Card) -> str:
        """For an entry that waits in the inbox only until it is reviewed: its day."""
        return ""

    def external_file(self, view: View, text: str) -> Path | None:
        """The file of another store, if a fact like this belongs there and not here."""
        return None


class LineInbox(Inbox):
    """A file for each day, in which each fact is an item, with whatever is nested under it."""

    folder = INBOX_FOLDER

    def files(self, view: View) -> list[str]:
        return sorted(card.path for card in view.cards.values() if card.role == "inbox")

    def count(self, view: View) -> int:
        cards = map(view.card, self.files(view))
        return sum(card.items for card in cards if card)

    def items(self, view: View) -> list[Item]:
        docs = view.documents(self.files(view))
        return [(doc.path, fact) for doc in docs for fact in doc.outer_facts]

    def matching(self, view: View, text: str) -> list[Item]:
        docs = view.documents(self.files(view))
        found = {(doc.path, fact.line) for doc in docs for fact in matching(doc, text)}
        return [(path, fact) for path, fact in self.items(view) if (path, fact.line) in found]

    def has_details(self, view: View, item: Item) -> bool:
        path, fact = item
        facts = view.document(path).facts
        later = bisect_right(facts, fact.line, key=lambda other: other.line)
        return later < len(facts) and facts[later].block.level > fact.block.level

    def add(self, draft: Draft, text: str, source: str) -> None:
        path = f"{self.folder}/{draft.today}.md"
        doc = draft.layout.document(path, draft.read(path) or b"")
        draft.put(edits.append(doc, [fact_line(text, str(draft.today), source)]))

    def reword(self, draft: Draft, item: Item, text: str) -> None:
        doc, fact = _as_it_is_now(draft, item)
        lines = reworded(doc, fact, text, fact.date, fact.source)
        draft.put(doc.spliced(fact.block.start, fact.block.end, lines))

    def remove(self, draft: Draft, item: Item) -> None:
        doc, fact = _as_it_is_now(draft, item)
        doc = edits.remove(doc, [(fact.block.start, edits.family_end(doc, fact.block))])
        if doc.front.end or any(block.kind != "heading" for block in doc.blocks):
            draft.put(doc)
        else:
            draft.delete(doc.path)

    def move(self, draft: Draft, item: Item, target: str, replaces: Fact | None = None) -> None:
        fact = item[1]
        lines, date = dated_lines(draft, item, target)
        entry, style = draft.document(target), draft.layout.facts
        is_known = any(known.identity == fact.identity for known in entry.facts)
        if replaces:
            draft.put(style.for_corrections().replace_by_moved(draft, entry, replaces, lines, date))
        elif len(lines) > 1 or not is_known:
            draft.put(style.add(draft, entry, lines, date))
        self.remove(draft, item)


def dated_lines(draft: Draft, item: Item, target: str) -> tuple[list[str], str | None]:
    """Return an item's lines as they should read in `target`, and its date, or its file's."""
    doc, fact = _as_it_is_now(draft, item)
    lines = _lines_for_target(draft, doc, fact, target)
    date = fact.date or first_date(stem(doc.path))
    if date and not fact.date and not fact.problem:
        lines[0] = with_date(lines[0], date)
    return lines, date


def _as_it_is_now(view: View, item: Item) -> tuple[Document, Fact]:
    path, fact = item
    doc = view.document(path)
    return doc, find_fact(doc, fact)


def _lines_for_target(draft: Draft, doc: Document, fact: Fact, target: str) -> list[str]:
    """An item's lines as they should read in the entry, with links that work from there."""
    start, end = fact.block.start, edits.family_end(doc, fact.block)
    # A guess at where it belongs (`→ orgs/?`), or a last link to this entry, has done its work.
    hints = []
    for link in doc.links:
        if link.kind != "arrow" or not start <= link.row < end:
            continue
        line, (left, right) = doc.lines[link.row], link.span
        leads_to_target = draft.resolve(doc.path, link.kind, link.target) == target
        if "?" in line[left:right] or (leads_to_target and right == len(line)):
            hints.append((link.row, (len(line[:left].rstrip()), right), ""))
    moved = draft.layout.document(target, edits.replace_spans(doc, hints).data)
    moved = relinked(moved, doc.path, draft.before, draft, {})
    return standalone(moved, fact, moved.lines[start:end])
