"""OpenClaw's one rule beside its budget: the agent finds a day's note by the start of its name."""

import re
from collections.abc import Iterator

from memtend.core.agents.openclaw import lifecycle
from memtend.core.agents.openclaw.files import NOTES
from memtend.core.check import Check, CheckContext, Topic
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding
from memtend.core.text.dates import first_date
from memtend.core.text.names import folder_of, stem
from memtend.core.text.ref import at_place

_DAY = re.compile(r"\d{4}[-.]\d\d?[-.]\d\d?(?!\d)")


def _name_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    for path in sorted(view.cards):
        name = stem(path)
        found = _DAY.search(name) if folder_of(path) == NOTES else None
        if not found:
            continue
        day = first_date(found[0])
        if day and not name.startswith(day):
            parts = (day, name[: found.start()].strip("-_ "), name[found.end() :].strip("-_ "))
            yield _misnamed_finding(path, f"{NOTES}/{'-'.join(filter(None, parts))}.md")


def _misnamed_finding(path: str, new: str) -> Finding:
    def rename(draft: Draft) -> None:
        if draft.exists(path):
            draft.move(path, new)

    message = "Its name does not start with its date, so the agent does not take it for that day's."
    choice = repair_choice(f"rename it to {new}", f"Move {path} to {new}", rename, safe=False)
    return Finding("note-name", at_place(path, 1), message, choices=(choice,))


CHECKS = (
    Check("note-names", _name_findings),
    Check("old-archive", lifecycle.findings, Topic.LIFECYCLE),
)
