"""Making a new entry, in the place and with the fields that its layout wants."""

import posixpath
import re
from typing import NamedTuple

from memtend.core.draft import Draft
from memtend.core.errors import MemtendError, NameTaken
from memtend.core.storage.folder import is_hidden
from memtend.core.storage.spelling import with_slashes
from memtend.core.text.document import Document
from memtend.core.text.fact_lookup import require_source, require_text
from memtend.core.text.names import folder_of, name_key, one_line, same_name, words
from memtend.core.view import View

_TAKEN_HINT = "Add to it, or give a word that tells the two apart (--qualifier)."


class NewEntry(NamedTuple):
    """What a person gave for a new entry."""

    title: str
    folder: str = ""
    type: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    source: str = ""
    agent: str = ""
    body: str = ""


def create(draft: Draft, entry: NewEntry, qualifier: str = "") -> str:
    """Write a new entry on a draft, and return its path.

    A `qualifier` is the word that tells it from another entry of the same name.
    """
    layout = draft.layout
    title = one_line(require_text(entry.title))
    entry = entry._replace(title=title, folder=draft.speller.spell(clean_path(entry.folder)))
    namesake = _namesake(draft, layout.entry_path(draft, entry), title)
    if qualifier:
        if not any(word.isalpha() for word in words(qualifier)):
            raise MemtendError("A number tells nobody apart.", "Give a role, a firm or a place.")
        entry = entry._replace(title=f"{title} ({one_line(qualifier)})")
    elif namesake:
        raise NameTaken(f"{namesake} already exists.", _TAKEN_HINT)
    path = draft.speller.spell_folder(layout.entry_path(draft, entry))
    draft.require_free(path, _TAKEN_HINT)
    others = [card for card in draft.named(name_key(entry.title)) if card.role == "entry"]
    draft.warnings += [f"{card.path} goes by that name too." for card in others[:3]]

    doc = _with_title_and_fields(draft, path, entry)
    if namesake and layout.fields.form == "labels":
        link = layout.links.write(draft, path, namesake)
        doc = layout.fields.set(doc, "not to be confused with", link)
    draft.create(_with_body(draft, doc, entry))
    return path


def _with_title_and_fields(view: View, path: str, entry: NewEntry) -> Document:
    from memtend.core.text.new_file import new_file_text  # It loads PyYAML, which is slow.

    layout, title = view.layout, f"# {entry.title}\n"
    fields = {name: value for name, value in layout.new_fields(view, entry).items() if value}
    empty = layout.document(path, b"")
    if layout.fields.form == "frontmatter":
        return empty.with_text(new_file_text(fields, title, blank_line=False))
    doc = empty.with_text(title)
    for name, value in fields.items():
        doc = layout.fields.set(doc, name, value)
    return doc


def _with_body(view: View, doc: Document, entry: NewEntry) -> Document:
    if not entry.body.strip():
        return doc
    style = view.layout.facts
    lines = entry.body.replace("\r\n", "\n").strip("\n").split("\n")
    if style.always_dated and len(lines) == 1:
        source = require_source(entry.source or "stated")
        return style.add(view, doc, style.new_lines(view, doc, lines[0], source))
    return doc.spliced(len(doc.lines), len(doc.lines), ["", *lines])


def _namesake(view: View, path: str, title: str) -> str | None:
    """The file at this path, or else an entry beside it with this title."""
    if found := view.locate(path):
        return found
    for card in view.named(name_key(title)):
        is_beside = folder_of(card.path) == folder_of(path)
        if is_beside and card.role == "entry" and same_name(card.title, title):
            return card.path
    return None


def clean_path(path: str) -> str:
    """A typed path, refused if it holds what no file name should."""
    path = with_slashes(path)
    if re.search(r'[\x00-\x1f\x7f<>:"\\|?*]', path):
        raise MemtendError(f"{path!r} is not a safe name for a file.")
    path = posixpath.normpath(path.strip())
    if is_hidden(path) or is_hidden(f"{path}/"):
        raise MemtendError(f"{path} would be hidden from the store.", "Choose another name.")
    return "" if path == "." else path
