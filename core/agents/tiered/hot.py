"""Promoting to the hot cache, and demoting from it. A hot line is a copy, linked to its entry."""

import re

from memtend.core.agents.tiered.decisions import advisory
from memtend.core.agents.tiered.files import HOT, blank, is_topic, open_or_start
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.shared.bare_paths import paths_in
from memtend.core.layouts.shared.relink import relinked
from memtend.core.text import edits
from memtend.core.text.carrying import as_one_fact, context_of, own_lines, place_under
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line, standalone
from memtend.core.text.facts import Fact
from memtend.core.text.names import counted, one_line
from memtend.core.text.statements import statement_at, statement_of
from memtend.core.view import View

MOST_LINES = 3  # Hot lines for one entry, so that no entry crowds out the rest.
SECTION = "Promoted"
DEMOTED = "research/demoted.md"  # For the hot lines that link to no entry.
_TAIL = re.compile(r"(?: → \S+)? \(Promoted \d{4}-\d\d-\d\d - .*\)$")


def promote(draft: Draft, path: str, fact: Fact | None, reason: str) -> str:
    if path == HOT:
        raise MemtendError("That is already in the hot cache.")
    if not is_topic(draft, path):
        hint = "Restore it first." if draft.layout.is_archived(path) else "File it in one first."
        raise MemtendError(f"{path} is not a WARM entry.", hint)
    if fact and fact.state == "superseded":
        raise MemtendError("A superseded fact cannot be promoted.")
    hot, doc = open_or_start(draft, HOT), seen_from(draft, draft.document(path), HOT)
    if fact:
        relinked_fact = _fact_at_same_place(doc, fact)
        line, text = _as_line(doc, relinked_fact), _plain_text(doc, relinked_fact)
    else:
        text = _summary(doc)
        line = fact_line(text, None, None)
    hot_lines = lines_for(draft, hot, path)
    if any(_plain_text(hot, one) == text for one in hot_lines):
        raise MemtendError("That is already in the hot cache.")
    if len(hot_lines) >= MOST_LINES:
        message = f"{path} already has {counted(len(hot_lines), 'line')} in the hot cache."
        raise MemtendError(message, f"The limit is {MOST_LINES}: demote one first.")
    if any(fact in one.facts for one in advisory(draft.document(path))):
        draft.warnings.append("The user has not approved that decision, so it is only advisory.")
    note = f"(Promoted {draft.today} - {one_line(reason) or 'on request'})"
    line = f"{line} {draft.layout.links.write(draft, HOT, path)} {note}"
    draft.put(edits.add_to_section(hot, SECTION, [line], top=False))
    subject = f"a fact of {path}" if fact else path
    return f"Promote {subject} to the hot cache"


def demote(draft: Draft, path: str, fact: Fact | None) -> str:
    hot = open_or_start(draft, HOT)
    if path == HOT and fact is None:
        raise MemtendError("The hot cache as a whole cannot be demoted.", "Name one of its facts.")
    if path == HOT and fact:
        warm = (one for one in entries_named_by(draft, hot, fact) if is_topic(draft, one))
        path, leaving = next(warm, DEMOTED), [fact]
    else:
        doc, leaving = seen_from(draft, draft.document(path), HOT), lines_for(draft, hot, path)
        if fact:
            text = _plain_text(doc, _fact_at_same_place(doc, fact))
            leaving = [one for one in leaving if _plain_text(hot, one) == text]
    if not leaving:
        subject = f"that fact of {path}" if fact else path
        message = f"The hot cache has no line for {subject}."
        raise MemtendError(message, "To make an entry COLD, archive it.")
    spans: list[tuple[int, int]] = []
    for one in leaving:
        if not spans or one.block.start >= spans[-1][1]:
            spans.append((one.block.start, statement_of(hot, one).extent.stop))
            _copy_to_entry(draft, hot, one, path)
    hot = edits.remove(hot, spans)
    section = hot.section(SECTION)
    if section and not "".join(hot.lines[section.body : section.end]).strip():
        hot = edits.remove(hot, [(section.start, section.end)])
    draft.put(hot)
    return f"Demote {counted(len(spans), 'hot line')} to {path}"


def entries_named_by(view: View, hot: Document, fact: Fact) -> list[str]:
    """Return the entries that a hot line names, last first: the last link is to its own entry."""
    named = [(link.row, link.span, path) for link, path in view.links(hot) if path]
    named += [found for found in paths_in(view, hot) if view.card(found[2])]
    own = [found for found in named if fact.block.start <= found[0] < fact.block.end]
    return [path for _, _, path in sorted(own, reverse=True)]


def lines_for(view: View, hot: Document, path: str) -> list[Fact]:
    return [fact for fact in hot.facts if entries_named_by(view, hot, fact)[:1] == [path]]


def _copy_to_entry(draft: Draft, hot: Document, fact: Fact, path: str) -> None:
    """Write in the entry whatever the hot line says that it does not."""
    start, end = fact.block.start, statement_of(hot, fact).extent.stop
    entry = open_or_start(
        draft, path, blank("Demoted", "Lines that left the hot cache", "reference")
    )
    if end == fact.block.end and _is_copy(hot, fact, seen_from(draft, entry, HOT)):
        return
    moved = seen_from(draft, hot, path)
    link = f" {draft.layout.links.write(draft, HOT, path)} (Promoted"
    lines = own_lines(moved, statement_at(moved, start) or statement_of(hot, fact))
    lines = [line.replace(link, " (Promoted") for line in lines]
    if context := context_of(moved, statement_at(moved, start) or statement_of(hot, fact)):
        draft.put(place_under(entry, lines, context))
    else:
        draft.put(edits.add_to_section(entry, "From the hot cache", lines, top=False))


def _is_copy(hot: Document, fact: Fact, entry: Document) -> bool:
    text = _plain_text(hot, fact)
    twins = (one for one in entry.facts if _plain_text(entry, one) == text)
    if any(fact.notes.items() <= one.notes.items() for one in twins):
        return True
    return text == _summary(entry) and not fact.notes


def seen_from(view: View, doc: Document, path: str) -> Document:
    """The document with its links as they would be written in the file at `path`."""
    return relinked(view.layout.document(path, doc.data), doc.path, view, view, {})


def _fact_at_same_place(doc: Document, fact: Fact) -> Fact:
    return next(one for one in doc.facts if one.block == fact.block)


def _summary(doc: Document) -> str:
    facts = (_plain_text(doc, fact) for fact in doc.facts if fact.state == "current")
    description = doc.field("description")
    description = description if description not in ("", doc.title) else next(facts, "")
    return " ".join((f"{doc.title}: {description}" if description else doc.title).split())


def _as_line(doc: Document, fact: Fact) -> str:
    """A fact as one line that can stand in the hot cache, with the words of its context."""
    statement = statement_of(doc, fact)
    if fact.block.kind == "code":
        lines = [fact_line(fact.text, None, None)]
    elif statement.leads_list:
        members = (one.text for one in doc.statements if one.rows.start in statement.extent[1:])
        lines = [fact_line(f"{fact.text} {'; '.join(members)}", fact.date, fact.source)]
    else:
        lines = standalone(doc, fact, doc.lines_of(fact.block))
    context = [] if doc.path == HOT and _TAIL.search(fact.text) else context_of(doc, statement)
    return one_line("\n".join(as_one_fact(lines, context)))


def _plain_text(doc: Document, fact: Fact) -> str:
    """What a fact says, in the form that its hot copy has, without the notes on either."""
    line = doc.with_text(_as_line(doc, fact) + "\n")
    return _TAIL.sub("", " ".join(line.facts[0].text.split())) if line.facts else ""
