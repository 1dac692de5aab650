"""HOT, WARM and COLD: a small cache that is always loaded, topic files, and a dated archive."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtend.core.finding import Finding
from memtend.core.layouts.base import Layout, NewEntry
from memtend.core.text.budget import Budget
from memtend.core.text.card import Role
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import is_within
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.draft import Draft
    from memtend.core.layouts.wiki import Wiki

HOT, DECISIONS, LOOPS, GLOSSARY = "hot-cache.md", "decisions.md", "open-loops.md", "glossary.md"
WIKI = "wiki"
_STANDING = {
    DECISIONS: ("Decisions", "What was decided, and who approved it", "decision"),
    LOOPS: ("Open loops", "Questions and tasks that are still open", "open-loops"),
    GLOSSARY: ("Glossary", "The project's own terms", "glossary"),
}


_LAWFUL_BASIS = (
    "If this entity is a person, you may need a lawful basis to keep it (GDPR Art. 6), such as "
    "consent, a contract or a legitimate interest. This is not legal advice."
)


class Tiered(Layout):
    name = "tiered"
    index_names = ("index.md", "INDEX.md")
    checks_indexes = True
    link_kinds = ("wiki", "markdown", "arrow")
    dead_links_allowed = False
    root_prefix = "memory/"
    homes = ("memory",)
    tiers = ("HOT", "WARM", "COLD")
    glossary = GLOSSARY
    verbs = ("promote", "demote", "approve", "define", "compile")

    @classmethod
    def find_root(cls, folder: Path) -> Path | None:
        above = (up for up in folder.parents[:3] if up.name == "memory")
        return next(filter(_is_root, (folder, folder / "memory", *above)), None)

    def is_bookkeeping(self, path: str) -> bool:
        return is_within(path, WIKI) or super().is_bookkeeping(path)

    def role(self, doc: Document) -> Role:
        # The wiki repeats what entries say, and must not be taken for their duplicate or rival.
        return "index" if is_within(doc.path, WIKI) else super().role(doc)

    def tier(self, path: str) -> str | None:
        if is_within(path, self.inbox):
            return None
        return "HOT" if path == HOT else "COLD" if self.is_archived(path) else "WARM"

    def caveat(self, doc: Document, fact: Fact) -> str:
        from memtend.core.layouts.tiered.decisions import advisory

        return "advisory" if any(one.facts[0] == fact for one in advisory(doc)) else ""

    def budget(self, view: View, path: str) -> Budget | None:
        if path == HOT:
            return Budget(lines=80, bytes=25 * 1024, cuts=True)
        return Budget(lines=200) if is_topic(view, path) else None

    def always_loaded(self, view: View) -> str | None:
        return HOT if view.card(HOT) else None

    def findings(self, view: View) -> Iterable[Finding]:
        from memtend.core.layouts.tiered import checks
        from memtend.core.layouts.tiered.wiki import bookkeeping

        return (*checks.findings(view), *bookkeeping.findings(view))

    def lifecycle(self, view: View, uses: Mapping[str, Sequence[str]]) -> Iterable[Finding]:
        from memtend.core.layouts.tiered import lifecycle

        return lifecycle.findings(view, uses)

    def entry_path(self, view: View, entry: NewEntry) -> str:
        folder = entry.folder or default_folder(entry.type)
        return super().entry_path(view, entry._replace(folder=folder))

    def archive_path(self, view: View, path: str) -> str:
        from memtend.core.layouts.tiered import cold

        return cold.archive_path(view, path)

    def restored_path(self, view: View, path: str) -> str:
        from memtend.core.layouts.tiered import cold

        return cold.restored_path(view, path)

    def keeps_history(self, path: str) -> bool:
        return path != HOT and super().keeps_history(path)

    def starter(self, view: View) -> dict[str, str]:
        return {HOT: "# Hot cache\n"} | {path: blank(*head) for path, head in _STANDING.items()}

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        kind = entry.type or type_in(entry.folder)
        entry = entry._replace(description=entry.description or entry.title, type=kind)
        return {"name": entry.title, **super().new_fields(view, entry)}

    def link(self, view: View, source: str, path: str) -> str:
        from memtend.core.layouts.shared.bare_paths import bare_path

        return f"→ {bare_path(view, path)}"

    def act(self, verb: str, draft: "Draft", path: str, fact: Fact | None, text: str) -> str:
        from memtend.core.layouts.tiered import decisions, glossary, hot

        match verb:
            case "promote":
                return hot.promote(draft, path, fact, text)
            case "demote":
                return hot.demote(draft, path, fact)
            case "approve":
                return decisions.approve(draft, path, fact)
            case "define":
                return glossary.define(draft, path, text)
        return super().act(verb, draft, path, fact, text)

    def wiki(self) -> "Wiki":
        from memtend.core.layouts.tiered import wiki

        return wiki

    def without_entries(self, doc: Document, paths: set[str]) -> Document:
        from memtend.core.layouts.tiered.wiki.bookkeeping import without_entries

        return without_entries(self.root_prefix, doc, paths) if is_within(doc.path, WIKI) else doc

    def update_bookkeeping(self, draft: "Draft") -> None:
        from memtend.core.layouts.shared.bare_paths import update_paths
        from memtend.core.layouts.tiered import cold

        update_paths(draft)
        cold.update_origins(draft)
        if any(c.action == "create" and c.path.startswith("entities/") for c in draft.changes()):
            draft.warnings.append(_LAWFUL_BASIS)
        super().update_bookkeeping(draft)
        if any(is_within(path, WIKI) for path in draft.cards):
            from memtend.core.layouts.tiered.wiki import bookkeeping

            bookkeeping.update(draft)


def is_topic(view: View, path: str) -> bool:
    """A WARM file, other than the wiki's and the logs, which have forms of their own."""
    logs = ("wiki/", "privacy/", "audits/gdpr-purges.md")
    warm = view.layout.tier(path) == "WARM" and not view.layout.is_index(path)
    return warm and not path.startswith(logs)


def default_folder(kind: str) -> str:
    return "entities" if kind.startswith("entity") else "research"


def type_in(place: str) -> str:
    """The type that a folder, or the path of a file, suggests."""
    if place in _STANDING:
        return _STANDING[place][2]
    return "entity" if place.partition("/")[0] == "entities" else "reference"


def blank(title: str, description: str, kind: str) -> str:
    return f"---\nname: {title}\ndescription: {description}\ntype: {kind}\n---\n\n# {title}\n"


def open_or_start(view: View, path: str, text: str = "") -> Document:
    """The file, or else how it starts: with `text`, or as in a new store."""
    if view.exists(path):
        return view.document(path)
    return view.layout.document(path, (text or view.layout.starter(view)[path]).encode())


def _is_root(folder: Path) -> bool:
    """One of these names alone could be in any vault."""
    named, hot = folder.name == "memory", (folder / HOT).is_file()
    if not (named or hot):
        return False
    others = sum((folder / name).is_file() for name in _STANDING)
    return (named or others > 0) if hot else others > 1 and (folder / LOOPS).is_file()
