"""What Claude Code expects of its memory. It forgives much, so most of this is style."""

from collections.abc import Iterator

from memtend.core.agents.claude import archive_marks
from memtend.core.agents.claude.bookkeeping import ClaudeIndex
from memtend.core.agents.claude.style import TYPES
from memtend.core.check import Check, CheckContext, Topic
from memtend.core.finding import Finding
from memtend.core.layouts.shared.listed_entries import is_listable, read_index, rows_in
from memtend.core.text.names import counted
from memtend.core.text.ref import at_place

_ROW_LENGTH = 150  # Characters. Each row is loaded at every start, so detail belongs in its file.


def _style_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    for path, card in sorted(view.cards.items()):
        if card.problem or not is_listable(view, path):
            continue
        if not card.description:
            message = "It has no `description`, by which the agent judges whether to read it."
            yield Finding("schema", at_place(path, 1), message)
        if card.type and card.type.lower() not in TYPES:
            message = f"Its type “{card.type}” is not one of {', '.join(TYPES)}."
            yield Finding("schema", at_place(path, 1), message)
    if index := read_index(view):
        rows = (row.link.row for row in rows_in(view, index))
        if long := [at for at in rows if len(index.lines[at]) > _ROW_LENGTH]:
            message = f"{counted(len(long), 'row')} over {_ROW_LENGTH} characters: detail belongs"
            message += " in the topic file."
            yield Finding("long-row", at_place(index.path, long[0] + 1), message, about="rows")


CHECKS = (
    Check("index-rows", ClaudeIndex().findings),
    Check("style", _style_findings),
    Check("archive-marks", archive_marks.findings, Topic.LIFECYCLE),
)
