"""The lines that others wrote since the last review, for the browser to mark where they stand."""

from typing import NamedTuple

from memtend.core.broker import Broker
from memtend.core.review.agent_changes import change_findings
from memtend.core.text.diff import differences
from memtend.core.text.encoding import decode, split_lines


class NewLines(NamedTuple):
    data: bytes  # The version of the file that `rows` are of.
    rows: frozenset[int]


def find_new_lines(broker: Broker) -> dict[str, NewLines]:
    """Find each file's added and rewritten lines, unless a person has settled its changes."""
    view, review_state = broker.view, broker.history.review_state
    changes = broker.history.changes()
    settled, waiting = set[str](), set[str]()
    for finding in change_findings(view, changes, review_state.ended):
        is_muted = review_state.is_muted(finding.key, view.today)
        (settled if is_muted else waiting).add(finding.path)
    settled -= waiting
    return {
        change.path: NewLines(change.after, _new_rows(change.before or b"", change.after))
        for change in changes
        if change.after and change.path not in settled
    }


def _new_rows(before: bytes, after: bytes) -> frozenset[int]:
    old, new = split_lines(decode(before)), split_lines(decode(after))
    return frozenset(row for _, added in differences(old, new) for row in added if new[row].strip())
