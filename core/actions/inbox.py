"""The inbox: capturing an item, and filing it later."""

import re
from contextlib import suppress

from memtend.core.actions.entries import create
from memtend.core.actions.facts import (
    find_fact,
    in_place_of,
    matching,
    require_source,
    require_text,
    with_facts,
)
from memtend.core.draft import Draft
from memtend.core.errors import Ambiguous, Clash, MemtendError, NameTaken, NotFound
from memtend.core.layouts.base import NewEntry, body_start
from memtend.core.layouts.shared.relink import relinked
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.blocks import Block
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line, reworded, standalone, with_date
from memtend.core.text.facts import Fact, read_fact
from memtend.core.text.names import fold, one_line, stem
from memtend.core.view import View

Item = tuple[str, Fact]
_TITLE_LENGTH = 72


def items(view: View) -> list[Item]:
    """Every inbox item with its file, oldest file first. What is nested belongs to its item."""
    docs = view.documents(view.layout.inbox_files(view))
    if view.layout.inbox_type:
        return [(doc.path, _whole(doc)) for doc in docs]
    return [(doc.path, fact) for doc in docs for fact in doc.outer_facts]


def find_item(view: View, text: str, line: int | None = None) -> Item:
    found = [
        (path, fact)
        for path, fact in items(view)
        if _holds(view, (path, fact), text) and line in (None, fact.line)
    ]
    if len(found) > 1:
        listed = [f"{path}:{fact.line}: {one_line(fact.text)[:100]}" for path, fact in found]
        raise Ambiguous(
            f"Several inbox items hold “{text}”:", listed, "Quote more, or add --line N."
        )
    if not found:
        raise NotFound(f"No inbox item holds “{text}”.", "`memtend inbox` lists them.")
    return found[0]


def capture(view: View, text: str, *, source: str = "stated") -> Plan:
    """Put a dated line in today's inbox file, or make an entry of the inbox's type."""
    if not view.layout.settings(view).inbox_enabled:
        hint = "Add the fact to an entry, or make a new one."
        raise MemtendError("This store has no inbox: `inbox_enabled` is false.", hint)
    if view.layout.inbox_type:
        return _capture_entry(Draft(view), require_text(text), require_source(source))
    draft, path = Draft(view), view.layout.inbox_path(view)
    doc = view.layout.document(path, draft.read(path) or b"")
    line = fact_line(require_text(text), str(view.today), require_source(source))
    draft.put(edits.append(doc, [line]))
    return draft.plan("Capture an item in the inbox")


def sort(view: View, item: str | Item, into: str, *, line: int | None = None) -> Plan:
    """File an inbox item into an entry. It keeps its date and source."""
    found = find_item(view, item, line) if isinstance(item, str) else item
    return _filed(Draft(view), found, view.find(into))


def sort_in_place_of(view: View, item: Item, target_path: str, old: Fact) -> Plan:
    """File an item that is a line where the list item `old` stands, and supersede that."""
    return _filed(Draft(view), item, target_path, old)


def sort_into_new(view: View, item: Item, entry: NewEntry, qualifier: str = "") -> Plan:
    draft = Draft(view)
    return _filed(draft, item, create(draft, entry, qualifier))


def drop(view: View, item: Item) -> Plan:
    draft = Draft(view)
    _take_out(draft, item)
    return draft.plan("Drop an inbox item")


def reword(view: View, item: Item, text: str) -> Plan:
    draft = Draft(view)
    if view.layout.inbox_type:
        draft.put(_retold(_unchanged(draft, item), one_line(require_text(text))))
    else:
        doc = draft.document(item[0])
        fact = find_fact(doc, item[1])
        lines = reworded(doc, fact, require_text(text), fact.date, fact.source)
        draft.put(doc.spliced(fact.block.start, fact.block.end, lines))
    return draft.plan("Edit an inbox item")


def _filed(draft: Draft, item: Item, target_path: str, over: Fact | None = None) -> Plan:
    path, card = item[0], draft.card(target_path)
    if target_path == path or (card and card.role in ("inbox", "pointer")):
        raise MemtendError(f"{target_path} is not an entry that can hold the item.")
    if draft.layout.inbox_type:
        return _filed_whole(draft, item, target_path)
    doc = draft.document(path)
    fact = find_fact(doc, item[1])
    start, end = fact.block.start, edits.family_end(doc, fact.block)
    # A guess at its home (`→ orgs/?`), or a link to that home, has done its work.
    hints = [
        (link.row, (len(doc.lines[link.row][: link.span[0]].rstrip()), link.span[1]), "")
        for link in doc.links
        if link.kind == "arrow" and start <= link.row < end
        if "?" in doc.lines[link.row][slice(*link.span)]
        or (
            draft.resolve(path, link.kind, link.target) == target_path
            and link.span[1] == len(doc.lines[link.row])
        )
    ]
    moved = draft.layout.document(target_path, edits.replace_spans(doc, hints).data)
    moved = relinked(moved, path, draft.before, draft, {})
    first, *rest = standalone(moved, fact, moved.lines[start:end])
    date = fact.date or first_date(stem(path))
    if date and not fact.date and not fact.problem:
        first = with_date(first, date)
    target = draft.document(target_path)
    if over:
        draft.put(in_place_of(draft, target, over, [first, *rest]))
    elif not any(known.identity == fact.identity for known in target.facts) or rest:
        draft.put(with_facts(draft, target, [first, *rest], date))
    _take_out(draft, item)
    return draft.plan(f"File an inbox item into {target_path}")


def _take_out(draft: Draft, item: Item) -> None:
    if draft.layout.inbox_type:
        draft.delete(_unchanged(draft, item).path)
        return
    doc = draft.document(item[0])
    block = find_fact(doc, item[1]).block
    doc = edits.remove(doc, [(block.start, edits.family_end(doc, block))])
    if doc.front.end or any(block.kind != "heading" for block in doc.blocks):
        draft.put(doc)
    else:
        draft.delete(doc.path)


def _holds(view: View, item: Item, text: str) -> bool:
    doc = view.document(item[0])
    found = matching(doc, text)
    if not view.layout.inbox_type:
        return item[1] in found
    said = fold(f"{doc.title}\n{doc.field('description')}")
    return bool(found) or fold(one_line(text)) in said


# Where the layout has an `inbox_type`, an item is a whole entry.


def _whole(doc: Document) -> Fact:
    """The entry as one item: its title, or its description if the title is only the start of it."""
    row = doc.front.keys["title"].start if "title" in doc.front.keys else 0
    description = doc.field("description")
    start = re.sub(r"^\(\d+\) |…$", "", doc.title)
    text = description if description.startswith(start) else doc.title
    fact = read_fact(doc.lines, Block("paragraph", row, row + 1, 0), "", False)
    return fact._replace(text=text, date=first_date(doc.field("created")))


def _unchanged(view: View, item: Item) -> Document:
    doc = view.document(item[0])
    if _whole(doc).text != item[1].text or doc.field("type") != view.layout.inbox_type:
        raise Clash(f"Someone else has changed {doc.path}.", "Nothing was changed.")
    return doc


def _title(text: str) -> str:
    return text if len(text) <= _TITLE_LENGTH else text[:_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"


def _capture_entry(draft: Draft, text: str, source: str) -> Plan:
    """Capturing never stops to ask for another name."""
    text, source = one_line(text), "" if source == "stated" else source
    entry = NewEntry(_title(text), "", draft.layout.inbox_type, text, source=source)
    entry, tries = entry._replace(body=fact_line(text, None, None)), 0
    while True:
        with suppress(NameTaken):
            create(draft, entry)
            return draft.plan("Capture an item in the inbox")
        tries += 1  # The number goes first, for a long file name is cut at its end.
        entry = entry._replace(title=f"({tries + 1}) {_title(text)}")


def _retold(doc: Document, text: str) -> Document:
    old = _whole(doc).text
    for fact in [fact for fact in doc.facts if fact.text == old][:1]:
        lines = reworded(doc, fact, text, fact.date, fact.source)
        doc = doc.spliced(fact.block.start, fact.block.end, lines)
    if doc.field("description") != old:
        return edits.set_title(doc, text)
    return edits.set_title(edits.set_field(doc, "description", text), _title(text))


def _filed_whole(draft: Draft, item: Item, target_path: str) -> Plan:
    """All that the entry says goes to its home, and so do the links to it."""
    doc, target = _unchanged(draft, item), draft.document(target_path)
    moved = relinked(
        draft.layout.document(target_path, doc.data), doc.path, draft.before, draft, {}
    )
    body = "\n".join(moved.lines[body_start(doc) :]).strip("\n")
    known = {fact.text for fact in (*doc.facts, *target.facts)}
    said = dict.fromkeys(text for text in (item[1].text, doc.field("description")) if text)
    if lines := [fact_line(text, None, None) for text in said if text not in known]:
        target = with_facts(draft, target, lines)
    draft.put(with_facts(draft, target, body.split("\n")) if body.strip() else target)
    for source in draft.documents(set(draft.before.backlinks(doc.path)) - {target_path}):
        draft.put_bookkeeping(
            relinked(source, source.path, draft.before, draft, {doc.path: target_path})
        )
    draft.delete(doc.path)
    return draft.plan(f"File an inbox item into {target_path}")
