"""A review: a queue of Findings by kind, and what a person has decided about them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from memtend.core.broker import Broker
from memtend.core.check import Desk
from memtend.core.checks.health import health_findings
from memtend.core.distill.findings import procedure_findings
from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.review.agent_changes import change_findings
from memtend.core.review.growth import growth_findings
from memtend.core.review.inbox import inbox_findings
from memtend.core.review.lifecycle import lifecycle_findings
from memtend.core.review.stale import open_loops, stale_findings
from memtend.core.storage.review_state import NEVER, Agenda
from memtend.core.transfer.sync import sync_findings
from memtend.core.truth.duplicates import duplicate_findings
from memtend.core.view import View
from memtend.core.wiki.findings import all_conflicts, wiki_findings

SNOOZE_DAYS = 30
_LARGE, _FIRST_LOOK = 2000, 100


class Kind(NamedTuple):
    title: str
    find: Callable[[Broker, Desk], Iterable[Finding]]
    most: int | None = None  # In one review. The rest wait for the next.
    monthly: bool = False
    sampled: bool = False  # It reads every entry, and is also right about a part of the store.
    follows: bool = False  # Any change to the store may settle its findings.


def desk_of(broker: Broker) -> Desk:
    return Desk(
        broker.view,
        lambda query, limit: broker.search(query, limit, refresh=False, wait=False),
        broker.past.uses(),
        broker.past.agenda.ended,
        broker.home.user,
    )


def _changes(broker: Broker, desk: Desk) -> Iterator[Finding]:
    changes = broker.past.changes()
    yield from change_findings(desk.view, changes)
    if not desk.last_review:
        known = {change.path for change in changes}
        yield from change_findings(
            desk.view, [c for c in broker.past.last_week() if c.path not in known]
        )


def news(broker: Broker) -> int:
    """How many changes by others are yet to be seen."""
    view, agenda = broker.view, broker.past.agenda
    found = change_findings(view, broker.past.changes())
    return sum(not agenda.is_muted(finding.key, view.today) for finding in found)


def _ailments(broker: Broker, desk: Desk) -> Iterator[Finding]:
    return (finding for finding in health_findings(desk.view) if finding.severity != "info")


INBOX = Kind("Inbox", lambda _, desk: inbox_findings(desk))
HEALTH = Kind("Health", lambda _, desk: health_findings(desk.view), follows=True)
WEEKLY = (
    Kind("What the agents did", _changes),
    INBOX,
    Kind("Built-in memory", lambda broker, desk: sync_findings(desk.view, broker.home), 5),
    Kind("Conflicts", lambda _, desk: all_conflicts(desk), 20, sampled=True),
    Kind("Duplicates", lambda _, desk: duplicate_findings(desk), 20, sampled=True),
    Kind("Open loops", lambda _, desk: open_loops(desk.view), 7),
    Kind("Stale facts", lambda _, desk: stale_findings(desk), 7, monthly=True, sampled=True),
    Kind("Lifecycle", lambda _, desk: lifecycle_findings(desk), 10),
    Kind("Procedures", lambda _, desk: procedure_findings(desk), 5, sampled=True),
    Kind("Wiki", lambda _, desk: wiki_findings(desk), 5),
    Kind("Growth", lambda _, desk: growth_findings(desk), 5, monthly=True),
    Kind("Health", _ailments, follows=True),
)


class Item(NamedTuple):
    kind: Kind
    finding: Finding


class Review:
    """Only the weekly review remembers its progress, and heeds what was snoozed or muted."""

    def __init__(self, broker: Broker, kinds: Sequence[Kind] = WEEKLY) -> None:
        self._broker, self.kinds, self.weekly = broker, kinds, kinds is WEEKLY
        self._agenda = broker.past.agenda if self.weekly else Agenda()
        self._today = broker.view.today
        self.skipped = set(self._agenda.skipped)
        self.settled = Counter(self._agenda.settled)

    def items(self, only: Kind | None = None) -> Iterator[Item]:
        """Kind by kind, each as soon as it is found."""
        desk, agenda = desk_of(self._broker), self._agenda
        kinds = [only] if only else self.kinds
        kinds = [kind for kind in kinds if not kind.monthly or agenda.is_monthly(self._today)]
        counts, keys = self.settled.copy(), set[tuple[str, int | None]]()
        for kind, at in _rounds(kinds, desk):
            found = (one for one in kind.find(self._broker, at) if (one.key, one.line) not in keys)
            wanted = (one for one in found if not agenda.is_muted(one.key, self._today))
            try:
                for finding in islice(wanted, kind.most and max(kind.most - counts[kind.title], 0)):
                    counts[kind.title] += 1
                    keys.add((finding.key, finding.line))
                    yield Item(kind, finding)
            except MemtendError as error:  # A file went meanwhile. The other kinds go on.
                yield Item(kind, Finding("unfinished", "warning", "", None, str(error)))

    def skip(self, item: Item) -> None:
        self.skipped.add(item.finding.key)
        self._save()

    def settle(self, items: Sequence[Item], *, mute: bool = False, snooze: bool = False) -> None:
        keys = [item.finding.key for item in items]
        self.settled.update(item.kind.title for item in items)
        self.skipped.difference_update(keys)
        until = NEVER if mute else str(self._today + timedelta(SNOOZE_DAYS)) if snooze else ""
        self._save(dict.fromkeys(keys if until else (), until))

    def reopen(self, item: Item) -> None:
        if item.finding.key in self.skipped:
            self.skipped.discard(item.finding.key)
        else:
            self.settled[item.kind.title] -= 1
        self._save({item.finding.key: ""})

    def end(self) -> None:
        """What was seen becomes the baseline. Changes that were not decided stay news."""
        if not self.weekly:
            return
        broker, today = self._broker, str(self._today)
        broker.refresh()
        found = list(change_findings(broker.view, broker.past.changes()))
        kept = {one.key for one in found if self._agenda.muted.get(one.key) == NEVER}
        unseen = {
            one.path: one.change.before for one in found if one.change and one.key not in kept
        }
        broker.past.snapshot(unseen)
        broker.past.note(
            lambda old: Agenda(
                ended=today,
                monthly=today if old.is_monthly(self._today) else old.monthly,
                muted={k: day for k, day in old.muted.items() if day > today and k not in kept},
                uses=old.uses,
            )
        )

    def _save(self, muted: dict[str, str] | None = None) -> None:
        def saved(old: Agenda) -> Agenda:
            self._agenda = old._replace(
                muted=old.muted | (muted or {}),
                skipped=tuple(sorted(self.skipped)),
                settled=dict(+self.settled),
            )
            return self._agenda

        if self.weekly:
            self._broker.past.note(saved)
        else:
            saved(self._agenda)


def _rounds(kinds: Sequence[Kind], desk: Desk) -> Iterator[tuple[Kind, Desk]]:
    """Reading a large store takes seconds, so its newest and oldest entries get a look first."""
    cards = sorted(desk.view.cards.values(), key=lambda card: card.updated)
    if len(cards) > _LARGE:
        rest = (card.path for card in cards[_FIRST_LOOK:-_FIRST_LOOK] if card.role == "entry")
        part = desk._replace(view=desk.view.without(rest))
        yield from ((kind, part if kind.sampled else desk) for kind in kinds if not kind.follows)
        kinds = [kind for kind in kinds if kind.sampled or kind.follows]
    yield from ((kind, desk) for kind in kinds)


def is_moot(view: View, finding: Finding) -> bool:
    """Whether what it was about has gone since it was found."""
    for path, fact, _ in finding.evidence:
        card = view.card(path)
        if card is None or (card.role == "pointer" and len(finding.evidence) > 1):
            return True
        facts = (one for doc in view.documents([path]) for one in doc.facts)
        if fact and not any(one.identity == fact.identity for one in facts):
            return True
    return False
