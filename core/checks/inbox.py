"""Each inbox item as a Finding."""

from collections.abc import Iterator

from memtend.core.actions import inbox
from memtend.core.checks.desk import Desk
from memtend.core.finding import Choice, Evidence, Finding
from memtend.core.layouts.base import NewEntry


def inbox_findings(desk: Desk) -> Iterator[Finding]:
    for item in inbox.items(desk.view):
        yield _finding(item)


def _finding(item: inbox.Item) -> Finding:
    path, fact = item
    choices = (
        Choice("f", "file it", lambda v, a: inbox.sort(v, item, a.text), "entry", fact.text),
        Choice(
            "c",
            "new entry",
            lambda v, a: inbox.sort_into_new(v, item, NewEntry(a.text, a.folder), a.qualifier),
            "new entry",
        ),
        Choice(
            "e",
            "edit",
            lambda v, a: inbox.reword(v, item, a.text),
            "text",
            fact.text,
            settles=False,
        ),
        Choice("d", "drop", lambda v, a: inbox.drop(v, item)),
    )
    return Finding(
        "inbox", "info", path, fact.line, fact.text, choices, evidence=(Evidence(path, fact),)
    )
