"""A note of another store, written again in this store's manner. No text is dropped."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from memtend.core.draft import Draft
from memtend.core.layouts.shared.relink import target_for
from memtend.core.text import edits
from memtend.core.text.blocks import quote_marks
from memtend.core.text.diff import Hunk, patched
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line, standalone, with_note, with_source
from memtend.core.text.facts import SOURCES, Fact
from memtend.core.text.links import Link
from memtend.core.text.names import fold, one_line, stem
from memtend.core.transfer.source import Note

# Quotations, HTML, link definitions and the status line stop working behind a date.
_UNSTAMPED = re.compile(r"[><]|\[[^\]]+\]:|\W{0,2}status\W{0,3}:", re.IGNORECASE)


def body_of(note: Note, target: Document, sectioned: bool) -> list[str]:
    """The lines of all that the note says and `target` does not, with dates and sources."""
    doc = note.doc
    given = doc.field("source").lower()
    source = given if given in SOURCES else "observed"
    hunks = [Hunk(0, doc.front.end, ())]
    hunks += [Hunk(one.block.start, one.block.end, ()) for one in doc.header_labels]
    if doc.heading and doc.heading.title == doc.title:
        hunks.append(Hunk(doc.heading.start, doc.heading.body, ()))
    if target.dialect.history_is_past and not doc.dialect.history_is_past:
        logs = (s for s in doc.sections if s.named("history") and s != doc.heading)
        for section in logs:
            heading = "#" * section.level + " History (log)"
            hunks.append(Hunk(section.start, section.body, (heading,)))
    for fact in doc.facts:
        lines = _with_date_and_source(doc, fact, note.day, source)
        hunks.append(Hunk(fact.block.start, fact.block.end, tuple(lines)))
    rest = Document("", "\n".join(patched(doc.lines, hunks)).encode(errors="replace"))
    lines = rest.text.strip("\n").split("\n") if rest.text.strip() else []
    if sectioned and lines and not lines[0].startswith("#") and not rest.section("facts"):
        lines.insert(0, "## Facts")
    if fields := list(_leftover_fields(note, target)):
        body = Document("", "\n".join(["# Body", *lines, ""]).encode())
        lines = edits.append(body, ["## Original fields", *fields]).lines[1:]
    return "\n".join(lines).strip("\n").split("\n") if lines else []


def _with_date_and_source(doc: Document, fact: Fact, day: str, source: str) -> list[str]:
    lines, lead = doc.lines_of(fact.block), fact.lead
    if fact.state == "superseded" and "superseded" not in fact.notes:
        lines = with_note(doc, fact, "superseded")  # Only its heading said so.
    if fact.block.kind in ("row", "code"):
        return lines
    if fact.date:
        return [with_source(lines[0], fact, fact.source or source), *lines[1:]]
    if fact.block.kind == "paragraph" and _UNSTAMPED.match(lines[0].lstrip()):
        return lines
    if _runs_on_from_quote(doc, fact):
        return lines
    if fact.block.kind == "paragraph" and not fact.block.level:
        lines, lead = standalone(doc, fact, lines), "- "
    return [f"{lead}{day} · {source} · {lines[0][len(lead) :]}", *lines[1:]]


def _runs_on_from_quote(doc: Document, fact: Fact) -> bool:
    """Whether it is text straight under a quotation, which markdown takes for part of it."""
    block = fact.block
    at = bisect_left(doc.blocks, block.start, key=lambda other: other.start)
    while block.kind == "paragraph" and at and doc.blocks[at - 1].end == block.start:
        at -= 1
        block = doc.blocks[at]
        if quote_marks(doc.lines[block.start]):
            return True
    return False


def _leftover_fields(note: Note, target: Document) -> Iterator[str]:
    """The fields that have no place in `target`: as facts, or as typed if that says more."""
    doc, known = note.doc, fold(target.text)
    front_lines = "\n".join(doc.lines[: doc.front.end]).strip().split("\n")[1:-1]
    fields = dict(doc.front.fields)
    if isinstance(fields.get("metadata"), dict):
        fields |= {f"metadata.{key}": value for key, value in fields.pop("metadata").items()}
    values = {key: value if isinstance(value, list) else [value] for key, value in fields.items()}
    nested = any(isinstance(one, dict | list) for value in values.values() for one in value)
    if front_lines and (
        nested or doc.front.problems or any(re.search(r"(^|\s)#", t) for t in front_lines)
    ):
        yield from ("~~~~~yaml", *front_lines, "~~~~~")
        values = {}
    labels = [(label.name, label.value.split(", ")) for label in doc.header_labels]
    for key, value in [*values.items(), *labels, ("Title", [doc.title])]:
        texts = [one_line(str(one)) for one in value if one]
        placed = key.lower() in ("title", "tags", "keywords") or target.value(key) is not None
        if not (placed and all(fold(one) in known for one in texts)):
            yield fact_line(f"{key}: {', '.join(texts)}", note.day, "observed")


def mended(draft: Draft, doc: Document, note: Note, copies: Mapping[str, str]) -> Document:
    """`doc`, with the links that it has from `note` leading to where their targets now are."""
    spans = []
    for link in doc.links:
        target_path = copies.get(note.leads.get((link.kind, link.target), ""))
        if target_path and link.row >= doc.front.end and link.form != "reference":
            spans += _retarget_link(draft, doc, link, target_path)
    return edits.replace_spans(doc, spans)


def _retarget_link(
    draft: Draft, doc: Document, link: Link, target_path: str
) -> list[tuple[int, tuple[int, int], str]]:
    if link.form == "inline" and link.kind not in ("wiki", *draft.layout.links.kinds):
        return [(link.row, link.span, draft.layout.links.write(draft, doc.path, target_path))]
    line, end = doc.lines[link.row], link.span[1]
    target = target_for(draft, doc.path, link.kind, target_path)
    if link.kind == "wiki" and not line.endswith("]]", 0, end):
        target = f"[[{target}]]"  # It was a bare address.
    spans = [(link.row, link.target_span, target)]
    if line.endswith("]]", 0, end) and not link.label and stem(link.target) != stem(target_path):
        bar = "\\|" if line.lstrip().startswith("|") else "|"
        spans.append((link.row, (end - 2, end - 2), bar + link.target))  # It reads as it did.
    return spans
