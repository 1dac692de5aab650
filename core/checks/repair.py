"""Taking the safe repairs in bulk, as one Plan."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from memtend.core.checks.health import health_findings
from memtend.core.checks.sync_conflicts import conflict_rows
from memtend.core.draft import combine
from memtend.core.errors import MemtendError
from memtend.core.finding import Choice, Finding
from memtend.core.plan import Change, Plan
from memtend.core.text.names import counted
from memtend.core.view import View

_ROUNDS = 5  # Two repairs that undid each other would otherwise go on for ever.


def safe_repair(finding: Finding) -> Choice | None:
    return next((choice for choice in finding.choices if choice.safe and not choice.asks), None)


def repair_plan(view: View, findings: Iterable[Finding]) -> Plan:
    """The safe repairs of these findings. One that fails or would do harm is left out."""
    repairs = []
    for finding in findings:
        choice = safe_repair(finding)
        if choice:
            repairs.append(partial(_try_repair, finding, choice))
    return _with_summary(combine(view, "", repairs))


def repair_all(view: View, findings: Iterable[Finding]) -> Plan:
    """Like `repair_plan` for all of a store's findings, and for those that the repairs uncover."""
    plans = [repair_plan(view, findings)]
    after = view
    while plans[-1].changes and len(plans) < _ROUNDS:
        after = after.after(plans[-1])
        plans.append(repair_plan(after, health_findings(after)))
    # What an earlier round left out, a later one may have repaired.
    stale = {w for plan in plans[:-1] for w in plan.warnings if w.startswith("Left out")}
    stale -= set(plans[-1].warnings)
    whole = combine(view, "", [partial(lambda plan, _: plan, plan) for plan in plans])
    return _with_summary(
        whole._replace(warnings=tuple(w for w in whole.warnings if w not in stale))
    )


def _with_summary(plan: Plan) -> Plan:
    return plan._replace(summary=f"Repair {counted(len(plan.changes), 'file')}", preview=True)


def _try_repair(finding: Finding, choice: Choice, view: View) -> Plan:
    try:
        plan = choice.plan(view)
        after = view.after(plan)
        for change in plan.changes:
            _require_harmless(view, after, change)
    except MemtendError as error:
        why = f"Left out the repair of {finding.path} [{finding.rule}]: {error.message}"
        return Plan("", warnings=(why,))
    return plan


def _require_harmless(view: View, after: View, change: Change) -> None:
    old = change.source or change.path
    if change.before is not None:
        if _is_read_only(view.root / old):
            raise MemtendError(f"{old} is read-only.")
        if view.card(old) and conflict_rows(view.document(old)):
            raise MemtendError(f"{old} has a git conflict to be resolved first.")
    if after.card(change.path) and len(change.after or b"") > len(change.before or b""):
        gauge = after.gauge(after.document(change.path))
        if gauge and gauge.is_over:
            raise MemtendError(f"{change.path} would be over its limit, at {gauge}.")


def _is_read_only(file: Path) -> bool:
    """Whether the file cannot be written.

    This is checked while planning, because a failure on applying would stop every other repair.
    """
    return file.exists() and not (file.stat().st_mode & 0o222 and os.access(file, os.W_OK))
