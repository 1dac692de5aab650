"""Making, changing, moving and removing whole entries."""

import os
import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import Any

from memtend.core.actions.facts import require_source, require_text, with_facts
from memtend.core.draft import Draft
from memtend.core.errors import Clash, MemtendError, NameTaken
from memtend.core.layouts.base import NewEntry
from memtend.core.plan import Plan
from memtend.core.storage.folder import is_hidden
from memtend.core.text import edits
from memtend.core.text.encoding import merge_text
from memtend.core.text.fact_edits import fact_line
from memtend.core.text.frontmatter import as_list
from memtend.core.text.names import (
    folder_of,
    is_markdown,
    name_key,
    one_line,
    same_name,
    stem,
    words,
)
from memtend.core.text.yaml_edit import Bare
from memtend.core.view import View

_TEXT_FIELDS = ("id", "title", "name", "description", "permalink", "source")
_TYPED = r"0|-?[1-9]\d{0,14}|true|false|\d{4}-\d\d-\d\d"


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


def create(draft: Draft, entry: NewEntry, qualifier: str = "") -> str:
    """Write a new entry on a draft, and return its path."""
    layout = draft.layout
    entry = entry._replace(title=one_line(require_text(entry.title)), folder=_clean(entry.folder))
    namesake = _namesake(draft, layout.entry_path(draft, entry), entry.title)
    if qualifier:
        if not any(word.isalpha() for word in words(qualifier)):
            raise MemtendError("A number tells nobody apart.", "Give a role, a firm or a place.")
        entry = entry._replace(title=f"{entry.title} ({one_line(qualifier)})")
    path = layout.entry_path(draft, entry)
    elsewhere = (card for card in draft.named(name_key(entry.title)) if card.role == "entry")
    draft.warnings += [f"{card.path} goes by that name too." for card in elsewhere][:3]
    taken = draft.locate(path) if qualifier else namesake
    if taken or draft.exists(path):
        hint = "Add to it, or give a word that tells the two apart (--qualifier)."
        raise NameTaken(f"{taken or path} already exists.", hint)
    doc = layout.document(path, b"").with_text(f"# {entry.title}\n")
    for name, value in layout.new_fields(draft, entry).items():
        if value:
            doc = edits.set_field(doc, name, value, as_label=layout.labelled)
    if namesake and layout.labelled:
        link = layout.link(draft, path, namesake)
        doc = edits.set_field(doc, "not to be confused with", link, as_label=True)
    body = entry.body.replace("\r\n", "\n").strip("\n").split("\n")
    if entry.body.strip() and layout.dated and len(body) == 1:
        source = require_source(entry.source or "stated")
        doc = with_facts(draft, doc, [fact_line(body[0], str(draft.today), source)])
    elif entry.body.strip():
        doc = doc.spliced(len(doc.lines), len(doc.lines), ["", *body])
    draft.put(doc)
    return path


def set_fields(view: View, entry: str, values: Mapping[str, str]) -> Plan:
    """Set fields, in the frontmatter or as labelled lines. An empty value removes its field."""
    draft, path = Draft(view), view.find(entry)
    doc = draft.document(path)
    for name, text in values.items():
        if not re.fullmatch(r"\w[\w .-]{0,39}", name):
            raise MemtendError(f"“{name}” cannot be the name of a field.")
        if name.lower() == "title":
            doc = edits.set_title(doc, require_text(text))
            continue
        if name.lower() in ("tags", "keywords") and doc.value(name) is None:
            name = view.layout.tags_field
        value: Any = text or None
        if text and (name.lower() in ("tags", "aliases") or isinstance(doc.value(name), list)):
            value = as_list(text[1:-1] if re.fullmatch(r"\[[^\[].*\]", text) else text)
        elif re.fullmatch(_TYPED, text) and name.lower() not in _TEXT_FIELDS:
            value = Bare(text)
        doc = edits.set_field(doc, name, value, as_label=view.layout.labelled)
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
    path, new = view.find(entry), _clean(require_text(to))
    name = posixpath.basename(path)
    if not new or to.endswith("/") or (os.path.isdir(view.root / new) and not is_markdown(new)):
        new = posixpath.join(new, name)
    elif not is_markdown(new):
        new += name[len(stem(name)) :]
        if "/" not in to and not view.layout.holds(new):  # Where the root holds no entries.
            new = posixpath.join(folder_of(path), new)
    return _moved(view, path, new, f"Move {path} to {new}")


def delete(view: View, entry: str) -> Plan:
    """Remove an entry and its index row. Links to it become plain words. It can be undone."""
    draft, path = Draft(view), view.find(entry)
    draft.delete(path)
    return draft.plan(f"Delete {path}")


def archive(view: View, entry: str) -> Plan:
    path = view.find(entry)
    if view.layout.is_archived(path):
        raise MemtendError(f"{path} is already in the archive.")
    return _moved(view, path, view.layout.archive_path(view, path), f"Archive {path}")


def restore(view: View, entry: str) -> Plan:
    """Bring an entry back from the archive."""
    path = view.find(entry)
    if not view.layout.is_archived(path):
        raise MemtendError(f"{path} is not in the archive.")
    return _moved(view, path, view.layout.restored_path(view, path), f"Restore {path}")


def _namesake(view: View, path: str, title: str) -> str | None:
    """The file at this path, or else an entry beside it with this title."""
    beside = (c for c in view.named(name_key(title)) if folder_of(c.path) == folder_of(path))
    titled = (c.path for c in beside if c.role == "entry" and same_name(c.title, title))
    return view.locate(path) or next(titled, None)


def _moved(view: View, path: str, new: str, summary: str) -> Plan:
    if view.layout.is_index(path) or view.layout.is_index(new):
        raise MemtendError("An index keeps its name and its place, where the agent looks for it.")
    draft = Draft(view)
    draft.move(path, new)
    plan, name = draft.plan(summary), posixpath.basename(path)
    if name != posixpath.basename(new) and (quoting := draft.holding(f"`{name}`")):
        listed = ", ".join(quoting[:3]) + (" and more" if quoting[3:] else "")
        warning = f"`{name}` is no link in {listed}, and stays as it is there."
        return plan._replace(warnings=(*plan.warnings, warning))
    return plan


def _clean(path: str) -> str:
    """A typed path, refused if it holds what no file name should."""
    if re.search(r'[\x00-\x1f\x7f<>:"\\|?*]', path):
        raise MemtendError(f"{path!r} is not a safe name for a file.")
    path = posixpath.normpath(path.strip())
    if is_hidden(path) or is_hidden(f"{path}/"):
        raise MemtendError(f"{path} would be hidden from the store.", "Choose another name.")
    return "" if path == "." else path


def bring_back(view: View, path: str, data: bytes) -> Plan:
    """Put back an old version of a file, with its index row."""
    draft = Draft(view)
    draft.write(path, data)
    return draft.plan(f"Bring back {path}")
