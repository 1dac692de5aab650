"""An entry as weighted passages. The index sums them; the ranking looks at them one by one."""

from collections.abc import Iterator
from typing import NamedTuple

from memtend.core.search.as_of import AsOf
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import stem

TITLE, KEYWORDS, DESCRIPTION, CURRENT, PAST = 5.0, 3.0, 2.0, 1.0, 0.3
_NAMING = ("tags", "keywords", "aliases", "name")


class Passage(NamedTuple):
    start: int
    end: int
    text: str
    weight: float
    fact: Fact | None = None


def passages(doc: Document, as_of: AsOf | None = None) -> Iterator[Passage]:
    """As of a day, the fields and headings are left out: they say what holds now."""
    facts = as_of.held(doc) if as_of else doc.facts
    if as_of and not facts:
        return
    key = doc.front.keys.get("title")
    row = doc.heading.start if doc.heading else key.start if key else 0
    yield Passage(row, row + 1, doc.title, TITLE)
    if doc.title != stem(doc.path):
        yield Passage(row, row + 1, stem(doc.path), CURRENT)
    if not as_of:
        yield from _fields_and_headings(doc)
    for fact in facts:
        weight = PAST if fact.state == "superseded" else CURRENT
        yield Passage(fact.block.start, fact.block.end, fact.text, weight, fact)


def _fields_and_headings(doc: Document) -> Iterator[Passage]:
    for name, text, start, end in doc.fields:
        if (name := name.lower()) not in ("title", "updated"):
            weight = (
                KEYWORDS if name in _NAMING else DESCRIPTION if name == "description" else CURRENT
            )
            yield Passage(start, end, text, weight)
    for section in doc.sections:
        if section.title != doc.title:
            yield Passage(section.start, section.body, section.title, CURRENT)
