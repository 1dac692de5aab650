"""Declaring a command: the options that all share, and the arguments that many do."""

import os
from collections.abc import Callable
from contextlib import closing
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

import click

from memtend.cli.session import Session
from memtend.cli.store_lookup import find_store
from memtend.core.agents.registry import LAYOUTS
from memtend.core.broker import Broker
from memtend.core.errors import MemtendError
from memtend.core.layouts.no_memory import NoMemory
from memtend.core.text.facts import SOURCES
from memtend.core.text.names import is_markdown, stem
from memtend.tui.masking import Secrets
from memtend.tui.safe import escape_controls

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

Body = Callable[..., int | None]  # Takes a Session first, and may return an exit status.


class _Folder(click.Path):
    """For completion alone. The Broker says what is wrong with a path."""

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        return [CompletionItem(incomplete, type="dir")]


FOLDER = _Folder(readable=False)


def _set_reveal(ctx: click.Context, param: click.Parameter, asked: bool) -> None:
    Secrets.revealed = asked or os.environ.get("MEMTEND_REVEAL") == "1"
    ctx.call_on_close(partial(setattr, Secrets, "revealed", False))


reveal_option = click.option(
    "--reveal",
    is_flag=True,
    expose_value=False,
    callback=_set_reveal,
    help="Show secrets, which are otherwise masked.",
)
_READING = (
    click.option(
        "--store", type=FOLDER, help="The memory folder. Default: MEMTEND_STORE, or the nearest."
    ),
    click.option(
        "--layout",
        type=click.Choice([*LAYOUTS, NoMemory.name]),
        help="Use this layout, not the detected one.",
    ),
    click.option("--json", "as_json", is_flag=True, help="Print one JSON document."),
    reveal_option,
)
_WRITING = (
    click.option("--dry-run", is_flag=True, help="Print the diff, and change nothing."),
    click.option("--yes", "-y", is_flag=True, help="Do not ask first."),
    click.option("--override", is_flag=True, help="Write the text even if it looks like a secret."),
)
_COMMON = ("store", "layout", "as_json", "dry_run", "yes", "override")


def command(
    name: str | None = None,
    *,
    writes: bool = False,
    assume_store: bool = True,
    prefer_project: bool = False,
    instructions: bool = True,
) -> Callable[[Body], click.Command]:
    """A command on a store. Its function is given a Session in place of the common options."""

    def declare(body: Body) -> click.Command:
        @wraps(body)
        def run(**given: Any) -> int | None:
            common = {key: given.pop(key) for key in _COMMON if key in given}
            session = Session(**common, assume_store=assume_store, prefer_project=prefer_project)
            session.wants_instructions = instructions
            with closing(session):
                return body(session, **given)

        made = click.command(name)(run)
        options = (*_READING, *_WRITING) if writes else _READING
        for option in options:
            option(made)
        return made

    return declare


def _entries(ctx: click.Context, param: click.Parameter, incomplete: str) -> list[str]:
    """Paths that start with what is typed, or else slugs that do."""
    try:
        root = find_store(ctx.params.get("store"), lambda message: None)
        with Broker.open(root, ctx.params.get("layout")) as broker:
            paths = [p for p in broker.view.cards if is_markdown(p) and escape_controls(p) == p]
    except (MemtendError, OSError):
        return []
    found = [path for path in paths if path.startswith(incomplete)]
    return sorted(found or {slug for slug in map(stem, paths) if slug.startswith(incomplete)})


def _day(ctx: click.Context, param: click.Parameter, text: str | None) -> str | None:
    from memtend.core.text.dates import require_day

    try:
        return None if text is None else require_day(text)
    except MemtendError as error:
        raise click.BadParameter(str(error)) from None


as_of_option = partial(click.option, "--as-of", "day", metavar="DATE", callback=_day)
entry_argument = partial(click.argument, metavar="ENTRY", shell_complete=_entries)
into_option = partial(click.option, "--into", metavar="ENTRY", shell_complete=_entries)
instructions_option = click.option(
    "--instructions", is_flag=True, help="Include instruction files, such as CLAUDE.md."
)
line_option = click.option(
    "--line",
    type=click.IntRange(min=1),
    metavar="N",
    help="If several facts match, take the one on this line.",
)
source_option = click.option(
    "--source",
    type=click.Choice(SOURCES, case_sensitive=False),
    default="stated",
    show_default=True,
    help="Whether it was told, seen or guessed.",
)
folder_option = click.option(
    "--in", "folder", default="", metavar="FOLDER", help="The folder for the new entry."
)
qualifier_option = click.option(
    "--qualifier",
    default="",
    metavar="WORD",
    help="A word to tell it from an entry with the same title.",
)
