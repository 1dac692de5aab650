"""The weekly review's queue, the inbox, what others changed, and snapshots."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

import click

from memtend.cli import output
from memtend.cli.options import command
from memtend.cli.session import Session
from memtend.core.review.inbox import with_targets
from memtend.core.review.kinds import check_context
from memtend.core.review.session import Item, Review
from memtend.core.text.names import counted, one_line


@command()
def review(session: Session) -> None:
    """List all that the weekly review would ask.

    To answer it, press w in the browser.

    \b
    Examples:
      memtend review
      memtend review --json
    """
    session.update_index()
    items = list(Review(session.broker).items())
    session.answer(
        [output.finding_json(item.finding) | {"kind": item.kind.title} for item in items],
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
    if session.view.count_inbox_items():
        session.update_index(semantic=False)
    found = [
        {"path": path, "line": fact.line, "text": fact.text, "suggestions": [h.path for h in homes]}
        for (path, fact), homes in with_targets(check_context(session.broker))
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
    session.answer(list(map(as_json, found)), map(output.change_line, found), empty="No changes.")


@command(writes=True)
def snapshot(session: Session) -> None:
    """Keep a copy of every entry as it is now, outside the store.

    \b
    Examples:
      memtend snapshot
    """
    cards = session.view.cards.values()
    files = (
        sum(bool(c.digest) for c in cards)
        if session.dry_run
        else len(session.broker.history.snapshot().files)
    )
    said = f"{'Would keep' if session.dry_run else 'Kept'} {counted(files, 'file')}."
    session.answer({"summary": said, "changes": [], "files": files}, [said])


def _inbox_lines(found: list[dict[str, Any]]) -> Iterator[str]:
    for item in found:
        yield f"{output.place(item['path'], item['line'])}  {one_line(item['text'])}"
        if item["suggestions"]:
            yield f"    perhaps {', '.join(item['suggestions'])}"


def _lines(items: list[Item]) -> Iterator[str]:
    for kind, group in groupby(items, lambda item: item.kind):
        findings = [item.finding for item in group]
        yield f"{kind.title} ({len(findings)})"
        for one in findings:
            suggestion = f" → {one.choices[0].label}" if one.choices and one.suggests else ""
            yield f"  {output.place(one.path, one.line)}: {one_line(one.message)[:200]}{suggestion}"
