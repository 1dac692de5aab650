"""A cited block for a prompt: the best matches, recent records, and their neighbours."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import zip_longest
from typing import NamedTuple

from memtend.core.broker import Broker
from memtend.core.errors import show_line_breaks
from memtend.core.language.claims import relation
from memtend.core.language.likeness import Terms, terms_of
from memtend.core.recall.link_graph import walk
from memtend.core.recall.timeline import timeline
from memtend.core.text.carrying import context_key, in_words
from memtend.core.text.document import Document
from memtend.core.text.excerpts import shortened
from memtend.core.text.facts import Fact
from memtend.core.text.statements import statement_of
from memtend.core.view import View

BUDGET = 4000
_MATCHES, _FACTS_EACH, _RECENT, _RECENT_DAYS, _NEIGHBOURS, _LONGEST = 10, 4, 5, 14, 15, 500
_MOST_COMPARED = 200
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
    view, terms = broker.view, terms_of(query)
    lines = {hit.path: hit.line for hit in hits if not hit.historical and _is_live(view, hit.path)}
    docs = list(view.documents(list(lines)[:_MATCHES]))
    ranked = [
        [_Pick(0, doc, fact) for fact in _best_facts(doc, terms, lines[doc.path])] for doc in docs
    ]
    firsts, *further = [list(filter(None, rank)) for rank in zip_longest(*ranked)] or [[]]
    if not firsts:
        return Context("", [])
    recent = list(_recent_picks(broker, view))
    near = list(_neighbour_picks(view, [pick.doc.path for pick in (*firsts, *recent)], terms))
    # One fact of each match first, so that a small budget is not spent on a single entry.
    wanted = list(firsts)
    if further:
        wanted += further[0]
    wanted += recent
    for picks in further[1:]:
        wanted += picks
    wanted += near
    cites = view.layout.settings(view).recall_citations
    chosen: dict[tuple[str, int], tuple[_Pick, str]] = {}
    for pick in wanted:
        key, line = (pick.doc.path, pick.fact.line), _format_line(view, pick, cites)
        if key not in chosen and len(_format_block([*chosen.values(), (pick, line)])) <= budget:
            chosen[key] = pick, line
    return Context(_format_block(list(chosen.values())), list(chosen))


def _is_live(view: View, path: str) -> bool:
    card = view.card(path)
    holds_facts = card and (
        card.role in ("entry", "inbox") or path in view.layout.always_loaded(view)
    )
    return bool(holds_facts) and not view.layout.is_archived(path)


def _best_facts(doc: Document, terms: Terms, line: int = 0) -> list[Fact]:
    """The facts that speak of the query; or the first ones, where the entry as a whole matched."""
    statements = (one for one in doc.statements if not (one.is_past or one.leads_list))
    current = [one.fact for one in statements if one.fact]
    scores = {}
    for fact in current:
        scores[fact.line] = len(terms_of(in_words(doc, statement_of(doc, fact))) & terms)
        if fact.block.start < line <= fact.block.end:  # The search matched this fact.
            scores[fact.line] += 9
    named = terms & terms_of(" ".join([doc.title, *doc.tags]))
    matching = [fact for fact in current if scores[fact.line] or named] or current[:1]
    return sorted(matching, key=lambda fact: -scores[fact.line])[:_FACTS_EACH]


def _recent_picks(broker: Broker, view: View) -> Iterator[_Pick]:
    since = str(view.today - timedelta(_RECENT_DAYS))
    events = timeline(broker, 60, until=str(view.today))
    dated = [e for e in events if e.kind in ("fact", "note") and e.date >= since]
    live = [event for event in dated if event.path and _is_live(view, event.path)]
    for event in live[:_RECENT]:
        doc = view.optional_document(event.path)
        if doc is None:
            continue
        for fact in doc.facts:
            if fact.line == event.line and fact.state != "superseded":
                yield _Pick(1, doc, fact)


def _neighbour_picks(view: View, paths: list[str], terms: Terms) -> Iterator[_Pick]:
    near = dict.fromkeys(edge.far for edge in walk(view, dict.fromkeys(paths)))
    live = [path for path in near if path not in paths and _is_live(view, path)]
    for doc in view.documents(live[:_NEIGHBOURS]):
        yield from (_Pick(2, doc, fact) for fact in _best_facts(doc, terms)[:1])


def _format_line(view: View, pick: _Pick, cites: bool) -> str:
    _, doc, fact = pick
    clash = _conflicting_fact(doc, fact)
    marks = ["doubted" if fact.state == "doubted" else "", view.layout.facts.caveat(doc, fact)]
    marks.append(f"conflicts with line {clash.line}" if clash else "")
    text = f"{doc.title}: {in_words(doc, statement_of(doc, fact))}"
    for secret in doc.secrets:
        text = text.replace(secret, "[secret]")
    text = shortened(text, _LONGEST)
    text += "".join(f" ({mark})" for mark in marks if mark)
    citation = " · ".join(filter(None, [f"{doc.path}:{fact.line}", fact.date, fact.source]))
    return show_line_breaks(f"- {text} [{citation}]" if cites else f"- {text}")


def _conflicting_fact(doc: Document, fact: Fact) -> Fact | None:
    own = context_key(doc, statement_of(doc, fact))
    for other in doc.facts[:_MOST_COMPARED]:
        if other == fact or other.state == "superseded":
            continue
        is_rival = relation(fact.text, other.text, doc.title) == "contradicts"
        if is_rival and context_key(doc, statement_of(doc, other)) == own:
            return other
    return None


def _format_block(chosen: list[tuple[_Pick, str]]) -> str:
    order = {path: i for i, path in enumerate(dict.fromkeys(pick.doc.path for pick, _ in chosen))}
    parts = []
    for number, heading in enumerate(_HEADINGS):
        own = [
            (order[pick.doc.path], i, line)
            for i, (pick, line) in enumerate(chosen)
            if pick.heading == number
        ]
        if own:
            parts.append("\n".join([f"## {heading}", *(line for *_, line in sorted(own))]))
    return "\n\n".join(parts)
