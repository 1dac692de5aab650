"""The checks that turn suspects into the review's questions."""

import contextlib
from collections.abc import Collection, Iterator

from memtend.core.check import CheckContext
from memtend.core.errors import MemtendError
from memtend.core.finding import Finding, no_change
from memtend.core.truth import pair_findings
from memtend.core.truth.line_findings import line_finding
from memtend.core.truth.suspect import UNKNOWN, Suspect
from memtend.core.view import View


def _unknown_finding(view: View, suspect: Suspect) -> Finding:
    return Finding(UNKNOWN, "info", "", None, suspect.message, (no_change("y", "go on"),))


_FINDINGS = {
    "pending": line_finding,
    "gone": line_finding,
    "evidence-gone": line_finding,
    "disagree": pair_findings.disagree_finding,
    "repeat": pair_findings.repeat_finding,
    "copy": pair_findings.copy_finding,
    "conflict": pair_findings.conflict_finding,
    "duplicate-fact": pair_findings.duplicate_fact_finding,
    "duplicate-entry": pair_findings.duplicate_entry_finding,
    UNKNOWN: _unknown_finding,
}
# These were released under headings of their own, which programs may rely on.
_CONFLICTS, _DUPLICATES = {"conflict"}, {"duplicate-entry", "duplicate-fact"}
_STILL_TRUE = _FINDINGS.keys() - _CONFLICTS - _DUPLICATES


def suspect_findings(context: CheckContext) -> Iterator[Finding]:
    return _findings(context, _STILL_TRUE)


def conflict_findings(context: CheckContext) -> Iterator[Finding]:
    return _findings(context, _CONFLICTS)


def duplicate_findings(context: CheckContext) -> Iterator[Finding]:
    return _findings(context, _DUPLICATES)


def _findings(context: CheckContext, rules: Collection[str]) -> Iterator[Finding]:
    for suspect in context.suspects(context.view):
        if suspect.rule in rules:
            with contextlib.suppress(MemtendError):  # Its file has changed meanwhile.
                yield _FINDINGS[suspect.rule](context.view, suspect)
