"""Resolving two facts that disagree, or that say one thing twice."""

from memtend.core.actions.facts import retire
from memtend.core.draft import Draft
from memtend.core.finding import Evidence
from memtend.core.plan import Plan
from memtend.core.text.fact_edits import fact_line
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.facts import Fact
from memtend.core.view import View


def overrule(view: View, loser: Evidence, winner: Evidence) -> Plan:
    """Retire the losing fact. No new fact is written: the winner is there already."""
    kept, old = _require_fact(view, winner), _require_fact(view, loser)
    return retire(view, loser.path, old, kept.text, f"Settle a conflict in {loser.path}")


def keep_and_link(view: View, copy: Evidence, kept: Evidence) -> Plan:
    """Replace the copy of a fact by a link to the entry that keeps it."""
    _require_fact(view, kept)
    draft, old = Draft(view), _require_fact(view, copy)
    doc = view.document(copy.path)
    link = view.layout.links.write(view, copy.path, kept.path)
    line = fact_line(f"See {link}", old.date, old.source, old.lead)
    draft.put(doc.spliced(old.block.start, old.block.end, [line]))
    return draft.plan(f"Keep a fact in {kept.path}, with a link from {copy.path}")


def _require_fact(view: View, one: Evidence) -> Fact:
    """Find the fact in its file as it is now, or raise an error.

    If one fact of a pair has gone, the other must not be removed.
    """
    assert one.fact is not None
    return find_fact(view.document(one.path), one.fact)
