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
        facts = []
        for fact in doc.facts:
            state = self.state(doc, fact)
            if state:
                # What is History now stood among the facts then.
                section = "" if fact.state == "superseded" else fact.section
                facts.append(fact._replace(state=state, section=section))
        return facts

    def state(self, doc: Document, fact: Fact) -> State | None:
        """`current` or `doubted`, or None if the fact was not held on that day."""
        born = fact.date or first_date(fact.section) or first_date(doc.field("created") or doc.path)
        if born and born > self.day:
            return None
        if not fact.date and (doc.path, fact.text) in self.later:
            return None
        if fact.state == "superseded" and fact.notes.get("superseded", "") <= self.day:
            return None
        if "stale" in fact.notes and fact.notes["stale"] <= self.day:
            return "doubted"
        return "current"
