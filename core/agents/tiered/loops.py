"""Open loops, which are reported once they are over a week old."""

import re
from collections.abc import Iterator
from datetime import date

from memtend.core.agents.tiered.files import LOOPS
from memtend.core.check import CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding, no_change
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.excerpts import shortened
from memtend.core.text.fact_edits import with_note
from memtend.core.text.facts import Fact
from memtend.core.text.ref import Ref, locate, ref_to
from memtend.core.text.status_words import heads_closed_items, is_marked_closed

RAISED_AFTER_DAYS = 7
_FIELD = re.compile(r"\W*(?:status|owner|opened|created|raised)\W{0,2}:", re.IGNORECASE)


def findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    if doc := view.optional_document(LOOPS):
        for fact, title, text in _loops(doc):
            since = fact.date or first_date(text) or first_date(fact.section)
            age = (view.today - date.fromisoformat(since)).days if since else 0
            if age > RAISED_AFTER_DAYS and not is_marked_closed(text):
                yield _open_loop_finding(ref_to(doc, fact), title, age)


def review_findings(context: CheckContext) -> Iterator[Finding]:
    """The same loops, each with the choice to leave it open."""
    for finding in findings(context):
        yield finding._replace(choices=(*finding.choices, no_change("y", "leave it open")))


def _loops(doc: Document) -> Iterator[tuple[Fact, str, str]]:
    """Each loop's first fact, name and whole text. It is an item, a row, or a section of fields."""
    end = 0
    for statement in doc.statements:
        fact, headings = statement.fact, statement.headings
        if fact is None or fact.block.start < end or statement.is_past or fact.block.kind == "code":
            continue
        if any(heads_closed_items(heading.text) for heading in headings):
            continue
        if headings and _FIELD.match(fact.text):
            title, rows = headings[-1].text, headings[-1].extent
        elif fact.block.kind != "paragraph":
            title, rows = fact.text, statement.extent
        elif fact.date or first_date(fact.section):
            title, rows = fact.text, statement.rows
        else:
            continue
        end = rows.stop
        yield fact, title, "\n".join(doc.lines[rows.start : end])


def _open_loop_finding(ref: Ref, title: str, age: int) -> Finding:
    def close(draft: Draft) -> None:
        doc, note = draft.document(LOOPS), f"closed {draft.today}"
        statement = locate(doc, ref)
        now = statement.fact if statement else None
        if now is None:
            return
        _, start, end, _ = now.block
        if "[ ]" in now.lead:
            draft.put(doc.spliced(start, start + 1, [doc.lines[start].replace("[ ]", "[x]", 1)]))
        else:
            draft.put(doc.spliced(start, end, with_note(doc, now, note, gap=" ")))

    choice = repair_choice("close it", "Close an open loop", close, safe=False)
    message = f"Open for {age} days: {shortened(title, 200)}"
    return Finding("open-loop", (ref,), message, choices=(choice,), about=title)
