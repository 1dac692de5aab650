"""Adding a fact, and what can happen to it later."""

from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.plan import Plan
from memtend.core.text.blocks import DEFINITION, KEY, LABEL, cells
from memtend.core.text.dates import require_day
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import with_note, with_source, with_typed_stamp
from memtend.core.text.fact_lookup import find_fact, require_source, require_text
from memtend.core.text.facts import Fact, split_notes
from memtend.core.text.line_parts import read_line_parts
from memtend.core.text.logseq import LogseqPage
from memtend.core.text.names import fold, one_line, words
from memtend.core.text.sentences import CLAUSE_END
from memtend.core.text.tables import with_cell
from memtend.core.view import View


def add(view: View, entry: str, text: str, *, source: str = "stated", date: str = "") -> Plan:
    """Add a fact to an entry, as of `date` if given. The text may open with its own stamp."""
    draft, path = Draft(view), view.find(entry)
    doc, style = draft.document(path), view.layout.facts_of(path)
    text, source = require_text(text), require_source(source)
    day = _require_date(style, date)
    bare_text, day, _ = with_typed_stamp(one_line(text), day, None)
    if any(fold(fact.text) == fold(bare_text) and fact.state != "superseded" for fact in doc.facts):
        draft.warnings.append(f"{path} said that already, and now says it twice.")
    draft.put(style.add(view, doc, style.new_lines(view, doc, text, source, day), day))
    return draft.plan(f"Add a fact to {path}")


def supersede(
    view: View,
    entry: str,
    fact: str | Fact,
    text: str,
    *,
    line: int | None = None,
    source: str = "stated",
    date: str = "",
    in_place: bool = False,
) -> Plan:
    """Say `text` in place of a fact that was true and no longer is.

    The old one goes to History, unless `in_place`. `date` is the new one's, if not today.
    """
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    style = view.layout.facts_of(path).in_place() if in_place else view.layout.facts_of(path)
    old = find_fact(doc, fact, line)
    day = _require_date(style, date, old)
    text = _with_label_of(old, require_text(text), fact)
    if text.strip() == old.text.strip():
        raise MemtendError("The new text is the same as the old.", "To vouch for it, confirm it.")
    if old.block.kind == "row" and isinstance(fact, str) and " | " not in text:
        lines = [_replace_cell(doc.lines[old.block.start], fact, text)]
    else:
        lines = style.changed_lines(view, doc, old, text, require_source(source), day)
        draft.warnings += _unnamed_part_warnings(doc, old, fact, text)
    draft.put(style.replace(view, doc, old, lines))
    draft.note_ending(path, old.text, text, old.line)
    return draft.plan(f"Supersede a fact in {path}")


def correct(view: View, path: str, fact: Fact, text: str) -> Plan:
    """Supersede as a review does: with History only where the agent knows what that means."""
    return supersede(view, path, fact, text, in_place=not view.layout.facts.agent_knows_history)


def retract(view: View, entry: str, fact: str | Fact, *, line: int | None = None) -> Plan:
    """Remove a fact that was never true, leaving nothing."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    old = find_fact(doc, fact, line)
    draft.warnings += _unnamed_part_warnings(doc, old, fact, "")
    draft.put(view.layout.facts_of(path).remove(doc, old))
    draft.note_ending(path, old.text, "", old.line)
    return draft.plan(f"Retract a fact in {path}")


def retire(view: View, path: str, fact: Fact, successor: str, summary: str) -> Plan:
    """In a review, supersede a fact by one that is written elsewhere and says `successor`."""
    draft, doc = Draft(view), view.document(path)
    old = find_fact(doc, fact)
    draft.put(view.layout.facts_of(path).for_corrections().retire(view, doc, old))
    draft.note_ending(path, old.text, successor, old.line)
    return draft.plan(summary)


def doubt(view: View, entry: str, fact: str | Fact, *, line: int | None = None) -> Plan:
    """Keep a fact, marked as stale."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    old = find_fact(doc, fact, line)
    _require_room_for_note(view, doc, old)
    lines = with_note(doc, old, f"stale {view.today}", ("stale",))
    draft.put(doc.spliced(old.block.start, old.block.end, lines))
    return draft.plan(f"Doubt a fact in {path}")


def confirm(view: View, entry: str, fact: str | Fact, *, line: int | None = None) -> Plan:
    """Note that a fact was checked today. It becomes `stated`, and any doubt goes."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    old = find_fact(doc, fact, line)
    _require_room_for_note(view, doc, old)
    first, *rest = with_note(doc, old, f"re-checked {view.today}", ("stale", "rechecked"))
    if view.layout.facts.shows_source(old):
        first = with_source(first, old, "stated")
    draft.put(doc.spliced(old.block.start, old.block.end, [first, *rest]))
    return draft.plan(f"Confirm a fact in {path}")


def require_entry(view: View, path: str) -> None:
    """Refuse to put a note or a field of ours in an instruction file."""
    if path in view.instructions:
        message = f"{view.name_of(path)} is an instruction file, and gets no notes of ours."
        raise MemtendError(message, "Correct the line, or remove it.")


def _require_room_for_note(view: View, doc: Document, fact: Fact) -> None:
    require_entry(view, doc.path)
    definition = DEFINITION.match(fact.text) if fact.block.kind == "paragraph" else None
    if isinstance(doc, LogseqPage) and doc.is_property(fact.block.start):
        why = "This line is a property of the page, and a note would become part of its value."
    elif definition and not definition[1]:
        why = "This line gives the address of a link, which a note would break."
    elif doc.lines[fact.block.end - 1].strip() == "$$":
        why = "This is a formula, which a note would break."
    else:
        return
    raise MemtendError(why, "Correct it, or remove it.")


def _require_date(style: FactStyle, typed: str, old: Fact | None = None) -> str | None:
    if not typed:
        return None
    if not style.can_date(old):
        raise MemtendError("A fact in this place has no date of its own.", "Say it in the text.")
    return require_day(typed)


def _replace_cell(row: str, named: str, text: str) -> str:
    """The row with the cell that holds `named` replaced. The first cell only names the row."""
    values = cells(row)
    column = next((i for i, cell in enumerate(values) if fold(named) in fold(cell)), 0)
    if not column and len(values) > 2:
        raise MemtendError(
            f"“{named}” names a row of {len(values)} cells, and not the cell that has changed.",
            "Give words from that cell, or the whole new row with “ | ” between its cells.",
        )
    return with_cell(row, column or len(values) - 1, text)


def _with_label_of(old: Fact, text: str, named: str | Fact) -> str:
    """Put the old fact's `**Why:**`, `scope:` or `[1]:` before a new text that has none.

    Whoever named the fact by a few words has not seen its label, to keep it or drop it.
    """
    if old.block.kind not in ("item", "paragraph"):
        return text
    definition = DEFINITION.match(old.text)
    if definition:
        return text if DEFINITION.match(text) else definition[0] + text
    if isinstance(named, Fact) or LABEL.match(text) or KEY.match(text):
        return text
    label = LABEL.match(old.text)
    if label and label[1]:
        return text if label[0] == old.text else label[0] + text
    key = KEY.match(old.text)
    is_field = key and (key[1] == "::" or old.block.kind == "paragraph")
    if key and is_field and key[0] != old.text and fold(key[0].strip()) not in fold(named):
        return key[0] + text
    return text


def _unnamed_part_warnings(doc: Document, old: Fact, named: str | Fact, new: str) -> list[str]:
    """Say so if a fact that was named by a few words loses other sentences or lines too."""
    if isinstance(named, Fact):
        return []
    if old.block.kind == "code":
        pieces = old.text.split("\n")
    elif old.block.kind == "row":
        pieces = [old.text]
    else:
        lines = read_line_parts(doc.lines, old.block).words
        pieces = [piece for line in lines for piece in CLAUSE_END.split(line)]
    quoted, kept = (" ".join(words(text)) for text in (named, new))
    spoken = [" ".join(words(split_notes(piece)[0])) for piece in pieces]
    spoken = [piece for piece in spoken if piece]
    lost = [piece for piece in spoken if piece not in quoted and piece not in kept]
    # The piece that holds the quoted words is expected to go.
    if len(spoken) < 2 or len(lost) <= int(any(quoted in piece for piece in lost)):
        return []
    return [f"The whole fact goes, with all its sentences and lines: {one_line(old.text)}"]
