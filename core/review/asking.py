"""What the user's agent is asked when `!` is pressed on a question."""

import json
from collections.abc import Sequence

from memtend.core.audit.jobs import Job
from memtend.core.finding import Finding
from memtend.core.rules import FINISHED, PROPOSAL, rule_of
from memtend.core.view import View

_ABOUT_ENTRIES = (FINISHED, "duplicate-entry")
_ABOUT_SIZE = ("full", "over-budget", "near-budget")
_IF_IT_HOLDS = (
    'If it is right as it stands, give the verdict "holds", with an edit that quotes it and has no '
    "`text`, your evidence, and `why`."
)


def job_for(view: View, findings: Sequence[Finding]) -> Job:
    """With no file to go by, the job is whatever is due."""
    paths, rules = files_of(view, findings), {finding.rule for finding in findings}
    if paths and rules <= {*_ABOUT_ENTRIES}:
        return Job("finished", paths)
    if paths and rules <= {*_ABOUT_SIZE}:
        return Job("budget", paths)
    asked = [
        {"doubt": one.message, "path": view.name_of(ref.path), "line": ref.line, "says": ref.words}
        for one in findings
        for ref in one.refs
        if ref.is_statement
    ]
    if not (paths and asked):
        return Job("truth", paths)
    rows = [json.dumps(one, ensure_ascii=False) for one in asked]
    return Job("truth", paths, "\n".join([*rows, _IF_IT_HOLDS]))


def files_of(view: View, findings: Sequence[Finding]) -> tuple[str, ...]:
    paths = dict.fromkeys(ref.path for finding in findings for ref in finding.refs)
    return tuple(path for path in paths if view.card(path))


def answers(proposal: Finding, question: Finding) -> bool:
    """Whether a proposal is about the very entry, or every statement, that a question doubts."""
    if proposal.rule != PROPOSAL or question.rule == PROPOSAL:
        return False
    if question.rule not in _ABOUT_ENTRIES and rule_of(question.rule).harm != "wrong":
        return False
    places = {(ref.path, ref.text) for ref in proposal.refs if ref.kind != "place"}
    is_covered = any if rule_of(question.rule).is_pair else all
    return is_covered((ref.path, ref.text) in places for ref in question.refs)


def with_choices_of(question: Finding, answer: Finding) -> Finding:
    """The person may still close an entry in another way than the agent proposes."""
    taken = {choice.key for choice in answer.choices}
    others = (choice for choice in question.choices if choice.key not in taken)
    return (
        answer._replace(choices=(*answer.choices, *others)) if question.rule == FINISHED else answer
    )
