"""One change by an agent as a Sheet: each statement to keep, edit or revert."""

from collections.abc import Iterator, Sequence
from functools import partial

from memtend.core.draft import Draft
from memtend.core.language.likeness import rewords
from memtend.core.plan import Change, Plan
from memtend.core.sheet import EDIT, KEEP, REMOVE, Decisions, Row, Sheet, rows_of_file
from memtend.core.text.diff import differences, hunks
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import reworded
from memtend.core.text.fact_lookup import require_text
from memtend.core.text.names import counted
from memtend.core.view import View

_LOOK_AHEAD = 20  # So many removed statements are tried as the old form of each new one.
_LABELS = {
    "+": {KEEP: "keep", EDIT: "edit", REMOVE: "remove"},
    "~": {KEEP: "keep", EDIT: "edit", REMOVE: "revert"},
    "-": {KEEP: "let it go", REMOVE: "revert"},
}


def change_sheet(change: Change, view: View) -> Sheet:
    """Lay out the file as the agent left it, with what it removed where that stood."""
    before = view.layout.document(change.path, change.before or b"")
    after = view.layout.document(change.path, change.after or b"")
    old, new = list(rows_of_file(before)), list(rows_of_file(after))
    rows: list[Row] = []
    done = 0
    for removed, added in differences([one.text for one in old], [one.text for one in new]):
        rows += new[done : added.start]
        rows += _changed_rows([old[at] for at in removed], [new[at] for at in added])
        done = added.stop
    rows += new[done:]
    title = f"What the agents did to {view.name_of(change.path)}"
    plan = partial(_plan, change, after, rows)
    return Sheet(title, tuple(rows), "The rest stays as the agent wrote it.", plan)


def _changed_rows(removed: list[Row], added: list[Row]) -> Iterator[Row]:
    """Pair each new statement with the old one that it rewords, keeping the order of both."""
    for row in added:
        tried = enumerate(removed[:_LOOK_AHEAD])
        at = next((at for at, old in tried if _rewords(row, old)), None)
        if at is None:
            yield _row("+", row)
        else:
            yield from (_row("-", old) for old in removed[:at])
            yield _row("~", row)._replace(old=removed[at].text)
            removed = removed[at + 1 :]
    yield from (_row("-", old) for old in removed)


def _rewords(new: Row, old: Row) -> bool:
    if new.kind != old.kind or new.kind == "blank":
        return False
    if new.kind in ("frontmatter", "header"):
        return True
    return rewords(new.text, old.text)


def _row(sign: str, row: Row) -> Row:
    if row.kind == "blank":
        return row._replace(sign=sign)
    choices = {key: label for key, label in _LABELS[sign].items() if row.fact or key != EDIT}
    typed = {EDIT: row.fact.text} if row.fact and EDIT in choices else {}
    return row._replace(choices=choices, typed=typed, sign=sign)


def _plan(
    change: Change, doc: Document, rows: Sequence[Row], view: View, decisions: Decisions
) -> Plan:
    count = sum(decision.key != KEEP for decision in decisions.values())
    if not count:
        return Plan("Keep")
    reverted = {at for at, decision in decisions.items() if decision.key == REMOVE}
    if all(at in reverted for at, row in enumerate(rows) if row.choices):
        data = change.before
    else:
        data = doc.edited(hunks(doc.lines, _decided_lines(doc, rows, decisions, reverted))).data
    draft = Draft(view)
    ours = Change(change.path, change.after, data).onto(draft.read(change.path))
    draft.write(change.path, ours.after)
    return draft.plan(f"Revert or edit {counted(count, 'statement')} in {change.path}")


def _decided_lines(
    doc: Document, rows: Sequence[Row], decisions: Decisions, reverted: set[int]
) -> list[str]:
    lines: list[str] = []
    for at, row in enumerate(rows):
        decision = decisions.get(at)
        if row.kind == "blank":
            if _keeps_blank(rows, at, reverted, is_after_blank=not (lines and lines[-1].strip())):
                lines += row.text.split("\n")
        elif decision and decision.key == EDIT and (fact := row.fact):
            lines += reworded(doc, fact, require_text(decision.text), fact.date, fact.source)
        elif at in reverted and row.old:
            lines += row.old.split("\n")
        elif (at in reverted) == (row.sign == "-"):
            lines += row.text.split("\n")
    return lines


def _keeps_blank(rows: Sequence[Row], at: int, reverted: set[int], is_after_blank: bool) -> bool:
    """Whether a blank line is written. It comes and goes with the statements beside it."""
    sign = rows[at].sign
    if not reverted & {at - 1, at + 1}:
        return sign != "-"
    if is_after_blank:
        return False
    if sign == "-":
        later = (rows[i] for i in range(at + 1, len(rows)) if rows[i].sign != "-" or i in reverted)
        return next((row.kind != "blank" for row in later), False)
    if not sign:
        return True
    # An added blank line stays as long as an added statement in its run of rows does.
    for step in (-1, 1):
        near = at + step
        while 0 <= near < len(rows) and rows[near].sign:
            if rows[near].choices and rows[near].sign != "-" and near not in reverted:
                return True
            near += step
    return False
