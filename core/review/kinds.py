"""The parts of a review: which checks each runs, in what order, and how much of each is asked."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from memtend.core.broker import Broker
from memtend.core.check import CheckContext, Topic
from memtend.core.checks.health import health_findings
from memtend.core.checks.registry import checks_of
from memtend.core.distill.skills import project_of
from memtend.core.finding import Finding
from memtend.core.plan import Change


class ReviewKind(NamedTuple):
    """One heading of a review, with the way to find what goes under it."""

    title: str
    find: Callable[[CheckContext], Iterable[Finding]]
    most: int | None = None  # In one review. The rest wait for the next.
    monthly: bool = False
    sampled: bool = False  # It reads every entry, and is also right about a part of the store.
    follows: bool = False  # Any change to the store may settle its findings.


def check_context(broker: Broker) -> CheckContext:
    """Gather all that the review's checks may look at."""
    history = broker.history
    last_review = history.review_state.ended

    def search(query: str, limit: int) -> list[tuple[str, float]]:
        hits = broker.search(query, limit, refresh=False, wait=False)
        return [(hit.path, hit.score) for hit in hits]

    def external_changes() -> tuple[list[Change], str]:
        changes = history.changes()
        if last_review:
            return changes, ""
        known = {change.path for change in changes}
        week = history.find_last_week()
        changes += [change for change in week.changes if change.path not in known]
        return changes, week.unknown

    return CheckContext(
        broker.view,
        search=search,
        external_changes=external_changes,
        uses=history.uses(),
        last_review=last_review,
        project=project_of(broker.layout, broker.dirs.home),
        dirs=broker.dirs,
        passed_files=broker.passed_files,
    )


def topic_findings(topic: Topic, context: CheckContext) -> Iterator[Finding]:
    """Run the checks of one topic."""
    for check in checks_of(topic, context.view.layout):
        yield from check.find(context)


def _kind(
    topic: Topic, most: int | None = None, *, monthly: bool = False, sampled: bool = False
) -> ReviewKind:
    return ReviewKind(topic.value, partial(topic_findings, topic), most, monthly, sampled)


def _health(context: CheckContext) -> Iterator[Finding]:
    return health_findings(context.view, context.passed_files)


def _health_without_notes(context: CheckContext) -> Iterator[Finding]:
    return (finding for finding in _health(context) if finding.severity != "info")


INBOX = _kind(Topic.INBOX)
HEALTH = ReviewKind(Topic.HEALTH.value, _health, follows=True)
WEEKLY = (
    _kind(Topic.AGENT_CHANGES),
    INBOX,
    _kind(Topic.BUILT_IN_MEMORY, 5),
    _kind(Topic.CONFLICTS, 20, sampled=True),
    _kind(Topic.DUPLICATES, 20, sampled=True),
    _kind(Topic.OPEN_LOOPS, 7),
    _kind(Topic.STALE, 7, monthly=True, sampled=True),
    _kind(Topic.LIFECYCLE, 10),
    _kind(Topic.PROCEDURES, 5, sampled=True),
    _kind(Topic.WIKI, 5),
    _kind(Topic.GROWTH, 5, monthly=True),
    HEALTH._replace(find=_health_without_notes),
)
