"""The parts of a review: which checks each runs, in what order, and how much of each is asked."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from memtend.core.check import CheckContext, Topic
from memtend.core.checks.health import health_findings
from memtend.core.finding import Finding
from memtend.core.review.bundles import bundled
from memtend.core.review.diary_notes import EVER
from memtend.core.review.registry import REVIEW_CHECKS
from memtend.core.review.stale import as_one_sheet
from memtend.core.rules import Harm, rule_of
from memtend.core.storage.passed_files import PassedFiles
from memtend.core.truth.doubts import by_entry
from memtend.core.truth.repeats import by_pair_of_files
from memtend.core.view import View

Gather = Callable[[View, Iterable[Finding]], Iterable[Finding]]


class ReviewKind(NamedTuple):
    """One heading of a review, with the way to find what goes under it."""

    title: str
    find: Callable[[CheckContext], Iterable[Finding]]
    most: int | None = None  # In one review. The rest wait for the next.
    monthly: bool = False
    sampled: bool = False  # It reads every entry, and is also right about a part of the store.
    follows: bool = False  # Any change to the store may settle its findings.
    gather: Gather | None = None  # Makes one question of several findings.
    asks_if_true: bool = False  # Of such kinds, only the first to come asks about a line.
    compares_lines: bool = False
    is_marked: bool = False  # The browser marks its lines.
    heading: str = ""  # What the screen calls it, if not by its title.


def topic_findings(topic: Topic, context: CheckContext) -> Iterator[Finding]:
    """Run the checks of one topic."""
    for check in (*REVIEW_CHECKS, *context.view.layout.checks):
        if check.topic == topic:
            yield from check.find(context)


def _kind(topic: Topic, most: int | None = None, **how: Any) -> ReviewKind:
    return ReviewKind(topic.value, partial(topic_findings, topic), most, **how)


def _health(context: CheckContext) -> list[Finding]:
    return _health_of(context.view, context.passed_files)


@lru_cache(maxsize=1)  # Two kinds of one review share it.
def _health_of(view: View, passed: PassedFiles | None) -> list[Finding]:
    return list(health_findings(view, passed))


def _faults(harm: Harm, context: CheckContext) -> Iterator[Finding]:
    for finding in _health(context):
        if finding.severity != "info" and rule_of(finding.rule).harm == harm:
            yield finding


PROPOSALS = _kind(Topic.PROPOSALS, asks_if_true=True, is_marked=True)
AGENT_CHANGES = _kind(Topic.AGENT_CHANGES)
INBOX = _kind(Topic.INBOX)
BACKLOG = INBOX._replace(find=lambda context: INBOX.find(context._replace(last_review=EVER)))
HEALTH = ReviewKind(Topic.HEALTH.value, _health, follows=True)
FINISHED = _kind(Topic.FINISHED, 10, sampled=True)
SUSPECTS = _kind(
    Topic.SUSPECTS, 20, gather=by_entry, sampled=True, asks_if_true=True, is_marked=True
)
# The most harmful first, and tidying last. The limits keep a sitting to some minutes: 20 for
# what takes a glance, fewer for what takes thought or moves files.
WEEKLY = (
    PROPOSALS,
    FINISHED,  # Before the kinds that would ask about its lines.
    SUSPECTS,
    _kind(Topic.CONFLICTS, 20, sampled=True, compares_lines=True, is_marked=True),
    _kind(Topic.GROWTH, 5),  # Before the next kind, which then leaves a full file's size alone.
    HEALTH._replace(find=partial(_faults, "unsafe"), heading="Unsafe or cut off"),
    AGENT_CHANGES,
    INBOX,
    _kind(Topic.OPEN_LOOPS, 7),
    _kind(Topic.STALE, gather=as_one_sheet, monthly=True, asks_if_true=True),
    _kind(Topic.BUILT_IN_MEMORY, 5),
    _kind(Topic.DUPLICATES, 20, sampled=True),
    _kind(Topic.LIFECYCLE, 10),
    _kind(Topic.PROCEDURES, 5, sampled=True),
    _kind(Topic.WIKI, 5),
    _kind(Topic.REPEATS, 10, gather=by_pair_of_files, compares_lines=True),
    HEALTH._replace(find=partial(_faults, "untidy"), gather=bundled, heading="Tidying"),
)
