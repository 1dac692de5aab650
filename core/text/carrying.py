"""Taking a statement's meaning along, when it is moved, copied or compared.

`- nuts` means one thing under `Allowed:`, and another under `## Never`. No rule can tell which
headings and lead-ins matter, so all of them travel, but for those that say nothing.
"""

from collections.abc import Sequence

from memtend.core.text.blocks import ITEM
from memtend.core.text.document import Document
from memtend.core.text.excerpts import without_bold
from memtend.core.text.fact_edits import fact_line, standalone
from memtend.core.text.facts import stamp_of
from memtend.core.text.line_parts import lead_of
from memtend.core.text.markers import is_promoted
from memtend.core.text.names import one_line, words
from memtend.core.text.neutral import is_neutral, without_times
from memtend.core.text.outline import is_all_bold
from memtend.core.text.pooling import pool_body
from memtend.core.text.sentences import ends_in_colon, ends_sentence
from memtend.core.text.statements import Statement, statement_at
from memtend.core.text.status_words import forbids

_LONGEST_LABEL = 5  # Words. A longer lead-in says something of its own.


def context_of(doc: Document, statement: Statement) -> list[Statement]:
    """The headings and lead-ins that give a statement its meaning, the outermost first."""
    title = statement_at(doc, doc.heading.start) if doc.heading else None
    found = [title] if title and title.kind == "title" and forbids(title.text) else []
    for heading in statement.headings:
        is_history = statement.is_past and words(heading.text) == ["history"]
        if not (is_history or is_neutral(heading.text) or is_promoted(heading.text)):
            found.append(heading)
    return found + statement.lead_ins


def context_key(doc: Document, statement: Statement) -> tuple[str, ...]:
    """What two statements share if they stand under the same words, in whatever form."""
    return tuple(" ".join(words(one.text)) for one in context_of(doc, statement))


def is_turned(doc: Document, statement: Statement) -> bool:
    """Whether what stands above a line may give it another meaning than its bare words have."""
    return bool(statement.lead_ins) or any(forbids(one.text) for one in context_of(doc, statement))


def in_words(doc: Document, statement: Statement, text: str | None = None) -> str:
    """A statement, or a `text` in its place, to be read alone: `Diet: Forbidden: nuts`."""
    return _prefix(context_of(doc, statement)) + (statement.text if text is None else text)


def own_lines(doc: Document, statement: Statement) -> list[str]:
    """A fact with all that is under it, as one list item or code block that can stand anywhere."""
    assert statement.fact is not None
    rows, extent = statement.rows, statement.extent
    if statement.fact.block.kind != "paragraph" or extent == rows:
        return standalone(doc, statement.fact, doc.lines[extent.start : extent.stop])
    lines = standalone(doc, statement.fact, doc.lines[rows.start : rows.stop])
    margin = statement.fact.lead if not statement.fact.lead.strip(" >") else ""
    members = (line.removeprefix(margin) for line in doc.lines[rows.stop : extent.stop])
    return lines + _nested(list(members))


def as_one_fact(lines: Sequence[str], context: Sequence[Statement]) -> list[str]:
    """Put the words of its context at the start of a list item: `- Forbidden: nuts`."""
    prefix = _prefix(context)
    if not prefix:
        return list(lines)
    first, *rest = lines
    if not ITEM.match(first):  # A code block.
        return [fact_line(prefix, None, None), *_nested(lines)]
    start = len(lead_of(first))
    if stamp := stamp_of(first[start:]):
        start += stamp.end()
    return [first[:start] + prefix + first[start:], *rest]


def place_under(target: Document, lines: Sequence[str], context: Sequence[Statement]) -> Document:
    """Add a statement's lines under equal headings and lead-ins, which are made if need be."""
    lines = list(lines)
    for outer in reversed([one for one in context if one.fact]):
        assert outer.fact is not None
        if outer.fact.block.kind == "item":
            lines = [fact_line(outer.text, None, None), *_nested(lines)]
        else:
            gap = [] if ITEM.match(lines[0]) else [""]
            lines = [fact_line(outer.text, None, None, lead=""), *gap, *lines]
    headings = [one for one in context if not one.fact]
    if headings and target.heading and words(headings[0].text) == words(target.heading.title):
        del headings[0]  # The whole entry stands under it.
    for level, heading in reversed(list(enumerate(headings, 2))):
        lines = [f"{'#' * min(level, 6)} {heading.text}", "", *lines]
    return pool_body(target, target.with_text("\n".join([*lines, ""])), by_date=False)


def rows_to_remove(doc: Document, statement: Statement) -> range:
    """A fact's extent; with its lead-in, if that is a mere label and has nothing else under it."""
    rows, parent = statement.extent, statement.parent
    if parent is None or not parent.leads_list or len(words(parent.text)) > _LONGEST_LABEL:
        return rows
    if not (ends_in_colon(parent.text) or is_all_bold(parent.text) or forbids(parent.text)):
        return rows
    is_first = not "".join(doc.lines[parent.rows.stop : rows.start]).strip(" >")
    is_last = parent.extent.stop == rows.stop
    return rows_to_remove(doc, parent) if is_first and is_last else rows


def _prefix(context: Sequence[Statement]) -> str:
    prefix = ""
    for outer in context:
        text = outer.text if outer.fact else without_times(outer.text)
        text = without_bold(one_line(text)).strip("_ ").rstrip(":： ")
        if text:
            prefix += f"{text} " if ends_sentence(text) else f"{text}: "
    return prefix


def _nested(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" if line.strip() else "" for line in lines]
