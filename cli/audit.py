"""The audit: its brief, and the proposals that an agent answers with."""

import sys
from collections.abc import Iterator
from typing import Any, get_args

import click

from memtend.cli.echoes import description_option, mend_option, row_option, write_with_echoes
from memtend.cli.options import command, entry_argument
from memtend.cli.session import Extra, Session
from memtend.core.agents.registry import WITH_RUNNER
from memtend.core.audit import deciding
from memtend.core.audit.accepting import accept, deleted_entries, reworded
from memtend.core.audit.answers import MOST_BYTES, split_answer
from memtend.core.audit.brief import brief
from memtend.core.audit.findings import entries_deleted_by
from memtend.core.audit.jobs import Job, Purpose
from memtend.core.audit.propose import propose as take_proposals
from memtend.core.audit.waiting import places_of, refs_of
from memtend.core.errors import MemtendError, cause
from memtend.core.storage.proposals import Proposal
from memtend.core.text.encoding import decode
from memtend.core.text.names import counted, place
from memtend.core.view import View


@command(prefer_project=True)
@entry_argument("entries", nargs=-1, metavar="[ENTRY]...")
@click.option(
    "--for",
    "purpose",
    type=click.Choice(get_args(Purpose)),
    default="truth",
    show_default=True,
    help="What is wrong, where inbox items go, what is over, or what can be shorter.",
)
@click.option("--run", "runs", is_flag=True, help="Start your agent, and queue its proposals.")
@click.option("--agent", type=click.Choice(WITH_RUNNER), help="With --run: the one to start.")
@click.option("--slices", type=click.IntRange(min=1), metavar="N", help="Stop after N slices.")
@click.option("--dry-run", is_flag=True, help="Show the program and the size, and start nothing.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask first.")
def audit(
    session: Session,
    entries: tuple[str, ...],
    purpose: Purpose,
    runs: bool,
    agent: str | None,
    slices: int | None,
) -> None:
    """Ask your own agent to check the store.

    With --run, it starts Claude Code, Codex, Gemini CLI or the command in MEMTEND_AGENT on what is
    due, once you agree. You decide each proposal in the review. Without, it only prints a prompt.

    \b
    Examples:
      memtend audit
      memtend audit ada-quill --for budget
      memtend audit --run --dry-run
    """
    if runs:
        from memtend.cli.asking import ask_agent

        ask_agent(session, Job(purpose, tuple(map(session.view.find, entries))), agent, slices)
        return
    if agent or slices:
        raise click.UsageError("--agent and --slices go with --run.")
    text = brief(session.broker, purpose, entries)
    session.answer({"text": text}, text.split("\n"))


@command(prefer_project=True)
@click.argument("file", type=click.Path(readable=False, allow_dash=True))
def propose(session: Session, file: str) -> int:
    """Check an agent's proposals, and queue the valid ones.

    FILE holds the answer that `memtend audit` asks for, or its proposals as a JSON list or JSON
    Lines; - is standard input. Nothing in the store is written. It exits with 1 if any was
    rejected.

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
@click.option("--text", metavar="TEXT", help="With one --accept: your words for its first edit.")
@mend_option
@description_option
@row_option
def proposals(
    session: Session,
    accepting: tuple[str, ...],
    rejecting: tuple[str, ...],
    text: str | None,
    **mends: Any,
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
        empty = "There are no proposals. `memtend audit --run` asks your agent for some."
        session.answer([_json(view, one) for one in found], _lines(view, found), empty=empty)
        return
    to_accept, to_reject = (deciding.find(broker, ids) for ids in (accepting, rejecting))
    if text is not None:
        if len(to_accept) != 1:
            raise click.UsageError("--text goes with one --accept.")
        to_accept = [reworded(to_accept[0], text)]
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
    refs, first = refs_of(view, proposal) or [], places_of(view, proposal)[0]
    names = ("entry", "into", "text")
    more = {name: getattr(proposal, name) for name in names if getattr(proposal, name)}
    return {
        "id": proposal.id,
        "verdict": proposal.verdict,
        "why": proposal.why,
        "path": first.path,
        "line": first.line,
        "edits": [
            {"path": ref.path, "line": ref.line, "quote": edit.quote, "text": edit.text}
            for edit, ref in zip(proposal.edits, refs, strict=True)
        ],
        "deletes": entries_deleted_by(view, proposal),
        **more,
    }


def _lines(view: View, found: list[Proposal]) -> Iterator[str]:
    for one in found:
        first, *others = (place(ref.path, ref.line) for ref in places_of(view, one))
        yield f"{one.id}  {one.verdict:8}  {first}  {one.why}"
        if one.verdict == "file":
            yield f"    into {one.into}" if one.into else "    drops the item"
        yield from (f"    also edits {where}" for where in others)
        yield from (
            f"    deletes {path}, which it empties" for path in entries_deleted_by(view, one)
        )
