"""The lines in doubt, for the browser to mark where they stand."""

from collections import defaultdict
from typing import NamedTuple

from memtend.core.audit.checked import Checks
from memtend.core.broker import Broker
from memtend.core.finding import Finding
from memtend.core.review.kinds import WEEKLY
from memtend.core.review.session import Review
from memtend.core.rules import PROPOSAL, rule_of
from memtend.core.text.excerpts import excerpt
from memtend.core.text.ref import Ref
from memtend.core.view import View


class Mark(NamedTuple):
    ref: Ref
    why: str


class Marks(NamedTuple):
    by_path: dict[str, list[Mark]]
    checked: dict[str, str]  # The day on which the agent read each file that is still as it was.


def find_marks(broker: Broker) -> Marks:
    """Mark all that the review would ask about, of whether a line is true."""
    review, marks = Review(broker), defaultdict(list)
    for kind in (kind for kind in WEEKLY if kind.is_marked):
        for item in review.items(kind, everything=True):
            for member in item.finding.members or [item.finding]:
                for ref in (ref for ref in member.refs if ref.is_statement):
                    marks[ref.path].append(Mark(ref, _why(broker.view, member, ref)))
    checks, view = Checks(broker, "truth"), broker.view
    paths = filter(checks.is_unchanged, [*view.cards, *view.instructions])
    return Marks(dict(marks), {path: checks.last_day(path) for path in paths})


def _why(view: View, finding: Finding, ref: Ref) -> str:
    if finding.rule == PROPOSAL:
        return f"Proposed: {finding.message}"
    if not rule_of(finding.rule).is_pair:
        return finding.message
    other = finding.refs[0] if ref is finding.refs[1] else finding.refs[1]
    where = "this file" if other.path == ref.path else view.name_of(other.path)
    return f"{where} says “{excerpt(other.words, 100)}”"
