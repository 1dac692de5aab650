"""How this store names and heads its files, so that a new one looks like the rest."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from memtend.core.layouts.shared.listed_entries import is_listable
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.text.card import Card
from memtend.core.text.names import one_line, slug, stem
from memtend.core.text.yaml_edit import Bare
from memtend.core.view import View

TYPES = ("user", "feedback", "project", "reference")
_USUAL_TYPE = "project"
_SAMPLE = 60  # Files that vote on the style. With this many, a large store need not be read whole.


def commonest(values: Iterable[str], default: str) -> str:
    return next((value for value, _ in Counter(values).most_common(1)), default)


def path_for(view: View, entry: NewEntry) -> str:
    """`feedback_short_replies.md`, `feedback_short-replies.md` or `short-replies.md`."""
    parts = [_name_parts(card) for card in _sample_topics(view)]
    separator = commonest((separator for separator, _ in parts), "")
    gap = commonest(
        (gap for _, rest in parts for gap in re.findall("[-_]", rest)[:1]), separator or "-"
    )
    name, kind = slug(entry.title), slug(entry.type or _USUAL_TYPE)
    if separator:
        name = f"{kind}{separator}{name.removeprefix(f'{kind}-').replace('-', gap)}"
    return posixpath.join(entry.folder, f"{name if separator else name.replace('-', gap)}.md")


def fields_for(view: View, entry: NewEntry) -> dict[str, Any]:
    docs = [doc for doc in view.documents(c.path for c in _sample_topics(view)) if doc.front.end]

    def usual_key(key: str, default: str = "") -> str:
        return commonest((".".join(doc.key_path(key)) for doc in docs), default)

    def name_style(name: str, path: str) -> str:
        if name == stem(path):
            return "stem"
        return "slug" if name == slug(name) else "title"

    names = {"stem": stem(path_for(view, entry)), "slug": slug(entry.title), "title": entry.title}
    type_key = usual_key("type", "metadata.type")  # Replit's files have no type.
    fields = {
        "name": names[commonest((name_style(doc.field("name"), doc.path) for doc in docs), "slug")],
        "description": one_line(entry.description or entry.title),
        usual_key("node_type"): "memory",
        type_key or "type": entry.type or (_USUAL_TYPE if type_key else ""),
        usual_key("modified"): Bare(f"{view.today}T00:00:00.000Z"),
        "tags": list(entry.tags),
    }
    return {key: value for key, value in fields.items() if key}


def _sample_topics(view: View) -> list[Card]:
    """An even sample of the topic files."""
    cards = [card for path, card in sorted(view.cards.items()) if is_listable(view, path)]
    return cards[:: len(cards) // _SAMPLE + 1]


def _name_parts(card: Card) -> tuple[str, str]:
    """What joins the type to the rest of the file's name, if it starts with one; and the rest."""
    kinds = "|".join(map(re.escape, filter(None, (card.type, *TYPES))))
    found = re.match(f"(?:{kinds})([-_])(.+)", stem(card.path))
    return (found[1], found[2]) if found else ("", stem(card.path))
