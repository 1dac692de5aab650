"""The weekly review's queue, what others changed, and snapshots."""

from collections.abc import Iterator
from itertools import groupby

import click

from memtend.cli import output
from memtend.cli.options import command
from memtend.cli.session import Session
from memtend.core.review import Item, Review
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
    with output.progress_bar("Indexing") as progress:
        session.broker.update_index(progress)
    items = list(Review(session.broker).items())
    fields = ("rule", "severity", "path", "line", "message")
    session.answer(
        [
            {name: getattr(i.finding, name) for name in fields} | {"kind": i.kind.title}
            for i in items
        ],
        _lines(items),
        empty="Nothing needs you.",
    )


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
    found = session.broker.past.changes()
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
        else len(session.broker.past.snapshot().files)
    )
    said = f"{'Would keep' if session.dry_run else 'Kept'} {counted(files, 'file')}."
    session.answer({"summary": said, "changes": [], "files": files}, [said])


def _lines(items: list[Item]) -> Iterator[str]:
    for kind, group in groupby(items, lambda item: item.kind):
        findings = [item.finding for item in group]
        yield f"{kind.title} ({len(findings)})"
        for one in findings:
            suggestion = f" → {one.choices[0].label}" if one.choices and one.suggests else ""
            yield f"  {output.place(one.path, one.line)}: {one_line(one.message)[:200]}{suggestion}"
