"""Echoes: the other places that hold a belief which a Plan ends.

An agent reads an entry's index row and description first. So those two are always listed, whether
or not their words match.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Literal, NamedTuple

from memtend.core.actions.corrections import write_corrections
from memtend.core.draft import Draft, combine
from memtend.core.errors import MemtendError
from memtend.core.language.likeness import HALF, MOST, share, terms_of
from memtend.core.plan import Correction, Ending, Plan
from memtend.core.text import edits
from memtend.core.text.diff import hunks
from memtend.core.text.document import Document
from memtend.core.text.index_rows import row_notes, rows_of
from memtend.core.text.names import one_line
from memtend.core.text.ref import Ref, locate, ref_to, ref_to_note, refs_to_quote, require
from memtend.core.text.sentences import ends_in_colon
from memtend.core.text.status_words import forbids
from memtend.core.view import View

Place = Literal["title", "description", "index", "fact"]
Related = Callable[[str], Iterable[str]]  # Gives the paths of files that say something like a text.
_MOST_ENDINGS = 20
_CLAUSE_GAP = re.compile(r"(?<=[.!?]) +(?=[A-Z])|; +|, (?:and|but) ")


class Echo(NamedTuple):
    """A place that may repeat a statement. `mended` is its suggested text; empty removes it.

    If its words do not match, `repeats` is False and `mended` is the text as it stands.
    """

    ref: Ref
    place: Place
    mended: str
    repeats: bool = True
    is_certain: bool = False  # A check has found that it tells the same story.

    @property
    def text(self) -> str:
        return self.ref.words

    @property
    def key(self) -> tuple[str, int | None, str]:
        return self.ref.path, self.ref.line, self.text


def find_echoes(view: View, plan: Plan, related: Related) -> list[Echo]:
    """Find the echoes of what a Plan ends, on the lines that they have once it is applied."""
    after = view.after(plan)
    written = {ending.correction.text for ending in plan.endings}
    found: dict[object, Echo] = {}
    for ending in plan.endings[:_MOST_ENDINGS]:
        for echo in _echoes_of(after, ending, related):
            is_new = echo.text in written or not _stood_before(view, echo)
            known = found.get(echo.key)
            if not is_new and not (known and known.repeats):
                found[echo.key] = echo
    return list(found.values())


def chosen_mends(
    echoes: Sequence[Echo], every: bool, description: str | None, row: str | None
) -> list[Echo]:
    """The mends that a command asks for: `every` echo that repeats, and new texts by name."""
    named = _with_summaries(echoes, description, row)
    taken = {echo.key for echo in named}
    rest = [echo for echo in echoes if echo.repeats and echo.key not in taken]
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


def with_echoes(
    view: View, plan: Plan, echoes: Sequence[Echo], *, history: bool | None = None
) -> Plan:
    """A Plan and the mending of these echoes, as one Plan."""
    changing = [echo for echo in echoes if echo.mended != echo.text]
    steps: list[Callable[[View], Plan]] = [lambda _: plan]
    if changing:
        steps.append(partial(_mend, echoes=changing, history=history))
    return combine(view, plan.summary, steps)._replace(endings=(), dismisses=plan.dismisses)


def _mend(view: View, echoes: Sequence[Echo], history: bool | None) -> Plan:
    draft, corrections = Draft(view), []
    for echo in echoes:
        if echo.place != "title":
            was_true = echo.place == "fact" and not echo.is_certain and bool(echo.mended)
            corrections.append(Correction(echo.ref, one_line(echo.mended), was_true))
    write_corrections(draft, corrections, history=history)
    for echo in echoes:
        if echo.place == "title" and echo.mended:
            draft.put(edits.set_title(draft.document(echo.ref.path), echo.mended))
    return draft.plan("")


def _echoes_of(view: View, ending: Ending, related: Related) -> Iterator[Echo]:
    path, old, new = ending.correction.ref.path, ending.correction.ref.words, ending.correction.text
    known = [echo for one in ending.also if (echo := _known_echo(view, one, old))]
    yield from known
    doc = view.optional_document(path)
    if doc is None or ends_in_colon(old):
        return  # It heads a list, and says nothing itself.
    search = _Search(doc, ending.correction.ref, new)
    echoes = list(search.in_fields())
    title_is_echo = any(echo.place == "title" for echo in echoes)
    for other in view.documents(dict.fromkeys([path, *view.backlinks(path), *related(old)])):
        if not view.layout.is_index(other.path):
            echoes += search.in_facts(other)
            continue
        # A row's label is an echo only if the title that it mirrors is one.
        notes = search.in_index(view, other)
        echoes += [echo for echo in notes if title_is_echo or echo.text != doc.title]
        citing = {link.row + 1 for link, target in view.links(other) if target == path}
        for echo in search.in_facts(other):
            lines = require(other, echo.ref).rows
            if other.path == path or any(row + 1 in citing for row in lines):
                echoes.append(echo)
    listed = {echo.key[:2] for echo in echoes}
    for index in view.documents(filter(view.layout.is_index, view.layout.always_loaded(view))):
        echoes += [echo for echo in search.in_unlinked(index) if echo.key[:2] not in listed]
    taken = {echo.key[:2] for echo in known}
    yield from (echo for echo in echoes if echo.key[:2] not in taken)


def _known_echo(view: View, correction: Correction, old: str) -> Echo | None:
    ref, text = correction.ref._replace(members=""), correction.text
    doc = view.optional_document(ref.path)
    statement = locate(doc, ref) if doc else None
    if statement is None:
        return None
    places: dict[str, Place] = {"field": "description", "index row": "index"}
    # A line that says much else is not removed unasked.
    loses_more = not text and share(terms_of(ref.words), terms_of(old)) < MOST
    is_certain = ref.path not in view.instructions and not loses_more
    place = places.get(ref.kind, "fact")
    return Echo(ref._replace(line=statement.line), place, text, is_certain=is_certain)


def _stood_before(view: View, echo: Echo) -> bool:
    """Whether the Plan has left these words alone. If it wrote them, they need no mending."""
    doc = view.optional_document(echo.ref.path)
    return doc is not None and (echo.place == "title" or bool(refs_to_quote(doc, echo.text)))


class _Search:
    """The search for one statement's echoes, by the words that they share with it."""

    def __init__(self, doc: Document, old: Ref, new: str) -> None:
        self._doc, self._new = doc, one_line(new)
        self._is_forbidden = any(map(forbids, old.context))
        self._title_terms, self._old_terms = terms_of(doc.title), terms_of(old.words)
        self._outdated = (self._old_terms - terms_of(new)) or self._old_terms
        self._mended = partial(apply_word_changes, old.words, new)

    def in_fields(self) -> Iterator[Echo]:
        doc, name = self._doc, self._title_terms
        title = doc.title if doc.heading or doc.key_path("title") else ""
        if len(name) > 2 and share(name, self._old_terms) > HALF and self._repeats(title):
            line = doc.heading.start + 1 if doc.heading else 1
            yield Echo(Ref(doc.path, line, "title", title), "title", self._mended(title) or title)
        for statement in doc.statements:
            if statement.name.lower() == "description" and statement.text:
                yield self._summary(ref_to(doc, statement), "description")

    def in_index(self, view: View, index: Document) -> Iterator[Echo]:
        own = (link for link, target in view.links(index) if target == self._doc.path)
        for row in rows_of(index, own):
            notes = row_notes(index, row)
            for text in notes:
                # Of a table's cells, only the longest can be a summary, and a word or two is none.
                is_phrase = text == max(notes, key=len) and len(terms_of(text)) > 2
                if not row.in_table or is_phrase or self._repeats(text):
                    yield self._summary(ref_to_note(index, row, text), "index")

    def in_unlinked(self, index: Document) -> Iterator[Echo]:
        """Find the lines that name the entry's file in plain words, as Gemini CLI's rows may."""
        name = rf"(?<![\w.-]){re.escape(posixpath.basename(self._doc.path))}(?!\w)"
        linked = {link.row for link in index.links}
        for fact in index.facts if index.path != self._doc.path else ():
            if re.search(name, fact.text) and fact.block.start not in linked:
                mended = self._mended(fact.text)
                repeats = mended != self._new  # Else the file's name would be lost with the rest.
                yield Echo(ref_to(index, fact), "index", mended if repeats else fact.text, repeats)

    def in_facts(self, other: Document) -> Iterator[Echo]:
        name, old = self._title_terms, self._old_terms
        for fact in other.facts:
            terms = terms_of(fact.text)
            same_subject = other.path == self._doc.path or (name and name <= terms) or len(old) >= 4
            is_close = share(old, terms) >= MOST and len(terms) <= 3 * len(old) + len(name)
            if fact.state == "superseded" or not (same_subject and is_close):
                continue
            ref = ref_to(other, fact)
            has_same_sense = any(map(forbids, ref.context)) == self._is_forbidden
            if ref.kind == "fact" and has_same_sense and self._repeats(fact.text):
                yield Echo(ref, "fact", self._mended(fact.text))

    def _summary(self, ref: Ref, place: Place) -> Echo:
        if self._repeats(ref.words):
            return Echo(ref, place, self._mended_summary(ref.words))
        return Echo(ref, place, ref.words, repeats=False)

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
        terms = terms_of(clause)
        return len(terms) > 1 and terms.isdisjoint(self._old_terms)

    def _repeats(self, text: str) -> bool:
        """Whether the text repeats the statement.

        They must share half of the shorter one's words, including a word that is now outdated.
        """
        terms = terms_of(text)
        shared = terms & self._old_terms
        shorter = min(len(terms - self._title_terms), len(self._old_terms))
        enough = len(shared) >= max(min(2, len(terms)), HALF * shorter)
        return enough and bool(shared & self._outdated)


def apply_word_changes(old: str, new: str, text: str) -> str:
    """`text` with the words that changed from `old` to `new` changed likewise, or else `new`."""
    before, after = ([word.strip(".,;:!") for word in side.split()] for side in (old, new))
    result = text
    if not new:
        return ""
    for start, end, added in hunks(before, after):
        phrase = " ".join(before[start:end])
        if terms_of(phrase) and added:
            pattern = rf"(?<!\w){re.escape(phrase)}(?!\w)"
            result = re.sub(pattern, " ".join(added).replace("\\", r"\\"), result, flags=re.I)
    return result if result != text else one_line(new)
