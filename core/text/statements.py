"""A file as statements, each whole and in its place. Read them as `doc.statements`.

    description: What Ann eats     a field
    ## Diet                        a heading
    Forbidden:                     a fact, and the lead-in of the next
    - nuts, even                   a fact. It means nothing without the two lines above it
      in oil

Every line with words on it belongs to exactly one statement.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from memtend.core.text.blocks import Block, heading_text
from memtend.core.text.facts import Fact
from memtend.core.text.index_rows import rows_of
from memtend.core.text.line_parts import opens_wrapper
from memtend.core.text.names import one_line
from memtend.core.text.outline import LED, Node, family_end, is_all_bold, leads_in, outline
from memtend.core.text.sentences import ends_in_colon, ends_sentence
from memtend.core.text.status_words import forbids

if TYPE_CHECKING:
    from memtend.core.text.document import Document

# `markup` is all else: a comment, a rule, or the head of a table.
Kind = Literal["field", "title", "heading", "index row", "fact", "markup"]

_LONGEST_LABEL = 3  # Words.


@dataclass(eq=False, slots=True)
class Statement:
    """One thing that a file says."""

    path: str
    kind: Kind
    text: str  # Its words, without a marker, a stamp or our notes.
    rows: range  # Its own lines.
    extent: range  # With what goes where it goes: nested lines, its list, or its section.
    parent: "Statement | None" = None  # The nearest lead-in or heading that it stands under.
    fact: Fact | None = None
    name: str = ""  # Of a field.

    @property
    def line(self) -> int:
        return self.rows.start + 1

    @property
    def is_past(self) -> bool:
        return self.fact is not None and self.fact.state == "superseded"

    @property
    def above(self) -> list["Statement"]:
        """All that it stands under, the outermost first."""
        found = []
        parent = self.parent
        while parent:
            found.append(parent)
            parent = parent.parent
        return found[::-1]

    @property
    def headings(self) -> list["Statement"]:
        return [one for one in self.above if one.kind == "heading"]

    @property
    def lead_ins(self) -> list["Statement"]:
        """The bold titles, lead-ins and outer list items that it stands under."""
        return [one for one in self.above if one.fact]

    @property
    def leads_list(self) -> bool:
        """Whether it only introduces the lines under it, so that neither can go alone."""
        if self.fact is None or self.extent == self.rows:
            return False
        if ends_in_colon(self.text):
            return True
        if ends_sentence(self.text) or opens_wrapper(self.fact.lead):
            return False
        if is_all_bold(self.text):
            return True
        is_label = len(self.text.split()) <= _LONGEST_LABEL and ":" not in self.text
        return is_label and (self.fact.block.kind == "paragraph" or forbids(self.text))


def read_statements(doc: "Document") -> list[Statement]:
    return _Reader(doc).read()


def statement_at(doc: "Document", row: int) -> Statement | None:
    """The statement whose own lines hold this row."""
    statements = doc.statements
    at = bisect_right(statements, row, key=lambda statement: statement.rows.start) - 1
    return statements[at] if at >= 0 and row in statements[at].rows else None


def statement_of(doc: "Document", fact: Fact) -> Statement:
    """The statement of one of this very document's facts."""
    statement = statement_at(doc, fact.block.start)
    assert statement is not None
    return statement


def loose_statements(doc: "Document") -> list[Statement]:
    """The bullets and paragraphs that have only headings above them, and lead nothing in."""
    found = []
    for statement in doc.statements:
        fact = statement.fact
        if fact is None or statement.lead_ins or fact.block.level or ">" in fact.lead:
            continue
        is_bullet = fact.block.kind == "item" and not fact.lead[0].isdigit()
        is_prose = fact.block.kind == "paragraph" and statement.extent == statement.rows
        if is_bullet or (is_prose and not (is_all_bold(fact.text) or ends_in_colon(fact.text))):
            found.append(statement)
    return found


class _Reader:
    """Walks the outline from the top, and gives each block its statement."""

    def __init__(self, doc: "Document") -> None:
        self._doc = doc
        self._facts = {fact.block.start: fact for fact in doc.facts}
        self._labels = {label.block.start: label for label in doc.header_labels}
        self._starts = [block.start for block in doc.blocks]
        self._index_rows: set[int] = set()
        if doc.dialect.listing:
            self._index_rows = {row.start for row in rows_of(doc, doc.links)}

    def read(self) -> list[Statement]:
        doc, found = self._doc, []
        for name, value, start, end in doc.fields:
            if start < doc.front.end:
                rows = range(start, end)
                found.append(Statement(doc.path, "field", one_line(value), rows, rows, name=name))
        for node in outline(doc).children:
            found += self._of_node(node, None)
        return found

    def _of_node(self, node: Node, parent: Statement | None) -> Iterator[Statement]:
        first, last = (bisect_left(self._starts, row) for row in (node.start, node.body))
        own = self._of_blocks(self._doc.blocks[first:last], parent)
        opener = own[0]
        if node.kind == "section":
            opener.kind, opener.extent = "heading", range(node.start, node.end)
        elif node.kind in ("title", "lead-in"):
            opener.extent = range(node.start, _end_of_members(node, opener))
        yield from own
        for child in node.children:
            yield from self._of_node(child, opener)

    def _of_blocks(self, blocks: list[Block], parent: Statement | None) -> list[Statement]:
        """Read one leaf of the outline, such as a bullet with all that is nested under it."""
        found: list[Statement] = []
        trail: list[Statement] = []  # Those of the leaf that the next block may stand under.
        for at, block in enumerate(blocks):
            while trail and not _holds(trail[-1], block):
                trail.pop()
            statement = self._of_block(block, trail[-1] if trail else parent)
            found.append(statement)
            for outer in trail:
                outer.extent = range(outer.rows.start, max(outer.extent.stop, block.end))
            if at + 1 < len(blocks) and _may_hold(statement, blocks[at + 1]):
                trail.append(statement)
        return found

    def _of_block(self, block: Block, parent: Statement | None) -> Statement:
        doc, rows = self._doc, range(block.start, block.end)
        if fact := self._facts.get(block.start):
            kind: Kind = "index row" if block.start in self._index_rows else "fact"
            extent = range(block.start, family_end(doc, block))
            return Statement(doc.path, kind, fact.text, rows, extent, parent, fact)
        if label := self._labels.get(block.start):
            return Statement(doc.path, "field", label.value, rows, rows, name=label.name)
        if block.kind == "heading":
            title = heading_text(doc.lines[block.start])
            return Statement(doc.path, "title", title, rows, rows, parent)
        text = one_line("\n".join(doc.lines_of(block)))
        return Statement(doc.path, "markup", text, rows, rows, parent)


def _end_of_members(node: Node, opener: Statement) -> int:
    """Where the list under a title or lead-in ends. After a colon, a paragraph may be that."""
    end = node.body
    for child in node.children:
        is_announced = end == node.body and ends_in_colon(opener.text)
        if child.kind not in LED and not (is_announced and child.kind in ("prose", "lead-in")):
            break
        end = child.end
    return end


def _may_hold(statement: Statement, following: Block) -> bool:
    fact = statement.fact
    if fact is None:
        return False
    if fact.block.kind == "item" or opens_wrapper(fact.lead):
        return True
    has_list = following.kind == "item" and following.start == fact.block.end
    return fact.block.kind == "paragraph" and (leads_in(fact, has_list) or is_all_bold(fact.text))


def _holds(outer: Statement, block: Block) -> bool:
    assert outer.fact is not None
    own = outer.fact.block
    if own.kind == "item":
        return block.level > own.level
    if opens_wrapper(outer.fact.lead):
        return True
    return block.level > own.level or (block.level == own.level and block.kind != "paragraph")
