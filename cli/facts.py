"""Adding facts, filing them, and what can happen to them later."""

from typing import Any

import click

from memtend.cli.echoes import description_option, mend_option, row_option, write_with_echoes
from memtend.cli.options import (
    command,
    entry_argument,
    folder_option,
    into_option,
    line_option,
    qualifier_option,
    source_option,
)
from memtend.cli.session import Session
from memtend.core.actions import episodes, facts, inbox
from memtend.core.actions import extract as extract_actions
from memtend.core.layouts.shared.new_entry import NewEntry


@command(writes=True)
@entry_argument("entry")
@click.argument("text")
@source_option
@click.option("--date", default="", metavar="DATE", help="The day of the fact, if not today.")
def add(session: Session, entry: str, text: str, source: str, date: str) -> None:
    """Add a fact to an entry.

    \b
    Examples:
      memtend add ada-quill "Closed on Mondays"
      memtend add ada-quill "Prefers mornings" --source inferred
      memtend add ada-quill "Moved to the harbour" --date 2025-03-14
    """
    session.write(facts.add(session.view, entry, text, source=source, date=date))


@command(writes=True)
@click.argument("text")
@source_option
@click.option("--episode", is_flag=True, help="It is a record of what happened.")
@click.option("--outcome", default="", help="How the episode turned out.")
def capture(session: Session, text: str, source: str, episode: bool, outcome: str) -> None:
    """Put a fact in the inbox, to be filed later.

    \b
    Examples:
      memtend capture "The ferry runs late on Fridays"
      memtend capture --episode "Proofed sheet 9" --outcome "two names wrong"
    """
    if episode or outcome:
        session.write(episodes.record(session.view, text, outcome, source=source))
    else:
        session.write(inbox.capture(session.view, text, source=source))


@command(writes=True)
@click.argument("fact")
@into_option(required=True, help="The entry that takes it.")
@line_option
@click.option("--copy", is_flag=True, help="Leave the item where it was too.")
@click.option("--replaces", metavar="FACT", help="The fact of the entry that it supersedes.")
def sort(
    session: Session, fact: str, into: str, line: int | None, copy: bool, replaces: str | None
) -> None:
    """File an inbox item into an entry.

    FACT is text found in exactly one item. The item keeps its date and source.

    \b
    Examples:
      memtend sort "files a week ahead" --into limpet-press
      memtend sort "files a week ahead" --into limpet-press --copy
      memtend sort "delivery day" --into fenwick-reed-paper --replaces Tuesday
    """
    session.write(inbox.sort(session.view, fact, into, line=line, copy=copy, replaces=replaces))


@command(writes=True)
@entry_argument("entry")
@click.argument("fact")
@click.argument("text", required=False)
@click.option("--by", metavar="FACT", help="Another fact of the entry, which replaces this one.")
@line_option
@source_option
@mend_option
@description_option
@row_option
@click.option("--history", is_flag=True, help="Keep the old fact under History, in any layout.")
@click.option("--in-place", is_flag=True, help="Keep no History, even in a clawic store.")
def supersede(
    session: Session,
    entry: str,
    fact: str,
    text: str | None,
    by: str | None,
    line: int | None,
    source: str,
    history: bool,
    in_place: bool,
    **mends: Any,
) -> None:
    """Replace a fact that is no longer true.

    FACT is text, in any case, found in exactly one fact that is not superseded. It is corrected in
    place, except in a clawic store, whose agent knows that History is past. The entry's
    description and index row are listed, with any other place that says the same.

    \b
    Examples:
      memtend supersede ada-quill "Tanner's Row" "Workshop is in the Net Loft"
      memtend supersede ada-quill charges "Charges £360 a plate" --mend --dry-run
      memtend supersede ada-quill heron "Signs her work with a crane" --in-place
      memtend supersede ada-quill "proofs on paper" --by heron
    """
    if (text is None) == (by is None):
        raise click.UsageError("Give either TEXT or --by FACT.")
    if history and in_place:
        raise click.UsageError("Give either --history or --in-place.")
    view, wanted = session.view, facts.wanted_history(in_place, history)
    if by is not None:
        plan = facts.supersede_by(view, entry, fact, by, line=line, history=wanted)
    else:
        plan = facts.supersede(
            view,
            entry,
            fact,
            text or "",
            line=line,
            source=source,
            in_place=in_place,
            history=history,
        )
    write_with_echoes(session, view, plan, history=wanted, **mends)


@command(writes=True)
@entry_argument("entry")
@click.argument("fact")
@line_option
@mend_option
@description_option
@row_option
def retract(session: Session, entry: str, fact: str, line: int | None, **mends: Any) -> None:
    """Remove a fact that was never true.

    FACT is text found in exactly one fact. The entry's description and index row are listed, with
    any other place that says the same.

    \b
    Examples:
      memtend retract ada-quill heron
      memtend retract ada-quill plate --line 9 --mend
    """
    view = session.view
    plan = facts.retract(view, entry, fact, line=line)
    write_with_echoes(session, view, plan, **mends)


@command(writes=True)
@entry_argument("entry")
@click.argument("fact")
@line_option
def doubt(session: Session, entry: str, fact: str, line: int | None) -> None:
    """Keep a fact, marked as stale.

    \b
    Examples:
      memtend doubt ada-quill "proofs on paper"
    """
    session.write(facts.doubt(session.view, entry, fact, line=line))


@command(writes=True)
@entry_argument("entry")
@click.argument("fact")
@line_option
def confirm(session: Session, entry: str, fact: str, line: int | None) -> None:
    """Note that a fact was checked today, and holds.

    \b
    Examples:
      memtend confirm ada-quill heron
    """
    session.write(facts.confirm(session.view, entry, fact, line=line))


@command(writes=True)
@entry_argument("entry")
@click.argument("part", metavar="FACT-OR-HEADING")
@into_option(help="The entry that takes it.")
@click.option("--new", "title", metavar="TITLE", help="Make a new entry for it.")
@folder_option
@qualifier_option
@line_option
def extract(
    session: Session,
    entry: str,
    part: str,
    into: str | None,
    title: str | None,
    folder: str,
    qualifier: str,
    line: int | None,
) -> None:
    """Move a fact or section to another entry, leaving a link.

    \b
    Examples:
      memtend extract ada-quill heron --into lettering
      memtend extract ada-quill History --new "Ada Quill, early years" --in people
    """
    if (into is None) == (title is None):
        raise click.UsageError("Give either --into ENTRY or --new TITLE.")
    if into is not None and (folder or qualifier):
        raise click.UsageError("--in and --qualifier go with --new.")
    destination = NewEntry(title or "", folder) if into is None else into
    session.write(
        extract_actions.extract(
            session.view, entry, part, destination, line=line, qualifier=qualifier
        )
    )
