"""The weekly review's queue, the inbox, what others changed, and snapshots."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import click

from memtend.cli import output
from memtend.cli.options import command
from memtend.cli.session import Session
from memtend.core.check_context import check_context
from memtend.core.review.diary_notes import count_inbox
from memtend.core.review.inbox import with_targets
from memtend.core.review.session import Question, Review
from memtend.core.text.excerpts import shortened
from memtend.core.text.names import counted, one_line, place
from memtend.tui.masking import mask_secrets, shown_finding

_MOST_REASONS = 3


@command()
@click.option("--all", "everything", is_flag=True, help="Lift the limits of one sitting.")
def review(session: Session, everything: bool) -> None:
    """List what the weekly review would ask, the most harmful first.

    To answer it, press w in the browser.

    \b
    Examples:
      memtend review
      memtend review --all --json
    """
    if count_inbox(session.broker):
        session.broker.prepare_nearness()
    found = Review(session.broker).items(everything=everything)
    items = [item._replace(finding=shown_finding(item)) for item in found]
    session.answer(
        list(map(_item_json, items)),
        _lines(items),
        empty="Nothing needs you.",
    )


@command()
def inbox(session: Session) -> None:
    """List the inbox's items, and where each might belong.

    \b
    Examples:
      memtend inbox
      memtend sort "files a week ahead" --into limpet-press
    """
    if count_inbox(session.broker):
        session.broker.prepare_nearness()
    found = [
        {
            "path": ref.path,
            "line": fact.line,
            "text": fact.text,
            "suggestions": [h.path for h in homes],
            "reasons": [h.why for h in homes],
        }
        for (ref, fact), homes in with_targets(check_context(session.broker))
    ]
    session.answer(found, _inbox_lines(found), empty="The inbox is empty.")


@command()
@click.option("--diff", is_flag=True, help="Show the lines too.")
def changes(session: Session, diff: bool) -> None:
    """List what others changed since the last review.

    Before a first review, since the first snapshot.

    \b
    Examples:
      memtend changes
      memtend changes --diff
    """
    found = session.broker.history.changes()
    if diff and found and not session.as_json:
        output.say_diffs(found)
        return
    as_json = output.diff_json if diff else output.change_json
    empty = "No changes."
    if not session.broker.history.has_baseline:
        empty = "There is nothing to compare with yet. `memtend snapshot` takes a first copy."
    session.answer(list(map(as_json, found)), map(output.change_line, found), empty=empty)


@command(writes=True)
def snapshot(session: Session) -> None:
    """Keep a copy of every entry and instruction file, outside the store.

    \b
    Examples:
      memtend snapshot
    """
    cards = [*session.view.cards.values(), *session.view.instructions.values()]
    files = (
        sum(bool(c.digest) for c in cards)
        if session.dry_run
        else len(session.broker.history.snapshot().files)
    )
    said = f"{'Would keep' if session.dry_run else 'Kept'} {counted(files, 'file')}."
    session.answer({"summary": said, "changes": [], "files": files}, [said])


def _inbox_lines(found: list[dict[str, Any]]) -> Iterator[str]:
    for item in found:
        yield f"{place(item['path'], item['line'])}  {one_line(item['text'])}"
        for path, why in zip(item["suggestions"], item["reasons"], strict=True):
            yield f"    perhaps {path}: {why}"


def _item_json(item: Question) -> dict[str, object]:
    evidence = _evidence(item)
    return output.finding_json(item.finding) | {"kind": item.kind.title, "evidence": evidence}


def _evidence(item: Question) -> list[str]:
    """The reasons, and each line in question, as sentences."""
    finding = item.finding
    sentences = [reason.sentence for reason in finding.reasons]
    for member in finding.members or [finding]:
        for ref in member.refs:
            if ref.is_statement:
                said = shortened(mask_secrets(ref.words, *item.sources), 400)
                sentences.append(f"{place(ref.path, ref.line)} says “{said}”")
            if ref.note:
                sentences.append(ref.note)
    return sentences


def _lines(items: list[Question]) -> Iterator[str]:
    for heading, group in groupby(items, lambda item: item.kind.name):
        findings = [item.finding for item in group]
        yield f"{heading} ({len(findings)})"
        for one in findings:
            suggestion = f" → {one.choices[0].label}" if one.choices and one.suggests else ""
            where = f"{place(one.path, one.line)}: " if one.path else ""
            yield f"  {where}{shortened(one.message, 200)}{suggestion}"
            for reason in one.reasons[:_MOST_REASONS]:
                yield f"      {shortened(reason.sentence, 200)}"
