"""What the layouts' lifecycles share: since when an entry is idle, and the steps on offer."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import NamedTuple

from memtend.core.draft import Draft
from memtend.core.finding import Answer, Choice, Finding, acting, no_change
from memtend.core.layouts.shared.action_input import ActionInput, plan_action
from memtend.core.plan import Plan
from memtend.core.text.dates import day_of
from memtend.core.text.document import Document
from memtend.core.text.names import counted
from memtend.core.text.ref import at_place
from memtend.core.view import View


class LastUse(NamedTuple):
    """The day on which an entry was last used or changed, and how that is known."""

    day: str
    basis: str

    def days(self, view: View) -> int:
        return (view.today - date.fromisoformat(self.day)).days

    def describe(self, view: View) -> str:
        return f"idle for {counted(self.days(view), 'day')}, since {self.basis} on {self.day}"


class Idle(NamedTuple):
    since: LastUse
    finding: Finding


def last_use(view: View, doc: Document, uses: Sequence[str]) -> LastUse:
    """The latest of the entry's dates, its file's last change and its last use through us."""
    signs = [LastUse(day, "its latest date") for day in doc.dates[-1:]]
    signs += [LastUse(day, "it was last opened here") for day in uses]
    return max([*signs, _last_change(view, doc.path)], key=lambda sign: sign.day)


def _last_change(view: View, path: str) -> LastUse:
    card = view.card(path)
    if card and card.committed and card.changed:
        return LastUse(card.changed, "its last commit")
    try:
        day = day_of((view.root / path).stat().st_mtime)
    except OSError:
        day = ""
    return LastUse(day or str(view.today), "its file last changed")


def idlest_first(
    view: View, idle: Sequence[Idle], path: str, *, measured: bool, everything: bool
) -> Iterator[Finding]:
    """Yield the findings, longest idle first.

    If no use is recorded, or the whole store is idle, idleness says nothing about one entry.
    Then a single finding for the store takes their place.
    """
    idle = sorted(idle, key=lambda one: (one.since.day, one.finding.path))
    if measured and not (everything and len(idle) > 1):
        yield from (one.finding for one in idle)
    elif idle:
        rule, lead = "no-usage-data", "This store has no record of use"
        if measured:
            rule, lead = "store-at-rest", "The whole store is at rest"
        message = (
            f"{lead}, so nothing is demoted. By the dates, {counted(len(idle), 'item')} would be; "
            f"the oldest, in {idle[0].finding.path}, is {idle[0].since.describe(view)}"
        )
        yield Finding(
            rule, at_place(path), message, choices=(no_change("y", "leave them be"),), about="store"
        )


def archive_choice(path: str) -> Choice:
    def act(view: View, answer: Answer) -> Plan:
        draft = Draft(view)
        draft.move(view.find(path), view.layout.archive.archived_path(view, path))
        return draft.plan(f"Archive {path}")

    return Choice("a", "archive it", act, why="It stays searchable, and can be restored.")


def action_choice(key: str, label: str, name: str, path: str, reason: str = "") -> Choice:
    """The choice to run one of the layout's own actions on a whole entry."""
    return Choice(key, label, acting(plan_action, name, ActionInput(path, reason=reason)))
