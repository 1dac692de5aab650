"""`conflict`: two facts that have the same words with another value, and which should win."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from memtend.core.actions.facts import supersede_by
from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Finding, acting, no_change, reasons
from memtend.core.language.claims import Claim, claims
from memtend.core.plan import Plan
from memtend.core.text.blocks import LABEL
from memtend.core.text.carrying import context_key
from memtend.core.text.dates import first_date, period_in_name
from memtend.core.text.document import Document
from memtend.core.text.excerpts import shortened
from memtend.core.text.facts import SOURCES, Fact
from memtend.core.text.names import fold, words
from memtend.core.text.ref import Ref, ref_to
from memtend.core.text.statements import statement_of
from memtend.core.truth.current import current_entries, is_log, standalone_facts
from memtend.core.view import View

_MOST_ANSWERS = 3  # More answers to one question are a series of readings.
_MOST_REPEATS = 8
_FEWEST_TERMS = 3  # Of a question that names its own subject, its value included.
_INDEX_ROW = re.compile(r"\[.*\]\(|\[\[")
# After most nouns, a number says which one is meant, as in “the kiln on shelf 2 fires slowly”.
_NUMBERED_THING = re.compile(
    r"(?i)\b(?!(?:is|are|of|to|at|after|every|port|has|have|takes|costs)\b)[a-z]+ \d"
)

FactInFile = tuple[Document, Fact]


class Side(NamedTuple):
    """One of two facts, with what weighs for it."""

    ref: Ref
    fact: Fact
    date: str
    source: str


def conflict_findings(context: CheckContext) -> list[Finding]:
    view = context.view
    return context.remembered("conflicts", view, (), lambda: _find(view))


def disagreements(
    title: str, facts: Sequence[FactInFile]
) -> Iterator[tuple[FactInFile, FactInFile]]:
    """Pair the facts about one subject that cannot both be true. With no `title`, each names it."""
    by_question: dict[tuple[str, ...], list[tuple[Claim, FactInFile]]] = defaultdict(list)
    for doc, fact in facts if len(facts) > 1 else ():
        for claim in claims(fact.text, title):
            by_question[claim.question].append((claim, (doc, fact)))
    for answers in by_question.values():
        if 1 < len(answers) <= _MOST_REPEATS and len({c for c, _ in answers}) <= _MOST_ANSWERS:
            for (claim, one), (rival, other) in combinations(answers, 2):
                if claim.excludes(rival) and _same_setting(one, other, claim, title):
                    yield one, other


def conflict_finding(subject: str, one: Side, other: Side) -> Finding:
    older, newer = sorted((one, other), key=lambda side: side.date)
    winner, why = verdict(newer, older)
    if winner and winner.fact.state == "doubted":
        winner, why = None, "The one that would win is doubted."
    # Either fact may be re-checked, which must not make this a new finding.
    left, right = sorted((one, other), key=lambda side: (side.ref.path, side.fact.text))
    choices = [_keep_choice("1", left, right), _keep_choice("2", right, left)]
    message = f"{subject}: " if subject else ""
    message += f"{quoted(left.fact.text)} or {quoted(right.fact.text)}?"
    if winner:
        suggested = choices.pop(0 if winner is left else 1)
        choices.insert(0, suggested._replace(why=why))
    return Finding(
        "conflict",
        (left.ref, right.ref),
        message,
        "warning",
        choices=(*choices, no_change("y", "both are true")),
        reasons=() if winner else reasons(why),
        about="\0".join(sorted(f"{side.ref.path}\0{side.fact.text}" for side in (one, other))),
        suggests=winner is not None,
    )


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


def side_of(view: View, doc: Document, fact: Fact) -> Side:
    # The layout marks a decision at its first fact.
    first = next(one for one in doc.facts if one.section == fact.section)
    is_advisory = "advisory" in (view.layout.facts.caveat(doc, one) for one in (fact, first))
    ref = ref_to(doc, fact)._replace(note="advisory" if is_advisory else "")
    source = "inferred" if is_advisory else fact.source or ""
    return Side(ref, fact, _date(fact) or period_in_name(doc.path), source)


def overrule(view: View, loser: Ref, winner: Ref) -> Plan:
    """End the losing fact. No new fact is written: the winner is there already."""
    plan = supersede_by(view, loser.path, loser, winner)
    return plan._replace(summary=f"Settle a conflict in {loser.path}")


def quoted(text: str) -> str:
    return f"“{shortened(text, 50)}”"


def _find(view: View) -> list[Finding]:
    """Report the facts that disagree, the latest first."""
    found: dict[str, tuple[str, Finding]] = {}
    for title, pair in _all_disagreements(view):
        one, other = (side_of(view, doc, fact) for doc, fact in pair)
        finding = conflict_finding(title, one, other)
        found.setdefault(finding.about, (max(one.date, other.date), finding))
    return [
        finding for _, finding in sorted(found.values(), key=lambda pair: pair[0], reverse=True)
    ]


def _keep_choice(key: str, winner: Side, loser: Side) -> Choice:
    return Choice(key, f"keep {quoted(winner.fact.text)}", acting(overrule, loser.ref, winner.ref))


def _all_disagreements(view: View) -> Iterator[tuple[str, tuple[FactInFile, FactInFile]]]:
    """Compare each entry's facts, with those elsewhere that name it; and then across files."""
    docs = current_entries(view)
    loaded, known = view.layout.always_loaded(view), {doc.path for doc in docs}
    docs += view.documents(path for path in loaded if path not in known)
    titled = defaultdict(list)
    for doc in docs:
        titled[tuple(words(doc.title))].append(doc.path)
    # Namesakes cannot be told apart by a mention.
    names = {name: paths[0] for name, paths in titled.items() if name and len(paths) == 1}
    about: dict[str, list[FactInFile]] = defaultdict(list)
    undated: list[FactInFile] = []
    for doc in docs:
        owner = "" if doc.path in loaded or period_in_name(doc.path) else doc.path
        for fact in standalone_facts(doc):
            if doc.path in loaded and _INDEX_ROW.match(fact.text):
                continue
            about[_opening_name(fact.text, names) or owner].append((doc, fact))
            if not fact.date and not is_log(doc.path):
                undated.append((doc, fact))
    for path, facts in about.items():
        title = view.document(path).title if path else ""
        yield from ((title, pair) for pair in disagreements(title, facts))
    rules = [path for path, card in view.instructions.items() if card.reaches_agent]
    undated += [(doc, fact) for doc in view.documents(rules) for fact in standalone_facts(doc)]
    for pair in disagreements("", undated):
        if all(doc.path in rules for doc, _ in pair):
            continue  # Each may be for another agent, or another folder.
        if any(_NUMBERED_THING.search(fact.text) for _, fact in pair):
            continue
        # “Charges £40 a plate” may be true of two people. What is always loaded is about nobody.
        is_loaded = any(doc.path in (*loaded, *rules) for doc, _ in pair)
        if is_loaded or all(fact.text.startswith("The ") for _, fact in pair):
            yield "", pair


def _opening_name(text: str, names: dict[tuple[str, ...], str]) -> str:
    """The entry whose title the text starts with, and so is about."""
    opening = words(text[:60].partition("](")[0])
    opening = opening[1:] if opening[:1] == ["the"] else opening
    for length in range(min(len(opening), 4), 0, -1):
        if path := names.get(tuple(opening[:length])):
            return path
    return ""


def _same_setting(one: FactInFile, other: FactInFile, claim: Claim, title: str) -> bool:
    """Whether two facts are about the same situation.

    A port under Staging does not contradict a port under Production.
    """
    (doc, fact), (other_doc, other_fact) = one, other
    labels = [LABEL.match(fact.text), LABEL.match(other_fact.text)]
    names = {fold(label[0]).strip("*_: ").removesuffix("s") for label in labels if label}
    if all(labels) and len(names) > 1:
        return False  # Two fields, though they share a stem, as “Printer” and “Printing” do.
    mine, theirs = statement_of(doc, fact), statement_of(other_doc, other_fact)
    if [words(above.text) for above in mine.lead_ins] != [words(a.text) for a in theirs.lead_ins]:
        return False
    my_context, their_context = context_key(doc, mine), context_key(other_doc, theirs)
    names_subject = len(claim.question) >= _FEWEST_TERMS
    # Dated headings order a log, or a list of decisions. They do not change the subject.
    is_dated = bool(_date(fact) and _date(other_fact))
    if doc is other_doc:
        return mine.parent is theirs.parent or (is_dated and names_subject)
    if period_in_name(doc.path) and period_in_name(other_doc.path):
        return False
    if my_context and their_context and my_context != their_context and not is_dated:
        return False
    return bool(title) or names_subject


def _date(fact: Fact) -> str:
    dates = (fact.date or first_date(fact.section), fact.notes.get("rechecked"))
    return max(filter(None, dates), default="")
