"""A review: a queue of Findings by kind, and what a person has decided about them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from memtend.core.actions.corrections import still_says
from memtend.core.broker import Broker
from memtend.core.check import CheckContext
from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.review.agent_changes import change_findings
from memtend.core.review.bundles import bundled, within_budget
from memtend.core.review.kinds import WEEKLY, ReviewKind, check_context
from memtend.core.storage.review_state import NEVER, ReviewState
from memtend.core.view import View

SNOOZE_DAYS = 30
_LARGE, _FIRST_LOOK = 2000, 100


def unseen_changes(broker: Broker) -> set[str]:
    """The files whose changes by others are yet to be seen."""
    view, review_state = broker.view, broker.history.review_state
    found = change_findings(view, broker.history.changes(), review_state.ended)
    return {one.path for one in found if not review_state.is_muted(one.key, view.today)}


class Item(NamedTuple):
    kind: ReviewKind
    finding: Finding


class Review:
    """One review in progress.

    Only the weekly review remembers its progress, and leaves out what was snoozed or muted.
    """

    def __init__(self, broker: Broker, kinds: Sequence[ReviewKind] = WEEKLY) -> None:
        self._broker, self.kinds, self.weekly = broker, kinds, kinds is WEEKLY
        self._review_state = broker.history.review_state if self.weekly else ReviewState()
        self._today = broker.view.today
        self.skipped = set(self._review_state.skipped)
        self.settled = Counter(self._review_state.settled)
        self._asked: dict[tuple[str, int | None], ReviewKind] = {}  # Whether a line is true.
        self._full: set[str] = set()  # The files in which it has offered to make room.
        self._is_prepared = False

    def items(
        self, only: ReviewKind | None = None, *, everything: bool = False, soon: bool = False
    ) -> Iterator[Item]:
        """Kind by kind, each as soon as it is found.

        `everything` lifts the limits of one sitting. With `soon`, a large store gives some items
        early, at the cost of their order.
        """
        if not self._is_prepared:
            self._is_prepared = True
            self._broker.update_ages()
            self._broker.include_instructions()
        context, is_monthly = (
            check_context(self._broker),
            self._review_state.is_monthly(self._today),
        )
        kinds = [only] if only else self.kinds
        kinds = [kind for kind in kinds if everything or is_monthly or not kind.monthly]
        counts, keys = self.settled.copy(), set[tuple[str, int | None]]()
        for kind, kind_context in _rounds(kinds, context, soon):
            room = max(kind.most - counts[kind.title], 0) if kind.most and not everything else None
            try:
                found = self._findings(kind, kind_context)
                for finding in islice((f for f in found if (f.key, f.line) not in keys), room):
                    counts[kind.title] += 1
                    keys.add((finding.key, finding.line))
                    yield Item(kind, finding)
            except MemtendError as error:  # A file went meanwhile. The other kinds go on.
                yield Item(kind, Finding("unfinished", "warning", "", None, str(error)))

    def _findings(self, kind: ReviewKind, context: CheckContext) -> Iterator[Finding]:
        found = filter(self._is_wanted, kind.find(context))
        if kind.bundles:
            found = filter(self._is_wanted, bundled(found))
        for finding in within_budget(context.view, found):
            if finding.rule == "full":
                self._full.add(finding.path)
            elif finding.rule in ("over-budget", "near-budget") and finding.path in self._full:
                continue
            if kind.asks_if_true:
                if self._asked.get((finding.path, finding.line), kind) is not kind:
                    continue
                for place in (*finding.evidence[:1], *finding.also):
                    first = place.line or finding.line or 0
                    lines = range(first, first + place.quote.strip().count("\n") + 1)
                    self._asked |= {(place.path, line): kind for line in lines}
            yield finding

    def _is_wanted(self, finding: Finding) -> bool:
        return not self._review_state.is_muted(finding.key, self._today)

    def skip(self, item: Item) -> None:
        self.skipped.add(item.finding.key)
        self._save()

    def settle(self, items: Sequence[Item], *, mute: bool = False, snooze: bool = False) -> None:
        keys = [item.finding.key for item in items]
        self.settled.update(item.kind.title for item in items)
        self.skipped.difference_update(keys)
        muted, snoozed_until = {}, str(self._today + timedelta(SNOOZE_DAYS))
        if mute:
            muted = dict.fromkeys(keys, NEVER)
        elif snooze:
            muted = dict.fromkeys(keys, snoozed_until)
        self._save(muted)
        self._mute_for_every_session(items, snoozed_until if snooze else NEVER)

    def reopen(self, item: Item) -> None:
        if item.finding.key in self.skipped:
            self.skipped.discard(item.finding.key)
        else:
            self.settled[item.kind.title] -= 1
        self._save({item.finding.key: ""})
        self._mute_for_every_session([item], "")

    def _mute_for_every_session(self, items: Sequence[Item], until: str) -> None:
        """Store what settling leaves no trace of in the files, such as that a note is sorted."""
        muted = {key: until for item in items for key in item.finding.mutes}
        if muted:
            self._broker.history.update_review_state(
                lambda old: old._replace(muted=old.muted | muted)
            )
            self._review_state = self._review_state._replace(muted=self._review_state.muted | muted)

    def end(self) -> None:
        """End the review: what was seen becomes the baseline, and undecided changes stay unseen."""
        if not self.weekly:
            return
        broker, today = self._broker, str(self._today)
        broker.refresh()
        found = list(
            change_findings(broker.view, broker.history.changes(), self._review_state.ended)
        )
        kept = {one.key for one in found if self._review_state.muted.get(one.key) == NEVER}
        unseen = {
            one.path: one.change.before for one in found if one.change and one.key not in kept
        }
        broker.history.snapshot(unseen)
        broker.history.update_review_state(
            lambda old: ReviewState(
                ended=today,
                monthly=today if old.is_monthly(self._today) else old.monthly,
                muted={k: day for k, day in old.muted.items() if day > today and k not in kept},
                uses=old.uses,
            )
        )

    def _save(self, muted: dict[str, str] | None = None) -> None:
        def saved(old: ReviewState) -> ReviewState:
            self._review_state = old._replace(
                muted=old.muted | (muted or {}),
                skipped=tuple(sorted(self.skipped)),
                settled=dict(+self.settled),
            )
            return self._review_state

        if self.weekly:
            self._broker.history.update_review_state(saved)
        else:
            saved(self._review_state)


def _rounds(
    kinds: Sequence[ReviewKind], context: CheckContext, soon: bool
) -> Iterator[tuple[ReviewKind, CheckContext]]:
    """Yield each kind of review with the context to run it in.

    Reading a large store takes seconds, so its newest and oldest entries are checked first.
    """
    cards = sorted(context.view.cards.values(), key=lambda card: card.updated)
    if soon and len(cards) > _LARGE:
        rest = (card.path for card in cards[_FIRST_LOOK:-_FIRST_LOOK] if card.role == "entry")
        part = context._replace(view=context.view.without(rest))
        yield from ((kind, part if kind.sampled else context) for kind in kinds if not kind.follows)
        kinds = [kind for kind in kinds if kind.sampled or kind.follows]
    yield from ((kind, context) for kind in kinds)


def is_obsolete(view: View, finding: Finding) -> bool:
    """Whether what it was about has gone since it was found."""
    for path, fact, _, quote, _ in finding.evidence:
        card = view.card(path)
        if card is None or (card.role == "pointer" and len(finding.evidence) > 1):
            return True
        if not (fact or quote):
            continue
        doc = view.optional_document(path)
        if doc is None or (quote and not still_says(doc, quote)):
            return True
        if fact and not any(one.identity == fact.identity for one in doc.facts):
            return True
    return False
