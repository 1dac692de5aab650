"""A file, or a path, without its mentions of a subject."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence

from memtend.core.language.name_matches import Span
from memtend.core.purge.mentions import MARK, Mention, line_starts
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import reworded
from memtend.core.text.facts import Fact
from memtend.core.text.frontmatter import load
from memtend.core.text.names import is_markdown

Replacement = tuple[int, Span, str]  # A row, columns in it, and their new text.


def apply_fates(doc: Document, mentions: Iterable[Mention]) -> Document:
    """Return the document with each of these mentions deleted, redacted or kept."""
    starts = line_starts(doc)
    gone: list[Span] = []
    replacements: list[Replacement] = []
    new_lines: dict[int, str] = {}
    for mention in mentions:
        if mention.fate == "delete" and mention.rows:
            gone.append((mention.rows.start, mention.rows.stop))
        if mention.fate != "keep":  # A deleted name may wrap onto a line that stays.
            for span in mention.spans:
                replacements += _redact_span(doc, starts, span)
        if mention.words and mention.fate == "redact" and (fact := fact_to_reword(doc, mention)):
            line = reworded(doc, fact, mention.words, fact.date, fact.source)[0]
            new_lines[fact.block.start] = line
    replacements = [one for one in replacements if one[0] not in new_lines]
    replacements += [(row, (0, len(doc.lines[row])), line) for row, line in new_lines.items()]
    return edits.remove(edits.replace_spans(doc, replacements), gone)


def fact_to_reword(doc: Document, mention: Mention) -> Fact | None:
    """The fact that a match stands in, if that is one line of prose."""
    if not is_markdown(doc.path) or mention.kind in ("file", "name") or mention.form == "whole":
        return None
    fact = next((fact for fact in doc.facts if fact.line == mention.line), None)
    is_prose = fact and fact.block.kind in ("item", "paragraph")
    return fact if fact and is_prose and fact.block.end == fact.line else None


def redact_path(path: str, spans: Iterable[Span]) -> str:
    """Return the path with a plain word in the place of each span."""
    for start, end in sorted(spans, reverse=True):
        path = f"{path[:start]}redacted{path[end:]}"
    return path


def _redact_span(doc: Document, starts: Sequence[int], span: Span) -> Iterator[Replacement]:
    """Put the mark on the span's first line, and take the span out of any others."""
    start, end = span
    first, last = (bisect_right(starts, offset) - 1 for offset in (start, end - 1))
    for row in range(first, last + 1):
        line = doc.lines[row]
        left = max(start - starts[row], len(line) - len(line.lstrip(" \t>")))
        right = min(end - starts[row], len(line))
        if row == first:
            yield row, (left, right), _choose_mark(doc, row, left, right)
        elif line[right : right + 1] == " ":
            yield row, (left, right + 1), ""
        else:
            yield row, (left, right), ""


def _choose_mark(doc: Document, row: int, left: int, right: int) -> str:
    """Choose the mark, without its brackets where they would break YAML or a link."""
    line, bare = doc.lines[row], MARK[1:-1]
    links = doc.links if is_markdown(doc.path) else ()
    if any(k.row == row and k.target_span[0] <= left < k.target_span[1] for k in links):
        return bare.lower()  # As in the file's new name.
    if not is_markdown(doc.path) or row < doc.front.end:
        marked, plain = (load(line[:left] + mark + line[right:]) for mark in (MARK, bare))
        return MARK if plain and str(marked).replace(MARK, bare) == str(plain) else bare
    in_link = line[left - 1 : left] in ("[", "/") or line[right : right + 1] in ("]", "(", "[")
    return bare if in_link else MARK
