"""The Part: one row of the entry pane, such as a fact, a heading or a gap."""

from collections.abc import Callable
from typing import NamedTuple

from rich.text import Text

from memtend.core.text.facts import Fact

Wrap = Callable[[Text, int, Text | str], list[Text]]  # A text, the width, and a lead.
LayOut = Callable[[list[Text], int], list[Text]]


class EntryPart(NamedTuple):
    """`texts` gives its words unwrapped, to be searched and lit. `lay_out` fits them to a width."""

    lay_out: LayOut
    texts: Callable[[], list[Text]] = list
    start: int = -1
    end: int = -1
    fact: Fact | None = None
    backlink: str | None = None
    linked: bool = False
    warnings: tuple[str, ...] = ()  # They show while the cursor is on it.


def ornament(draw: Callable[[int], list[Text]]) -> EntryPart:
    """Make a part that has none of the entry's words."""
    return EntryPart(lambda texts, width: draw(width))


GAP = ornament(lambda width: [Text()])
