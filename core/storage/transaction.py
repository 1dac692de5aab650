"""Applying a Plan, all or nothing, and settling one that a crash cut short."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from memtend.core.errors import Clash, MemtendError, Unfinished, cause
from memtend.core.plan import Change, Plan
from memtend.core.storage import disk, scrub
from memtend.core.storage.file_swap import Step, checked, stage, steps_of, swap
from memtend.core.storage.journal import Journal, Operation
from memtend.core.storage.spelling import spelled

_ATTEMPTS = 5


def apply(journal: Journal, plan: Plan, now: datetime, actor: str) -> Plan:
    """With the lock held. Returns the plan as it was applied."""
    notices: list[str] = []
    for attempts_left in reversed(range(_ATTEMPTS)):
        changes = [checked(journal.root, change) for change in plan.changes]
        changes = [change for change in changes if change.source or change.before != change.after]
        applied = plan._replace(changes=tuple(changes))
        try:
            if changes or plan.kind != "do":
                _commit(journal, applied, now, actor, notices, busy=attempts_left < _ATTEMPTS - 2)
            break
        except Clash:
            if not attempts_left:
                raise
    return applied._replace(warnings=(*plan.warnings, *notices))


def recover(journal: Journal) -> list[str]:
    """With the lock held. A purge is finished; anything else is rolled back."""
    journal.discard_half_written()
    if not journal.interrupted:
        return []
    operation = journal.pending()
    try:
        steps = steps_of(journal.root, journal.changes(operation)) if operation else None
    except MemtendError:
        steps = None
    if operation is None or steps is None:
        journal.abandon(operation)
        return ["An operation was interrupted and its record is damaged. Run `memtend check`."]
    if operation.kind == "purge":
        left = _complete_steps(steps, operation)
        _vacate(journal.root, operation.vacates)
        journal.finish(operation)
        return ["An interrupted purge was finished.", *left]
    left = _roll_back(journal, operation, steps, steps)
    return [f"An interrupted operation was rolled back: {operation.summary}.", *left]


def _commit(
    journal: Journal, plan: Plan, now: datetime, actor: str, notices: list[str], busy: bool
) -> None:
    root, steps = journal.root, steps_of(journal.root, plan.changes)
    operation = Operation(
        journal.next_id(),
        now.isoformat(timespec="seconds"),
        plan.summary,
        plan.kind,
        plan.reverts,
        (),
        _missing_folders(root, plan.changes),
        plan.vacates,
        actor,
    )
    doing, begun, originals = "the journal", 0, dict(plan.originals)
    try:
        operation = operation._replace(changes=tuple(map(journal.record, plan.changes)))
        if plan.eraser:
            scrub.prepare(journal, operation, plan.eraser)
        journal.begin(operation)
        for doing in operation.folders:
            disk.make_folder(root / doing)
        # Everything is staged first, so that a full disk stops us before any file is replaced.
        for i, step in enumerate(steps):
            doing = step.name
            stage(step, _temp(step, operation, i))
            if step.name in originals:
                disk.copy_times(Path(originals[step.name]), _temp(step, operation, i))
        for i, step in enumerate(steps):
            doing, begun = step.name, i + 1
            notices += filter(None, [swap(step, _temp(step, operation, i), busy)])
        doing = "the journal"
        _vacate(root, plan.vacates)
        journal.finish(operation)
    except BaseException as error:
        why = f"Could not write {doing}: {cause(error)}." if isinstance(error, OSError) else ""
        if isinstance(error, Clash) and begun:
            begun -= 1  # The step that clashed was not taken.
        try:
            _roll_back(journal, operation, steps, steps[:begun], merge=True)
        except (OSError, MemtendError):
            if begun:
                message = f"{why or error} Some files could not be put back yet."
                raise Unfinished(message, "The next open will settle them.") from error
        if why:
            raise MemtendError(why, "Nothing was changed.") from error
        raise


def _roll_back(
    journal: Journal,
    operation: Operation,
    steps: list[Step],
    begun: list[Step],
    merge: bool = False,
) -> list[str]:
    _remove_temps(steps, operation)
    left = _complete_steps([step.inverse() for step in reversed(begun)], operation, merge)
    _vacate(journal.root, operation.folders)
    journal.abandon(operation)
    return left


def _complete_steps(steps: list[Step], operation: Operation, merge: bool = False) -> list[str]:
    """Bring each file to its step's `after`, whether or not the step was already taken."""
    _remove_temps(steps, operation)
    left: list[str] = []
    for i, step in enumerate(steps):
        if step.old_spelling:
            if spelled(step.file).name != step.file.name:
                swap(step, _temp(step, operation, i))
            continue
        current = step.current()
        if current == step.after:
            continue
        try:
            if current != step.before and not merge:
                raise Clash(step.name)
            _, before, after, *_ = Change(step.name, step.before, step.after).onto(current)
            step = step._replace(before=before, after=after)
            step.file.parent.mkdir(parents=True, exist_ok=True)
            stage(step, _temp(step, operation, i))
            left += filter(None, [swap(step, _temp(step, operation, i))])
        except Clash:
            disk.remove(_temp(step, operation, i))
            left.append(f"{step.name} has been changed by someone else, and was left alone.")
    return left


def _temp(step: Step, operation: Operation, number: int) -> Path:
    return step.file.with_name(f".memtend-{operation.id}-{number}.tmp")


def _remove_temps(steps: list[Step], operation: Operation) -> None:
    for parent in {step.file.parent for step in steps}:
        for temp in parent.glob(f".memtend-{operation.id}-*.tmp"):
            disk.remove(temp)


def _missing_folders(root: Path, changes: Sequence[Change]) -> tuple[str, ...]:
    parents = {
        p for change in changes if change.after is not None for p in Path(change.path).parents
    }
    return tuple(sorted(path.as_posix() for path in parents if not (root / path).is_dir()))


def _vacate(root: Path, folders: Sequence[str]) -> None:
    for name in sorted(folders, reverse=True):
        disk.remove_folder_if_empty(root / name)
