"""A memory's frontmatter: what it must hold, its id, and how it is written."""

import hashlib
import json
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import Any

from memtend.core.text import edits
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.frontmatter import as_text
from memtend.core.text.names import name_key, stem
from memtend.core.text.yaml_edit import Bare, render
from memtend.core.view import View

REQUIRED = (
    *("id", "title", "description", "type", "strength"),
    *("created", "modified", "source", "tags"),
)
_COUNT = r"[1-9][0-9]{0,14}"


def faults(doc: Document, types: Sequence[str]) -> dict[str, str]:
    """Return a message for each field that is missing or wrong, by the field's name."""
    fields = doc.front.fields

    def text(name: str, pattern: str = r"(?s).*\S.*") -> bool:
        return isinstance(fields.get(name), str) and bool(re.fullmatch(pattern, fields[name]))

    def day(name: str) -> tuple[bool, str]:
        return text(name) and first_date(fields[name]) == fields[name], "a date, as YYYY-MM-DD"

    rules = {
        "id": (text("id", "[0-9a-f]{7,8}"), "7 or 8 lower-case hex digits"),
        "title": (text("title"), "some text"),
        "description": (text("description"), "some text"),
        "type": (fields.get("type") in types, f"one of {', '.join(types)}"),
        "strength": (text("strength", _COUNT), "a whole number above 0"),
        "created": day("created"),
        "modified": day("modified"),
        "source": (text("source"), "the slug of a spec or a session"),
        "tags": (isinstance(fields.get("tags"), list), "a list"),
        "consolidated_from": (isinstance(fields.get("consolidated_from"), list), "a list of ids"),
        "consolidation_part": (
            text("consolidation_part", _COUNT) and text("consolidation_topic"),
            "a whole number above 0, beside a `consolidation_topic`",
        ),
    }
    return {
        name: f"`{name}` must be {wanted}." if name in fields else f"`{name}` is missing."
        for name, (good, wanted) in rules.items()
        if not good and (name in fields or name in REQUIRED)
    }


def number(value: Any) -> int:
    text = as_text(value)
    return int(text) if re.fullmatch("[0-9]{1,15}", text) else 0


def strength(doc: Document) -> int:
    return number(doc.field("strength")) or 1


def hashed(title: str) -> str:
    return hashlib.sha256(title.encode(errors="replace")).hexdigest()


def fresh_id(view: View, title: str, retired: Collection[str] = ()) -> str:
    """Return an unused id: 7 or 8 digits of the title's hash.

    A longer id is not valid, so if both are taken the title is salted.
    """
    for turn in count():
        digits = hashed(f"{title} {turn}" if turn else title)
        for one in (digits[:7], digits[:8]):
            if one not in retired and not any(one in card.names for card in view.named(one)):
                return one
    raise AssertionError


def with_slug(view: View, slug: str) -> list[str]:
    """The files of this slug, whatever their type or agent."""
    return [card.path for card in view.named(name_key(slug)) if stem(card.path) == slug]


def line(name: str, value: Any) -> str:
    """Write a field as CRUX does: strings quoted, dates and numbers bare, a list on one line."""
    if isinstance(value, list):
        return render(name, value, "" if name == "tags" else '"')[0]
    if isinstance(value, Bare | int):
        return f"{name}: {value}"
    plain = value.isprintable()  # JSON's quoting is YAML's too, and far quicker.
    return f"{name}: {json.dumps(value, ensure_ascii=False)}" if plain else render(name, value)[0]


def with_fields(doc: Document, values: Mapping[str, Any]) -> Document:
    """Set fields. An existing one keeps its style; a new one has CRUX's, and `id` comes first."""
    for name, value in values.items():
        if doc.key_path(name):
            if doc.value(name) != (str(value) if isinstance(value, int) else value):
                doc = edits.set_field(doc, name, value)
        elif value is not None:
            doc = doc if doc.front.end else doc.spliced(0, 0, ["---", "---"])
            starts = [key.start for key in doc.front.keys.values() if name == "id"]
            at = min(starts, default=doc.front.end - 1)
            doc = doc.spliced(at, at, [line(name, value)])
    return doc
