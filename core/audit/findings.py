"""The proposals that wait, as the review's questions."""

import contextlib
from collections.abc import Iterator

from memtend.core.actions.echoes import find_echoes
from memtend.core.audit.accepting import accept, lines_of, waiting
from memtend.core.check import CheckContext
from memtend.core.finding import Answer, Choice, Evidence, Finding, no_change
from memtend.core.plan import Plan
from memtend.core.project.git import GitError
from memtend.core.storage.proposals import Proposal
from memtend.core.truth.citations import CitationCheck
from memtend.core.view import View

PROPOSAL = "proposal"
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
    return Finding(PROPOSAL, "info", proposal.edits[0].path, None, "", about=proposal.id).key


def _finding(view: View, check: CitationCheck, proposal: Proposal) -> Finding:
    claim, key, label = _VERDICTS[proposal.verdict]
    if all(edit.text == "" for edit in proposal.edits):
        key, label = "x", "remove it"

    def act(view: View, answer: Answer) -> Plan:
        """The review has shown the entry's summary, so only an echo needs another look."""
        plan = accept(view, proposal)
        has_echo = any(echo.repeats for echo in find_echoes(view, plan, lambda text: ()))
        return plan if has_echo else plan._replace(endings=())

    choices = [Choice(key, label, act), no_change("r", "reject it")]
    if proposal.verdict in ("changed", "false"):
        both = "accept it, and go on to the description and index row"
        choices.append(Choice("m", both, lambda view, _: accept(view, proposal)))
    lines = lines_of(view, proposal) or [None] * len(proposal.edits)
    first, *others = (
        Evidence(edit.path, quote=edit.quote, line=line)
        for edit, line in zip(proposal.edits, lines, strict=True)
    )
    reasons, excerpts, is_sound = [], [], False
    with contextlib.suppress(GitError):
        faults = [check.fault(citation) for citation in proposal.evidence]
        for citation, fault in zip(proposal.evidence, faults, strict=True):
            reasons.append((check.describe_lapsed if fault else check.describe)(citation))
        excerpts = list(filter(None, map(check.excerpt, proposal.evidence)))
        is_sound = not any(faults)
    return Finding(
        PROPOSAL,
        "warning" if proposal.verdict in ("changed", "false") else "info",
        first.path,
        first.line,
        proposal.why,
        tuple(choices),
        about=proposal.id,
        evidence=(first,) if first.quote else (),
        question=f"The agent claims that {claim}. Only its quotes have been checked.",
        suggests=is_sound,
        reasons=tuple(reasons),
        also=tuple(other for other in others if other.quote),
        excerpts=tuple(excerpts),
    )
