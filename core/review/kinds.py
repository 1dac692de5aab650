"""The parts of a review: which checks each runs, in what order, and how much of each is asked."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any, NamedTuple

from memtend.core.broker import Broker
from memtend.core.check import CheckContext, Topic
from memtend.core.checks.health import health_findings
from memtend.core.checks.registry import checks_of
from memtend.core.finding import Finding
from memtend.core.layouts.project_folder import checkout_of
from memtend.core.plan import Change
from memtend.core.truth.suspect import Suspect
from memtend.core.truth.suspects import find_suspects, work_tree_of
from memtend.core.view import View


class ReviewKind(NamedTuple):
    """One heading of a review, with the way to find what goes under it."""

    title: str
    find: Callable[[CheckContext], Iterable[Finding]]
    most: int | None = None  # In one review. The rest wait for the next.
    monthly: bool = False
    sampled: bool = False  # It reads every entry, and is also right about a part of the store.
    follows: bool = False  # Any change to the store may settle its findings.
    bundles: bool = False  # Many findings of one rule are one question.
    asks_if_true: bool = False  # Of such kinds, only the first to come asks about a line.
    is_marked: bool = False  # The browser marks its lines.
    heading: str = ""  # What the screen calls it, if not by its title.


def check_context(broker: Broker) -> CheckContext:
    """Gather all that the review's checks may look at."""
    history = broker.history
    review_state = history.review_state
    last_review = review_state.ended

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

    tree = work_tree_of(broker)

    @cache
    def suspects(view: View) -> list[Suspect]:
        return find_suspects(broker, view, tree)

    @cache
    def health(view: View) -> list[Finding]:
        return list(health_findings(view, broker.passed_files))

    return CheckContext(
        broker.view,
        search=search,
        external_changes=external_changes,
        uses=history.uses(),
        last_review=last_review,
        project=checkout_of(broker.layout, broker.dirs.home),
        dirs=broker.dirs,
        passed_files=broker.passed_files,
        suspects=suspects,
        health=health,
        proposals=history.proposals,
        work_tree=tree,
        muted=review_state.muted,
        is_muted=lambda finding: review_state.is_muted(finding.key, broker.clock().date()),
    )


def topic_findings(topic: Topic, context: CheckContext) -> Iterator[Finding]:
    """Run the checks of one topic."""
    for check in checks_of(topic, context.view.layout):
        yield from check.find(context)


def _kind(topic: Topic, most: int | None = None, **how: Any) -> ReviewKind:
    return ReviewKind(topic.value, partial(topic_findings, topic), most, **how)


def _health(context: CheckContext) -> Iterable[Finding]:
    return context.health(context.view)


def _harmful(context: CheckContext) -> Iterator[Finding]:
    return (one for one in _health(context) if one.rule in _HARMFUL and one.severity != "info")


def _untidy(context: CheckContext) -> Iterator[Finding]:
    return (one for one in _health(context) if one.rule not in _HARMFUL and one.severity != "info")


# The rules of `check` by which the agent reads what it should not, or misses what it should read.
_HARMFUL = {
    *("secret", "purged-subject", "excluded-topic", "hidden-text"),
    *("over-budget", "near-budget", "conflict-marker", "unreadable"),
}

AGENT_CHANGES = _kind(Topic.AGENT_CHANGES)
INBOX = _kind(Topic.INBOX)
HEALTH = ReviewKind(Topic.HEALTH.value, _health, follows=True)
SUSPECTS = _kind(Topic.SUSPECTS, 20, sampled=True, asks_if_true=True, is_marked=True)
# The most harmful first, and tidying last. The limits keep a sitting to some minutes: 20 for
# what takes a glance, fewer for what takes thought or moves files.
WEEKLY = (
    _kind(Topic.PROPOSALS, asks_if_true=True, is_marked=True),
    SUSPECTS,
    _kind(Topic.CONFLICTS, 20, sampled=True, is_marked=True),
    _kind(Topic.GROWTH, 5),  # Before the next kind, which then leaves a full file's size alone.
    HEALTH._replace(find=_harmful, heading="Unsafe or cut off"),
    AGENT_CHANGES,
    INBOX,
    _kind(Topic.OPEN_LOOPS, 7),
    _kind(Topic.STALE, 7, monthly=True, sampled=True, asks_if_true=True),
    _kind(Topic.BUILT_IN_MEMORY, 5),
    _kind(Topic.DUPLICATES, 20, sampled=True),
    _kind(Topic.LIFECYCLE, 10),
    _kind(Topic.PROCEDURES, 5, sampled=True),
    _kind(Topic.WIKI, 5),
    HEALTH._replace(find=_untidy, bundles=True, heading="Tidying"),
)
