"""Synonyms from a store's glossary: a term finds its meaning, and the meaning finds the term."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtend.core.language.analyzer import content_terms
from memtend.core.text.blocks import cells
from memtend.core.text.document import Document
from memtend.core.text.patterns import pattern
from memtend.core.view import View

_DEFINITION = pattern(r"(.{1,80}?)(?::[*`]*| [—–=-]) (.+)", re.DOTALL)
_END_OF_GIST = pattern(r"[,;(|—]|\.\s")


class Synonym(NamedTuple):
    """Both halves are sets of stems."""

    asked: set[str]
    other: set[str]


def find_synonyms(view: View, text: str) -> list[Synonym]:
    """Each glossary term or meaning that the text holds, with its other half."""
    glossary = view.layout.files.glossary
    if not glossary:
        return []
    asked = content_terms(text)
    synonyms = []
    for doc in view.documents([glossary]):
        for name, meaning in _definitions(doc):
            term = content_terms(name)
            gist = content_terms(_END_OF_GIST.split(meaning)[0])
            if not term or not gist:
                continue
            if term <= asked:
                synonyms.append(Synonym(term, gist))
            if gist <= asked:
                synonyms.append(Synonym(gist, term))
    return synonyms


def _definitions(doc: Document) -> Iterator[tuple[str, str]]:
    """From table rows, from lines such as `TERM: meaning`, and from paragraphs under a term."""
    term_columns = {row: table.column("term") or 0 for table in doc.tables for row in table.rows}
    for fact in doc.facts:
        if fact.state == "superseded":
            continue
        if fact.block.start in term_columns:
            column = term_columns[fact.block.start]
            row = cells(doc.lines[fact.block.start])
            if len(row) > 1 and column < len(row):
                yield row[column], row[(column + 1) % len(row)]
        elif found := _DEFINITION.match(fact.text):
            yield found[1], found[2]
        elif fact.section != doc.title:
            yield fact.section, fact.text
