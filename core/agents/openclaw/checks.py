"""OpenClaw's one rule beside its budget: the agent finds a day's note by the start of its name."""

import re
from collections.abc import Iterator

from memtend.core.agents.openclaw.files import ARCHIVE, NOTES, OLD_ARCHIVE
from memtend.core.check import Check, CheckContext, Topic
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding, no_change
from memtend.core.text.dates import first_date
from memtend.core.text.names import counted, folder_of, is_within, stem
from memtend.core.text.ref import at_place
from memtend.core.view import View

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


def _old_archive_findings(context: CheckContext) -> Iterator[Finding]:
    paths = _still_searched(context.view)
    if paths:
        message = f"The agent's search still finds {counted(len(paths), 'note')} in {OLD_ARCHIVE}/"
        summary = f"Move {OLD_ARCHIVE}/ to {ARCHIVE}/"
        move = repair_choice(f"move to {ARCHIVE}/", summary, _move_out, safe=False)
        choices = (move._replace(asks="consent"), no_change("y", "leave it so"))
        yield Finding(
            "archive-in-reach", at_place(paths[0]), message, choices=choices, about="archive"
        )


def _still_searched(view: View) -> list[str]:
    return sorted(path for path in view.cards if is_within(path, OLD_ARCHIVE))


def _move_out(draft: Draft) -> None:
    for path in _still_searched(draft):
        draft.move(path, ARCHIVE + path.removeprefix(OLD_ARCHIVE))


CHECKS = (
    Check("note-names", _name_findings),
    Check("old-archive", _old_archive_findings, Topic.LIFECYCLE),
)
