"""Dates as people type them."""

import re
from datetime import date
from functools import lru_cache

from memtend.core.errors import MemtendError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAMES = (
    "jan january enero janeiro janvier januar gennaio",
    "feb february febrero fevereiro février februar febbraio",
    "mar march marzo março mars märz",
    "apr april abril avril aprile",
    "may mayo maio mai maggio",
    "jun june junio junho juin juni giugno",
    "jul july julio julho juillet juli luglio",
    "aug august agosto août",
    "sep sept september septiembre setembro septembre settembre",
    "oct october octubre outubro octobre oktober ottobre",
    "nov november noviembre novembro novembre",
    "dec december diciembre dezembro décembre dezember dicembre",
)
_NAMES = [name for name in " ".join(_MONTH_NAMES).split() if name.startswith(_MONTHS)]
_MONTH = rf"(?:{'|'.join(sorted(_NAMES, key=len, reverse=True))})\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"

# For use with re.IGNORECASE. It has no groups.
DATE = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}年\d\d?月\d\d?日"
    rf"|{_DAY}[ -]{_MONTH},?[ -]\d{{4}}|{_MONTH} {_DAY},? \d{{4}}|\d\d?/\d\d?/\d\d)(?!\d)"
)
_JOURNAL = re.compile(r"(?<![^/])(\d{4})_(\d\d)_(\d\d)(?=(?:\.md)?$)")
_ISO, _YEAR = re.compile(r"\d{4}-\d\d-\d\d(?!\d)"), re.compile(r"/\d\d|\d{4}")


class DateError(ValueError):
    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.rule = rule


@lru_cache(maxsize=4096)
def parse_date(text: str) -> str:
    """The ISO form of text that matches `DATE`. It never guesses between day and month."""
    numbers = re.findall(r"\d+", text)
    if len(numbers) == 2:
        name = re.findall("|".join(_MONTHS), text.casefold())[0]
        year, month, day = int(numbers[1]), _MONTHS.index(name) + 1, int(numbers[0])
    elif len(numbers[0]) == 4:
        year, month, day = map(int, numbers)
    else:
        first, second, year = map(int, numbers)
        if len(numbers[2]) < 4 or (first != second and max(first, second) <= 12):
            message = f"The date {text} can be read in more than one way. Write it as YYYY-MM-DD."
            raise DateError("ambiguous-date", message)
        month, day = sorted((first, second))
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        raise DateError("invalid-date", f"There is no such day as {text}.") from None


def require_day(text: str) -> str:
    """A date that a person typed, as ISO."""
    try:
        if re.fullmatch(DATE, text.strip(), re.IGNORECASE):
            return parse_date(text.strip())
    except DateError as error:
        raise MemtendError(str(error)) from None
    raise MemtendError(f"“{text}” is not a date.", "Write it as YYYY-MM-DD.")


def first_date(text: str) -> str | None:
    """The first date in the text, if it can be read."""
    text = _with_hyphens(text)
    found = _ISO.match(text) or (_YEAR.search(text) and re.search(DATE, text, re.IGNORECASE))
    try:
        return parse_date(found[0]) if found else None
    except DateError:
        return None


_PERIOD = re.compile(r"(?:^|/)(\d{4}-\d\d(?:-\d\d)?)[^/]*$")


def period_in_name(path: str) -> str:
    """The day or the month that a note is named for, or nothing."""
    return found[1] if (found := _PERIOD.search(_with_hyphens(path))) else ""


def day_in_name(path: str) -> str:
    period = period_in_name(path)
    return period if len(period) == len("YYYY-MM-DD") else ""


def _with_hyphens(path: str) -> str:
    """Respell the name of a Logseq journal, `2024_03_04.md`, as other daily notes have it."""
    return _JOURNAL.sub(r"\1-\2-\3", path) if "_" in path else path


def day_of(timestamp: float) -> str:
    """The local day of a time in seconds. Empty if no calendar has it."""
    try:
        return date.fromtimestamp(timestamp).isoformat()
    except (OverflowError, OSError, ValueError):
        return ""


def spoken_day(day: str) -> str:
    """`2026-10-02` as `2 Oct 2026`."""
    if not day:
        return "an unknown day"
    parsed = date.fromisoformat(day)
    return f"{parsed.day} {parsed:%b %Y}"


# In English, Spanish, Portuguese, French, German and Italian.
_MONTH_AND_YEAR = r"(?i)\b([^\W\d]{3,10})\.?(?: \d\d?,)? (?:de )?(20\d\d)\b"


def months_named(text: str) -> list[str]:
    """Each month that a text names with its year, as YYYY-MM."""
    found = re.findall(r"\b20\d\d-[01]\d(?!\d)", text)
    for name, year in re.findall(_MONTH_AND_YEAR, text):
        months = enumerate(map(str.split, _MONTH_NAMES), 1)
        found += [f"{year}-{month:02}" for month, names in months if name.lower() in names]
    return found
