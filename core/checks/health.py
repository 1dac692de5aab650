"""All that `memtend check` looks for: the checks for every layout, then the layout's own."""

from collections.abc import Collection, Iterator

from memtend.core.checks.budgets import budget_findings
from memtend.core.checks.links import link_findings
from memtend.core.checks.privacy import privacy_findings
from memtend.core.checks.sync_conflicts import conflict_copies, copy_finding, marker_findings
from memtend.core.checks.unreadable import unreadable_findings
from memtend.core.finding import Choice, Finding
from memtend.core.view import View


def health_findings(view: View) -> Iterator[Finding]:
    yield from privacy_findings(view)
    copies = conflict_copies(view)
    yield from (copy_finding(view, copy, original) for copy, original in copies.items())
    if not copies:
        yield from _findings(view)
        return
    # A copy is one finding. No other check sees it, and no repair gives it a row or counts it.
    for finding in _findings(view.without(copies)):
        yield finding._replace(choices=tuple(_blind_to(copies, one) for one in finding.choices))


def _findings(view: View) -> Iterator[Finding]:
    for check in (unreadable_findings, marker_findings, budget_findings, link_findings):
        yield from check(view)
    yield from view.layout.findings(view)


def _blind_to(copies: Collection[str], choice: Choice) -> Choice:
    return choice._replace(act=lambda view, answer: choice.act(view.without(copies), answer))
