"""What a layout's own action is given, and how to run one."""

from collections.abc import Callable
from typing import NamedTuple

from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.plan import Plan
from memtend.core.text.facts import Fact
from memtend.core.view import View


class ActionInput(NamedTuple):
    """What a person named. The action's `takes` says which of these are set."""

    path: str = ""
    fact: Fact | None = None
    reason: str = ""
    term: str = ""
    meaning: str = ""


RunAction = Callable[[Draft, ActionInput], str]  # Writes on the draft, and returns the summary.


def plan_action(view: View, name: str, given: ActionInput) -> Plan:
    """Plan one of the layout's own actions, or refuse if it has none of this name."""
    if name not in view.layout.actions:
        raise MemtendError(f"A {view.layout.name} store has nothing to {name}.")
    draft = Draft(view)
    return draft.plan(view.layout.actions[name](draft, given))
