"""The Card: what lists and link resolution need to know of a file without reading it."""

import hashlib
from itertools import compress
from operator import is_, is_not
from typing import Literal, NamedTuple

from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.encoding import well_formed
from memtend.core.text.names import folder_of, name_key, stem

Role = Literal["entry", "index", "inbox", "pointer", "instructions"]


class Card(NamedTuple):
    """Lists are held one item to a line, since many small lists are slow to load."""

    path: str
    title: str
    role: Role = "entry"
    digest: str = ""  # Of the bytes. Empty if they could not be read.
    description: str = ""
    type: str = ""
    updated: str = ""
    tag_lines: str = ""
    name_lines: str = ""
    facts: int = 0
    doubts: int = 0
    problem: str = ""
    items: int = 0  # Its facts, less the nested ones: what an inbox sort would ask about.
    is_dated: bool = False  # `updated` is a date that the file gives. If not, it is `changed`.
    changed: str = ""  # The day of the file's last change.
    committed: bool = False  # That day is known from git, and not from the file's mtime.
    loads: str = ""  # For an instruction file: always, later or never. Its `type` is its scope.

    @property
    def reaches_agent(self) -> bool:
        """Of an instruction file: whether the store's own agent ever loads it."""
        return self.loads in ("always", "later")

    def changed_on(self, day: str, *, committed: bool = False) -> "Card":
        updated = self.updated if self.is_dated else day
        return self._replace(updated=updated, changed=day, committed=committed)

    @property
    def is_entry(self) -> bool:
        """Whether it counts as an entry. An index does not, nor a file that cannot be read."""
        return self.role == "entry" and bool(self.digest)

    @property
    def tags(self) -> list[str]:
        return self.tag_lines.splitlines()

    @property
    def names(self) -> list[str]:
        return self.name_lines.splitlines()

    @property
    def keys(self) -> set[str]:
        """The name keys that a link to this file can have."""
        folder = [folder_of(self.path)] if self.role == "index" else []
        return {name_key(name) for name in (self.path, *self.names, *folder)}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def card_of(doc: Document, role: Role) -> Card:
    stated = first_date(doc.field("updated") or doc.field("modified"))
    return Card(
        doc.path,
        well_formed(doc.title),
        role,
        digest(doc.data),
        well_formed(doc.field("description")),
        well_formed(doc.field("type").replace("[[", "").replace("]]", "")),
        stated or (doc.dates[-1] if doc.dates else ""),
        well_formed("\n".join(doc.tags)),
        well_formed("\n".join(doc.names)),
        sum(fact.state != "superseded" for fact in doc.facts),
        sum(fact.state == "doubted" for fact in doc.facts),
        well_formed(doc.problems[0].message) if doc.problems else "",
        len(doc.outer_facts),
        bool(stated or doc.dates),
    )


def differing(old: dict[str, Card], new: dict[str, Card]) -> set[str]:
    """The paths whose cards were added, replaced or removed."""
    if len(old) == len(new) and all(map(is_, old, new)):  # The same files, as after most writes.
        return set(compress(new, map(is_not, old.values(), new.values())))
    return {path for path, card in new.items() if old.get(path) is not card} | (
        old.keys() - new.keys()
    )


def unreadable_card(path: str, why: str) -> Card:
    return Card(path, well_formed(stem(path)), problem=well_formed(why))
