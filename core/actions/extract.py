"""Moving facts or a section into another entry, leaving a link."""

from collections.abc import Sequence

from memtend.core.draft import Draft
from memtend.core.errors import Ambiguous, MemtendError
from memtend.core.layouts.shared.new_entry import NewEntry, create
from memtend.core.layouts.shared.relink import relinked
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.document import Document, Section
from memtend.core.text.fact_edits import standalone
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.facts import Fact
from memtend.core.view import View


def extract(
    view: View,
    entry: str,
    part: str | Section | Sequence[Fact],
    into: str | NewEntry,
    *,
    line: int | None = None,
    qualifier: str = "",
) -> Plan:
    """Move a section or some facts into another entry, and leave a link in their place.

    A string as `part` is a heading, or else the text of a fact.
    """
    draft, path = Draft(view), view.find(entry)
    target_path = view.find(into) if isinstance(into, str) else create(draft, into, qualifier)
    if target_path == path:
        raise MemtendError(f"That is already in {path}.")
    doc = draft.document(path)
    moved = relinked(view.layout.document(target_path, doc.data), path, view, draft, {})
    link = view.layout.links.write(draft, path, target_path)
    pointer = f"- See {link}" if link[0] != "→" else f"- {link}"
    if isinstance(part, Section):
        line, part = part.start + 1, part.title
    section = _find_section(doc, part, line) if isinstance(part, str) else None
    if section:
        end = edits.content_end(doc, section.end)
        draft.put(
            _with_section(draft.document(target_path), section, moved.lines[section.start : end])
        )
        draft.put(edits.insert(doc.spliced(section.body, end, []), section.body, [pointer]))
        return draft.plan(f"Move a section from {path} to {target_path}")
    wanted: Sequence[str | Fact] = [part] if isinstance(part, str) else part
    facts = [find_fact(doc, one, line) for one in wanted]
    spans: list[tuple[int, int]] = []
    for fact in sorted(facts):
        start, end = fact.block.start, edits.family_end(doc, fact.block)
        if not spans or start >= spans[-1][1]:
            spans.append((start, end))
            lines = standalone(moved, fact, moved.lines[start:end])
            target = draft.document(target_path)
            draft.put(view.layout.facts.add_moved(view, target, fact, lines))
    left = edits.remove(doc, spans)
    if pointer not in left.lines:
        left = _with_pointer(doc, spans, min(facts), pointer)
    draft.put(left)
    return draft.plan(f"Move facts from {path} to {target_path}")


def _find_section(doc: Document, title: str, line: int | None) -> Section | None:
    found = [s for s in doc.sections if s.named(title) and s != doc.heading]
    if len(found) > 1 and line is None:
        listed = [f"{section.start + 1}: {section.title}" for section in found]
        raise Ambiguous(f"Several sections are called “{title}”:", listed, "Add --line N.")
    return min(found, key=lambda section: abs(section.start + 1 - (line or 0)), default=None)


def _with_section(doc: Document, section: Section, lines: list[str]) -> Document:
    body = "\n".join(lines[section.body - section.start :]).strip("\n").split("\n")
    if not body[0]:
        raise MemtendError(f"The section “{section.title}” is empty.")
    if doc.section(section.title):
        return edits.add_to_section(doc, section.title, body, top=False)
    return edits.append(doc, lines)


def _with_pointer(
    doc: Document, spans: list[tuple[int, int]], first: Fact, pointer: str
) -> Document:
    (start, end), rest = spans[0], spans[1:]
    if first.block.kind == "row":  # A table has no place for it.
        return edits.append(edits.remove(doc, spans), [pointer])
    indent = first.lead[: len(first.lead) - len(first.lead.lstrip())] if first.block.level else ""
    return edits.remove(doc, rest).spliced(start, end, [indent + pointer])
