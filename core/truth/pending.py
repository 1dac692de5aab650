"""`pending`: a line calls work open, and time, a later commit or a later line says otherwise."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from typing import Literal, NamedTuple

from memtend.core.storage.ages import Age
from memtend.core.text import status_words
from memtend.core.text.excerpts import excerpt
from memtend.core.text.sentences import ends_in_colon
from memtend.core.truth.inquiry import Inquiry
from memtend.core.truth.later_work import ISSUE, LaterWork, Sign
from memtend.core.truth.passages import Passage
from memtend.core.truth.suspect import Suspect, place_of

Openness = Literal["under way", "to do", "defect", "lack", "listed", ""]

# How far each way of saying it shows that a line is about open work at all.
_CERTAINTY = {"under way": 1.0, "to do": 1.0, "defect": 1.0, "lack": 0.8, "listed": 0.8}
_PATIENCE_DAYS = {"under way": 21, "to do": 60}  # After these, age alone is worth a question.
_BY_AGE_ALONE = 0.5
_LEAST = 0.575  # On real stores, weaker signs were right only about half the time.
_LESSONS = ("feedback", "user", "reference")  # Types of memory that tell of faults to teach.
_SUMMARIES = ("description", "row", "heading")
_OPENING = 40  # Characters.
_SAME_STORY = 0.45
_ONLY_OLD = "It tells of open work or a current state, and has not changed in a long while."


class _Doubt(NamedTuple):
    passage: Passage
    strength: float
    age: Age
    signs: list[Sign]

    @property
    def basis(self) -> str:
        return self.signs[0].basis if self.signs else ""


def pending_suspects(inquiry: Inquiry) -> Iterator[Suspect]:
    open_work = [(one, how) for one in inquiry.passages if (how := _openness(inquiry, one))]
    if not open_work:
        return
    history = inquiry.history
    later = LaterWork(inquiry, history) if history and history.commits else None
    outcomes = _Outcomes(inquiry)
    doubts = [d for one, how in open_work if (d := _doubt(inquiry, later, outcomes, one, how))]
    doubts.sort(key=lambda doubt: -doubt.strength)
    finished = _finished_entries(inquiry, [one for one, _ in open_work], doubts)
    for path in finished:
        yield _entry_suspect(inquiry, [doubt for doubt in doubts if doubt.passage.path == path])
    rest = [doubt for doubt in doubts if doubt.passage.path not in finished]
    for story_doubts in _by_story(inquiry, rest):
        yield _suspect(inquiry, story_doubts)


def _finished_entries(
    inquiry: Inquiry, open_work: list[Passage], doubts: list[_Doubt]
) -> list[str]:
    """Find the entries that are largely open work, most of which seems to be done."""
    said = Counter(one.path for one in inquiry.passages if one.kind == "statement")
    called_open = Counter(one.path for one in open_work)
    done = Counter(doubt.passage.path for doubt in doubts if doubt.signs)
    loaded = inquiry.view.layout.always_loaded(inquiry.view)
    return [
        path
        for path, count in done.items()
        if count >= max(3, called_open[path] / 2, said[path] / 4) and path not in loaded
    ]


def _entry_suspect(inquiry: Inquiry, doubts: list[_Doubt]) -> Suspect:
    signs = dict.fromkeys(doubt.signs[0].sentence for doubt in doubts if doubt.signs)
    return _suspect(inquiry, doubts)._replace(
        message=f"{doubts[0].passage.doc.title} seems to be finished work",
        evidence=(*list(signs)[:4], inquiry.describe_age(doubts[0].age)),
        is_whole_entry=True,
    )


def _openness(inquiry: Inquiry, passage: Passage) -> Openness:
    text, lead = passage.text, passage.fact.lead if passage.fact else ""
    if passage.kind == "code" or "[x]" in lead.lower() or _has_own_date(inquiry, passage):
        return ""
    how: Openness = ""
    headline = text if status_words.says_unfinished(text) else _headline(passage)
    if status_words.says_under_way(headline):
        how = "under way"
    elif status_words.says_to_do(headline) or "[ ]" in lead:
        how = "to do"
    if (
        (status_words.says_done(text) and not how)
        or "~~" in text
        or status_words.says_removed(text)
    ):
        return ""
    if status_words.is_standing_rule(text) or any(map(status_words.says_done, passage.above[-1:])):
        return ""
    if not how and not status_words.tells_of_past(text):
        if status_words.says_defect(headline):
            how = "defect"
        elif status_words.says_lack(text) and headline == text:
            how = "lack"
        elif passage.kind != "heading" and any(
            map(status_words.heads_open_work, passage.above[-1:])
        ):
            how = "listed"
    if not how or _is_only_a_label(inquiry, passage):
        return ""
    card = inquiry.view.card(passage.listed or passage.path)
    if inquiry.is_instruction(passage):  # Its faults and to-dos are mostly examples and rules.
        return how if how == "under way" and inquiry.is_about_project(passage) else ""
    if card and card.type.lower() in _LESSONS and how != "under way":
        return "defect" if passage.kind in _SUMMARIES and how != "lack" else ""
    return how


def _headline(passage: Passage) -> str:
    """The part of a passage that can give its status.

    Deep in a story or an argument, words such as “blocked” tell how a system behaves.
    """
    text, fact = passage.text, passage.fact
    is_story = passage.kind == "statement" and fact is not None and fact.text != text
    if not is_story:
        return text
    opening = text[:_OPENING].rpartition(" ")[0] if len(text) > _OPENING else text
    return f"{opening or text[:_OPENING]} …"


def _is_only_a_label(inquiry: Inquiry, passage: Passage) -> bool:
    """Such as “Open issues”, which claims nothing itself."""
    text = passage.text
    is_lead_in = ends_in_colon(text) and len(text) < 120
    is_title = passage.kind == "heading" or is_lead_in
    if is_title and not status_words.says_under_way(text) and status_words.heads_open_work(text):
        return True
    return not ISSUE.search(text) and not _topic(inquiry, text)


def _topic(inquiry: Inquiry, text: str) -> frozenset[str]:
    """The terms that say which work a text is about."""
    terms = inquiry.terms(status_words.without_status(text))
    numbers = set(re.findall(r"#(\d+)", text))
    return frozenset(term for term in terms if not term.isdigit() or term in numbers)


def _has_own_date(inquiry: Inquiry, passage: Passage) -> bool:
    """Where every fact is dated, the check for stale facts asks about a state that has aged."""
    return bool(passage.fact and passage.fact.date and inquiry.view.layout.facts.always_dated)


def _doubt(
    inquiry: Inquiry,
    later: LaterWork | None,
    outcomes: "_Outcomes",
    passage: Passage,
    how: Openness,
) -> _Doubt | None:
    age = inquiry.age(passage)
    signs = [*(later.signs(passage, age) if later else ()), *outcomes.signs(passage, age)]
    signs = sorted((sign for sign in signs if sign.weight >= _LEAST - 0.1), reverse=True)
    weights = [sign.weight for sign in signs]
    strength = _CERTAINTY[how] * min(max(weights, default=0) + 0.1 * len(weights[1:2]), 1)
    if strength >= _LEAST:
        return _Doubt(passage, strength, age, signs[:2])
    days = (inquiry.view.today - date.fromisoformat(age.day)).days if age.day else 0
    if how not in _PATIENCE_DAYS or days < _PATIENCE_DAYS[how]:
        return None
    if status_words.tells_of_past(passage.text) or status_words.says_done(passage.text):
        return None
    is_box = passage.fact is not None and "[ ]" in passage.fact.lead
    if how == "to do" and (is_box or (later and not later.count_since(age))):
        return None
    return _Doubt(passage, _BY_AGE_ALONE + 0.05 * (passage.kind in _SUMMARIES), age, [])


class _Outcomes:
    """The passages that say that something is done."""

    def __init__(self, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._with_term: dict[str, list[Passage]] = defaultdict(list)
        self._of_entry: dict[str, list[Passage]] = defaultdict(list)
        for passage in inquiry.passages:
            text = passage.text
            is_done = status_words.says_done(_headline(passage)) or "[x]" in (
                passage.fact.lead if passage.fact else ""
            )
            if is_done and not (status_words.says_under_way(text) or status_words.says_to_do(text)):
                self._of_entry[passage.path].append(passage)
                for term in self._terms(passage):
                    self._with_term[term].append(passage)

    def signs(self, passage: Passage, age: Age) -> Iterator[Sign]:
        inquiry, terms = self._inquiry, self._terms(passage)
        rare = sorted(terms, key=lambda term: (len(self._with_term.get(term, ())), term))
        rare = [term for term in rare if term in self._with_term][:3]
        others = {id(one): one for term in rare for one in self._with_term[term][:50]}
        entry = passage.listed or (passage.path if passage.kind == "description" else "")
        others |= {id(one): one for one in self._of_entry.get(entry, ())}
        best = None
        for other in others.values():
            shared = terms & self._terms(other)
            share = sum(map(inquiry.weight, shared)) / (sum(map(inquiry.weight, terms)) or 1)
            if other.path == entry:  # The summary has stayed as it was, while the entry moved on.
                is_outcome = share >= 0.35 or bool(_STATUS_LINE.match(other.text))
            else:
                is_outcome = (
                    len(shared) > 1 and share >= 0.6 and self._is_later(other, passage, age)
                )
            is_apart = other.path != passage.path or other.rows != passage.rows
            if is_outcome and is_apart and (not best or share > best[0]):
                best = share, other
        if best:
            other = best[1]
            said = f"{other.path}:{other.line} says that it is done: “{excerpt(other.text, 140)}”"
            yield Sign(0.85, said, other.text)

    def _is_later(self, other: Passage, passage: Passage, age: Age) -> bool:
        time = self._inquiry.age(other).time
        is_below = other.path == passage.path and other.line > passage.line
        return time > age.time or (time == age.time and is_below)

    def _terms(self, passage: Passage) -> frozenset[str]:
        return _topic(self._inquiry, passage.text)


_STATUS_LINE = re.compile(
    r"\W*(?:status|outcome|update|result|done|resolved|shipped|fixed)\b", re.I
)


def _by_story(inquiry: Inquiry, doubts: list[_Doubt]) -> list[list[_Doubt]]:
    """Put each doubt with the strongest one that tells the same story."""
    stories: list[list[_Doubt]] = []
    for doubt in doubts:
        same = (one for one in stories[:200] if _is_same_story(inquiry, one[0], doubt))
        if story := next(same, None):
            story.append(doubt)
        else:
            stories.append([doubt])
    return stories


def _is_same_story(inquiry: Inquiry, a: _Doubt, b: _Doubt) -> bool:
    one, other = a.passage, b.passage
    is_summary = one.kind in ("row", "description") and other.kind in ("row", "description")
    if is_summary and (one.listed or one.path) == (other.listed or other.path):
        return True
    similarity = inquiry.similarity(one.text, other.text)
    return similarity >= (0.2 if a.basis and a.basis == b.basis else _SAME_STORY)


def _suspect(inquiry: Inquiry, doubts: list[_Doubt]) -> Suspect:
    loaded = inquiry.view.layout.always_loaded(inquiry.view)
    strongest = doubts[0]
    first = next((doubt for doubt in doubts if doubt.passage.path in loaded), strongest)
    places = [place_of(doubt.passage) for doubt in (first, *(d for d in doubts if d is not first))]
    evidence = [sign.sentence for sign in strongest.signs] or [_ONLY_OLD]
    return Suspect(
        "pending",
        f"“{excerpt(first.passage.text, 80)}” may be out of date",
        tuple(places),
        (*evidence, inquiry.describe_age(first.age)),
        strongest.strength,
        strongest.basis,
    )
