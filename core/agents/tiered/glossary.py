"""Adding a term to the glossary, in the form that its other terms have."""

import re

from memtend.core.agents.tiered.files import GLOSSARY, open_or_start
from memtend.core.draft import Draft
from memtend.core.errors import NameTaken
from memtend.core.text import edits
from memtend.core.text.blocks import cells
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line
from memtend.core.text.facts import Fact
from memtend.core.text.names import fold, one_line
from memtend.core.text.tables import new_row

_TERM = re.compile(
    r"(?P<open>\*\*|`|)(?P<term>[^*`]{1,80}?)(?P<gap>:(?P=open) |(?P=open)(?::| [—–=-]) )"
)


def define(draft: Draft, term: str, meaning: str) -> str:
    doc, term, meaning = open_or_start(draft, GLOSSARY), one_line(term), one_line(meaning)
    if fold(term) in map(fold, _terms(doc)):
        raise NameTaken(f"The glossary already has “{term}”.", "Supersede its meaning instead.")
    draft.put(_add_to_table(doc, term, meaning) or _add_to_text(doc, term, meaning))
    return "Add a term to the glossary"


def _terms(doc: Document) -> list[str]:
    terms = [found["term"] for _, found in _listed_terms(doc)]
    for table in doc.tables:
        column = table.column("term") or 0
        rows = (cells(doc.lines[row]) for row in table.rows)
        terms += [row[column].strip("*`") for row in rows if column < len(row)]
    return terms if terms else [s.title for s in doc.sections if s != doc.heading]


def _listed_terms(doc: Document) -> list[tuple[Fact, re.Match[str]]]:
    """The list items and bold-led paragraphs that define a term."""
    facts = (f for f in doc.facts if f.state != "superseded" and not f.block.level)
    pairs = ((fact, _TERM.match(fact.text)) for fact in facts)
    return [
        (fact, found)
        for fact, found in pairs
        if found and (fact.block.kind == "item" or (fact.block.kind == "paragraph" and found[1]))
    ]


def _add_to_table(doc: Document, term: str, meaning: str) -> Document | None:
    tables = [table for table in doc.tables if len(table.columns) > 1]
    if not tables:
        return None
    table = next((one for one in tables if one.column("term") is not None), tables[0])
    like, column = doc.lines[table.rows[-1]] if table.rows else "", table.column("term") or 0
    values = [""] * len(table.columns)
    bold = "".join(cells(like)[column : column + 1]).startswith("**")
    values[column] = f"**{term}**" if bold else term
    named = table.column("meaning", "definition", "means", "description")
    values[(column + 1) % len(values) if named in (None, column) else named or 0] = meaning
    return doc.spliced(table.end, table.end, [new_row(values, like)])


def _add_to_text(doc: Document, term: str, meaning: str) -> Document:
    if listed := _listed_terms(doc):
        last, form = listed[-1]
        line = fact_line(f"{form['open']}{term}{form['gap']}{meaning}", None, None, last.lead)
        return edits.insert(doc, edits.family_end(doc, last.block), [line])
    headed = [f for f in doc.facts if f.section and f.block.kind == "paragraph"]
    section = doc.section(headed[-1].section) if headed else None
    if section:
        lines = [f"{'#' * section.level} {term}", "", fact_line(meaning, None, None, "")]
        return edits.append(doc, lines)
    return edits.append(doc, [f"- **{term}**: {meaning}"])
