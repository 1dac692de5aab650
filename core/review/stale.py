"""Dated facts that are due for a re-check."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import partial
from itertools import islice
from typing import NamedTuple

from memtend.core.actions import facts
from memtend.core.actions.member_sheet import member_sheet
from memtend.core.check import CheckContext
from memtend.core.finding import Answer, Choice, Finding, acting, line_by_line, no_change
from memtend.core.plan import Plan
from memtend.core.review.inbox_targets import can_take_facts, without_hints
from memtend.core.text.dates import DATE, first_date
from memtend.core.text.facts import Fact
from memtend.core.text.ref import Ref, at_place, ref_to
from memtend.core.text.status_words import FOR_NOW
from memtend.core.truth.current import is_log, is_log_line
from memtend.core.view import View


class FactClass(NamedTuple):
    name: str
    days: int | None  # None if it never goes stale.
    window: str
    signs: re.Pattern[str]


def _fact_class(name: str, days: int | None, window: str, signs: str) -> FactClass:
    return FactClass(name, days, window, re.compile(signs))


_PAST = (
    r"(?!(?:based|located|employed|paused|blocked|scheduled|planned|expected|used|need|speed)\b)"
    r"(?:[a-z]{2,}ed|was|were|had|did|met|made|took|gave|went|came|began|built|bought|sold|paid"
    r"|sent|wrote|drew|found|taught|left(?!-)|won|lost|chose|said|told|saw|got|ran|broke|spoke)\b"
)
_STATE = _fact_class(
    "state",
    56,
    "eight weeks",
    rf"\b(?:{FOR_NOW})\b",
)
_COMMERCIAL = _fact_class(
    "commercial",
    183,
    "six months",
    r"[£$€¥]\s?\d|\b(?:\d+ ?(?:usd|eur|gbp)|charges|costs|prices?|rent is|fees?|salary|contract"
    r"|subscription|lease|discount|pays)\b",
)
# The first that fits decides.
_CLASSES = (
    _fact_class(
        "identity",
        None,
        "",
        r"\b(?:born|birthday|anniversary|(?:full|maiden|real) name|pronouns|allergic|blood type"
        r"|(?:left|right)-handed|native|grew up|(?:sister|brother|mother|father|son|daughter) "
        r"(?:of|is))\b",
    ),
    _fact_class(
        "event", None, "", rf"^(?:(?:we|i|he|she|they) )?{_PAST}|\b(?:was|were)\b|^no longer\b"
    ),
    _COMMERCIAL,
    _STATE,
    _fact_class(
        "preference",
        730,
        "two years",
        r"\b(?:prefers?|likes|dislikes|loves|hates|wants|favou?rite|avoids|enjoys|always|never)\b",
    ),
    _fact_class(
        "role or place",
        365,
        "a year",
        r"\b(?:works (?:at|for|as|in|on|from)|lives|based (?:in|at)|located|employed|address"
        r"|email|phone|(?:office|workshop|studio|shop|home|desk) is|is at \d|head of|reports to"
        r"|manager|manages|director|partner|engineer|leads|owns|teaches|contact is|ceo|cto)\b",
    ),
)
_EVENT = re.compile(rf"^(?:(?!(?:is|are|be|has|have)\b)\S+ ){{1,3}}{_PAST}(?! \w+s\b)")
# Most facts of no class turn out to last, so they get a role's window and not a state's.
_UNCLASSED = _STATE._replace(name="unclassified", days=365, window="a year")
_MOST_AT_ONCE = 20
_WEIGHED = 200  # Backlinks are counted for only so many of the oldest.


class _Due(NamedTuple):
    path: str
    fact: Fact
    kind: FactClass
    checked: str
    age: int


def stale_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    due = sorted(_due_facts(view), key=lambda one: (one.kind is _UNCLASSED, -one.age, one.path))
    # A fact that more entries lead to is read more: each backlink adds a tenth, up to double.
    links = {path: len(view.backlinks(path)) for path in {one.path for one in due[:_WEIGHED]}}
    due[:_WEIGHED] = sorted(
        due[:_WEIGHED],
        key=lambda one: (one.kind is _UNCLASSED, -one.age * (1 + min(links[one.path], 10) / 10)),
    )
    yield from (_finding(view, one) for one in due)


def as_one_sheet(view: View, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Ask about the most overdue facts together. The rest wait for the next review."""
    members = tuple(islice(findings, _MOST_AT_ONCE))
    if len(members) < 2:
        yield from members
        return
    message = f"{len(members)} facts are due for a check"
    choice = line_by_line(partial(member_sheet, "Are these still true?", members))
    about = "\0".join(member.about for member in members)
    refs = at_place(members[0].path, members[0].line)
    yield Finding("stale-fact", refs, message, choices=(choice,), about=about, members=members)


def class_of(text: str) -> FactClass:
    text = text[:300].lower()
    found = next((kind for kind in _CLASSES if kind.signs.search(text)), None)
    return found or (_CLASSES[1] if _EVENT.match(text) else _UNCLASSED)


def _due_facts(view: View) -> Iterator[_Due]:
    paths = [path for path in view.cards if can_take_facts(view, path) and not is_log(path)]
    for doc in view.documents(paths):
        for fact in doc.facts:
            if not fact.date or fact.state != "current" or "[" in fact.lead:
                continue
            checked = max(
                fact.date, fact.notes.get("rechecked", ""), fact.notes.get("corrected", "")
            )
            age = (view.today - date.fromisoformat(checked)).days
            if age <= 0 or is_log_line(view, doc, fact):
                continue
            kind = class_of(fact.text)
            if _is_due(view, fact, kind, age):
                yield _Due(doc.path, fact, kind, checked, age)


def _is_due(view: View, fact: Fact, kind: FactClass, age: int) -> bool:
    days = list(filter(None, map(first_date, re.findall(DATE, fact.text, re.IGNORECASE))))
    if days and max(days) < str(view.today):
        return False  # It tells of days that have passed, and so cannot go out of date.
    if days and kind is _COMMERCIAL:
        return False  # Its term has yet to end.
    # Where dating a fact is not the rule, a dated line of no class is most often a diary's.
    if kind.days is None or (kind is _UNCLASSED and not view.layout.facts.always_dated):
        return False
    return age > kind.days


def _finding(view: View, due: _Due) -> Finding:
    path, fact, kind, checked, _ = due
    why = f"{kind.name}, last checked on {checked}; such facts hold for about {kind.window}"
    ref = ref_to(view.document(path), fact)._replace(note=why)
    choices = (
        Choice("y", "still true", acting(facts.confirm, path, ref)),
        Choice("d", "doubt it", acting(facts.doubt, path, ref)),
        correct_choice("correct it", ref),
        no_change("l", "it will stay true: never ask"),
    )
    message = f"{view.cards[path].title}: {without_hints(fact.text)}"
    return Finding("stale-fact", (ref,), message, choices=choices, about=fact.text, suggests=False)


def correct_choice(label: str, ref: Ref) -> Choice:
    def act(view: View, answer: Answer) -> Plan:
        return facts.supersede(view, ref.path, ref, answer.text)

    return Choice("s", label, act, "text", initial=ref.text)
