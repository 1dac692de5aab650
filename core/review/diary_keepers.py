"""Picking out the few lines of a diary's note that belong in the file which is always loaded."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memtend.core.actions.inbox import require_inbox
from memtend.core.language.analyzer import content_terms
from memtend.core.language.likeness import says_as_much
from memtend.core.review.diary_signals import KINDS, Kind
from memtend.core.text.blocks import LABEL
from memtend.core.text.carrying import context_of
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.markers import is_promoted
from memtend.core.text.sentences import ends_in_colon
from memtend.core.text.statements import Statement
from memtend.core.text.status_words import MOMENTARY, PASSING, forbids
from memtend.core.view import View

_MOST_PER_NOTE = 4
_FEWEST_TERMS, _LONGEST = 3, 500  # A keeper can be understood alone, and is cheap to load.
_LONGEST_HEADING = 4  # In words. A longer one is a title, which only happens to hold the word.
_QUOTED = re.compile(r'`[^`]*`|"[^"]*"|“[^”]*”')


class Keeper(NamedTuple):
    fact: Fact
    kind: Kind
    section: str  # Of the file that takes it.


class KeeperFinder:
    """Finds keepers note by note. What it picked in one note, it does not pick in the next."""

    def __init__(self, view: View) -> None:
        self.target = require_inbox(view).keepers_file
        self.sections = keeper_sections(view.optional_document(self.target))
        docs = loaded_documents(view)
        self._said = [_with_sense(doc, one) for doc in docs for one in doc.statements if one.fact]

    def find(self, doc: Document, facts: Iterable[Fact]) -> list[Keeper]:
        """Pick among these facts of a note, and the lists that they lead in."""
        keepers: list[Keeper] = []
        lines = {fact.line for fact in facts}
        for statement in doc.statements:
            fact, outer = statement.fact, statement.parent
            is_led = outer is not None and outer.leads_list and outer.line in lines
            if fact is None or not (fact.line in lines or is_led) or not can_stand_alone(fact):
                continue
            kind, title = _kind_of(statement)
            said = _with_sense(doc, statement)
            if kind and len(keepers) < _MOST_PER_NOTE and not self._is_said(said):
                self._said.append(said)
                keepers.append(Keeper(fact, kind, self._section_for(kind) or title))
        return keepers

    def _is_said(self, text: str) -> bool:
        """Whether the agent already loads a statement that says as much."""
        return any(says_as_much(other, text) for other in self._said)

    def _section_for(self, kind: Kind) -> str:
        names_kind = re.compile(f"{kind.english}|{kind.foreign}")
        return next((title for title in self.sections if names_kind.search(title.lower())), "")


def loaded_documents(view: View) -> Iterator[Document]:
    """Yield what the agent is told at every start: its memory, and its instruction files."""
    rules = (path for path, card in view.instructions.items() if card.reaches_agent)
    return view.documents(dict.fromkeys([*view.layout.always_loaded(view), *rules]))


def keeper_sections(doc: Document | None) -> tuple[str, ...]:
    """List the headings that can take a line. History and promoted sections cannot."""
    sections = (one for one in doc.sections if one != doc.heading) if doc else ()
    return tuple(
        one.title for one in sections if not (one.named("History") or is_promoted(one.title))
    )


def can_stand_alone(fact: Fact) -> bool:
    """Whether a line is a whole statement: no quote, task, lead-in or fragment."""
    if fact.block.kind not in ("item", "paragraph") or re.search(r"[>\[]", fact.lead):
        return False
    words = split_label(fact.text)[1]
    if ends_in_colon(words) or words.startswith(('"', "“")):
        return False
    return len(content_terms(words)) >= _FEWEST_TERMS and len(words) <= _LONGEST


def split_label(text: str) -> tuple[str, str]:
    """Split `**Label:** words` into its label, if it has one, and its words."""
    found = LABEL.match(text.replace("：", ": ", 1))
    if not found:
        return "", text
    return found[1] or found[2], found.string[found.end() :]


def _with_sense(doc: Document, statement: Statement) -> str:
    """A line's words without its label, after whatever above it says that it must not be done."""
    label, words = split_label(statement.text)
    above = [one.text for one in context_of(doc, statement)]
    return " ".join([*filter(forbids, [*above, label]), words])


def _kind_of(statement: Statement) -> tuple[Kind | None, str]:
    """Tell what kind of keeper a line is, if any, and a heading under which it could be kept."""
    label, words = split_label(statement.text)
    names = [label, *(one.text for one in reversed(statement.above))]
    own_words = _QUOTED.sub("_", words).lower()
    if MOMENTARY.search(own_words):
        return None, ""
    for name in names:  # The nearest that says anything decides.
        if PASSING.search(name.lower()):
            return None, ""
        for kind in KINDS if len(name.split()) <= _LONGEST_HEADING else ():
            if re.search(kind.english, name.lower()):
                return kind, kind.section
            if re.search(kind.foreign, name.lower()):
                return kind, name.strip("*_:： ")
    for kind in KINDS:
        if re.search(kind.wording, own_words):
            return kind, kind.section
    return None, ""
