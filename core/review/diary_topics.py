"""The names that a diary keeps coming back to, and that nothing loaded at start mentions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memtend.core.language.analyzer import STOP_WORDS, content_terms
from memtend.core.language.word_lists import CALENDAR
from memtend.core.layouts.parts.inbox import Item, item_of
from memtend.core.review.diary_keepers import can_stand_alone, loaded_documents, split_label
from memtend.core.review.diary_notes import all_notes, diary_day
from memtend.core.view import View

_NEWEST_NOTES = 200
_FEWEST_DAYS = 3
# Where more words than this have a capital, as in German, one capital does not make a name.
_MOST_CAPITALS = 0.25
_NO_PROSE = re.compile(r"`[^`]*`|\S+[/\\]\S+")
_CODE_NAME = re.compile(r"`([^\W\d_]+(?:-[^\W_]+)+)`")  # `seed-swap`: a project, and no symbol.
_CLAUSE_END = re.compile(r"[.!?:;|—–]\s|\s-\s")


class RecurringTopic(NamedTuple):
    name: str
    mentions: tuple[Item, ...]  # Oldest first.
    days: int


def missing_topics(view: View) -> list[RecurringTopic]:
    """List the recurring names that the agent is not told of, the most frequent first."""
    lines = [
        (doc, fact)
        for doc in view.documents(all_notes(view)[-_NEWEST_NOTES:])
        for fact in doc.facts
        if fact.state != "superseded" and can_stand_alone(fact)
    ]
    texts = [split_label(fact.text)[1] for _, fact in lines]
    words = [word for text in texts for clause in _clauses(text) for word in clause[1:]]
    common = {word for word in words if word.islower()}
    common |= {word.lower() for text in texts for word in re.findall(r"(\w+) #\d", text)}
    trusts_capitals = sum(word.istitle() for word in words) <= _MOST_CAPITALS * len(words)
    names = {name for text in texts for name in _names_in(text, common, trusts_capitals)}
    known = set().union(*(content_terms(doc.text) for doc in loaded_documents(view)))
    rows_with = defaultdict(list)
    for row, text in enumerate(texts):
        for word in set(re.findall(r"[\w-]+", text)):
            rows_with[word].append(row)
    topics = []
    for name in (name for name in names if not content_terms(name) <= known):
        naming = [lines[row] for row in rows_with[name.split()[0]] if name in texts[row]]
        days = len({diary_day(view, doc.path) for doc, _ in naming})
        if days >= _FEWEST_DAYS:
            mentions = tuple(item_of(doc, fact) for doc, fact in naming)
            topics.append(RecurringTopic(name, mentions, days))
    return _without_overlaps(sorted(topics, key=lambda one: (-one.days, -len(one.name), one.name)))


def _clauses(text: str) -> Iterator[list[str]]:
    for clause in _CLAUSE_END.split(_NO_PROSE.sub(",", text)):
        yield re.findall(r"[\w-]+|[,()]", clause)


def _names_in(text: str, common: set[str], trusts_capitals: bool) -> Iterator[str]:
    """Yield each run of capitalised words that does not open a clause, and each project's name."""
    yield from _CODE_NAME.findall(text)
    for clause in _clauses(text):
        run: list[str] = []
        for word in [*clause[1:], ""]:
            if word[:1].isupper() and word.lower() not in STOP_WORDS | CALENDAR:
                run.append(word)
                continue
            if word.isdigit():  # “Round 12” and “Week 3” are counters.
                run = []
            is_name = len(run) == 1 and run[0].istitle() and run[0].lower() not in common
            if len(run) > 1 or (is_name and trusts_capitals and len(run[0]) > 2):
                yield " ".join(run)
            run = []


def _without_overlaps(topics: list[RecurringTopic]) -> list[RecurringTopic]:
    """Drop a topic if most of its lines belong to one that comes before it."""
    kept, taken = [], set[tuple[str, int]]()
    for topic in topics:
        places = {(item.path, item.fact.line) for item in topic.mentions}
        if 2 * len(places & taken) <= len(places):
            kept.append(topic)
            taken |= places
    return kept
