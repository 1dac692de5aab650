"""A review: a queue of Findings by kind, and what a person has decided about them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from memtend.core.broker import Broker
from memtend.core.check import CheckContext
from memtend.core.check_context import check_context
from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.review.agent_changes import change_findings
from memtend.core.review.bundles import within_budget
from memtend.core.review.kinds import FINISHED, WEEKLY, ReviewKind
from memtend.core.rules import FINISHED as FINISHED_RULE
from memtend.core.rules import PROPOSAL
from memtend.core.storage.review_state import NEVER, ReviewState
from memtend.core.text.ref import at_place, locate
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
        self._finished: set[str] = set()  # The entries that it asks about as a whole.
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
        context = check_context(self._broker)
        is_monthly = self._review_state.is_monthly(self._today)
        kinds = [only] if only else self.kinds
        kinds = [kind for kind in kinds if everything or is_monthly or not kind.monthly]
        counts, given = self.settled.copy(), set[tuple[str, int | None]]()
        for kind, kind_context in _rounds(kinds, context, soon):
            room = max(kind.most - counts[kind.title], 0) if kind.most and not everything else None
            try:
                for finding in islice(self._findings(kind, kind_context, given), room):
                    counts[kind.title] += 1
                    given.update((one.key, one.line) for one in finding.members or [finding])
                    yield Item(kind, finding)
            except MemtendError as error:  # A file went meanwhile. The other kinds go on.
                yield Item(kind, Finding("unfinished", at_place(""), str(error), "warning"))

    def _findings(
        self, kind: ReviewKind, context: CheckContext, given: set[tuple[str, int | None]]
    ) -> Iterator[Finding]:
        found: Iterable[Finding] = (
            finding
            for finding in kind.find(context)
            if self._is_wanted(finding)
            and (finding.key, finding.line) not in given
            and self._is_first_to_ask(kind, finding)
        )
        if kind is FINISHED:  # All of them, also those that wait for another sitting.
            found = list(found)
            self._finished.update(finding.path for finding in found)
        if kind.gather:
            found = filter(self._is_wanted, kind.gather(context.view, found))
        return within_budget(context.view, found)

    def _is_first_to_ask(self, kind: ReviewKind, finding: Finding) -> bool:
        """One kind alone asks whether a line is true, or about the size of a file."""
        if finding.path in self._finished and (kind.asks_if_true or kind.compares_lines):
            return finding.rule == PROPOSAL
        if finding.rule == FINISHED_RULE and (finding.path, None) in self._asked:
            return False  # The agent has proposed what becomes of it.
        if finding.rule == "full":
            self._full.add(finding.path)
        elif finding.rule in ("over-budget", "near-budget") and finding.path in self._full:
            return False
        if not kind.asks_if_true:
            return True
        if self._asked.get((finding.path, finding.line), kind).title != kind.title:
            return False
        for ref in finding.refs:
            if ref.kind == "entry":
                self._asked[ref.path, None] = kind
            first = ref.line or 0
            for line in range(first, first + ref.words.strip().count("\n") + 1):
                self._asked[ref.path, line] = kind
        return True

    def _is_wanted(self, finding: Finding) -> bool:
        return not self._review_state.is_muted(finding.key, self._today)

    def skip(self, item: Item) -> None:
        self.skipped.add(item.finding.key)
        self._save()

    def settle(
        self,
        items: Sequence[Item],
        *,
        mute: bool = False,
        snooze: bool = False,
        dismissed: Sequence[str] = (),
    ) -> None:
        """`dismissed` are the keys of some members, to mute in place of the items themselves."""
        self.settled.update(item.kind.title for item in items)
        self.skipped.difference_update(item.finding.key for item in items)
        until = str(self._today + timedelta(SNOOZE_DAYS)) if snooze else NEVER
        keys = list(dismissed)
        if (mute or snooze) and not dismissed:
            keys = [key for item in items for key in _keys_of(item.finding)]
        self._save(dict.fromkeys(keys, until))
        self._mute_for_every_session(items, until, rejects=mute)

    def reopen(self, item: Item) -> None:
        if item.finding.key in self.skipped:
            self.skipped.discard(item.finding.key)
        else:
            self.settled[item.kind.title] -= 1
        self._save(dict.fromkeys(_keys_of(item.finding), ""))
        self._mute_for_every_session([item], "", rejects=True)

    def _mute_for_every_session(self, items: Sequence[Item], until: str, *, rejects: bool) -> None:
        """Store what no file shows: that a note is sorted, or that a proposal is rejected."""
        muted = {key: until for item in items for key in item.finding.mutes}
        if rejects:
            muted |= {one.key: until for _, one in items if one.rule == PROPOSAL}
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


def _keys_of(finding: Finding) -> list[str]:
    return [finding.key, *(member.key for member in finding.members)]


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
    """Whether what it was about has changed or gone since it was found."""
    for ref in (ref for ref in finding.refs if ref.kind != "place"):
        card = view.card(ref.path)
        if card is None or (card.role == "pointer" and len(finding.refs) > 1):
            return True
        doc = view.optional_document(ref.path) if ref.is_statement else None
        if ref.is_statement and (doc is None or locate(doc, ref) is None):
            return True
    return False
