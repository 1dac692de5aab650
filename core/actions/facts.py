"""Adding a fact, and what can happen to it later."""

from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.core.text.blocks import LABEL, cells
from memtend.core.text.fact_edits import with_note, with_source
from memtend.core.text.fact_lookup import find_fact, require_source, require_text
from memtend.core.text.facts import Fact
from memtend.core.text.names import fold, one_line
from memtend.core.text.tables import with_cell
from memtend.core.view import View


def add(view: View, entry: str, text: str, *, source: str = "stated") -> Plan:
    """Add a fact to an entry."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    text, source = require_text(text), require_source(source)
    said = fold(one_line(text))
    if any(fold(fact.text) == said and fact.state != "superseded" for fact in doc.facts):
        draft.warnings.append(f"{path} said that already, and now says it twice.")
    style = view.layout.facts
    draft.put(style.add(view, doc, style.new_lines(view, doc, text, source)))
    return draft.plan(f"Add a fact to {path}")


def supersede(
    view: View,
    entry: str,
    fact: str | Fact,
    text: str,
    *,
    line: int | None = None,
    source: str = "stated",
) -> Plan:
    """Say `text` in place of a fact that was true and no longer is. The old one goes to History."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    old = find_fact(doc, fact, line)
    require_text(text)
    label = LABEL.match(old.text)
    if isinstance(fact, str) and label and label[1] and old.block.kind in ("item", "paragraph"):
        # Whoever named the fact by a few words has not seen its `**Why:**`, to keep or drop it.
        text = text if LABEL.match(text) or label[0] == old.text else label[0] + text
    if text.strip() == old.text.strip():
        raise MemtendError("The new text is the same as the old.", "To vouch for it, confirm it.")
    style = view.layout.facts
    lines = style.changed_lines(view, doc, old, text, require_source(source))
    if old.block.kind == "row" and isinstance(fact, str) and " | " not in text:
        lines = [_row_with(doc.lines[old.block.start], fact, text)]
    draft.put(style.replace(view, doc, old, lines))
    return draft.plan(f"Supersede a fact in {path}")


def retract(view: View, entry: str, fact: str | Fact, *, line: int | None = None) -> Plan:
    """Remove a fact that was never true, leaving nothing."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    draft.put(view.layout.facts.remove(doc, find_fact(doc, fact, line)))
    return draft.plan(f"Retract a fact in {path}")


def retire(view: View, path: str, fact: Fact, summary: str) -> Plan:
    """Supersede a fact by one that is written elsewhere, or by another action."""
    draft, doc = Draft(view), view.document(path)
    old = find_fact(doc, fact)
    draft.put(view.layout.facts.retire(view, doc, old))
    return draft.plan(summary)


def doubt(view: View, entry: str, fact: str | Fact, *, line: int | None = None) -> Plan:
    """Keep a fact, marked as stale."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    old = find_fact(doc, fact, line)
    lines = with_note(doc, old, f"stale {view.today}", ("stale",))
    draft.put(doc.spliced(old.block.start, old.block.end, lines))
    return draft.plan(f"Doubt a fact in {path}")


def confirm(view: View, entry: str, fact: str | Fact, *, line: int | None = None) -> Plan:
    """Note that a fact was checked today. It becomes `stated`, and any doubt goes."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    old = find_fact(doc, fact, line)
    first, *rest = with_note(doc, old, f"re-checked {view.today}", ("stale", "rechecked"))
    if view.layout.facts.shows_source(old):
        first = with_source(first, old, "stated")
    draft.put(doc.spliced(old.block.start, old.block.end, [first, *rest]))
    return draft.plan(f"Confirm a fact in {path}")


def _row_with(row: str, named: str, text: str) -> str:
    """The row with the cell that holds `named` replaced. The first cell only names the row."""
    values = cells(row)
    column = next((i for i, cell in enumerate(values) if fold(named) in fold(cell)), 0)
    return with_cell(row, column or len(values) - 1, text)
