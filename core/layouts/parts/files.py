"""Which files belong to a store, and where an agent keeps its stores."""

from pathlib import Path
from typing import NamedTuple

HIDDEN_RECORDS = ".memtend"  # For `StoreFiles.records`, where the agent would otherwise load them.
SKILL_FOLDERS = (".agents/skills", ".claude/skills")


class StoreFiles(NamedTuple):
    """Where things lie in a store. Paths are from its root, and an empty one means "none"."""

    scope: tuple[str, ...] = ("",)  # The folders and files that are memory. "" is the root.
    index_names: tuple[str, ...] = ("INDEX.md", "MEMORY.md")
    copies: tuple[str, ...] = ()  # Globs of the agent's backups. Only purge looks at them.
    neighbours: tuple[str, ...] = ()  # The agent's other files. Purge only reports them.
    derived: tuple[str, ...] = ()  # Files and folders that are memory, though not markdown.
    reports: tuple[str, ...] = ()  # Folders of the agent's logs. They are read, but hold no facts.
    shared: tuple[str, ...] = ()  # Folders with an index of their own, which others keep.
    generated: tuple[str, ...] = ()  # Files and folders that the agent writes again. Read-only.
    never_opened: tuple[str, ...] = ()  # Globs of the agent's databases, which hold credentials.
    agent_copies: str = ""  # For a purge's receipt: where else the agent keeps what it was told.
    asks_legal_basis: bool = False  # The format wants a person to choose one for the purge log.
    locks: tuple[str, ...] = ()  # The agent's own lock files, which we hold while we write.
    records: str = ""  # The folder above the tombstones and the purge log. "" is the root.
    episodes: str = ""  # The folder for records of events. Without one, they go to the inbox.
    glossary: str = ""  # The store's own terms. Search takes a term for its meaning.
    wiki: str = ""  # The folder of compiled pages.
    entries_at_root: bool = True  # If not, a person must choose a folder for a new entry.


class Location(NamedTuple):
    """A folder in which an agent may keep a store. It need not exist."""

    folder: Path
    name: str = ""  # What the list of stores calls it. By default, its path.
    assumed: bool = False  # Any markdown here is this agent's, even with no sign of its format.
    moves_to: Path | None = None  # Where the agent looks now, if this is an old location.
