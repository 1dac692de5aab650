"""Picking out the few lines of a diary's note that belong in the file which is always loaded."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memtend.core.actions.inbox import require_inbox
from memtend.core.language.analyzer import content_terms
from memtend.core.review.diary_signals import KINDS, MOMENTARY, PASSING, Kind
from memtend.core.text.blocks import LABEL
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.markers import is_promoted
from memtend.core.text.sentences import ends_in_colon
from memtend.core.text.status_words import is_denial
from memtend.core.truth.repeat import differ_in_details
from memtend.core.view import View

_MOST_PER_NOTE = 4
_FEWEST_TERMS, _LONGEST = 3, 500  # A keeper can be understood alone, and is cheap to load.
_LONGEST_HEADING = 4  # In words. A longer one is a title, which only happens to hold the word.
_LEAST_SAID = 0.7  # The share of a line's terms that one loaded statement must have.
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
        facts = (fact for doc in loaded_documents(view) for fact in doc.facts)
        self._said = [(fact.text, content_terms(fact.text)) for fact in facts]

    def find(self, doc: Document, facts: Iterable[Fact]) -> list[Keeper]:
        """Pick among these facts of a note, and the lists that they lead in."""
        keepers: list[Keeper] = []
        lines = {fact.line for fact in facts}
        for fact, lead_in in _with_lead_ins(doc):
            outer = lead_in if lead_in and lead_in.block.kind == "item" else fact
            if outer.line not in lines or not can_stand_alone(fact):
                continue
            kind, title = _kind_of(doc, fact, lead_in.text if lead_in else "")
            if kind and len(keepers) < _MOST_PER_NOTE and not self.is_said(fact.text):
                self._said.append((fact.text, content_terms(fact.text)))
                keepers.append(Keeper(fact, kind, self._section_for(kind) or title))
        return keepers

    def is_said(self, text: str) -> bool:
        """Whether the agent already loads a statement that says as much."""
        terms = content_terms(split_label(text)[1])
        return any(
            len(terms & theirs) >= _LEAST_SAID * len(terms)
            and not differ_in_details(text, other)
            and is_denial(text) == is_denial(other)
            for other, theirs in self._said
        )

    def _section_for(self, kind: Kind) -> str:
        names_kind = re.compile(f"{kind.english}|{kind.foreign}")
        return next((title for title in self.sections if names_kind.search(title.lower())), "")


def loaded_documents(view: View) -> Iterator[Document]:
    """Yield what the agent is told at every start: its memory, and its instruction files."""
    rules = (path for path, card in view.instructions.items() if card.loads != "never")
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


def _with_lead_ins(doc: Document) -> Iterator[tuple[Fact, Fact | None]]:
    """Yield each fact with the line, such as `Lessons:`, that opens the list which it is in."""
    lead_in: Fact | None = None
    for fact in doc.facts:
        if lead_in:
            is_sibling = lead_in.block.kind == "item" and not fact.block.level
            if is_sibling or fact.block.kind != "item" or fact.section != lead_in.section:
                lead_in = None
        yield fact, lead_in
        if not fact.block.level and ends_in_colon(fact.text):
            lead_in = fact


def _kind_of(doc: Document, fact: Fact, lead_in: str) -> tuple[Kind | None, str]:
    """Tell what kind of keeper a line is, if any, and a heading under which it could be kept."""
    label, words = split_label(fact.text)
    above = [one for one in doc.sections if one.start < fact.block.start < one.end]
    names = [label, lead_in, *(one.title for one in reversed(above) if one != doc.heading)]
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
