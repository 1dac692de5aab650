"""Each inbox item as a Finding, with what is most likely to be done with it first."""

import os
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from memtend.core.actions import inbox
from memtend.core.check import Desk
from memtend.core.finding import Choice, Evidence, Finding, leave
from memtend.core.language.claims import relation
from memtend.core.layouts.base import NewEntry
from memtend.core.review import inbox_actions
from memtend.core.review.inbox_targets import Home, Homes, unknown_name, without_hints
from memtend.core.text.facts import Fact
from memtend.core.text.names import folder_of
from memtend.core.truth.comparable import day_of
from memtend.core.truth.conflicts import Side, verdict
from memtend.core.view import View

_FIRST_REVIEW_DAYS = 7


def inbox_findings(desk: Desk) -> Iterator[Finding]:
    return (_finding(desk, item, homes) for item, homes in with_homes(desk))


def with_homes(desk: Desk) -> Iterator[tuple[inbox.Item, list[Home]]]:
    """Each waiting item, with its three likeliest homes."""
    view, homes = desk.view, Homes(desk)
    for path, fact in _waiting(desk):
        found = homes.likeliest(path, fact)
        if _is_daily_note(view, path) and (curated := view.layout.always_loaded(view)):
            others = [home._replace(convincing=False) for home in found if home.path != curated]
            found = [Home(curated, "the agent loads it at every start", True), *others[:2]]
        yield (path, fact), found


def _is_daily_note(view: View, path: str) -> bool:
    """An entry in its own right, which is in the inbox only until it has been reviewed."""
    in_inbox = folder_of(path) == view.layout.inbox and not view.layout.inbox_type
    return in_inbox and bool(day_of(path)) and view.cards[path].role == "entry"


def _waiting(desk: Desk) -> Iterator[inbox.Item]:
    view = desk.view
    since = desk.last_review or str(view.today - timedelta(_FIRST_REVIEW_DAYS - 1))
    notes = sorted(p for p in view.cards if _is_daily_note(view, p) and day_of(p) >= since)
    for doc in view.documents(notes):
        top = (f for f in doc.facts if not f.block.level and f.state != "superseded")
        yield from ((doc.path, fact) for fact in top)
    yield from (item for item in inbox.items(view) if not _is_daily_note(view, item[0]))


def _finding(desk: Desk, item: inbox.Item, homes: list[Home]) -> Finding:
    view, (path, fact) = desk.view, item
    choices = [_into(str(key), item, home) for key, home in enumerate(homes, 1)]
    title = unknown_name(view, without_hints(fact.text))
    choices += _by_hand(item, title)
    if _is_daily_note(view, path):
        choices.append(leave("l", "leave it in the note"))
    found = Finding(
        "inbox",
        "info",
        path,
        fact.line,
        fact.text,
        tuple(choices),
        evidence=(Evidence(path, fact),),
    )
    home = homes[0].path if homes and homes[0].convincing else ""
    if file := view.layout.home_elsewhere(fact.text):
        return _led_by(found, _outside(desk, item, file, home))
    if home:
        return _compared(view, found, item, home)
    if title:
        return _suggesting(found, "c", f"no entry is about {title}")
    return _suggesting(found, "f", "no entry is clearly its home")


def _into(key: str, item: inbox.Item, home: Home) -> Choice:
    return Choice(
        key, f"into {home.path}", lambda v, a: inbox.sort(v, item, home.path), why=home.why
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


def _outside(desk: Desk, item: inbox.Item, file: Path, home: str) -> Choice:
    folder = file.parent
    shown = (
        f"~/{folder.relative_to(desk.user).as_posix()}/"
        if folder.is_relative_to(desk.user)
        else f"{Path(os.path.relpath(folder, desk.view.root)).as_posix()}/"
    )
    return Choice(
        "o",
        f"into {shown}",
        lambda v, a: inbox_actions.sort_outside(v, item, file, shown, home),
        "consent",
        why=f"the {folder.name} skill keeps such facts; a pointer stays here",
    )


def _compared(view: View, found: Finding, item: inbox.Item, home: str) -> Finding:
    """The finding, beside the fact of its home that the item repeats or contradicts."""
    text, title = without_hints(item[1].text), view.cards[home].title
    facts = (f for doc in view.documents([home]) for f in doc.facts if f.state != "superseded")
    related = [(how, f) for f in facts if (how := relation(text, without_hints(f.text), title))]
    if not related:
        return found
    how, old = max(related, key=lambda pair: (pair[0] == "same", pair[1].date or ""))
    note = "says the same" if how == "same" else "says otherwise"
    found = found._replace(evidence=(*found.evidence, Evidence(home, old, note)))
    if how == "same":
        # Dropping takes the item's details too, and the home may lack those.
        whole = view.layout.inbox_type or _has_details(view, item)
        return found if whole else _suggesting(found, "d", f"{home} already says so")
    over = Choice("s", "supersede", lambda v, a: inbox_actions.sort_over(v, item, home, old))
    new, known = _side(*item), _side(home, old)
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
