"""Settling two facts that disagree, or that say one thing twice."""

from memtend.core.actions.facts import retire
from memtend.core.draft import Draft
from memtend.core.finding import Evidence
from memtend.core.plan import Plan
from memtend.core.text.fact_edits import fact_line
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.facts import Fact
from memtend.core.view import View


def overrule(view: View, loser: Evidence, winner: Evidence) -> Plan:
    """The loser goes to History. No new fact is written, since the winner already stands."""
    _current(view, winner)
    return retire(view, loser.path, _current(view, loser), f"Settle a conflict in {loser.path}")


def keep_and_link(view: View, copy: Evidence, kept: Evidence) -> Plan:
    """A link to the entry that keeps the fact takes the place of its copy."""
    _current(view, kept)
    draft, old = Draft(view), _current(view, copy)
    doc = view.document(copy.path)
    link = view.layout.links.write(view, copy.path, kept.path)
    line = fact_line(f"See {link}", old.date, old.source, old.lead)
    draft.put(doc.spliced(old.block.start, old.block.end, [line]))
    return draft.plan(f"Keep a fact in {kept.path}, with a link from {copy.path}")


def _current(view: View, one: Evidence) -> Fact:
    """The fact as it stands now. If either of a pair has gone, the other must stay."""
    assert one.fact is not None
    return find_fact(view.document(one.path), one.fact)
