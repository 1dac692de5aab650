"""Purging a subject, and the receipt for it."""

import os
from collections.abc import Sequence

import click

from memtend.cli.options import command
from memtend.cli.output import columns, warn
from memtend.cli.session import Extra, Session
from memtend.core.errors import MemtendError
from memtend.core.language.name_matches import FORM_LABELS
from memtend.core.purge import audit_log
from memtend.core.purge import plan as purge_plan
from memtend.core.purge import receipt as purge_receipt
from memtend.core.purge.audit_log import LEGAL_BASES
from memtend.core.purge.choices import choose_places, group_by_form, measure_loss
from memtend.core.purge.findings import erase_removed_secrets
from memtend.core.purge.mentions import Mention
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import Survey, survey
from memtend.core.storage.fingerprint_key import make_key
from memtend.core.text.names import place
from memtend.core.view import View
from memtend.tui.masking import mask_secrets


@command(writes=True, assume_store=False)
@click.argument("subject", required=False)
@click.option(
    "--removed-secrets",
    "secrets",
    is_flag=True,
    help="In place of a subject: erase the secrets that were removed, from memtend's history.",
)
@click.option("--alias", "aliases", multiple=True, help="Another name for it. May be repeated.")
@click.option("--redact", is_flag=True, help="Blank out the name, and delete no file or fact.")
@click.option(
    "--keep", multiple=True, metavar="PATH[:LINE]", help="Spare a certain match. May be repeated."
)
@click.option(
    "--also",
    multiple=True,
    metavar="PATH[:LINE]",
    help="Also erase a possible match, or delete a redacted line. May be repeated.",
)
@click.option(
    "--legal-basis",
    type=click.Choice(LEGAL_BASES),
    default=LEGAL_BASES[0],
    help="The reason to record in the purge log.",
)
def purge(
    session: Session,
    subject: str | None,
    secrets: bool,
    aliases: tuple[str, ...],
    redact: bool,
    keep: tuple[str, ...],
    also: tuple[str, ...],
    legal_basis: str,
) -> None:
    """Erase a person or thing permanently. Asks first.

    SUBJECT is the name of a person or thing. Its entry, its index rows and short statements about
    it are deleted. Elsewhere the name becomes [REDACTED]. It is also erased from memtend's undo
    history and caches, so a purge cannot be undone.

    Uncertain matches, such as a first name alone, are listed and left. Afterwards memtend refuses
    to write the name again, until you run `memtend lift`.

    Run it inside the store, or name the store with --store.

    \b
    Examples:
      memtend purge "Corvin Blake" --store ~/Clawic/data/memory --dry-run
      memtend purge "Corvin Blake" --alias Corvin --redact --yes
      memtend purge "Corvin Blake" --keep people/corvin-blake.md --dry-run
    """
    if secrets == (subject is not None):
        raise click.UsageError("Give either SUBJECT or --removed-secrets.")
    broker, view = session.broker, session.view
    if subject is None:
        session.write(erase_removed_secrets(broker), ask=True)
        return
    found = choose_places(survey(view, Subject(subject, aliases), redact=redact), keep, also)
    found = found._replace(reviewed=not session.yes)
    key = (view.key() or os.urandom(32)) if session.dry_run else make_key(broker.dirs)
    others = purge_receipt.traces(broker, found.subject)
    elsewhere = [f"It is also erased from memtend's data for {trace}." for trace in others]

    def finish(after: View) -> Extra:
        for trace in () if session.dry_run else others:
            try:
                purge_receipt.erase_trace(broker, trace, found.subject)
            except MemtendError as error:
                warn(f"warning: {error}")
        return _receipt(purge_receipt.receipt(broker, found, after, dry_run=session.dry_run))

    preview = [*_list_taken("To go:", found), *_list_left(found.mentions), *elsewhere]
    sources = [doc for doc in view.documents(found.seen) if doc.secrets]
    session.write(
        purge_plan.purge(view, found, key, legal_basis),
        ask=True,
        preview=[mask_secrets(line, *sources) for line in preview],
        extra=finish,
    )


@command(writes=True)
@click.argument("subject")
def lift(session: Session, subject: str) -> None:
    """Let a purged subject be written again.

    SUBJECT is one of its names, or the label that a refused write shows. Nothing that was purged
    comes back.

    \b
    Examples:
      memtend lift Subject-7C1D
    """
    session.write(audit_log.lift(session.view, subject))


def _receipt(receipt: purge_receipt.Receipt) -> Extra:
    before, after, beyond_reach, ours = receipt
    loss = measure_loss(before)
    # Before a purge, places are those that --keep and --also take. After it, lines have moved.
    left = before.mentions
    if ours is not None:
        still_there = [m._replace(fate="keep") for m in after.mentions if m.form != "whole"]
        left = [*still_there, *receipt.list_left_whole()]
    lines = [
        *_list_taken("Would go:" if ours is None else "Gone:", before),
        *_list_left(left),
        "What a purge does not reach:",
        *(f"  {line}" for line in beyond_reach),
        receipt.verdict(),
        str(loss),
        receipt.tally(),
    ]
    told = {
        "before": before.total(),
        "after": after.total(),
        "possible": after.total(certain=False),
        "deleted": loss._asdict(),
        "beyond_reach": beyond_reach,
        "own_copies": ours,
    }
    return Extra({"receipt": told, "matches": list(map(_match_json, before.mentions))}, lines)


def _match_json(mention: Mention) -> dict[str, object]:
    fields = ("path", "line", "kind", "fate", "certain", "form", "text")
    rows = mention.rows
    return {name: getattr(mention, name) for name in fields} | {
        "left": mention.left if mention.fate == "redact" else None,
        "lines": [rows.start + 1, rows.stop] if rows else None,
    }


def _list_taken(heading: str, found: Survey) -> list[str]:
    taken = [mention for mention in found.mentions if mention.fate != "keep"]
    if not taken:
        return ["Nothing in the store changes. The name is still erased from memtend's own data."]
    return [heading, *_list_mentions(taken, "  ")]


def _list_left(mentions: Sequence[Mention]) -> list[str]:
    """List what stays: the certain matches that were spared, and the possible ones by form."""
    left = [mention for mention in mentions if mention.fate == "keep"]
    spared = [mention for mention in left if mention.certain]
    groups = group_by_form([mention for mention in left if not mention.certain])
    lines = []
    if spared:
        lines += ["Still there:", *_list_mentions(spared, "  ")]
    if groups:
        lines.append("Possible matches, left alone (--also PATH:LINE takes one):")
    for form, group in groups.items():
        lines += [f"  {FORM_LABELS[form]}: {len(group)}", *_list_mentions(group, "    ")]
    return lines


def _list_mentions(mentions: Sequence[Mention], indent: str) -> list[str]:
    rows = []
    for mention in mentions:
        text = mention.left if mention.fate == "redact" else mention.quoted
        if mention.extent:
            text += f"  ({mention.extent})"
        rows.append((f"{mention.fate} {mention.kind}", place(mention.path, mention.line), text))
    return columns(rows, indent)
