"""A search hit, and literal search."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from memtend.core.errors import Unreadable
from memtend.core.search.as_of import AsOf
from memtend.core.storage.catalog import Catalog
from memtend.core.text.card import Card
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.encoding import decode, well_formed
from memtend.core.text.facts import Fact
from memtend.core.text.names import one_line
from memtend.core.view import View

_BEFORE, _LENGTH = 30, 160


class Hit(NamedTuple):
    """`marks` are the pieces of text that matched, as they stand in the file."""

    path: str
    title: str
    line: int
    snippet: str
    score: float
    marks: tuple[str, ...] = ()
    historical: bool = False  # The fact is superseded, or its entry is archived.
    date: str | None = None  # The fact's, else the entry's.
    source: str | None = None


def cited(view: View, doc: Document, fact: Fact | None, hit: Hit, as_of: AsOf | None) -> Hit:
    """The hit, with the date, source and standing of the fact that it lands on."""
    card = view.card(doc.path)
    days = (
        fact and (fact.date or first_date(fact.section)),
        first_date(doc.title),
        first_date(doc.path),
        card and card.updated,
    )
    past = view.layout.is_archived(doc.path) or bool(fact and fact.state == "superseded")
    return hit._replace(
        historical=past and not as_of,
        date=next((day for day in days if day and not (as_of and day > as_of.day)), None),
        source=(fact and fact.source) or well_formed(doc.field("source")) or None,
    )


def snippet(text: str, marks: Iterable[str]) -> str:
    text = one_line(text)
    first = min((at for mark in marks if (at := text.find(mark)) >= 0), default=0)
    start = text.rfind(" ", 0, first - _BEFORE) + 1 if first > _BEFORE * 2 else 0
    start = max(start, first - _BEFORE * 2)
    cut = text[start : start + _LENGTH]
    return well_formed(("…" if start else "") + cut + ("…" if start + _LENGTH < len(text) else ""))


def literal(
    view: View,
    catalog: Catalog,
    text: str,
    limit: int,
    admits: Callable[[Card], bool],
    as_of: AsOf | None = None,
) -> list[Hit]:
    """Files that hold the text in any case, those with most occurrences first."""
    forms = {unicodedata.normalize(form, text).casefold() for form in ("NFC", "NFD")}
    forms.add(text.casefold())
    counts = {path: n for form in forms if form for path, n in catalog.occurrences(form)}
    # The catalog has no text of an oversized file, but grep would look there.
    counts |= {card.path: 0 for card in view.cards.values() if not card.digest and text}
    hits = []
    for path in sorted(counts, key=lambda path: (-counts[path], path)):
        card = view.card(path)
        try:
            whole = decode(view.read_whole(path) or b"") if card and admits(card) else ""
        except Unreadable:
            continue
        doc = next(view.documents([path]), None) if whole else None
        facts = (as_of.held(doc) if as_of else doc.facts) if doc else []
        held = {row: fact for fact in facts for row in range(fact.block.start, fact.block.end)}
        rows = _rows(whole.casefold(), forms)
        row = next((row for row in rows if not as_of or row in held), None)
        if card and row is not None:
            line = whole.split("\n", row + 1)[row]
            marks = tuple(set(re.findall(re.escape(text), line, re.IGNORECASE)))
            score = float(counts[path] or 1)
            hit = Hit(path, card.title, row + 1, snippet(line, marks), score, marks)
            hits.append(cited(view, doc, held.get(row), hit, as_of) if doc else hit)
            if len(hits) == limit:
                break
    return hits


def _rows(folded: str, forms: set[str]) -> Iterator[int]:
    row = before = 0
    for found in re.finditer("|".join(map(re.escape, forms)), folded):
        row, before = row + folded.count("\n", before, found.start()), found.start()
        yield row
