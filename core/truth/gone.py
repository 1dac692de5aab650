"""`gone`: a line names something that the project had when it was written, and has no more."""

from collections.abc import Iterator

from memtend.core.finding import Finding, Reason
from memtend.core.storage.ages import Age
from memtend.core.text.document import Document
from memtend.core.text.names import counted
from memtend.core.text.ref import ref_to
from memtend.core.text.statements import Statement
from memtend.core.text.status_words import tells_of_past
from memtend.core.truth.code_names import names_in, renamed
from memtend.core.truth.current import current_statements, parts_of
from memtend.core.truth.departures import Departure, Departures
from memtend.core.truth.doubts import Fix, doubt
from memtend.core.truth.inquiry import Inquiry, describe_age

_JUST_AFTER_SECONDS = 14 * 24 * 3600


def gone_findings(inquiry: Inquiry) -> Iterator[Finding]:
    if inquiry.tree is None or inquiry.history is None:
        return
    names = {name for doc in inquiry.documents for name in names_in(doc.text)}
    for doc in inquiry.documents:
        for fact in (fact for fact in doc.facts if fact.block.kind == "code"):
            names.update(names_in(fact.text, is_code=True))
    departures = Departures(inquiry.tree, inquiry.history, inquiry.presence).of(sorted(names))
    # The project may once have held a file of the store, which is still there.
    departures = {name: one for name, one in departures.items() if not inquiry.view.locate(name)}
    for doc in inquiry.documents:
        named = {name: one for name, one in departures.items() if name in doc.text}
        for statement in current_statements(inquiry.view, doc) if named else ():
            if any(name in statement.text for name in named):
                yield from _in_statement(inquiry, doc, statement, named)


def _in_statement(
    inquiry: Inquiry, doc: Document, statement: Statement, departures: dict[str, Departure]
) -> Iterator[Finding]:
    if statement.parent and tells_of_past(statement.parent.text):
        return
    is_code = statement.fact is not None and statement.fact.block.kind == "code"
    age, by_part = inquiry.age(statement), {}
    for part in parts_of(doc, statement):
        names = dict.fromkeys(name.text for name in names_in(part.words, is_code=is_code))
        left = [departures[name] for name in names if name in departures]
        left = [one for one in left if _was_there_then(inquiry, statement, age, one)]
        if left and not tells_of_past(part.words):
            by_part[part] = left
    if not by_part:
        return
    ref = next(iter(by_part)) if len(by_part) == 1 else ref_to(doc, statement)
    left = list({one.name: one for found in by_part.values() for one in found}.values())
    first, message = left[0], left[0].message
    if len(left) > 1:
        message = f"{first.name} and {counted(len(left) - 1, 'other name')} have gone"
    reasons = (*(one.reason for one in left), Reason(describe_age(age)))
    story = f"{first.name} {first.commit.id}"
    yield doubt(inquiry.view, "gone", ref, message, reasons, story, _rename(ref.words, left))


def _rename(words: str, left: list[Departure]) -> Fix | None:
    """The words with each new name, if all have one."""
    if not all(one.new_name for one in left):
        return None
    text = words
    for one in left:
        text = renamed(text, one.name, one.new_name)
    label = f"change it to {left[0].new_name}" if len(left) == 1 else "write the new names"
    return Fix(label, text, is_sure=True) if text != words else None


def _was_there_then(inquiry: Inquiry, statement: Statement, age: Age, left: Departure) -> bool:
    """Whether the name was in the project when the line was written, as far as can be told."""
    if inquiry.is_after(left.commit, age):
        return True
    # Outside git only the file's date is known, and the line may be much older.
    if age.exact or tells_of_past(statement.text):
        return False
    assert inquiry.history is not None
    is_newer_than_project = age.time >= inquiry.history.commits[0].time
    # What was written just after a removal is mostly about it. But an index changes all the time.
    is_long_after = age.time - left.commit.time > _JUST_AFTER_SECONDS
    return is_newer_than_project or is_long_after or inquiry.view.layout.is_index(statement.path)
