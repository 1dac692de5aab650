"""What memtend has done to a store, and taking it back."""

import click

from memtend.cli.options import command
from memtend.cli.output import change_json, columns, diff_json, say, say_diffs, say_json
from memtend.cli.session import Session
from memtend.core.errors import NotFound
from memtend.core.storage.journal import Operation


@command()
@click.argument("id", required=False, type=int)
def log(session: Session, id: int | None) -> None:
    """List the operations, newest first, or show one's diff.

    \b
    Examples:
      memtend log
      memtend log 12
    """
    if id is None:
        operations = session.broker.log()
        session.answer(
            [_about(op) | {"changes": list(map(change_json, op.changes))} for op in operations],
            columns(map(_row, operations)),
            empty="memtend has changed nothing in this store.",
        )
        return
    operation = _numbered(session, id)
    changes = session.broker.changes_of(operation)
    if session.as_json:
        say_json(_about(operation) | {"changes": list(map(diff_json, changes))})
    else:
        say("  ".join(_row(operation)))
        say_diffs(changes)


@command(writes=True)
@click.option("--id", type=click.IntRange(min=1), metavar="N", help="An operation from the log.")
def undo(session: Session, id: int | None) -> None:
    """Take back the latest operation, or an earlier one.

    What others have written since is kept.

    \b
    Examples:
      memtend undo
      memtend undo --id 12 --dry-run
    """
    session.write(session.broker.plan_undo(id and _numbered(session, id).id))


@command(writes=True)
def redo(session: Session) -> None:
    """Do again what was last undone.

    \b
    Examples:
      memtend redo
    """
    session.write(session.broker.plan_redo())


def _numbered(session: Session, id: int) -> Operation:
    for operation in session.broker.log():
        if operation.id == id:
            return operation
    raise NotFound(f"There is no operation {id}.", "`memtend log` lists them.")


def _about(operation: Operation) -> dict[str, object]:
    return {name: getattr(operation, name) for name in ("id", "time", "summary", "kind", "actor")}


def _row(operation: Operation) -> tuple[str, str, str]:
    by = "" if operation.actor == "user" else f" (by {operation.actor})"
    return str(operation.id), operation.time[:16].replace("T", " "), operation.summary + by
