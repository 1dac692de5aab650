"""What is due to be archived, promoted, demoted or rolled up. Each layout has its own rules."""

from collections.abc import Iterator

from memtend.core.check import CheckContext
from memtend.core.finding import Finding


def lifecycle_findings(context: CheckContext) -> Iterator[Finding]:
    yield from context.view.layout.lifecycle(context.view, context.uses)
