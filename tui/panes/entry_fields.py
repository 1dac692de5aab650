"""An entry's fields: the few that stand on the line under its title, and the rest."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text

from memtend.core.loading.loaded import estimate_tokens
from memtend.core.text.document import Document
from memtend.core.text.frontmatter import as_text
from memtend.core.text.invisible import replace_invisible
from memtend.core.text.names import counted, one_line
from memtend.core.view import View
from memtend.tui.drawing import fit_width, join_text, safe_text
from memtend.tui.panes.index_columns import ago

# These say whether, when or how far the entry holds.
_ON_THE_LINE = ("status", "confidence", "priority", "tier", "expires", "paths", "globs", "applyto")
_SUMMED_UP = ("type", "updated", "modified", *_ON_THE_LINE)
_TAGS = ("tags", "keywords")
_ALWAYS_SHOWN = ("not to be confused with",)


class ShownField(NamedTuple):
    name: str
    value: str
    start: int
    end: int


def fields_of(doc: Document) -> list[ShownField]:
    """List the fields that have a value, with those under `metadata` taken singly."""
    fields = []
    for name, value, start, end in doc.fields:
        nested = doc.front.fields.get(name) if name == "metadata" else None
        if isinstance(nested, dict):
            fields += [
                ShownField(str(key), as_text(item), start, end) for key, item in nested.items()
            ]
        else:
            fields.append(ShownField(name, value, start, end))
    return [field for field in fields if field.value and not _heads_the_entry(doc, field)]


def must_show(doc: Document, field: ShownField, marks: Sequence[str]) -> bool:
    """Whether a field needs a line even when folded.

    It does if it has a link to follow, a word that a search found, or text that only an agent
    would otherwise read.
    """
    has_link = any(
        field.start <= link.row < field.end and link.target in field.value for link in doc.links
    )
    is_hiding = "<!--" in field.value or replace_invisible(field.value, lambda _: "") != field.value
    was_found = any(mark in field.value for mark in marks)
    return has_link or is_hiding or was_found or field.name.lower() in _ALWAYS_SHOWN


def count_folded(folded: Sequence[ShownField]) -> int:
    """Count the folded fields that the summary says nothing of."""
    return sum(field.name.lower() not in (*_SUMMED_UP, *_TAGS) for field in folded)


def summary(view: View, doc: Document, folded: Sequence[ShownField], checked: str) -> str:
    """Say an entry's type, standing, age, size and tags. A narrow pane cuts off the end."""
    card, words = view.card(doc.path), []
    if card and card.type:
        words.append(card.type)
    words += [f"{one.name}: {one.value}" for one in folded if one.name.lower() in _ON_THE_LINE]
    if card and card.updated:
        verb = "updated" if card.is_dated else "committed" if card.committed else "changed"
        words.append(f"{verb} {ago(card.updated, view.today)}")
    if checked:
        words.append(f"checked {ago(checked, view.today)}")
    words.append(counted(estimate_tokens(doc.text), "token"))
    if any(field.name.lower() in _TAGS for field in folded):
        words.append(", ".join(doc.tags))
    return one_line(" · ".join(words))


def lay_out_summary(folded: int, texts: list[Text], width: int) -> list[Text]:
    """Keep the summary to one line, which ends by saying how many fields it leaves out."""
    more = safe_text(f" · +{counted(folded, 'field')}" if folded else "", "muted")
    room = min(texts[0].cell_len, width - more.cell_len)
    return [join_text(fit_width(texts[0], room), more)]


def _heads_the_entry(doc: Document, field: ShownField) -> bool:
    name, value = field.name.lower(), one_line(field.value)
    if name == "description":
        return value == doc.field("description")
    return name in ("title", "name") and value == doc.title
