"""Files that are near or past the size that their layout allows."""

from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.finding import Finding, Severity
from memtend.core.text.budget import WARN_FROM


def budget_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    limited = (path for path in sorted(view.cards) if view.layout.budget(view, path))
    for doc in view.documents(limited):
        gauge = view.gauge(doc)
        if gauge and gauge.share > 1:
            line = None if gauge.over_from is None else gauge.over_from + 1
            severity: Severity = "error" if gauge.cuts else "warning"
            lost = " The agent loads nothing from this line on." if gauge.cuts else ""
            message = f"It is over its limit, at {gauge}.{lost}"
            yield Finding("over-budget", severity, doc.path, line, message, about="size")
        elif gauge and gauge.cuts and gauge.share >= WARN_FROM:
            message = f"It is near its limit, at {gauge}. The agent will load nothing past that."
            yield Finding("near-budget", "warning", doc.path, None, message, about="size")
