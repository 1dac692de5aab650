"""The Sheet: a text laid out as statements, for a person to decide on one at a time."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from memtend.core.plan import Plan
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact

if TYPE_CHECKING:
    from memtend.core.view import View

KEEP, EDIT, REVERT = "y", "e", "x"


class Piece(NamedTuple):
    """A block of a file, its frontmatter, or a blank line. `kind` is a block's, if it is one."""

    kind: str
    lines: tuple[str, ...]
    fact: Fact | None = None

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


BLANK = Piece("blank", ("",))


class SheetRow(NamedTuple):
    """One piece on a sheet. The cursor stops only at a row that has choices."""

    piece: Piece
    choices: Mapping[str, str] = {}  # Each key, and its label.
    sign: str = ""  # "+" added, "-" removed, "~" changed.
    why: str = ""  # Why it is picked out.
    old: Piece | None = None  # What a changed row said before.
    section: str = ""  # Where a copy of it goes, unless the person chooses another place.


class Decision(NamedTuple):
    key: str
    text: str = ""  # The person's own words, after an edit.
    section: str = ""


Decisions = Mapping[int, Decision]  # By the row's place on the sheet.


class Sheet(NamedTuple):
    """A text to go through line by line. `plan` makes one Plan of all that was decided."""

    title: str
    rows: tuple[SheetRow, ...]
    plan: Callable[["View", Decisions], Plan]
    undecided: str  # What becomes of the rows with no decision, as a sentence.
    suggested: Decisions = {}  # noqa: RUF012
    target: str = ""  # The file that rows are copied to, if they are.
    sections: tuple[str, ...] = ()  # Its headings.


def split_pieces(doc: Document) -> Iterator[Piece]:
    """Split a file into pieces, which together hold each of its lines once."""
    facts = {fact.block: fact for fact in doc.facts}
    blocks = {block.start: block for block in doc.blocks}
    row = doc.front.end
    if row:
        yield Piece("frontmatter", tuple(doc.lines[:row]))
    while row < len(doc.lines):
        block = blocks.get(row)
        if block:
            yield Piece(block.kind, tuple(doc.lines_of(block)), facts.get(block))
            row = block.end
        else:
            yield Piece("markup" if doc.lines[row].strip() else "blank", (doc.lines[row],))
            row += 1
