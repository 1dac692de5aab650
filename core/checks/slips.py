"""Slips that agents make in writing a file: frontmatter twice, a wrong date, an unfilled name."""

import re
from collections.abc import Iterator
from datetime import timedelta

from memtend.core.check import CheckContext
from memtend.core.finding import EDIT, Finding
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.frontmatter import read_frontmatter
from memtend.core.text.names import stem
from memtend.core.text.patterns import pattern
from memtend.core.text.ref import at_place, ref_to

_USUAL_KEYS = {"name", "title", "description", "type", "tags", "id", "created", "updated", "date"}
_LONGEST_BLOCK = 200  # Lines of a second frontmatter block.
_UNFILLED_DATE = pattern(r"yyyy[-_.]?mm(?:[-_.]?dd)?|\{\{ ?date\b|\$\(date\b", re.IGNORECASE)
_SCHEDULE = pattern(
    r"\b(?:deadline|upcoming|schedul|roadmap|plan|milestone|to.?do|calendar|agenda|next|due"
    r"|reminder|timeline|dates\b|events\b)",
    re.IGNORECASE,
)


def slip_findings(context: CheckContext) -> Iterator[Finding]:
    """Report the slips in each file.

    The date is no input for `Check.per_file`. A file that has no date in the future today has none
    on any later day, and one that has is read again in any case.
    """
    # Where the agent runs, it may be tomorrow already.
    latest = str(context.view.today + timedelta(days=1))
    for doc in context.documents():
        yield from _future_dates(doc, latest)
        if "template" not in doc.path.lower():
            yield from _second_frontmatter(doc)
            yield from _unfilled_name(doc)


def _future_dates(doc: Document, latest: str) -> Iterator[Finding]:
    for name in ("created", "updated", "modified"):
        day = first_date(doc.field(name))
        if day and day > latest:
            rows = (start for field, _, start, _ in doc.fields if field.lower() == name)
            message = f"`{name}` is {day}, which is in the future."
            line = next(rows, 0) + 1
            yield Finding(
                "future-date",
                at_place(doc.path, line),
                message,
                "warning",
                choices=(EDIT,),
                about=name + day,
            )
    for fact in doc.facts:
        if fact.date and fact.date > latest and not _is_planned(doc, fact):
            message = f"A fact is dated {fact.date}, which is in the future."
            refs = (ref_to(doc, fact),)
            yield Finding("future-date", refs, message, "warning", choices=(EDIT,), about=fact.date)


def _is_planned(doc: Document, fact: Fact) -> bool:
    """Whether the date says when something is due, and not when it was learned."""
    if fact.source:
        return False
    return "[ ]" in fact.lead or bool(_SCHEDULE.search(f"{doc.title} {fact.section}"))


def _second_frontmatter(doc: Document) -> Iterator[Finding]:
    """Straight after the first, any keys make a block. Further down, it may be a ruled-off note."""
    if not doc.front.end:
        return
    code = doc.code_rows
    done = doc.front.end
    for row, line in enumerate(doc.lines):
        if row < done or row in code or line.strip("\ufeff \t") != "---":
            continue
        block = read_frontmatter(["---", *doc.lines[row + 1 : row + _LONGEST_BLOCK]])
        is_first = row == doc.blocks[0].start
        if block.end and block.keys and (is_first or block.keys.keys() & _USUAL_KEYS):
            done = row + block.end
            message = "This is a second frontmatter block. Its fields are read as text."
            about = " ".join(block.keys)
            yield Finding(
                "second-frontmatter",
                at_place(doc.path, row + 1),
                message,
                "warning",
                choices=(EDIT,),
                about=about,
            )


def _unfilled_name(doc: Document) -> Iterator[Finding]:
    if found := _UNFILLED_DATE.search(stem(doc.path)):
        message = f"The name has “{found[0]}” where a date was meant. Rename it for its day."
        yield Finding("unfilled-name", at_place(doc.path), message, "warning", about="date")
