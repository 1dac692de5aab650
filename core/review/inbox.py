"""Each inbox item as a Finding. It has a home in view, and `enter` writes nowhere else."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from memtend.core.actions import inbox
from memtend.core.audit.accepting import accept, home_of, item_at, reworded, whole_sentences
from memtend.core.audit.deciding import not_rejected
from memtend.core.audit.waiting import places_of
from memtend.core.check import CheckContext
from memtend.core.errors import MemtendError
from memtend.core.finding import Answer, Choice, Finding, Pick, acting, reasons
from memtend.core.language.claims import relation
from memtend.core.layouts.parts.inbox import Item, item_of
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.plan import Plan
from memtend.core.review import inbox_actions
from memtend.core.review.diary import diary_findings
from memtend.core.review.diary_keepers import KeeperFinder
from memtend.core.review.diary_notes import has_diary, open_facts, unsorted_notes
from memtend.core.review.inbox_targets import Target, TargetFinder, unknown_name, without_hints
from memtend.core.review.replacing import REPLACES, fact_picks, likeliest_facts
from memtend.core.storage.proposals import Proposal
from memtend.core.text.carrying import is_turned
from memtend.core.text.dates import day_in_name
from memtend.core.text.document import Document
from memtend.core.text.facts import SOURCES, Fact
from memtend.core.text.names import folder_of
from memtend.core.text.ref import Ref, locate, ref_to
from memtend.core.text.statements import statement_of
from memtend.core.truth.conflicts import Side, verdict
from memtend.core.view import View

_NAMESAKES = "Several entries have that name. Choose one by its number."
_SOURCES = dict(zip(SOURCES, ("You said so", "The agent saw it", "It is a guess"), strict=True))


def inbox_findings(context: CheckContext) -> Iterator[Finding]:
    if has_diary(context.view):
        return diary_findings(context)
    filings = _filings(context)
    return (
        _as_proposed(context.view, item, targets, filings[item.path, item.fact.line])
        if (item.path, item.fact.line) in filings
        else _first_look(context, item, targets)
        for item, targets in with_targets(context)
    )


def _filings(context: CheckContext) -> dict[tuple[str, int], Proposal]:
    """The agent's latest answer for each item, by the item's path and line."""
    view, found = context.view, {}
    with suppress(MemtendError):  # The review's own check of proposals gives the reason.
        for proposal in not_rejected(view, context.proposals(), context.muted):
            if proposal.verdict == "file" and (item := item_at(view, places_of(view, proposal)[0])):
                found[item.path, item.fact.line] = proposal
    return found


def _as_proposed(view: View, item: Item, targets: list[Target], proposal: Proposal) -> Finding:
    """The question with the agent's answer chosen. The other keys do what they always do."""
    home = home_of(view, proposal.into, proposal.title) if proposal.into else None
    if home:
        targets = [Target(home, "", True), *(one for one in targets if one.path != home)][:3]
    found = _with_home(item, targets, home or "", view)
    label = f"keep it in {view.cards[home].title if home else f'a new entry, {proposal.into}'}"
    if not proposal.into:
        label = "drop it"
    said = [f"{proposal.by or 'Your agent'} proposes to {label}. {proposal.why}".strip()]
    if proposal.text not in ("", item.fact.text):
        said.append(f"As: {proposal.text}")
    said += [f"In place of: {whole_sentences(ref).words}" for ref in places_of(view, proposal)[1:]]

    def accept_reworded(now: View, answer: Answer) -> Plan:
        return accept(now, reworded(proposal, answer.text))

    drops_more = not proposal.into and inbox.require_inbox(view).has_details(view, item)
    first = Choice("a", "as proposed", acting(accept, proposal), safe=not drops_more)
    choices = [first, *found.choices]
    if proposal.into:
        edit = Choice("e", "edit", accept_reworded, "text", initial=proposal.text or item.fact.text)
        choices = [edit if choice.key == "e" else choice for choice in choices]
    return found._replace(choices=tuple(choices), reasons=reasons(*said), suggests=True)


def with_targets(context: CheckContext) -> Iterator[tuple[Item, list[Target]]]:
    """Each waiting item, with up to three targets that there is a reason for."""
    view, targets = context.view, TargetFinder(context)
    if has_diary(view):
        yield from _diary_lines(context, targets)
    else:
        yield from ((item, targets.likeliest(item.path, item.fact)) for item in inbox.items(view))


def _diary_lines(
    context: CheckContext, targets: TargetFinder
) -> Iterator[tuple[Item, list[Target]]]:
    """Each line of the unsorted notes. The always-loaded file is a target only for a keeper."""
    view, finder = context.view, KeeperFinder(context.view)
    for doc in view.documents(unsorted_notes(view, context.last_review, context.muted)):
        facts = open_facts(view, doc, context.muted)
        kinds = {keeper.fact.line: keeper.kind.name for keeper in finder.find(doc, facts)}
        for fact in facts:
            found = [one for one in targets.likeliest(doc.path, fact) if one.path != finder.target]
            if fact.line in kinds:
                found = [Target(finder.target, f"it is {kinds[fact.line]}", True), *found[:2]]
            yield item_of(doc, fact), found


def _first_look(context: CheckContext, item: Item, targets: list[Target]) -> Finding:
    view, text = context.view, item.fact.text
    sure = targets[0].path if targets and targets[0].convincing else ""
    found = _with_home(item, targets, targets[0].path if targets else "", view)
    if file := inbox.require_inbox(view).external_file(view, text):
        return _put_choice_first(found, _other_store_choice(context, item, file, sure))
    if targets and targets[0].has_namesake:
        return found._replace(suggests=False, reasons=reasons(_NAMESAKES))
    if not sure and (title := unknown_name(view, without_hints(text))):
        return _suggest_key(found, "c", f"no entry is about {title}")
    if not targets or (targets[0].is_weak and found.choices[0].key in "yv"):
        return _suggest_key(found, "f", "no entry is a clear match")
    return found


def _with_home(item: Item, targets: list[Target], home: str, view: View) -> Finding:
    """The question, with the facts of `home` in view."""
    doc = view.optional_document(home) if home else None
    why = next((target.why for target in targets if target.path == home), "")
    choices = [
        *(_filing_choices(item, doc, why) if doc else ()),
        *_home_choices(view, item, targets),
        *_item_choices(view, item),
    ]
    found = Finding("inbox", (item.ref,), item.fact.text, choices=tuple(choices), home=home)
    found = _compare_with_home(view, found, item, doc) if doc else found
    lacks_source = view.layout.facts.always_dated and not item.fact.source
    if lacks_source and found.choices[0].key in "ys" and found.suggests:
        return _suggest_key(found, "v", "every fact here has one")
    return found


def _filing_choices(item: Item, doc: Document, why: str) -> Iterator[Choice]:
    home = doc.path

    def picks(view: View) -> list[Pick]:
        now = view.document(home)
        return fact_picks(now, likeliest_facts(now, item.fact.text))

    yield Choice("y", f"keep it in {doc.title}", lambda v, a: inbox.sort(v, item, home), why=why)
    yield Choice(
        "s", REPLACES, lambda v, a: inbox.sort_over(v, item, home, a.refs[0]), "pick", picks=picks
    )


def _home_choices(view: View, item: Item, targets: list[Target]) -> Iterator[Choice]:
    def look_at(home: str, now: View, answer: Answer) -> Finding:
        return _with_home(item, targets, home or answer.text, now)

    titles = [view.cards[target.path].title for target in targets if view.card(target.path)]
    for key, target in enumerate(targets, 1):
        if card := view.card(target.path):
            name = card.title if titles.count(card.title) == 1 else card.path
            yield Choice(str(key), name, shows=partial(look_at, target.path), initial=target.path)
    text = without_hints(item.fact.text)
    yield Choice("f", "another entry", asks="entry", shows=partial(look_at, ""), initial=text)
    title = unknown_name(view, text)
    folder = inbox_actions.folder_of_names(view) if title else ""
    yield Choice(
        "c",
        "new entry",
        lambda v, a: inbox.sort_into_new(v, item, NewEntry(a.text, a.folder), a.qualifier),
        "new entry",
        initial=title,
        folder=folder or (folder_of(targets[0].path) if targets else ""),
    )


def _item_choices(view: View, item: Item) -> Iterator[Choice]:
    text = item.fact.text
    mending = partial(Choice, asks="text", initial=text, settles=False)
    yield mending("e", "edit", lambda v, a: inbox.reword(v, item, a.text))
    yield mending(
        "S",
        "split it",
        lambda v, a: inbox.split(v, item, a.text),
        initial=inbox.with_split_mark(text),
        hint=f"Put {inbox.SPLIT_MARK} between its parts.",
    )
    if item.ref.is_statement and view.layout.facts.always_dated:
        picks = [Pick(source, why, Answer(source)) for source, why in _SOURCES.items()]
        yield mending(
            "v",
            "set its source",
            lambda v, a: inbox.set_source(v, item, a.text),
            asks="pick",
            picks=lambda view: picks,
        )
    yield Choice("x", "drop", lambda v, a: inbox.drop(v, item))


def _other_store_choice(context: CheckContext, item: Item, file: Path, target_path: str) -> Choice:
    folder = file.parent
    if context.dirs and folder.is_relative_to(context.dirs.home):
        folder_label = f"{context.dirs.abbreviate(folder)}/"
    else:
        folder_label = f"{Path(os.path.relpath(folder, context.view.root)).as_posix()}/"
    return Choice(
        "t",
        f"into {folder_label}",
        lambda v, a: inbox_actions.sort_outside(v, item, file, folder_label, target_path),
        "consent",
        why=f"the {folder.name} skill keeps such facts; a pointer stays here",
    )


def _compare_with_home(view: View, found: Finding, item: Item, doc: Document) -> Finding:
    """Suggest another key, if the home has the item's very words, with its value or another."""
    text = without_hints(item.fact.text)
    old = next(iter(likeliest_facts(doc, text)), None)
    how = relation(text, without_hints(old.text), doc.title) if old else None
    if not (old and how) or is_turned(doc, statement_of(doc, old)) != _is_item_turned(view, item):
        return found
    if how == "same":
        # Dropping takes the item's details too, and the home may lack those.
        has_details = inbox.require_inbox(view).has_details(view, item)
        return found if has_details else _suggest_key(found, "x", f"{doc.title} already says so")
    new, known = _side(item.ref, item.fact), _side(ref_to(doc, old), old)
    winner, why = verdict(new, known) if new.date >= known.date else (None, "")
    return _suggest_key(found, "s", why) if winner is new else found._replace(suggests=False)


def _is_item_turned(view: View, item: Item) -> bool:
    doc = view.document(item.path)
    statement = locate(doc, item.ref)
    return statement is not None and is_turned(doc, statement)


def _side(ref: Ref, fact: Fact) -> Side:
    return Side(ref, fact, fact.date or day_in_name(ref.path), fact.source or "")


def _suggest_key(found: Finding, key: str, why: str) -> Finding:
    choice = next(choice for choice in found.choices if choice.key == key)
    return _put_choice_first(found, choice._replace(why=why))


def _put_choice_first(found: Finding, first: Choice) -> Finding:
    others = (choice for choice in found.choices if choice.key != first.key)
    return found._replace(choices=(first, *others), suggests=True)
