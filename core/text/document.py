"""The Document: a file's bytes, seen as parts that each know their lines."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from memtend.core.text.blocks import LABEL, Block, heading_text, scan
from memtend.core.text.dates import first_date
from memtend.core.text.diff import Hunk, patched
from memtend.core.text.encoding import GARBLED, decode, encode, is_garbled, join_lines, split_lines
from memtend.core.text.facts import Fact, read_fact
from memtend.core.text.file_links import body_links, canvas_links, frontmatter_links, is_canvas
from memtend.core.text.frontmatter import Frontmatter, as_list, as_text, read_frontmatter
from memtend.core.text.links import Link
from memtend.core.text.markers import status_of
from memtend.core.text.names import fold, one_line, stem
from memtend.core.text.problem import Problem
from memtend.core.text.tables import Table, read_tables

if TYPE_CHECKING:
    from memtend.core.text.statements import Statement

# Labelled lines that describe the entry, and so are not facts.
HEADER_LABELS = ("keywords", "updated", "type", "description", "not to be confused with")
_HASH = re.compile(r"(?:^|(?<!\s)\s+)#")


class Dialect(NamedTuple):
    """What a layout adds to the reading of one file."""

    history_is_past: bool = False  # Facts under `## History` are superseded, marked or not.
    listing: bool = False  # The file is an index.
    is_past: bool = False  # The whole file is a record, and none of its facts is current.


class Section(NamedTuple):
    """From a heading up to the next one of the same or a higher level."""

    title: str
    level: int
    start: int
    body: int
    end: int

    def named(self, title: str) -> bool:
        return fold(self.title).strip("*_: ") == fold(title).strip("#*_: ")


class Label(NamedTuple):
    """A `**Name:** value` line. `column` is where the value starts."""

    name: str
    value: str
    block: Block
    column: int


class Document:
    """Immutable. An edit is a splice of lines, and gives a new Document in the same encoding."""

    def __init__(self, path: str, data: bytes, dialect: Dialect = Dialect()) -> None:  # noqa: B008
        self.path = path
        self.data = data
        self.dialect = dialect
        self.text = decode(data)
        self.lines = split_lines(self.text)

    def with_text(self, text: str, edits: Sequence[Hunk] = ()) -> Self:
        if text == self.text:
            return self
        return type(self)(self.path, encode(text, self.data, self.path, edits), self.dialect)

    def edited(self, edits: Iterable[Hunk]) -> Self:
        edits = list(edits)
        return self.with_text(join_lines(patched(self.lines, edits), self.text), edits)

    def spliced(self, start: int, end: int, lines: Sequence[str]) -> Self:
        return self.edited([Hunk(start, end, tuple(lines))])

    def lines_of(self, block: Block) -> list[str]:
        return self.lines[block.start : block.end]

    @cached_property
    def front(self) -> Frontmatter:
        return read_frontmatter(self.lines)

    @cached_property
    def blocks(self) -> list[Block]:
        return scan(self.lines, self.front.end)

    @cached_property
    def code_rows(self) -> frozenset[int]:
        code = [block for block in self.blocks if block.kind == "code"]
        return frozenset(row for block in code for row in range(block.start, block.end))

    @cached_property
    def sections(self) -> list[Section]:
        sections: list[Section] = []
        following = [len(self.lines)] * 7  # By level: where the next such heading starts.
        for kind, start, body, level in reversed(self.blocks):
            if kind == "heading":
                end = min(following[: level + 1])
                sections.append(Section(heading_text(self.lines[start]), level, start, body, end))
                following[level] = start
        return sections[::-1]

    @cached_property
    def heading(self) -> Section | None:
        """The heading that names the entry: a first-level one that comes before all others."""
        return self.sections[0] if self.sections and self.sections[0].level == 1 else None

    def sections_around(self, row: int) -> list[Section]:
        """The sections that hold a row, the outermost first. The title's is none of them."""
        return [one for one in self.sections if one.start <= row < one.end and one != self.heading]

    @cached_property
    def secrets(self) -> list[str]:
        """The secret values in it, which an excerpt may hold without what gives them away."""
        from memtend.core.text.secrets import secret_values

        return secret_values(self.text)

    def section(self, title: str) -> Section | None:
        return next((s for s in self.sections if s.named(title) and s != self.heading), None)

    @cached_property
    def labels(self) -> dict[str, Label]:
        """The first labelled line of each name, by its lower-case name."""
        labels: dict[str, Label] = {}
        for block in self.blocks:
            found = LABEL.match(self.lines[block.start]) if block.kind == "paragraph" else None
            if found:
                name = (found[1] or found[2]).strip()
                value = one_line("\n".join(self.lines_of(block))[found.end() :])
                labels.setdefault(name.lower(), Label(name, value, block, found.end()))
        return labels

    @cached_property
    def header_labels(self) -> list[Label]:
        """The labels under the title that describe the entry."""
        first = next((s.start for s in self.sections if s != self.heading), len(self.lines))
        return [
            label
            for name, label in self.labels.items()
            if name in HEADER_LABELS and (label.block.start < first or name == "keywords")
        ]

    @property
    def fields(self) -> list[tuple[str, str, int, int]]:
        """The name, text and lines of each frontmatter key and header label."""
        keys, values = self.front.keys.values(), self.front.fields
        fields = [(key.name, as_text(values.get(key.name)), key.start, key.end) for key in keys]
        return fields + [(one.name, one.value, *one.block[1:3]) for one in self.header_labels]

    @cached_property
    def facts(self) -> list[Fact]:
        headers = {label.block for label in self.header_labels}
        sections = iter(self.sections)
        facts, title = [], ""
        history_end = len(self.lines) if self.dialect.is_past else 0
        has_markers = "<!--" in self.text
        for block in self.blocks:
            if block.kind == "heading":
                section = next(sections)
                title = "" if section == self.heading else section.title
                if self.dialect.history_is_past and title and section.named("history"):
                    history_end = section.end
            elif block.kind in ("item", "paragraph", "row", "code") and block not in headers:
                status = status_of(self.lines, block.start) if has_markers else ""
                is_past = block.start < history_end or status == "superseded"
                facts.append(read_fact(self.lines, block, title, is_past))
        return [fact for fact in facts if fact.text.strip(" |")]

    @cached_property
    def statements(self) -> list["Statement"]:
        """All that the file says, in order. `facts` is the quick, flat reading of the same."""
        from memtend.core.text.statements import read_statements

        return read_statements(self)

    @cached_property
    def statements_by_text(self) -> dict[str, list["Statement"]]:
        found: dict[str, list[Statement]] = {}
        for statement in self.statements:
            found.setdefault(statement.text, []).append(statement)
        return found

    @property
    def outer_facts(self) -> list[Fact]:
        """The facts that are not superseded, less those nested under another of them."""
        facts = {fact.block.start: fact for fact in self.facts if fact.state != "superseded"}
        found, parent = [], None
        for kind, start, _, level in self.blocks:
            if parent is None or kind == "heading" or level <= parent:
                parent = level if kind == "item" and start in facts else None
                if start in facts:
                    found.append(facts[start])
        return found

    @cached_property
    def links(self) -> list[Link]:
        if is_canvas(self.path):
            return canvas_links(self.lines)
        body = body_links(self.lines, self.blocks, listing=self.dialect.listing)
        return frontmatter_links(self.lines, self.front) + body

    @cached_property
    def tables(self) -> list[Table]:
        return read_tables(self.lines, self.blocks)

    @cached_property
    def problems(self) -> list[Problem]:
        # A template's blanks are meant to be unfilled.
        meant = "frontmatter-placeholder" if "template" in self.path.lower() else None
        front = (problem for problem in self.front.problems if problem.rule != meant)
        garbled = [Problem("mixed-encoding", 1, GARBLED)] if is_garbled(self.text) else []
        return [*garbled, *front, *(fact.problem for fact in self.facts if fact.problem)]

    def key_path(self, name: str) -> list[str]:
        """Where the frontmatter holds a field, in any case, if it does."""
        if not (fields := self.front.fields):
            return []
        for prefix, held in (([], fields), (["metadata"], fields.get("metadata"))):
            if not isinstance(held, dict):
                continue
            for key in held:
                if key.lower() == name.lower():
                    return [*prefix, key]
        return []

    def value(self, name: str) -> Any:
        """A field from the frontmatter, or else from a labelled line."""
        if path := self.key_path(name):
            value = self.front.fields[path[0]]
            return value[path[1]] if path[1:] else value
        label = self.labels.get(name.lower())
        if label and (name.lower() not in HEADER_LABELS or label in self.header_labels):
            return label.value
        return None

    def line_of_field(self, name: str) -> int:
        """The line of a frontmatter field, or else the file's first."""
        return self.front.keys[name].start + 1 if name in self.front.keys else 1

    @property
    def body_start(self) -> int:
        """The row after the frontmatter, and after a first heading that only repeats the title."""
        if self.heading and self.heading.title == self.title and self.blocks[0].kind == "heading":
            return self.blocks[0].end
        return self.front.end

    def field(self, name: str) -> str:
        return one_line(as_text(self.value(name)))

    @cached_property
    def title(self) -> str:
        title = self.field("title") if self.key_path("title") else ""
        name = self.field("name") if self.key_path("name") else ""
        return title or (self.heading.title if self.heading else "") or name or stem(self.path)

    @cached_property
    def tags(self) -> list[str]:
        tags = [*as_list(self.value("tags")), *as_list(self.value("keywords"))]
        spaced = (part for tag in tags for part in _HASH.split(tag))
        return list(dict.fromkeys(tag for tag in spaced if tag))

    @cached_property
    def names(self) -> list[str]:
        """What else a link or a command may call this entry."""
        keys = [key for key in ("id", "name", "permalink", "node") if self.key_path(key)]
        names = [*map(self.field, keys), self.title, *as_list(self.value("aliases"))]
        return list(dict.fromkeys(name for name in names if name))

    @cached_property
    def dates(self) -> list[str]:
        """Every date that the entry gives for itself or a fact, oldest first."""
        fields = map(self.field, ("created", "date", "updated", "modified"))
        dates = [*map(first_date, fields), *(fact.date for fact in self.facts)]
        return sorted(date for date in dates if date)
