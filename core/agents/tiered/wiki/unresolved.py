"""`.unresolved.md`: the contradictions among the pages' sources, as a YAML list."""

import re
from collections.abc import Collection, Iterator
from datetime import timedelta
from itertools import count
from typing import NamedTuple

from memtend.core.agents.tiered.files import WIKI, open_or_start
from memtend.core.agents.tiered.wiki import pages
from memtend.core.agents.tiered.wiki.logs import log
from memtend.core.draft import Draft
from memtend.core.errors import NotFound
from memtend.core.text import edits
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.fact_lookup import find_fact
from memtend.core.text.frontmatter import as_text, load
from memtend.core.text.ref import Ref, entry_ref, ref_to
from memtend.core.text.yaml_edit import render
from memtend.core.view import View

PATH = f"{WIKI}/.unresolved.md"
IGNORE_DAYS = 90
_NOT_WAITING = ("  snoozed_until: null", "  ignored_until: null")


class Dispute(NamedTuple):
    """A recorded contradiction. A side is a whole entry if that no longer has its words."""

    id: str
    entity: str
    sides: tuple[Ref, Ref]
    values: tuple[str, str]
    waiting: bool  # It is snoozed or ignored.
    path: str  # Where it is recorded.


def items(doc: Document) -> Iterator[tuple[int, int, dict[str, str]]]:
    """Each item's lines and fields. They are read one by one, so that a bad one hides no other."""
    for start in (row for row, line in enumerate(doc.lines) if line.startswith("- ")):
        rest = range(start + 1, len(doc.lines))
        end = next((row for row in rest if not doc.lines[row].startswith(" ")), len(doc.lines))
        item = load("\n".join(doc.lines[start:end]))
        if isinstance(item, list) and isinstance(item[0], dict) and item[0].get("id"):
            yield start, end, {key: as_text(value) for key, value in item[0].items()}


def disputes(view: View) -> list[Dispute]:
    doc = view.optional_document(PATH)
    if doc is None:
        return []
    found = []
    for _, _, item in items(doc):
        values = item.get("value_a", ""), item.get("value_b", "")
        a, b = (
            _find_side(view, item.get(f"source_{k}", ""), item.get(f"value_{k}", "")) for k in "ab"
        )
        until = (first_date(item.get(f"{key}_until", "")) or "" for key in ("snoozed", "ignored"))
        waiting = max(until) > str(view.today)
        found.append(Dispute(item["id"], item.get("entity", ""), (a, b), values, waiting, PATH))
    return found


def record(draft: Draft, entity: str, project: str, pair: tuple[Ref, Ref]) -> None:
    known = disputes(draft)
    if any(pair in (one.sides, one.sides[::-1]) for one in known):
        return
    ids = (f"{draft.today}-{n:03}" for n in count(1))
    id = next(id for id in ids if all(id != one.id for one in known))
    fields = {"id": id, "entity": entity, "project": project, "field": ""}
    for key, ref in zip("ab", pair, strict=True):
        fact = find_fact(draft.document(ref.path), ref)
        fields |= {
            f"value_{key}": fact.text,
            f"source_{key}": draft.layout.links.root_prefix + ref.path,
        }
        fields["field"] = fields["field"] or fact.section
    # Words alone found it, so it is never of high confidence.
    fields |= {"confidence": "medium", "created_at": str(draft.today)}
    first, *rest = (line for key, value in fields.items() for line in render(key, value, '"'))
    lines = [f"- {first}", *(f"  {line}" for line in rest)]
    doc = open_or_start(draft, PATH, "[]\n")
    doc = doc.spliced(len(doc.lines), len(doc.lines), [*lines, *_NOT_WAITING])
    draft.put_bookkeeping(
        edits.remove(doc, [(r, r + 1) for r, line in enumerate(doc.lines) if line == "[]"])
    )


def dismiss(draft: Draft, id: str, ignore: bool) -> str:
    """Take a contradiction off the list, or else leave it there, ignored."""
    doc = open_or_start(draft, PATH, "[]\n")
    start, end = next(((a, b) for a, b, item in items(doc) if item["id"] == id), (0, 0))
    if not end:
        raise NotFound("That contradiction has been settled already.")
    if not ignore:
        clear(draft, [id])
        return f"Clear a contradiction from {PATH}"
    kept = [line for line in doc.lines[start:end] if not re.match(r"\s+ignored_until:", line)]
    indent = " " * (len(kept[0]) - len(kept[0][1:].lstrip()))
    until = f"{indent}ignored_until: {draft.today + timedelta(IGNORE_DAYS)}"
    draft.put_bookkeeping(doc.spliced(start, end, [*kept, until]))
    _close(draft, id, "ignored")
    return f"Ignore a contradiction in {PATH}"


def clear(draft: Draft, ids: Collection[str]) -> None:
    doc = draft.optional_document(PATH) if ids else None
    if doc is None:
        return
    gone = [(start, end, item["id"]) for start, end, item in items(doc) if item["id"] in ids]
    doc = edits.remove(doc, [(start, end) for start, end, _ in gone])
    draft.put_bookkeeping(doc if doc.text.strip() else doc.with_text("[]\n"))
    for *_, id in gone:
        _close(draft, id, "settled")


def _close(draft: Draft, id: str, how: str) -> None:
    mark = f"[CONTRADICTION-{id}]"
    for page in pages.pages(draft):
        alone = [(row, row + 1) for row, line in enumerate(page.lines) if line.strip("- ") == mark]
        page = edits.remove(page, alone)
        draft.put_bookkeeping(page.with_text(page.text.replace(f" {mark}", "").replace(mark, "")))
    log(draft, "resolve", f"{id}: {how}")


def _find_side(view: View, source: str, value: str) -> Ref:
    path = source.removeprefix(view.layout.links.root_prefix)
    doc = view.optional_document(path) if view.card(path) else None
    if doc is None:
        return entry_ref(path)
    same = (fact for fact in doc.facts if fact.text == value and fact.state != "superseded")
    return next((ref_to(doc, fact) for fact in same), entry_ref(path))
