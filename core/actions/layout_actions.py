"""The steps that only some layouts have: between types or tiers, approval, the glossary."""

from memtend.core.actions.facts import find_fact, require_text
from memtend.core.draft import Draft
from memtend.core.plan import Plan
from memtend.core.text.facts import Fact
from memtend.core.view import View


def step(
    view: View,
    verb: str,
    entry: str,
    fact: str | Fact | None = None,
    *,
    line: int | None = None,
    reason: str = "",
) -> Plan:
    """Promote, demote, reinforce or approve an entry, or one fact of it."""
    draft, path = Draft(view), view.find(entry)
    found = None if fact is None else find_fact(draft.document(path), fact, line)
    return draft.plan(view.layout.act(verb, draft, path, found, reason))


def define(view: View, term: str, meaning: str) -> Plan:
    """Add a term to the glossary."""
    draft = Draft(view)
    return draft.plan(
        view.layout.act("define", draft, require_text(term), None, require_text(meaning))
    )
