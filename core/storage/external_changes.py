"""What others did to the store: how it differs from a snapshot plus our own operations."""

import contextlib
import os
from collections.abc import Iterator
from datetime import datetime

from memtend.core.errors import Clash, MemtendError, Unreadable
from memtend.core.plan import Change
from memtend.core.storage import folder
from memtend.core.storage.journal import Journal, Operation
from memtend.core.storage.snapshots import Snapshot
from memtend.core.text.card import Card, digest
from memtend.core.text.names import is_prose


def changes_since_baseline(journal: Journal, cards: dict[str, Card], watched: str) -> list[Change]:
    """Each `before` is the file as it would be had only the user written to it.

    `watched` is the project whose instruction files are among the cards, if they are.
    """
    baseline = journal.snapshots.baseline()
    if baseline is None:
        return []
    baseline = _with_instruction_files(journal, baseline, cards, watched)
    own = [(journal, one) for one in journal.operations() if one.id > baseline.operation]
    changes = _changes(journal, baseline, cards, watched, own)
    if any(os.path.isabs(change.path) for change in changes):
        # An instruction file may be shared, and the user may have edited it from another store.
        own += _operations_elsewhere(journal, baseline)
        own.sort(key=lambda pair: datetime.fromisoformat(pair[1].time))
        changes = _changes(journal, baseline, cards, watched, own)
    return changes


def _changes(
    journal: Journal,
    baseline: Snapshot,
    cards: dict[str, Card],
    watched: str,
    operations: list[tuple[Journal, Operation]],
) -> list[Change]:
    expected: dict[str, bytes | None] = {}

    def known(path: str) -> bytes | None:
        if path in expected:
            return expected[path]
        try:
            return journal.blob(baseline.files.get(path))
        except MemtendError:
            return None

    for its_journal, operation in operations:
        with contextlib.suppress(MemtendError):
            for change in its_journal.changes(operation) if operation.actor == "user" else ():
                mine = _carried(change, known(change.source or change.path))
                expected |= {change.source or change.path: None} | {change.path: mine}
    digests: dict[str, str | None] = dict(baseline.files)
    digests |= {path: None if data is None else digest(data) for path, data in expected.items()}
    changes = []
    for path in sorted(filter(is_prose, digests.keys() | cards.keys())):
        card = cards.get(path)
        if (card and card.digest) != digests.get(path) and _can_tell(path, card, baseline, watched):
            with contextlib.suppress(Unreadable):
                now = folder.read(journal.root, path)
                if (card or now is None) and now != known(path):
                    changes.append(Change(path, known(path), now))
    return changes


def _can_tell(path: str, card: Card | None, baseline: Snapshot, watched: str) -> bool:
    """Not every snapshot has the instruction files. Only one that does shows a new one as new."""
    if not os.path.isabs(path):
        return True
    if path in baseline.files:
        return bool(card) or (bool(watched) and baseline.watched in ("", watched))
    return bool(card) and baseline.watched == watched


def _with_instruction_files(
    journal: Journal, baseline: Snapshot, cards: dict[str, Card], watched: str
) -> Snapshot:
    """Where the baseline lacks them, each counts from the first snapshot that has it."""
    for id in journal.snapshots.ids():
        if not watched or baseline.watched == watched:
            break
        later = journal.snapshots.get(id) if id > baseline.id else None
        if later:
            is_ours = later.watched == watched
            paths = (path for path in later.files if is_ours or path in cards)
            files = {path: later.files[path] for path in paths if os.path.isabs(path)}
            baseline = baseline._replace(files=files | baseline.files)
            baseline = baseline._replace(watched=watched) if is_ours else baseline
    return baseline


def _operations_elsewhere(
    journal: Journal, baseline: Snapshot
) -> Iterator[tuple[Journal, Operation]]:
    """Yield what was done to files outside any store since the baseline, from other stores."""
    since = datetime.fromisoformat(baseline.time)
    for state in journal.state.parent.iterdir():
        other = Journal(state, journal.root)
        with contextlib.suppress(MemtendError):
            for operation in other.operations() if state != journal.state else ():
                outside = tuple(one for one in operation.changes if os.path.isabs(one.path))
                if outside and datetime.fromisoformat(operation.time) >= since:
                    yield other, operation._replace(changes=outside)


def _carried(change: Change, base: bytes | None) -> bytes | None:
    """Our change, without whatever others had done to the file before it."""
    if base is None and change.before is not None:
        return None  # Someone else made the file, which is still news.
    if base == change.after:
        return base
    try:
        return change.onto(base).after
    except Clash:
        return change.after  # We wrote over their very lines, and so have seen them.
