"""Making, changing, moving and removing whole entries."""

import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import Any

from memtend.core.actions.facts import require_entry
from memtend.core.actions.old_names import with_old_name_warnings
from memtend.core.draft import Draft, combine
from memtend.core.errors import Clash, MemtendError
from memtend.core.layouts.shared.new_entry import NewEntry, clean_path, create
from memtend.core.plan import Plan
from memtend.core.storage.spelling import with_slashes
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.encoding import merge_text
from memtend.core.text.fact_lookup import require_text
from memtend.core.text.frontmatter import as_list
from memtend.core.text.link_edits import as_label
from memtend.core.text.names import (
    folder_of,
    is_file_name,
    is_markdown,
    one_line,
    slug,
    stem,
)
from memtend.core.text.yaml_edit import Bare
from memtend.core.view import View

_TEXT_FIELDS = ("id", "title", "name", "description", "permalink", "source")
_NON_TEXT_VALUE = r"0|-?[1-9]\d{0,14}|true|false|\d{4}-\d\d-\d\d"


class EditClash(Clash):
    """`text` has both versions between conflict markers, and `base` is the file as it is now."""

    def __init__(self, path: str, text: str, base: str) -> None:
        super().__init__(
            f"Someone else has changed the same lines of {path}.", "Nothing was saved."
        )
        self.text, self.base = text, base


def init(view: View) -> Plan:
    """Write the files that a new store of this layout starts with. None is overwritten."""
    draft = Draft(view)
    for path, text in view.layout.starter(view).items():
        if not view.exists(path) and not view.locate(path):
            draft.write(path, text.encode())
    return draft.plan("Start the store", bookkeeping=False)


def new(
    view: View,
    title: str,
    *,
    folder: str = "",
    type: str = "",
    description: str = "",
    tags: Sequence[str] = (),
    source: str = "",
    agent: str = "",
    body: str = "",
    qualifier: str = "",
) -> Plan:
    """Make an entry. A `qualifier` is the word that tells it from another of the same name."""
    draft = Draft(view)
    entry = NewEntry(title, folder, type, description, tuple(tags), source, agent, body)
    return draft.plan(f"Create {create(draft, entry, qualifier)}")


def set_fields(view: View, entry: str, values: Mapping[str, str]) -> Plan:
    """Set fields, in the frontmatter or as labelled lines. An empty value removes its field."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    require_entry(view, path)
    view.layout.fields.require(doc)
    for name, text in values.items():
        if not re.fullmatch(r"\w[\w .-]{0,39}", name):
            raise MemtendError(f"“{name}” cannot be the name of a field.")
        if name.lower() == "title":
            doc = edits.set_title(doc, require_text(text))
            continue
        if name.lower() in ("tags", "keywords") and doc.value(name) is None:
            name = view.layout.fields.tags
        value: Any = text or None
        if text and (name.lower() in ("tags", "aliases") or isinstance(doc.value(name), list)):
            value = as_list(text[1:-1] if re.fullmatch(r"\[[^\[].*\]", text) else text)
        elif re.fullmatch(_NON_TEXT_VALUE, text) and name.lower() not in _TEXT_FIELDS:
            value = Bare(text)
        doc = view.layout.fields.set(doc, name, value)
    draft.put(doc)
    return draft.plan(f"Set fields of {path}")


def edit(view: View, entry: str, text: str, *, base: str | None = None) -> Plan:
    """Give an entry this text. With `base`, the text that was edited, others' changes stay too."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    if base is not None and base != doc.text:
        text, clean = merge_text(base, text, doc.text)
        if not clean:
            raise EditClash(path, text, doc.text)
    edited = doc.with_text(text)
    draft.put(edited)
    if doc.front.fields and not edited.front.end:
        draft.warnings.append("The frontmatter is gone, or no longer stands between two `---`.")
        return draft.plan(f"Edit {path}")._replace(preview=True)
    return draft.plan(f"Edit {path}")


def move(view: View, entry: str, to: str) -> Plan:
    """Rename an entry, or move it into a folder, mending the links to it and from it."""
    to = with_slashes(require_text(to))
    path, new = view.find(entry), clean_path(to)
    name = posixpath.basename(path)
    if not new or to.endswith("/") or (os.path.isdir(view.root / new) and not is_markdown(new)):
        new = posixpath.join(new, name)
    elif not is_markdown(new):
        new += name[len(stem(name)) :]
        if "/" not in to and not view.layout.holds(new):  # Where the root holds no entries.
            new = posixpath.join(folder_of(path), new)
    new = view.speller.spell_folder(new)
    return _plan_move(view, path, new, f"Move {path} to {new}")


def rename(view: View, entry: str, title: str) -> Plan:
    """Give an entry a new title and the file name that goes with it. Links follow."""
    path, title = view.find(entry), one_line(require_text(title))
    require_entry(view, path)
    name, old = posixpath.basename(path), view.document(path)
    own = stem(name)
    lead = re.match(rf"{re.escape(old.field('type'))}[_-]", own) if old.field("type") else None
    new_stem = title if own == old.title != slug(own) and is_file_name(title) else slug(title)
    if "_" in own[lead.end() if lead else 0 :] and new_stem != title:
        new_stem = new_stem.replace("-", "_")
    new = posixpath.join(folder_of(path), (lead[0] if lead else "") + new_stem + name[len(own) :])

    def relabel(now: View) -> Plan:
        draft = Draft(now)
        for doc in now.documents(now.backlinks(new)):
            draft.put_bookkeeping(_with_labels_renamed(now, doc, new, old.title, title))
        return draft.plan("Rename links", bookkeeping=False)

    steps = [lambda now: move(now, path, new)] if new != path else []
    steps += [lambda now: set_fields(now, new, {"title": title}), relabel]
    return combine(view, f"Rename {path} to {new}", steps)._replace(preview=True)


def _with_labels_renamed(view: View, doc: Document, path: str, old: str, new: str) -> Document:
    """Change the words of each link to `path` that are just its old title."""
    spans = []
    for link, target in view.links(doc):
        start = link.span[0] + 1
        if target == path and doc.lines[link.row].startswith(f"[{old}](", start - 1):
            spans.append((link.row, (start, start + len(old)), as_label(new)))
    return edits.replace_spans(doc, spans)


def delete(view: View, entry: str) -> Plan:
    """Remove an entry and its index row. Links to it become plain words. It can be undone."""
    draft, path = Draft(view), view.find(entry)
    draft.delete(path)
    return draft.plan(f"Delete {path}")


def archive(view: View, entry: str) -> Plan:
    path = view.find(entry)
    if view.layout.is_archived(path):
        raise MemtendError(f"{path} is already in the archive.")
    return _plan_move(view, path, view.layout.archive.archived_path(view, path), f"Archive {path}")


def restore(view: View, entry: str) -> Plan:
    """Bring an entry back from the archive."""
    path = view.find(entry)
    if not view.layout.is_archived(path):
        raise MemtendError(f"{path} is not in the archive.")
    return _plan_move(view, path, view.layout.archive.restored_path(view, path), f"Restore {path}")


def _plan_move(view: View, path: str, new: str, summary: str) -> Plan:
    if view.layout.is_index(path) or view.layout.is_index(new):
        raise MemtendError("An index keeps its name and its place, where the agent looks for it.")
    draft, new = Draft(view), view.speller.spell_folder(new)
    draft.move(path, new)
    return with_old_name_warnings(view, draft.plan(summary), path, new)


def bring_back(view: View, path: str, data: bytes) -> Plan:
    """Put back an old version of a file, with its index row."""
    draft = Draft(view)
    draft.write(path, data)
    return draft.plan(f"Bring back {path}")
