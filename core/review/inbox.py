"""Each inbox item as a Finding, with what is most likely to be done with it first."""

import os
from collections.abc import Iterator
from pathlib import Path

from memtend.core.actions import inbox
from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Finding
from memtend.core.language.claims import relation
from memtend.core.layouts.parts.inbox import Item, item_of
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.review import inbox_actions
from memtend.core.review.diary import diary_findings
from memtend.core.review.diary_keepers import KeeperFinder
from memtend.core.review.diary_notes import has_diary, open_facts, unsorted_notes
from memtend.core.review.inbox_targets import Target, TargetFinder, unknown_name, without_hints
from memtend.core.text.carrying import is_turned
from memtend.core.text.dates import day_in_name
from memtend.core.text.facts import Fact
from memtend.core.text.ref import Ref, locate, ref_to
from memtend.core.text.statements import statement_of
from memtend.core.truth.conflicts import Side, verdict
from memtend.core.view import View


def inbox_findings(context: CheckContext) -> Iterator[Finding]:
    if has_diary(context.view):
        return diary_findings(context)
    return (_finding(context, item, targets) for item, targets in with_targets(context))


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


def _finding(context: CheckContext, item: Item, targets: list[Target]) -> Finding:
    view, fact = context.view, item.fact
    choices = [_target_choice(str(key), item, target) for key, target in enumerate(targets, 1)]
    title = unknown_name(view, without_hints(fact.text))
    choices += _manual_choices(item, title)
    found = Finding("inbox", (item.ref,), fact.text, choices=tuple(choices))
    target_path = targets[0].path if targets and targets[0].convincing else ""
    if file := inbox.require_inbox(view).external_file(view, fact.text):
        return _put_choice_first(found, _other_store_choice(context, item, file, target_path))
    if target_path:
        return _compare_with_target(view, found, item, target_path)
    if title:
        return _suggest_key(found, "c", f"no entry is about {title}")
    return _suggest_key(found, "f", "no entry is a clear match")


def _target_choice(key: str, item: Item, target: Target) -> Choice:
    return Choice(
        key,
        f"into {target.path}",
        lambda v, a: inbox.sort(v, item, target.path),
        why=target.why,
    )


def _manual_choices(item: Item, title: str) -> list[Choice]:
    text = item.fact.text
    return [
        Choice("f", "file it", lambda v, a: inbox.sort(v, item, a.text), "entry", initial=text),
        Choice(
            "c",
            "new entry",
            lambda v, a: inbox.sort_into_new(v, item, NewEntry(a.text, a.folder), a.qualifier),
            "new entry",
            initial=title,
        ),
        Choice(
            "e",
            "edit",
            lambda v, a: inbox.reword(v, item, a.text),
            "text",
            initial=text,
            settles=False,
        ),
        Choice("x", "drop", lambda v, a: inbox.drop(v, item)),
    ]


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


def _compare_with_target(view: View, found: Finding, item: Item, target_path: str) -> Finding:
    """Add to the finding the target's fact that the item repeats or contradicts, if any."""
    text, title = without_hints(item.fact.text), view.cards[target_path].title
    doc = view.optional_document(target_path)
    if doc is None:
        return found
    related = []
    for fact in doc.facts:
        if fact.state == "superseded":
            continue
        how = relation(text, without_hints(fact.text), title)
        if how and is_turned(doc, statement_of(doc, fact)) == _is_item_turned(view, item):
            related.append((how, fact))
    if not related:
        return found
    how, old = max(related, key=lambda pair: (pair[0] == "same", pair[1].date or ""))
    note = "says the same" if how == "same" else "says otherwise"
    old_ref = ref_to(doc, old)
    found = found._replace(refs=(item.ref, old_ref._replace(note=note)))
    if how == "same":
        # Dropping takes the item's details too, and the target may lack those.
        has_details = inbox.require_inbox(view).has_details(view, item)
        return found if has_details else _suggest_key(found, "x", f"{target_path} already says so")
    supersede = Choice(
        "s", "supersede", lambda v, a: inbox.sort_over(v, item, target_path, old_ref)
    )
    new, known = _side(item.ref, item.fact), _side(old_ref, old)
    winner, why = verdict(new, known) if new.date >= known.date else (None, "")
    if winner is not new:
        return found._replace(choices=(*found.choices, supersede), suggests=False)
    return _put_choice_first(found, supersede._replace(why=why))


def _is_item_turned(view: View, item: Item) -> bool:
    doc = view.document(item.path)
    statement = locate(doc, item.ref)
    return statement is not None and is_turned(doc, statement)


def _side(ref: Ref, fact: Fact) -> Side:
    return Side(ref, fact, fact.date or day_in_name(ref.path), fact.source or "")


def _suggest_key(found: Finding, key: str, why: str) -> Finding:
    return _put_choice_first(
        found, next(c for c in found.choices if c.key == key)._replace(why=why)
    )


def _put_choice_first(found: Finding, first: Choice) -> Finding:
    return found._replace(choices=(first, *(c for c in found.choices if c.key != first.key)))
