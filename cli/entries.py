"""Making, changing, moving and removing whole entries."""

from typing import Any

import click

from memtend.cli.options import (
    command,
    entry_argument,
    folder_option,
    into_option,
    qualifier_option,
)
from memtend.cli.session import Session
from memtend.core.actions import entries
from memtend.core.actions import merge as merge_actions
from memtend.core.errors import NotFound


@command(writes=True)
@click.argument("title")
@folder_option
@click.option("--type", default="", help="Its type, such as person or project.")
@click.option("--description", default="", help="One line on what it holds.")
@click.option("--tag", "tags", multiple=True, help="A tag or keyword. May be repeated.")
@click.option("--source", default="", help="stated, observed or inferred. In crux, any word.")
@click.option("--agent", default="", metavar="ID", help="The agent that owns the memory (crux).")
@click.option("--body", default="", help="Its first fact, or its text.")
@qualifier_option
def new(session: Session, title: str, **details: Any) -> None:
    """Make an entry.

    \b
    Examples:
      memtend new "Sunniva Rook" --in people --tag kites --body "Makes aerial surveys"
      memtend new "Ada Quill" --in people --qualifier dentist
    """
    session.write(entries.new(session.view, title, **details))


@command("set", writes=True)
@entry_argument("entry")
@click.argument("pairs", metavar="KEY=VALUE...", nargs=-1, required=True)
def set_(session: Session, entry: str, pairs: tuple[str, ...]) -> None:
    """Set an entry's fields.

    An empty value removes its field.

    \b
    Examples:
      memtend set ada-quill type=person "tags=engraver, copperplate"
      memtend set ada-quill description=
    """
    for pair in pairs:
        if "=" not in pair:
            raise click.UsageError(f"“{pair}” is not KEY=VALUE.")
    values = dict(pair.split("=", 1) for pair in pairs)
    session.write(entries.set_fields(session.view, entry, values))


@command(writes=True)
@entry_argument("entry")
@click.argument("path")
def mv(session: Session, entry: str, path: str) -> None:
    """Rename or move an entry, and update the links to it. Asks first.

    PATH is relative to the store's root. If it ends in a slash, it is a folder.

    \b
    Examples:
      memtend mv ada-quill orgs/quill-engraving.md
      memtend mv inkline knowledge/ --yes
    """
    session.write(entries.move(session.view, entry, path), ask=True)


@command(writes=True)
@entry_argument("entry")
@click.argument("title")
def rename(session: Session, entry: str, title: str) -> None:
    """Change an entry's title, its file's name and the links to it. Asks first.

    \b
    Examples:
      memtend rename ada-quill "Ada Quill-Marsh"
      memtend rename inkline "Inkline Two" --yes
    """
    session.write(entries.rename(session.view, entry, title), ask=True)


@command(writes=True)
@entry_argument("first")
@entry_argument("second")
@into_option(help="The entry that stays. Default: the older one.")
@click.option("--description", help="The description of the result.")
def merge(
    session: Session, first: str, second: str, into: str | None, description: str | None
) -> None:
    """Combine two entries about the same thing. Asks first.

    \b
    Examples:
      memtend merge b-tessel bruno-tessel --dry-run
      memtend merge b-tessel bruno-tessel --into bruno-tessel --yes
    """
    plan = merge_actions.merge(session.view, first, second, into=into, description=description)
    session.write(plan, ask=True)


@command(writes=True)
@entry_argument("entry")
def archive(session: Session, entry: str) -> None:
    """Move an entry to the archive.

    \b
    Examples:
      memtend archive harbour-mural
    """
    session.write(entries.archive(session.view, entry))


@command(writes=True)
@entry_argument("entry")
@click.option("--from-snapshot", is_flag=True, help="Bring back a deleted or overwritten entry.")
def restore(session: Session, entry: str, from_snapshot: bool) -> None:
    """Bring an entry back from the archive, or from a snapshot.

    \b
    Examples:
      memtend restore regatta-map
    """
    if from_snapshot:
        session.write(entries.bring_back(session.view, *session.broker.history.recall(entry)))
        return
    view = session.view
    try:
        view.find(entry)
    except NotFound as error:
        hint = "If it was deleted, add --from-snapshot. `memtend ls` lists the archive too."
        raise NotFound(error.message, hint) from None
    session.write(entries.restore(view, entry))


@command(writes=True)
@entry_argument("entry")
def rm(session: Session, entry: str) -> None:
    """Delete an entry; undo brings it back. Asks first.

    It does not ask where the store has `delete_policy: direct`. To leave no trace, use purge.

    \b
    Examples:
      memtend rm pocket-globe
      memtend rm pocket-globe --yes
    """
    view = session.view
    direct = view.layout.settings(view).delete_policy == "direct"
    session.write(entries.delete(view, entry), ask=not direct)
