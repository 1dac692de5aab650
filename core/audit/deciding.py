"""Which proposals a person has yet to decide, and deciding them by their ids."""

import contextlib
from collections.abc import Mapping, Sequence

from memtend.core.audit.waiting import waiting
from memtend.core.broker import Broker
from memtend.core.check_context import work_tree_of
from memtend.core.errors import NotFound
from memtend.core.finding import finding_key
from memtend.core.project.git_process import GitError
from memtend.core.rules import PROPOSAL
from memtend.core.storage.proposals import Proposal
from memtend.core.storage.review_state import NEVER
from memtend.core.truth.citations import CitationCheck
from memtend.core.view import View


def key_of(proposal: Proposal) -> str:
    """Its finding's key. To reject a proposal is to mute that key for good."""
    return finding_key(PROPOSAL, proposal.path, proposal.id)


def is_rejected(muted: Mapping[str, str], proposal: Proposal) -> bool:
    return muted.get(key_of(proposal)) == NEVER


def undecided(broker: Broker) -> list[Proposal]:
    return not_rejected(broker.view, broker.history.proposals(), broker.history.review_state.muted)


def not_rejected(
    view: View, proposals: Sequence[Proposal], muted: Mapping[str, str]
) -> list[Proposal]:
    """Those that wait. Whole entries come first, then what is wrong, and what is always loaded."""
    loaded = view.layout.always_loaded(view)

    def harm(proposal: Proposal) -> tuple[bool, bool, bool]:
        is_wrong = proposal.verdict in ("false", "changed")
        return not proposal.entry, not is_wrong, not any(path in loaded for path in proposal.paths)

    found = (one for one in waiting(view, proposals) if not is_rejected(muted, one))
    return sorted(found, key=harm)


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
