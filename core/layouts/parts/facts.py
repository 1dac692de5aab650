"""How a file is parted into facts, and how one is written, added, replaced and removed."""

import copy
import re
from collections.abc import Sequence

from memtend.core.text import edits, observations
from memtend.core.text.blocks import ITEM, KEY, quote_marks
from memtend.core.text.carrying import as_one_fact, context_of, is_turned, rows_to_remove
from memtend.core.text.document import Dialect, Document
from memtend.core.text.fact_edits import fact_line, reworded, standalone, with_note, without_tail
from memtend.core.text.facts import Fact
from memtend.core.text.line_parts import read_line_parts
from memtend.core.text.statements import statement_of
from memtend.core.view import View


class FactStyle:
    """Markdown prose. A new fact is a list item, under `## Facts` if there is such a section.

    A method that takes a Document returns the changed one, and writes nothing.
    """

    always_dated = False  # Every fact should have a date and a source.
    makes_section = False  # A new fact makes `## Facts` if the entry has none.
    # A superseded fact stays, under `## History`. An agent that did not know that heading would go
    # on obeying the fact, so by default only the journal keeps it.
    keeps_history = False
    _history_is_asked_for = False

    def keeping_history(self, wanted: bool | None) -> "FactStyle":
        """The same style, with a History or without. None leaves that to the layout."""
        if wanted is None:
            return self
        style = copy.copy(self)
        style.keeps_history = style._history_is_asked_for = wanted
        return style

    def parse(self, path: str, data: bytes, is_index: bool) -> Document:
        return Document(path, data, Dialect(listing=is_index))

    def caveat(self, doc: Document, fact: Fact) -> str:
        """A word that the reader should see beside a fact, such as “advisory”."""
        return ""

    def shows_source(self, fact: Fact) -> bool:
        return self.always_dated or bool(fact.source)

    def can_date(self, old: Fact | None = None) -> bool:
        """Whether a new fact, or one in the place of `old`, has room for a date and a source."""
        return old is None or old.block.kind not in ("code", "row")

    def new_lines(
        self, view: View, doc: Document, text: str, source: str, date: str | None = None
    ) -> list[str]:
        """The lines of a new fact. It is dated if its neighbours are, or to show its source."""
        is_dated = self.always_dated or source != "stated"
        is_dated = is_dated or any(fact.date and fact.source for fact in doc.facts)
        if is_dated and not date:
            date = str(view.today)
        if not _holds_observations(doc):
            return [fact_line(text, date, source)]
        category = observations.CATEGORY.match(text)
        words = text[category.end() :] if category else text
        lead = f"- {category[0] if category else observations.DEFAULT_CATEGORY}"
        return [fact_line(words, date, source, lead)]

    def changed_lines(
        self, view: View, doc: Document, old: Fact, text: str, source: str, date: str | None = None
    ) -> list[str]:
        """The lines that say `text` in the form that `old` has."""
        shows_new_source = source != "stated" and self.can_date(old)  # A source follows a date.
        if (self._gets_date(old) or shows_new_source) and not date:
            date = str(view.today)
        shown_source = source if self.shows_source(old) or source != "stated" else None
        if observations.is_observation(doc, old):
            text = observations.with_marks_of(old.text, text.strip())
        return reworded(doc, old, text, date, shown_source)

    def add(
        self, view: View, doc: Document, lines: Sequence[str], date: str | None = None
    ) -> Document:
        """Add lines where new facts belong. `date` is theirs, if they are not of today."""
        if _holds_observations(doc):
            return _add_observation(doc, lines)
        if doc.section("Facts") or (self.makes_section and view.layout.role(doc) == "entry"):
            return edits.add_to_section(doc, "Facts", lines, top=False)
        return edits.add_apart(doc, lines)

    def add_moved(self, view: View, doc: Document, fact: Fact, lines: Sequence[str]) -> Document:
        """Add the lines of a fact that comes from another entry."""
        if fact.state == "superseded":
            return edits.add_to_section(doc, "History", lines, top=False)
        return self.add(view, doc, lines, fact.date)

    def replace(self, view: View, doc: Document, old: Fact, lines: Sequence[str]) -> Document:
        """Supersede a fact by lines from `changed_lines`."""
        changed = doc.spliced(old.block.start, old.block.end, lines)
        return self.with_history(view, changed, doc, old)

    def replace_by_moved(
        self, view: View, doc: Document, old: Fact, lines: Sequence[str], date: str | None
    ) -> Document:
        """Supersede a fact by a list item that comes from another file."""
        is_turned_here = is_turned(doc, statement_of(doc, old))  # The new one was not written so.
        if old.block.kind != "item" or self.always_dated or is_turned_here:
            return self.add(view, self.retire(view, doc, old), lines, date)
        first, *rest = lines
        parts = read_line_parts(doc.lines, old.block)
        lead = re.sub(r"\[.\]\s+$", "", parts.lead)
        indent = re.sub(r"[^\s>]", " ", lead[:-2])
        words = re.sub(r"^[-*+] +", "", first)
        new = [lead + words + parts.tail, *parts.tail_lines]
        return self.replace(view, doc, old, [*new, *(indent + line for line in rest)])

    def retire(self, view: View, doc: Document, old: Fact) -> Document:
        """Supersede a fact by one that is written elsewhere."""
        return self.with_history(view, self.remove(doc, old), doc, old, keeps_tail=True)

    def remove(self, doc: Document, fact: Fact) -> Document:
        """Take a fact out. A lead-in takes its list along; other nested lines take its place."""
        start, end = fact.block.start, fact.block.end
        statement = statement_of(doc, fact)
        if statement.leads_list or statement.extent == statement.rows:
            rows = rows_to_remove(doc, statement)
            if rows != statement.rows:
                return edits.remove(doc, [(rows.start, rows.stop)])
        if fact.block.kind == "paragraph":
            parts = read_line_parts(doc.lines, fact.block)
            if parts.is_title and _has_more_below(doc, fact):
                opener = parts.lead.rstrip() + parts.tail
                return doc.spliced(start, end, [opener, *parts.tail_lines])
        last = edits.family_end(doc, fact.block)
        if last > end and _is_property(doc.lines[end]):
            # The rest of an outliner's block keeps the bullet, or it would join the one above.
            marker = ITEM.match(doc.lines[start])
            if marker:
                return doc.spliced(start, end + 1, [marker[0] + doc.lines[end].lstrip()])
        if last > end:
            doc = doc.spliced(end, last, _outdented(doc.lines[end:last], doc.lines[start]))
        return edits.remove(doc, [(start, end)])

    def _gets_date(self, old: Fact) -> bool:
        return bool(old.date)

    def with_history(
        self, view: View, doc: Document, before: Document, old: Fact, keeps_tail: bool = False
    ) -> Document:
        """Put a fact that the entry had in `before` on top of its History, if it keeps one."""
        if not self.keeps_history or (doc.dialect.listing and not self._history_is_asked_for):
            return doc
        lines = with_note(before, old, f"superseded {view.today}", ("stale",))
        if not keeps_tail:
            lines = without_tail(old, lines)
        if observations.is_observation(before, old):
            lines = [observations.without_marks(line, old.text) for line in lines]
        context = context_of(before, statement_of(before, old))
        context = [one for one in context if one.text.lower() != "history"]
        lines = as_one_fact(standalone(before, old, lines), context)
        return edits.add_to_section(doc, "History", lines, top=True)


def _holds_observations(doc: Document) -> bool:
    """Whether this is a note in the form of basic-memory."""
    section = doc.section(observations.SECTION)
    if not (section or doc.section("Relations")):
        return False
    has_category = any(observations.CATEGORY.match(fact.text) for fact in doc.facts)
    relations = [fact for fact in doc.facts if fact.section.lower() == "relations"]
    has_relation = any(re.match(r"\S+ \[\[", fact.text) for fact in relations)
    return has_category or has_relation or bool(doc.key_path("permalink"))


def _add_observation(doc: Document, lines: Sequence[str]) -> Document:
    relations = doc.section("Relations")
    if relations and not doc.section(observations.SECTION):
        return edits.insert(doc, relations.start, [f"## {observations.SECTION}", *lines])
    return edits.add_to_section(doc, observations.SECTION, lines, top=False)


def _is_property(line: str) -> bool:
    key = KEY.match(line)
    return bool(key and key[1] == "::")


def _has_more_below(doc: Document, title: Fact) -> bool:
    """Whether a callout holds more than its title. A `<summary>` always stays."""
    marks = quote_marks(title.lead).count(">")
    below = "".join(doc.lines[title.block.end : title.block.end + 1])
    return "<" in title.lead or quote_marks(below).count(">") >= marks


def _outdented(nested: list[str], parent: str) -> list[str]:
    """Lines that were nested under a list item, moved out to where that item stood."""
    depth = quote_marks(parent).count(">")
    opening = re.compile(rf"(?:[ \t]*> ?){{{depth}}}[ \t]*")

    def prefix(line: str) -> str:
        found = opening.match(line)
        return found[0] if found else ""

    inner = prefix(next(line for line in nested if line.strip(" \t>")))
    return [
        prefix(parent) + line[len(inner) :] if line.startswith(inner) else line for line in nested
    ]
