"""What is due to be archived, promoted, demoted or rolled up. Each layout has its own rules."""

from collections.abc import Iterator

from memtend.core.check import Desk
from memtend.core.finding import Finding


def lifecycle_findings(desk: Desk) -> Iterator[Finding]:
    yield from desk.view.layout.lifecycle(desk.view, desk.uses)
