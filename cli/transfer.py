"""In and out: import, sync and export."""

from pathlib import Path

import click

from memtend.cli import output
from memtend.cli.options import FOLDER, command
from memtend.cli.session import Extra, Session
from memtend.core.storage.home_paths import current_folder
from memtend.core.text.names import counted
from memtend.core.transfer import exporting
from memtend.core.transfer import sync as builtin_sync
from memtend.core.transfer.importing import FATES, Import
from memtend.core.transfer.source import read_source

_DONE = {"merge": "merged into", "skip": "skipped; it seems to repeat", "create": "created beside"}


@command("import", writes=True)
@click.argument("path", type=FOLDER)
@click.option("--in", "folder", default="", metavar="FOLDER", help="Where the entries go.")
@click.option("--from", "category", metavar="CATEGORY", help="Only this folder of the source.")
@click.option(
    "--duplicates",
    type=click.Choice(FATES),
    default="skip",
    show_default=True,
    help="What becomes of an entry that is here already.",
)
def import_(
    session: Session, path: str, folder: str, category: str | None, duplicates: str
) -> None:
    """Copy in the entries of another store or folder of notes.

    \b
    Examples:
      memtend import ~/vault --dry-run
      memtend import ~/vault --from Contacts --in people --duplicates merge
    """
    view = session.view
    job = Import(read_source(path, view), category, folder, session.override)
    found = job.sort(view)
    plan = job.plan(view, found, duplicates)
    lines = [f"{new}: {_DONE[duplicates]} {old}" for new, old in found.duplicates.items()]
    if found.duplicates and duplicates == "skip":
        lines.append("To bring those in, use --duplicates merge or --duplicates create.")
    if found.present:
        lines.append(f"Imported before: {counted(len(found.present), 'entry', 'entries')}.")
    pairs = [{"source": new, "path": old} for new, old in found.duplicates.items()]
    session.write(
        plan,
        ask=bool(plan.changes),
        preview=[*map(output.change_line, plan.changes), *lines],
        extra=lambda after: Extra({"duplicates": pairs, "left_out": found.left_out}, lines),
    )


@command(writes=True)
@click.argument("path", type=FOLDER, required=False)
def sync(session: Session, path: str | None) -> None:
    """Copy an agent's built-in memory into sync/, one way.

    Without PATH: the Claude Code and OpenClaw stores that are found, or else the sources in
    sync/INDEX.md.

    \b
    Examples:
      memtend sync --dry-run
      memtend sync ~/.openclaw/workspace
    """
    view, dirs = session.view, session.broker.dirs
    roots = [Path(path)] if path else builtin_sync.sources(view, current_folder(), dirs)
    session.write(builtin_sync.sync(view, roots, dirs, session.override))


@command(writes=True)
@click.argument("path", type=FOLDER)
@click.option("--in", "folder", default="", metavar="FOLDER", help="Only this folder.")
@click.option("--subject", default="", metavar="NAME", help="Only what is known about this.")
@click.option(
    "--format",
    "form",
    type=click.Choice(exporting.FORMATS),
    help="By default json if PATH ends in .json, else markdown.",
)
def export(session: Session, path: str, folder: str, subject: str, form: str | None) -> None:
    """Copy out the store, a folder, or all about one subject.

    \b
    Examples:
      memtend export ~/memory-copy
      memtend export ~/ada.json --subject "Ada Quill"
    """
    plan = exporting.export(session.view, path, folder=folder, subject=subject, format=form or "")
    session.override = plan.overrides
    session.write(plan)
