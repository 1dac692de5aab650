"""What is due to change tier. The agent records no references, so our own uses stand in."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from memtend.core.check import CheckContext
from memtend.core.draft import Draft
from memtend.core.finding import Answer, Choice, Evidence, Finding, no_change
from memtend.core.layouts.shared.idleness import (
    Idle,
    LastUse,
    action_choice,
    archive_choice,
    idlest_first,
    last_use,
)
from memtend.core.layouts.tiered import hot
from memtend.core.layouts.tiered.files import DECISIONS, GLOSSARY, HOT, LOOPS, is_topic
from memtend.core.plan import Plan
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import stem, words
from memtend.core.view import View

USES, WITHIN_DAYS = 3, 7
HOT_DAYS, WARM_DAYS = 30, 90
_LASTING = {"glossary", "decision", "decisions", "log", "logs", "changelog", "tombstones"}
Uses = Mapping[str, Sequence[str]]


def findings(context: CheckContext) -> Iterator[Finding]:
    view, uses = context.view, context.uses
    topics = [path for path in sorted(view.cards) if _ages(view, path)]
    lines = [
        (fact, hot.entries_named_by(view, doc, fact))
        for doc in view.documents([HOT])
        for fact in doc.facts
    ]
    named = {entry for _, entries in lines for entry in entries}
    yield from _in_demand(view, [path for path in topics if path not in named], uses)
    signs = {d.path: last_use(view, d, uses.get(d.path, ())) for d in view.documents(topics)}
    old = [path for path, since in signs.items() if since.days(view) > WARM_DAYS]
    # What the hot cache names leaves that first.
    idle = [_cold(view, view.document(path), signs[path]) for path in old if path not in named]
    idle += _cooled(view, lines, signs)
    everything = bool(old) and len(old) == len(signs)
    yield from idlest_first(view, idle, HOT, measured=bool(uses), everything=everything)


def _ages(view: View, path: str) -> bool:
    card = view.card(path)
    if not card or card.role != "entry" or path in (DECISIONS, GLOSSARY, LOOPS):
        return False
    kinds = {card.type.lower(), path.partition("/")[0], *words(stem(path))[-1:]}
    return is_topic(view, path) and not kinds & {*_LASTING, "open-loops"}


def _in_demand(view: View, paths: list[str], uses: Uses) -> Iterator[Finding]:
    start = str(view.today - timedelta(WITHIN_DAYS))
    days = {path: {day for day in uses.get(path, ()) if day > start} for path in paths}
    wanted = sorted((p for p in paths if len(days[p]) >= USES), key=lambda p: -len(days[p]))
    for doc in view.documents(wanted):
        path, reason = doc.path, f"opened on {len(days[doc.path])} of the last {WITHIN_DAYS} days"
        promote = action_choice("p", "promote it to the hot cache", "promote", path, reason)
        choices, message = (promote, no_change("y", "keep it WARM")), f"{doc.title} was {reason}"
        yield Finding("promote", "info", path, None, message, choices, "use", (Evidence(path),))


def _cold(view: View, doc: Document, since: LastUse) -> Idle:
    path, message = doc.path, f"{doc.title} is {since.told(view)}"
    choices = (archive_choice(path), no_change("y", "keep it WARM"))
    shown = (Evidence(path),)
    return Idle(since, Finding("idle", "info", path, None, message, choices, since.day, shown))


def _cooled(
    view: View, lines: list[tuple[Fact, list[str]]], signs: dict[str, LastUse]
) -> Iterator[Idle]:
    """A hot line is as lively as its entry. One with neither an entry nor a date is left alone."""
    groups: dict[str, list[Fact]] = defaultdict(list)
    for fact, entries in lines:
        if entries and entries[0] in signs:
            groups[entries[0]].append(fact)
        elif not entries and _dates(fact) and (since := max(_dates(fact))).days(view) > HOT_DAYS:
            yield _hot_line(view, f"“{fact.text[:60]}”", fact, since, _demoting(fact))
    for entry, facts in groups.items():
        since = max([signs[entry], *(day for fact in facts for day in _dates(fact))])
        if since.days(view) > HOT_DAYS:
            demote = action_choice("d", "demote it", "demote", entry)
            yield _hot_line(view, view.document(entry).title, facts[0], since, demote)


def _dates(fact: Fact) -> list[LastUse]:
    """Any date that a line names keeps it hot, as a deadline does."""
    days = [first_date(text) for text in re.findall(r"\d{4}-\d\d-\d\d", fact.text)]
    own = "(Promoted " in fact.text or fact.date
    days += [fact.date, fact.notes.get("rechecked")]
    return [LastUse(day, "the line's latest date") for day in days if day and own]


def _hot_line(view: View, subject: str, fact: Fact, since: LastUse, demote: Choice) -> Idle:
    message = f"{subject} is in the hot cache, and {since.told(view)}"
    why = "Whatever only the hot cache says is written to a WARM file."
    choices = (demote._replace(why=why), no_change("y", "keep it HOT"))
    about, shown = f"{fact.text} {since.day}", (Evidence(HOT, fact),)
    return Idle(since, Finding("idle-hot", "info", HOT, fact.line, message, choices, about, shown))


def _demoting(fact: Fact) -> Choice:
    def act(view: View, answer: Answer) -> Plan:
        draft = Draft(view)
        same = next(
            (one for one in view.document(HOT).facts if one.identity == fact.identity), None
        )
        return draft.plan(hot.demote(draft, HOT, same)) if same else Plan("It has left already")

    return Choice("d", "demote it", act)
