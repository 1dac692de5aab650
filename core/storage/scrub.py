"""Erasing a purged subject from the journal and the snapshots.

The work is decided before the store changes and saved as a list that names no subject. It only
goes forward, and the list is deleted last, so a scrub that is cut short finishes at the next open.
"""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from memtend.core.errors import MemtendError
from memtend.core.plan import Change, Eraser
from memtend.core.storage import disk, folder, workspace
from memtend.core.storage.journal import VERSION, Journal, Operation
from memtend.core.storage.proposals import Proposal, Proposals
from memtend.core.storage.snapshots import Snapshot
from memtend.core.text.encoding import decode, split_lines


def prepare(journal: Journal, purge: Operation, eraser: Eraser) -> None:
    history: dict[int, tuple[Operation, tuple[Change, ...]]] = {}
    for operation in journal.operations():
        try:
            history[operation.id] = operation, journal.changes(operation)
        except MemtendError:
            continue  # What cannot be read cannot be shown clean, so it goes.
    snapshots = journal.snapshots.all()
    versions = _old_versions(journal, snapshots, purge, eraser.spares_live)
    for _, changes in reversed(history.values()):
        eraser.learn(changes)
    for (path, _), data in versions.items():
        eraser.learn([Change(path, None, data)])
    kept: dict[int, Operation] = {}
    for operation, changes in history.values():
        clean = [change for old in changes if (change := _cleaned(old, eraser))]
        named = any(map(eraser.names, (operation.summary, *operation.folders, *operation.vacates)))
        if len(clean) == len(changes) and not named and operation.reverts in (None, *kept):
            kept[operation.id] = operation._replace(changes=tuple(map(journal.record, clean)))
    # Without its undo, an operation would look as if it still stood.
    for operation, _ in reversed(history.values()):
        if operation.id not in kept and operation.reverts:
            kept.pop(operation.reverts, None)
    rewritten = [operation for id, operation in kept.items() if operation != history[id][0]]
    records = tuple(map(journal.record, _harmless(journal.changes(purge), eraser)))
    rewritten.append(purge._replace(changes=records, folders=(), vacates=()))
    work = {
        "version": VERSION,
        "purge": purge.id,
        "drop": [id for id in journal.ids() if id not in kept],
        "rewrite": [operation.to_json() for operation in rewritten],
        "proposals": Proposals(journal).ids_without(lambda one: _is_touched(one, purge, eraser)),
        "snapshots": [
            one.to_json() for one in _clean_snapshots(journal, snapshots, versions, eraser)
        ],
    }
    journal.save(_work_list(journal), json.dumps(work).encode())


def is_due(journal: Journal) -> bool:
    return _work_list(journal).exists()


def finish(journal: Journal, scrub_caches: Callable[[], None]) -> None:
    """With the lock held, and no operation pending."""
    try:
        work = json.loads(_work_list(journal).read_bytes())
    except ValueError:  # Nothing says what is clean any more, so no record may stay.
        work = {"purge": None, "drop": journal.ids(), "rewrite": [], "snapshots": []}
    if work["purge"] in (None, *journal.ids()):
        for id in work["drop"]:
            journal.drop(id)
        for fields in work["rewrite"]:
            journal.rewrite(Operation.from_json(fields))
        clean = {fields["id"]: fields for fields in work["snapshots"]}
        for id in journal.snapshots.ids():
            if id in clean and clean[id].pop("version"):
                journal.snapshots.put(Snapshot(**clean[id]))
            else:
                journal.snapshots.drop(id)
        Proposals(journal).keep_only(work.get("proposals", []))
        workspace.erase_all(journal)
        scrub_caches()
    journal.collect_garbage()
    disk.remove(_work_list(journal))


def _work_list(journal: Journal) -> Path:
    return journal.state / "scrub.json"


def _is_touched(proposal: Proposal, purge: Operation, eraser: Eraser) -> bool:
    """Whether a proposal names the subject, or quotes a file that the purge has changed."""
    changed = {path for change in purge.changes for path in (change.path, change.source)}
    return any(text in changed or eraser.names(text) for text in proposal.texts() if text)


def _harmless(changes: Sequence[Change], eraser: Eraser) -> Iterator[Change]:
    """What the purge did besides erasing, such as dates and counts, lest it seem an agent's."""
    for path, before, after, source, upkeep, *_ in changes:
        if after is not None and not eraser.names(path):
            old = None if source or before is None else eraser.erase(path, before)
            if (new := eraser.erase(path, after)) not in (None, old):
                yield Change(path, old, new, upkeep=upkeep)


def _old_versions(
    journal: Journal, snapshots: list[Snapshot], purge: Operation, spare_live: bool
) -> dict[tuple[str, str], bytes | None]:
    """The bytes of each (path, blob) that will not be on disk. None if they cannot be read."""
    going = {path for change in purge.changes for path in (change.path, change.source)}
    versions: dict[tuple[str, str], bytes | None] = {}
    newest_first = (pair for snapshot in reversed(snapshots) for pair in snapshot.files.items())
    for path, blob in dict.fromkeys(newest_first):
        try:
            data = journal.blob(blob)
            is_outside = os.path.isabs(path)  # An instruction file, which a purge may leave.
            may_stay = spare_live and not is_outside and path not in going
            if not may_stay or data != folder.read(journal.root, path):
                versions[path, blob] = data
        except MemtendError:
            versions[path, blob] = None
    return versions


def _clean_snapshots(
    journal: Journal,
    snapshots: list[Snapshot],
    versions: dict[tuple[str, str], bytes | None],
    eraser: Eraser,
) -> Iterator[Snapshot]:
    blobs: dict[tuple[str, str], str | None] = {}
    for (path, blob), data in versions.items():
        clean = None if data is None or eraser.names(path) else eraser.erase(path, data)
        if os.path.isabs(path) and clean != data:
            clean = None  # A cleaned version would look like an agent's change to it.
        blobs[path, blob] = None if clean is None else journal.keep(clean)
    for snapshot in snapshots:
        files = {path: blobs.get((path, blob), blob) for path, blob in snapshot.files.items()}
        yield snapshot._replace(files={path: blob for path, blob in files.items() if blob})


def _cleaned(change: Change, eraser: Eraser) -> Change | None:
    """The change between clean versions of its file, or None if it was about purged text."""
    if any(eraser.names(name) for name in (change.path, change.source, change.link) if name):
        return None
    sides = []
    for path, data in ((change.source or change.path, change.before), (change.path, change.after)):
        sides.append(None if data is None else eraser.erase(path, data))
        if data is not None and sides[-1] is None:
            return None
    clean = change._replace(before=sides[0], after=sides[1])
    return clean if _differing(clean) == _differing(change) else None


def _differing(change: Change) -> tuple[Counter[str], Counter[str]]:
    old, new = (
        Counter(filter(str.strip, split_lines(decode(data or b""))))
        for data in (change.before, change.after)
    )
    return old - new, new - old
