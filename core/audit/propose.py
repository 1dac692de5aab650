"""Taking an agent's proposals: each is checked against the store and the project."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from memtend.core.audit.answers import MOST_AT_ONCE, Rejection, read_proposal
from memtend.core.audit.deciding import undecided
from memtend.core.audit.examining import Examiner
from memtend.core.audit.waiting import waiting
from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.project.git_process import GitError
from memtend.core.storage.proposals import Proposal
from memtend.core.truth.citations import vouched_for
from memtend.core.view import View

_MOST_WAITING, _MOST_KEPT = 300, 5000
_DAYS_KEPT = 90
_TOO_MANY_WAIT = "Too many proposals wait. Stop, until the person has decided them."
_TOO_MANY_SENT = f"At most {MOST_AT_ONCE} are taken at once. Send this one and the rest again."


class Intake(NamedTuple):
    accepted: list[Proposal]
    rejected: list[tuple[int, str]]  # Each one's position, from 0, and the reason.

    @property
    def is_full(self) -> bool:
        """Whether some were turned away only because there are too many."""
        return any(why in (_TOO_MANY_WAIT, _TOO_MANY_SENT) for _, why in self.rejected)


def propose(broker: Broker, values: Sequence[object], by: str = "") -> Intake:
    """Keep the sound ones of what `split_answer` gave. Nothing in the store is written."""
    receipt = Intake([], [])

    def with_new(saved: list[Proposal]) -> list[Proposal]:
        # This runs under the lock, so that a purge cannot come between the check and the saving.
        broker.refresh()
        view = broker.view
        examiner = Examiner(broker, view)
        standing = {one.id for one in waiting(view, broker.history.proposals())}
        kept = {p.id: p for p in saved if p.id in standing or _is_worth_keeping(view, p)}
        count = len(undecided(broker))
        for index, value in enumerate(values[:MOST_AT_ONCE]):
            try:
                proposal = examiner.examine(read_proposal(value)._replace(by=by))
                count += proposal.verdict != "holds" and proposal.id not in kept
                if len(kept) >= _MOST_KEPT or (
                    count > _MOST_WAITING and proposal.verdict != "holds"
                ):
                    raise Rejection(_TOO_MANY_WAIT)
            except (MemtendError, GitError) as error:
                receipt.rejected.append((index, _reason(error)))
            else:
                kept[proposal.id] = proposal
                receipt.accepted.append(proposal)
        return list(kept.values()) if receipt.accepted else saved

    broker.history.update_proposals(with_new)
    if len(values) > MOST_AT_ONCE and not receipt.accepted:
        first = receipt.rejected[0][1]
        return Intake([], [(0, f"None of the first {MOST_AT_ONCE} is taken. The first: {first}")])
    if len(values) > MOST_AT_ONCE:
        receipt.rejected.append((MOST_AT_ONCE, _TOO_MANY_SENT))
    return receipt


def _reason(error: Exception) -> str:
    """A hint is left out: it is for a person, and may tell how to get past the guard."""
    if isinstance(error, MemtendError):
        return error.message
    return f"The evidence cannot be checked: {error}."


def _is_worth_keeping(view: View, proposal: Proposal) -> bool:
    """An accepted one stays for a time, and while its entry does: an undo would bring it back."""
    if proposal.operation is not None:
        is_recent = proposal.day >= str(view.today - timedelta(_DAYS_KEPT))
        return is_recent or any(map(view.card, proposal.paths))
    return bool(vouched_for(view, proposal))
