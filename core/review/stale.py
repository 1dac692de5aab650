"""Dated facts that are due for a re-check."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from memtend.core.actions import facts
from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Evidence, Finding, no_change
from memtend.core.review.inbox_targets import can_take_facts, without_hints
from memtend.core.text.dates import first_date
from memtend.core.text.facts import Fact
from memtend.core.truth.passages import is_log, is_log_line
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
    r"\b(?:currently|so far|for now|at the moment|this (?:week|month|quarter)|next (?:week|month)"
    r"|in progress|on hold|paused|blocked|waiting (?:for|on)|pending|working on|deadline|is due"
    r"|is away|not yet|scheduled)\b",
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
            if _is_due(view, fact, kind, checked, age):
                yield _Due(doc.path, fact, kind, checked, age)


def _is_due(view: View, fact: Fact, kind: FactClass, checked: str, age: int) -> bool:
    if kind is _COMMERCIAL:
        ends = first_date(fact.text) or ""
        if ends > checked:
            return ends < str(view.today)
    # Where dating a fact is not the rule, a dated line of no class is most often a diary's.
    if kind.days is None or (kind is _UNCLASSED and not view.layout.facts.always_dated):
        return False
    return age > kind.days


def _finding(view: View, due: _Due) -> Finding:
    path, fact, kind, checked, _ = due
    why = f"{kind.name}, last checked on {checked}; such facts hold for about {kind.window}"
    choices = (
        Choice("y", "still true", lambda v, a: facts.confirm(v, path, fact)),
        Choice("d", "doubt it", lambda v, a: facts.doubt(v, path, fact)),
        Choice(
            "s", "correct it", lambda v, a: facts.correct(v, path, fact, a.text), "text", fact.text
        ),
        no_change("l", "it will stay true: never ask"),
    )
    message = f"{view.cards[path].title}: {without_hints(fact.text)}"
    evidence = (Evidence(path, fact, why),)
    found = Finding("stale-fact", "info", path, fact.line, message, choices, fact.text, evidence)
    return found._replace(question="Is this still true?")
