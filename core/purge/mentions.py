"""Where one file mentions a subject, and what becomes of each mention unless a person says."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from memtend.core.language.name_matches import CERTAIN_FORMS, Form, Match, Span
from memtend.core.purge.ownership import is_about, is_own_part, is_own_row, opens_with
from memtend.core.purge.subject import Subject
from memtend.core.text import edits, labels
from memtend.core.text.blocks import FENCE
from memtend.core.text.document import Document
from memtend.core.text.excerpts import shortened
from memtend.core.text.facts import Fact
from memtend.core.text.links import Link
from memtend.core.text.names import is_markdown
from memtend.core.text.outline import Node, outline

MARK = "[REDACTED]"
Fate = Literal["delete", "redact", "keep"]
Kind = Literal["file", "name", "section", "fact", "row", "text"]
_SHOWN_BEFORE, _SHOWN_AFTER = 80, 240


class Mention(NamedTuple):
    """A `file` is a whole file, and a `name` a file's name. The others lie at `spans`."""

    path: str
    kind: Kind
    fate: Fate
    form: Form = "name"
    line: int | None = None
    text: str = ""  # What to show of it.
    marks: tuple[Span, ...] = ()  # The matches in `text`.
    spans: tuple[Span, ...] = ()  # The matches in the document's text.
    rows: range = range(0)  # The lines that go if it is deleted. Empty if it cannot be.
    words: str = ""  # If it is redacted: what the person would have its whole line say.
    namesake: str = ""  # The title of someone else's entry, if that is who seems to be meant.

    @property
    def certain(self) -> bool:
        return self.form in CERTAIN_FORMS

    @property
    def fates(self) -> tuple[Fate, ...]:
        """What a person may choose for it, from the least to the most."""
        if self.form == "whole":
            return ("keep", "delete")
        if self.kind == "file" or self.rows:
            return ("keep", "redact", "delete")
        return ("keep", "redact")

    @property
    def left(self) -> str:
        """What is left of `text` once it is redacted."""
        return self._replace_marks(lambda match: "redacted" if self.kind == "name" else MARK)

    @property
    def quoted(self) -> str:
        """`text` with each match in quotes, which show without colour."""
        return self._replace_marks(lambda match: f"«{match}»")

    @property
    def extent(self) -> str:
        """How many lines a deletion takes, if that is in question and is more than one."""
        in_question = self.fate == "delete" or self.form == "whole"
        if in_question and self.line and len(self.rows) > 1:
            return f"lines {self.rows.start + 1} to {self.rows.stop}"
        return ""

    def _replace_marks(self, replace: Callable[[str], str]) -> str:
        text = self.text
        for start, end in reversed(self.marks):
            text = text[:start] + replace(text[start:end]) + text[end:]
        return text


def find_mentions(
    doc: Document, subject: Subject, is_theirs: Callable[[Link], bool], spared: Sequence[Span] = ()
) -> list[Mention]:
    """List a mention for each line's certain matches, and one for each form of its possible ones.

    A link to their entry, which `is_theirs` tells, is certain. `spared` spans never match.
    """
    starts = line_starts(doc)
    theirs = list(filter(is_theirs, doc.links)) if is_markdown(doc.path) else []
    linked = [(starts[k.row] + k.span[0], starts[k.row] + k.span[1]) for k in theirs]
    matches = [m for m in subject.find(doc.text) if not _overlaps(m.span, [*linked, *spared])]
    matches += (Match(span, "name") for span in linked)
    groups: dict[tuple[int, str], list[Match]] = {}
    for match in sorted(matches):
        row = bisect_right(starts, match.span[0]) - 1
        groups.setdefault((row, "" if match.certain else match.form), []).append(match)
    reader = _LineReader(doc, subject, theirs, starts)
    mentions = []
    for (row, _), group in groups.items():
        mentions += reader.read(row, group)
    mentions = list(dict.fromkeys(mentions))
    going = {row for mention in mentions if mention.fate == "delete" for row in mention.rows}
    return [m for m in mentions if m.certain or (m.line or 0) - 1 not in going]


def line_starts(doc: Document) -> list[int]:
    """List the offset at which each line starts in the document's text."""
    return [0, *accumulate(len(line) + 1 for line in doc.lines)]


class _LineReader:
    """Turns the matches on a line into mentions, by what the line is in its document."""

    def __init__(
        self, doc: Document, subject: Subject, theirs: Sequence[Link], starts: Sequence[int]
    ) -> None:
        self._doc, self._subject, self._theirs, self._starts = doc, subject, theirs, starts
        facts, sections = (doc.facts, doc.sections) if is_markdown(doc.path) else ([], [])
        self._facts = {row: f for f in facts for row in range(f.block.start, f.block.end)}
        self._sections = {section.start: section for section in sections}

    def read(self, row: int, matches: Sequence[Match]) -> list[Mention]:
        doc, first, offset = self._doc, matches[0], self._starts[row]
        spans = tuple(match.span for match in matches)
        columns = [(start - offset, end - offset) for start, end in spans]
        text, marks = _cut_excerpt(doc.lines[row], columns)
        rows = self._statement_rows(row)
        mention = Mention(doc.path, "text", "keep", first.form, row + 1, text, marks, spans, rows)
        if not first.certain:
            return [mention]
        mention = mention._replace(fate="redact")
        if row in self._sections:
            return self._read_heading(mention, row, columns[0])
        fact = self._facts.get(row)
        if fact is None or fact.block.start != row:
            return [mention]
        if is_own_row(doc, fact, self._subject, self._theirs):
            mention = mention._replace(kind="row", fate="delete")
        elif first.form == "name" and is_about(doc, fact, columns[0]):
            mention = mention._replace(kind="fact", fate="delete")
        return [mention, *self._offer_what_it_heads(mention, fact), *self._offer_notes(mention)]

    def _offer_what_it_heads(self, mention: Mention, fact: Fact) -> Iterator[Mention]:
        """Offer what stands under a line that is only the name, such as a title in bold."""
        if fact.block.kind != "paragraph" or not self._subject.is_called(fact.text):
            return
        for node in self._outline.walk():
            if node.fact == fact and node.kind != "prose" and node.end > fact.block.end:
                rows = range(fact.block.start, node.end)
                yield mention._replace(
                    kind="section", fate="keep", form="whole", spans=(), rows=rows
                )

    def _offer_notes(self, mention: Mention) -> Iterator[Mention]:
        """Offer the footnotes and link addresses that only this mention's statement uses."""
        for key, (start, end, _, _) in self._definitions.items():
            users = [use.row for use in self._uses if use.key == key]
            if users and all(row in mention.rows for row in users):
                text, rows = shortened(self._doc.lines[start], _SHOWN_AFTER), range(start, end)
                yield Mention(mention.path, "section", "keep", "whole", start + 1, text, rows=rows)

    @cached_property
    def _outline(self) -> Node:
        return outline(self._doc)

    @cached_property
    def _definitions(self) -> dict[str, labels.Definition]:
        return labels.definitions(self._doc)

    @cached_property
    def _uses(self) -> list[labels.Use]:
        return list(labels.uses(self._doc))

    def _read_heading(self, mention: Mention, row: int, columns: Span) -> list[Mention]:
        """Agents add to whichever section is last, so a lower one is only offered whole."""
        doc, section = self._doc, self._sections[row]
        whole = mention._replace(kind="section", rows=range(row, section.end))
        if is_own_part(doc, section, self._subject):
            return [whole._replace(fate="delete")]
        if section == doc.heading:  # Nothing takes its meaning from a title, so it can go alone.
            mention = mention._replace(rows=range(row, section.body))
        if opens_with(doc.lines[row][: columns[0]].lstrip("# ")):
            return [mention, whole._replace(fate="keep", form="whole", spans=())]
        return [mention]

    def _statement_rows(self, row: int) -> range:
        """Find the lines of the statement or field at this row, with those nested under it."""
        doc, fact = self._doc, self._facts.get(row)
        if not is_markdown(doc.path):
            return range(row, row + 1)
        if fact and fact.block.kind == "code":
            return range(0) if FENCE.match(doc.lines[row]) else range(row, row + 1)
        if fact:
            return range(fact.block.start, edits.family_end(doc, fact.block))
        for _, _, start, end in doc.fields:
            if start <= row < end:
                return range(start, end)
        return range(0)


def _overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def _cut_excerpt(line: str, columns: Sequence[Span]) -> tuple[str, tuple[Span, ...]]:
    """Cut a line down to the words around its matches, and give where those then lie."""
    indent = len(line) - len(line.lstrip())
    start = max(columns[0][0] - _SHOWN_BEFORE, min(indent, columns[0][0]))
    end = min(columns[-1][1] + _SHOWN_AFTER, len(line))
    opening = "…" if start > indent else ""
    closing = "…" if end < len(line) else ""
    shift = len(opening) - start
    marks = tuple((left + shift, min(right, end) + shift) for left, right in columns)
    return opening + line[start:end].rstrip() + closing, marks
