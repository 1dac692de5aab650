"""Hermes's files: plain text, with a line that holds only `§` between one fact and the next."""

from collections.abc import Sequence
from functools import cached_property

from memtend.core.errors import MemtendError
from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.text.blocks import SEPARATOR, Block
from memtend.core.text.document import Document, Label
from memtend.core.text.facts import Fact
from memtend.core.text.frontmatter import Frontmatter
from memtend.core.view import View


class SeparatedDocument(Document):
    """A fact may span lines. Nothing in it is frontmatter, a heading or a field."""

    @cached_property
    def front(self) -> Frontmatter:
        return Frontmatter({}, {}, [])

    @cached_property
    def labels(self) -> dict[str, Label]:
        return {}

    @cached_property
    def blocks(self) -> list[Block]:
        blocks: list[Block] = []
        for row, line in enumerate(self.lines):
            if line.strip() == SEPARATOR:
                blocks.append(Block("rule", row, row + 1))
            elif line.strip() and blocks and blocks[-1].kind == "paragraph":
                blocks[-1] = blocks[-1]._replace(end=row + 1)
            elif line.strip():
                blocks.append(Block("paragraph", row, row + 1))
        return blocks


class SeparatedFacts(FactStyle):
    """Text is written as it was typed: the agent reads no markdown, dates or history."""

    def parse(self, path: str, data: bytes, is_index: bool) -> Document:
        return SeparatedDocument(path, data)

    def keeping_history(self, wanted: bool | None) -> FactStyle:
        if wanted:
            raise MemtendError("Hermes's files have no headings, so they can keep no History.")
        return self

    def can_date(self, old: Fact | None = None) -> bool:
        return bool(old and old.date) and super().can_date(old)

    def new_lines(
        self, view: View, doc: Document, text: str, source: str, date: str | None = None
    ) -> list[str]:
        lines = text.strip().splitlines()
        if any(line.strip() == SEPARATOR for line in lines):
            message = f"A line with only {SEPARATOR} on it would end the fact."
            raise MemtendError(message, "Add the parts one at a time.")
        return lines

    def changed_lines(
        self, view: View, doc: Document, old: Fact, text: str, source: str, date: str | None = None
    ) -> list[str]:
        lines = self.new_lines(view, doc, f"{old.lead}{text.strip()} {old.tail}", source)
        return super().changed_lines(view, doc, old, text, source, date) if old.date else lines

    def add(
        self, view: View, doc: Document, lines: Sequence[str], date: str | None = None
    ) -> Document:
        if not doc.blocks:
            return doc.spliced(0, len(doc.lines), lines)
        end = doc.blocks[-1].end
        return doc.spliced(end, end, [SEPARATOR, *lines])

    def add_moved(self, view: View, doc: Document, fact: Fact, lines: Sequence[str]) -> Document:
        """The lines come as a list item."""
        first, *rest = lines
        plain = [first.removeprefix("- "), *(line.removeprefix("  ") for line in rest)]
        return self.add(view, doc, plain)


def as_agent_writes(doc: Document) -> str:
    """The file's facts, joined as Hermes joins them. Its limits count this text."""
    facts = (block for block in doc.blocks if block.kind == "paragraph")
    return f"\n{SEPARATOR}\n".join("\n".join(doc.lines_of(block)).strip() for block in facts)


def stray_separators(doc: Document) -> list[int]:
    """The rows of the separators that do not stand exactly between two facts."""
    strays = []
    padded = ["", *doc.lines, ""]
    for block in doc.blocks:
        above, line, below = padded[block.start : block.start + 3]
        has_gap = not above[-1:].strip() or not below[:1].strip()
        if block.kind == "rule" and (line != SEPARATOR or has_gap or below.strip() == SEPARATOR):
            strays.append(block.start)
    return strays


def without_strays(doc: Document) -> Document:
    text = as_agent_writes(doc)
    return doc.with_text(text + "\n" if text and doc.text.endswith("\n") else text)
