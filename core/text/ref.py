"""The Ref: a pointer to the statement that somebody judged, and finding that statement again.

A file may change between a question and its answer. `locate` gives the same statement, wherever
it has moved, or nothing. It never gives a likely one.
"""

from typing import Literal, NamedTuple

from memtend.core.errors import Clash
from memtend.core.text.card import digest
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.index_rows import IndexRow
from memtend.core.text.names import one_line
from memtend.core.text.quotes import Quoted, find_quotes
from memtend.core.text.statements import Kind, Statement, statement_at, statement_of


class Ref(NamedTuple):
    """A statement as it read then. A `place` is only a path and a line, and an `entry` a file."""

    path: str
    line: int | None = None  # Where it stood. It is for showing: `locate` goes by the rest.
    kind: Kind | Literal["place", "entry"] = "place"
    text: str = ""
    context: tuple[str, ...] = ()  # The words of all that it stood under.
    stamp: str = ""  # What else tells it from the same words: a field's name, a date, a tick.
    members: str = ""  # A digest of the list that it led in, if it led one.
    # Of the statements that were equal in all that: how many, which one, and what came before it.
    twins: int = 1  # 0 if any of them will do.
    rank: int = 0
    follows: str = ""
    quote: str = ""  # The words in it that are meant, if not all. They may run on into the next.
    nth: int = 0  # Which of its equal quotes.
    note: str = ""  # What to say beside it.

    @property
    def words(self) -> str:
        return self.quote or self.text

    @property
    def is_statement(self) -> bool:
        return self.kind not in ("place", "entry")


def at_place(path: str, line: int | None = None) -> tuple[Ref]:
    """The refs of a finding that only names a place."""
    return (Ref(path, line),)


def entry_ref(path: str, note: str = "") -> Ref:
    return Ref(path, kind="entry", note=note)


def ref_to(doc: Document, statement: Statement | Fact, quote: str = "") -> Ref:
    """Point to a statement of this very document, or to some words of it."""
    if isinstance(statement, Fact):
        statement = statement_of(doc, statement)
    ref = Ref(
        doc.path,
        statement.line,
        statement.kind,
        statement.text,
        _context_of(statement),
        _stamp_of(statement),
        _members_of(doc, statement),
        quote="" if quote == statement.text else quote,
    )
    if span := quoted_span(doc, statement, ref) if ref.quote else None:
        ref = ref._replace(line=span.line)
    twins = _equals(doc, ref)
    return ref._replace(
        twins=len(twins), rank=twins.index(statement), follows=_follows(doc, statement)
    )


def refs_to_quote(doc: Document, quote: str) -> list[Ref]:
    """Point to each place where a file says these words. What is superseded does not count."""
    refs: list[Ref] = []
    last, nth = None, 0
    for found in find_quotes("\n".join(doc.lines), quote):
        statement = statement_at(doc, found.rows.start)
        if statement and not statement.is_past:
            last, nth = statement, nth + 1 if statement is last else 0
            refs.append(ref_to(doc, statement)._replace(line=found.line, quote=quote, nth=nth))
    if refs or not quote.strip():
        return refs
    # Only the parsed text may have it, as with an escape in YAML.
    words = one_line(quote)
    holders = (one for one in doc.statements if words in one_line(one.text) and not one.is_past)
    return [ref_to(doc, statement, quote) for statement in holders]


def ref_to_note(index: Document, row: IndexRow, note: str) -> Ref:
    """Point to what an index row says. Its link, or a row beside it, may have the same words."""
    statement = statement_at(index, row.link.row)
    assert statement is not None
    above = "\n".join(index.lines[statement.rows.start : row.link.row + 1])
    link_end = len(above) - len(index.lines[row.link.row]) + row.link.span[1]
    found = find_quotes("\n".join(index.lines[statement.rows.start : statement.rows.stop]), note)
    earlier = sum(one.start < link_end for one in found)
    nth = max(min(earlier, len(found) - 1), 0)
    return ref_to(index, statement)._replace(line=row.link.row + 1, quote=note, nth=nth)


def locate(doc: Document, ref: Ref) -> Statement | None:
    """Find the statement again. None if it has changed, or stands under something else."""
    same = [one for one in _equals(doc, ref) if ref.members in ("", _members_of(doc, one))]
    if len(same) == ref.twins > 0:
        return same[ref.rank]
    if ref.twins:  # A twin has come or gone, so only its neighbour can tell.
        same = [one for one in same if _follows(doc, one) == ref.follows]
    return min(same, key=lambda one: abs(one.line - (ref.line or 0)), default=None)


def require(doc: Document, ref: Ref) -> Statement:
    """Like `locate`, but raises Clash."""
    statement = locate(doc, ref)
    if statement is None:
        raise Clash(f"Someone else has changed that line of {doc.path}.", "Nothing was changed.")
    return statement


def quoted_span(doc: Document, statement: Statement, ref: Ref) -> Quoted | None:
    """Where a Ref's words stand in the file's text. None if only the parsed text has them."""
    start = statement.rows.start
    end = statement.rows.stop + ref.quote.count("\n")
    offset = sum(map(len, doc.lines[:start])) + start
    found = find_quotes("\n".join(doc.lines[start:end]), ref.words)
    found = [one for one in found if one.rows.start < len(statement.rows)]
    if len(found) <= ref.nth:
        return None
    left, right, rows = found[ref.nth]
    return Quoted(offset + left, offset + right, range(start + rows.start, start + rows.stop))


def _equals(doc: Document, ref: Ref) -> list[Statement]:
    return [
        one
        for one in doc.statements_by_text.get(ref.text, ())
        if _context_of(one) == ref.context and _stamp_of(one) == ref.stamp
    ]


def _context_of(statement: Statement) -> tuple[str, ...]:
    return tuple(one.text for one in statement.above)


def _stamp_of(statement: Statement) -> str:
    fact = statement.fact
    if fact is None:
        return statement.name or statement.kind
    marks = (fact.date, "past" if statement.is_past else "", "done" if fact.is_ticked else "")
    return " ".join(filter(None, marks))


def _members_of(doc: Document, statement: Statement) -> str:
    if not (statement.leads_list or statement.kind == "heading"):
        return ""
    return _digest_of("\n".join(doc.lines[statement.rows.stop : statement.extent.stop]))


def _follows(doc: Document, statement: Statement) -> str:
    """A digest of the nearest statement above that says something else."""
    for row in reversed(range(statement.rows.start)):
        above = statement_at(doc, row)
        if above and above.text != statement.text:
            return _digest_of(above.text)
    return ""


def _digest_of(text: str) -> str:
    return digest(" ".join(text.split()).encode(errors="replace"))[:12]
