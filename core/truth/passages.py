"""A store as passages: the sentences, headings and descriptions that can each be true or not."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtend.core.checks.sync_conflicts import conflict_copies, conflict_rows
from memtend.core.layouts.shared.tombstones import is_record
from memtend.core.text import status_words
from memtend.core.text.blocks import LABEL
from memtend.core.text.dates import period_in_name
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.index_rows import row_notes, rows_of
from memtend.core.text.names import is_within
from memtend.core.text.sentences import SENTENCE_END, ends_in_colon
from memtend.core.view import View

Kind = Literal["description", "heading", "row", "statement", "code"]

_LOGS = re.compile(
    r"(^|/)(decisions|audits|(change)?logs?|journals?|sessions|tombstones|open-loops|\d{4}-\d\d)"
    r"(/|\.md$)|(^|/|-)history\.md$|template"
)
_LOG_HEADING = re.compile(r"\b(?:log|journal|diary|timeline|updates|sessions)\b", re.IGNORECASE)
_SHORTEST_LOG = 3
_SHORT = 240  # Characters. A statement of up to this length is judged and corrected whole.
_BANNER_ROWS = 3  # How many statements into a file or section a banner can stand.


class Passage(NamedTuple):
    doc: Document
    kind: Kind
    text: str  # Markdown, on one line.
    rows: range  # Those of the whole statement, heading or field.
    fact: Fact | None = None
    above: tuple[str, ...] = ()  # The headings, lead-ins and items that it stands under.
    listed: str = ""  # For a row: the entry that it lists.

    @property
    def path(self) -> str:
        return self.doc.path

    @property
    def line(self) -> int:
        """The line on which it starts."""
        return self.line_with(" ".join(self.text.split()[:3]))

    def line_with(self, words: str) -> int:
        found = (row for row in self.rows if words in self.doc.lines[row])
        return next(found, self.rows.start) + 1


def is_log(path: str) -> bool:
    """Whether a file records its own day, as a diary does, and so never goes out of date."""
    return bool(period_in_name(path) or _LOGS.search(path.lower()))


def is_log_line(view: View, doc: Document, fact: Fact) -> bool:
    """Whether a dated line is one of a log: under such a heading, or among others of its form."""
    if not fact.date or fact.source or view.layout.facts.always_dated:
        return False
    dated = sum(1 for other in doc.facts if other.date and other.section == fact.section)
    return dated >= _SHORTEST_LOG or bool(_LOG_HEADING.search(fact.section or doc.title))


def current_documents(view: View) -> list[Document]:
    """List the files that the agent takes for true today.

    Sync copies and git conflicts are left to the health check.
    """
    layout, copies = view.layout, conflict_copies(view)
    paths = (
        path
        for path, card in sorted(view.cards.items())
        if card.role in ("entry", "index")
        and not (path in copies or layout.is_archived(path) or is_record(view, path))
        and not layout.is_generated(path)
    )
    return [doc for doc in view.documents(paths) if not conflict_rows(doc)]


def passages_of(view: View, doc: Document) -> list[Passage]:
    """List what a file claims, without what it tells as history under a heading or a banner."""
    wiki = view.layout.files.wiki  # Its pages are compiled from the entries.
    if is_log(view.name_of(doc.path)) or (wiki and is_within(doc.path, wiki)):
        return []
    past = _rows_of_history(doc)
    found = [*_description(doc), *_headings(doc), *_statements(view, doc)]
    return [one for one in found if one.rows.start not in past]


def _description(doc: Document) -> Iterator[Passage]:
    key = doc.front.keys.get("description")
    if key and (text := doc.field("description")):
        yield Passage(doc, "description", text, range(key.start, key.end))


def _headings(doc: Document) -> Iterator[Passage]:
    for section in doc.sections:
        rows = range(section.start, section.start + 1)
        yield Passage(doc, "heading", section.title, rows, above=_titles_above(doc, section.start))


def _titles_above(doc: Document, row: int) -> tuple[str, ...]:
    sections = (one for one in doc.sections if one.start < row < one.end and one != doc.heading)
    return tuple(section.title for section in sections)


def _statements(view: View, doc: Document) -> Iterator[Passage]:
    notes = _row_notes(view, doc) if doc.dialect.listing else {}
    leads: list[Fact] = []
    titles: tuple[str, ...] = ()
    for fact in doc.facts:
        if not leads or leads[-1].section != fact.section:
            leads, titles = [], _titles_above(doc, fact.block.start)
        while leads and not _leads_into(leads[-1], fact):
            leads.pop()
        above = (*titles, *(lead.text for lead in leads))
        leads.append(fact)
        rows = range(fact.block.start, fact.block.end)
        if fact.state != "current" or is_log_line(view, doc, fact):
            continue
        if rows.start in notes:
            for text, listed in notes[rows.start]:
                yield Passage(doc, "row", text, rows, fact, above, listed)
        elif fact.block.kind == "code":
            for line in filter(str.strip, fact.text.split("\n")):
                yield Passage(doc, "code", line.strip(), rows, fact, above)
        else:
            for text in _sentences(fact):
                yield Passage(doc, "statement", text, rows, fact, above)


def _leads_into(lead: Fact, fact: Fact) -> bool:
    """Whether a fact is nested under an item, or is in the list that a paragraph introduces."""
    if lead.block.kind == "item":
        return fact.block.level > lead.block.level
    introduces = ends_in_colon(lead.text) or re.fullmatch(r"\*\*[^*]+\*\*", lead.text)
    return lead.block.kind == "paragraph" and fact.block.kind != "paragraph" and bool(introduces)


def _row_notes(view: View, doc: Document) -> dict[int, list[tuple[str, str]]]:
    """What each row of an index says, and of which entry, by the line that it starts on."""
    targets = {link: path for link, path in view.links(doc) if path}
    notes: dict[int, list[tuple[str, str]]] = {}
    for row in rows_of(doc, targets):
        longest = max(row_notes(doc, row), key=len, default="") or row.link.label
        notes.setdefault(row.start, []).extend([(longest, targets[row.link])] if longest else [])
    return notes


def _sentences(fact: Fact) -> list[str]:
    """Part a long statement into sentences, but never inside code, emphasis or brackets."""
    text = fact.text
    if len(text) <= _SHORT or fact.block.kind == "row":
        return [text]
    label = LABEL.match(text)
    start, sentences = label.end() if label and label[1] else 0, []
    for end in SENTENCE_END.finditer(text, start):
        piece = text[start : end.end()]
        is_closed = not (piece.count("`") % 2 or piece.count("**") % 2)
        if is_closed and piece.count("(") <= piece.count(")") and len(piece) > 20:
            sentences.append(piece.strip())
            start = end.end()
    return [*sentences, text[start:]] if text[start:].strip() and sentences else sentences or [text]


def _rows_of_history(doc: Document) -> set[int]:
    """The rows under a heading or a banner that says they are past, or only proposed."""
    if status_words.is_banner(doc.field("description")) or status_words.heads_history(doc.title):
        return set(range(len(doc.lines)))
    rows: set[int] = set()
    for section in doc.sections:
        if status_words.heads_history(section.title):
            rows.update(range(section.start, section.end))
    for count, fact in enumerate(doc.facts):
        stands_out = ">" in fact.lead or fact.block.kind == "paragraph"
        if not (stands_out and status_words.is_banner(fact.text)):
            continue
        around = [s for s in doc.sections if s.start < fact.line <= s.end and s != doc.heading]
        if not around and count < _BANNER_ROWS:
            return set(range(len(doc.lines)))
        if around and fact.block.start - around[-1].body < _BANNER_ROWS:
            rows.update(range(around[-1].start, around[-1].end))
    return rows
