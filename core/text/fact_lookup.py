"""Finding the fact that a person has named, and checking what they typed for a new one."""

from memtend.core.errors import Ambiguous, MemtendError, NotFound
from memtend.core.text.document import Document
from memtend.core.text.excerpts import shortened
from memtend.core.text.facts import SOURCES, Fact
from memtend.core.text.names import fold
from memtend.core.text.ref import Ref, require
from memtend.core.text.secrets import masked


def find_fact(doc: Document, wanted: str | Ref, line: int | None = None) -> Fact:
    """The one fact that holds this text; or the one that a Ref means, wherever it has moved."""
    if isinstance(wanted, Ref):
        fact = require(doc, wanted).fact
        if fact is None:
            raise MemtendError(f"That line of {doc.path} is no fact.")
        return fact
    found = matching(doc, wanted)
    if line is not None:
        found = [fact for fact in found if fact.block.start < line <= fact.block.end]
    if len(found) > 1:
        listed = [
            f"{fact.line}: {shortened(masked(fact.text, doc.secrets), 100)}" for fact in found
        ]
        raise Ambiguous(f"Several facts in {doc.path} contain “{wanted}”:", listed, "Add --line N.")
    if not found:
        where = doc.path if line is None else f"line {line} of {doc.path}"
        raise NotFound(
            f"No current fact in {where} contains “{wanted}”.", "`memtend show` lists them."
        )
    return found[0]


def matching(doc: Document, text: str) -> list[Fact]:
    wanted = " ".join(fold(require_text(text)).split())
    current = [fact for fact in doc.facts if fact.state != "superseded"]
    found = [fact for fact in current if wanted in " ".join(fold(fact.text).split())]
    # A whole line may have been pasted, date and all.
    return found or [
        fact
        for fact in current
        if wanted == " ".join(fold(" ".join(doc.lines_of(fact.block))).split())
    ]


def require_text(text: str) -> str:
    if not text.strip():
        raise MemtendError("The text is empty.")
    return text


def require_source(source: str) -> str:
    if source.lower() not in SOURCES:
        raise MemtendError(f"“{source}” is not a source.", f"Choose from {', '.join(SOURCES)}.")
    return source.lower()
