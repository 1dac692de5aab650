"""A store's past, as the Broker offers it: snapshots, others' changes, and the review's agenda."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime

from memtend.core.errors import Ambiguous, MemtendError, NotFound, cause
from memtend.core.plan import Change
from memtend.core.storage import external_changes
from memtend.core.storage.ages import LineAges
from memtend.core.storage.audit_record import AuditRecord, read_audit_record
from memtend.core.storage.catalog import Catalog
from memtend.core.storage.journal import Journal
from memtend.core.storage.last_week import LastWeek, find_last_week
from memtend.core.storage.own_changes import OwnChanges
from memtend.core.storage.proposals import Proposal, Proposals
from memtend.core.storage.review_state import ReviewState, file_key, read_review_state
from memtend.core.storage.snapshots import Snapshot
from memtend.core.text.card import Card
from memtend.core.text.document import Document
from memtend.core.text.names import name_key, same_name


class History:
    def __init__(
        self,
        journal: Journal,
        catalog: Catalog,
        clock: Callable[[], datetime],
        recover: Callable[[], None],
        instructions: Callable[[], dict[str, Card]],
    ) -> None:
        self._instructions = instructions
        self.watched = ""  # The project of those instruction files, once they are included.
        self._journal, self._catalog, self._clock, self._recover = journal, catalog, clock, recover
        self._review_state = journal.state / "review.json"
        self._audit_record = journal.state / "checked.json"
        self._snapshot_for = "", set[str]()  # The day, and the instruction files.

    def snapshot(self, unseen: Mapping[str, bytes | None] | None = None) -> Snapshot:
        """With `unseen`, it ends a review: all but those versions count as seen."""
        with self._writing("A snapshot"):
            self._catalog.sweep()  # Under the lock, or a purge could slip in between.
            time = self._clock().isoformat(timespec="seconds")
            return self._journal.snapshots.take(self._all_cards(), time, unseen, self.watched)

    def snapshot_daily(self) -> None:
        today = str(self._clock().date())
        watched = {path for path, card in self._instructions().items() if card.digest}
        if self._snapshot_for != (today, watched):
            self._snapshot_for, latest = (today, watched), self._journal.snapshots.latest()
            was_empty = latest and not latest.files and self._catalog.cards  # As before `init`.
            is_fresh = latest and latest.time[:10] == today and watched <= latest.files.keys()
            is_fresh = is_fresh and latest and self.watched in ("", latest.watched)
            if not is_fresh or was_empty:
                self.snapshot()

    def settle_own_changes(self) -> None:
        """Move the baseline past the user's operations, with the lock held.

        A purge drops some of those from the journal, and what they did would then pass for an
        agent's work. Others' changes stay unseen.
        """
        baseline = self._journal.snapshots.baseline()
        if baseline and baseline.operation < self._journal.next_id() - 1:
            self._catalog.sweep()
            unseen = {change.path: change.before for change in self.changes()}
            time = self._clock().isoformat(timespec="seconds")
            self._journal.snapshots.take(self._all_cards(), time, unseen, self.watched)

    def own_changes(self) -> OwnChanges:
        return OwnChanges(self._journal)

    def line_ages(self) -> LineAges:
        return LineAges(self._journal, self._catalog.cards.get)

    @property
    def has_baseline(self) -> bool:
        return self._journal.snapshots.baseline() is not None

    def changes(self) -> list[Change]:
        """What others did since the last review, or else since the first snapshot."""
        return external_changes.changes_since_baseline(
            self._journal, self._all_cards(), self.watched
        )

    def find_last_week(self) -> LastWeek:
        """What others changed in the last week, and what git could not tell of it."""
        return find_last_week(self._journal, self._catalog.cards, self._clock().date())

    def recall(self, entry: str) -> tuple[str, bytes]:
        """The newest version of an entry that a snapshot has and the store has not."""
        cards, old = self._catalog.cards, dict[str, bytes]()
        for snapshot in reversed(self._journal.snapshots.all()):
            for path, blob in snapshot.files.items():
                is_other = path not in cards or cards[path].digest != blob
                if is_other and path not in old and not os.path.isabs(path):
                    with contextlib.suppress(MemtendError):
                        old[path] = self._journal.blob(blob) or b""
        key = name_key(entry)
        for paths in (
            [path for path in old if same_name(path, entry)],
            [path for path in old if name_key(path) == key and "/" not in entry],
            [p for p, data in old.items() if key in map(name_key, Document(p, data).names)],
        ):
            if len(paths) > 1:
                raise Ambiguous(f"The snapshots hold several “{entry}”:", paths, "Give the path.")
            if paths:
                return paths[0], old[paths[0]]
        raise NotFound(f"No snapshot holds another version of “{entry}”.")

    @property
    def review_state(self) -> ReviewState:
        return read_review_state(self._review_state)

    def update_review_state(self, change: Callable[[ReviewState], ReviewState]) -> None:
        with self._writing("The review's progress"):
            self._journal.save(self._review_state, change(self.review_state).to_bytes())

    def proposals(self) -> list[Proposal]:
        return Proposals(self._journal).all()

    def update_proposals(self, change: Callable[[list[Proposal]], Sequence[Proposal]]) -> None:
        with self._writing("The proposals"):
            Proposals(self._journal).update(change)

    @property
    def audit_record(self) -> AuditRecord:
        return read_audit_record(self._audit_record)

    def update_audit_record(self, change: Callable[[AuditRecord], AuditRecord]) -> None:
        with self._writing("The record of the audit"):
            self._journal.save(self._audit_record, change(self.audit_record).to_bytes())

    def note_use(self, path: str) -> None:
        """A person has opened this file. Scrolling past it is not a use."""
        today = self._clock().date()
        if str(today) not in self.review_state.uses.get(file_key(path), ()):
            with contextlib.suppress(MemtendError):  # Reading must work where nothing can be saved.
                self.update_review_state(
                    lambda review_state: review_state.used(file_key(path), today)
                )

    def uses(self) -> dict[str, list[str]]:
        known = self.review_state.uses
        paths = self._catalog.cards if known else ()
        return {path: days for path in paths if (days := known.get(file_key(path)))}

    def forget_files_that_have_gone(self) -> None:
        """With the lock held."""
        if self._review_state.exists():
            files = set(map(file_key, self._all_cards()))
            self._journal.save(self._review_state, self.review_state.only_about(files).to_bytes())
        if self._audit_record.exists():
            digests = {file_key(path): card.digest for path, card in self._all_cards().items()}
            self._journal.save(self._audit_record, self.audit_record.only_as_in(digests).to_bytes())

    def _all_cards(self) -> dict[str, Card]:
        instructions = {path: card for path, card in self._instructions().items() if card.digest}
        return self._catalog.cards | instructions if instructions else self._catalog.cards

    @contextlib.contextmanager
    def _writing(self, what: str) -> Iterator[None]:
        with self._journal.locked():
            self._recover()
            try:
                yield
            except OSError as error:
                raise MemtendError(f"{what} could not be saved: {cause(error)}.") from None
