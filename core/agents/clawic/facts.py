"""Clawic's facts: each has a date and a source, and they stand under Facts, newest first."""

from collections.abc import Sequence

from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.text import edits
from memtend.core.text.dates import first_date
from memtend.core.text.document import Dialect, Document
from memtend.core.text.facts import Fact
from memtend.core.text.statements import statement_of
from memtend.core.view import View


class DatedFacts(FactStyle):
    always_dated = True
    makes_section = True
    keeps_history = True

    def parse(self, path: str, data: bytes, is_index: bool) -> Document:
        return Document(path, data, Dialect(history_is_past=True, listing=is_index))

    def add(
        self, view: View, doc: Document, lines: Sequence[str], date: str | None = None
    ) -> Document:
        if view.layout.role(doc) == "inbox":
            return edits.add_apart(doc, lines)
        newer = [f for f in doc.facts if _is_under_facts(f) and date and (f.date or "") > date]
        newer = [fact for fact in newer if not statement_of(doc, fact).lead_ins]
        if newer:
            return edits.insert(doc, edits.family_end(doc, newer[-1].block), lines)
        return edits.add_to_section(doc, "Facts", lines, top=True)

    def add_moved(self, view: View, doc: Document, fact: Fact, lines: Sequence[str]) -> Document:
        if not fact.date and fact.state != "superseded":
            return edits.add_to_section(doc, "Notes", lines, top=False)
        return super().add_moved(view, doc, fact, lines)

    def replace(self, view: View, doc: Document, old: Fact, lines: Sequence[str]) -> Document:
        """The new fact goes where its date belongs, unless that would tear a list apart."""
        statement = statement_of(doc, old)
        is_tied = statement.extent != statement.rows or bool(statement.lead_ins)
        is_bullet = old.lead[:1] in ("-", "*", "+", "")
        if is_tied or not (is_bullet and self._gets_date(old) and _is_under_facts(old)):
            return super().replace(view, doc, old, lines)
        without_old = edits.remove(doc, [(old.block.start, old.block.end)])
        changed = self.add(view, without_old, lines, first_date(lines[0]))
        return self.with_history(view, changed, doc, old)

    def _gets_date(self, old: Fact) -> bool:
        return bool(old.date) or (old.block.kind == "item" and _is_under_facts(old))


def _is_under_facts(fact: Fact) -> bool:
    return fact.section.lower() == "facts" and fact.block.level == 0 and ">" not in fact.lead
