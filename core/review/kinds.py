"""The parts of a review: which checks each runs, in what order, and how much of each is asked."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from memtend.core.check import CheckContext, Topic
from memtend.core.checks.health import health_findings
from memtend.core.finding import Finding
from memtend.core.review.bundles import bundled
from memtend.core.review.diary_notes import EVER
from memtend.core.review.registry import REVIEW_CHECKS
from memtend.core.review.stale import as_one_sheet
from memtend.core.rules import Harm, rule_of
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

    @property
    def name(self) -> str:
        return self.heading or self.title


def topic_findings(topic: Topic, context: CheckContext) -> Iterator[Finding]:
    """Run the checks of one topic."""
    for check in (*REVIEW_CHECKS, *context.view.layout.checks):
        if check.topic == topic:
            yield from check.find(context)


def _kind(topic: Topic, most: int | None = None, **how: Any) -> ReviewKind:
    return ReviewKind(topic.value, partial(topic_findings, topic), most, **how)


def _health(context: CheckContext) -> list[Finding]:
    known = {} if context.health is None else context.health
    if context.view not in known:
        known[context.view] = list(health_findings(context.view, context.passed_files))
    return known[context.view]


def _harm_of(finding: Finding) -> Harm:
    harm = rule_of(finding.rule).harm
    is_only_long = finding.rule == "over-budget" and finding.severity != "error"
    return "untidy" if is_only_long else harm


def _faults(harm: Harm, context: CheckContext) -> Iterator[Finding]:
    return (one for one in _health(context) if one.severity != "info" and _harm_of(one) == harm)


def _growth(context: CheckContext, *, is_cut: bool) -> Iterator[Finding]:
    found = topic_findings(Topic.GROWTH, context)
    return (one for one in found if (one.severity == "error") == is_cut)


def _untidy(context: CheckContext) -> Iterator[Finding]:
    yield from topic_findings(Topic.REPEATS, context)
    yield from _faults("untidy", context)


def _by_pair_or_rule(view: View, findings: Iterable[Finding]) -> Iterator[Finding]:
    found = list(findings)
    yield from by_pair_of_files(view, [one for one in found if rule_of(one.rule).is_pair])
    yield from bundled(view, [one for one in found if not rule_of(one.rule).is_pair])


_CUT = "Cut off or never loaded"
HEALTH = ReviewKind(Topic.HEALTH.value, _health, follows=True)
SECRETS = HEALTH._replace(find=partial(_faults, "secret"), heading="Secrets")
CAME_BACK = _kind(Topic.CAME_BACK, asks_if_true=True, is_marked=True)
# The first offers to make room. The second then leaves that file's size alone.
CUT = (
    ReviewKind(Topic.GROWTH.value, partial(_growth, is_cut=True), heading=_CUT),
    HEALTH._replace(find=partial(_faults, "cut"), heading=_CUT),
)
PROPOSALS = _kind(Topic.PROPOSALS, asks_if_true=True, is_marked=True)
AGENT_CHANGES = _kind(Topic.AGENT_CHANGES)
INBOX = _kind(Topic.INBOX)
BACKLOG = INBOX._replace(find=lambda context: INBOX.find(context._replace(last_review=EVER)))
FINISHED = _kind(Topic.FINISHED, 10, sampled=True)
SUSPECTS = _kind(
    Topic.SUSPECTS, 20, gather=by_entry, sampled=True, asks_if_true=True, is_marked=True
)
TIDYING = ReviewKind(
    Topic.REPEATS.value, _untidy, follows=True, gather=_by_pair_or_rule, compares_lines=True
)
# In order of harm. The limits keep a sitting to some minutes: 20 for what takes a glance, fewer
# for what takes thought or moves files.
WEEKLY = (
    SECRETS,
    CAME_BACK,
    *CUT,
    PROPOSALS,
    AGENT_CHANGES,
    INBOX,
    HEALTH._replace(find=partial(_faults, "unsafe"), heading="Hidden or unreadable"),
    FINISHED,  # Before the kinds that would ask about its lines.
    SUSPECTS,
    _kind(Topic.CONFLICTS, 20, sampled=True, compares_lines=True, is_marked=True),
    ReviewKind(Topic.GROWTH.value, partial(_growth, is_cut=False), 5),
    _kind(Topic.OPEN_LOOPS, 7),
    _kind(Topic.STALE, gather=as_one_sheet, monthly=True, asks_if_true=True),
    _kind(Topic.BUILT_IN_MEMORY, 5),
    _kind(Topic.DUPLICATES, 20, sampled=True),
    _kind(Topic.LIFECYCLE, 10),
    _kind(Topic.PROCEDURES, 5, sampled=True),
    _kind(Topic.WIKI, 5),
    TIDYING,
)
