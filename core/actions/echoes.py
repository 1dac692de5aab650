"""Echoes: the other places that say what a fact says. Agents read titles and indexes first."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from memtend.core.actions import facts
from memtend.core.draft import Draft, combine
from memtend.core.language.analyzer import content_terms
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.diff import hunks
from memtend.core.text.document import Document
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.facts import Fact
from memtend.core.text.index_rows import note_spans, rows_of
from memtend.core.text.names import one_line
from memtend.core.view import View

_NOTE = re.compile(r"[^\s—–:*-].*?(?=\s*$)")


class Echo(NamedTuple):
    """A place that repeats a fact. `mended` is its suggested new text; empty removes it."""

    path: str
    line: int
    place: Literal["title", "description", "index", "fact"]
    text: str
    mended: str
    fact: Fact | None = None


def find_echoes(view: View, path: str, fact: Fact, new: str, others: Iterable[str]) -> list[Echo]:
    """Find the places that repeat a fact.

    `new` is the text that supersedes the fact, or empty if it is retracted. `others` are the paths
    that a search found.
    """
    if fact.text.rstrip("*_ ").endswith((":", "：")):
        return []  # It heads a list, and says nothing itself.
    doc = view.document(path)
    search = _Search(doc, find_fact(doc, fact), new)  # Its lines may have moved since it was read.
    echoes = list(search.in_fields())
    title_is_echo = any(echo.place == "title" for echo in echoes)
    for other in view.documents(dict.fromkeys([path, *view.backlinks(path), *others])):
        is_index = view.layout.is_index(other.path)
        if is_index:
            hooks = search.in_index(view, other)
            # A row's label is an echo only if the title that it mirrors is one.
            echoes += [echo for echo in hooks if title_is_echo or echo.text != search.doc.title]
        if other.path == path or not is_index:
            echoes += search.in_facts(other)
        else:
            citing = _citing_facts(view, other, path)
            echoes += [echo for echo in search.in_facts(other) if echo.fact in citing]
    return echoes


def _citing_facts(view: View, index: Document, path: str) -> list[Fact]:
    """Return the sentences of an index that link to an entry, and are no row."""
    links = view.links(index)
    listing = {row.link.row for row in rows_of(index, (link for link, _ in links))}
    citing = {link.row for link, target in links if target == path} - listing
    return [f for f in index.facts if not citing.isdisjoint(range(f.block.start, f.block.end))]


class _Search:
    """The search for one fact's echoes, by the words that they share with it."""

    def __init__(self, doc: Document, fact: Fact, new: str) -> None:
        self.doc, self._fact = doc, fact
        self._title_terms, self._fact_terms = content_terms(doc.title), content_terms(fact.text)
        self._outdated = (self._fact_terms - content_terms(new)) or self._fact_terms
        self._mended = partial(_apply_word_changes, fact.text, new)

    def in_fields(self) -> Iterator[Echo]:
        doc, name = self.doc, self._title_terms
        title = doc.title if doc.heading or doc.key_path("title") else ""
        if (
            len(name) > 2
            and self._repeats(title)
            and len(name & self._fact_terms) >= 0.6 * len(name)
        ):
            line = doc.heading.start + 1 if doc.heading else 1
            yield Echo(doc.path, line, "title", title, self._mended(title) or title)
        text = doc.field("description")
        if self._repeats(text):
            line = doc.line_of_field("description")
            yield Echo(doc.path, line, "description", text, self._mended(text))

    def in_index(self, view: View, index: Document) -> Iterator[Echo]:
        for row, (start, end) in _describing_spans(view, index, self.doc.path):
            text = index.lines[row][start:end]
            if self._repeats(text):
                yield Echo(index.path, row + 1, "index", text, self._mended(text))

    def in_facts(self, other: Document) -> Iterator[Echo]:
        name, fact_terms, is_same_entry = (
            self._title_terms,
            self._fact_terms,
            other.path == self.doc.path,
        )
        for one in other.facts:
            if one.state == "superseded" or (is_same_entry and one == self._fact):
                continue
            terms = content_terms(one.text)
            same_subject = is_same_entry or (name and name <= terms) or len(fact_terms) >= 4
            close = len(terms & fact_terms) >= 0.7 * len(fact_terms) and len(terms) <= 3 * len(
                fact_terms
            ) + len(name)
            if same_subject and close and self._repeats(one.text):
                yield Echo(other.path, one.line, "fact", one.text, self._mended(one.text), one)

    def _repeats(self, text: str) -> bool:
        """Whether the text repeats the fact.

        They must share half of the shorter one's words, including a word that is now outdated.
        """
        terms = content_terms(text)
        shared, shorter = (
            terms & self._fact_terms,
            min(len(terms - self._title_terms), len(self._fact_terms)),
        )
        enough = len(shared) >= max(min(2, len(terms)), shorter / 2)
        return enough and bool(shared & self._outdated)


def with_echoes(view: View, plan: Plan, echoes: Sequence[Echo]) -> Plan:
    """A supersede or retract, and these echoes mended, as one Plan."""
    mends = [partial(_mend, echo=echo) for echo in echoes]
    return combine(view, plan.summary, [lambda _: plan, *mends])


def _mend(view: View, echo: Echo) -> Plan:
    if echo.fact and echo.mended:
        return facts.supersede(view, echo.path, echo.fact, echo.mended)
    if echo.fact:
        return facts.retract(view, echo.path, echo.fact)
    draft = Draft(view)
    doc = draft.document(echo.path)
    if echo.place == "title":
        draft.put(edits.set_title(doc, echo.mended or echo.text))
    elif echo.place == "description":
        draft.put(edits.set_field(doc, "description", echo.mended or None))
    elif rows := [row for row, line in enumerate(doc.lines) if echo.text in line]:
        row = min(rows, key=lambda row: abs(row + 1 - echo.line))
        head, _, tail = doc.lines[row].rpartition(echo.text)
        text = one_line(echo.mended).replace("|", "\\|") if "|" in head else one_line(echo.mended)
        line = head + text + tail if text or tail else head.rstrip(" —–:-")
        draft.put_bookkeeping(doc.spliced(row, row + 1, [line]))
    return draft.plan("")


def _describing_spans(
    view: View, index: Document, path: str
) -> Iterator[tuple[int, tuple[int, int]]]:
    """Yield the pieces of an index that describe this entry: its rows' notes or cells."""
    own = (link for link, target in view.links(index) if target == path)
    for row in rows_of(index, own):
        for start, end in note_spans(index, row):
            if text := _NOTE.search(index.lines[row.link.row], start, end):
                yield row.link.row, text.span()


def _apply_word_changes(old: str, new: str, text: str) -> str:
    """`text` with the words that changed from `old` to `new` changed likewise, or else `new`."""
    before, after = ([word.strip(".,;:!") for word in side.split()] for side in (old, new))
    result = text
    if not new:
        return ""
    for start, end, added in hunks(before, after):
        phrase = " ".join(before[start:end])
        if content_terms(phrase) and added:
            pattern = rf"(?<!\w){re.escape(phrase)}(?!\w)"
            result = re.sub(pattern, " ".join(added).replace("\\", r"\\"), result, flags=re.I)
    return result if result != text else one_line(new)
