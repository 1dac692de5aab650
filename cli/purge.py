"""Purging a subject, and the receipt for it."""

import os

import click

from memtend.cli.options import command
from memtend.cli.output import columns, place, warn
from memtend.cli.session import Extra, Session
from memtend.core.errors import MemtendError
from memtend.core.purge import audit_log
from memtend.core.purge import plan as purge_plan
from memtend.core.purge import receipt as purge_receipt
from memtend.core.purge.audit_log import LEGAL_BASES
from memtend.core.purge.mentions import Mention
from memtend.core.purge.subject import Subject
from memtend.core.storage.fingerprint_key import make_key
from memtend.core.view import View


@command(writes=True, assume_store=False)
@click.argument("subject")
@click.option("--alias", "aliases", multiple=True, help="Another name for it. May be repeated.")
@click.option("--redact", is_flag=True, help="Blank out the name, and delete no file or fact.")
@click.option(
    "--legal-basis",
    type=click.Choice(LEGAL_BASES),
    default=LEGAL_BASES[0],
    help="For the purge log.",
)
def purge(
    session: Session, subject: str, aliases: tuple[str, ...], redact: bool, legal_basis: str
) -> None:
    """Erase a subject for good. Asks first.

    Its entry, dated facts and index rows go, and its name is redacted in prose. So it is in
    memtend's journal and caches, and a purge cannot be undone. Possible matches, such as a first
    name alone, are listed and left. A tombstone then keeps the name from being written again.
    It never assumes the default store.

    \b
    Examples:
      memtend purge "Corvin Blake" --store ~/Clawic/data/memory --dry-run
      memtend purge "Corvin Blake" --alias Corvin --redact --yes
    """
    broker, view = session.broker, session.view
    found = purge_plan.survey(view, Subject(subject, aliases), redact=redact)
    found = found._replace(reviewed=not session.yes)
    key = (view.key() or os.urandom(32)) if session.dry_run else make_key(broker.dirs)
    others = purge_receipt.traces(broker, found.subject)
    also = [f"It also goes from memtend's data for {trace}." for trace in others]

    def finish(after: View) -> Extra:
        for trace in () if session.dry_run else others:
            try:
                purge_receipt.erase_trace(broker, trace, found.subject)
            except MemtendError as error:
                warn(f"warning: {error}")
        return _receipt(purge_receipt.receipt(broker, found, after, dry_run=session.dry_run))

    session.write(
        purge_plan.purge(view, found, key, legal_basis),
        ask=True,
        preview=[*_matches("To go:", found), *_possible(found), *also],
        extra=finish,
    )


@command(writes=True)
@click.argument("subject")
def lift(session: Session, subject: str) -> None:
    """Let a purged subject be written again.

    SUBJECT is a name of it, or its tombstone's label. Nothing that was purged comes back.

    \b
    Examples:
      memtend lift Subject-7C1D
    """
    session.write(audit_log.lift(session.view, subject))


def _receipt(receipt: purge_receipt.Receipt) -> Extra:
    before, after, beyond_reach, ours = receipt
    counts = {
        "before": before.total(),
        "after": after.total(),
        "possible": after.total(certain=False),
    }
    fields = ("path", "line", "kind", "fate", "certain")
    matches = [{name: getattr(mention, name) for name in fields} for mention in before.mentions]
    lines = [
        *_matches("Would go:" if ours is None else "Gone:", before),
        *_listed("Still there:", [m._replace(fate="keep") for m in after.mentions if m.certain]),
        *_possible(after),
        "Beyond reach:",
        *(f"  {line}" for line in beyond_reach),
        receipt.verdict(),
        receipt.tally(),
    ]
    told = counts | {"beyond_reach": beyond_reach, "own_copies": ours}
    return Extra({"receipt": told, "matches": matches}, lines)


def _matches(heading: str, found: purge_plan.Survey) -> list[str]:
    nothing = "No file names it. A purge still clears it from memtend's journal and caches."
    return _listed(heading, [m for m in found.mentions if m.certain]) or [nothing]


def _possible(found: purge_plan.Survey) -> list[str]:
    heading = "Possible matches, left alone (--alias takes them in):"
    return _listed(heading, [m for m in found.mentions if not m.certain])


def _listed(heading: str, mentions: list[Mention]) -> list[str]:
    rows = [(f"{m.fate} {m.kind}", place(m.path, m.line), m.text) for m in mentions]
    return [heading, *columns(rows, "  ")] if rows else []
