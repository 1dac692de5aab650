"""A cited block for a prompt: the best matches, recent records, and their neighbours."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import zip_longest
from typing import NamedTuple

from memtend.core.broker import Broker
from memtend.core.language.analyzer import content_terms
from memtend.core.language.claims import relation
from memtend.core.recall.link_graph import walk
from memtend.core.recall.timeline import timeline
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.names import one_line
from memtend.core.text.secrets import secret_values
from memtend.core.view import View

BUDGET = 4000
_MATCHES, _FACTS_EACH, _RECENT, _RECENT_DAYS, _NEIGHBOURS, _LONGEST = 10, 4, 5, 14, 15, 500
_HEADINGS = ("Best matches", "Recent", "Linked")


class Context(NamedTuple):
    text: str
    sources: list[tuple[str, int]]


class _Pick(NamedTuple):
    heading: int
    doc: Document
    fact: Fact


def context(broker: Broker, query: str, budget: int = BUDGET) -> Context:
    """At most `budget` characters, of whole lines. It is empty if nothing current matches."""
    hits = broker.search(query, _MATCHES * 3)
    view, terms = broker.view, content_terms(query)
    lines = {hit.path: hit.line for hit in hits if not hit.historical and _is_live(view, hit.path)}
    docs = list(view.documents(list(lines)[:_MATCHES]))
    ranked = [[_Pick(0, doc, fact) for fact in _best(doc, terms, lines[doc.path])] for doc in docs]
    firsts, *further = [list(filter(None, rank)) for rank in zip_longest(*ranked)] or [[]]
    if not firsts:
        return Context("", [])
    recent = list(_recent(broker, view))
    near = list(_neighbours(view, [pick.doc.path for pick in (*firsts, *recent)], terms))
    # One fact of each match first, so that a small budget is not spent on a single entry.
    wanted = [
        *firsts,
        *(further[0] if further else ()),
        *recent,
        *(p for r in further[1:] for p in r),
        *near,
    ]
    cites, chosen = (
        view.layout.settings(view).recall_citations,
        dict[tuple[str, int], tuple[_Pick, str]](),
    )
    for pick in wanted:
        key, line = (pick.doc.path, pick.fact.line), _line(view, pick, cites)
        if key not in chosen and len(_text([*chosen.values(), (pick, line)])) <= budget:
            chosen[key] = pick, line
    return Context(_text(list(chosen.values())), list(chosen))


def _is_live(view: View, path: str) -> bool:
    card = view.card(path)
    holds_facts = card and (
        card.role in ("entry", "inbox") or path in view.layout.always_loaded(view)
    )
    return bool(holds_facts) and not view.layout.is_archived(path)


def _best(doc: Document, terms: set[str], line: int = 0) -> list[Fact]:
    """The facts that speak of the query; or the first ones, where the entry as a whole matched."""
    current = [fact for fact in doc.facts if fact.state != "superseded"]
    scores = {
        fact.line: len(content_terms(fact.text) & terms)
        + 9 * (fact.block.start < line <= fact.block.end)
        for fact in current
    }
    named = terms & content_terms(" ".join([doc.title, *doc.tags]))
    matching = [fact for fact in current if scores[fact.line] or named] or current[:1]
    return sorted(matching, key=lambda fact: -scores[fact.line])[:_FACTS_EACH]


def _recent(broker: Broker, view: View) -> Iterator[_Pick]:
    since = str(view.today - timedelta(_RECENT_DAYS))
    events = timeline(broker, 60, until=str(view.today))
    told = [(e.path, e.line) for e in events if e.kind in ("fact", "note") and e.date >= since]
    for path, line in [(path, line) for path, line in told if path and _is_live(view, path)][
        :_RECENT
    ]:
        for doc in view.documents([path]):
            yield from (
                _Pick(1, doc, f) for f in doc.facts if f.line == line and f.state != "superseded"
            )


def _neighbours(view: View, paths: list[str], terms: set[str]) -> Iterator[_Pick]:
    near = dict.fromkeys(edge.far for edge in walk(view, dict.fromkeys(paths)))
    for doc in view.documents(
        [p for p in near if p not in paths and _is_live(view, p)][:_NEIGHBOURS]
    ):
        yield from (_Pick(2, doc, fact) for fact in _best(doc, terms)[:1])


def _line(view: View, pick: _Pick, cites: bool) -> str:
    _, doc, fact = pick
    others = [other for other in doc.facts[:200] if other != fact and other.state != "superseded"]
    clash = next(
        (o for o in others if relation(fact.text, o.text, doc.title) == "contradicts"), None
    )
    marks = ["doubted" if fact.state == "doubted" else "", view.layout.facts.caveat(doc, fact)]
    marks.append(f"conflicts with line {clash.line}" if clash else "")
    text = f"{doc.title}: {fact.text}"
    for secret in secret_values(doc.text):
        text = text.replace(secret, "[secret]")
    text = one_line(text)
    text = text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
    text += "".join(f" ({mark})" for mark in marks if mark)
    citation = " · ".join(filter(None, [f"{doc.path}:{fact.line}", fact.date, fact.source]))
    return f"- {text} [{citation}]" if cites else f"- {text}"


def _text(chosen: list[tuple[_Pick, str]]) -> str:
    order = {path: i for i, path in enumerate(dict.fromkeys(pick.doc.path for pick, _ in chosen))}
    parts = []
    for number, heading in enumerate(_HEADINGS):
        own = [
            (order[pick.doc.path], i, line)
            for i, (pick, line) in enumerate(chosen)
            if pick.heading == number
        ]
        parts += ["\n".join([f"## {heading}", *(line for *_, line in sorted(own))])] if own else []
    return "\n\n".join(parts)
