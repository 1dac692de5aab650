"""Deciding proposals by their ids, outside a review."""

import contextlib
from collections.abc import Sequence

from memtend.core.audit.findings import key_of, most_harmful_first
from memtend.core.audit.waiting import waiting
from memtend.core.broker import Broker
from memtend.core.check_context import work_tree_of
from memtend.core.errors import NotFound
from memtend.core.project.git import GitError
from memtend.core.storage.proposals import Proposal
from memtend.core.storage.review_state import NEVER
from memtend.core.truth.citations import CitationCheck


def is_rejected(muted: dict[str, str], proposal: Proposal) -> bool:
    return muted.get(key_of(proposal)) == NEVER


def undecided(broker: Broker) -> list[Proposal]:
    view, muted = broker.view, broker.history.review_state.muted
    found = [
        one for one in waiting(view, broker.history.proposals()) if not is_rejected(muted, one)
    ]
    return most_harmful_first(view, found)


def find(broker: Broker, ids: Sequence[str]) -> list[Proposal]:
    known = {one.id: one for one in undecided(broker)}
    for id in ids:
        if id not in known:
            message = (
                f"No proposal “{id}” waits. It may have been decided, or its line may have changed."
            )
            raise NotFound(message, "`memtend proposals` lists them.")
    return [known[id] for id in dict.fromkeys(ids)]


def lapsed_evidence(broker: Broker, proposals: Sequence[Proposal]) -> list[str]:
    """Warn of each citation that held when it was proposed, and no longer does."""
    check, warnings = CitationCheck(broker.view, work_tree_of(broker)), []
    with contextlib.suppress(GitError):
        for proposal in proposals:
            for citation in filter(check.fault, proposal.evidence):
                warnings.append(f"{proposal.id}: {check.describe_lapsed(citation)}")
    return warnings


def reject(broker: Broker, proposals: Sequence[Proposal]) -> None:
    muted = dict.fromkeys(map(key_of, proposals), NEVER)
    broker.history.update_review_state(lambda old: old._replace(muted=old.muted | muted))
