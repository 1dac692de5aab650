"""An entry as passages, each in a field of the index. The ranking looks at them one by one."""

from collections.abc import Iterator
from typing import NamedTuple

from memtend.core.search.as_of import AsOf
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import fold, stem

TITLE, KEYWORDS, DESCRIPTION = "title", "keywords", "description"
CURRENT, SUPERSEDED = "current", "superseded"
# How many times a word in each field counts.
FIELD_WEIGHTS = {TITLE: 5.0, KEYWORDS: 3.0, DESCRIPTION: 2.0, CURRENT: 1.0, SUPERSEDED: 0.3}

_FIELD_OF_KEY = {
    "tags": KEYWORDS,
    "keywords": KEYWORDS,
    "aliases": KEYWORDS,
    "name": KEYWORDS,
    "description": DESCRIPTION,
}


class SearchPassage(NamedTuple):
    start: int
    end: int
    text: str
    field: str
    fact: Fact | None = None


def passages(doc: Document, as_of: AsOf | None = None) -> Iterator[SearchPassage]:
    """The title, file name, metadata, headings and facts.

    As of a day, the metadata and headings are left out: they say what holds now.
    """
    facts = as_of.held(doc) if as_of else doc.facts
    if as_of and not facts:
        return
    row = _title_row(doc)
    yield SearchPassage(row, row + 1, doc.title, TITLE)
    if doc.title != stem(doc.path):
        yield SearchPassage(row, row + 1, stem(doc.path), CURRENT)
    if not as_of:
        yield from _metadata_and_headings(doc)
    for fact in facts:
        field = SUPERSEDED if fact.state == "superseded" else CURRENT
        yield SearchPassage(fact.block.start, fact.block.end, fact.text, field, fact)


def source_of(doc: Document, passage: SearchPassage) -> str:
    """The folded source of the passage's fact, or else of its entry."""
    if passage.fact and passage.fact.source:
        return fold(passage.fact.source)
    return fold(doc.field("source"))


def _title_row(doc: Document) -> int:
    if doc.heading:
        return doc.heading.start
    key = doc.front.keys.get("title")
    return key.start if key else 0


def _metadata_and_headings(doc: Document) -> Iterator[SearchPassage]:
    for name, text, start, end in doc.fields:
        key = name.lower()
        if key not in ("title", "updated"):
            yield SearchPassage(start, end, text, _FIELD_OF_KEY.get(key, CURRENT))
    for section in doc.sections:
        if section.title != doc.title:
            yield SearchPassage(section.start, section.body, section.title, CURRENT)
