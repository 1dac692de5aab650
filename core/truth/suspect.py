"""The Suspect: a reason to doubt a passage, as plain data that can be cached."""

from typing import Any, NamedTuple

from memtend.core.project.patches import Commit
from memtend.core.text.dates import day_of, spoken_day
from memtend.core.text.excerpts import excerpt
from memtend.core.truth.passages import Passage

REDUNDANT = ("repeat", "copy", "duplicate-fact", "duplicate-entry")  # Not wrong, only said twice.
UNKNOWN = "project-unknown"  # Not a doubt, but word of what could not be read.


class Place(NamedTuple):
    """Where a passage stands. `quote` finds it again after lines have moved."""

    path: str
    line: int
    quote: str
    kind: str = "statement"


class Suspect(NamedTuple):
    """One question. All its `places` tell the same story, and the first is the one to show."""

    rule: str
    message: str
    places: tuple[Place, ...]
    evidence: tuple[str, ...]  # Sentences.
    strength: float  # How likely it is to be right, from 0 to 1.
    basis: str = ""  # What it rests on. When that changes, a person is asked again.
    rename: tuple[str, ...] = ()  # An old name and its new one.
    is_whole_entry: bool = False  # The entry of its first place is all about this.

    @property
    def is_pair(self) -> bool:
        """Whether its places are set against each other, and do not tell one story."""
        return self.rule in (*REDUNDANT, "conflict", "disagree")

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Suspect":
        rule, message, places, evidence, strength, basis, rename, is_whole = fields
        places = tuple(Place(*place) for place in places)
        return cls(rule, message, places, tuple(evidence), strength, basis, tuple(rename), is_whole)


def place_of(passage: Passage, words: str = "") -> Place:
    """`words` picks the line, where the passage has several."""
    line = passage.line_with(words) if words else passage.line
    is_table_row = passage.kind == "statement" and passage.fact and passage.fact.block.kind == "row"
    return Place(passage.path, line, passage.text, "cells" if is_table_row else passage.kind)


def cite(commit: Commit) -> str:
    """A commit as evidence gives it: `3f2a9c1, 2 Oct 2026: Replace ship.sh`."""
    if not commit.id:
        return "changes that are not committed yet"
    return f"{commit.id[:7]}, {spoken_day(day_of(commit.time))}: {excerpt(commit.subject, 100)}"
