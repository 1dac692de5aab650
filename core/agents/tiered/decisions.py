"""Decisions. One binds the agent only if it says `approved_by: user`."""

import re
from functools import lru_cache
from typing import NamedTuple

from memtend.core.agents.tiered.files import DECISIONS
from memtend.core.draft import Draft
from memtend.core.errors import Ambiguous, MemtendError
from memtend.core.text import edits
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document, Section
from memtend.core.text.facts import Fact

_APPROVAL = re.compile(r"\bapproved[_ ]by[*`]*\s?:(?:\*\*)?\s*[*`\"']*(?P<by>[\w-]*)", re.I)
_NO_DECISIONS = ("history", "format", "template", "notes", "from the hot cache")


class LoggedDecision(NamedTuple):
    title: str
    facts: list[Fact]
    by: str
    section: Section | None  # None where the whole file is one decision.


@lru_cache(maxsize=2)  # It is asked once for each fact on the screen.
def advisory(doc: Document) -> list[LoggedDecision]:
    return [one for one in decisions(doc) if one.by.lower() != "user"]


def decisions(doc: Document) -> list[LoggedDecision]:
    if doc.path != DECISIONS and doc.field("type") not in ("decision", "decisions"):
        return []
    facts = [fact for fact in doc.facts if fact.state != "superseded"]
    in_body = _find_approval(doc, facts)
    if doc.path != DECISIONS and not any(f.section and _find_approval(doc, [f]) for f in facts):
        by = in_body[1]["by"] if in_body else doc.field("approved_by")
        return [LoggedDecision(doc.title, facts, by, None)] if facts else []
    found, end = [], 0
    for section in doc.sections:
        if section == doc.heading or section.start < end or _is_group(doc, section, facts):
            continue
        end, own = section.end, _between(facts, section.body, section.end)
        if own and not any(map(section.named, _NO_DECISIONS)):
            approval = _find_approval(doc, own)
            found.append(
                LoggedDecision(section.title, own, approval[1]["by"] if approval else "", section)
            )
    return found


def approve(draft: Draft, path: str, fact: Fact | None) -> str:
    doc = draft.document(path)
    found = [one for one in decisions(doc) if fact is None or fact in one.facts]
    if not found:
        raise MemtendError(
            "That is not part of a decision." if fact else f"{path} has no decision."
        )
    waiting = [one for one in found if one in advisory(doc)]
    if not waiting:
        raise MemtendError("That is already approved.")
    if len(waiting) > 1:
        titles = [one.title for one in waiting]
        raise Ambiguous(f"Several decisions in {path} are advisory:", titles, "Name a fact of one.")
    draft.put(_with_approval(doc, waiting[0]))
    return f"Approve a decision in {path}"


def _with_approval(doc: Document, decision: LoggedDecision) -> Document:
    if approval := _find_approval(doc, decision.facts):
        row, found = approval
        gap = " " if not found["by"] and not found[0].endswith(" ") else ""
        return edits.replace_spans(doc, [(row, found.span("by"), f"{gap}user")])
    if decision.section is None:
        return edits.set_field(doc, "approved_by", "user")
    bold = re.search(r"\*\*approved_by(?:\*\*:|:\*\*)", doc.text)
    blocks = edits.own_blocks(doc, decision.section)
    at = blocks[-1].end if blocks else decision.section.body
    return edits.insert(doc, at, [f"- {bold[0] if bold else 'approved_by:'} user"])


def _find_approval(doc: Document, facts: list[Fact]) -> tuple[int, re.Match[str]] | None:
    for kind, start, end, _ in (fact.block for fact in facts):
        if kind == "code":
            continue
        for row in range(start, end):
            if found := _APPROVAL.search(doc.lines[row]):
                return row, found
    return None


def _is_group(doc: Document, section: Section, facts: list[Fact]) -> bool:
    """Whether the headings under this one are decisions, rather than parts of one."""
    inner = [one for one in doc.sections if section.start < one.start < section.end]
    if not inner or any(map(section.named, _NO_DECISIONS)):
        return False
    if any(first_date(one.title) for one in inner):
        return True
    if _find_approval(doc, _between(facts, section.body, inner[0].start)):
        return False
    approvals = sum(bool(_find_approval(doc, _between(facts, s.body, s.end))) for s in inner)
    return approvals > 1 or not first_date(section.title)


def _between(facts: list[Fact], start: int, end: int) -> list[Fact]:
    return [fact for fact in facts if start <= fact.block.start < end]
