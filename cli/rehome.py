"""Bringing a store along to its project's new place."""

import shlex

import click

from memtend.cli.options import FOLDER, command
from memtend.cli.session import Extra, Session
from memtend.core.broker import Broker
from memtend.core.transfer.rehome import open_new_home, rehome


@command("rehome", writes=True)
@click.argument("old", type=FOLDER, metavar="STORE")
@click.argument("project", type=FOLDER, metavar="PROJECT")
def rehome_(session: Session, old: str, project: str) -> None:
    """Copy a project's memory after the project has moved.

    An agent finds a project's memory by the project's path, so it starts afresh when that moves.
    `memtend stores` marks the stores that were left behind. STORE stays as it is, and nothing is
    overwritten. If the new place has a store already, the two indexes are joined.

    \b
    Examples:
      memtend rehome ~/.claude/projects/-home-ada-kiln/memory ~/work/kiln-shop --dry-run
      memtend rehome ~/.gemini/tmp/kiln/memory . --yes
    """
    if not old:  # Most likely an unset variable in a script. It must not mean “here”.
        raise click.UsageError("The store's path is empty.")
    with Broker.open(old, session.layout) as source, open_new_home(source, project) as target:
        plan = rehome(target.view, source.view)
        session.broker, session.override = target, plan.overrides
        undo = f"To take it back: memtend undo --store {shlex.quote(str(target.root))}"
        lines = [undo] if plan.changes and not session.dry_run else []
        extra = Extra({"root": str(target.root)}, lines)
        session.write(plan, ask=bool(plan.changes), extra=lambda after: extra)
