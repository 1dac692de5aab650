"""Each inbox item as a Finding, with what is most likely to be done with it first."""

import os
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from memtend.core.actions import inbox
from memtend.core.check import CheckContext
from memtend.core.finding import Choice, Evidence, Finding, no_change
from memtend.core.language.claims import relation
from memtend.core.layouts.base import NewEntry
from memtend.core.review import inbox_actions
from memtend.core.review.inbox_targets import Target, TargetFinder, unknown_name, without_hints
from memtend.core.text.facts import Fact
from memtend.core.text.names import folder_of
from memtend.core.truth.comparable import day_of
from memtend.core.truth.conflicts import Side, verdict
from memtend.core.view import View

_FIRST_REVIEW_DAYS = 7


def inbox_findings(context: CheckContext) -> Iterator[Finding]:
    return (_finding(context, item, targets) for item, targets in with_targets(context))


def with_targets(context: CheckContext) -> Iterator[tuple[inbox.Item, list[Target]]]:
    """Each waiting item, with its three likeliest homes."""
    view, targets = context.view, TargetFinder(context)
    for path, fact in _waiting(context):
        found = targets.likeliest(path, fact)
        if _is_daily_note(view, path) and (curated := view.layout.always_loaded(view)):
            others = [
                target_path._replace(convincing=False)
                for target_path in found
                if target_path.path != curated
            ]
            found = [Target(curated, "the agent loads it at every start", True), *others[:2]]
        yield (path, fact), found


def _is_daily_note(view: View, path: str) -> bool:
    """An entry in its own right, which is in the inbox only until it has been reviewed."""
    in_inbox = folder_of(path) == view.layout.inbox and not view.layout.inbox_type
    return in_inbox and bool(day_of(path)) and view.cards[path].role == "entry"


def _waiting(context: CheckContext) -> Iterator[inbox.Item]:
    view = context.view
    since = context.last_review or str(view.today - timedelta(_FIRST_REVIEW_DAYS - 1))
    notes = sorted(p for p in view.cards if _is_daily_note(view, p) and day_of(p) >= since)
    for doc in view.documents(notes):
        top = (f for f in doc.facts if not f.block.level and f.state != "superseded")
        yield from ((doc.path, fact) for fact in top)
    yield from (item for item in inbox.items(view) if not _is_daily_note(view, item[0]))


def _finding(context: CheckContext, item: inbox.Item, targets: list[Target]) -> Finding:
    view, (path, fact) = context.view, item
    choices = [_into(str(key), item, target_path) for key, target_path in enumerate(targets, 1)]
    title = unknown_name(view, without_hints(fact.text))
    choices += _by_hand(item, title)
    if _is_daily_note(view, path):
        choices.append(no_change("l", "leave it in the note"))
    found = Finding(
        "inbox",
        "info",
        path,
        fact.line,
        fact.text,
        tuple(choices),
        evidence=(Evidence(path, fact),),
    )
    target_path = targets[0].path if targets and targets[0].convincing else ""
    if file := view.layout.external_file(fact.text):
        return _led_by(found, _outside(context, item, file, target_path))
    if target_path:
        return _compared(view, found, item, target_path)
    if title:
        return _suggesting(found, "c", f"no entry is about {title}")
    return _suggesting(found, "f", "no entry is clearly its home")


def _into(key: str, item: inbox.Item, target_path: Target) -> Choice:
    return Choice(
        key,
        f"into {target_path.path}",
        lambda v, a: inbox.sort(v, item, target_path.path),
        why=target_path.why,
    )


def _by_hand(item: inbox.Item, title: str) -> list[Choice]:
    text = item[1].text
    return [
        Choice("f", "file it", lambda v, a: inbox.sort(v, item, a.text), "entry", text),
        Choice(
            "c",
            "new entry",
            lambda v, a: inbox.sort_into_new(v, item, NewEntry(a.text, a.folder), a.qualifier),
            "new entry",
            title,
        ),
        Choice(
            "e", "edit", lambda v, a: inbox.reword(v, item, a.text), "text", text, settles=False
        ),
        Choice("d", "drop", lambda v, a: inbox.drop(v, item)),
    ]


def _outside(context: CheckContext, item: inbox.Item, file: Path, target_path: str) -> Choice:
    folder = file.parent
    shown = (
        f"~/{folder.relative_to(context.user).as_posix()}/"
        if folder.is_relative_to(context.user)
        else f"{Path(os.path.relpath(folder, context.view.root)).as_posix()}/"
    )
    return Choice(
        "o",
        f"into {shown}",
        lambda v, a: inbox_actions.sort_outside(v, item, file, shown, target_path),
        "consent",
        why=f"the {folder.name} skill keeps such facts; a pointer stays here",
    )


def _compared(view: View, found: Finding, item: inbox.Item, target_path: str) -> Finding:
    """The finding, beside the fact of its home that the item repeats or contradicts."""
    text, title = without_hints(item[1].text), view.cards[target_path].title
    facts = (
        f for doc in view.documents([target_path]) for f in doc.facts if f.state != "superseded"
    )
    related = [(how, f) for f in facts if (how := relation(text, without_hints(f.text), title))]
    if not related:
        return found
    how, old = max(related, key=lambda pair: (pair[0] == "same", pair[1].date or ""))
    note = "says the same" if how == "same" else "says otherwise"
    found = found._replace(evidence=(*found.evidence, Evidence(target_path, old, note)))
    if how == "same":
        # Dropping takes the item's details too, and the home may lack those.
        whole = view.layout.inbox_type or _has_details(view, item)
        return found if whole else _suggesting(found, "d", f"{target_path} already says so")
    over = Choice("s", "supersede", lambda v, a: inbox_actions.sort_over(v, item, target_path, old))
    new, known = _side(*item), _side(target_path, old)
    winner, why = verdict(new, known) if new.date >= known.date else (None, "")
    if winner is not new:
        return found._replace(choices=(*found.choices, over), suggests=False)
    return _led_by(found, over._replace(why=why))


def _has_details(view: View, item: inbox.Item) -> bool:
    later = (f for f in view.document(item[0]).facts if f.line > item[1].line)
    return next(later, item[1]).block.level > item[1].block.level


def _side(path: str, fact: Fact) -> Side:
    return Side(path, fact, fact.date or day_of(path), fact.source or "", advisory=False)


def _suggesting(found: Finding, key: str, why: str) -> Finding:
    return _led_by(found, next(c for c in found.choices if c.key == key)._replace(why=why))


def _led_by(found: Finding, first: Choice) -> Finding:
    return found._replace(choices=(first, *(c for c in found.choices if c.key != first.key)))
