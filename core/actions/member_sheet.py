"""Several Findings as one Sheet: each is a row, with its own choices."""

from collections.abc import Callable, Sequence
from functools import partial

from memtend.core.actions.corrections import correct
from memtend.core.draft import combine
from memtend.core.errors import MemtendError
from memtend.core.finding import Answer, Choice, Finding
from memtend.core.plan import Correction, Ending, Plan
from memtend.core.rules import rule_of
from memtend.core.sheet import Decisions, Row, Sheet
from memtend.core.text.names import counted
from memtend.core.view import View

_MOST_REASONS = 3


def member_sheet(title: str, members: Sequence[Finding], view: View) -> Sheet:
    rows = tuple(_row(view, member) for member in members)
    return Sheet(title, rows, "The rest is asked again another day.", partial(_plan, members))


def _choices_of(member: Finding) -> dict[str, Choice]:
    """What is about the line itself. Archiving its entry would take the other rows away."""
    return {choice.key: choice for choice in member.choices if choice.act and choice.key != "a"}


def _row(view: View, member: Finding) -> Row:
    ref, *others = member.refs
    notes = [reason.sentence for reason in member.reasons[:_MOST_REASONS]]
    if rule_of(member.rule).is_pair:
        notes += [f"{view.name_of(one.path)}:{one.line} says “{one.words}”" for one in others]
    choices = _choices_of(member).values()
    return Row(
        ref.words,
        "paragraph",
        choices={choice.key: choice.label for choice in choices},
        typed={choice.key: choice.initial for choice in choices if choice.asks == "text"},
        place=ref,
        why=ref.note,
        notes=tuple(notes),
    )


def _plan(members: Sequence[Finding], view: View, decisions: Decisions) -> Plan:
    if not decisions:
        raise MemtendError("Nothing is decided yet.")
    corrections: list[Correction] = []
    endings: list[Ending] = []
    steps: list[Callable[[View], Plan]] = []
    dismissed = []
    # From the last to the first, so that what each line stands under is still as it was.
    for at in sorted(decisions, key=lambda at: -(members[at].line or 0)):
        decision = decisions[at]
        step = partial(_choices_of(members[at])[decision.key].plan, answer=Answer(decision.text))
        plan = step(view)
        if plan.corrections:
            corrections += plan.corrections
            endings += plan.endings
        elif plan.changes:
            steps.append(step)
        else:
            dismissed.append(members[at].key)
    if corrections:
        steps.append(lambda now: correct(now, corrections)._replace(endings=tuple(endings)))
    plan = combine(view, f"Decide on {counted(len(decisions), 'line')}", steps)
    return plan._replace(dismisses=tuple(dismissed))
