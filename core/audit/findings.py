"""The proposals that wait, as the review's questions."""

import contextlib
from collections.abc import Iterator
from typing import Literal

from memtend.core.actions.echoes import find_echoes
from memtend.core.audit.accepting import accept, deleted_entries
from memtend.core.audit.waiting import refs_of, waiting
from memtend.core.check import CheckContext
from memtend.core.errors import MemtendError
from memtend.core.finding import Answer, Choice, Finding, Reason, acting, finding_key, no_change
from memtend.core.plan import Plan
from memtend.core.project.git import GitError
from memtend.core.rules import PROPOSAL
from memtend.core.storage.proposals import Edit, Proposal
from memtend.core.text.carrying import rows_to_remove
from memtend.core.text.ref import refs_to_quote, require
from memtend.core.truth.citations import CitationCheck
from memtend.core.view import View

# By verdict, the most harmful first: what the agent claims, and the key and label that accept it.
_VERDICTS = {
    "false": ("it was never true", "s", "correct it as proposed"),
    "changed": ("it has changed", "s", "correct it as proposed"),
    "unsure": ("it is in doubt", "d", "doubt it"),
    "new": ("this is worth keeping", "f", "file it"),
    "shorter": ("it can be shorter", "s", "shorten it"),
}


def proposal_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    check = CitationCheck(view, context.work_tree)
    for proposal in most_harmful_first(view, waiting(view, context.proposals())):
        yield _finding(view, check, proposal)


def most_harmful_first(view: View, proposals: list[Proposal]) -> list[Proposal]:
    loaded = view.layout.always_loaded(view)

    def harm(proposal: Proposal) -> tuple[bool, bool]:
        is_wrong = proposal.verdict in ("false", "changed")
        return not is_wrong, not any(edit.path in loaded for edit in proposal.edits)

    return sorted(proposals, key=harm)


def key_of(proposal: Proposal) -> str:
    """Its finding's key. To reject a proposal is to mute that key for good."""
    return finding_key(PROPOSAL, proposal.edits[0].path, proposal.id)


def _finding(view: View, check: CitationCheck, proposal: Proposal) -> Finding:
    claim, key, label = _VERDICTS[proposal.verdict]
    if all(edit.text == "" for edit in proposal.edits):
        key, label = "x", "remove it"

    def act(view: View, answer: Answer) -> Plan:
        """The review has shown the entry's summary, so only an echo needs another look."""
        plan = accept(view, proposal)
        has_echo = any(echo.repeats for echo in find_echoes(view, plan, lambda text: ()))
        return plan if has_echo else plan._replace(endings=())

    asks: Literal["", "consent"] = "consent" if entries_deleted_by(view, proposal) else ""
    choices = [Choice(key, label, act, asks), no_change("r", "reject it")]
    is_wrong = proposal.verdict in ("changed", "false")
    if is_wrong:
        both = "accept it, and go on to the description and index row"
        choices.append(Choice("m", both, acting(accept, proposal), asks))
    why = [Reason(f"The agent claims that {claim}. Only its quotes have been checked.")]
    is_sound = False
    with contextlib.suppress(GitError):
        why += [check.reason(citation) for citation in proposal.evidence]
        is_sound = not any(map(check.fault, proposal.evidence))
    return Finding(
        PROPOSAL,
        tuple(refs_of(view, proposal) or ()),
        proposal.why,
        "warning" if is_wrong else "info",
        choices=tuple(choices),
        reasons=tuple(why),
        about=proposal.id,
        suggests=is_sound,
    )


def entries_deleted_by(view: View, proposal: Proposal) -> list[str]:
    """The entries that it would leave with no statement."""
    removals = [edit for edit in proposal.edits if edit.quote and edit.text is not None]
    if not any(_may_empty(view, edit.path, removals) for edit in removals):
        return []
    try:
        return deleted_entries(accept(view, proposal))
    except MemtendError:
        return []


def _may_empty(view: View, path: str, edits: list[Edit]) -> bool:
    """Planning takes time, so first see if the file has a fact that no edit comes near."""
    doc = view.document(path)
    touched: set[int] = set()
    for edit in edits:
        for ref in refs_to_quote(doc, edit.quote) if edit.path == path else ():
            statement = require(doc, ref)
            touched.update(rows_to_remove(doc, statement))
            touched.update(range(statement.rows.start, (ref.line or 0) + edit.quote.count("\n")))
    return all(fact.block.start in touched for fact in doc.facts)
