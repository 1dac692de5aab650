"""Adding facts, filing them, and what can happen to them later."""

import click

from memtend.cli.options import (
    command,
    entry_argument,
    folder_option,
    into_option,
    line_option,
    qualifier_option,
    source_option,
)
from memtend.cli.output import columns, place
from memtend.cli.session import Extra, Session
from memtend.core.actions import episodes, facts, inbox
from memtend.core.actions import extract as extract_actions
from memtend.core.actions.echoes import Echo, find_echoes, with_echoes
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.plan import Plan
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.names import one_line
from memtend.core.view import View

mend_option = click.option("--mend", is_flag=True, help="Also mend the places that say the same.")


@command(writes=True)
@entry_argument("entry")
@click.argument("text")
@source_option
def add(session: Session, entry: str, text: str, source: str) -> None:
    """Add a fact to an entry.

    \b
    Examples:
      memtend add ada-quill "Closed on Mondays"
      memtend add ada-quill "Prefers mornings" --source inferred
    """
    session.write(facts.add(session.view, entry, text, source=source))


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
def sort(session: Session, fact: str, into: str, line: int | None) -> None:
    """File an inbox item into an entry.

    FACT is text found in exactly one item. The item keeps its date and source.

    \b
    Examples:
      memtend sort "files a week ahead" --into limpet-press
    """
    session.write(inbox.sort(session.view, fact, into, line=line))


@command(writes=True)
@entry_argument("entry")
@click.argument("fact")
@click.argument("text")
@line_option
@source_option
@mend_option
def supersede(
    session: Session, entry: str, fact: str, text: str, line: int | None, source: str, mend: bool
) -> None:
    """Replace a fact that is no longer true, keeping its history.

    FACT is text, in any case, found in exactly one fact that is not superseded. Other places that
    say the same are listed.

    \b
    Examples:
      memtend supersede ada-quill "Tanner's Row" "Workshop is in the Net Loft"
      memtend supersede ada-quill charges "Charges £360 a plate" --mend --dry-run
    """
    view = session.view
    plan = facts.supersede(view, entry, fact, text, line=line, source=source)
    _write_with_echoes(session, view, plan, _echoes(session, view, entry, fact, line, text), mend)


@command(writes=True)
@entry_argument("entry")
@click.argument("fact")
@line_option
@mend_option
def retract(session: Session, entry: str, fact: str, line: int | None, mend: bool) -> None:
    """Remove a fact that was never true.

    FACT is text found in exactly one fact. Other places that say the same are listed.

    \b
    Examples:
      memtend retract ada-quill heron
      memtend retract ada-quill plate --line 9 --mend
    """
    view = session.view
    plan = facts.retract(view, entry, fact, line=line)
    _write_with_echoes(session, view, plan, _echoes(session, view, entry, fact, line, ""), mend)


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


def _echoes(
    session: Session, view: View, entry: str, fact: str, line: int | None, new: str
) -> list[Echo]:
    path = view.find(entry)
    old = find_fact(view.document(path), fact, line)
    return find_echoes(view, path, old, new, session.broker.related(old.text))


def _write_with_echoes(
    session: Session, view: View, plan: Plan, echoes: list[Echo], mend: bool
) -> None:
    if mend:
        plan = with_echoes(view, plan, echoes)
    elif not session.dry_run:
        after = view.after(plan)
        echoes = [_moved(after, echo) for echo in echoes]
    listed = [
        {"path": e.path, "line": e.line, "place": e.place, "text": e.text}
        | {"suggestion": e.mended, "mended": mend}
        for e in echoes
    ]
    lines = columns(((place(e.path, e.line), e.place, one_line(e.text)) for e in echoes), "  ")
    if lines and mend:
        lines.insert(0, "Mended with it:")
    elif lines:
        first = "" if session.dry_run else "`memtend undo`, then "
        lines = ["The same is said in:", *lines, f"To mend these too: {first}repeat with --mend."]
    session.write(plan, extra=lambda after: Extra({"echoes": listed}, lines))


def _moved(after: View, echo: Echo) -> Echo:
    """An echo on the line that it has once the change is made."""
    same = [fact.line for fact in after.document(echo.path).facts if fact.text == echo.text]
    line = min(same if echo.fact else (), key=lambda at: abs(at - echo.line), default=echo.line)
    return echo._replace(line=line)
