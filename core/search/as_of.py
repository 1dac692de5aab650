"""What was held true on a day."""

from typing import NamedTuple

from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact, State


class AsOf(NamedTuple):
    """An undated fact counts as always known, unless the journal saw it written later."""

    day: str
    later: frozenset[tuple[str, str]] = frozenset()  # The path and text of such facts.

    def held(self, doc: Document) -> list[Fact]:
        """The facts of that day, each in the state that it had then."""
        states = ((fact, self.state(doc, fact)) for fact in doc.facts)
        return [
            # What is History now stood among the facts then.
            fact._replace(state=state, section="" if fact.state == "superseded" else fact.section)
            for fact, state in states
            if state
        ]

    def state(self, doc: Document, fact: Fact) -> State | None:
        """`current` or `doubted`, or None if the fact was not held on that day."""
        born = fact.date or first_date(fact.section) or first_date(doc.field("created") or doc.path)
        if (born or "") > self.day or (not fact.date and (doc.path, fact.text) in self.later):
            return None
        if fact.state == "superseded" and fact.notes.get("superseded", "") <= self.day:
            return None
        return "doubted" if fact.notes.get("stale", "9") <= self.day else "current"
