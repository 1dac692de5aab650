"""`conflict`: two facts that agree in all but one word, and which of the two should win."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from memtend.core.finding import Evidence
from memtend.core.language.claims import Claim, claims
from memtend.core.text.blocks import LABEL
from memtend.core.text.dates import first_date, period_in_name
from memtend.core.text.document import Document
from memtend.core.text.facts import SOURCES, Fact
from memtend.core.text.names import fold, words
from memtend.core.truth.comparable import entries, standalone_facts
from memtend.core.truth.inquiry import Inquiry
from memtend.core.truth.suspect import Place, Suspect
from memtend.core.view import View

_MOST_ANSWERS = 3  # More answers to one question are a series of readings.
_MOST_REPEATS = 8
_LEAD_IN = re.compile(r":[*_]*$|^\*\*[^*]+\*\*$")  # It does the work of a heading.


class FactInFile(NamedTuple):
    doc: Document
    fact: Fact


class Side(NamedTuple):
    """One of two facts, with what weighs for it."""

    path: str
    fact: Fact
    date: str
    source: str
    advisory: bool

    @property
    def evidence(self) -> Evidence:
        return Evidence(self.path, self.fact, "advisory" if self.advisory else "")


def conflict_suspects(inquiry: Inquiry) -> Iterator[Suspect]:
    """Report the facts that disagree, the latest first. Each has its newer place first."""
    view, pairs = inquiry.view, {}
    for title, facts in _by_subject(view):
        for pair in _disagreements(title, facts):
            older, newer = sorted(
                (make_side(view, located) for located in pair), key=lambda side: side.date
            )
            pairs[older.path, older.fact.text, newer.path, newer.fact.text] = title, newer, older
    for title, *sides in sorted(pairs.values(), key=lambda p: p[1].date, reverse=True):
        places = tuple(Place(side.path, side.fact.line, side.fact.text) for side in sides)
        yield Suspect("conflict", title, places, (), 0.8)


def verdict(newer: Side, older: Side) -> tuple[Side | None, str]:
    """The fact to suggest, if any, and why."""
    # A fact that names no source is taken at its word.
    mine, theirs = (SOURCES.index(side.source or "stated") for side in (newer, older))
    if older.date and newer.date != older.date:
        if mine <= theirs:
            return newer, "It is later, and its source is at least as strong."
        return None, "The later one has the weaker source."
    if newer.date != older.date:
        return None, "One has no date."
    if mine != theirs:
        return newer if mine < theirs else older, "Neither is later, and its source is stronger."
    sure, other = (float(side.fact.notes.get("confidence", 1)) for side in (newer, older))
    if sure != other:
        return newer if sure > other else older, "Neither is later, and it is the more confident."
    return None, "Nothing says which is right."


def _by_subject(view: View) -> Iterator[tuple[str, list[FactInFile]]]:
    """Each entry's facts, with those elsewhere that name it. Then the facts that have no entry."""
    docs = entries(view)
    loaded, known = view.layout.always_loaded(view), {doc.path for doc in docs}
    docs += view.documents(path for path in loaded if path not in known)
    titled = defaultdict(list)
    for doc in docs:
        titled[tuple(words(doc.title))].append(doc.path)
    # Namesakes cannot be told apart by a mention.
    names = {name: paths[0] for name, paths in titled.items() if name and len(paths) == 1}
    about: dict[str, list[FactInFile]] = defaultdict(list)
    for doc in docs:
        for fact in standalone_facts(doc):
            if doc.path in loaded and re.match(r"\[.*\]\(|\[\[", fact.text):
                continue  # An index row.
            owner = "" if doc.path in loaded or period_in_name(doc.path) else doc.path
            about[_opening_name(fact.text, names) or owner].append(FactInFile(doc, fact))
    for path, facts in about.items():
        yield view.document(path).title if path else "", facts


def _opening_name(text: str, names: dict[tuple[str, ...], str]) -> str:
    """The entry whose title the text starts with, and so is about."""
    opening = words(text[:60].partition("](")[0])
    opening = opening[1:] if opening[:1] == ["the"] else opening
    for length in range(min(len(opening), 4), 0, -1):
        if path := names.get(tuple(opening[:length])):
            return path
    return ""


def _disagreements(title: str, facts: list[FactInFile]) -> Iterator[tuple[FactInFile, FactInFile]]:
    by_question: dict[tuple[str, ...], list[tuple[Claim, FactInFile]]] = defaultdict(list)
    if len(facts) < 2:
        return
    for located in facts:
        for claim in claims(located.fact.text, title):
            by_question[claim.question].append((claim, located))
    for answers in by_question.values():
        if 1 < len(answers) <= _MOST_REPEATS and len({c for c, _ in answers}) <= _MOST_ANSWERS:
            for (claim, one), (rival, other) in combinations(answers, 2):
                if claim.excludes(rival) and _same_setting(one, other, claim, title):
                    yield one, other


def _same_setting(one: FactInFile, other: FactInFile, claim: Claim, title: str) -> bool:
    """Whether two facts are about the same situation.

    A port under Staging does not contradict a port under Production.
    """
    labels = [LABEL.match(located.fact.text) for located in (one, other)]
    names = {fold(label[0]).strip("*_: ").removesuffix("s") for label in labels if label}
    if all(labels) and len(names) > 1:
        return False  # Two fields, though they share a stem, as “Printer” and “Printing” do.
    if one.doc is not other.doc:
        diary = period_in_name(one.doc.path) and period_in_name(other.doc.path)
        return not diary and (bool(title) or len(claim.question) > 2)
    if _heading_row(one) == _heading_row(other):
        between = one.doc.facts[one.doc.facts.index(one.fact) : one.doc.facts.index(other.fact)]
        return not any(_LEAD_IN.search(fact.text) for fact in between)
    # Dated headings order a log, or a list of decisions. They do not change the subject.
    dated = all(_date(located) for located in (one, other))
    return dated and len(claim.question) > 2


def _heading_row(located: FactInFile) -> int:
    return max(
        (s.start for s in located.doc.sections if s.start < located.fact.block.start), default=-1
    )


def _date(located: FactInFile) -> str:
    fact = located.fact
    dates = (fact.date or first_date(fact.section), fact.notes.get("rechecked"))
    return max(filter(None, dates), default="")


def make_side(view: View, located: FactInFile) -> Side:
    doc, fact = located
    # The layout marks a decision at its first fact.
    first = next(one for one in doc.facts if one.section == fact.section)
    advisory = "advisory" in (view.layout.facts.caveat(doc, one) for one in (fact, first))
    source = "inferred" if advisory else fact.source or ""
    return Side(doc.path, fact, _date(located) or period_in_name(doc.path), source, advisory)
