"""“It replaces this one”: the facts of an entry that a new line may replace, likeliest first."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from memtend.core.actions.facts import supersede_by
from memtend.core.finding import Answer, Choice, Pick
from memtend.core.language.likeness import terms_of
from memtend.core.plan import Change, Plan
from memtend.core.text.carrying import in_words
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import fold, one_line
from memtend.core.text.ref import ref_to
from memtend.core.text.statements import statement_of
from memtend.core.view import View

REPLACES = "supersede a fact with it"
_LONGEST_COMPARED, _MOST_ADDED = 300, 20


def likeliest_facts(doc: Document, text: str) -> list[Fact]:
    """Rank the current facts by the words that they share with a text, then by their letters."""
    terms, letters = terms_of(text), fold(text[:_LONGEST_COMPARED])

    def likeness(fact: Fact) -> tuple[int, float]:
        theirs = fold(fact.text[:_LONGEST_COMPARED])
        return len(terms & terms_of(fact.text)), fuzz.token_sort_ratio(letters, theirs)

    facts = (fact for fact in doc.facts if fact.state != "superseded")
    return sorted(facts, key=likeness, reverse=True)


def said(doc: Document, fact: Fact) -> str:
    """A fact in one line, with whatever above it gives it its meaning."""
    return one_line(in_words(doc, statement_of(doc, fact), fact.text))


def fact_picks(doc: Document, facts: Sequence[Fact]) -> list[Pick]:
    return [Pick(said(doc, one), one.date or "", Answer(refs=(ref_to(doc, one),))) for one in facts]


def added_line_choices(view: View, change: Change) -> list[Choice]:
    """The choice to let a line that an agent added replace an older one of its entry."""
    if change.before is None or change.after is None or view.layout.is_index(change.path):
        return []
    known = {fact.text for fact in view.layout.document(change.path, change.before).facts}
    facts = view.layout.document(change.path, change.after).facts
    kept = [fact.text in known for fact in facts if fact.state != "superseded"]
    if all(kept) or not any(kept):
        return []

    def picks(now: View) -> list[Pick]:
        doc = now.document(change.path)
        added = [one for one in doc.facts if one.text not in known and one.state != "superseded"]
        return [
            Pick(said(doc, old), f"by: {said(doc, new)}", _pair(doc, old, new))
            for new in added[:_MOST_ADDED]
            for old in likeliest_facts(doc, new.text)
            if old.text in known
        ]

    def act(now: View, answer: Answer) -> Plan:
        old, new = answer.refs
        return supersede_by(now, change.path, old, new)

    return [Choice("s", REPLACES, act, "pick", picks=picks, settles=False)]


def _pair(doc: Document, old: Fact, new: Fact) -> Answer:
    return Answer(refs=(ref_to(doc, old), ref_to(doc, new)))
