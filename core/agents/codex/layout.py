"""Codex 0.177: one store for all projects, which its model writes again from a database."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from memtend.core.agents.codex import own_folder
from memtend.core.agents.codex.files import (
    EDITABLE,
    HANDBOOK,
    NOTES,
    RAW,
    ROLLOUTS,
    SUMMARY,
    VERSION,
    has_version,
)
from memtend.core.agents.codex.limits import SUMMARY_BUDGET
from memtend.core.check import Check, CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.layouts.parts.fields import FieldStyle
from memtend.core.layouts.parts.files import HIDDEN_RECORDS, Location, StoreFiles
from memtend.core.layouts.parts.links import LinkStyle
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.text.budget import Budget
from memtend.core.text.document import Dialect, Document
from memtend.core.text.names import is_within
from memtend.core.text.ref import at_place
from memtend.core.view import View

_FOLDERS = ("memories", "memories_v2")
_INSTEAD = f"Change {SUMMARY} or {HANDBOOK}, and memtend leaves Codex a note of it."


class _Facts(FactStyle):
    def parse(self, path: str, data: bytes, is_index: bool) -> Document:
        """Our note of a correction quotes what was dropped, which must not pass for memory."""
        is_ours = is_within(path, NOTES) and bool(re.search(r"-correction\d*\.md$", path))
        return Document(path, data, Dialect(is_past=is_ours))


class Codex(Layout):
    name = "codex"
    label = "Codex"
    files = StoreFiles(
        scope=(*EDITABLE, RAW, ROLLOUTS, NOTES),
        index_names=(),
        generated=(RAW, ROLLOUTS),
        neighbours=("phase2_workspace_diff.md",),
        records=HIDDEN_RECORDS,
        agent_copies=(
            "Not searched: Codex's database and sessions, from which it writes these files "
            "again, so the text can come back; nor its skills, and its copies in .git and "
            ".codex-baseline. No note asks it to forget, because that would keep the name."
        ),
    )
    facts = _Facts()
    fields = FieldStyle("none")
    entry_fields = ()
    links = LinkStyle(kinds=())
    inbox = None

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.files = self.files._replace(locks=(f"../{root.name}.lock",))

    @property
    def checks(self) -> Sequence[Check]:
        return [Check("summary-version", _version_findings)]

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> Iterator[Location]:
        if project is None:
            for name in _FOLDERS:
                yield Location(own_folder(home) / name, f"Codex: {name}", assumed=True)

    def always_loaded(self, view: View) -> list[str]:
        return [SUMMARY] if view.card(SUMMARY) else []

    def budget(self, view: View, path: str) -> Budget | None:
        return SUMMARY_BUDGET if path == SUMMARY else None

    def starter(self, view: View) -> dict[str, str]:
        return {SUMMARY: f"{VERSION}\n"}

    def entry_path(self, view: View, entry: NewEntry) -> str:
        raise MemtendError("A codex store has no place for a new entry.", _INSTEAD)

    def update_bookkeeping(self, draft: Draft) -> None:
        from memtend.core.agents.codex.notes import write_note

        for change in draft.changes():
            for path in filter(None, (change.source, change.path)):
                if self.is_generated(path):
                    message = f"{path} is read-only: Codex writes it again from its database."
                    raise MemtendError(message, _INSTEAD)
        if leaving := [*draft.moved, *draft.merged]:
            raise MemtendError(f"{leaving[0]} keeps its name and place, where Codex looks for it.")
        _require_version(draft)
        write_note(draft)

    def update_after_purge(self, draft: Draft) -> None:
        """Generated files are purged too. No note is written, since it would keep the name."""
        _require_version(draft)


def _require_version(draft: Draft) -> None:
    old, new = (view.optional_document(SUMMARY) for view in (draft.before, draft))
    if old and new and has_version(old) and not has_version(new):
        message = (
            f"The first line of {SUMMARY} must stay `{VERSION}`: Codex knows its form by that."
        )
        raise MemtendError(message, "Nothing was changed.")


def _version_findings(context: CheckContext) -> Iterator[Finding]:
    summary = context.view.optional_document(SUMMARY)
    if summary and not has_version(summary):
        message = f"Its first line is not `{VERSION}`, by which Codex knows its form."
        # Without the line the file may be of another form, and only a person can tell.
        is_lower_down = summary.text.split()[:1] == [VERSION]
        repair = repair_choice("put it first", f"Mend {SUMMARY}", _put_first, safe=is_lower_down)
        place = at_place(SUMMARY, 1)
        yield Finding("summary-version", place, message, "error", (repair,), about="version")


def _put_first(draft: Draft) -> None:
    summary = draft.document(SUMMARY)
    summary = summary.with_text(summary.text.lstrip())
    if not has_version(summary):
        summary = summary.spliced(0, 0, [VERSION, ""])
    draft.put_bookkeeping(summary)
