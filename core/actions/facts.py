"""Adding a fact, and what can happen to it later."""

from collections.abc import Callable, Sequence
from functools import partial

from memtend.core.actions.corrections import warn_of_lost_list
from memtend.core.draft import Draft, combine
from memtend.core.errors import MemtendError
from memtend.core.layouts.parts.facts import FactStyle
from memtend.core.plan import Plan
from memtend.core.text.blocks import DEFINITION, KEY, LABEL, cells
from memtend.core.text.carrying import context_key
from memtend.core.text.dates import require_day
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import with_note, with_source, with_typed_stamp
from memtend.core.text.fact_lookup import find_fact, require_source, require_text
from memtend.core.text.facts import Fact, split_notes
from memtend.core.text.line_parts import read_line_parts
from memtend.core.text.logseq import LogseqPage
from memtend.core.text.names import fold, one_line, words
from memtend.core.text.ref import Ref, locate, ref_to, require
from memtend.core.text.sentences import CLAUSE_END
from memtend.core.text.statements import statement_of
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
    fact: str | Ref,
    text: str,
    *,
    line: int | None = None,
    source: str = "stated",
    date: str = "",
    in_place: bool = False,
    history: bool = False,
) -> Plan:
    """Say `text` in place of a fact that was true and no longer is.

    The old one goes to History only where the agent knows what that means, unless `history` or
    `in_place` says otherwise. `date` is the new one's, if not today.
    """
    draft, path = Draft(view), view.find(entry)
    doc, source = draft.document(path), require_source(source)
    style = view.layout.facts_of(path).keeping_history(wanted_history(in_place, history))
    old = find_fact(doc, fact, line)
    day = _require_date(style, date, old)
    text = _with_label_of(old, require_text(text), fact)
    if text.strip() == old.text.strip():
        raise MemtendError("The new text is the same as the old.", "To vouch for it, confirm it.")
    if source != "stated" and not style.can_date(old):
        draft.warnings.append("A fact in this place has no room for its source.")
    if _is_said_beside(doc, old, text):
        draft.warnings.append(f"{path} says that already, so it is not written twice.")
        draft.put(style.retire(view, doc, old))
    elif old.block.kind == "row" and isinstance(fact, str) and " | " not in text:
        row = _replace_cell(doc.lines[old.block.start], fact, text)
        draft.put(style.replace(view, doc, old, [row]))
    else:
        lines = style.changed_lines(view, doc, old, text, source, day)
        draft.warnings += _unnamed_part_warnings(doc, old, fact, text)
        draft.put(style.replace(view, doc, old, lines))
    draft.note_ending(ref_to(doc, old), text)
    return draft.plan(f"Supersede a fact in {path}")


def supersede_by(
    view: View,
    entry: str,
    fact: str | Ref,
    successor: str | Ref,
    *,
    line: int | None = None,
    history: bool | None = None,
) -> Plan:
    """End a fact that another one replaces. That is written already, here or where its Ref says."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    old = find_fact(doc, fact, line)
    holder = view.document(successor.path) if isinstance(successor, Ref) else doc
    new = find_fact(holder, successor)
    statement = statement_of(doc, old)
    goes_too = statement.extent if statement.leads_list else statement.rows
    if holder.path == path and new.block.start in goes_too:
        raise MemtendError("A fact cannot be replaced by itself.", "Name another with --by.")
    warn_of_lost_list(draft, doc, statement)
    draft.put(view.layout.facts_of(path).keeping_history(history).retire(view, doc, old))
    draft.note_ending(ref_to(doc, old), new.text)
    return draft.plan(f"Supersede a fact in {path}")


def wanted_history(in_place: bool, history: bool) -> bool | None:
    """What the two options ask for. With neither, the layout decides."""
    if in_place and history:
        raise MemtendError("A fact cannot both keep its History and be corrected in place.")
    return history if in_place or history else None


def retract(view: View, entry: str, fact: str | Ref, *, line: int | None = None) -> Plan:
    """Remove a fact that was never true, leaving nothing."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    old = find_fact(doc, fact, line)
    draft.warnings += _unnamed_part_warnings(doc, old, fact, "")
    draft.put(view.layout.facts_of(path).remove(doc, old))
    warn_of_lost_list(draft, doc, statement_of(doc, old))
    draft.note_ending(ref_to(doc, old), "")
    return draft.plan(f"Retract a fact in {path}")


def doubt(view: View, entry: str, fact: str | Ref, *, line: int | None = None) -> Plan:
    """Keep a fact, marked as stale."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    old = find_fact(doc, fact, line)
    _require_room_for_note(view, doc, old)
    lines = with_note(doc, old, f"stale {view.today}", ("stale",))
    draft.put(doc.spliced(old.block.start, old.block.end, lines))
    return draft.plan(f"Doubt a fact in {path}")


def confirm(view: View, entry: str, fact: str | Ref, *, line: int | None = None) -> Plan:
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


def on_each(view: View, action: Callable[..., Plan], refs: Sequence[Ref], summary: str) -> Plan:
    """Retract, doubt or confirm several facts in one Plan. It lapses if any of them has changed."""
    for ref in refs:
        require(view.document(ref.path), ref)

    def step(ref: Ref, now: View) -> Plan:
        # A lead-in may have gone already, with the last of its list.
        ref = ref._replace(members="")
        return action(now, ref.path, ref) if locate(now.document(ref.path), ref) else Plan("")

    # From the last to the first, so that what each stands under is still there.
    steps = [partial(step, ref) for ref in sorted(refs, key=lambda ref: -(ref.line or 0))]
    return combine(view, summary, steps)


def require_entry(view: View, path: str) -> None:
    """Refuse to put a note or a field of ours in an instruction file."""
    if path in view.instructions:
        message = f"{view.name_of(path)} is an instruction file, and gets no notes of ours."
        raise MemtendError(message, "Correct the line, or remove it.")


def _is_said_beside(doc: Document, old: Fact, text: str) -> bool:
    """Whether another current fact has these words, under the same headings and lead-ins."""
    own = statement_of(doc, old)
    if own.extent != own.rows or old.block.kind not in ("item", "paragraph"):
        return False
    wanted, context = _bare(with_typed_stamp(one_line(text), None, None)[0]), context_key(doc, own)
    for other in doc.statements:
        is_rival = other.fact and other.fact.state == "current" and other is not own
        if is_rival and _bare(other.text) == wanted and context_key(doc, other) == context:
            return True
    return False


def _bare(text: str) -> str:
    return " ".join(fold(text).split()).rstrip(".")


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


def _with_label_of(old: Fact, text: str, named: str | Ref) -> str:
    """Put the old fact's `**Why:**`, `scope:` or `[1]:` before a new text that has none.

    Whoever named the fact by a few words has not seen its label, to keep it or drop it.
    """
    if old.block.kind not in ("item", "paragraph"):
        return text
    definition = DEFINITION.match(old.text)
    if definition:
        return text if DEFINITION.match(text) else definition[0] + text
    if isinstance(named, Ref) or LABEL.match(text) or KEY.match(text):
        return text
    label = LABEL.match(old.text)
    if label and label[1]:
        return text if label[0] == old.text else label[0] + text
    key = KEY.match(old.text)
    is_field = key and (key[1] == "::" or old.block.kind == "paragraph")
    if key and is_field and key[0] != old.text and fold(key[0].strip()) not in fold(named):
        return key[0] + text
    return text


def _unnamed_part_warnings(doc: Document, old: Fact, named: str | Ref, new: str) -> list[str]:
    """Say so if a fact that was named by a few words loses other sentences or lines too."""
    if isinstance(named, Ref):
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
