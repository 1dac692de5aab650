"""Starting a store, and teaching a shell the commands."""

import os
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from memtend.cli.options import FOLDER, command
from memtend.cli.session import Extra, Session
from memtend.core.actions import entries
from memtend.core.broker import Broker
from memtend.core.storage.app_dirs import AppDirs

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@command(writes=True)
@click.argument("path", required=False, type=FOLDER, metavar="PATH")
def init(session: Session, path: str | None) -> None:
    """Start a store in a folder.

    The default layout is clawic. A missing folder is created, and no file is overwritten.

    \b
    Examples:
      memtend init ~/Clawic/data/memory
      memtend init ~/notes --layout plain
    """
    if not (given := path or session.store):
        raise click.UsageError("Missing argument 'PATH'.")
    root = Path(os.path.expanduser(given))
    session.store, session.layout = given, session.layout or "clawic"
    if session.dry_run and not os.path.lexists(root):
        with TemporaryDirectory() as scratch:  # Stands in for the folder that is not to be made.
            (empty := Path(scratch, "store")).mkdir()
            session.broker = Broker.open(empty, session.layout, dirs=AppDirs.under(Path(scratch)))
            with session.broker:
                session.write(entries.init(session.view))
        return
    if not os.path.lexists(root):
        root.mkdir(parents=True)
    hint = [] if session.dry_run else [f"Open it with: memtend open {shlex.quote(str(root))}"]
    session.write(entries.init(session.view), extra=lambda after: Extra(lines=hint))


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print a script that completes commands and entries.

    \b
    Examples:
      eval "$(memtend completion bash)"    # in ~/.bashrc
      eval "$(memtend completion zsh)"     # in ~/.zshrc, after compinit
      memtend completion fish > ~/.config/fish/completions/memtend.fish
    """
    click.echo(_SHELLS[shell](ctx.find_root().command, {}, "memtend", "_MEMTEND_COMPLETE").source())
