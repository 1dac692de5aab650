"""What a store tells its agent is true today: its statements, less logs and history."""

import re
from collections.abc import Iterator

from memtend.core.checks.sync_conflicts import conflict_copies, conflict_rows
from memtend.core.layouts.shared.tombstones import is_record
from memtend.core.text.blocks import LABEL
from memtend.core.text.dates import period_in_name
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.index_rows import row_notes, rows_of
from memtend.core.text.names import is_within
from memtend.core.text.ref import Ref, ref_to, ref_to_note
from memtend.core.text.sentences import SENTENCE_END
from memtend.core.text.statements import Statement
from memtend.core.text.status_words import heads_history, heads_log, is_banner
from memtend.core.view import View

_LOGS = re.compile(
    r"(^|/)(decisions|audits|(change)?logs?|journals?|sessions|tombstones|open-loops|\d{4}-\d\d)"
    r"(/|\.md$)|(^|/|-)history\.md$|template"
)
_EXAMPLES = re.compile(r"example|template|history|changelog|\blog\b|option|alternative", re.I)
_SHORTEST_LOG = 3
_SHORT = 240  # Characters. A statement of up to this length is judged and corrected whole.
_BANNER_ROWS = 3  # How many lines into a file or section a banner can stand.


def is_log(path: str) -> bool:
    """Whether a file records its own day, as a diary does, and so never goes out of date."""
    return bool(period_in_name(path) or _LOGS.search(path.lower()))


def is_log_line(view: View, doc: Document, fact: Fact) -> bool:
    """Whether a dated line is one of a log: under such a heading, or among others of its form."""
    if not fact.date or fact.source or view.layout.facts.always_dated:
        return False
    dated = sum(1 for other in doc.facts if other.date and other.section == fact.section)
    return dated >= _SHORTEST_LOG or heads_log(fact.section or doc.title)


def current_documents(view: View) -> list[Document]:
    """List the files that the agent takes for true today.

    Sync copies and git conflicts are left to the health check.
    """
    layout, copies = view.layout, conflict_copies(view)
    paths = (
        path
        for path, card in sorted(view.cards.items())
        if card.role in ("entry", "index")
        and not (path in copies or layout.is_archived(path) or is_record(view, path))
        and not layout.is_generated(path)
    )
    return [doc for doc in view.documents(paths) if not conflict_rows(doc)]


def current_entries(view: View) -> list[Document]:
    """List the entries that are worth comparing with others."""
    docs = (doc for doc in current_documents(view) if view.cards[doc.path].role == "entry")
    return [doc for doc in docs if "template" not in doc.path.lower()]


def claiming_documents(view: View) -> list[Document]:
    """List the current files that are no logs, and the instruction files loaded with them."""
    wiki = view.layout.files.wiki  # Its pages are compiled from the entries.
    loaded = (path for path, card in view.instructions.items() if card.loads != "never")
    docs = [doc for doc in current_documents(view) if not (wiki and is_within(doc.path, wiki))]
    return [doc for doc in (*docs, *view.documents(loaded)) if not is_log(view.name_of(doc.path))]


def current_statements(view: View, doc: Document) -> Iterator[Statement]:
    """Yield what a file claims, without what it tells as history under a heading or a banner."""
    past = _rows_of_history(doc)
    for statement in doc.statements:
        fact = statement.fact
        if statement.rows.start in past or statement.kind == "markup":
            continue
        if statement.kind == "field" and statement.name.lower() != "description":
            continue
        if fact is None or (fact.state == "current" and not is_log_line(view, doc, fact)):
            yield statement


def standalone_facts(doc: Document) -> list[Fact]:
    """List the current facts that can be compared by their words. This is the quick, flat reading.

    Rows, code, tasks and nested items depend on the text around them, and are left out.
    """
    parents = {a.block for a, b in zip(doc.facts, doc.facts[1:], strict=False) if b.block.level}
    aside = {title for title in {fact.section for fact in doc.facts} if _EXAMPLES.search(title)}
    return [
        fact
        for fact in doc.facts
        if fact.state != "superseded"
        and fact.block.kind in ("item", "paragraph")
        and fact.lead.strip() in ("", "-", "*", "+")
        and not (fact.block.level or fact.block in parents or fact.section in aside)
    ]


def parts_of(doc: Document, statement: Statement) -> list[Ref]:
    """Point to each part that can be corrected alone: a row's note, a line of code, a sentence."""
    fact, texts = statement.fact, [statement.text]
    if statement.kind == "index row":
        rows = rows_of(doc, (link for link in doc.links if link.row in statement.rows))
        if notes := [ref_to_note(doc, row, note) for row in rows for note in row_notes(doc, row)]:
            return notes
    elif fact and fact.block.kind == "code":
        texts = [line.strip() for line in fact.text.split("\n") if line.strip()]
    elif fact and fact.block.kind != "row":
        texts = sentences_of(statement.text)
    return [ref_to(doc, statement, text) for text in texts]


def sentences_of(text: str) -> list[str]:
    """Part a long text into sentences, but never inside code, emphasis or brackets."""
    if len(text) <= _SHORT:
        return [text]
    label = LABEL.match(text)
    start, sentences = label.end() if label and label[1] else 0, []
    for end in SENTENCE_END.finditer(text, start):
        piece = text[start : end.end()]
        is_closed = not (piece.count("`") % 2 or piece.count("**") % 2)
        if is_closed and piece.count("(") <= piece.count(")") and len(piece) > 20:
            sentences.append(piece.strip())
            start = end.end()
    if not sentences:
        return [text]
    return [*sentences, text[start:]] if text[start:].strip() else sentences


def listed_entry(view: View, doc: Document, statement: Statement) -> str:
    """The entry that an index row lists, or else the statement's own file."""
    if statement.kind == "index row":
        targets = {k: path for k, path in view.links(doc) if path and k.row in statement.rows}
        if len(rows := rows_of(doc, targets)) == 1:
            return targets[rows[0].link]
    return doc.path


def _rows_of_history(doc: Document) -> set[int]:
    """The rows under a heading or a banner that says they are past, or only proposed."""
    everything = set(range(len(doc.lines)))
    if is_banner(doc.field("description")) or heads_history(doc.title):
        return everything
    rows: set[int] = set()
    for statement in doc.statements:
        fact = statement.fact
        if statement.kind == "heading" and heads_history(statement.text):
            rows.update(statement.extent)
        stands_out = fact and (">" in fact.lead or fact.block.kind == "paragraph")
        if not (stands_out and is_banner(statement.text)):
            continue
        headings = statement.headings
        if not headings and fact in doc.facts[:_BANNER_ROWS]:
            return everything
        if headings and statement.rows.start - headings[-1].rows.stop < _BANNER_ROWS:
            rows.update(headings[-1].extent)
    return rows
