"""The store in time: what happened on each day, and what was held true on one."""

import contextlib
from collections.abc import Iterator
from datetime import date
from typing import Literal, NamedTuple

from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.search.as_of import AsOf
from memtend.core.text.dates import first_date, require_day
from memtend.core.text.document import Document
from memtend.core.text.names import one_line, stem

_READ_ALL = 2000  # Files. In a larger store, each entry's own date says whether to read it.


class Event(NamedTuple):
    date: str
    kind: Literal["fact", "superseded", "note", "operation"]
    path: str | None
    line: int | None
    text: str


def as_of(broker: Broker, text: str) -> AsOf:
    day, later = require_day(text), set[tuple[str, str]]()
    for operation in (one for one in broker.log() if one.time[:10] > day):  # Newest first.
        with contextlib.suppress(MemtendError):
            for path, before, after, source, upkeep, *_ in broker.changes_of(operation):
                old, new = (
                    {fact.text for fact in broker.layout.document(path, data or b"").facts}
                    for data in (before, after)
                )
                if not (upkeep or source):
                    later |= {(path, added) for added in new - old}
                    later -= {(path, removed) for removed in old - new}
    return AsOf(day, frozenset(later))


def timeline(
    broker: Broker, limit: int = 50, *, path: str | None = None, until: str | None = None
) -> list[Event]:
    """Dated facts, daily notes and our own operations, newest first. A `limit` of 0 gives all."""
    view, until, events = broker.view, until or str(date.max), []
    for operation in broker.log():
        day, own = operation.time[:10], [c.path for c in operation.changes if not c.upkeep]
        if path in (None, *own) and day <= until:
            events.append(Event(day, "operation", own[0] if own else None, None, operation.summary))
    cards = [
        c for c in view.cards.values() if c.role in ("entry", "inbox") and path in (None, c.path)
    ]
    for read, card in enumerate(sorted(cards, key=lambda card: card.updated, reverse=True)):
        if limit and len(cards) > _READ_ALL and read % 100 == 0:
            events = sorted(events, key=lambda event: event.date, reverse=True)[:limit]
            if len(events) == limit and card.updated <= events[-1].date:
                break
        doc = view.optional_document(card.path)
        if doc:
            events += (event for event in _events(doc) if event.date <= until)
    return sorted(events, key=lambda event: event.date, reverse=True)[: limit or None]


def _events(doc: Document) -> Iterator[Event]:
    note_day = first_date(stem(doc.path))
    for section in doc.sections:
        if note_day or section == doc.heading:
            continue
        day = first_date(section.title)
        if day:
            yield Event(day, "note", doc.path, section.start + 1, section.title)
    for fact in doc.facts:
        text = one_line(fact.text)
        if fact.date or (note_day and not fact.block.level):
            yield Event(
                fact.date or note_day or "",
                "fact" if fact.date else "note",
                doc.path,
                fact.line,
                text,
            )
        if day := fact.notes.get("superseded"):
            yield Event(day, "superseded", doc.path, fact.line, text)
