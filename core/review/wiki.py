"""What the wiki asks of a person: pages to compile, files to retire, contradictions to settle."""

from collections.abc import Iterator, Sequence
from functools import partial

from memtend.core.agents.tiered.wiki import actions, retiring, unresolved
from memtend.core.agents.tiered.wiki.gathering import PageSource
from memtend.core.agents.tiered.wiki.unresolved import Dispute
from memtend.core.check import CheckContext
from memtend.core.draft import combine
from memtend.core.finding import Choice, Finding, acting, no_change
from memtend.core.plan import Plan
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.ref import Ref, at_place, entry_ref, ref_to
from memtend.core.truth.conflicts import conflict_finding, conflict_findings, disagreements, side_of
from memtend.core.truth.current import standalone_facts
from memtend.core.view import View


def clashes(entity: str, sources: Sequence[PageSource]) -> Iterator[tuple[Ref, Ref]]:
    """The facts of different files that cannot both be true of the entity."""
    facts = []
    for doc, gathered in sources:
        facts += [(doc, fact) for fact in standalone_facts(doc) if fact in gathered]
    for one, other in disagreements(entity, facts):
        if one[0] is not other[0]:
            yield ref_to(*one), ref_to(*other)


def wiki_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    if not view.layout.files.wiki:
        return
    for entity, path, why in actions.due_pages(view):
        act = acting(actions.compile_pages, clashes, entity)
        choices = (Choice("c", "compile the page", act), no_change("y", "leave it"))
        yield Finding("wiki-page", (entry_ref(path),), why, choices=choices)
    for path, page in retiring.retirable(view).items():
        retire = Choice("r", "retire it", acting(actions.retire, entries=[path]), "consent")
        choices = (retire, no_change("y", "keep it where it is"))
        message, shown = f"{page} holds all that {path} says", (entry_ref(path), entry_ref(page))
        yield Finding("wiki-retire", shown, message, choices=choices)


def all_conflicts(context: CheckContext) -> Iterator[Finding]:
    """The wiki's contradictions, and then the conflicts that are not among them."""
    view = context.view
    disputes = unresolved.disputes(view) if view.layout.files.wiki else []
    yield from (_dispute_finding(view, dispute) for dispute in disputes if not dispute.waiting)
    recorded = {_pair(dispute.sides) for dispute in disputes}
    yield from (one for one in conflict_findings(context) if _pair(one.refs) not in recorded)


def _dispute_finding(view: View, dispute: Dispute) -> Finding:
    """Make the finding for a contradiction that the wiki recorded."""
    both = Choice("y", "both are true", acting(actions.dismiss, id=dispute.id, ignore=True))
    if not all(side.is_statement for side in dispute.sides):
        clear = Choice(
            "c", "I have corrected it", acting(actions.dismiss, id=dispute.id, ignore=False)
        )
        message = f"{dispute.entity}: “{dispute.values[0]}” or “{dispute.values[1]}”?"
        message += f" Put it right in {dispute.sides[0].path} or {dispute.sides[1].path}."
        refs = at_place(dispute.path)
        return Finding("conflict", refs, message, "warning", (clear, both), suggests=False)
    sides = []
    for ref in dispute.sides:
        doc = view.document(ref.path)
        sides.append(side_of(view, doc, find_fact(doc, ref)))
    finding = conflict_finding(dispute.entity, *sides)
    keeping = [
        choice._replace(act=acting(_overrule_and_compile, dispute.entity, choice))
        for choice in finding.choices[:2]
    ]
    return finding._replace(choices=(*keeping, both))


def _overrule_and_compile(view: View, entity: str, overrule: Choice) -> Plan:
    """Overrule the loser, and compile the entity's page again if it is now out of date.

    Bookkeeping clears the recorded contradiction.
    """
    plan = overrule.plan(view)
    if entity not in (one.entity for one in actions.due_pages(view.after(plan))):
        return plan
    again = partial(actions.compile_pages, clashes=clashes, entity=entity)
    return combine(view, plan.summary, [overrule.plan, again])


def _pair(sides: Sequence[Ref]) -> frozenset[tuple[str, str]]:
    return frozenset((side.path, side.text) for side in sides)
