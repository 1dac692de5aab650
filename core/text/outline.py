"""A body as a tree, in which each statement stands under what gives it its meaning.

    ## Diet           a section
    **Weekdays**      a title: a line that is all bold. It holds all up to the next, or a rule
    Forbidden:        a lead-in. It holds the list, table, code or quote that follows
    - nuts            a bullet, which is one leaf with all that is nested under it

A numbered list, a quote and `<details>` are one leaf each, since their parts belong together.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from memtend.core.text.blocks import DEFINITION, Block, indent_of, quote_marks
from memtend.core.text.facts import Fact
from memtend.core.text.markers import marker_row
from memtend.core.text.names import fold
from memtend.core.text.patterns import pattern
from memtend.core.text.sentences import ends_in_colon

if TYPE_CHECKING:
    from memtend.core.text.document import Document, Section

Kind = Literal[
    "section",
    "title",
    "lead-in",
    "table",
    "bullet",
    "marked",  # A bullet with the marker above it.
    "steps",
    "row",
    "prose",
    "block",  # Code, a quote or `<details>`.
    "definition",
    "comment",
    "rule",
    "head",  # The entry's own heading, and the labelled lines that describe it.
]

_NUMBER = pattern(r"\s*(\d{1,9})[.)](?:\s|$)")
_BULLET = pattern(r"[-*+•](?:\s|$)")
_ALL_BOLD = pattern(r"(\*\*|__)(?:(?!\1).)+\1[:：]?")
LED = ("bullet", "steps", "table", "block")  # What a lead-in can hold.


@dataclass
class Node:
    """Rows `start` up to `end`, its children included."""

    kind: Kind
    start: int
    end: int
    key: object = None  # A section's title, in one spelling. Pooling gives all others one too.
    fact: Fact | None = None  # The one that it opens with.
    children: list["Node"] = field(default_factory=list)
    level: int = 0  # Of a section's heading.
    body: int = 0  # The row after its own lines, where its children start.

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()


def outline(doc: "Document") -> Node:
    """Read the whole body as one section. In each section, the subsections come last."""
    facts = {fact.block.start: fact for fact in doc.facts}
    title = _title_heading(doc)
    headings = {section.start: section for section in doc.sections if section != title}
    heads = {label.block.start for label in doc.header_labels}
    root = Node("section", doc.front.end, doc.front.end, level=1, body=doc.front.end)
    trail, own = [root], list[Block]()

    def close_section() -> None:
        trail[-1].children = _nested(_leaves(doc, own, facts, heads))
        own.clear()

    for block in doc.blocks:
        if block.start in headings:
            close_section()
            while len(trail) > 1 and trail[-1].level >= block.level:
                trail.pop()
            section = _section_node(headings[block.start])
            trail[-1].children.append(section)
            trail.append(section)
        else:
            own.append(block)
        for section in trail:
            section.end = block.end
    close_section()
    return root


def leads_in(paragraph: Fact, has_list: bool) -> bool:
    """A paragraph is a lead-in if it ends in a colon, or has a list straight under it."""
    return has_list or ends_in_colon(paragraph.text)


def is_all_bold(text: str) -> bool:
    return bool(_ALL_BOLD.fullmatch(text))


def _title_heading(doc: "Document") -> "Section | None":
    """The heading that names the entry. In an outliner's page, it may be one section of several."""
    heading = doc.heading
    if heading is None or heading.end == len(doc.lines):
        return heading
    return heading if heading.title == doc.title and heading.start == doc.blocks[0].start else None


def _section_node(section: "Section") -> Node:
    key = fold(section.title).strip("*_: ")
    return Node("section", section.start, section.body, key, level=section.level, body=section.body)


def _leaves(
    doc: "Document", blocks: Sequence[Block], facts: dict[int, Fact], heads: set[int]
) -> list[Node]:
    nodes: list[Node] = []
    at = 0
    while at < len(blocks):
        first = blocks[at]
        kind = "head" if first.start in heads else _kind_of(doc, first)
        has_next = kind == "comment" and at + 1 < len(blocks)
        if has_next and marker_row(doc.lines, blocks[at + 1].start) == first.start:
            kind, at = "marked", at + 1
        fact = facts.get(blocks[at].start)
        at = _leaf_end(doc, blocks, at, kind)
        node = Node(kind, first.start, blocks[at - 1].end, fact=fact)
        node.body = node.end
        if kind == "row" and nodes and nodes[-1].kind == "table" and nodes[-1].end == node.start:
            _adopt(nodes[-1], node)
        else:
            nodes.append(node)
    return nodes


def _kind_of(doc: "Document", block: Block) -> Kind:
    line = doc.lines[block.start]
    if quote_marks(line) or line.lstrip().startswith("<details"):
        return "block"
    if block.kind in ("item", "code") and _NUMBER.match(line):
        return "steps"
    if block.kind in ("item", "code") and _BULLET.match(line.lstrip()):
        return "bullet"
    if block.kind == "paragraph":
        return "definition" if DEFINITION.match(line) else "prose"
    kinds: dict[str, Kind] = {"heading": "head", "header": "table", "row": "row"}
    kinds |= {"comment": "comment", "rule": "rule"}
    return kinds.get(block.kind, "block")


def _leaf_end(doc: "Document", blocks: Sequence[Block], at: int, kind: Kind) -> int:
    """Return the index of the first block that is no part of the leaf which starts at `at`."""
    opening = doc.lines[blocks[at].start]
    indent, open_details = indent_of(opening), 0
    for index in range(at + 1, len(blocks)):
        above, block = blocks[index - 1], blocks[index]
        line = doc.lines[block.start]
        if opening.lstrip().startswith("<details"):
            text = "\n".join(doc.lines_of(above))
            open_details += text.count("<details") - text.count("</details>")
        if quote_marks(opening):
            is_inside = all(map(str.strip, doc.lines[above.end : block.start]))
            belongs = is_inside and bool(quote_marks(line) or block.kind == "paragraph")
        elif kind in ("bullet", "marked", "steps", "definition"):
            is_next_step = kind == "steps" and bool(_NUMBER.match(line))
            is_run_on = above.end == block.start and _kind_of(doc, block) == "prose"
            belongs = (
                is_next_step or indent_of(line) > indent or (is_run_on and kind != "definition")
            )
        else:
            belongs = open_details > 0
        is_its_id = block.kind == "markup" and line.startswith("^")
        if not (belongs or is_its_id):
            return index
    return len(blocks)


def _nested(leaves: list[Node]) -> list[Node]:
    """Put each leaf under its lead-in and its title."""
    top: list[Node] = []
    title: Node | None = None
    lead_in: Node | None = None
    for node, following in zip(leaves, [*leaves[1:], None], strict=False):
        if lead_in and _is_led_by(lead_in, node):
            _adopt(lead_in, node)
            if title:
                title.end = node.end
            if node.kind == "prose" and not _leads_in(node, following):
                lead_in = None
            continue
        lead_in = None
        if _is_title(node):
            node.kind, title = "title", None
        elif _leads_in(node, following):
            node.kind, lead_in = "lead-in", node
        elif node.kind in ("rule", "head"):
            title = None
        if title:
            _adopt(title, node)
        else:
            top.append(node)
        if node.kind == "title":
            title = node
    return top


def _is_led_by(lead_in: Node, node: Node) -> bool:
    """A lead-in holds a paragraph only if that comes first."""
    if node.kind == "prose":
        return not lead_in.children and not _is_title(node)
    return node.kind in LED


def _is_title(node: Node) -> bool:
    return node.kind == "prose" and bool(node.fact and is_all_bold(node.fact.text))


def _leads_in(node: Node, following: Node | None) -> bool:
    if node.kind != "prose" or node.fact is None:
        return False
    has_list = following and following.kind in ("bullet", "steps") and following.start == node.end
    return leads_in(node.fact, bool(has_list))


def _adopt(parent: Node, child: Node) -> None:
    parent.children.append(child)
    parent.end = child.end


def family_end(doc: "Document", block: Block) -> int:
    """Where a block ends together with what is nested under it."""
    end = block.end
    if block.kind != "item":
        return end
    quote_depth = quote_marks(doc.lines[block.start]).count(">")
    following = bisect_right(doc.blocks, block.start, key=lambda other: other.start)
    for at in range(following, len(doc.blocks)):
        later = doc.blocks[at]
        if later.kind == "heading" or later.level <= block.level:
            break
        if quote_marks(doc.lines[later.start]).count(">") < quote_depth:
            break
        end = later.end
    return end
