"""Pooling the frontmatter and the labelled lines of two entries."""

import re

from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line
from memtend.core.text.frontmatter import as_list, as_text
from memtend.core.text.logseq import LISTS, LogseqPage
from memtend.core.text.names import fold, stem
from memtend.core.view import View

# Fields that are about the file and not its subject. The entry that stays keeps its own.
_OWN_FIELDS = ("id", "name", "title", "permalink", "node", "created", "updated", "modified")


def pool_fields(
    view: View, doc: Document, other: Document, name: str, description: str | None
) -> Document:
    """Give `doc` the fields of `other`, whose file was called `name`. A clash becomes a fact."""
    labelled = view.layout.fields.form == "labels" or not (doc.front.end or other.front.end)
    fields = {label.name: label.value for label in other.header_labels} | other.front.fields
    if isinstance(nested := fields.get("metadata"), dict):
        fields = {key: value for key, value in fields.items() if key != "metadata"}
        fields = nested | fields
    left_over = []
    for key, value in fields.items():
        if key in view.layout.fields.computed:
            continue
        mine = doc.value(key)
        if key.lower() in _OWN_FIELDS or not value or as_text(mine) == as_text(value):
            continue
        # Numbers in a list go by their place, as a latitude and a longitude do.
        numbers = mine and all(re.fullmatch(r"-?\d+\.\d+", one) for one in as_list(value))
        is_set = list in (type(mine), type(value)) and not numbers
        if key.lower() in ("tags", "keywords", "aliases") or is_set:
            doc = _pooled(doc, key, as_list(value), labelled)
        elif mine is None and key in other.front.keys and doc.front.end and not labelled:
            # As typed, so that numbers stay numbers.
            span, at = other.front.keys[key], doc.front.end - 1
            doc = doc.spliced(at, at, other.lines[span.start : span.end])
        elif not mine:
            doc = edits.set_field(doc, key, value, as_label=labelled)
        elif key.lower() == "description" and description == as_text(value):
            left_over.append(f"Also described as: {as_text(mine)}")
        else:
            label = "Also described as" if key.lower() == "description" else f"Other {key}"
            left_over.append(f"{label}: {as_text(value)}")
    if description is not None:
        doc = edits.set_field(doc, "description", description, as_label=labelled)
    title = other.title if other.title != stem(other.path) else name
    heading = other.heading.title if other.heading else ""
    names = [title, heading, other.field("name") if other.key_path("name") else ""]
    names = [name for name in names if name and fold(name) != fold(doc.title)]
    doc = _pooled(doc, "keywords" if labelled else "aliases", names, labelled)
    notes = [fact_line(text, None, None) for text in left_over]
    return edits.add_apart(doc, notes) if notes else doc


def _pooled(doc: Document, key: str, values: list[str], labelled: bool) -> Document:
    mine = as_list(doc.value(key))
    known = {fold(value) for value in mine}
    new = list({fold(value): value for value in values if fold(value) not in known}.values())
    return edits.set_field(doc, key, [*mine, *new], as_label=labelled) if new else doc


def pool_properties(doc: LogseqPage, other: LogseqPage, title: str) -> tuple[Document, Document]:
    """Give a Logseq page the properties of another, and that one's `title` as an alias.

    Also returns the other page without them. A clash becomes a fact.
    """
    pooled: Document = doc
    left_over = []
    for name, (_, value) in other.properties.items():
        _, mine = doc.properties.get(name, (0, ""))
        if name in LISTS:
            pooled = _pooled(pooled, name, as_list(value), labelled=False)
        elif name == "title" or fold(mine) == fold(value):
            continue
        elif mine:
            left_over.append(fact_line(f"Other {name}: {value}", None, None))
        else:
            pooled = edits.set_field(pooled, name, value)
    if fold(title) not in map(fold, pooled.names):
        pooled = _pooled(pooled, "alias", [f"[[{title}]]" if "," in title else title], False)
    for name in other.properties:
        other = other.with_property(name, "")
    return edits.append(pooled, left_over) if left_over else pooled, other


def with_unread_fields(doc: Document, other: Document) -> Document:
    """Frontmatter with comments or faults says more than its fields do, so it is kept as typed."""
    lines = "\n".join(other.lines[: other.front.end]).strip().split("\n")[1:-1]
    remarks = [line for line in lines if re.search(r"(^|\s)# ", line) and line not in doc.lines]
    if lines and (remarks or other.front.problems):
        return edits.append(doc, ["~~~~yaml", *lines, "~~~~"])
    return doc
