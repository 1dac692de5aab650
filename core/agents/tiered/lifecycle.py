"""Finding what is due to change tier. The agent records no uses, so memtend's own are counted."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from memtend.core.agents.tiered import hot
from memtend.core.agents.tiered.files import DECISIONS, GLOSSARY, HOT, LOOPS, is_topic
from memtend.core.check import CheckContext
from memtend.core.draft import Draft
from memtend.core.finding import Answer, Choice, Finding, no_change
from memtend.core.layouts.shared.idleness import (
    Idle,
    LastUse,
    action_choice,
    archive_choice,
    idlest_first,
    last_use,
)
from memtend.core.plan import Plan
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.excerpts import shortened
from memtend.core.text.facts import Fact
from memtend.core.text.names import stem, words
from memtend.core.text.ref import Ref, entry_ref, locate, ref_to
from memtend.core.view import View

USES, WITHIN_DAYS = 3, 7
HOT_DAYS, WARM_DAYS = 30, 90
_LASTING = {"glossary", "decision", "decisions", "log", "logs", "changelog", "tombstones"}
Uses = Mapping[str, Sequence[str]]


def findings(context: CheckContext) -> Iterator[Finding]:
    view, uses = context.view, context.uses
    topics = [path for path in sorted(view.cards) if _can_go_idle(view, path)]
    lines = []
    if cache := view.optional_document(HOT):
        lines = [(fact, hot.entries_named_by(view, cache, fact)) for fact in cache.facts]
    named = {entry for _, entries in lines for entry in entries}
    yield from _promotion_findings(view, [path for path in topics if path not in named], uses)
    last_uses = {d.path: last_use(view, d, uses.get(d.path, ())) for d in view.documents(topics)}
    old = [path for path, since in last_uses.items() if since.days(view) > WARM_DAYS]
    # An entry that the hot cache names must be demoted before it is archived.
    idle = [
        _idle_entry(view, view.document(path), last_uses[path]) for path in old if path not in named
    ]
    idle += _idle_hot_lines(view, lines, last_uses)
    everything = bool(old) and len(old) == len(last_uses)
    yield from idlest_first(view, idle, HOT, measured=bool(uses), everything=everything)


def _can_go_idle(view: View, path: str) -> bool:
    card = view.card(path)
    if not card or card.role != "entry" or path in (DECISIONS, GLOSSARY, LOOPS):
        return False
    kinds = {card.type.lower(), path.partition("/")[0], *words(stem(path))[-1:]}
    return is_topic(view, path) and not kinds & {*_LASTING, "open-loops"}


def _promotion_findings(view: View, paths: list[str], uses: Uses) -> Iterator[Finding]:
    start = str(view.today - timedelta(WITHIN_DAYS))
    days = {path: {day for day in uses.get(path, ()) if day > start} for path in paths}
    wanted = sorted((p for p in paths if len(days[p]) >= USES), key=lambda p: -len(days[p]))
    for doc in view.documents(wanted):
        path, reason = doc.path, f"opened on {len(days[doc.path])} of the last {WITHIN_DAYS} days"
        promote = action_choice("plus", "promote it to the hot cache", "promote", path, reason)
        choices = (promote, no_change("y", "keep it where it is"))
        message = f"{doc.title} was {reason}"
        yield Finding("promote", (entry_ref(path),), message, choices=choices, about="use")


def _idle_entry(view: View, doc: Document, since: LastUse) -> Idle:
    path, message = doc.path, f"{doc.title} is {since.describe(view)}"
    choices = (archive_choice(path), no_change("y", "keep it where it is"))
    refs = (entry_ref(path),)
    return Idle(since, Finding("idle", refs, message, choices=choices, about=since.day))


def _idle_hot_lines(
    view: View, lines: list[tuple[Fact, list[str]]], last_uses: dict[str, LastUse]
) -> Iterator[Idle]:
    """Yield the idle lines of the hot cache. A use of its entry counts as a use of the line.

    A line is not demoted if it has no date and links to no entry.
    """
    groups: dict[str, list[Fact]] = defaultdict(list)
    for fact, entries in lines:
        if entries and entries[0] in last_uses:
            groups[entries[0]].append(fact)
        elif not entries and _dates(fact):
            since = max(_dates(fact))
            if since.days(view) > HOT_DAYS:
                demote = _demote_choice(ref_to(view.document(HOT), fact))
                yield _idle_hot_line(view, f"“{shortened(fact.text, 60)}”", fact, since, demote)
    for entry, facts in groups.items():
        since = max([last_uses[entry], *(day for fact in facts for day in _dates(fact))])
        if since.days(view) > HOT_DAYS:
            demote = action_choice("minus", "demote it", "demote", entry)
            yield _idle_hot_line(view, view.document(entry).title, facts[0], since, demote)


def _dates(fact: Fact) -> list[LastUse]:
    """Return the dates of a dated or promoted line. Any of them, even a deadline, keeps it hot."""
    days = [first_date(text) for text in re.findall(r"\d{4}-\d\d-\d\d", fact.text)]
    own = "(Promoted " in fact.text or fact.date
    days += [fact.date, fact.notes.get("rechecked")]
    return [LastUse(day, "the line's latest date") for day in days if day and own]


def _idle_hot_line(view: View, subject: str, fact: Fact, since: LastUse, demote: Choice) -> Idle:
    message = f"{subject} is in the hot cache, and {since.describe(view)}"
    why = "Whatever only the hot cache says is written to a WARM file."
    choices = (demote._replace(why=why), no_change("y", "keep it in the hot cache"))
    about, refs = f"{fact.text} {since.day}", (ref_to(view.document(HOT), fact),)
    return Idle(since, Finding("idle-hot", refs, message, choices=choices, about=about))


def _demote_choice(ref: Ref) -> Choice:
    def act(view: View, answer: Answer) -> Plan:
        draft = Draft(view)
        statement = locate(view.document(HOT), ref)
        same = statement.fact if statement else None
        return draft.plan(hot.demote(draft, HOT, same)) if same else Plan("It has left already")

    return Choice("minus", "demote it", act)
