"""Taking an operation back, around whatever others have written since."""

from memtend.core.draft import Draft
from memtend.core.errors import Clash
from memtend.core.plan import Change, Kind, Plan
from memtend.core.storage.journal import Operation
from memtend.core.view import View


def revert(view: View, operation: Operation, changes: tuple[Change, ...], kind: Kind) -> Plan:
    """The Plan that takes back `operation`, whose `changes` these are."""
    what = operation.summary.removeprefix("Undo: ").removeprefix("Redo: ")
    exact = [change.inverse() for change in changes]
    try:
        merged = [change.onto(view.read_whole(change.source or change.path)) for change in exact]
    except Clash as clash:
        hint = "Their edit stands. `memtend undo --id N` takes back an earlier operation."
        raise Clash(f"“{what}” cannot be taken back. {clash.message}", hint) from None
    plan = Plan(f"{kind.capitalize()}: {what}", tuple(merged), kind=kind, reverts=operation.id)
    if any(change.upkeep and change not in exact for change in merged):
        draft = Draft(view)
        draft.include(plan)
        view.layout.update_counts(draft)
        kept = {change.path: change for change in merged}
        recounted = [kept.get(c.path, c)._replace(after=c.after) for c in draft.changes()]
        plan = plan._replace(changes=tuple(recounted))
    return plan._replace(vacates=operation.folders)
