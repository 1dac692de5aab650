"""The Selection: what the browser showed and had marked when a key was pressed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from memtend.core.search.as_of import AsOf
from memtend.core.text.card import Card
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact

if TYPE_CHECKING:
    from memtend.core.text.ref import Ref


class Selection(NamedTuple):
    """A flow acts on this, and never on what the panes show later."""

    path: str = ""  # The file in the entry pane.
    card: Card | None = None
    line: int | None = None
    fact: Fact | None = None  # Only if it is visibly chosen.
    doc: Document | None = None  # The file as the entry pane showed it.
    has_unchosen_fact: bool = False  # The entry has facts, but the screen shows none as chosen.
    in_entry_pane: bool = False
    marked_paths: Sequence[str] = ()
    marked_facts: Sequence[Fact] = ()
    folder: str | None = None  # The folder that is chosen in the tree, if one is.
    query: str = ""
    results: Sequence[tuple[str, int | None]] = ()  # Of the search: each one's path and line.
    missed_word: str = ""  # The last search that found nothing.
    as_of: AsOf | None = None

    def ref_to(self, fact: Fact) -> "Ref":
        """Point to one of the shown facts, so that an action finds it or nothing."""
        from memtend.core.text.ref import ref_to

        assert self.doc is not None
        return ref_to(self.doc, fact)

    @property
    def paths(self) -> list[str]:
        """The marked entries, or else the one that is shown."""
        if self.marked_paths:
            return list(self.marked_paths)
        return [self.path] if self.path else []
