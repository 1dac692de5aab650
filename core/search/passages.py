"""An entry as weighted passages. The index sums them; the ranking looks at them one by one."""

from collections.abc import Iterator
from typing import NamedTuple

from memtend.core.text.document import Document
from memtend.core.text.frontmatter import as_text
from memtend.core.text.names import stem

TITLE, KEYWORDS, DESCRIPTION, CURRENT, PAST = 5.0, 3.0, 2.0, 1.0, 0.3
_NAMING = ("tags", "keywords", "aliases", "name")


class Passage(NamedTuple):
    start: int
    end: int
    text: str
    weight: float
    source: str | None = None


def passages(doc: Document) -> Iterator[Passage]:
    key = doc.front.keys.get("title")
    row = doc.heading.start if doc.heading else key.start if key else 0
    yield Passage(row, row + 1, doc.title, TITLE)
    if doc.title != stem(doc.path):
        yield Passage(row, row + 1, stem(doc.path), CURRENT)
    fields = [
        (k.name, as_text(doc.front.fields.get(k.name)), k.start, k.end)
        for k in doc.front.keys.values()
    ]
    fields += [(label.name, label.value, *label.block[1:3]) for label in doc.header_labels]
    for name, text, start, end in fields:
        if (name := name.lower()) not in ("title", "updated"):
            weight = (
                KEYWORDS if name in _NAMING else DESCRIPTION if name == "description" else CURRENT
            )
            yield Passage(start, end, text, weight)
    for section in doc.sections:
        if section.title != doc.title:
            yield Passage(section.start, section.body, section.title, CURRENT)
    for fact in doc.facts:
        weight = PAST if fact.state == "superseded" else CURRENT
        yield Passage(fact.block.start, fact.block.end, fact.text, weight, fact.source)
