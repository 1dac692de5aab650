"""A review: a queue of Findings by kind, and what a person has decided about them."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import islice
from typing import NamedTuple

from memtend.core import rules
from memtend.core.broker import Broker
from memtend.core.check import CheckContext
from memtend.core.check_context import check_context
from memtend.core.checks.health import MOST_TO_CHECK
from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.review.agent_changes import change_findings
from memtend.core.review.bundles import as_one_question, within_budget
from memtend.core.review.kinds import (
    AGENT_CHANGES,
    CAME_BACK,
    CUT,
    FINISHED,
    SECRETS,
    TIDYING,
    WEEKLY,
    ReviewKind,
)
from memtend.core.storage.review_state import NEVER, ReviewState
from memtend.core.text.document import Document
from memtend.core.text.ref import at_place, locate
from memtend.core.view import View

SNOOZE_DAYS = 30
_FIRST_LOOK = 100


def unseen_changes(broker: Broker) -> set[str]:
    """The files whose changes by others are yet to be seen."""
    view, review_state = broker.view, broker.history.review_state
    found = change_findings(view, broker.history.changes(), review_state.ended)
    return {one.path for one in found if not review_state.is_muted(one.key, view.today)}


class Question(NamedTuple):
    kind: ReviewKind
    finding: Finding
    review: "Review"
    sources: tuple[Document, ...] = ()  # Those of its files that hold a secret, to mask it by.

    @property
    def identity(self) -> tuple["Review", str]:
        return self.review, self.finding.key

    @property
    def is_skipped(self) -> bool:
        return bool(self.review.skipped) and self.finding.key in self.review.skipped

    @property
    def is_shared(self) -> bool:
        """Whether it is about an instruction file, which other stores may load too."""
        return os.path.isabs(self.finding.path) and not self.finding.members

    def is_beside(self, other: "Question") -> bool:
        """Whether the two are of one kind, in one store."""
        return self.review is other.review and self.kind == other.kind


class Review:
    """One review in progress.

    Only the weekly review remembers its progress, and leaves out what was snoozed or muted.
    """

    def __init__(
        self, broker: Broker, kinds: Sequence[ReviewKind] = WEEKLY, *, with_git: bool = True
    ) -> None:
        self.broker, self.kinds, self.weekly = broker, kinds, AGENT_CHANGES in kinds
        self.has_more = False  # Some kind has more than one sitting takes.
        self.tidies_one_by_one = False
        self._with_git = with_git
        self._review_state = broker.history.review_state if self.weekly else ReviewState()
        self._today = broker.view.today
        self.skipped = set(self._review_state.skipped)
        self.settled = Counter(self._review_state.settled)
        self._asked: dict[tuple[str, int | None], ReviewKind] = {}  # Whether a line is true.
        self._full: set[str] = set()  # The files in which it has offered to make room.
        self._finished: set[str] = set()  # The entries that it asks about as a whole.
        self._is_prepared = self._has_ages = False
        self._context: CheckContext | None = None
        self._found_in_context: set[ReviewKind] = set()

    def items(
        self, only: ReviewKind | None = None, *, everything: bool = False, soon: bool = False
    ) -> Iterator[Question]:
        """Kind by kind, each as soon as it is found.

        `everything` lifts the limits of one sitting. With `soon`, a large store gives some items
        early, at the cost of their order.
        """
        if not self._is_prepared:
            self._is_prepared = True
            self.broker.include_instructions()
        if self._with_git and not self._has_ages and only not in (SECRETS, CAME_BACK, *CUT):
            self._has_ages = True
            self.broker.update_ages()
        context = self._context_for(only)
        if only is None:  # What one kind kept from another may have been settled since.
            self._asked, self._full, self._finished = {}, set(), set()
        is_monthly = self._review_state.is_monthly(self._today)
        kinds = [only] if only else self.kinds
        kinds = [kind for kind in kinds if everything or is_monthly or not kind.monthly]
        counts, given = self.settled.copy(), set[tuple[str, int | None]]()
        for kind, kind_context in _rounds(kinds, context, soon):
            room = max(kind.most - counts[kind.name], 0) if kind.most and not everything else None
            try:
                found = self._findings(kind, kind_context, given, everything)
                for finding in islice(found, room):
                    counts[kind.name] += 1
                    given.update((one.key, one.line) for one in finding.members or [finding])
                    yield Question(kind, finding, self, _with_secrets(context.view, finding))
                self.has_more = self.has_more or next(found, None) is not None
            except MemtendError as error:  # A file went meanwhile. The other kinds go on.
                yield Question(
                    kind, Finding("unfinished", at_place(""), str(error), "warning"), self
                )

    def _context_for(self, kind: ReviewKind | None) -> CheckContext:
        """Kinds share what they read, until the store changes or one is asked for again."""
        context, is_again = self._context, kind is None or kind in self._found_in_context
        if context is None or is_again or not self.broker.view.is_like(context.view.state):
            context = check_context(self.broker, with_git=self._with_git)
            self._context, self._found_in_context = context, set()
        self._found_in_context.update([kind] if kind else self.kinds)
        return context

    def _findings(
        self,
        kind: ReviewKind,
        context: CheckContext,
        given: set[tuple[str, int | None]],
        everything: bool,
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
        if kind is TIDYING and not (everything or self.tidies_one_by_one):
            found = as_one_question(context.view, found)
        return within_budget(context.view, found)

    def _is_first_to_ask(self, kind: ReviewKind, finding: Finding) -> bool:
        """One kind alone asks whether a line is true, or about the size of a file."""
        is_about_lines = kind.asks_if_true or (
            kind.compares_lines and rules.rule_of(finding.rule).is_pair
        )
        if finding.path in self._finished and is_about_lines:
            return finding.rule in (rules.PROPOSAL, rules.CAME_BACK)
        if finding.rule == rules.FINISHED and (finding.path, None) in self._asked:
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

    def skip(self, item: Question) -> None:
        self.skipped.add(item.finding.key)
        self._save()

    def settle(
        self,
        items: Sequence[Question],
        *,
        mute: bool = False,
        snooze: bool = False,
        dismissed: Sequence[str] = (),
    ) -> None:
        """`dismissed` are the keys of some members, to mute in place of the items themselves."""
        self.settled.update(item.kind.name for item in items)
        self.skipped.difference_update(item.finding.key for item in items)
        until = str(self._today + timedelta(SNOOZE_DAYS)) if snooze else NEVER
        keys = list(dismissed)
        if (mute or snooze) and not dismissed:
            keys = [key for item in items for key in _keys_of(item.finding)]
        self._save(dict.fromkeys(keys, until))
        self._mute_for_every_session(items, until, rejects=mute)

    def mute(self, finding: Finding) -> None:
        """Do not ask what has been settled with another store, about a file that both load."""
        self._save(dict.fromkeys(_keys_of(finding), NEVER))

    def reopen(self, item: Question) -> None:
        if item.finding.key in self.skipped:
            self.skipped.discard(item.finding.key)
        else:
            self.settled[item.kind.name] -= 1
        self._save(dict.fromkeys(_keys_of(item.finding), ""))
        self._mute_for_every_session([item], "", rejects=True)

    def _mute_for_every_session(
        self, items: Sequence[Question], until: str, *, rejects: bool
    ) -> None:
        """Store what no file shows: that a note is sorted, or that a proposal is rejected."""
        muted = {key: until for item in items for key in item.finding.mutes}
        if rejects:
            muted |= {i.finding.key: until for i in items if i.finding.rule == rules.PROPOSAL}
        if muted:
            self.broker.history.update_review_state(
                lambda old: old._replace(muted=old.muted | muted)
            )
            self._review_state = self._review_state._replace(muted=self._review_state.muted | muted)

    def end(self) -> None:
        """End the review: what was seen becomes the baseline, and undecided changes stay unseen."""
        if not self.weekly:
            return
        broker, today = self.broker, str(self._today)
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
            self.broker.history.update_review_state(saved)
        else:
            saved(self._review_state)


def _with_secrets(view: View, finding: Finding) -> tuple[Document, ...]:
    paths = {ref.path for one in (finding, *finding.members) for ref in one.refs}
    return tuple(doc for doc in view.documents(paths) if doc.secrets)


def _keys_of(finding: Finding) -> list[str]:
    return [finding.key, *(key for member in finding.members for key in _keys_of(member))]


def _rounds(
    kinds: Sequence[ReviewKind], context: CheckContext, soon: bool
) -> Iterator[tuple[ReviewKind, CheckContext]]:
    """Yield each kind of review with the context to run it in.

    Reading a large store takes seconds, so its newest and oldest entries are checked first.
    """
    cards = sorted(context.view.cards.values(), key=lambda card: card.updated)
    if soon and len(cards) > MOST_TO_CHECK:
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


def weekly_questions(broker: Broker) -> list[Question] | None:
    """The weekly review's queue. None if the store is too large to find it in passing."""
    return None if len(broker.view.cards) > MOST_TO_CHECK else list(Review(broker).items())
