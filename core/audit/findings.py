"""The proposals that wait, as the review's questions."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import permutations
from typing import Literal

from memtend.core.actions.corrections import correct
from memtend.core.actions.echoes import find_echoes
from memtend.core.audit.accepting import accept, amended, deleted_entries, reworded, whole_sentences
from memtend.core.audit.deciding import not_rejected
from memtend.core.audit.waiting import places_of, refs_of
from memtend.core.check import CheckContext
from memtend.core.errors import Clash, MemtendError
from memtend.core.finding import Answer, Choice, Finding, Reason, no_change
from memtend.core.plan import Correction, Plan
from memtend.core.project.git_process import GitError
from memtend.core.rules import PROPOSAL
from memtend.core.sheet import EDIT, KEEP, REMOVE, Decisions, Row, Sheet
from memtend.core.storage.proposals import Edit, Proposal
from memtend.core.text.carrying import rows_to_remove
from memtend.core.text.excerpts import excerpt
from memtend.core.text.names import counted
from memtend.core.text.ref import Ref, refs_to_quote, require
from memtend.core.truth.citations import CitationCheck
from memtend.core.view import View

# By verdict: what the agent claims, and the key and label that accept it.
_VERDICTS = {
    "false": ("it was never true", "s", "correct it as proposed"),
    "changed": ("it has changed", "s", "correct it as proposed"),
    "conflict": ("one of the two is wrong", "d", "doubt both"),
    "unsure": ("it is in doubt", "d", "doubt it"),
    "new": ("this is worth keeping", "f", "file it"),
    "shorter": ("it can be shorter", "s", "shorten it"),
    "finished": ("it is over", "a", "archive it"),
    "same": ("the two are one", "m", "merge them"),
}


def proposal_findings(context: CheckContext) -> Iterator[Finding]:
    """All but those that file an item, which the inbox sort shows with their item."""
    view = context.view
    check = CitationCheck(view, context.work_tree)
    proposals = not_rejected(view, context.proposals(), context.muted)
    places = {one.id: places_of(view, one) for one in proposals if one.verdict != "file"}
    proposals = [one for one in proposals if one.id in places]
    overlaps = _overlaps(proposals, places)
    for one in proposals:
        yield _finding(view, check, one, places[one.id], overlaps[one.id])


def _overlaps(proposals: list[Proposal], places: dict[str, list[Ref]]) -> dict[str, list[Proposal]]:
    """For each proposal, the others that change one of its statements, or move its entry away."""
    by_file = defaultdict(list)
    for one in proposals:
        for ref in places[one.id]:
            if ref.kind != "entry" or ref.path == one.entry:
                by_file[ref.path].append((one, ref))
    found = defaultdict[str, list[Proposal]](list)
    for in_file in by_file.values():
        for (one, mine), (other, theirs) in permutations(in_file, 2):
            is_alike = (mine.text, mine.context) == (theirs.text, theirs.context)
            is_same = mine.is_statement and is_alike
            if one is not other and (is_same or "entry" in (mine.kind, theirs.kind)):
                found[one.id].append(other)
    return found


def _finding(
    view: View, check: CitationCheck, proposal: Proposal, places: list[Ref], rivals: list[Proposal]
) -> Finding:
    claim = f"{proposal.by or 'The agent'} claims that {_VERDICTS[proposal.verdict][0]}."
    why = [Reason(f"{claim} Only its quotes have been checked.")]
    for rival in {one.id: one for one in rivals[:3]}.values():
        why.append(Reason(f"It overlaps another proposal: “{excerpt(rival.why, 100)}”"))
    is_sound = False
    with contextlib.suppress(GitError):
        why += [check.reason(citation) for citation in proposal.evidence]
        is_sound = not any(map(check.fault, proposal.evidence))
    suggests = is_sound and proposal.verdict != "conflict"
    first, *others = _choices(view, proposal)
    return Finding(
        PROPOSAL,
        tuple(places),
        proposal.why,
        "warning" if proposal.verdict in ("changed", "false", "conflict") else "info",
        choices=(first._replace(safe=suggests and not (rivals or first.asks)), *others),
        reasons=tuple(why),
        about=proposal.id,
        suggests=suggests,
    )


def _choices(view: View, proposal: Proposal) -> Iterator[Choice]:
    _, key, label = _VERDICTS[proposal.verdict]
    if proposal.verdict == "conflict":
        for at, (right, wrong) in enumerate([("first", "second"), ("second", "first")]):
            remove = partial(_remove_one, proposal, 1 - at)
            yield Choice(str(at + 1), f"the {right} is right: remove the {wrong}", remove)
    elif proposal.verdict == "finished" and proposal.edits:
        label = f"keep {counted(len(proposal.edits), 'lesson')}, and archive it"
    elif not proposal.entry and all(edit.text == "" for edit in proposal.edits):
        key, label = "x", "remove it"
    asks: Literal["", "consent"] = "consent" if entries_deleted_by(view, proposal) else ""
    yield Choice(key, label, partial(_accept_as_shown, proposal), asks)
    texts = [edit.text for edit in proposal.edits if edit.text is not None]
    if len(texts) == 1 and "\n" not in texts[0] and not proposal.entry:
        start = texts[0] or proposal.edits[0].quote
        yield Choice(
            "e", "edit it first", partial(_accept_reworded, proposal), "text", initial=start
        )
    elif texts:
        yield Choice("e", "edit it first", opens=partial(_sheet, proposal))
    yield no_change("r", "reject it")


def _accept_as_shown(proposal: Proposal, view: View, answer: Answer) -> Plan:
    """The review has shown the entry's summary and the diff, so only an echo needs another look."""
    plan = accept(view, proposal)
    echoes = find_echoes(view, plan, lambda text: ())
    has_echo = any(echo.is_certain or (echo.repeats and echo.place != "fact") for echo in echoes)
    return plan if has_echo else plan._replace(endings=())


def _remove_one(proposal: Proposal, at: int, view: View, answer: Answer) -> Plan:
    refs = refs_of(view, proposal)
    if refs is None:
        raise Clash("One of the two lines has changed.", "Nothing was changed.")
    wrong = Correction(whole_sentences(refs[at]), "")
    return correct(view, [wrong])._replace(proposals=(proposal.id,))


def _accept_reworded(proposal: Proposal, view: View, answer: Answer) -> Plan:
    return _accept_as_shown(reworded(proposal, answer.text), view, answer)


def _sheet(proposal: Proposal, view: View) -> Sheet:
    def plan(now: View, decisions: Decisions) -> Plan:
        changed = {at: one for at, one in decisions.items() if one.key != KEEP}
        texts = {at: one.text if one.key == EDIT else None for at, one in changed.items()}
        return _accept_as_shown(amended(proposal, texts), now, Answer())

    keys = {KEEP: "keep", EDIT: "edit", REMOVE: "drop this edit"}
    rows = []
    for edit, ref in zip(proposal.edits, refs_of(view, proposal) or (), strict=False):
        text = edit.text or edit.quote
        row = Row(text, "paragraph", keys, typed={EDIT: text}, place=ref)
        if edit.quote and edit.text:
            rows.append(row._replace(sign="~", old=edit.quote))
        else:
            rows.append(row._replace(sign="+" if edit.text else "-"))
    about = "The others are made as proposed."
    return Sheet("Edit the proposal", tuple(rows), about, plan)


def entries_deleted_by(view: View, proposal: Proposal) -> list[str]:
    """The entries that it would leave with no statement."""
    removals = [edit for edit in proposal.edits if edit.quote and edit.text is not None]
    if proposal.entry or not any(_may_empty(view, edit.path, removals) for edit in removals):
        return []
    try:
        return deleted_entries(accept(view, proposal))
    except MemtendError:
        return []


def _may_empty(view: View, path: str, edits: list[Edit]) -> bool:
    """Planning takes time, so first see if the file has a fact that no edit comes near."""
    doc = view.document(path)
    touched: set[int] = set()
    for edit in edits:
        for ref in refs_to_quote(doc, edit.quote) if edit.path == path else ():
            statement = require(doc, ref)
            touched.update(rows_to_remove(doc, statement))
            touched.update(range(statement.rows.start, (ref.line or 0) + edit.quote.count("\n")))
    return all(fact.block.start in touched for fact in doc.facts)
