"""Making room in a file that is loaded at every start. No text is lost."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from memtend.core.actions import entries
from memtend.core.actions.extract import move_facts, move_section
from memtend.core.draft import Draft, combine
from memtend.core.errors import NameTaken
from memtend.core.layouts.shared.listed_entries import ListedEntry, rows_in
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.plan import Plan
from memtend.core.review import hooks
from memtend.core.review.room_parts import Part, Way
from memtend.core.text.document import Document, Section
from memtend.core.text.fact_edits import fact_line
from memtend.core.text.facts import Fact
from memtend.core.text.index_rows import group_names
from memtend.core.text.names import name_key, one_line, same_name
from memtend.core.text.ref import ref_to
from memtend.core.view import View

_MOST_NAMESAKES = 100


class _Batch(NamedTuple):
    """The text that goes to one file: a section, or some of a section's facts."""

    entry: NewEntry
    write: Callable[[Draft, str], None]  # Takes the path of that file.


class Leaving(NamedTuple):
    """How a part leaves. What moves goes to a new file with a hook of ours, unless it says else."""

    way: Way
    into: str = ""
    hook: str = ""


def make_room(view: View, path: str, picks: Mapping[Part, Leaving]) -> Plan:
    """Plan for parts of a file to leave it. What lies in a picked section goes with that.

    The parts must be those that `movable_parts` found in this very view.
    """
    doc = view.document(path)
    sections = [part for part in picks if part.section]
    groups: dict[tuple[object, Leaving], list[Part]] = defaultdict(list)
    for part in sorted(picks, key=lambda part: part.rows.start):
        if not any(section.holds(part) for section in sections):
            groups[_section_around(doc, part) if part.fact else part, picks[part]].append(part)
    # From the last to the first, so that a section's namesakes above it are all still there.
    actions = [_action(doc, parts, how) for (_, how), parts in reversed(groups.items())]
    summary = f"Make room in {path}"
    return combine(view, summary, actions)._replace(summary=summary, preview=True)


def usual_hook(view: View, path: str, part: Part, into: str = "") -> str:
    """The hook to start from. It opens with any that the entry has, whose place it takes."""
    doc = view.document(path)
    hook = _batch(doc, [part]).entry.description
    row = _plain_row(view, doc, into)
    old = hooks.note_of(doc, row) if row else ""
    return f"{old.rstrip('.')}; {hook}" if old else hook


def _action(doc: Document, parts: list[Part], how: Leaving) -> Callable[[View], Plan]:
    first = parts[0]
    if first.entry and how.way == "shorten":
        return partial(_shorten, path=doc.path, entry=first.entry)
    if first.entry:
        return partial(entries.archive, entry=first.entry)
    if how.way == "move":
        return partial(_move_out, path=doc.path, batch=_batch(doc, parts), how=how)
    return partial(_archive, path=doc.path, batch=_batch(doc, parts))


def _batch(doc: Document, parts: list[Part]) -> _Batch:
    section = parts[0].section
    return _section_batch(doc, section) if section else _fact_batch(doc, parts)


def _plain_row(view: View, doc: Document, entry: str) -> ListedEntry | None:
    """The one line by which a file already leads to an entry, if it has such a line."""
    rows = rows_in(view, doc, entry) if entry else []
    return next((r for r in rows if r.is_plain and r.place.end == r.place.start + 1), None)


def _section_around(doc: Document, part: Part) -> Section | None:
    return next(reversed(doc.sections_around(part.rows.start)), None)


def _section_batch(doc: Document, section: Section) -> _Batch:
    position = [one for one in doc.sections if one.title == section.title].index(section)

    def write(draft: Draft, target: str) -> None:
        namesakes = [one for one in draft.document(doc.path).sections if one.title == section.title]
        move_section(draft, doc.path, namesakes[position], target)

    rows = range(section.body, section.end)
    headings = [one.title for one in doc.sections if one.start in rows]
    facts = [fact for fact in doc.outer_facts if fact.block.start in rows]
    return _Batch(_new_entry(doc, section, headings, facts), write)


def _fact_batch(doc: Document, parts: list[Part]) -> _Batch:
    facts = [part.fact for part in parts if part.fact]
    refs = [ref_to(doc, fact)._replace(twins=0) for fact in facts]
    entry = _new_entry(doc, _section_around(doc, parts[0]), [], facts)
    return _Batch(entry, lambda draft, target: move_facts(draft, doc.path, refs, target))


def _new_entry(
    doc: Document, section: Section | None, headings: Sequence[str], facts: Sequence[Fact]
) -> NewEntry:
    """Name and describe a topic file. A date in its name would make it pass for a day's note."""
    title = hooks.without_dates(group_names(doc).get(section, "") if section else "")
    title = title.replace("/", " ") if name_key(title) else "Notes"
    return NewEntry(" ".join(title.split()), description=hooks.describe(headings, facts))


def _move_out(view: View, path: str, batch: _Batch, how: Leaving) -> Plan:
    draft, hook = Draft(view), one_line(how.hook) or batch.entry.description
    target = how.into or _create(draft, batch.entry._replace(description=hook))
    batch.write(draft, target)
    doc = draft.document(path)
    if row := _plain_row(draft, doc, how.into):
        draft.put(hooks.with_note(doc, row, hook))
    else:
        draft.put(
            hooks.with_hook(doc, f"- {view.layout.links.write(draft, path, target)} — {hook}")
        )
    return draft.plan("")


def _archive(view: View, path: str, batch: _Batch) -> Plan:
    draft = Draft(view)
    entry = batch.entry._replace(description=f"Taken out of {path} on {view.today}")
    target = _create(draft, entry)
    batch.write(draft, target)
    written = draft.plan("", bookkeeping=False)  # It is to have no index row.
    return combine(view, "", [lambda _: written, partial(entries.archive, entry=target)])


def _create(draft: Draft, entry: NewEntry) -> str:
    """Create an entry, under the first name that is free both in the store and in its archive."""
    for number in range(1, _MOST_NAMESAKES):
        title = entry.title if number == 1 else f"{entry.title} part {number}"
        numbered = entry._replace(title=title)
        path = draft.layout.entry_path(draft, numbered)
        archived = draft.layout.archive.archived_path(draft, path)
        has_namesake = any(same_name(card.title, title) for card in draft.named(name_key(title)))
        if not (has_namesake or draft.locate(path) or draft.locate(archived)):
            return create(draft, numbered)
    raise NameTaken(f"Too many entries are called “{entry.title}”.", "Rename the section.")


def _shorten(view: View, path: str, entry: str) -> Plan:
    """Cut an entry's row short, once the entry itself holds all that the row said."""
    draft, index, doc = Draft(view), view.document(path), view.document(entry)
    row = rows_in(view, index, entry)[0]
    at, short = row.link.row, hooks.shortened_row(index, row)
    if short:
        hook = hooks.note_of(index, row)
        if not any(
            one_line(hook) in one_line(text) for text in (doc.text, doc.field("description"))
        ):
            draft.put_bookkeeping(view.layout.facts.add(view, doc, [fact_line(hook, None, None)]))
        draft.put(index.spliced(at, at + 1, [short]))
    return draft.plan("", bookkeeping=False)
