"""The inbox: capturing an item, and filing it later."""

from memtend.core.actions.entries import create
from memtend.core.actions.facts import find_fact, matching, require_source, require_text, with_facts
from memtend.core.draft import Draft
from memtend.core.errors import Ambiguous, MemtendError, NotFound
from memtend.core.layouts.base import NewEntry
from memtend.core.linking import relinked
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line, reworded, standalone
from memtend.core.text.facts import Fact
from memtend.core.text.names import one_line, stem
from memtend.core.view import View

Item = tuple[str, Fact]


def items(view: View) -> list[Item]:
    """Every inbox item with its file, oldest file first. What is nested belongs to its item."""
    paths = sorted(card.path for card in view.cards.values() if card.role == "inbox")
    return [(doc.path, fact) for doc in view.documents(paths) for fact in _items_of(doc)]


def find_item(view: View, text: str, line: int | None = None) -> Item:
    found = [
        (path, fact)
        for path, fact in items(view)
        if fact in matching(view.document(path), text) and line in (None, fact.line)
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
    """Put a dated line in today's inbox file."""
    if not view.layout.settings(view).inbox_enabled:
        hint = "Add the fact to an entry, or make a new one."
        raise MemtendError("This store has no inbox: `inbox_enabled` is false.", hint)
    draft, path = Draft(view), view.layout.inbox_path(view)
    doc = view.layout.document(path, draft.read(path) or b"")
    line = fact_line(require_text(text), str(view.today), require_source(source))
    draft.put(edits.append(doc, [line]))
    return draft.plan("Capture an item in the inbox")


def sort(view: View, item: str | Item, into: str, *, line: int | None = None) -> Plan:
    """File an inbox item into an entry. It keeps its date and source."""
    found = find_item(view, item, line) if isinstance(item, str) else item
    return _filed(Draft(view), found, view.find(into))


def sort_into_new(view: View, item: Item, entry: NewEntry, qualifier: str = "") -> Plan:
    draft = Draft(view)
    return _filed(draft, item, create(draft, entry, qualifier))


def drop(view: View, item: Item) -> Plan:
    draft = Draft(view)
    _take_out(draft, item)
    return draft.plan("Drop an inbox item")


def reword(view: View, item: Item, text: str) -> Plan:
    draft = Draft(view)
    doc = draft.document(item[0])
    fact = find_fact(doc, item[1])
    lines = reworded(doc, fact, require_text(text), fact.date, fact.source)
    draft.put(doc.spliced(fact.block.start, fact.block.end, lines))
    return draft.plan("Edit an inbox item")


def _items_of(doc: Document) -> list[Fact]:
    found, end = [], 0
    for fact in doc.facts:
        if fact.block.start >= end and fact.state != "superseded":
            found.append(fact)
            end = edits.family_end(doc, fact.block)
    return found


def _filed(draft: Draft, item: Item, home: str) -> Plan:
    path, card = item[0], draft.card(home)
    if card and card.role in ("inbox", "pointer"):
        raise MemtendError(f"{home} is not an entry that can hold the item.")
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
            draft.resolve(path, link.kind, link.target) == home
            and link.span[1] == len(doc.lines[link.row])
        )
    ]
    moved = draft.layout.document(home, edits.replace_spans(doc, hints).data)
    moved = relinked(moved, path, draft.before, draft, {})
    first, *rest = standalone(moved, fact, moved.lines[start:end])
    date = fact.date or first_date(stem(path))
    if date and not fact.date and not fact.problem and first.startswith(("- ", "* ")):
        first = f"- {date} · {first[2:]}"
    target = draft.document(home)
    if not any(known[1:5] == fact[1:5] for known in target.facts) or rest:
        draft.put(with_facts(draft, target, [first, *rest], date))
    _take_out(draft, item)
    return draft.plan(f"File an inbox item into {home}")


def _take_out(draft: Draft, item: Item) -> None:
    doc = draft.document(item[0])
    block = find_fact(doc, item[1]).block
    doc = edits.remove(doc, [(block.start, edits.family_end(doc, block))])
    if doc.front.end or any(block.kind != "heading" for block in doc.blocks):
        draft.put(doc)
    else:
        draft.delete(doc.path)
