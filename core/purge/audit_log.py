"""What a purge leaves in the store: a tombstone and a log entry. Neither ever names the subject."""

import json
import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from memtend.core.draft import Draft
from memtend.core.errors import NotFound
from memtend.core.language.name_matches import Span
from memtend.core.layouts.shared.tombstones import (
    Tombstone,
    is_record,
    log_path,
    tombstones,
    tombstones_path,
)
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.fingerprints import Fingerprint
from memtend.core.view import View

LEGAL_BASES = ("proactive_data_minimization", "art_17_request", "ccpa_1798.105")
# Headings, keys and fixed values: all but the paths, and what others have written.
_FORM = re.compile(
    r"^# (Tombstones|Purges)$|\"(canonical|wiki|archive)\"|\d+ deleted, \d+ redacted, \d+ kept"
    r"|^[- ] (purge_id|date|seal|shape|fingerprint|aliases): .*"
    r"|^[- ] (action|legal_basis|proof|audit_signature): .*"
    r"|^[- ] [a-z_]+:( (true|false|null|\d+|\"Subject-\w{4}\")$)?",
    re.MULTILINE,
)


def form_of(view: View, doc: Document) -> list[Span]:
    """What a record needs to stay one, though a later subject be called Seal or True."""
    return [found.span() for found in _FORM.finditer(doc.text)] if is_record(view, doc.path) else []


def lift(view: View, name: str) -> Plan:
    """Let a purged subject, given by a name of it or its label, be written again."""
    draft = Draft(view)
    key = view.key()
    wanted = Fingerprint.of(key, name).digest if key else None
    stones = []
    for stone in tombstones(draft):
        is_named = name == stone.label or any(one.digest == wanted for one in stone.prints)
        if stone.blocked and is_named:
            stones.append(stone)
    if not stones:
        raise NotFound("That name is not blocked by a purge.")
    doc = draft.document(tombstones_path(view))
    for stone in stones:
        old = "\n".join(doc.lines[stone.start : stone.end])
        new = re.sub(r"(reingest_blocked\W+)true", r"\1false", old, flags=re.IGNORECASE)
        doc = doc.spliced(stone.start, stone.end, new.split("\n"))
    draft.write(doc.path, doc.data)
    plan = draft.plan(f"Lift the tombstone of {stones[0].label}", bookkeeping=False)
    return plan._replace(lifts=True)


def write_records(
    draft: Draft, prints: Sequence[Fingerprint], touched: Sequence[str], details: Mapping[str, Any]
) -> None:
    """`touched` are paths that are already redacted. `details` are the log's other fields."""
    first, *aliases = dict.fromkeys(prints)
    standing = next((s for s in tombstones(draft) if _blocks_all(s, prints)), None)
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
        "shape": first.shape,
        "aliases": [
            {"fingerprint": f"sha256:{one.digest}", "seal": one.seal, "shape": one.shape}
            for one in aliases
        ],
        "date": today,
        "scope": [part for part, paths in scope.items() if paths],
        "reingest_blocked": True,
        "memtend_format": 2,
    }
    numbers = re.findall(rf"{today}-(\d{{3,}})".encode(), draft.read(log_path(draft)) or b"")
    purge_id = f"{today}-{max(map(int, numbers), default=0) + 1:03}"
    entry = {"purge_id": purge_id, "date": today, **named, "scope": scope, **details}
    if not standing:
        _append(draft, tombstones_path(draft), "Tombstones", stone)
    _append(draft, log_path(draft), "Purges", {**entry, "reviewer": None, "memtend_format": 1})


def _blocks_all(stone: Tombstone, prints: Sequence[Fingerprint]) -> bool:
    """Tell whether it blocks these names already. One without a shape blocks any shape."""
    known = stone.prints
    return stone.blocked and all(one in known or one._replace(shape="") in known for one in prints)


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
