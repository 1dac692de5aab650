"""What a purge leaves in the store: a tombstone and a log entry. Neither ever names the subject."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from memtend.core.draft import Draft
from memtend.core.errors import NotFound
from memtend.core.layouts.shared.tombstones import is_record, log_path, tombstones, tombstones_path
from memtend.core.plan import Plan
from memtend.core.purge.subject import Span
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.fingerprints import Fingerprint
from memtend.core.view import View

LEGAL_BASES = ("proactive_data_minimization", "art_17_request", "ccpa_1798.105")
# Headings, keys and fixed values: all but the paths, and what others have written.
_FORM = re.compile(
    r"^# (Tombstones|Purges)$|\"(canonical|wiki|archive)\"|\d+ deleted, \d+ redacted, \d+ kept"
    r"|^[- ] (purge_id|date|seal|fingerprint|aliases|action|legal_basis|proof|audit_signature): .*"
    r"|^[- ] [a-z_]+:( (true|false|null|\d+|\"Subject-\w{4}\")$)?",
    re.MULTILINE,
)


def form_of(view: View, doc: Document) -> list[Span]:
    """What a record needs to stay one, though a later subject be called Seal or True."""
    return [found.span() for found in _FORM.finditer(doc.text)] if is_record(view, doc.path) else []


def lift(view: View, name: str) -> Plan:
    """Let a purged subject, given by a name of it or its label, be written again."""
    draft = Draft(view)
    wanted = Fingerprint.of(key, name) if (key := view.key()) else None
    stones = [s for s in tombstones(draft) if s.blocked and (wanted in s.prints or name == s.label)]
    if not stones:
        raise NotFound("No tombstone blocks that subject.")
    doc = draft.document(tombstones_path(view))
    for stone in stones:
        old = "\n".join(doc.lines[stone.start : stone.end])
        new = re.sub(r"(reingest_blocked\W+)true", r"\1false", old, flags=re.IGNORECASE)
        doc = doc.spliced(stone.start, stone.end, new.split("\n"))
    draft.write(doc.path, doc.data)
    return draft.plan(f"Lift the tombstone of {stones[0].label}", bookkeeping=False)


def write_records(
    draft: Draft, prints: Sequence[Fingerprint], touched: Sequence[str], details: Mapping[str, Any]
) -> None:
    """`touched` are paths that are already redacted. `details` are the log's other fields."""
    first, *aliases = dict.fromkeys(prints)
    standing = next((s for s in tombstones(draft) if s.blocked and {*prints} <= {*s.prints}), None)
    label = standing.label if standing else f"Subject-{first.digest[:4].upper()}"
    today, layout = draft.today, draft.layout
    scope: dict[str, list[str]] = {"canonical": [], "wiki": [], "archive": []}
    for path in touched:
        part = "wiki" if path.startswith("wiki/") else "archive" if layout.is_archived(path) else ""
        scope[part or "canonical"].append(layout.links.root_prefix + path)
    named = {"redacted_label": label, "fingerprint": f"sha256:{first.digest}"}
    stone = {
        **named,
        "seal": first.seal,
        "aliases": [{"fingerprint": f"sha256:{one.digest}", "seal": one.seal} for one in aliases],
        "date": today,
        "scope": [part for part, paths in scope.items() if paths],
        "reingest_blocked": True,
        "memtend_format": 1,
    }
    numbers = re.findall(rf"{today}-(\d{{3,}})".encode(), draft.read(log_path(draft)) or b"")
    purge_id = f"{today}-{max(map(int, numbers), default=0) + 1:03}"
    entry = {"purge_id": purge_id, "date": today, **named, "scope": scope, **details}
    if not standing:
        _append(draft, tombstones_path(draft), "Tombstones", stone)
    _append(draft, log_path(draft), "Purges", {**entry, "reviewer": None, "memtend_format": 1})


def _append(draft: Draft, path: str, title: str, fields: Mapping[str, Any]) -> None:
    """One more item of a YAML list. JSON is YAML too, and its quotes survive a later redaction."""
    doc = draft.layout.document(path, draft.read(path) or f"# {title}\n".encode())
    doc = edits.remove(doc, [(row, row + 1) for row, line in enumerate(doc.lines) if line == "[]"])
    values = (
        v if isinstance(v, date) else json.dumps(v, ensure_ascii=False) for v in fields.values()
    )
    lines = [
        f"{'  ' if i else '- '}{k}: {v}"
        for i, (k, v) in enumerate(zip(fields, values, strict=True))
    ]
    draft.write(path, edits.insert(doc, len(doc.lines), lines).data, upkeep=True)
