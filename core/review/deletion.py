"""The deletion review: for each candidate, the question that decides its fate."""

from collections.abc import Iterable, Iterator
from datetime import timedelta

from memtend.core.actions import entries, facts
from memtend.core.check import CheckContext
from memtend.core.checks.privacy import privacy_findings
from memtend.core.finding import Choice, Finding, acting, no_change
from memtend.core.language.analyzer import stem, tokens
from memtend.core.layouts.shared.tombstones import is_record
from memtend.core.review.stale import correct_choice, stale_findings
from memtend.core.search.passages import SearchPassage, passages, source_of
from memtend.core.search.query import Query, parse
from memtend.core.text.document import Document
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.facts import Fact
from memtend.core.text.ref import entry_ref, ref_to
from memtend.core.truth.suspects import suspect_findings
from memtend.core.view import View

_LONG_STALE, _UNCONFIRMED = timedelta(730), timedelta(90)


def chosen_findings(
    view: View, places: Iterable[tuple[str, int | None]], why: str
) -> Iterator[Finding]:
    """Make a finding for each chosen entry, or for the fact on the given line of it."""
    for path, line in places:
        doc = view.optional_document(path)
        if doc is None:
            continue
        if here := [f for f in doc.facts if line and f.block.start < line <= f.block.end]:
            yield _fact_finding(view, path, here[-1], why)
        elif not view.layout.is_index(path):
            fields = (name for name, _, start, end in doc.fields if line and start < line <= end)
            field = next(fields, "")
            yield _entry_finding(view, path, f"{why}, in its field “{field}”" if field else why)


def matching_places(
    view: View, hits: Iterable[tuple[str, int | None]], query: str
) -> Iterator[tuple[str, int | None]]:
    """Widen a search's hits, one for each file, to every statement that matches as well."""
    parsed = parse(query, typing=True)
    for path, line in hits:
        if (doc := view.optional_document(path)) is None:
            continue
        held = [(one, _words_held(parsed, doc, one)) for one in passages(doc) if one.fact]
        most = max((count for _, count in held), default=0)
        matching = [one for one, count in held if count and count == most]
        # The hit may be on the title, or rest on a synonym or a mended spelling.
        if not any(line and one.start < line <= one.end for one in matching):
            yield path, line
        yield from ((path, one.start + 1) for one in matching)


def _words_held(query: Query, doc: Document, passage: SearchPassage) -> int:
    """How many of the query's words a passage has; none if it fails a phrase or a `source:`."""
    if query.sources and source_of(doc, passage) not in query.sources:
        return 0
    if not query.words:
        return bool(query.sources)
    in_order = f" {' '.join(tokens(passage.text, query=True))} "
    if any(f" {phrase} " not in in_order for phrase in query.phrases):
        return 0
    words = tokens(passage.text)
    stems = set(map(stem, words))
    return sum(
        stem(word.text) in stems or (word.prefix and any(w.startswith(word.text) for w in words))
        for word in query.words
    )


def candidate_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    yield from (found for found in privacy_findings(context) if found.choices)
    cards = [card for card in sorted(view.cards.values()) if not is_record(view, card.path)]
    for card in cards:
        if card.role == "pointer" and not view.backlinks(card.path):
            yield _entry_finding(
                view, card.path, "left behind by a merge, and nothing links to it", idle=True
            )
    seen: set[tuple[str, int | None]] = set()
    for suspect in suspect_findings(context):
        if suspect.path and not context.is_muted(suspect.key):
            seen.add((suspect.path, suspect.line))
            yield suspect._replace(choices=(*suspect.choices, _purge_choice("")), suggests=False)
    for doc in view.documents(card.path for card in cards if card.role == "entry" and card.digest):
        if not (doc.facts or doc.front.fields or view.backlinks(doc.path)):
            yield _entry_finding(view, doc.path, "an empty entry", idle=True)
        if view.layout.is_archived(doc.path):
            continue
        for fact in doc.facts:
            if why := _reason_to_ask(view, fact):
                seen.add((doc.path, fact.line))
                yield _fact_finding(view, doc.path, fact, why)
    for stale in stale_findings(context):
        old = find_fact(view.document(stale.path), stale.refs[0])
        when = old.notes.get("rechecked") or old.date
        if (stale.path, old.line) not in seen and when and when < str(view.today - _LONG_STALE):
            yield _fact_finding(view, stale.path, old, f"not checked since {when}")


def _reason_to_ask(view: View, fact: Fact) -> str:
    if fact.state == "doubted":
        return "doubted"
    old = fact.date and fact.date < str(view.today - _UNCONFIRMED)
    unconfirmed = (
        fact.state == "current" and fact.source == "inferred" and "rechecked" not in fact.notes
    )
    return "the agent guessed it, and nobody has confirmed it" if old and unconfirmed else ""


def _fact_finding(view: View, path: str, fact: Fact, why: str) -> Finding:
    doc = view.document(path)
    ref = ref_to(doc, fact)._replace(note=why)
    choices = [no_change("y", "yes: keep it")]
    if fact.state != "superseded":
        confirm = acting(facts.confirm, path, ref)
        choices.append(Choice("c", "yes, and I have checked it today", confirm))
        choices.append(correct_choice("yes, but it has changed: correct it", ref))
    choices += [Choice("x", "no: remove it", acting(facts.retract, path, ref)), _purge_choice("")]
    message = f"{doc.title}: {fact.text}"
    return Finding("deletion", (ref,), message, choices=tuple(choices), suggests=False)


def _entry_finding(view: View, path: str, why: str, *, idle: bool = False) -> Finding:
    """Ask whether to delete an entry. An `idle` one says nothing, so deleting is suggested."""
    title, refs = view.document(path).title, (entry_ref(path, why),)
    delete = acting(entries.delete, path)
    if idle:
        idle_choices = (Choice("x", "remove it", delete), no_change("y", "keep it"))
        return Finding("unneeded", refs, title, choices=idle_choices)
    choices = [no_change("y", "yes: keep it")]
    if not view.layout.is_archived(path):
        choices.append(
            Choice("a", "yes, but it is over: archive it", acting(entries.archive, path))
        )
    choices += [Choice("x", "no: remove it", delete), _purge_choice(title)]
    return Finding("deletion", refs, title, choices=tuple(choices), suggests=False)


def _purge_choice(name: str) -> Choice:
    return Choice("p", "it must be forgotten: purge it", opens="purge", initial=name)
