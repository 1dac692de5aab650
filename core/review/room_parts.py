"""The parts of a file that is loaded at every start, and the ways in which each can leave it."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.layouts.shared.listed_entries import ListedEntry, is_listable, rows_in
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.review.hooks import HOOKS_SECTION, shortened_row
from memtend.core.storage.ages import LineAges
from memtend.core.text import edits
from memtend.core.text.document import Document, Section
from memtend.core.text.facts import Fact
from memtend.core.text.index_rows import nested_end
from memtend.core.text.markers import marker_lines
from memtend.core.text.statements import loose_statements
from memtend.core.view import View

Way = Literal["move", "archive", "shorten"]


class Part(NamedTuple):
    """A section, a fact, or the index row of an entry."""

    rows: range
    text: str
    characters: int
    ways: tuple[Way, ...]  # The gentlest first.
    section: Section | None = None
    fact: Fact | None = None
    entry: str = ""

    def __hash__(self) -> int:
        return hash((self.rows, self.entry))  # A Fact has no hash.

    def holds(self, other: "Part") -> bool:
        return self.section is not None and other.rows.start in self.rows[1:]


def movable_parts(view: View, doc: Document) -> list[Part]:
    """List what can leave a file, in the file's order. A section's own parts are listed too."""
    rows = rows_in(view, doc) if view.layout.is_index(doc.path) else []
    parts = list(_row_parts(view, doc, rows))
    if _has_topic_files(view):
        staying = _staying_rows(view, doc, rows)
        parts += [part for part in _text_parts(doc) if staying.isdisjoint(part.rows)]
    return sorted(parts, key=lambda part: part.rows.start)


def day_of_part(view: View, ages: LineAges, doc: Document, part: Part) -> str:
    """Return the day on which a part last changed. For a row, that is its entry's."""
    card = view.card(part.entry) if part.entry else None
    return card.updated if card else ages.of(doc, part.rows, part.fact).day


def _row_parts(view: View, doc: Document, rows: list[ListedEntry]) -> Iterator[Part]:
    first_rows = {row.path: row for row in reversed(rows)}
    for path, row in first_rows.items():
        if is_listable(view, path):
            ways: tuple[Way, ...] = ("archive",)
            if shortened_row(doc, row):
                ways = ("shorten", "archive")
            span = range(row.place.start, nested_end(doc, row.place))
            title = view.cards[path].title
            yield Part(span, f"{title} ({path})", _characters(doc, span), ways, entry=path)


def _text_parts(doc: Document) -> Iterator[Part]:
    """Yield the sections, and the facts that keep their meaning without the lines around them."""
    ways: tuple[Way, ...] = ("move", "archive")
    for section in doc.sections:
        span = range(section.start, edits.content_end(doc, section.end))
        if section != doc.heading and section.title.strip() and span.stop > section.body:
            yield Part(span, section.title, _characters(doc, span), ways, section=section)
    for statement in loose_statements(doc):
        start = statement.rows.start - len(marker_lines(doc.lines, statement.rows.start))
        span = range(start, statement.extent.stop)
        yield Part(span, statement.text, _characters(doc, span), ways, fact=statement.fact)


def _staying_rows(view: View, doc: Document, rows: list[ListedEntry]) -> set[int]:
    """Find the lines that lead the agent to an entry: rows, hooks, and an index's only links."""
    staying = {row.link.row for row in rows}
    links = [(link.row, path) for link, path in view.links(doc) if path and path != doc.path]
    if view.layout.is_index(doc.path):
        counts = Counter(path for _, path in links)
        staying |= {row for row, path in links if counts[path] == 1}
    if hooks := doc.section(HOOKS_SECTION):
        staying |= {hooks.start, *(row for row, _ in links if hooks.start <= row < hooks.end)}
    return staying


def _has_topic_files(view: View) -> bool:
    try:
        return view.layout.holds(view.layout.entry_path(view, NewEntry("Topic")))
    except MemtendError:
        return False


def _characters(doc: Document, rows: range) -> int:
    return sum(len(doc.lines[row]) + 1 for row in rows)
