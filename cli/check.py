"""Checking a store's health, and repairing it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import click

from memtend.cli.options import command
from memtend.cli.output import finding_json
from memtend.cli.session import Extra, Session
from memtend.core.checks.health import health_findings
from memtend.core.checks.repair import repair_all, safe_repair
from memtend.core.finding import Finding
from memtend.core.storage.passed_files import PassedFiles
from memtend.core.text.names import counted, place
from memtend.core.view import View

_HEADINGS = {"error": "Errors", "warning": "Warnings", "info": "Notes"}
_SHOWN = 3  # Of one rule.


@command(writes=True)
@click.option("--fix", is_flag=True, help="Make the safe repairs, as one change.")
@click.option(
    "--all", "in_full", is_flag=True, help="List every finding, not only a few of each kind."
)
def check(session: Session, fix: bool, in_full: bool) -> int:
    """List what is wrong in the store, or repair it.

    The exit status is 1 if any finding is an error; with --fix, if any error is left.

    \b
    Examples:
      memtend check
      memtend check --store ~/notes --json
      memtend check --fix --dry-run
    """
    view = session.view
    findings = _found(view, session.broker.passed_files)
    if fix:
        plan = repair_all(view, findings)

        def left(after: View) -> Extra:
            findings[:] = _found(after) if plan.changes else findings
            lines = ["", *_lines(view, findings, in_full, offer=False)] if findings else []
            return Extra({"findings": _json(findings)}, lines)

        session.write(plan, ask=bool(plan.changes), extra=left)
    else:
        lines = _lines(view, findings, in_full, offer=True) if findings else ()
        session.answer(_json(findings), lines, empty="No problems found.")
    return int(any(finding.severity == "error" for finding in findings))


def _found(view: View, passed: PassedFiles | None = None) -> list[Finding]:
    order = list(_HEADINGS)
    return sorted(
        health_findings(view, passed), key=lambda f: (order.index(f.severity), f.path, f.line or 0)
    )


def _json(findings: list[Finding]) -> list[dict[str, object]]:
    return [finding_json(one) | {"fixable": bool(safe_repair(one))} for one in findings]


def _lines(view: View, findings: list[Finding], in_full: bool, *, offer: bool) -> Iterator[str]:
    groups: dict[str, dict[str, list[Finding]]] = defaultdict(lambda: defaultdict(list))
    for finding in findings:
        groups[finding.severity][finding.rule].append(finding)
    for severity, rules in groups.items():
        yield _HEADINGS[severity]
        for rule, repeats in rules.items():
            shown = repeats if in_full or len(repeats) <= _SHOWN + 1 else repeats[:_SHOWN]
            for one in shown:
                yield f"  {place(view.name_of(one.path), one.line)}: {one.message} [{rule}]"
            if rest := repeats[len(shown) :]:
                files = counted(len({one.path for one in rest}), "file")
                yield f"  and {len(rest):,} more in {files}, which --all lists [{rule}]"
        yield ""
    tally = Counter(_HEADINGS[finding.severity][:-1].lower() for finding in findings)
    yield ", ".join(counted(count, noun) for noun, count in tally.items()) + "."
    fixable = sum(bool(safe_repair(finding)) for finding in findings)
    if offer and fixable:
        yield f"`memtend check --fix` can repair {fixable:,}."
