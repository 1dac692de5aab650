"""How a file is parted into facts, and how one is written, added, replaced and removed."""

import re
from collections.abc import Sequence

from memtend.core.text import edits
from memtend.core.text.blocks import margin
from memtend.core.text.document import Dialect, Document
from memtend.core.text.fact_edits import fact_line, reworded, standalone, with_note
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.facts import Fact
from memtend.core.view import View


class FactStyle:
    """Markdown prose. A new fact is a list item, under `## Facts` if there is such a section.

    A method that takes a Document returns the changed one, and writes nothing.
    """

    always_dated = False  # Every fact should have a date and a source.
    makes_section = False  # A new fact makes `## Facts` if the entry has none.

    def parse(self, path: str, data: bytes, is_index: bool) -> Document:
        return Document(path, data, Dialect(listing=is_index))

    def caveat(self, doc: Document, fact: Fact) -> str:
        """A word that the reader should see beside a fact, such as “advisory”."""
        return ""

    def keeps_history(self, doc: Document) -> bool:
        """Whether a superseded fact stays in this file. If not, only the journal keeps it."""
        return not doc.dialect.listing

    def shows_source(self, fact: Fact) -> bool:
        return self.always_dated or bool(fact.source)

    def new_lines(self, view: View, doc: Document, text: str, source: str) -> list[str]:
        """The lines of a new fact. It is dated if its neighbours are, or to show its source."""
        is_dated = self.always_dated or source != "stated"
        is_dated = is_dated or any(fact.date and fact.source for fact in doc.facts)
        return [fact_line(text, str(view.today) if is_dated else None, source)]

    def changed_lines(
        self, view: View, doc: Document, old: Fact, text: str, source: str
    ) -> list[str]:
        """The lines that say `text` in the form that `old` has."""
        date = str(view.today) if self._gets_date(old) else None
        shown_source = source if self.shows_source(old) or source != "stated" else None
        return reworded(doc, old, text, date, shown_source)

    def add(
        self, view: View, doc: Document, lines: Sequence[str], date: str | None = None
    ) -> Document:
        """Add lines where new facts belong. `date` is theirs, if they are not of today."""
        if doc.section("Facts") or (self.makes_section and view.layout.role(doc) == "entry"):
            return edits.add_to_section(doc, "Facts", lines, top=False)
        return edits.append(doc, lines)

    def add_moved(self, view: View, doc: Document, fact: Fact, lines: Sequence[str]) -> Document:
        """Add the lines of a fact that comes from another entry."""
        if fact.state == "superseded":
            return edits.add_to_section(doc, "History", lines, top=False)
        return self.add(view, doc, lines, fact.date)

    def replace(self, view: View, doc: Document, old: Fact, lines: Sequence[str]) -> Document:
        """Supersede a fact by lines from `changed_lines`."""
        changed = doc.spliced(old.block.start, old.block.end, lines)
        return self._with_history(view, changed, doc, old)

    def replace_by_moved(
        self, view: View, doc: Document, old: Fact, lines: Sequence[str], date: str | None
    ) -> Document:
        """Supersede a fact by a list item that comes from another file."""
        old = find_fact(doc, old)
        if old.block.kind != "item" or self.always_dated:
            return self.add(view, self.retire(view, doc, old), lines, date)
        indent = margin(doc.lines[old.block.start])
        return self.replace(view, doc, old, [indent + line for line in lines])

    def retire(self, view: View, doc: Document, old: Fact) -> Document:
        """Supersede a fact by one that is written elsewhere."""
        return self._with_history(view, self.remove(doc, old), doc, old)

    def remove(self, doc: Document, fact: Fact) -> Document:
        """Take a fact out. What was nested under it takes its place."""
        start, end = fact.block.start, fact.block.end
        last = edits.family_end(doc, fact.block)
        nested = doc.lines[end:last]
        if nested:
            inner, outer = margin(next(filter(str.strip, nested))), margin(doc.lines[start])
            doc = doc.spliced(end, last, [re.sub(f"^{inner}", outer, line) for line in nested])
        left = edits.remove(doc, [(start, end)])
        neighbours_joined = len(left.blocks) < len(doc.blocks) - 1
        return doc.spliced(start, end, [""]) if neighbours_joined else left

    def _gets_date(self, old: Fact) -> bool:
        return bool(old.date)

    def _with_history(self, view: View, doc: Document, before: Document, old: Fact) -> Document:
        """Put a fact that the entry had in `before` on top of its History, if it keeps one."""
        if not self.keeps_history(doc):
            return doc
        noted = with_note(before, old, f"superseded {view.today}", ("stale",))
        return edits.add_to_section(doc, "History", standalone(before, old, noted), top=True)
