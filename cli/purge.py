"""Purging a subject, and the receipt for it."""

import click

from memtend.cli.options import command
from memtend.cli.output import columns, place
from memtend.cli.session import Extra, Session
from memtend.core.actions import purge as purging
from memtend.core.actions.mentions import Mention
from memtend.core.text.subject import Subject
from memtend.core.view import View


@command(writes=True, assume_store=False)
@click.argument("subject")
@click.option("--alias", "aliases", multiple=True, help="Another name for it. May be repeated.")
@click.option("--redact", is_flag=True, help="Blank out the name, and delete no file or fact.")
def purge(session: Session, subject: str, aliases: tuple[str, ...], redact: bool) -> None:
    """Erase a subject for good. Asks first.

    Its entry, dated facts and index rows go, and its name is redacted in prose. So it is in
    memtend's journal and caches, and a purge cannot be undone. Possible matches, such as a first
    name alone, are listed and left. It never assumes the default store.

    \b
    Examples:
      memtend purge "Corvin Blake" --store ~/Clawic/data/memory --dry-run
      memtend purge "Corvin Blake" --alias Corvin --redact --yes
    """
    view = session.view
    found = purging.survey(view, Subject(subject, aliases), redact=redact)
    session.write(
        purging.purge(view, found),
        ask=True,
        preview=[*_matches("To go:", found), *_possible(found)],
        extra=lambda after: _receipt(found, after, session.dry_run),
    )


def _receipt(before: purging.Survey, view: View, dry_run: bool) -> Extra:
    """What is left is counted by searching again, not by trusting the plan."""
    after = purging.survey(view, before.subject)
    receipt = {
        "before": before.total(),
        "after": after.total(),
        "possible": after.total(certain=False),
        "beyond_reach": after.beyond_reach,
    }
    fields = ("path", "line", "kind", "fate", "certain")
    matches = [{name: getattr(mention, name) for name in fields} for mention in before.mentions]
    lines = [
        *_matches("Would go:" if dry_run else "Gone:", before),
        *_listed("Still there:", [m._replace(fate="keep") for m in after.mentions if m.certain]),
        *_possible(after),
        "Beyond reach:",
        *(f"  {line}" for line in after.beyond_reach),
        "Matches: {before} before, {after} after, {possible} possible.".format(**receipt),
    ]
    return Extra({"receipt": receipt, "matches": matches}, lines)


def _matches(heading: str, found: purging.Survey) -> list[str]:
    nothing = "No file names it. A purge still clears it from memtend's journal and caches."
    return _listed(heading, [m for m in found.mentions if m.certain]) or [nothing]


def _possible(found: purging.Survey) -> list[str]:
    heading = "Possible matches, left alone (--alias takes them in):"
    return _listed(heading, [m for m in found.mentions if not m.certain])


def _listed(heading: str, mentions: list[Mention]) -> list[str]:
    rows = [(f"{m.fate} {m.kind}", place(m.path, m.line), m.text) for m in mentions]
    return [heading, *columns(rows, "  ")] if rows else []
