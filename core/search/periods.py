"""Days, months and years as terms, so that “in March” finds a fact of 2026-03-04.

Each is a piece of an ISO date: `2026-03-04`, `2026-03`, `-03-` and `2026-`.
"""

import re

from memtend.core.language.analyzer import tokens
from memtend.core.search.passages import SearchPassage
from memtend.core.text.dates import DATE, first_date
from memtend.core.text.patterns import pattern

_MONTH = (
    "(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b"
)
# Alone, a month or a year needs its preposition: April may be a person, and 2048 a size.
_PERIOD = pattern(
    rf"\b(?:(?P<day>{DATE})|(?P<name>{_MONTH}),? (?P<of>\d{{4}})\b|(?P<iso>\d{{4}}-\d\d)\b"
    rf"|(?:in|during|last) (?:(?P<month>{_MONTH})(?!,? \d)|(?P<year>\d{{4}})\b(?![-/.]\d)))",
    re.IGNORECASE,
)


def periods_of(passage: SearchPassage) -> tuple[str, ...]:
    """Those of a fact's own date, or of the date in a title, heading, field or file name."""
    day = passage.fact.date if passage.fact else first_date(passage.text)
    return (day, day[:7], day[4:8], day[:5]) if day else ()


def periods_in(query: str) -> dict[str, str]:
    """The words that name a period, each with that period."""
    named: dict[str, str] = {}
    for found in _PERIOD.finditer(query):
        period = _period(found)
        if period:
            without_preposition = found["month"] or found["year"] or found[0]
            named |= dict.fromkeys(tokens(without_preposition), period)
    return named


def _period(found: re.Match[str]) -> str | None:
    if found["name"]:  # March 2026
        day = first_date(f"1 {found['name']} {found['of']}") or ""
        return day[:7]
    if found["month"]:  # in March
        day = first_date(f"1 {found['month']} 2000") or ""
        return day[4:8]
    if found["year"]:  # in 2026
        return f"{found['year']}-"
    return found["iso"] or first_date(found[0])
