"""The archive: one flat folder of dated names, each file noting where it came from."""

import posixpath
import re
from datetime import timedelta
from itertools import chain, count

from memtend.core.agents.tiered.files import DECISIONS, GLOSSARY, LOOPS, default_folder
from memtend.core.draft import Draft
from memtend.core.layouts.parts.archive import Archive
from memtend.core.layouts.shared.bare_paths import paths_in
from memtend.core.storage.folder import is_hidden
from memtend.core.text.document import Document
from memtend.core.text.edits import set_field
from memtend.core.text.names import folder_of, is_markdown, stem
from memtend.core.view import View

ORIGIN = "originally_at"
_COLD_KEYS = (ORIGIN, "retired_on", "retired_because_compiled", "force_retired")
_FOLDERS = ("research", "content", "audits", "monitoring", "entities")


class DatedArchive(Archive):
    def archived_path(self, view: View, path: str) -> str:
        """Return a dated path. If it is taken, add the time of day, or the next free second."""
        start = f"{self.folder}/{view.today}-{stem(path)}"
        timed = (f"{start}-{view.now + timedelta(seconds=n):%H%M%S}.md" for n in count())
        names = chain([f"{start}.md"], timed)
        return next(name for name in names if not view.exists(name) and not view.locate(name))

    def restored_path(self, view: View, path: str) -> str:
        """Return the path that the file records, or else a guess from its place and the store."""
        doc = view.document(path)
        if origin := origin_of(view, doc):
            return origin
        folder, name = posixpath.split(path[len(self.folder) + 1 :])
        if dated := re.fullmatch(r"\d{4}-\d\d-\d\d-(.+?)(?:-\d{6})?(\.\w+)", name):
            name = dated[1] + dated[2]
        if name in (DECISIONS, GLOSSARY, LOOPS):
            return name
        folder = re.sub(r"^\d{4}[^/]*/?", "", folder)  # Some archives have a folder for each year.
        return posixpath.join(folder or _likely_folder(view, doc, name), name)


def origin_of(view: View, doc: Document) -> str | None:
    path = posixpath.normpath(doc.field(ORIGIN)).removeprefix(view.layout.links.root_prefix)
    inside = path.isprintable() and not re.match(r"/|~|\.\./|\w:", path) and not is_hidden(path)
    return path if inside and is_markdown(path) and not view.layout.is_archived(path) else None


def update_origins(draft: Draft) -> None:
    """Note the old path in what enters the archive, and take the note out of what leaves it."""
    is_archived = draft.layout.is_archived
    for old, new in {**draft.moved, **draft.merged}.items():
        if is_archived(old) == is_archived(new):
            continue
        doc = draft.optional_document(new)
        if doc is None:
            continue
        if not doc.front.editable:
            draft.warnings.append(f"{new} has broken frontmatter, so `{ORIGIN}` is not kept.")
        elif not is_archived(new):
            draft.put_bookkeeping(_without_cold_keys(doc))
        elif old in draft.moved:
            draft.put_bookkeeping(set_field(doc, ORIGIN, draft.layout.links.root_prefix + old))


def _without_cold_keys(doc: Document) -> Document:
    keys = [key for key in _COLD_KEYS if doc.key_path(key)]
    for key in keys:
        doc = set_field(doc, key, None)
    return doc.spliced(0, 2, []) if keys and doc.lines[:2] == ["---", "---"] else doc


def _likely_folder(view: View, doc: Document, name: str) -> str:
    """Guess from an old path in any file, then from its category, type or name."""
    # An archive made by hand leaves the old path behind in other files.
    for other in view.documents([doc.path, *sorted(view.cards)]):
        for _, _, path in paths_in(view, other):
            gone = posixpath.basename(path) == name and not view.exists(path)
            if gone and not view.layout.is_archived(path) and ".." not in path:
                return folder_of(path)
    fields = (doc.field(key) for key in ("category", "source_category", "archived_from", "type"))
    for clue in (*fields, *re.findall(r"memory/(\w+)/(?![\w.])", doc.text), name):
        if found := next((one for one in _FOLDERS if one[:5] in clue.lower()), None):
            return found
    return default_folder(doc.field("type"))
