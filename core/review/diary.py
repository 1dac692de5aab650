"""A diary as Findings: its missing topics, each note with keepers, then the other notes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice

from memtend.core.actions.inbox import Copy, copy_lines
from memtend.core.check import CheckContext
from memtend.core.finding import Answer, Choice, Finding, line_by_line, no_change, reasons
from memtend.core.layouts.parts.inbox import Item, item_of
from memtend.core.plan import Plan
from memtend.core.review import diary_notes
from memtend.core.review.bundles import ONE_BY_ONE
from memtend.core.review.diary_keepers import Keeper, KeeperFinder
from memtend.core.review.diary_topics import RecurringTopic, missing_topics
from memtend.core.sheet import (
    BLANK,
    EDIT,
    KEEP,
    Decision,
    Decisions,
    Row,
    Sheet,
    rows_of_file,
)
from memtend.core.text.document import Document
from memtend.core.text.excerpts import excerpt
from memtend.core.text.names import counted, stem
from memtend.core.text.ref import at_place
from memtend.core.text.secrets import masked
from memtend.core.view import View

_MOST_TOPICS, _MOST_MENTIONS = 3, 30
_OTHER_SECTION = "Notes"
_LINE_CHOICES = {KEEP: "keep", EDIT: "edit and keep"}
_UNDECIDED = "The diary is not changed."


def diary_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    finder = KeeperFinder(view)
    topics = (_topic_finding(finder, topic) for topic in missing_topics(view))
    yield from islice((one for one in topics if not context.is_muted(one.key)), _MOST_TOPICS)
    plain = []
    for doc in view.documents(diary_notes.unsorted_notes(view, context.last_review, context.muted)):
        keepers = finder.find(doc, diary_notes.open_facts(view, doc, context.muted))
        if keepers:
            yield _note_finding(view, finder, doc, keepers)
        else:
            plain.append(_note_finding(view, finder, doc, keepers))
    yield from [_bundle(plain)] if len(plain) > 1 else plain


def _note_finding(
    view: View, finder: KeeperFinder, doc: Document, keepers: list[Keeper]
) -> Finding:
    found = diary_notes.note_finding(view, doc.path)
    sheet = partial(_note_sheet, finder, doc, keepers)
    left_lines = (diary_notes.line_key(doc.path, keeper.fact) for keeper in keepers)
    found = found._replace(mutes=(found.key, *left_lines))
    if not keepers:
        choices = (no_change("y", "done: copy nothing"), line_by_line(sheet))
        return found._replace(message=f"{stem(doc.path)}: nothing stands out", choices=choices)
    copies = [Copy(item_of(doc, keeper.fact), keeper.section) for keeper in keepers]
    lines = counted(len(keepers), "line")
    sections = " and ".join(dict.fromkeys(f"“{keeper.section}”" for keeper in keepers))
    keep = Choice(
        "y",
        f"keep {lines} in {finder.target}, under {sections}",
        lambda view, answer: copy_lines(view, copies, finder.target),
    )
    edit = [_own_words_choice(copies[0], finder.target)] if len(copies) == 1 else []
    return found._replace(
        message=f"{stem(doc.path)}: {lines} may be worth keeping",
        choices=(keep, *edit, line_by_line(sheet), no_change("p", "pass: copy nothing")),
        reasons=reasons(*(_reason(doc, keeper) for keeper in keepers)),
    )


def _reason(doc: Document, keeper: Keeper) -> str:
    words = masked(keeper.fact.text, doc.secrets)  # Before it is cut short.
    return f"Line {keeper.fact.line} is {keeper.kind.name}: {excerpt(words, 100)}"


def _own_words_choice(copy: Copy, target: str) -> Choice:
    def act(view: View, answer: Answer) -> Plan:
        return copy_lines(view, [copy._replace(words=answer.text)], target)

    return Choice(
        "e", f"keep in your words, under “{copy.section}”", act, "text", initial=copy.item.fact.text
    )


def _bundle(notes: list[Finding]) -> Finding:
    return notes[0]._replace(
        message=f"{len(notes)} notes in which nothing stands out",
        choices=(no_change("y", f"done with all {len(notes)}: copy nothing"), ONE_BY_ONE),
        about=" ".join(note.key for note in notes),
        reasons=reasons(*(note.path for note in notes)),
        members=tuple(notes),
        mutes=tuple(note.key for note in notes),
    )


def _topic_finding(finder: KeeperFinder, topic: RecurringTopic) -> Finding:
    """Ask about a topic. No line is suggested: a diary mentions things, and seldom defines them."""
    found = Finding(
        "diary-topic",
        at_place(finder.target),
        f"“{topic.name}” comes up on {topic.days} days, and is not in {finder.target}",
        choices=(
            _own_words_choice(Copy(topic.mentions[-1], _OTHER_SECTION), finder.target),
            line_by_line(partial(_topic_sheet, finder, topic)),
            no_change("p", "pass: do not ask again"),
        ),
        about=topic.name,
        suggests=False,
    )
    return found._replace(mutes=(found.key,))


def _note_sheet(finder: KeeperFinder, doc: Document, keepers: list[Keeper], view: View) -> Sheet:
    picked = {keeper.fact.line: keeper for keeper in keepers}
    rows: list[Row] = []
    items, suggested = {}, {}
    for at, row in enumerate(rows_of_file(doc)):
        if row.fact:
            items[at], row = item_of(doc, row.fact), _with_choices(row)
        if keeper := picked.get(row.fact.line) if row.fact else None:
            row = row._replace(why=keeper.kind.name, section=keeper.section)
            suggested[at] = Decision(KEEP, section=keeper.section)
        rows.append(row)
    return _sheet(finder, doc.path, rows, items)._replace(suggested=suggested)


def _topic_sheet(finder: KeeperFinder, topic: RecurringTopic, view: View) -> Sheet:
    rows: list[Row] = []
    items, last_path = {}, ""
    for item in reversed(topic.mentions[-_MOST_MENTIONS:]):
        if item.path != last_path:
            rows += [BLANK, Row(item.path, "heading")]
            last_path = item.path
        items[len(rows) - 1] = item  # The first blank row is dropped below.
        rows.append(_with_choices(Row(f"- {item.fact.text}", fact=item.fact)))
    return _sheet(finder, topic.name, rows[1:], items)


def _with_choices(row: Row) -> Row:
    assert row.fact is not None
    return row._replace(choices=_LINE_CHOICES, typed={EDIT: row.fact.text}, section=_OTHER_SECTION)


def _sheet(
    finder: KeeperFinder, title: str, rows: Sequence[Row], items: Mapping[int, Item]
) -> Sheet:
    def plan(view: View, decisions: Decisions) -> Plan:
        copies = [
            Copy(items[at], decision.section, decision.text if decision.key == EDIT else None)
            for at, decision in sorted(decisions.items())
        ]
        return copy_lines(view, copies, finder.target) if copies else Plan("Copy nothing")

    return Sheet(
        title, tuple(rows), _UNDECIDED, plan, target=finder.target, sections=finder.sections
    )
