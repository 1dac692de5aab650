"""The Sheet: a list of things to decide on one at a time, and then to apply together.

A diary's lines, an agent's changes, a purge's matches and the parts of a full file are all sheets.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from memtend.core.plan import Plan
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact

if TYPE_CHECKING:
    from memtend.core.text.ref import Ref
    from memtend.core.view import View

KEEP, EDIT, REMOVE = "y", "e", "x"


class Row(NamedTuple):
    """One thing on a sheet. The cursor stops only where there are choices, and at a `group`."""

    text: str  # Markdown.
    kind: str = (
        "item"  # A block's kind, `frontmatter`, `blank`, `plain` text, or a `group`'s title.
    )
    choices: Mapping[str, str] = {}  # Each key, and its label.
    typed: Mapping[str, str] = {}  # The keys that ask for words, and the words to start from.
    becomes: Mapping[str, str] = {}  # How it would read after a key.
    usual: str = ""  # The key that ticking it means, if not the first.
    place: "Ref | None" = None  # Where it stands, if the rows are from several places.
    why: str = ""  # Why it is picked out.
    notes: tuple[str, ...] = ()  # To show under it.
    figures: str = ""  # To show before it, in columns.
    sign: str = ""  # "+" added, "-" removed, "~" changed.
    old: str = ""  # What a changed row said before.
    section: str = ""  # Where a copy of it goes, unless the person chooses another place.
    goes_with: tuple[int, ...] = ()  # The rows that take it along, when they are decided.
    fact: Fact | None = None


BLANK = Row("", "blank")


class Decision(NamedTuple):
    key: str
    text: str = ""  # The person's own words, for a key that asks for them.
    section: str = ""


Decisions = Mapping[int, Decision]  # By the row's place on the sheet.


class Sheet(NamedTuple):
    title: str
    rows: tuple[Row, ...]
    about: str  # A sentence, such as what becomes of the rows with no decision.
    plan: Callable[["View", Decisions], Plan] | None = None  # Makes one Plan of all decisions.
    suggested: Decisions = {}  # noqa: RUF012
    # Where every row has a decision, and one may overrule another: gives them as they then are.
    settle: Callable[[Decisions], Decisions] | None = None
    orders: Mapping[str, Sequence[int]] = {}  # Ways to sort the rows, the usual first.
    target: str = ""  # The file that rows are copied to, if they are.
    sections: tuple[str, ...] = ()  # Its headings.


def rows_of_file(doc: Document) -> Iterator[Row]:
    """Lay a file out as rows, which together hold each of its lines once."""
    if doc.front.end:
        yield Row("\n".join(doc.lines[: doc.front.end]), "frontmatter")
    facts = {fact.block: fact for fact in doc.facts}
    blocks = {block.start: block for block in doc.blocks}
    row = doc.front.end
    while row < len(doc.lines):
        if block := blocks.get(row):
            yield Row("\n".join(doc.lines_of(block)), block.kind, fact=facts.get(block))
            row = block.end
        else:
            yield Row(doc.lines[row], "markup" if doc.lines[row].strip() else "blank")
            row += 1
