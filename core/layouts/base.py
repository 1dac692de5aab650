"""The Layout: one agent's conventions. This base is `plain`, for any folder of markdown."""

import os
import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from memtend.core.errors import MemtendError
from memtend.core.finding import Finding
from memtend.core.layouts.shared.settings import Settings
from memtend.core.storage.folder import is_hidden
from memtend.core.text.budget import Budget, Gauge, measure
from memtend.core.text.card import Role
from memtend.core.text.document import Dialect, Document
from memtend.core.text.facts import Fact
from memtend.core.text.links import LinkKind
from memtend.core.text.names import folder_of, is_file_name, is_markdown, is_within, slug
from memtend.core.view import View

if TYPE_CHECKING:
    from memtend.core.draft import Draft
    from memtend.core.layouts.wiki import Wiki


RECORDS = ".memtend"


class NewEntry(NamedTuple):
    title: str
    folder: str = ""
    type: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    source: str = ""
    agent: str = ""
    body: str = ""


class Layout:
    """One is made for each open store. Only this package may ask which layout it has."""

    name = "plain"

    # Where things are
    homes: tuple[str, ...] = ()  # Globs for where such a store lies within a project.
    scope: tuple[str, ...] = ("",)  # The folders and files that are the store's, from its root.
    unlisted: tuple[str, ...] = ()  # Folders of copies, which purge searches and no list shows.
    neighbours: tuple[str, ...] = ()  # The agent's other files. Purge tells of them, and no more.
    inbox = "inbox"
    inbox_type = ""  # If there is one, each entry of this type is one inbox item.
    archive = "archive"
    episodes = ""  # The folder for records of events. Without one, they go to the inbox.
    glossary = ""  # The file of the store's own terms. Search takes a term for its meaning.
    records = ""  # Where tombstones and the purge log go: RECORDS, if an agent would load them.

    # Indexes and links
    index_names: tuple[str, ...] = ("INDEX.md", "MEMORY.md")
    checks_indexes = False  # Its indexes are left to `findings`, and not checked for dead links.
    lists_names = True  # In an index, a name in backticks stands for the entry of that name.
    link_kinds: tuple[LinkKind, ...] = ("wiki", "markdown", "mem")  # Links even when dead.
    dead_links_allowed = True  # A link may name a note that is yet to be written.
    root_prefix = ""  # What its files may put before a path from the root, such as `memory/`.

    # How an entry is written
    dated = False  # Every fact has a date and a source, and stands under `## Facts`.
    sectioned = False  # A new fact goes under `## Facts`, which is made if need be.
    labelled = False  # New fields are `**Name:** value` lines, not frontmatter.
    tags_field = "tags"

    # What can happen to an entry
    leaves_pointer = False  # A merge leaves a one-line file behind.
    own_fields: tuple[str, ...] = ()  # Fields that a merge leaves for `keep_books` to settle.
    tiers: tuple[str, ...] = ()  # What `tier` can say, in the order shown.
    verbs: tuple[str, ...] = ()  # Which of promote, demote, reinforce, approve, define and compile.

    def __init__(self, root: Path) -> None:
        self.root = root

    @classmethod
    def find_root(cls, folder: Path) -> Path | None:
        """The root of the store of this layout that `folder` is, or is part of."""
        return None

    def project(self) -> Path | None:
        """The project that it is about, where its agent keeps it outside of that."""
        return None

    # Reading

    def holds(self, path: str) -> bool:
        """Whether a sweep of the store would list this file."""
        return (
            is_markdown(path)
            and not (os.path.isabs(path) or is_hidden(path))
            and any(path == p or is_within(path, p) for p in self.scope)
        )

    def is_index(self, path: str) -> bool:
        return posixpath.basename(path) in self.index_names

    def is_bookkeeping(self, path: str) -> bool:
        return self.is_index(path) or not is_markdown(path)

    def is_archived(self, path: str) -> bool:
        return is_within(path, self.archive)

    def document(self, path: str, data: bytes) -> Document:
        return Document(path, data, Dialect(listing=self.is_index(path)))

    def role(self, doc: Document) -> Role:
        if self.is_index(doc.path):
            return "index"
        if len(doc.text) < 400 and re.fullmatch(r"Merged into \S+ \(.*\)", doc.text.strip()):
            return "pointer"
        return "inbox" if is_within(doc.path, self.inbox) else "entry"

    def settings(self, view: View) -> Settings:
        return Settings()

    def tier(self, path: str) -> str | None:
        return None

    def caveat(self, doc: Document, fact: Fact) -> str:
        """A word that the reader should see beside a fact, such as “advisory”."""
        return ""

    def budget(self, view: View, path: str) -> Budget | None:
        return None

    def gauge(self, view: View, doc: Document) -> Gauge | None:
        budget = self.budget(view, doc.path)
        return budget and measure(doc, budget)

    def always_loaded(self, view: View) -> str | None:
        """The file that the agent loads at every start. Its gauge stands in the header."""
        return None

    def inbox_files(self, view: View) -> list[str]:
        return sorted(card.path for card in view.cards.values() if card.role == "inbox")

    def waiting(self, view: View) -> int:
        """How many items the inbox holds, from the cards alone."""
        return sum(card.items for path in self.inbox_files(view) if (card := view.card(path)))

    def findings(self, view: View) -> Iterable[Finding]:
        """What breaks this layout's own rules. Budgets, links and the like are checked for all."""
        return ()

    def lifecycle(self, view: View, uses: Mapping[str, Sequence[str]]) -> Iterable[Finding]:
        """What is due to be archived, promoted or demoted. `uses` has the days of opening."""
        return ()

    def growth(self, view: View) -> Iterable[Finding]:
        """What has outgrown its place, with ways to split it."""
        return ()

    # Where things go

    def entry_path(self, view: View, entry: NewEntry) -> str:
        # Obsidian shows a note by its file's name, and finds `[[Title]]` by nothing else.
        titled = self.name == "plain" and view.exists(".obsidian") and is_file_name(entry.title)
        return posixpath.join(entry.folder, f"{entry.title if titled else slug(entry.title)}.md")

    def inbox_path(self, view: View) -> str:
        return f"{self.inbox}/{view.today}.md"

    def external_file(self, text: str) -> Path | None:
        """The file of another store, where a fact like this belongs there and not here."""
        return None

    def archive_path(self, view: View, path: str) -> str:
        return f"{self.archive}/{path}"

    def restored_path(self, view: View, path: str) -> str:
        return path[len(self.archive) + 1 :]

    def keeps_history(self, path: str) -> bool:
        """False for a file that an agent loads whole: there the journal keeps the past."""
        return not self.is_index(path)

    # What is written

    def starter(self, view: View) -> dict[str, str]:
        """The files of a new store."""
        return {}

    def new_fields(self, view: View, entry: NewEntry) -> dict[str, Any]:
        fields = {"description": entry.description, "type": entry.type}
        return {**fields, self.tags_field: list(entry.tags)}

    def link(self, view: View, source: str, path: str) -> str:
        """A link from one entry to another, in the manner of the store."""
        from memtend.core.layouts.shared.relink import target_for

        kinds = {link.kind for doc in view.documents([source]) for link in doc.links}
        if "mem" in kinds or ".serena" in self.root.parts:
            return f"`mem:{target_for(view, source, 'mem', path)}`"
        if "wiki" in kinds or view.exists(".obsidian"):
            return f"[[{target_for(view, source, 'wiki', path)}]]"
        label = as_label(view.document(path).title)
        return f"[{label}]({target_for(view, source, 'markdown', path)})"

    def act(self, verb: str, draft: "Draft", path: str, fact: Fact | None, text: str) -> str:
        """Do one of `verbs` on the draft, and return the summary.

        For `define`, `path` is the term and `text` its meaning. For the others `text` is a reason.
        """
        raise MemtendError(f"A {self.name} store has nothing to {verb}.")

    def wiki(self) -> "Wiki":
        """A layout that has one also has the verb `compile`."""
        raise MemtendError(f"A {self.name} store has no wiki.", "Only a tiered store has one.")

    def update_bookkeeping(self, draft: "Draft") -> None:
        """Add the links, index rows and dates that the draft needs, so that no action has to."""
        from memtend.core.layouts.shared import bookkeeping

        bookkeeping.update_dates(draft)
        bookkeeping.update_links(draft)

    def without_entries(self, doc: Document, paths: set[str]) -> Document:
        """An old version of a file, less what the books had copied into it from purged entries."""
        return doc

    def update_counts(self, draft: "Draft") -> None:
        """The part of the books that an undo must work out again when others have written since."""


def has_file(folder: Path, name: str) -> Path | None:
    """The file of this name, in any case."""
    spellings = (name, name.lower(), name.capitalize(), name.upper())
    return next((folder / one for one in spellings if (folder / one).is_file()), None)


def category_of(path: str) -> str:
    return folder_of(path).partition("/")[0]


def as_label(title: str) -> str:
    """A title that can stand between the brackets of a markdown link."""
    return re.sub(r"([\[\]\\])", r"\\\1", title)


def line_of_field(doc: Document, name: str) -> int:
    """Where a finding about a frontmatter field points: its line, or else the file's first."""
    return doc.front.keys[name].start + 1 if name in doc.front.keys else 1


def body_start(doc: Document) -> int:
    """The row after the frontmatter, and after a first heading that only repeats the title."""
    titled = doc.heading and doc.heading.title == doc.title and doc.blocks[0].kind == "heading"
    return doc.blocks[0].end if titled else doc.front.end
