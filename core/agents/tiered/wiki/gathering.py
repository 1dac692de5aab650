"""What a page gathers: an entity's facts, file by file, in their own words."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from memtend.core.agents.tiered.hot import seen_from
from memtend.core.agents.tiered.wiki import pages
from memtend.core.text.carrying import as_one_fact, context_of
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import standalone
from memtend.core.text.facts import Fact
from memtend.core.text.names import CJK, stem, words
from memtend.core.text.statements import statement_at, statement_of
from memtend.core.view import View


class PageSource(NamedTuple):
    doc: Document
    facts: list[Fact]


def current(doc: Document) -> list[Fact]:
    return [fact for fact in doc.facts if fact.state != "superseded"]


def is_own_entry(doc: Document, entity: str) -> bool:
    return words(entity) in (words(doc.title), words(stem(doc.path)))


def mention_of(entity: str) -> Callable[[str], bool]:
    """Return a test for whether a text names the entity.

    It ignores case, and matches whole words where the script has spaces between them.
    """
    name = " ".join(words(entity))
    name = name if re.search(f"[{CJK}]", name) else f" {name} "
    return lambda text: bool(name.strip()) and name in _spaced(text)


def gather(view: View, entity: str, page: str = "") -> list[PageSource]:
    """Collect an entity's facts. A file that is about it gives all its facts, and comes first."""
    retired = []
    if page:
        archived = view.documents(sorted(filter(view.layout.is_archived, view.cards)))
        cited_as = view.layout.links.root_prefix + page
        retired = [doc for doc in archived if doc.field(pages.RETIRED_FOR) == cited_as]
    mentions, unfit, found = mention_of(entity), pages.unfit(view), []
    for doc in (*retired, *pages.topics(view)):
        about = is_own_entry(doc, entity) or mentions(doc.title) or doc in retired
        if (about or mentions(doc.text)) and not unfit(doc.path):
            facts = [f for f in current(doc) if about or mentions(f.text)]
            facts = [f for f in facts if not unfit("\n".join(doc.lines_of(f.block)))]
            rank = (not is_own_entry(doc, entity), not about)
            if facts:
                found.append((rank, PageSource(doc, facts)))
    return [source for _, source in sorted(found, key=lambda pair: pair[0])]


def carried(view: View, source: PageSource, page: str) -> list[list[str]]:
    """Each fact's lines as the page holds them, with links that work from there."""
    doc = seen_from(view, source.doc, page)
    found = []
    for fact in source.facts:
        statement = statement_at(doc, fact.block.start) or statement_of(source.doc, fact)
        lines = standalone(doc, statement.fact or fact, doc.lines_of(fact.block))
        # The page repeats the nearest heading. What else is above comes with each line.
        context = [one for one in context_of(doc, statement) if one.text != fact.section]
        found.append(as_one_fact(lines, context))
    return found


@lru_cache(maxsize=16_384)  # Each file is searched once for each entity.
def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
