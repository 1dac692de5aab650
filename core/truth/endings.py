"""The signs that an entry's matter has ended. Age alone is none, and nor is a name."""

import re
from collections.abc import Iterator
from datetime import date, timedelta

from memtend.core.text.dates import first_date, months_named
from memtend.core.text.document import Document
from memtend.core.text.excerpts import excerpt
from memtend.core.text.facts import Fact
from memtend.core.text.names import counted, one_line, stem, words
from memtend.core.text.patterns import pattern
from memtend.core.text.secrets import masked
from memtend.core.text.statements import statement_at
from memtend.core.text.status_words import (
    ends_a_matter,
    final_status,
    is_banner,
    is_standing_rule,
    says_done,
    says_open,
)

_QUIET = timedelta(30)  # Until then, work that looks done may still be in use.
_OPENING = 3  # Facts.
_FEWEST_DONE, _DONE_SHARE = 3, 0.25
_LASTING_TYPES = ("feedback", "user", "reference", "core", "redflag")
_STATUS = pattern(r"(?im)^\W{0,2}status\W{0,3}:")
_REPORT = pattern(
    r"(?i)\b(?:exploration|analysis|review|audit|investigation|assessment|hand-?(?:off|over)"
    r"|session|progress|status report|wrap-?up)\b"
)
_LESSON = pattern(
    r"(?i)\b(?:recurring|patterns?|gotchas?|lessons?|conventions?|checklist|guide|how to|rules?"
    r"|process|workflow|decided|decision|watch)\b"
)
_STEP = pattern(
    r"(?i)\b(?:phase|step|task|sprint|cycle|milestone|stage|wave|round)[ _-]?\d+[a-z]?\b"
)
_COMMIT_OR_PR = pattern(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,12}\b|(?i:\bPRs? ?)#?\d+")


def ended_by_status(doc: Document, row_status: str) -> str:
    """The word by which the entry, or else its index row, says that it is over."""
    return final_status(_own_status(doc) or row_status)


def signs_of_ending(doc: Document, today: date, last_written: str) -> list[str]:
    """The other signs, each as a sentence that the file bears out."""
    if doc.field("type").lower() in _LASTING_TYPES or last_written > str(today - _QUIET):
        return []
    facts = [fact for fact in doc.facts if fact.state != "superseded"]
    if not facts:
        return []
    if all(fact.date and fact.source for fact in facts):
        return list(_signs_in_dated_facts(doc, facts, today))
    return list(_signs_in_prose(doc, facts))


def _signs_in_dated_facts(doc: Document, facts: list[Fact], today: date) -> Iterator[str]:
    days = sorted(fact.date or "" for fact in facts)
    months = {fact.line: months_named(fact.text) for fact in facts}
    latest = max((month for named in months.values() for month in named), default="")
    if latest >= str(today)[:7]:
        return
    for fact in facts:
        if fact.date == days[-1] and ends_a_matter(fact.text):
            yield f"Its last fact, of {fact.date}, is {_quoted(doc, fact.text)}"
        # It was begun for a day that was still to come, and nothing was written after that.
        is_near = latest[:4].isdigit() and int(latest[:4]) - int(days[0][:4]) <= 1
        if (
            fact.date == days[0]
            and latest in months[fact.line]
            and is_near
            and days[-1][:7] <= latest
        ):
            yield f"Its dates have passed, with nothing added since: {_quoted(doc, fact.text)}"


def _signs_in_prose(doc: Document, facts: list[Fact]) -> Iterator[str]:
    description = doc.field("description")
    name = " ".join(words(stem(doc.path)))
    head = f"{doc.title}\n{name}\n{description}"
    opening = [fact.text for fact in facts[:_OPENING]]
    if banner := next(filter(_calls_all_past, (description, opening[0])), None):
        yield f"It calls itself past: {_quoted(doc, banner)}"
    if _LESSON.search(head) or is_standing_rule(description):
        return
    day = first_date(doc.title) or first_date(stem(doc.path)) or first_date(doc.field("date"))
    day = day or next(iter(months_named(doc.title)), None)
    if day and (report := _REPORT.search(doc.title)):
        yield f"Its title has the word “{report[0]}”, and it is dated {day}."
    if says_open(head) or any(map(says_open, opening)):
        return
    done = [fact for fact in facts if says_done(fact.text)]
    is_dense = len(done) >= max(_FEWEST_DONE, _DONE_SHARE * len(facts))
    names_work = bool(_STEP.search(head) or _COMMIT_OR_PR.search(head))
    is_work = names_work or len(_COMMIT_OR_PR.findall(doc.text)) > 1
    top = next(filter(says_done, (description, doc.title)), None)
    if top and (is_dense or is_work):
        yield f"It opens with {_quoted(doc, top)}"
    elif is_dense and is_work and done[0] in facts[:_OPENING]:
        yield f"{len(done)} of its {counted(len(facts), 'statement')} call something done."


def _calls_all_past(text: str) -> bool:
    """A banner. One that says “Removed…” or “Resolved…” is of some thing, and not of the entry."""
    return is_banner(text) and not re.match(r"(?i)\W*(?:removed|resolved|deprecated) \w", text)


def _own_status(doc: Document) -> str:
    """The entry's own status: not that of a decision or part in it, nor a past one."""
    if not _STATUS.search(doc.text):
        return ""
    label = doc.labels.get("status")
    if not label or doc.key_path("status"):
        return doc.field("status")
    statement = statement_at(doc, label.block.start)
    above = {" ".join(words(one.text)) for one in statement.headings} if statement else set()
    return label.value if above <= {"status", "overview", "summary", "details"} else ""


def _quoted(doc: Document, text: str) -> str:
    return f"“{excerpt(one_line(masked(text, doc.secrets)), 140)}”"
