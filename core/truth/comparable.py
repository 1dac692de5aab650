"""The entries and facts that are worth comparing with others."""

import re

from memtend.core.text.document import Document
from memtend.core.text.excerpts import shortened
from memtend.core.text.facts import Fact
from memtend.core.truth.passages import current_documents
from memtend.core.view import View

_EXAMPLES = re.compile(r"example|template|history|changelog|\blog\b|option|alternative", re.I)


def entries(view: View) -> list[Document]:
    """List the entries to compare."""
    docs = (doc for doc in current_documents(view) if view.cards[doc.path].role == "entry")
    return [doc for doc in docs if "template" not in doc.path.lower()]


def standalone_facts(doc: Document) -> list[Fact]:
    """List the current facts that can be understood alone.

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


def quoted(fact: Fact) -> str:
    return f"“{shortened(fact.text, 50)}”"
