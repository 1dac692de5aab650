"""The audit: its brief, and the proposals that an agent answers with."""

import sys
from collections.abc import Iterator
from typing import Any, get_args

import click

from memtend.cli import output
from memtend.cli.echoes import description_option, mend_option, row_option, write_with_echoes
from memtend.cli.options import command, entry_argument
from memtend.cli.session import Extra, Session
from memtend.core.audit import deciding
from memtend.core.audit.accepting import accept, deleted_entries
from memtend.core.audit.answers import MOST_BYTES, split_answer
from memtend.core.audit.brief import Purpose, brief
from memtend.core.audit.findings import entries_deleted_by
from memtend.core.audit.propose import propose as take_proposals
from memtend.core.audit.waiting import refs_of
from memtend.core.errors import MemtendError, cause
from memtend.core.storage.proposals import Proposal
from memtend.core.text.encoding import decode
from memtend.core.text.names import counted
from memtend.core.view import View


@command(prefer_project=True)
@entry_argument("entries", nargs=-1, metavar="[ENTRY]...")
@click.option(
    "--for",
    "purpose",
    type=click.Choice(get_args(Purpose)),
    default="truth",
    show_default=True,
    help="What is wrong, what can be shorter, or what in the inbox is worth keeping.",
)
def audit(session: Session, entries: tuple[str, ...], purpose: Purpose) -> None:
    """Print a prompt that asks your own agent to check the store.

    memtend runs no model. The agent answers with `memtend propose`, and you decide each proposal in
    the review.

    \b
    Examples:
      memtend audit
      memtend audit ada-quill --for budget
    """
    text = brief(session.broker, purpose, entries)
    session.answer({"text": text}, text.split("\n"))


@command(prefer_project=True)
@click.argument("file", type=click.Path(readable=False, allow_dash=True))
def propose(session: Session, file: str) -> int:
    """Check an agent's proposals, and queue the valid ones.

    FILE holds a JSON list or JSON Lines, in the form that `memtend audit` gives; - is standard
    input. Nothing in the store is written. It exits with 1 if any was rejected.

    \b
    Examples:
      memtend propose answers.json
      memtend propose - --json
    """
    values = split_answer(decode(_read(file)))
    accepted, rejected = take_proposals(session.broker, values)
    asking = sum(one.verdict != "holds" for one in accepted)
    lines = [f"Rejected number {index + 1} of {len(values)}: {why}" for index, why in rejected]
    lines.append(f"Kept {counted(asking, 'proposal')} for a person to decide.")
    if len(accepted) > asking:
        lines.append(f"Noted {counted(len(accepted) - asking, 'statement')} as holding.")
    document = {
        "accepted": [{"id": one.id} for one in accepted],
        "rejected": [{"index": i, "reason": why} for i, why in rejected],
    }
    session.answer(document, lines)
    return 1 if rejected else 0


@command(writes=True, prefer_project=True)
@click.option("--accept", "accepting", multiple=True, metavar="ID", help="Make this change.")
@click.option(
    "--reject", "rejecting", multiple=True, metavar="ID", help="Reject it, and never ask again."
)
@mend_option
@description_option
@row_option
def proposals(
    session: Session, accepting: tuple[str, ...], rejecting: tuple[str, ...], **mends: Any
) -> None:
    """List an agent's proposed corrections, or accept or reject them.

    Accepting asks first if it would delete an entry. To decide them beside their evidence, press w
    in the browser.

    \b
    Examples:
      memtend proposals
      memtend proposals --json
    """
    broker, view = session.broker, session.view
    if both := set(accepting) & set(rejecting):
        raise click.UsageError(f"{both.pop()} cannot be both accepted and rejected.")
    if not (accepting or rejecting):
        found = deciding.undecided(broker)
        empty = (
            "There are no proposals. To get some, give your agent the output of `memtend audit`."
        )
        session.answer([_json(view, one) for one in found], _lines(view, found), empty=empty)
        return
    to_accept, to_reject = (deciding.find(broker, ids) for ids in (accepting, rejecting))
    plan = accept(view, *to_accept)
    plan = plan._replace(warnings=(*plan.warnings, *deciding.lapsed_evidence(broker, to_accept)))

    def after_write() -> Extra:
        if to_reject and not session.dry_run:
            deciding.reject(broker, to_reject)
        ids = [one.id for one in to_reject]
        return Extra({"rejected": ids}, [f"Rejected {id}." for id in ids])

    ask = bool(deleted_entries(plan)) and view.layout.settings(view).delete_policy != "direct"
    write_with_echoes(session, view, plan, ask=ask, extra=after_write, **mends)


def _read(file: str) -> bytes:
    """One byte more than is allowed, which is enough to tell that it is too much."""
    try:
        if file == "-":
            return sys.stdin.buffer.read(MOST_BYTES + 1)
        with open(file, "rb") as stream:
            return stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise MemtendError(f"{file} cannot be read: {cause(error)}.") from None


def _json(view: View, proposal: Proposal) -> dict[str, object]:
    refs = refs_of(view, proposal) or []
    return {
        "id": proposal.id,
        "verdict": proposal.verdict,
        "why": proposal.why,
        "path": refs[0].path,
        "line": refs[0].line,
        "edits": [
            {"path": ref.path, "line": ref.line, "quote": edit.quote, "text": edit.text}
            for edit, ref in zip(proposal.edits, refs, strict=True)
        ],
        "deletes": entries_deleted_by(view, proposal),
    }


def _lines(view: View, found: list[Proposal]) -> Iterator[str]:
    for one in found:
        first, *others = (output.place(ref.path, ref.line) for ref in refs_of(view, one) or [])
        yield f"{one.id}  {one.verdict:7}  {first}  {one.why}"
        yield from (f"    also edits {place}" for place in others)
        yield from (
            f"    deletes {path}, which it empties" for path in entries_deleted_by(view, one)
        )
