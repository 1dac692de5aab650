"""Open loops, which are reported once they are over a week old."""

import re
from collections.abc import Iterator
from datetime import date

from memtend.core.check import CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding, no_change
from memtend.core.layouts.tiered.files import LOOPS
from memtend.core.text import edits
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import with_note
from memtend.core.text.facts import Fact

RAISED_AFTER_DAYS = 7
_DONE = r"(?:closed|resolved|done|completed?)\b"
_CLOSED = re.compile(rf"\[x\]|~~|✅|(?:status\W+|[(\[|]\s*){_DONE}", re.IGNORECASE)
_CLOSED_SECTION = re.compile(rf"\W*(?:recently )?(?:{_DONE}|history$)", re.IGNORECASE)
_FIELD = re.compile(r"\W*(?:status|owner|opened|created|raised)\W{0,2}:", re.IGNORECASE)


def findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    if doc := view.optional_document(LOOPS):
        for fact, title, text in _loops(doc):
            since = fact.date or first_date(text) or first_date(fact.section)
            age = (view.today - date.fromisoformat(since)).days if since else 0
            if age > RAISED_AFTER_DAYS and not _CLOSED.search(text):
                yield _open_loop_finding(fact, title, age)


def review_findings(context: CheckContext) -> Iterator[Finding]:
    """The same loops, each with the choice to leave it open."""
    for finding in findings(context):
        yield finding._replace(choices=(*finding.choices, no_change("y", "leave it open")))


def _loops(doc: Document) -> Iterator[tuple[Fact, str, str]]:
    """Each loop's first fact, name and whole text. It is an item, a row, or a section of fields."""
    end = 0
    for fact in doc.facts:
        start = fact.block.start
        around = [s for s in doc.sections if s.start < start < s.end and s != doc.heading]
        if start < end or fact.state == "superseded" or fact.block.kind == "code":
            continue
        if any(_CLOSED_SECTION.match(section.title) for section in around):
            continue
        if around and _FIELD.match(fact.text):
            title, start, end = around[-1].title, around[-1].start, around[-1].end
        elif fact.block.kind != "paragraph" or fact.date or first_date(fact.section):
            title, end = fact.text, edits.family_end(doc, fact.block)
        else:
            continue
        yield fact, title, "\n".join(doc.lines[start:end])


def _open_loop_finding(fact: Fact, title: str, age: int) -> Finding:
    def close(draft: Draft) -> None:
        doc, note = draft.document(LOOPS), f"closed {draft.today}"
        same = (
            one for one, name, text in _loops(doc) if name == title and not _CLOSED.search(text)
        )
        now = min(same, key=lambda one: abs(one.line - fact.line), default=None)
        if now is None:
            return
        _, start, end, _ = now.block
        if "[ ]" in now.lead:
            draft.put(doc.spliced(start, start + 1, [doc.lines[start].replace("[ ]", "[x]", 1)]))
        else:
            draft.put(doc.spliced(start, end, with_note(doc, now, note, gap=" ")))

    choice = repair_choice("close it", "Close an open loop", close, safe=False)
    message = f"Open for {age} days: {title[:200]}"
    return Finding("open-loop", "info", LOOPS, fact.line, message, (choice,), about=title)
