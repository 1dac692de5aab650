"""Facts in OpenClaw's files. In USER.md, a marker above each bullet says if it still holds."""

from collections.abc import Sequence

from memtend.core.agents.openclaw.files import is_user_file
from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.text import markers
from memtend.core.text.blocks import ITEM
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import without_tail
from memtend.core.text.facts import Fact
from memtend.core.view import View


class OpenClawFacts(FactStyle):
    """A bullet with a status always stays when it is replaced: the agent knows what that means."""

    def add(
        self, view: View, doc: Document, lines: Sequence[str], date: str | None = None
    ) -> Document:
        if is_user_file(doc.path) and ITEM.match(lines[0]):
            lines = [markers.observed_marker(date or str(view.today)), *lines]
        return super().add(view, doc, lines, date)

    def add_moved(self, view: View, doc: Document, fact: Fact, lines: Sequence[str]) -> Document:
        if is_user_file(doc.path) and not ITEM.match(lines[0]):  # It brings its own status.
            return self.add(view, doc, lines)
        return super().add_moved(view, doc, fact, lines)

    def retire(self, view: View, doc: Document, old: Fact) -> Document:
        row = _status_row(doc, old)
        if row is None:
            return super().retire(view, doc, old)
        return doc.spliced(row, row + 1, [markers.as_superseded(doc.lines[row])])

    def with_history(
        self, view: View, doc: Document, before: Document, old: Fact, keeps_tail: bool = False
    ) -> Document:
        row = _status_row(before, old)
        if row is None or doc.lines[: row + 1] != before.lines[: row + 1]:
            return super().with_history(view, doc, before, old, keeps_tail)
        marker, *gap = before.lines[row : old.block.start]
        bullet = without_tail(old, before.lines_of(old.block))
        past = [markers.as_superseded(marker), *gap, *bullet]
        return doc.spliced(row, row + 1, [*past, "", markers.observed_marker(str(view.today))])


def _status_row(doc: Document, fact: Fact) -> int | None:
    """Find the row of the marker that gives this fact's status."""
    has_status = markers.status_of(doc.lines, fact.block.start)
    return markers.marker_row(doc.lines, fact.block.start) if has_status else None
