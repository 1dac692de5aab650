"""The Plan that accepts proposals."""

from memtend.core.actions.corrections import write_corrections, write_doubts
from memtend.core.audit.waiting import refs_of
from memtend.core.draft import Draft
from memtend.core.errors import Clash
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.plan import Correction, Plan
from memtend.core.storage.proposals import Proposal
from memtend.core.text.names import folder_of, stem
from memtend.core.view import View


def accept(view: View, *proposals: Proposal) -> Plan:
    """All the edits of some proposals, as one Plan. It follows no link out of the store."""
    draft = Draft(view)
    changes, doubts, additions, ending = [], [], [], set()
    for proposal in proposals:
        refs = refs_of(view, proposal)
        if refs is None:
            raise Clash("That proposal has lapsed: its line has changed.", "Nothing was changed.")
        for edit, ref in zip(proposal.edits, refs, strict=True):
            if edit.text is None:
                doubts.append(ref)
            elif not edit.quote:
                additions.append((edit.path, edit.text))
            else:
                changes.append(Correction(ref, edit.text, was_true=proposal.verdict == "changed"))
            if proposal.verdict in ("changed", "false"):
                ending.add((ref.path, ref.text))
    write_doubts(draft, doubts)
    if doubts:  # Their notes have changed the lines under a heading or a lead-in.
        changes = [one._replace(ref=one.ref._replace(members="")) for one in changes]
    for made in write_corrections(draft, changes):
        if (made.ref.path, made.ref.text) in ending:
            draft.note_ending(made.ref, made.text)
    for path, text in additions:
        _write_new(draft, path, text)
    _delete_emptied_entries(draft, {correction.ref.path for correction in changes})
    summary = f"Accept {len(proposals)} proposals"
    if len(proposals) == 1:
        summary = f"Accept a proposal for {proposals[0].edits[0].path}"
    return draft.plan(summary)._replace(proposals=tuple(one.id for one in proposals))


def deleted_entries(plan: Plan) -> list[str]:
    return [
        change.path for change in plan.changes if change.action == "delete" and not change.upkeep
    ]


def _delete_emptied_entries(draft: Draft, paths: set[str]) -> None:
    """An entry that has lost its last statement goes, or its description would still be read."""
    for path in sorted(paths - {*draft.layout.always_loaded(draft)}):
        card = draft.before.card(path)
        if card and card.role == "entry" and card.facts and not draft.document(path).facts:
            draft.delete(path)
            draft.warnings.append(f"{path} is left with no statement, and is deleted.")


def _write_new(draft: Draft, path: str, text: str) -> None:
    """Add a fact to an entry, which is made if there is none."""
    style = draft.layout.facts_of(path)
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
