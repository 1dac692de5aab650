"""Searching the instruction files. They are few and small, so they are read and not indexed."""

from memtend.core.search.hits import Hit, is_complete, snippet
from memtend.core.search.query import Query, parse
from memtend.core.text.document import Document
from memtend.core.text.names import fold
from memtend.core.view import View


def with_instruction_hits(
    view: View,
    hits: list[Hit],
    text: str,
    limit: int,
    *,
    literal: bool = False,
    typing: bool = False,
) -> list[Hit]:
    """Add each file that has every word in one statement, after the entries that have them all."""
    query, found = parse(text, typing=typing), []
    for doc in view.documents(view.instructions):
        if literal or (query.admits(view.instructions[doc.path]) and not query.sources):
            hit = _literal_hit(doc, text) if literal else _word_hit(doc, query)
            found += [hit._replace(title=view.name_of(doc.path))] if hit else []
    complete = sum(map(is_complete, hits))
    if limit:  # A long list of entries must not crowd them out.
        complete = min(complete, max(limit - len(found), 0))
    return [*hits[:complete], *found, *hits[complete:]][: limit or None]


def _literal_hit(doc: Document, text: str) -> Hit | None:
    for number, line in enumerate(doc.lines, 1):
        if text and text.casefold() in line.casefold():
            return Hit(doc.path, "", number, snippet(line, [text]), 1, (text,))
    return None


def _word_hit(doc: Document, query: Query) -> Hit | None:
    statements = [(fact.line, fact.text) for fact in doc.facts]
    statements += [(section.start + 1, section.title) for section in doc.sections]
    for line, text in statements if query.words else ():
        if _has_every_word(text, query):
            marks = tuple(word.text for word in query.words if word.text in fold(text))
            return Hit(doc.path, "", line, snippet(text, marks), 1, marks)
    return None


def _has_every_word(text: str, query: Query) -> bool:
    has_phrases = query.phrases_in(text) == set(query.phrases)
    return has_phrases and query.count_words_in(text) == len(query.words)
