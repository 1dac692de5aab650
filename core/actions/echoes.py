"""Echoes: the other places that hold a belief which a Plan ends.

An agent reads an entry's index row and description first. So those two are always listed, whether
or not their words match.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from memtend.core.actions import facts
from memtend.core.actions.corrections import find_spot, find_spots, write_correction
from memtend.core.draft import Draft, combine
from memtend.core.errors import MemtendError
from memtend.core.language.analyzer import content_terms
from memtend.core.plan import Correction, Ending, Plan
from memtend.core.text import edits
from memtend.core.text.diff import hunks
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.index_rows import row_notes, rows_of
from memtend.core.text.names import one_line
from memtend.core.text.sentences import ends_in_colon
from memtend.core.view import View

Place = Literal["title", "description", "index", "fact"]
Related = Callable[[str], Iterable[str]]  # Gives the paths of files that say something like a text.
_MOST_ENDINGS = 20
_CLAUSE_GAP = re.compile(r"(?<=[.!?]) +(?=[A-Z])|; +|, (?:and|but) ")
_MOST_OTHER = (
    0.25  # A line with a larger share of other terms says more, and is not removed unasked.
)


class Echo(NamedTuple):
    """A place that may repeat a statement. `mended` is its suggested text; empty removes it.

    If its words do not match, `repeats` is False and `mended` is the text as it stands.
    """

    path: str
    line: int
    place: Place
    text: str
    mended: str
    fact: Fact | None = None  # If the text is all of this fact.
    repeats: bool = True
    is_certain: bool = False  # A check has found that it tells the same story.


def find_echoes(view: View, plan: Plan, related: Related) -> list[Echo]:
    """Find the echoes of what a Plan ends, on the lines that they have once it is applied."""
    after = view.after(plan)
    written = {ending.correction.text for ending in plan.endings}
    found: dict[tuple[str, int, str], Echo] = {}
    for ending in plan.endings[:_MOST_ENDINGS]:
        for echo in _echoes_of(after, ending, related):
            is_new = echo.text in written or not _stood_before(view, echo)
            known = found.get((echo.path, echo.line, echo.text))
            if not is_new and not (known and known.repeats):
                found[echo.path, echo.line, echo.text] = echo
    return list(found.values())


def chosen_mends(
    echoes: Sequence[Echo], every: bool, description: str | None, row: str | None
) -> list[Echo]:
    """The mends that a command asks for: `every` echo that repeats, and new texts by name."""
    named = _with_summaries(echoes, description, row)
    taken = {(echo.path, echo.line, echo.text) for echo in named}
    rest = [
        echo for echo in echoes if echo.repeats and (echo.path, echo.line, echo.text) not in taken
    ]
    return named + rest if every else named


def _with_summaries(echoes: Sequence[Echo], description: str | None, row: str | None) -> list[Echo]:
    """Pick the description and the index row, each with the new text that was given for it."""
    mends = []
    for place, name, text in (
        ("description", "description", description),
        ("index", "index row", row),
    ):
        own = [echo for echo in echoes if echo.place == place]
        if text is not None and not own:
            raise MemtendError(f"The entry has no {name} with words to change.")
        if text is not None:
            mends.append(
                max(own, key=lambda echo: (echo.repeats, len(echo.text)))._replace(mended=text)
            )
    return mends


def with_echoes(view: View, plan: Plan, echoes: Sequence[Echo], *, in_place: bool = False) -> Plan:
    """A Plan and the mending of these echoes, as one Plan."""
    changing = [echo for echo in echoes if echo.mended != echo.text]
    # Rows come before descriptions: bookkeeping would change a row that mirrors its description.
    changing.sort(key=lambda echo: (echo.place != "index", -echo.line))
    mends = [partial(_mend, echo=echo, in_place=in_place) for echo in changing]
    return combine(view, plan.summary, [lambda _: plan, *mends])._replace(endings=())


def _echoes_of(view: View, ending: Ending, related: Related) -> Iterator[Echo]:
    path, old, new, _ = ending.correction
    known = [echo for one in ending.also if (echo := _known_echo(view, one, old))]
    yield from known
    doc = view.optional_document(path)
    if doc is None or ends_in_colon(old):
        return  # It heads a list, and says nothing itself.
    search = _Search(doc, old, new)
    echoes = list(search.in_fields())
    title_is_echo = any(echo.place == "title" for echo in echoes)
    for other in view.documents(dict.fromkeys([path, *view.backlinks(path), *related(old)])):
        is_index = view.layout.is_index(other.path)
        if is_index:
            notes = search.in_index(view, other)
            # A row's label is an echo only if the title that it mirrors is one.
            echoes += [echo for echo in notes if title_is_echo or echo.text != doc.title]
        if not is_index:
            echoes += search.in_facts(other)
        else:
            others = _facts_but_rows(view, other, None if other.path == path else path)
            echoes += [echo for echo in search.in_facts(other) if echo.fact in others]
    listed = {(echo.path, echo.line) for echo in echoes}
    for index in view.documents(filter(view.layout.is_index, view.layout.always_loaded(view))):
        echoes += [one for one in search.in_unlinked(index) if (one.path, one.line) not in listed]
    taken = {(echo.path, echo.line) for echo in known}
    yield from (echo for echo in echoes if (echo.path, echo.line) not in taken)


def _known_echo(view: View, correction: Correction, old: str) -> Echo | None:
    path, quote, text, line = correction
    doc = view.optional_document(path)
    if doc is None or not find_spots(doc, quote):
        return None
    spot = find_spot(doc, quote, line)
    place: Place = "description" if spot.field == "description" else "fact"
    terms = set(content_terms(quote))
    loses_more = not text and len(terms.difference(content_terms(old))) > _MOST_OTHER * len(terms)
    is_certain = path not in view.instructions and not loses_more
    return Echo(path, spot.line, place, quote, text, is_certain=is_certain)


def _stood_before(view: View, echo: Echo) -> bool:
    """Whether the Plan has left these words alone. If it wrote them, they need no mending."""
    doc = view.optional_document(echo.path)
    return doc is not None and (echo.place == "title" or bool(find_spots(doc, echo.text)))


def _facts_but_rows(view: View, index: Document, citing: str | None) -> list[Fact]:
    """Return the sentences of an index that are no row: all, or those that link to an entry."""
    links = view.links(index)
    listing = {row.link.row for row in rows_of(index, (link for link, _ in links))}
    cited = {link.row for link, target in links if target == citing}
    found = []
    for fact in index.facts:
        rows = range(fact.block.start, fact.block.end)
        if listing.isdisjoint(rows) and (citing is None or not cited.isdisjoint(rows)):
            found.append(fact)
    return found


class _Search:
    """The search for one statement's echoes, by the words that they share with it."""

    def __init__(self, doc: Document, old: str, new: str) -> None:
        self._doc, self._new = doc, one_line(new)
        self._title_terms, self._old_terms = content_terms(doc.title), content_terms(old)
        self._outdated = (self._old_terms - content_terms(new)) or self._old_terms
        self._mended = partial(apply_word_changes, old, new)

    def in_fields(self) -> Iterator[Echo]:
        doc, name = self._doc, self._title_terms
        title = doc.title if doc.heading or doc.key_path("title") else ""
        is_statement = len(name) > 2 and len(name & self._old_terms) >= 0.6 * len(name)
        if is_statement and self._repeats(title):
            line = doc.heading.start + 1 if doc.heading else 1
            yield Echo(doc.path, line, "title", title, self._mended(title) or title)
        if text := doc.field("description"):
            yield self._summary(doc.path, doc.line_of_field("description"), "description", text)

    def in_index(self, view: View, index: Document) -> Iterator[Echo]:
        own = (link for link, target in view.links(index) if target == self._doc.path)
        for row in rows_of(index, own):
            notes = row_notes(index, row)
            for text in notes:
                # Of a table's cells, only the longest can be a summary, and a word or two is none.
                is_phrase = text == max(notes, key=len) and len(content_terms(text)) > 2
                if not row.in_table or is_phrase or self._repeats(text):
                    yield self._summary(index.path, row.link.row + 1, "index", text)

    def in_unlinked(self, index: Document) -> Iterator[Echo]:
        """Find the lines that name the entry's file in plain words, as Gemini CLI's rows may."""
        name = rf"(?<![\w.-]){re.escape(posixpath.basename(self._doc.path))}(?!\w)"
        linked = {link.row for link in index.links}
        for fact in index.facts if index.path != self._doc.path else ():
            if re.search(name, fact.text) and fact.block.start not in linked:
                mended = self._mended(fact.text)
                repeats = mended != self._new  # Else the file's name would be lost with the rest.
                text = mended if repeats else fact.text
                yield Echo(index.path, fact.line, "index", fact.text, text, repeats=repeats)

    def in_facts(self, other: Document) -> Iterator[Echo]:
        name, old = self._title_terms, self._old_terms
        for one in other.facts:
            terms = content_terms(one.text)
            same_subject = other.path == self._doc.path or (name and name <= terms) or len(old) >= 4
            is_close = len(terms & old) >= 0.7 * len(old) and len(terms) <= 3 * len(old) + len(name)
            if one.state != "superseded" and same_subject and is_close and self._repeats(one.text):
                yield Echo(other.path, one.line, "fact", one.text, self._mended(one.text), one)

    def _summary(self, path: str, line: int, place: Place, text: str) -> Echo:
        if self._repeats(text):
            return Echo(path, line, place, text, self._mended_summary(text))
        return Echo(path, line, place, text, text, repeats=False)

    def _mended_summary(self, text: str) -> str:
        """A summary may say several things. Those that have nothing to do with this one stay."""
        mended = self._mended(text)
        if mended != self._new:  # Some words were changed where they stand.
            return mended
        clauses = _CLAUSE_GAP.split(text)
        staying = [one for one in clauses if self._is_about_something_else(one)]
        if not staying or len(staying) == len(clauses):
            return mended
        parts = (part.rstrip(".") for part in (self._new, *staying) if part)
        return "; ".join(parts) + ("." if text.endswith(".") else "")

    def _is_about_something_else(self, clause: str) -> bool:
        terms = content_terms(clause)
        return len(terms) > 1 and terms.isdisjoint(self._old_terms)

    def _repeats(self, text: str) -> bool:
        """Whether the text repeats the statement.

        They must share half of the shorter one's words, including a word that is now outdated.
        """
        terms = content_terms(text)
        shared = terms & self._old_terms
        shorter = min(len(terms - self._title_terms), len(self._old_terms))
        enough = len(shared) >= max(min(2, len(terms)), shorter / 2)
        return enough and bool(shared & self._outdated)


def _mend(view: View, echo: Echo, in_place: bool) -> Plan:
    if echo.fact and echo.mended:
        return facts.supersede(view, echo.path, echo.fact, echo.mended, in_place=in_place)
    if echo.fact:
        return facts.retract(view, echo.path, echo.fact)
    draft = Draft(view)
    doc = draft.document(echo.path)
    if echo.place == "title":
        draft.put(edits.set_title(doc, echo.mended or echo.text))
    elif echo.place == "index" and not echo.is_certain:
        _mend_row(draft, doc, echo)
    elif find_spots(doc, echo.text):  # An earlier mend may have taken them.
        write_correction(draft, Correction(echo.path, echo.text, echo.mended, echo.line), None)
    return draft.plan("")


def _mend_row(draft: Draft, doc: Document, echo: Echo) -> None:
    """Change a row's note, which comes last: its link may have the same words."""
    rows = [row for row, line in enumerate(doc.lines) if echo.text in line]
    if rows:
        row = min(rows, key=lambda row: abs(row + 1 - echo.line))
        head, _, tail = doc.lines[row].rpartition(echo.text)
        text = one_line(echo.mended).replace("|", "\\|") if "|" in head else one_line(echo.mended)
        line = head + text + tail if text or tail else head.rstrip(" —–:-")
        draft.put_bookkeeping(doc.spliced(row, row + 1, [line]))


def apply_word_changes(old: str, new: str, text: str) -> str:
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
