"""Clawic archives what has ended, and never by age."""

import re
from collections.abc import Iterator

from memtend.core.agents.clawic.axes import listed_rows
from memtend.core.agents.clawic.counts import is_listed
from memtend.core.agents.clawic.growth import live_indexes
from memtend.core.check import CheckContext
from memtend.core.finding import Finding, no_change
from memtend.core.layouts.shared.idleness import archive_choice
from memtend.core.text.document import Document
from memtend.core.text.names import words
from memtend.core.text.ref import entry_ref
from memtend.core.text.statements import statement_at
from memtend.core.text.status_words import final_status
from memtend.core.view import View

_STATUS = re.compile(r"^\W{0,2}status\W{0,3}:", re.IGNORECASE | re.MULTILINE)


def findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    in_index = _statuses_in_indexes(view)
    live = [c for p, c in view.cards.items() if is_listed(view, p)]
    paths = [card.path for card in sorted(live, key=lambda card: (card.updated, card.path))]
    for doc in view.documents(path for path in paths if not view.layout.is_archived(path)):
        if ended := final_status(_status(doc) or in_index.get(doc.path, "")):
            path, message = doc.path, f"{doc.title} is {ended}, and not yet archived"
            choices = (archive_choice(path), no_change("y", "keep it here"))
            refs = (entry_ref(path),)
            yield Finding("ended", refs, message, choices=choices, about="status")


def _statuses_in_indexes(view: View) -> dict[str, str]:
    """Return the Status cell of each entry's index row, by the entry's path."""
    statuses = {}
    for index in live_indexes(view):
        if all(table.column("status") is None for table in index.tables):
            continue
        for path, row in listed_rows(view, index).items():
            for name, value in row.values.items():
                if name.lower() == "status":
                    statuses[path] = value
    return statuses


def _status(doc: Document) -> str:
    """Return the entry's own status: not that of a decision or part in it, nor a past one."""
    count = len(_STATUS.findall(doc.text))
    label = doc.labels.get("status") if count else None
    if not label or doc.key_path("status"):
        return doc.field("status") if count else ""
    statement = statement_at(doc, label.block.start)
    above = (
        {" ".join(words(heading.text)) for heading in statement.headings} if statement else set()
    )
    return label.value if above <= {"status", "overview", "summary", "details"} else ""
