"""Adding a fact, and what can happen to it later."""

import re
from collections.abc import Sequence

from memtend.core.draft import Draft
from memtend.core.errors import Ambiguous, Clash, MemtendError, NotFound
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.blocks import LABEL, cells, margin
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line, reworded, standalone, with_note, with_source
from memtend.core.text.facts import SOURCES, Fact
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
    dated = view.layout.dated or any(fact.date and fact.source for fact in doc.facts)
    line = fact_line(text, str(view.today) if dated or source != "stated" else None, source)
    draft.put(with_facts(view, doc, [line]))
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
    doc, today = draft.document(path), str(view.today)
    old = find_fact(doc, fact, line)
    require_text(text)
    label = LABEL.match(old.text)
    if isinstance(fact, str) and label and label[1] and old.block.kind in ("item", "paragraph"):
        # Whoever named the fact by a few words has not seen its `**Why:**`, to keep or drop it.
        text = text if LABEL.match(text) or label[0] == old.text else label[0] + text
    if text.strip() == old.text.strip():
        raise MemtendError("The new text is the same as the old.", "To vouch for it, confirm it.")
    _, start, end, _ = old.block
    dated = bool(old.date) or (view.layout.dated and old.block.kind == "item" and _in_facts(old))
    source = require_source(source)
    named = source if _takes_source(view, old) or source != "stated" else None
    new = reworded(doc, old, text, today if dated else None, named)
    if old.block.kind == "row" and isinstance(fact, str) and " | " not in text:
        new = [_row_with(doc.lines[start], fact, text)]
    if view.layout.dated and dated and _in_facts(old) and edits.family_end(doc, old.block) == end:
        changed = with_facts(view, doc.spliced(start, end, []), [new[0].lstrip()])
    else:
        changed = doc.spliced(start, end, new)
    draft.put(_with_history(view, changed, doc, old))
    return draft.plan(f"Supersede a fact in {path}")


def retract(view: View, entry: str, fact: str | Fact, *, line: int | None = None) -> Plan:
    """Remove a fact that was never true, leaving nothing."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    draft.put(_without(doc, find_fact(doc, fact, line)))
    return draft.plan(f"Retract a fact in {path}")


def in_place_of(view: View, doc: Document, fact: Fact, lines: Sequence[str]) -> Document:
    """The entry with these lines where a list item stood, and that item superseded."""
    old = find_fact(doc, fact)
    indented = [margin(doc.lines[old.block.start]) + line for line in lines]
    return _with_history(view, doc.spliced(old.block.start, old.block.end, indented), doc, old)


def retire(view: View, path: str, fact: Fact, summary: str) -> Plan:
    """Supersede a fact by one that is written elsewhere, or by another action."""
    draft, doc = Draft(view), view.document(path)
    old = find_fact(doc, fact)
    draft.put(_with_history(view, _without(doc, old), doc, old))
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
    first = with_source(first, old, "stated") if _takes_source(view, old) else first
    draft.put(doc.spliced(old.block.start, old.block.end, [first, *rest]))
    return draft.plan(f"Confirm a fact in {path}")


def find_fact(doc: Document, wanted: str | Fact, line: int | None = None) -> Fact:
    """The one fact that holds this text; or a Fact read earlier, wherever it has moved since."""
    if isinstance(wanted, Fact):
        same = [fact for fact in doc.facts if fact.identity == wanted.identity]
        if not same:
            raise Clash(
                f"Someone else has changed that fact in {doc.path}.", "Nothing was changed."
            )
        return min(same, key=lambda fact: abs(fact.line - wanted.line))
    found = matching(doc, wanted)
    if line is not None:
        found = [fact for fact in found if fact.block.start < line <= fact.block.end]
    if len(found) > 1:
        listed = [f"{fact.line}: {one_line(fact.text)[:100]}" for fact in found]
        raise Ambiguous(f"Several facts in {doc.path} hold “{wanted}”:", listed, "Add --line N.")
    if not found:
        where = doc.path if line is None else f"line {line} of {doc.path}"
        raise NotFound(
            f"No current fact in {where} holds “{wanted}”.", "`memtend show` lists them."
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


def with_facts(
    view: View, doc: Document, lines: Sequence[str], date: str | None = None
) -> Document:
    """The entry with new facts where they belong. Under Facts, the newest come first."""
    section = doc.section("Facts")
    if not view.layout.dated:
        return (
            edits.add_to_section(doc, "Facts", lines, top=False)
            if section or (view.layout.sectioned and view.layout.role(doc) == "entry")
            else edits.append(doc, lines)
        )
    if view.layout.role(doc) == "inbox":
        return edits.append(doc, lines)
    newer = [f for f in doc.facts if _in_facts(f) and date and (f.date or "") > date]
    if newer:
        return edits.insert(doc, edits.family_end(doc, newer[-1].block), lines)
    return edits.add_to_section(doc, "Facts", lines, top=True)


def require_text(text: str) -> str:
    if not text.strip():
        raise MemtendError("The text is empty.")
    return text


def require_source(source: str) -> str:
    if source.lower() not in SOURCES:
        raise MemtendError(f"“{source}” is not a source.", f"Choose from {', '.join(SOURCES)}.")
    return source.lower()


def _without(doc: Document, fact: Fact) -> Document:
    _, start, end, _ = fact.block
    last = edits.family_end(doc, fact.block)
    if nested := doc.lines[end:last]:  # They take its place, lest they seem part of the item above.
        theirs = margin(next(filter(str.strip, nested)))
        outdented = (re.sub(f"^{theirs}", margin(doc.lines[start]), line) for line in nested)
        doc = doc.spliced(end, last, list(outdented))
    left = edits.remove(doc, [(start, end)])
    run_together = len(left.blocks) < len(doc.blocks) - 1
    return doc.spliced(start, end, [""]) if run_together else left


def _with_history(view: View, doc: Document, was: Document, old: Fact) -> Document:
    """`doc`, with a fact that it had in `was` on top of its History, if it keeps one."""
    if not view.layout.keeps_history(doc.path):
        return doc
    past = standalone(was, old, with_note(was, old, f"superseded {view.today}", ("stale",)))
    return edits.add_to_section(doc, "History", past, top=True)


def _takes_source(view: View, fact: Fact) -> bool:
    return view.layout.dated or bool(fact.source)


def _in_facts(fact: Fact) -> bool:
    return fact.section.lower() == "facts" and fact.block.level == 0


def _row_with(row: str, named: str, text: str) -> str:
    """The row with the cell that holds `named` replaced. The first cell only names the row."""
    values = cells(row)
    column = next((i for i, cell in enumerate(values) if fold(named) in fold(cell)), 0)
    return with_cell(row, column or len(values) - 1, text)
