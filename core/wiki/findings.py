"""What the wiki asks of a person: pages to compile, files to retire, contradictions to settle."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from memtend.core.actions.resolve_conflict import overrule
from memtend.core.check import CheckContext
from memtend.core.draft import combine
from memtend.core.finding import Answer, Choice, Evidence, Finding, no_change
from memtend.core.language.claims import Claim, Terms, claims
from memtend.core.layouts.tiered.wiki import retiring, unresolved
from memtend.core.layouts.tiered.wiki.unresolved import Dispute
from memtend.core.plan import Plan
from memtend.core.truth.comparable import quoted, standalone_facts
from memtend.core.truth.findings import conflict_findings
from memtend.core.view import View
from memtend.core.wiki import actions

_MOST_ANSWERS = 3  # More answers to one question are a series of readings.


def clashes(
    view: View, entity: str, facts: Sequence[Evidence]
) -> Iterator[tuple[Evidence, Evidence]]:
    """The facts of different files that cannot both be true of the entity."""
    standalone = {
        path: standalone_facts(view.document(path)) for path in {one.path for one in facts}
    }
    by_question: dict[Terms, list[tuple[Claim, Evidence]]] = defaultdict(list)
    for one in facts:
        if not one.fact or one.fact not in standalone[one.path]:
            continue
        for claim in claims(one.fact.text, entity):
            by_question[claim.question].append((claim, one))
    for answers in by_question.values():
        if len({claim for claim, _ in answers}) <= _MOST_ANSWERS:
            for (claim, one), (rival, other) in combinations(answers, 2):
                if one.path != other.path and claim.excludes(rival):
                    yield one, other


def wiki_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    if not view.layout.files.wiki:
        return
    for entity, path, why in actions.due_pages(view):
        act = partial(actions.compile_pages, clashes=clashes, entity=entity)
        choices = (_choice("c", "compile the page", act), no_change("y", "leave it"))
        yield Finding("wiki-page", "info", path, None, why, choices, evidence=(Evidence(path),))
    for path, page in retiring.retirable(view).items():
        retire = _choice("r", "retire it", partial(actions.retire, entries=[path]))
        choices = (retire._replace(asks="consent"), no_change("y", "keep it where it is"))
        message, shown = f"{page} holds all that {path} says", (Evidence(path), Evidence(page))
        yield Finding("wiki-retire", "info", path, None, message, choices, evidence=shown)


def all_conflicts(context: CheckContext) -> Iterator[Finding]:
    """The wiki's contradictions, and then the conflicts that are not among them."""
    view, others = context.view, conflict_findings(context)
    disputes = unresolved.disputes(view) if view.layout.files.wiki else []
    if disputes:
        found = {_pair(one.evidence): one for one in others}
        twins = [found.pop(_pair(one.sides), None) for one in disputes]
        yield from (
            _dispute_finding(d, twin)
            for d, twin in zip(disputes, twins, strict=True)
            if not d.waiting
        )
        others = iter(found.values())
    yield from others


def _dispute_finding(dispute: Dispute, twin: Finding | None) -> Finding:
    """Make the finding for a contradiction that the wiki recorded.

    `twin` is the same conflict as the ordinary check sees it, which may suggest a winner.
    """
    a, b = twin.evidence if twin else dispute.sides
    both = _choice("y", "both are true", partial(actions.dismiss, id=dispute.id, ignore=True))
    message = f"{dispute.entity}: “{dispute.values[0]}” or “{dispute.values[1]}”?"
    found = Finding("conflict", "warning", dispute.path, None, message, suggests=False)
    if not (a.fact and b.fact):
        clear = _choice(
            "c", "I have corrected it", partial(actions.dismiss, id=dispute.id, ignore=False)
        )
        message += f" Put it right in {a.path} or {b.path}."
        return found._replace(message=message, choices=(clear, both))
    keep = (
        _choice(
            "1", f"keep {quoted(a.fact)}", partial(_overrule_and_compile, dispute.entity, a, b)
        ),
        _choice(
            "2", f"keep {quoted(b.fact)}", partial(_overrule_and_compile, dispute.entity, b, a)
        ),
    )
    choices = (keep[0]._replace(why=twin.choices[0].why if twin else ""), keep[1], both)
    return (twin or found)._replace(choices=choices, evidence=(a, b))


def _overrule_and_compile(entity: str, winner: Evidence, loser: Evidence, view: View) -> Plan:
    """Overrule the loser, and compile the entity's page again if it is now out of date.

    Bookkeeping clears the recorded contradiction.
    """
    overrule_step = partial(overrule, loser=loser, winner=winner)
    plan = overrule_step(view)
    if entity not in (one.entity for one in actions.due_pages(view.after(plan))):
        return plan
    again = partial(actions.compile_pages, clashes=clashes, entity=entity)
    return combine(view, plan.summary, [overrule_step, again])


def _choice(key: str, label: str, action: Callable[[View], Plan]) -> Choice:
    def act(view: View, answer: Answer) -> Plan:
        return action(view)

    return Choice(key, label, act)


def _pair(sides: Sequence[Evidence]) -> frozenset[tuple[str, str]]:
    return frozenset((side.path, side.fact.text if side.fact else "") for side in sides)
