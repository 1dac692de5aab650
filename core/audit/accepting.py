"""The Plan that accepts proposals."""

from collections.abc import Callable, Mapping
from functools import partial

from memtend.core.actions import inbox
from memtend.core.actions.corrections import correct, write_corrections, write_doubts
from memtend.core.actions.entries import archive
from memtend.core.actions.merge import merge
from memtend.core.audit.waiting import refs_of
from memtend.core.draft import Draft, combine
from memtend.core.errors import Clash, MemtendError
from memtend.core.layouts.parts.inbox import Item
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.plan import Correction, Plan
from memtend.core.storage.proposals import Proposal
from memtend.core.text.fact_lookup import require_text
from memtend.core.text.names import folder_of, one_line, stem
from memtend.core.text.ref import Ref, locate
from memtend.core.text.sentences import SENTENCE_END
from memtend.core.view import View


def accept(view: View, *proposals: Proposal) -> Plan:
    """All that some proposals ask for, as one Plan. It follows no link out of the store."""
    if any(refs_of(view, proposal) is None for proposal in proposals):
        raise Clash("That proposal has lapsed: its line has changed.", "Nothing was changed.")
    editing = [one for one in proposals if one.edits and one.verdict != "file"]
    steps: list[Callable[[View], Plan]] = [partial(_edit, editing)] if editing else []
    steps += [partial(_file, one) for one in proposals if one.verdict == "file"]
    for one in proposals:
        if one.verdict == "same":
            steps.append(partial(merge, first=one.into, second=one.entry, into=one.into))
    steps += [partial(archive, entry=one.entry) for one in proposals if one.verdict == "finished"]
    summary = f"Accept {len(proposals)} proposals"
    if len(proposals) == 1:
        summary = f"Accept a proposal for {proposals[0].into or proposals[0].path}"
    plan = combine(view, summary, steps)
    return plan._replace(summary=summary, proposals=tuple(one.id for one in proposals))


def amended(proposal: Proposal, texts: Mapping[int, str | None]) -> Proposal:
    """The proposal with other words for some edits, by their place in it. None leaves one out."""
    edits = []
    for at, edit in enumerate(proposal.edits):
        if at not in texts:
            edits.append(edit)
        elif texts[at] is not None:
            edits.append(edit._replace(text=texts[at]))
    if not (edits or proposal.entry):
        raise MemtendError("Nothing of the proposal is left.", "Reject it instead.")
    return proposal._replace(edits=tuple(edits))


def reworded(proposal: Proposal, text: str) -> Proposal:
    """The proposal with the person's words for its item, or for its first edit."""
    if proposal.verdict == "file":
        return proposal._replace(text=require_text(text))
    if not proposal.edits:
        raise MemtendError("That proposal has no words to change.")
    return amended(proposal, {0: text})


def home_of(view: View, path: str, title: str = "") -> str | None:
    """The entry at a proposed path, or the one that was made for it under the layout's own name."""
    return view.locate(path) or view.locate(view.layout.entry_path(view, _new_entry(path, title)))


def item_at(view: View, ref: Ref) -> Item | None:
    """The inbox item whose own words these are. If an item is a whole file, any words will do."""
    statement = locate(view.document(ref.path), ref)
    for item in (item for item in inbox.items(view) if item.path == ref.path):
        if not item.ref.is_statement or (statement and statement.line == item.fact.line):
            return item
    return None


def whole_sentences(ref: Ref) -> Ref:
    """Widen a quote to its sentences. Without only some of its words, one could mean anything."""
    start = ref.text.find(one_line(ref.quote))
    if start < 0:
        return ref._replace(quote="", nth=0)
    ends = [found.end() for found in SENTENCE_END.finditer(ref.text)]
    first = max((end for end in ends if end <= start), default=0)
    last = min((end for end in ends if end >= start + len(one_line(ref.quote))), default=None)
    sentences = ref.text[first:last].strip()
    return ref._replace(quote="" if sentences == ref.text.strip() else sentences, nth=0)


def _file(proposal: Proposal, view: View) -> Plan:
    refs = refs_of(view, proposal)
    item = item_at(view, refs[0]) if refs else None
    if not (refs and item):
        raise Clash("That item, or the fact that it replaces, has changed.", "Nothing was changed.")
    if not proposal.into:
        return inbox.drop(view, item)
    is_reworded = proposal.text not in ("", item.fact.text)
    replaced = whole_sentences(refs[1]) if len(refs) > 1 else None

    def file(now: View) -> Plan:
        filed = item
        if is_reworded:
            beside = (one for one in inbox.items(now) if one.path == item.path)
            filed = min(beside, key=lambda one: abs(one.fact.line - item.fact.line))
        home = home_of(now, proposal.into, proposal.title)
        if home is None:
            return inbox.sort_into_new(now, filed, _new_entry(proposal.into, proposal.title))
        if replaced and not replaced.quote:
            return inbox.sort_over(now, filed, home, replaced)
        return inbox.sort(now, filed, home)

    steps: list[Callable[[View], Plan]] = []
    if replaced and replaced.quote:  # The other sentences of its fact stay.
        steps.append(lambda now: correct(now, [Correction(replaced, "", was_true=True)]))
    if is_reworded:
        steps.append(partial(inbox.reword, item=item, text=proposal.text))
    return combine(view, "", [*steps, file])


def _edit(proposals: list[Proposal], view: View) -> Plan:
    draft = Draft(view)
    changes, doubts, additions, ending = [], [], [], set()
    for proposal in proposals:
        for edit, ref in zip(proposal.edits, refs_of(view, proposal) or (), strict=True):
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
    moving = {path for one in proposals for path in (one.entry, one.into)}
    _delete_emptied_entries(draft, {correction.ref.path for correction in changes} - moving)
    return draft.plan("")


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
    if home := path if draft.card(path) else home_of(draft, path):
        doc, style = draft.document(home), draft.layout.facts_of(home)
        draft.put(style.add(draft, doc, style.new_lines(draft, doc, text, "inferred")))
        return
    description = " ".join(text.split())[:140]
    create(draft, _new_entry(path)._replace(description=description, source="inferred", body=text))


def _new_entry(path: str, title: str = "") -> NewEntry:
    name = stem(path).replace("_", " ").replace("-", " ").capitalize()
    return NewEntry(title or name, folder_of(path))
