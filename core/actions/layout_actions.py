"""Running the actions that only some layouts have. `layouts/action_table.py` lists them."""

from memtend.core.layouts.shared.action_input import ActionInput, plan_action
from memtend.core.plan import Plan
from memtend.core.text.fact_lookup import find_fact, require_text
from memtend.core.text.ref import Ref
from memtend.core.view import View


def run_on_entry(
    view: View,
    name: str,
    entry: str,
    fact: str | Ref | None = None,
    *,
    line: int | None = None,
    reason: str = "",
) -> Plan:
    """Plan an action that takes an entry, or one fact of it."""
    path = view.find(entry)
    found = None if fact is None else find_fact(view.document(path), fact, line)
    return plan_action(view, name, ActionInput(path, found, reason))


def run_on_term(view: View, name: str, term: str, meaning: str) -> Plan:
    """Plan an action that takes a term and its meaning."""
    given = ActionInput(term=require_text(term), meaning=require_text(meaning))
    return plan_action(view, name, given)
