"""Where one file mentions a subject, and the file without those mentions."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from memtend.core.purge.subject import Span, Subject
from memtend.core.text import edits
from memtend.core.text.blocks import cells
from memtend.core.text.document import Document
from memtend.core.text.frontmatter import load
from memtend.core.text.links import Link
from memtend.core.text.names import is_markdown, stem

MARK = "[REDACTED]"
Fate = Literal["delete", "redact", "keep"]
_COPY = re.compile(r"(-history| \d+| ?\(.*conflict.*\)|\.sync-conflict-.*|\.refs\.yml)$", re.I)


class Mention(NamedTuple):
    """A `file` is the subject's own. A `name` is a file's name. The others lie at `spans`."""

    path: str
    kind: Literal["file", "name", "fact", "row", "text"]
    fate: Fate
    line: int | None = None
    text: str = ""
    spans: tuple[Span, ...] = ()  # In the document's text.
    certain: bool = True

    @property
    def fates(self) -> tuple[Fate, ...]:
        """What a person may choose for it."""
        return ("redact", "keep") if self.kind in ("name", "text") else ("delete", "redact", "keep")


def is_own(doc: Document, subject: Subject) -> bool:
    """Whether this is the subject's entry, or a copy, history or pointer of it."""
    if subject.is_called(_COPY.sub("", stem(doc.path))):
        return True
    if not is_markdown(doc.path) or doc.dialect.listing:
        return False
    pointer = re.fullmatch(r"Merged into (\S+) \(.*\)", doc.text.strip())
    return subject.is_called(pointer[1] if pointer else doc.title)


def mentions_in(
    doc: Document, subject: Subject, is_theirs: Callable[[Link], bool], spared: Sequence[Span] = ()
) -> list[Mention]:
    """One for each line that names the subject or links to their entry, and one for each guess."""
    sure, maybe = subject.find(doc.text)
    starts = _starts(doc)
    links = doc.links if is_markdown(doc.path) else []
    theirs = [link for link in links if is_theirs(link)]
    linked = [(starts[k.row] + k.span[0], starts[k.row] + k.span[1]) for k in theirs]
    sure, maybe = (
        [s for s in spans if not _within(s, [*linked, *spared])] for spans in (sure, maybe)
    )
    whole = _whole_lines(doc, subject, theirs) if is_markdown(doc.path) else {}
    found = []
    for certain, spans in ((True, sorted([*sure, *linked])), (False, maybe)):
        rows: dict[int, list[Span]] = {}
        for span in spans:
            rows.setdefault(bisect_right(starts, span[0]) - 1, []).append(span)
        for row, here in rows.items():
            kind = whole.get(row, "text")
            fate: Fate = "keep" if not certain else "redact" if kind == "text" else "delete"
            text = _excerpt(doc.lines[row], here[0][0] - starts[row])
            if not certain:  # The line may also be listed for the whole name.
                text = f"“{doc.text[slice(*here[0])]}” in: {text}"
            found.append(Mention(doc.path, kind, fate, row + 1, text, tuple(here), certain))
    going = {mention.line for mention in found if mention.fate == "delete"}
    return [mention for mention in found if mention.certain or mention.line not in going]


def without(doc: Document, mentions: Iterable[Mention]) -> Document:
    starts, gone = _starts(doc), []
    redacted: list[tuple[int, Span, str]] = []
    for mention in mentions:
        if mention.fate == "delete" and mention.line:
            gone.append((mention.line - 1, mention.line))
        for start, end in mention.spans if mention.fate == "redact" else ():
            first, last = (bisect_right(starts, offset) - 1 for offset in (start, end - 1))
            for row in range(first, last + 1):
                line = doc.lines[row]
                left = max(start - starts[row], len(line) - len(line.lstrip(" \t>")))
                right = min(end - starts[row], len(line))
                if row == first:
                    redacted.append((row, (left, right), _mark_for(doc, row, left, right)))
                else:
                    redacted.append((row, (left, right + (line[right : right + 1] == " ")), ""))
    return edits.remove(edits.replace_spans(doc, redacted), gone)


def redacted_path(path: str, subject: Subject, *, possible: bool = False) -> str:
    sure, maybe = subject.find(path)
    for start, end in sorted([*sure, *(maybe if possible else ())], reverse=True):
        path = f"{path[:start]}redacted{path[end:]}"
    return path


def _whole_lines(
    doc: Document, subject: Subject, theirs: list[Link]
) -> dict[int, Literal["fact", "row", "text"]]:
    """The lines that go whole if they name the subject: one-line dated facts, and its own rows."""
    lines: dict[int, Literal["fact", "row", "text"]] = {}
    own, listed = {k.row for k in theirs}, {k.row for k in theirs if k.kind == "name"}
    # A word in backticks is another entry only on a row that lists entries that way.
    others = {k.row for k in doc.links if k not in theirs and (k.kind != "name" or k.row in listed)}
    for fact in doc.facts:
        kind, start, end, _ = fact.block
        if end > start + 1:
            continue
        named = kind == "row" and subject.is_called(cells(doc.lines[start])[0])
        if doc.dialect.listing and kind in ("row", "item"):
            if (start in own or named) and start not in others:
                lines[start] = "row"
        elif fact.date and kind in ("item", "paragraph"):
            lines[start] = "fact"
    return lines


def _mark_for(doc: Document, row: int, left: int, right: int) -> str:
    """The mark, without its brackets where they would break YAML or a link."""
    line, bare = doc.lines[row], MARK[1:-1]
    if not is_markdown(doc.path) or row < doc.front.end:
        marked, plain = (load(line[:left] + mark + line[right:]) for mark in (MARK, bare))
        return MARK if plain and str(marked).replace(MARK, bare) == str(plain) else bare
    if any(k.row == row and k.target_span[0] <= left < k.target_span[1] for k in doc.links):
        return bare.lower()  # As in the file's new name.
    in_link = line[left - 1 : left] in ("[", "/") or line[right : right + 1] in ("]", "(", "[")
    return bare if in_link else MARK


def _starts(doc: Document) -> list[int]:
    return [0, *accumulate(len(line) + 1 for line in doc.lines)]


def _within(span: Span, others: Sequence[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def _excerpt(line: str, column: int) -> str:
    start = max(0, column - 60)
    return ("…" if start else "") + line[start : column + 140].strip()
