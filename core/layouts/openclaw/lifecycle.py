"""Rolling the daily notes of a past month into one file."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial

from memtend.core.check import CheckContext
from memtend.core.draft import Draft
from memtend.core.finding import Answer, Choice, Evidence, Finding, no_change
from memtend.core.layouts.openclaw.files import NOTES
from memtend.core.layouts.shared.relink import relinked
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.names import counted, stem
from memtend.core.view import View

AFTER_DAYS = 30
_NOTE = re.compile(rf"{NOTES}/(\d{{4}}-\d\d-\d\d)(?:-[^/]+)?\.md")


def findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    for month, notes in _past_months(view).items():
        month_path = _month_path(month)
        if len(notes) > 1 or view.card(month_path):
            why = "Every line is kept, under its day, and links follow."
            roll = Choice(
                "r", f"roll into {month_path}", partial(_roll_up_month, month), safe=True, why=why
            )
            name = f"{date.fromisoformat(f'{month}-01'):%B %Y}"
            message = f"{name} is long over, and has {counted(len(notes), 'daily note')}"
            choices, evidence = (roll, no_change("y", "keep them apart")), (Evidence(notes[0]),)
            yield Finding(
                "old-daily-notes", "info", month_path, None, message, choices, month, evidence
            )


def _month_path(month: str) -> str:
    return f"{NOTES}/{month}.md"


def _past_months(view: View) -> dict[str, list[str]]:
    months, recent = defaultdict(list), f"{view.today - timedelta(AFTER_DAYS):%Y-%m}"
    for path in sorted(view.cards, key=stem):
        found, card = _NOTE.fullmatch(path), view.card(path)
        if found and card and card.digest and first_date(found[1]) and found[1][:7] < recent:
            months[found[1][:7]].append(path)
    return months


def _roll_up_month(month: str, view: View, answer: Answer) -> Plan:
    draft, month_path = Draft(view), _month_path(month)
    notes = list(view.documents(_past_months(view)[month]))
    if not notes:
        return Plan("They are rolled up already")
    start = view.layout.document(month_path, f"# {month}\n".encode())
    doc = view.document(month_path) if view.exists(month_path) else start
    for note in notes:
        doc = edits.insert(doc, len(doc.lines), _under_its_day(note))
        draft.delete(note.path)
        draft.merged[note.path] = month_path
    draft.put(doc)
    draft.put(relinked(doc, month_path, view, draft, draft.merged))
    return draft.plan(f"Roll {counted(len(notes), 'daily note')} into {month_path}")


def _under_its_day(note: Document) -> list[str]:
    """The note's lines as they are. Frontmatter, which only a file's top can hold, is fenced."""
    front, body, name = note.lines[: note.front.end], note.lines[note.front.end :], stem(note.path)
    if not front and body and body[0].startswith(f"# {name}"):
        return body
    fenced = ["````yaml", *front, "````", ""] if front else []
    return [f"# {name}", "", *fenced, *body]
