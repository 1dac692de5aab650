"""CRUX's inbox: each memory of the type `idea` is one item."""

import re
from itertools import count

from memtend.core.agents.crux.folders import Folders
from memtend.core.draft import Draft
from memtend.core.errors import Clash, NameTaken
from memtend.core.layouts.parts.inbox import Inbox, Item
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.layouts.shared.relink import relinked
from memtend.core.text import edits
from memtend.core.text.blocks import Block
from memtend.core.text.card import Card
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line, reworded
from memtend.core.text.fact_lookup import find_fact, matching
from memtend.core.text.facts import Fact, read_fact
from memtend.core.text.names import fold, one_line
from memtend.core.text.ref import Ref, entry_ref
from memtend.core.view import View

_TYPE = "idea"
_TITLE_LENGTH = 72


class IdeaInbox(Inbox):
    def __init__(self, folders: Folders) -> None:
        self._folders = folders

    def files(self, view: View) -> list[str]:
        ideas = (card.path for card in view.cards.values() if card.type == _TYPE)
        memories = filter(self._folders.is_memory, ideas)
        return sorted(path for path in memories if not view.layout.is_archived(path))

    def count(self, view: View) -> int:
        return len(self.files(view))

    def items(self, view: View) -> list[Item]:
        return [_item_of(doc) for doc in view.documents(self.files(view))]

    def matching(self, view: View, text: str) -> list[Item]:
        def says_it(path: str) -> bool:
            doc = view.document(path)
            heading = fold(f"{doc.title}\n{doc.field('description')}")
            return bool(matching(doc, text)) or fold(one_line(text)) in heading

        return [item for item in self.items(view) if says_it(item.path)]

    def has_details(self, view: View, item: Item) -> bool:
        return True

    def only_holds_items(self, card: Card) -> bool:
        return card.type == _TYPE or super().only_holds_items(card)

    def add(self, draft: Draft, text: str, source: str) -> None:
        """Create an idea. If its name is taken, number it: capturing never stops to ask."""
        text = one_line(text)
        entry = NewEntry(
            _title(text),
            type=_TYPE,
            description=text,
            source="" if source == "stated" else source,
            body=fact_line(text, None, None),
        )
        for number in count(2):
            try:
                create(draft, entry)
                return
            except NameTaken:  # The number goes first, since a long file name is cut at its end.
                entry = entry._replace(title=f"({number}) {_title(text)}")

    def reword(self, draft: Draft, item: Item, text: str) -> None:
        doc, old, text = _require_unchanged(draft, item), item.fact.text, one_line(text)
        fact = next((fact for fact in doc.facts if fact.text == old), None)
        if fact:
            lines = reworded(doc, fact, text, fact.date, fact.source)
            doc = doc.spliced(fact.block.start, fact.block.end, lines)
        if doc.field("description") == old:
            draft.put(edits.set_title(edits.set_field(doc, "description", text), _title(text)))
        else:
            draft.put(edits.set_title(doc, text))

    def remove(self, draft: Draft, item: Item) -> None:
        draft.delete(_require_unchanged(draft, item).path)

    def move(self, draft: Draft, item: Item, target: str, replaces: Ref | None = None) -> None:
        """Move all that the idea says into the entry, and point the idea's links there."""
        idea, entry = _require_unchanged(draft, item), draft.document(target)
        before, style = draft.before, draft.layout.facts
        if replaces:
            entry = style.retire(draft, entry, find_fact(entry, replaces))
        known = {fact.text for fact in (*idea.facts, *entry.facts)}
        headlines = dict.fromkeys(filter(None, (item.fact.text, idea.field("description"))))
        lines = [fact_line(text, None, None) for text in headlines if text not in known]
        if lines:
            entry = style.add(draft, entry, lines)
        moved = relinked(draft.layout.document(target, idea.data), idea.path, before, draft, {})
        body = "\n".join(moved.lines[idea.body_start :]).strip("\n")
        if body.strip():
            entry = style.add(draft, entry, body.split("\n"))
        draft.put(entry)
        for source in draft.documents(set(before.backlinks(idea.path)) - {target}):
            draft.put_bookkeeping(relinked(source, source.path, before, draft, {idea.path: target}))
        draft.delete(idea.path)


def _item_of(doc: Document) -> Item:
    fact = _as_one_fact(doc)
    return Item(entry_ref(doc.path)._replace(line=fact.line), fact)


def _as_one_fact(doc: Document) -> Fact:
    """The idea's title; or its description, if the title is only the start of that."""
    row = doc.line_of_field("title") - 1
    description = doc.field("description")
    start = re.sub(r"^\(\d+\) |…$", "", doc.title)
    text = description if description.startswith(start) else doc.title
    fact = read_fact(doc.lines, Block("paragraph", row, row + 1, 0), "", False)
    return fact._replace(text=text, date=first_date(doc.field("created")))


def _require_unchanged(view: View, item: Item) -> Document:
    doc = view.document(item.path)
    if _as_one_fact(doc).text != item.fact.text or doc.field("type") != _TYPE:
        raise Clash(f"Someone else has changed {doc.path}.", "Nothing was changed.")
    return doc


def _title(text: str) -> str:
    return text if len(text) <= _TITLE_LENGTH else text[:_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"
