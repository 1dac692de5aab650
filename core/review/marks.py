"""The lines in doubt, for the browser to mark where they stand."""

from collections import defaultdict
from typing import NamedTuple

from memtend.core.audit.findings import PROPOSAL
from memtend.core.broker import Broker
from memtend.core.finding import Evidence, Finding
from memtend.core.review.kinds import WEEKLY
from memtend.core.review.session import Review
from memtend.core.text.excerpts import excerpt
from memtend.core.truth.suspect import REDUNDANT
from memtend.core.view import View


class Mark(NamedTuple):
    quote: str
    line: int | None
    why: str


class Marks(NamedTuple):
    by_path: dict[str, list[Mark]]
    questions: int


def find_marks(broker: Broker) -> Marks:
    """Mark all that the review would ask about, of proposals, suspects and conflicts."""
    review, marks, count = Review(broker), defaultdict(list), 0
    for kind in (kind for kind in WEEKLY if kind.is_marked):
        for _, finding in review.items(kind, everything=True):
            count += bool(finding.path)
            for place in (*finding.evidence, *finding.also):
                quote, line = (
                    (place.fact.text, place.fact.line) if place.fact else (place.quote, place.line)
                )
                marks[place.path].append(Mark(quote, line, _why(broker.view, finding, place)))
    return Marks(dict(marks), count)


def _why(view: View, finding: Finding, place: Evidence) -> str:
    if finding.rule == PROPOSAL:
        return f"Proposed: {finding.message}"
    if finding.rule == "gone" and finding.reasons:
        return finding.reasons[0].partition(": ")[0]  # The commit's subject is for the review.
    if len(finding.evidence) < 2:
        return finding.reasons[0] if finding.reasons else finding.message
    other = finding.evidence[0] if place is finding.evidence[1] else finding.evidence[1]
    where = "this file" if other.path == place.path else view.name_of(other.path)
    if finding.rule in REDUNDANT:
        return f"Also said in {where}"
    return f"{where} says “{excerpt(other.fact.text if other.fact else other.quote, 100)}”"
