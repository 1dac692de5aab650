"""What others did to the store: how it differs from a snapshot plus our own operations."""

import contextlib
import os

from memtend.core.errors import Clash, MemtendError, Unreadable
from memtend.core.plan import Change
from memtend.core.storage import folder
from memtend.core.storage.journal import Journal
from memtend.core.storage.snapshots import Snapshot
from memtend.core.text.card import Card, digest
from memtend.core.text.names import is_markdown


def changes_since_baseline(journal: Journal, cards: dict[str, Card]) -> list[Change]:
    """Each `before` is the file as it would be had only the user written to it."""
    baseline = journal.snapshots.baseline()
    if baseline is None:
        return []
    baseline = _with_instruction_files(journal, baseline, cards)
    expected: dict[str, bytes | None] = {}

    def known(path: str) -> bytes | None:
        if path in expected:
            return expected[path]
        try:
            return journal.blob(baseline.files.get(path))
        except MemtendError:
            return None

    for operation in journal.operations():
        if operation.id > baseline.operation and operation.actor == "user":
            with contextlib.suppress(MemtendError):
                for change in journal.changes(operation):
                    mine = _carried(change, known(change.source or change.path))
                    expected |= {change.source or change.path: None} | {change.path: mine}
    digests: dict[str, str | None] = dict(baseline.files)
    digests |= {path: None if data is None else digest(data) for path, data in expected.items()}
    changes = []
    for path in sorted(filter(is_markdown, digests.keys() | cards.keys())):
        card = cards.get(path)
        # Not every snapshot has the instruction files, so one that is new there is no news.
        is_watched = not os.path.isabs(path) or (card and path in baseline.files)
        if (card and card.digest) != digests.get(path) and is_watched:
            with contextlib.suppress(Unreadable):
                now = folder.read(journal.root, path)
                if (card or now is None) and now != known(path):
                    changes.append(Change(path, known(path), now))
    return changes


def _with_instruction_files(
    journal: Journal, baseline: Snapshot, cards: dict[str, Card]
) -> Snapshot:
    """An instruction file that the baseline lacks counts from the first snapshot that has it."""
    files = dict(baseline.files)
    missing = {path for path in cards if os.path.isabs(path)} - files.keys()
    later = (id for id in journal.snapshots.ids() if id > baseline.id and missing)
    for snapshot in filter(None, map(journal.snapshots.get, later)):
        files |= {path: snapshot.files[path] for path in missing & snapshot.files.keys()}
        missing -= files.keys()
    return baseline._replace(files=files)


def _carried(change: Change, base: bytes | None) -> bytes | None:
    """Our change, without whatever others had done to the file before it."""
    if base is None and change.before is not None:
        return None  # Someone else made the file, which is still news.
    try:
        return change.onto(base).after
    except Clash:
        return change.after  # We wrote over their very lines, and so have seen them.
