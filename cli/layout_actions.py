"""The commands that only some layouts have."""

import click

from memtend.cli.options import command, entry_argument, line_option
from memtend.cli.session import Session
from memtend.core.actions import layout_actions


@command(writes=True)
@entry_argument("entry")
@click.argument("fact", required=False)
@line_option
@click.option("--reason", default="", help="Why, for the note in the hot cache.")
def promote(session: Session, entry: str, fact: str | None, line: int | None, reason: str) -> None:
    """Move a memory up a type (crux), or into the hot cache (tiered).

    \b
    Examples:
      memtend promote pin-the-locale
      memtend promote competitors "ranks first" --reason "asked daily"
    """
    session.write(
        layout_actions.step(session.view, "promote", entry, fact, line=line, reason=reason)
    )


@command(writes=True)
@entry_argument("entry")
@click.argument("fact", required=False)
@line_option
def demote(session: Session, entry: str, fact: str | None, line: int | None) -> None:
    """Move a memory down a type (crux), or out of the hot cache (tiered).

    \b
    Examples:
      memtend demote pin-the-locale
      memtend demote hot-cache.md "ranks first"
    """
    session.write(layout_actions.step(session.view, "demote", entry, fact, line=line))


@command(writes=True)
@entry_argument("entry")
def reinforce(session: Session, entry: str) -> None:
    """Add one to a memory's strength (crux).

    \b
    Examples:
      memtend reinforce pin-the-locale
    """
    session.write(layout_actions.step(session.view, "reinforce", entry))


@command(writes=True)
@entry_argument("entry")
@click.argument("fact")
@line_option
def approve(session: Session, entry: str, fact: str, line: int | None) -> None:
    """Make an advisory decision binding (tiered).

    \b
    Examples:
      memtend approve decisions "one post a week"
    """
    session.write(layout_actions.step(session.view, "approve", entry, fact, line=line))


@command(writes=True)
@click.argument("term")
@click.argument("meaning")
def define(session: Session, term: str, meaning: str) -> None:
    """Add a term to the glossary (tiered).

    \b
    Examples:
      memtend define "long tail" "Queries of four words or more"
    """
    session.write(layout_actions.define(session.view, term, meaning))
