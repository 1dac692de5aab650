"""Episodes: dated records of what happened, and how it turned out."""

from memtend.core.actions.inbox import capture
from memtend.core.draft import Draft
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.plan import Plan
from memtend.core.text.fact_edits import fact_line
from memtend.core.text.fact_lookup import require_source, require_text
from memtend.core.view import View


def record(view: View, text: str, outcome: str = "", *, source: str = "stated") -> Plan:
    """Add one to the month's record; or to the inbox, in a layout that has no place for events."""
    text = require_text(text) + (f" — outcome: {outcome}" if outcome.strip() else "")
    if not view.layout.files.episodes:
        return capture(view, text, source=source)
    draft = Draft(view)
    month = NewEntry(
        f"Episodes {view.today:%Y-%m}", view.layout.files.episodes, description="What happened"
    )
    path = draft.locate(view.layout.entry_path(draft, month)) or create(draft, month)
    line = fact_line(text, str(view.today), require_source(source))
    draft.put(view.layout.facts.add(view, draft.document(path), [line]))
    return draft.plan(f"Record an episode in {path}")
