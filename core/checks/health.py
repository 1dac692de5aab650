"""All that `memtend check` looks for: the checks for every layout, then the layout's own."""

from collections.abc import Iterator

from memtend.core.checks.reading import reading_findings
from memtend.core.finding import Finding
from memtend.core.view import View


def health_findings(view: View) -> Iterator[Finding]:
    yield from reading_findings(view)
    yield from view.layout.findings(view)
