"""Files that are near or past the size that their layout allows."""

from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.finding import Finding, Severity
from memtend.core.text.budget import Gauge, describe_excess
from memtend.core.text.ref import at_place


def budget_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    limited = (path for path in sorted(view.cards) if view.layout.budget(view, path))
    for doc in view.documents(limited):
        if gauge := view.gauge(doc):
            yield from _gauge_findings(doc.path, gauge)


def _gauge_findings(path: str, gauge: Gauge) -> Iterator[Finding]:
    message = describe_excess("It", gauge)
    if gauge.is_over:
        line = None if gauge.over_from is None else gauge.over_from + 1
        severity: Severity = "error" if gauge.cut else "warning"
        yield Finding("over-budget", at_place(path, line), message, severity, about="size")
        return
    if gauge.cut:
        yield Finding(
            "long-line", at_place(path, gauge.cut[0][0]), message, "warning", about="length"
        )
    if gauge.cuts and gauge.is_nearly_full:
        message = f"It is near its limit, at {gauge}. Past that, the agent will cut it."
        yield Finding("near-budget", at_place(path), message, "warning", about="size")
