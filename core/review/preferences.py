"""A preference that several projects repeat, and which would do better in the user's own rules."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from memtend.core.actions.make_rule import REASON, add_rule, file_for_rules, remove_rule
from memtend.core.agents.registry import WITH_RULES
from memtend.core.broker import Broker
from memtend.core.check import CheckContext
from memtend.core.discovery import name_of
from memtend.core.errors import MemtendError
from memtend.core.finding import Choice, Finding, no_change, reasons
from memtend.core.language.likeness import SOME, candidate_pairs, says_as_much, share, terms_of
from memtend.core.layouts.project_folder import project_of
from memtend.core.plan import Plan
from memtend.core.review.kinds import ReviewKind
from memtend.core.text.carrying import is_turned
from memtend.core.text.document import Document
from memtend.core.text.ref import Ref, ref_to
from memtend.core.text.status_words import is_standing_rule
from memtend.core.truth.current import current_documents, current_statements, is_log

_FEWEST_TERMS = 3
_OF_THE_PERSON = re.compile(r"(?i)feedback|user|preference")  # In an entry's type or a heading.
_SAYS_WHO_WANTS = re.compile(r"(?i)\bprefer|\buser (?:likes|wants|hates|dislikes)\b")


class PreferenceCopy(NamedTuple):
    broker: Broker
    ref: Ref
    wordings: tuple[str, ...]  # Its own, and the description of an entry that it opens.
    rules_file: Path  # The user's own, for this store's agent.
    project: Path


class Preference(NamedTuple):
    copies: tuple[PreferenceCopy, ...]

    @property
    def words(self) -> str:
        """The shortest, for the person to start from."""
        return min((copy.ref.text for copy in self.copies), key=len)

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys(copy.rules_file for copy in self.copies))

    @property
    def finding(self) -> Finding:
        projects = len({copy.project for copy in self.copies})
        others = (f"{_place_of(copy)}: {copy.ref.text}" for copy in self.copies[1:])
        found = Finding(
            "repeated-preference",
            (self.copies[0].ref,),
            f"{projects} projects say this",
            choices=(
                Choice("m", "make it your own rule, for every project", opens="own rule"),
                no_change("y", "keep it in each"),
            ),
            reasons=reasons(*others),
            about=self.copies[0].ref.text,
        )
        return found._replace(mutes=(found.key,))

    def plans(self, text: str, heading: str) -> Iterator[tuple[Broker, Plan]]:
        """The rule is written apart, so that undoing one removal does not take it from the rest."""
        first = self.copies[0].broker
        yield first, add_rule(first.view, self.files, text, heading)
        for copy in self.copies:
            yield copy.broker, remove_rule(copy.broker.view, copy.ref)


def repeated_preferences(brokers: Sequence[Broker]) -> list[Preference]:
    """Each has one copy from each store, and is in at least two projects."""
    copies = [copy for one in sorted(brokers, key=lambda one: one.root) for copy in _copies(one)]
    wordings = [(at, text) for at, copy in enumerate(copies) for text in copy.wordings]
    alike: dict[int, set[int]] = {}
    for one, other in _pairs([text for _, text in wordings]):
        alike.setdefault(wordings[one][0], set()).add(wordings[other][0])
    found, taken = [], set[int]()
    for first in sorted(alike):
        by_store = {copies[at].broker: at for at in sorted(alike[first] - taken, reverse=True)}
        group = sorted((by_store | {copies[first].broker: first}).values())
        preference = Preference(tuple(copies[at] for at in group))
        if first not in taken and len({copy.project for copy in preference.copies}) > 1:
            taken.update(group)
            found.append(preference)
    return [one for one in found if _is_wanted(one)]


def kind_for(preferences: Callable[[], Sequence[Preference]]) -> ReviewKind:
    """Each is asked with the store of its first copy."""

    def find(context: CheckContext) -> list[Finding]:
        root = context.view.root
        return [one.finding for one in preferences() if one.copies[0].broker.root == root]

    return ReviewKind("Your preferences", find)


def _pairs(texts: list[str]) -> Iterator[tuple[int, int]]:
    """Those that say the same. Many projects may have the very same words."""
    places: dict[str, list[int]] = {}
    for at, text in enumerate(texts):
        places.setdefault(text, []).append(at)
    distinct = list(places)
    pairs = candidate_pairs([terms_of(text) for text in distinct])
    same = [(distinct[a], distinct[b]) for a, b in pairs if _say_the_same(distinct[a], distinct[b])]
    for one, other in (*same, *((text, text) for text in distinct)):
        yield from ((min(a, b), max(a, b)) for a in places[one] for b in places[other] if a != b)


def _say_the_same(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=lambda text: len(terms_of(text)))
    return says_as_much(long, short) and share(terms_of(long), terms_of(short)) >= SOME


def _is_wanted(preference: Preference) -> bool:
    """Not if it is to stay in each. Nor if the user's rules have it, for then it is a `copy`."""
    broker = preference.copies[0].broker
    if broker.history.review_state.is_muted(preference.finding.key, broker.view.today):
        return False
    rules = broker.view.documents(map(str, preference.files))
    return not any(says_as_much(f.text, preference.words) for doc in rules for f in doc.facts)


def _copies(broker: Broker) -> Iterator[PreferenceCopy]:
    """A sub-agent's memory is for that one alone."""
    layout, home = broker.layout, broker.dirs.home
    project = project_of(layout, home)
    if project is None or layout.owner() or layout.name not in WITH_RULES:
        return
    view = broker.view
    try:
        file = file_for_rules(view, "user", home)
    except MemtendError:
        return
    for doc in (doc for doc in current_documents(view) if not is_log(doc.path)):
        for ref, wordings in _preferences_in(broker, doc):
            if long_enough := tuple(t for t in wordings if len(terms_of(t)) >= _FEWEST_TERMS):
                yield PreferenceCopy(broker, ref, long_enough, file, project)


def _preferences_in(broker: Broker, doc: Document) -> Iterator[tuple[Ref, list[str]]]:
    view = broker.view
    is_personal = bool(_OF_THE_PERSON.search(view.cards[doc.path].type))
    for statement in current_statements(view, doc):
        fact, text = statement.fact, statement.text
        if not fact or statement.kind != "fact" or fact.block.kind not in ("item", "paragraph"):
            continue
        if statement.lead_ins or statement.leads_list or REASON.match(text):
            continue
        is_under_heading = any(_OF_THE_PERSON.search(one.text) for one in statement.headings)
        is_rule = is_standing_rule(text) or _SAYS_WHO_WANTS.search(text)
        if not is_turned(doc, statement) and (is_personal or is_under_heading or is_rule):
            opens_entry = is_personal and fact is doc.facts[0]
            yield (
                ref_to(doc, statement),
                [text, doc.field("description")] if opens_entry else [text],
            )


def _place_of(copy: PreferenceCopy) -> str:
    return f"{name_of(copy.broker.layout, copy.broker.dirs)}, {copy.ref.path}"
