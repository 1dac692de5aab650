from collections.abc import Iterator

from memtend.core.checks.desk import Desk
from memtend.core.finding import Finding


def lifecycle_findings(desk: Desk) -> Iterator[Finding]:
    yield from ()
