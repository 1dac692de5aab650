"""Many findings as one question, and no suggestion that overfills a file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from memtend.core.draft import combine
from memtend.core.errors import MemtendError
from memtend.core.finding import Answer, Choice, Finding, no_change, reasons
from memtend.core.plan import Plan
from memtend.core.rules import PROPOSAL
from memtend.core.text.names import one_line, place
from memtend.core.text.ref import at_place
from memtend.core.view import View

_MANY = 6
_NEARLY_FULL = 0.85
ONE_BY_ONE = Choice("l", "go through them one by one", opens="members")


def bundled(view: View, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Make one question, with a list, of each rule that has many findings."""
    by_rule = defaultdict(list)
    for finding in findings:
        by_rule[finding.rule].append(finding)
    for members in by_rule.values():
        message = f"{len(members)} of a kind, such as: {members[0].message}"
        yield from [_bundle(view, members, message)] if len(members) >= _MANY else members


def as_one_question(view: View, findings: Iterable[Finding]) -> Iterator[Finding]:
    """All of tidying. None of it does harm, so one key may leave it."""
    members = list(findings)
    if len(members) < 2:
        yield from members
        return
    found = _bundle(view, members, f"{len(members)} small things could be tidier")
    choices = (*found.choices, no_change("y", "leave them as they are"))
    yield found._replace(rule="tidying", choices=choices, suggests=choices[0].key == "f")


def _bundle(view: View, members: list[Finding], message: str) -> Finding:
    first = members[0]
    single = [one for member in members for one in member.members or [member]]
    repairs = [one.choices[0] for one in single if one.suggests and one.choices]
    repairs = [choice for choice in repairs if choice.safe]

    def repair_all(view: View, answer: Answer) -> Plan:
        actions = [choice.plan for choice in repairs]
        return combine(view, f"Make {len(repairs)} repairs", actions)

    choices = [ONE_BY_ONE]
    if repairs:
        label = (
            f"repair all {len(repairs)}"
            if len(repairs) == len(single)
            else f"repair {len(repairs)} of them"
        )
        choices.insert(0, Choice("f", label, repair_all, settles=len(repairs) == len(single)))
    listed = [f"{place(view.name_of(m.path), m.line)}: {one_line(m.message)}" for m in members]
    return Finding(
        first.rule,
        at_place(first.path, first.line),
        message,
        first.severity,
        choices=tuple(choices),
        reasons=reasons(*listed),
        about=" ".join(sorted(one.key for one in members)),
        members=tuple(members),
    )


def within_budget(view: View, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Take back each suggestion that would put a file over its limit. It stays a choice."""
    gauges = [view.gauge(doc) for doc in view.documents(view.layout.always_loaded(view))]
    shares = [gauge.share for gauge in gauges if gauge]
    for finding in findings:
        # Planning takes time, so a small repair is tried only when a file is nearly full.
        is_large = (finding.members and finding.choices[0].key == "f") or finding.rule == PROPOSAL
        may_overfill = shares and (is_large or max(shares) >= _NEARLY_FULL)
        if (
            may_overfill
            and finding.suggests
            and finding.choices
            and _overfills(view, finding.choices[0])
        ):
            first = finding.choices[0]._replace(safe=False, why="It goes over the file's limit.")
            finding = finding._replace(choices=(first, *finding.choices[1:]), suggests=False)
        yield finding


def _overfills(view: View, choice: Choice) -> bool:
    try:
        return not choice.needs_person and choice.plan(view).over_budget
    except MemtendError:
        return False
