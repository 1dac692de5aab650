"""The Selection: what the browser showed and had marked when a key was pressed."""

from collections.abc import Sequence
from typing import NamedTuple

from memtend.core.search.as_of import AsOf
from memtend.core.text.card import Card
from memtend.core.text.facts import Fact


class Selection(NamedTuple):
    """A flow acts on this, and never on what the panes show later."""

    path: str  # The file in the entry pane, or "".
    card: Card | None
    line: int | None
    fact: Fact | None  # Only if it is visibly chosen.
    has_unchosen_fact: bool  # The entry has a fact to choose, but the screen shows none as chosen.
    in_entry_pane: bool
    marked_paths: Sequence[str]
    marked_facts: Sequence[Fact]
    folder: str | None  # The folder that is chosen in the tree, if one is.
    query: str
    results: Sequence[tuple[str, int | None]]  # Of the search: each one's path and line.
    missed_word: str  # The last search that found nothing.
    as_of: AsOf | None

    @property
    def paths(self) -> list[str]:
        """The marked entries, or else the one that is shown."""
        if self.marked_paths:
            return list(self.marked_paths)
        return [self.path] if self.path else []
