"""The files that only grow: the wiki's log, and the monthly audit archive."""

from memtend.core.agents.tiered.files import WIKI, blank, open_or_start
from memtend.core.draft import Draft
from memtend.core.text import edits

LOG = f"{WIKI}/log.md"
_TITLE = "# Wiki log\n"
_MOST_LINES = 500  # Then the log moves to wiki/log-archive/.


def log(draft: Draft, operation: str, what: str) -> None:
    """Paths go without `memory/`, so that the log does not follow files that move later."""
    doc = open_or_start(draft, LOG, _TITLE)
    first = next((one.start for one in doc.sections if one.title.startswith("[")), None)
    if first is not None and len(doc.lines) + 2 > _MOST_LINES:
        old = open_or_start(draft, f"{WIKI}/log-archive/{draft.today.year}.md", _TITLE)
        draft.put_bookkeeping(edits.insert(old, len(old.lines), doc.lines[first:]))
        doc = doc.spliced(first, len(doc.lines), [])
    line = f"## [{draft.now:%Y-%m-%d %H:%M}] {operation} {what}"
    draft.put_bookkeeping(edits.insert(doc, len(doc.lines), [line]))


def audit(draft: Draft, text: str) -> str:
    month = f"{draft.today:%Y-%m}"
    start = blank(f"Audits of {month}", "Audit results that were saved on request", "reference")
    doc = open_or_start(draft, f"audits/{month}.md", start)
    block = [f"## {draft.now:%Y-%m-%d %H:%M}", "", *text.strip().splitlines()]
    draft.put(edits.insert(doc, len(doc.lines), block))
    return f"Add an audit to {doc.path}"
