"""Many findings as one question, and no suggestion that overfills a file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from memtend.core.draft import combine
from memtend.core.errors import MemtendError
from memtend.core.finding import Answer, Choice, Finding, reasons
from memtend.core.plan import Plan
from memtend.core.rules import PROPOSAL
from memtend.core.text.names import one_line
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
        yield from [_bundle(members)] if len(members) >= _MANY else members


def _bundle(members: list[Finding]) -> Finding:
    first = members[0]
    repairs = [one.choices[0] for one in members if one.suggests and one.choices]
    repairs = [choice for choice in repairs if choice.safe]

    def repair_all(view: View, answer: Answer) -> Plan:
        actions = [choice.plan for choice in repairs]
        return combine(view, f"Make {len(repairs)} repairs", actions)

    choices = [ONE_BY_ONE]
    if repairs:
        label = (
            f"repair all {len(repairs)}"
            if len(repairs) == len(members)
            else f"repair {len(repairs)} of them"
        )
        choices.insert(0, Choice("f", label, repair_all, settles=len(repairs) == len(members)))
    listed = []
    for member in members:
        place = f"{member.path}:{member.line}" if member.line else member.path
        listed.append(f"{place}: {one_line(member.message)}")
    return Finding(
        first.rule,
        at_place(first.path, first.line),
        f"{len(members)} of a kind, such as: {first.message}",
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
