"""The inbox: where facts wait until a person files them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from memtend.core.draft import Draft
from memtend.core.layouts.shared.relink import relinked
from memtend.core.text import edits
from memtend.core.text.card import Card
from memtend.core.text.carrying import as_one_fact, context_of, own_lines, rows_to_remove
from memtend.core.text.dates import DATE, first_date
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line, reworded, with_date, without_tail
from memtend.core.text.fact_lookup import find_fact, matching
from memtend.core.text.facts import Fact
from memtend.core.text.names import is_within, stem
from memtend.core.text.patterns import pattern
from memtend.core.text.ref import Ref, ref_to
from memtend.core.text.statements import statement_at, statement_of
from memtend.core.view import View

INBOX_FOLDER = "inbox"
_FILING_FIELDS = {"title", "date", "created", "updated", "modified", "type", "source"}
_ONLY_A_DATE = pattern(rf"(?i)[*_]*(?:(?:date|created|updated)[:*_ ]+)?(?:{DATE})[*_ ]*")


class Item(NamedTuple):
    """A fact that waits in the inbox."""

    ref: Ref
    fact: Fact

    @property
    def path(self) -> str:
        return self.ref.path


def item_of(doc: Document, fact: Fact) -> Item:
    """Of two equal items, it makes no difference which is filed first."""
    return Item(ref_to(doc, fact)._replace(twins=0), fact)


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
    def move(self, draft: Draft, item: Item, target: str, replaces: Ref | None = None) -> None:
        """File an item in the entry at `target`, where it may supersede a fact."""

    def split(self, draft: Draft, item: Item, parts: Sequence[str]) -> None:
        """Make an item of each part. The first keeps whatever else the item holds."""
        self.reword(draft, item, parts[0])
        for part in parts[1:]:
            self.add(draft, part, item.fact.source or "stated")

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
        return [item_of(doc, fact) for doc in docs for fact in _item_facts(doc)]

    def matching(self, view: View, text: str) -> list[Item]:
        docs = view.documents(self.files(view))
        found = {(doc.path, fact.line) for doc in docs for fact in matching(doc, text)}
        return [item for item in self.items(view) if (item.path, item.fact.line) in found]

    def has_details(self, view: View, item: Item) -> bool:
        doc, fact = _as_it_is_now(view, item)
        statement = statement_of(doc, fact)
        return statement.extent != statement.rows or bool(context_of(doc, statement))

    def add(self, draft: Draft, text: str, source: str) -> None:
        path = f"{self.folder}/{draft.today}.md"
        doc = draft.layout.document(path, draft.read(path) or b"")
        draft.put(edits.add_apart(doc, [fact_line(text, str(draft.today), source)]))

    def reword(self, draft: Draft, item: Item, text: str) -> None:
        doc, fact = _as_it_is_now(draft, item)
        lines = reworded(doc, fact, text, fact.date, fact.source)
        draft.put(doc.spliced(fact.block.start, fact.block.end, lines))

    def split(self, draft: Draft, item: Item, parts: Sequence[str]) -> None:
        """The parts stand together, with the item's date and source and under its lead-in."""
        doc, fact = _as_it_is_now(draft, item)
        first, *others = (reworded(doc, fact, part, fact.date, fact.source) for part in parts)
        gap = [] if fact.block.kind == "item" else [""]
        lines = [line for other in others for line in (*gap, *without_tail(fact, other))]
        end = statement_of(doc, fact).extent.stop
        draft.put(doc.spliced(end, end, lines).spliced(fact.block.start, fact.block.end, first))

    def remove(self, draft: Draft, item: Item) -> None:
        doc, fact = _as_it_is_now(draft, item)
        rows = rows_to_remove(doc, statement_of(doc, fact))
        doc = edits.remove(doc, [(rows.start, rows.stop)])
        if _holds_only_its_head(doc):
            draft.delete(doc.path)
        else:
            draft.put(doc)

    def move(self, draft: Draft, item: Item, target: str, replaces: Ref | None = None) -> None:
        lines, date = dated_lines(draft, item, target)
        entry, style = draft.document(target), draft.layout.facts
        if replaces:
            old = find_fact(entry, replaces)
            draft.put(style.replace_by_moved(draft, entry, old, lines, date))
        elif self.has_details(draft, item) or not _holds(entry, item.fact):
            draft.put(style.add(draft, entry, lines, date))
        self.remove(draft, item)


def dated_lines(
    draft: Draft, item: Item, target: str, is_said: Callable[[str], bool] = lambda heading: False
) -> tuple[list[str], str | None]:
    """Return an item as one fact that can stand in `target`, and its date, or its file's.

    The fact opens with the words of its context, but for a heading that its new place `is_said` by.
    """
    doc, fact = _as_it_is_now(draft, item)
    moved = _as_written_in(draft, doc, statement_of(doc, fact).extent, target)
    statement = statement_at(moved, fact.block.start) or statement_of(doc, fact)
    context = [one for one in context_of(moved, statement) if not is_said(one.text)]
    lines = as_one_fact(own_lines(moved, statement), context)
    date = fact.date or date_of_note(doc)
    if date and not fact.date and not fact.problem:
        lines[0] = with_date(lines[0], date)
    return lines, date


def date_of_note(doc: Document) -> str | None:
    """The day of all that a file says: in its name, a field, its title, or a line of its own."""
    lines = (doc.lines[fact.block.start] for fact in doc.outer_facts[:1] if _is_date(doc, fact))
    texts = (stem(doc.path), doc.field("date"), doc.field("created"), doc.title, *lines)
    return next(filter(None, map(first_date, texts)), None)


def _item_facts(doc: Document) -> Sequence[Fact]:
    """A note's line of its date is no item, unless it is all that there is."""
    facts = doc.outer_facts
    return facts[1:] if len(facts) > 1 and _is_date(doc, facts[0]) else facts


def _is_date(doc: Document, fact: Fact) -> bool:
    is_alone = statement_of(doc, fact).extent == range(fact.block.start, fact.block.start + 1)
    return is_alone and bool(_ONLY_A_DATE.fullmatch(doc.lines[fact.block.start]))


def _holds_only_its_head(doc: Document) -> bool:
    """Whether no more is left of a file than its headings, its date, and fields that file it."""
    if doc.front.problems or {name.lower() for name in doc.front.fields} - _FILING_FIELDS:
        return False
    blocks = (block for block in doc.blocks if block.kind != "heading")
    return all(_ONLY_A_DATE.fullmatch(line) for block in blocks for line in doc.lines_of(block))


def _holds(entry: Document, fact: Fact) -> bool:
    """Whether an entry has this very fact, with nothing above it that gives it another meaning."""
    for known in entry.statements_by_text.get(fact.text, ()):
        if known.fact and known.fact.identity == fact.identity and not context_of(entry, known):
            return True
    return False


def _as_it_is_now(view: View, item: Item) -> tuple[Document, Fact]:
    doc = view.document(item.path)
    return doc, find_fact(doc, item.ref)


def _as_written_in(draft: Draft, doc: Document, rows: range, target: str) -> Document:
    """An item's file, row for row, with links that work from the entry that takes the item."""
    # A guess at where it belongs (`→ orgs/?`), or a last link to this entry, has done its work.
    hints = []
    for link in doc.links:
        if link.kind != "arrow" or link.row not in rows:
            continue
        line, (left, right) = doc.lines[link.row], link.span
        leads_to_target = draft.resolve(doc.path, link.kind, link.target) == target
        if "?" in line[left:right] or (leads_to_target and right == len(line)):
            hints.append((link.row, (len(line[:left].rstrip()), right), ""))
    moved = draft.layout.document(target, edits.replace_spans(doc, hints).data)
    return relinked(moved, doc.path, draft.before, draft, {})
