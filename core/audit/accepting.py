"""Which proposals wait for a person, and the Plan that accepts one."""

from collections.abc import Sequence

from memtend.core.actions import corrections
from memtend.core.draft import Draft
from memtend.core.errors import Clash
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.plan import Correction, Plan
from memtend.core.storage.proposals import Edit, Proposal
from memtend.core.text.names import folder_of, stem
from memtend.core.view import View


def lines_of(view: View, proposal: Proposal) -> list[int | None] | None:
    """The line of each edit, as the store is now. None if a quote has gone, and it has lapsed."""
    lines = []
    for edit in proposal.edits:
        line = _line_of(view, edit) if edit.quote else None
        if edit.quote and line is None:
            return None
        lines.append(line)
    return lines


def waiting(view: View, proposals: Sequence[Proposal]) -> list[Proposal]:
    """Those that are not accepted, have not lapsed, and ask for something."""
    asking = (one for one in proposals if one.verdict != "holds" and one.operation is None)
    return [one for one in asking if lines_of(view, one) is not None]


def accept(view: View, proposal: Proposal) -> Plan:
    """All of a proposal's edits, as one Plan. It follows no link out of the store."""
    draft, lines = Draft(view), lines_of(view, proposal)
    if lines is None:
        raise Clash("That proposal has lapsed: its quote has changed.", "Nothing was changed.")
    placed = [edit._replace(line=line) for edit, line in zip(proposal.edits, lines, strict=True)]
    style = view.layout.facts.for_corrections() if proposal.verdict == "changed" else None
    # From the last to the first, so that no edit moves the lines of those still to come.
    for path, quote, text, line, _ in sorted(placed, key=lambda edit: -(edit.line or 0)):
        if text is None:
            corrections.write_doubt(draft, path, quote, line)
        elif not quote:
            _write_new(draft, path, text)
        else:
            said = corrections.write_correction(draft, Correction(path, quote, text, line), style)
            if proposal.verdict in ("changed", "false"):
                draft.note_ending(*said)
    _delete_emptied_entries(draft, {edit.path for edit in proposal.edits})
    plan = draft.plan(f"Accept a proposal for {proposal.edits[0].path}")
    return plan._replace(proposals=(proposal.id,))


def _line_of(view: View, edit: Edit) -> int | None:
    doc = view.optional_document(edit.path)
    if doc is None:
        return None
    spots = corrections.find_spots(doc, edit.quote)
    if edit.within:  # Another place with the same words must not be taken for it.
        spots = [spot for spot in spots if doc.lines[spot.rows.start] == edit.within]
    lines = (spot.line for spot in spots)
    return min(lines, key=lambda line: abs(line - (edit.line or 1)), default=None)


def _delete_emptied_entries(draft: Draft, paths: set[str]) -> None:
    """An entry that has lost its last statement goes, or its description would still be read."""
    for path in sorted(paths - {*draft.layout.always_loaded(draft)}):
        card = draft.before.card(path)
        if card and card.role == "entry" and card.facts and not draft.document(path).facts:
            draft.delete(path)


def _write_new(draft: Draft, path: str, text: str) -> None:
    """Add a fact to an entry, which is made if there is none."""
    style = draft.layout.facts
    if draft.card(path):
        doc = draft.document(path)
        draft.put(style.add(draft, doc, style.new_lines(draft, doc, text, "inferred")))
        return
    title = stem(path).replace("_", " ").replace("-", " ").capitalize()
    description = " ".join(text.split())[:140]
    create(
        draft,
        NewEntry(title, folder_of(path), description=description, source="inferred", body=text),
    )
