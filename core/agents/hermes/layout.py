"""Hermes Agent 0.19: two small files, which are loaded whole at every start."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from memtend.core.agents.hermes import own_folder
from memtend.core.agents.hermes.facts import (
    SeparatedFacts,
    as_agent_writes,
    stray_separators,
    without_strays,
)
from memtend.core.agents.hermes.screening import objection_to
from memtend.core.check import Check, CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.errors import MemtendError
from memtend.core.finding import EDIT, Finding
from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.fields import FieldStyle
from memtend.core.layouts.parts.files import HIDDEN_RECORDS, Location, StoreFiles
from memtend.core.layouts.parts.links import LinkStyle
from memtend.core.layouts.shared.agent_settings import setting, settings_if_readable
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.text.blocks import SEPARATOR
from memtend.core.text.budget import Budget
from memtend.core.text.frontmatter import as_text
from memtend.core.text.ref import at_place, ref_to
from memtend.core.view import View

_FOLDER = "memories"  # In Hermes's own folder, or in a profile's.
# Each file's setting under `memory` in config.yaml, and its default in characters.
_LIMITS = {"MEMORY.md": ("memory_char_limit", 2200), "USER.md": ("user_char_limit", 1375)}
_FILES = tuple(_LIMITS)


class Hermes(Layout):
    name = "hermes"
    label = "Hermes"
    files = StoreFiles(
        scope=_FILES,
        index_names=(),
        copies=("*.md.bak.*",),
        locks=tuple(f"{name}.lock" for name in _FILES),
        records=HIDDEN_RECORDS,
        agent_copies=(
            "Not searched: Hermes's past sessions, which it keeps in its home folder and can "
            "search. `hermes sessions` lists and deletes them."
        ),
    )
    facts = SeparatedFacts()
    fields = FieldStyle("none")
    entry_fields = ()
    links = LinkStyle(kinds=())
    inbox = None

    @property
    def checks(self) -> Sequence[Check]:
        return [Check("separators", _separator_findings), Check("dropped", _dropped_findings)]

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> Iterator[Location]:
        if project is not None:
            return
        own = own_folder(home)
        if own.parent.name == "profiles":  # The agent sets the variable to the profile in use.
            own = own.parent.parent
        yield Location(own / _FOLDER, "Hermes", assumed=True)
        for folder in sorted(own.glob(f"profiles/*/{_FOLDER}")):
            yield Location(folder, f"Hermes: {folder.parent.name}", assumed=True)

    def owner(self) -> str:
        return self.root.parent.name if self.root.parent.parent.name == "profiles" else ""

    def always_loaded(self, view: View) -> list[str]:
        return [name for name in _FILES if view.card(name)]

    def budget(self, view: View, path: str) -> Budget | None:
        if path not in _LIMITS:
            return None
        name, default = _LIMITS[path]
        config = settings_if_readable(self.root.parent / "config.yaml")
        given = as_text(setting(config, "memory", name))
        limit = int(given) if given.isdecimal() and len(given) < 10 else 0
        return Budget(characters=limit or default, counted_text=as_agent_writes)

    def starter(self, view: View) -> dict[str, str]:
        return dict.fromkeys(_FILES, "")

    def entry_path(self, view: View, entry: NewEntry) -> str:
        message = f"A hermes store has no place for a new entry: it is only {' and '.join(_FILES)}."
        raise MemtendError(message, "Add a fact to one of them.")

    def update_bookkeeping(self, draft: Draft) -> None:
        """Mend the separators of a file, if the change has put one astray."""
        for doc in draft.documents(c.path for c in draft.changes() if self.holds(c.path)):
            before = draft.before.optional_document(doc.path)
            strays_before = len(stray_separators(before)) if before else 0
            if len(stray_separators(doc)) > strays_before:
                draft.put_bookkeeping(without_strays(doc))


def _separator_findings(context: CheckContext) -> Iterator[Finding]:
    for doc in context.documents():
        if strays := stray_separators(doc):
            yield _stray_finding(doc.path, strays[0] + 1)


def _dropped_findings(context: CheckContext) -> Iterator[Finding]:
    for doc in context.documents():
        for fact in doc.facts:
            if objection := objection_to("\n".join(doc.lines_of(fact.block)), is_memory=True):
                message = f"Hermes leaves this fact out: it takes {objection} for an attack."
                refs = (ref_to(doc, fact),)
                yield Finding("never-loads", refs, message, "warning", (EDIT,), about=fact.text)


def _stray_finding(path: str, line: int) -> Finding:
    def mend(draft: Draft) -> None:
        draft.put_bookkeeping(without_strays(draft.document(path)))

    message = (
        f"A {SEPARATOR} must stand alone between two facts, with no space or blank line beside "
        "it. Otherwise Hermes joins the facts, or refuses to change any."
    )
    repair = repair_choice("mend the separators", f"Mend the separators of {path}", mend)
    place = at_place(path, line)
    return Finding("stray-separator", place, message, "error", (repair,), about="separators")
