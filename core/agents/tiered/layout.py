"""HOT, WARM and COLD: a small cache that is always loaded, topic files, and a dated archive."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from memtend.core.agents.tiered import cold
from memtend.core.agents.tiered.files import (
    GLOSSARY,
    HOT,
    STANDARD_FILES,
    WIKI,
    blank,
    default_folder,
    is_topic,
    type_in,
)
from memtend.core.agents.tiered.limits import HOT_BUDGET
from memtend.core.check import Check
from memtend.core.draft import Draft
from memtend.core.layouts.base import Layout
from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.layouts.parts.files import Location, StoreFiles
from memtend.core.layouts.parts.inbox import INBOX_FOLDER
from memtend.core.layouts.parts.links import LinkStyle, arrow_link
from memtend.core.layouts.shared.action_input import RunAction
from memtend.core.layouts.shared.bare_paths import update_paths
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.text.budget import Budget
from memtend.core.text.card import Role
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import is_within
from memtend.core.view import View

_LAWFUL_BASIS = (
    "If this entity is a person, you may need a lawful basis to keep it (GDPR Art. 6), such as "
    "consent, a contract or a legitimate interest. This is not legal advice."
)


class _Facts(FactStyle):
    def caveat(self, doc: Document, fact: Fact) -> str:
        from memtend.core.agents.tiered.decisions import advisory

        return "advisory" if any(one.facts[0] == fact for one in advisory(doc)) else ""


class Tiered(Layout):
    name = "tiered"
    label = "HOT/WARM/COLD"
    files = StoreFiles(
        index_names=("index.md", "INDEX.md"), glossary=GLOSSARY, wiki=WIKI, asks_legal_basis=True
    )
    facts = _Facts()
    links = LinkStyle(
        arrow_link,
        kinds=("wiki", "markdown", "arrow"),
        dead_allowed=False,
        root_prefix="memory/",
        checks_own_index=True,
    )
    archive = cold.DatedArchive()
    tiers = ("HOT", "WARM", "COLD")

    @property
    def checks(self) -> Sequence[Check]:
        from memtend.core.agents.tiered.checks import CHECKS

        return CHECKS

    @property
    def actions(self) -> Mapping[str, RunAction]:
        from memtend.core.agents.tiered import decisions, glossary, hot

        return {
            "promote": lambda draft, given: hot.promote(
                draft, given.path, given.fact, given.reason
            ),
            "demote": lambda draft, given: hot.demote(draft, given.path, given.fact),
            "approve": lambda draft, given: decisions.approve(draft, given.path, given.fact),
            "define": lambda draft, given: glossary.define(draft, given.term, given.meaning),
        }

    @classmethod
    def locations(cls, home: Path, project: Path | None) -> list[Location]:
        return [Location(project / "memory")] if project else []

    def always_loaded(self, view: View) -> list[str]:
        return [HOT] if view.card(HOT) else []

    def is_bookkeeping(self, path: str) -> bool:
        return is_within(path, WIKI) or super().is_bookkeeping(path)

    def role(self, doc: Document) -> Role:
        # The wiki repeats what entries say, and must not be taken for their duplicate or rival.
        return "index" if is_within(doc.path, WIKI) else super().role(doc)

    def tier(self, path: str) -> str | None:
        if is_within(path, INBOX_FOLDER):
            return None
        if path == HOT:
            return "HOT"
        return "COLD" if self.is_archived(path) else "WARM"

    def budget(self, view: View, path: str) -> Budget | None:
        if path == HOT:
            return HOT_BUDGET
        return Budget(lines=200) if is_topic(view, path) else None

    def starter(self, view: View) -> dict[str, str]:
        return {HOT: "# Hot cache\n"} | {
            path: blank(*head) for path, head in STANDARD_FILES.items()
        }

    def entry_path(self, view: View, entry: NewEntry) -> str:
        folder = entry.folder or default_folder(entry.type)
        return super().entry_path(view, entry._replace(folder=folder))

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        kind = entry.type or type_in(entry.folder)
        entry = entry._replace(description=entry.description or entry.title, type=kind)
        return {"name": entry.title, **super().new_fields(view, entry)}

    def update_bookkeeping(self, draft: Draft) -> None:
        update_paths(draft)
        cold.update_origins(draft)
        if any(c.action == "create" and c.path.startswith("entities/") for c in draft.changes()):
            draft.warnings.append(_LAWFUL_BASIS)
        super().update_bookkeeping(draft)
        if any(is_within(path, WIKI) for path in draft.cards):
            from memtend.core.agents.tiered.wiki import bookkeeping

            bookkeeping.update(draft)

    def without_entries(self, doc: Document, paths: set[str]) -> Document:
        from memtend.core.agents.tiered.wiki import bookkeeping

        if not is_within(doc.path, WIKI):
            return doc
        return bookkeeping.without_entries(self.links.root_prefix, doc, paths)
