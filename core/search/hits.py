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

_BEFORE, _LENGTH = 30, 160  # Characters of a snippet: before its first mark, and in all.
_MIDDLING_SCORE = 10  # A hit with only some of the words has 0.5 in place of this.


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


def join_groups(complete: list[Hit], partial: list[Hit]) -> list[Hit]:
    """The hits with every word, scoring 1 or more, and then the others, scoring less than 1.

    The boundary is the same in every store, so the hits of several can be sorted by score.
    """
    hits = [hit._replace(score=round(1 + hit.score, 4)) for hit in complete]
    for hit in partial:
        below_one = min(hit.score / (hit.score + _MIDDLING_SCORE), 0.9999)
        hits.append(hit._replace(score=round(below_one, 4)))
    return hits


def is_complete(hit: Hit) -> bool:
    """Whether `join_groups` put this hit among those with every word."""
    return hit.score >= 1


def cited(view: View, doc: Document, fact: Fact | None, hit: Hit, as_of: AsOf | None) -> Hit:
    """The hit, with the date, source and standing of the fact that it lands on."""
    is_superseded = fact is not None and fact.state == "superseded"
    source = fact.source if fact else None
    return hit._replace(
        historical=not as_of and (is_superseded or view.layout.is_archived(doc.path)),
        date=_date_to_cite(view, doc, fact, as_of),
        source=source or well_formed(doc.field("source")) or None,
    )


def snippet(text: str, marks: Iterable[str]) -> str:
    """One line of the text, which starts a little before the first mark."""
    text = one_line(text)
    first = min((text.find(mark) for mark in marks if mark in text), default=0)
    start = 0
    if first > _BEFORE * 2:
        start_of_word = text.rfind(" ", 0, first - _BEFORE) + 1
        start = max(start_of_word, first - _BEFORE * 2)
    cut = text[start : start + _LENGTH]
    if start:
        cut = f"…{cut}"
    if start + _LENGTH < len(text):
        cut = f"{cut}…"
    return well_formed(cut)


def literal(
    view: View,
    catalog: Catalog,
    text: str,
    limit: int,
    admits: Callable[[Card], bool],
    as_of: AsOf | None = None,
) -> list[Hit]:
    """Files that hold the text in any case, those with most occurrences first."""
    if not text:
        return []
    forms = {unicodedata.normalize(form, text).casefold() for form in ("NFC", "NFD")}
    forms.add(text.casefold())
    counts: dict[str, int] = {}
    for form in forms:
        counts.update(catalog.occurrences(form))
    # The catalog has no text of an oversized file, but grep would look there.
    counts |= {card.path: 0 for card in view.cards.values() if not card.digest}
    hits = []
    for path in sorted(counts, key=lambda path: (-counts[path], path)):
        card = view.card(path)
        if not card or not admits(card):
            continue
        hit = _find_literal(view, card, text, forms, as_of)
        if hit:
            hits.append(hit._replace(score=float(counts[path] or 1)))
            if len(hits) == limit:
                break
    return hits


def _find_literal(
    view: View, card: Card, text: str, forms: set[str], as_of: AsOf | None
) -> Hit | None:
    """The file's first line that holds one of the text's forms. The hit has no score yet."""
    try:
        whole = decode(view.read_whole(card.path) or b"")
    except Unreadable:
        return None
    doc = view.optional_document(card.path)  # An oversized file has none.
    fact_by_row: dict[int, Fact] = {}
    if doc:
        for fact in as_of.held(doc) if as_of else doc.facts:
            fact_by_row.update(dict.fromkeys(range(fact.block.start, fact.block.end), fact))
    for row in _rows_with(whole.casefold(), forms):
        if as_of and row not in fact_by_row:
            continue
        line = whole.split("\n", row + 1)[row]
        marks = tuple(set(re.findall(re.escape(text), line, re.IGNORECASE)))
        hit = Hit(card.path, card.title, row + 1, snippet(line, marks), 0, marks)
        return cited(view, doc, fact_by_row.get(row), hit, as_of) if doc else hit
    return None


def _rows_with(folded: str, forms: set[str]) -> Iterator[int]:
    row = counted_to = 0
    for found in re.finditer("|".join(map(re.escape, forms)), folded):
        row += folded.count("\n", counted_to, found.start())
        counted_to = found.start()
        yield row


def _date_to_cite(view: View, doc: Document, fact: Fact | None, as_of: AsOf | None) -> str | None:
    """The first date known of the fact, its heading, the title, the path and the last update."""

    def days() -> Iterator[str | None]:
        if fact:
            yield fact.date or first_date(fact.section)
        yield first_date(doc.title)
        yield first_date(doc.path)
        card = view.card(doc.path)
        if card:
            yield card.updated

    for day in days():
        if day and (not as_of or day <= as_of.day):
            return day
    return None
