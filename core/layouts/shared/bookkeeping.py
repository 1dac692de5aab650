"""The bookkeeping that every layout needs: dates and links."""

import re
from datetime import date

from memtend.core.draft import Draft
from memtend.core.layouts.shared.anchors import follow_headings
from memtend.core.layouts.shared.relink import relinked, without_links
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.edits import set_field
from memtend.core.text.file_links import is_canvas
from memtend.core.text.index_rows import rows_of
from memtend.core.text.links import Link
from memtend.core.text.names import name_key, stem
from memtend.core.text.row_edits import without_rows
from memtend.core.text.yaml_edit import Bare


def update_dates(draft: Draft) -> None:
    """Move on the `updated` or `modified` of each revised entry that has one."""
    for doc in draft.documents(sorted(draft.revised)):
        old = draft.before.optional_document(draft.origin(doc.path))
        for name in ("updated", "modified"):
            if old and old.field(name) == doc.field(name):  # Else it was set on purpose.
                doc = _with_date(doc, name, draft.today)
        draft.put_bookkeeping(doc)


def update_links(draft: Draft) -> None:
    """Make links follow what moved or merged, and take out those to what was deleted."""
    before, successors = draft.before, {**draft.moved, **draft.merged}
    gone = {c.path for c in draft.changes() if c.action == "delete"} - successors.keys()
    sources = {source for path in (*successors, *gone) for source in before.backlinks(path)}
    # A new name can also capture wikilinks that were meant for another file.
    sources |= {source for path in draft.moved.values() for source in draft.backlinks(path)}
    sources |= {source for path in _renamed_entries(draft) for source in before.backlinks(path)}
    if successors:
        sources |= set(filter(is_canvas, before.other_files()))
    for path in sorted({draft.moved.get(path, path) for path in (*sources, *draft.moved)}):
        if doc := draft.optional_document(path):
            origin = draft.origin(path)
            if draft.layout.role(doc) == "pointer" and gone & {p for _, p in before.links(doc)}:
                draft.delete(path, upkeep=True)
                continue
            doc = _without_links(draft, doc, origin, gone)
            draft.put_bookkeeping(relinked(doc, origin, before, draft, successors))
    for path in sorted(draft.revised):
        follow_headings(draft, path)


def _renamed_entries(draft: Draft) -> list[str]:
    """The entries that no longer go by a title or name that links may use."""
    pairs = ((draft.before.card(path), draft.card(path)) for path in draft.revised)
    return [old.path for old, new in pairs if old and new and old.keys - new.keys]


def _without_links(draft: Draft, doc: Document, origin: str, gone: set[str]) -> Document:
    """Take out the links to deleted entries, and the row of an entry that was merged away."""

    def target_of(link: Link) -> str:
        return draft.before.resolve(origin, link.kind, link.target) or ""

    def words_for(link: Link) -> str:
        card = draft.before.card(target_of(link))
        return _replacement_text(link, card.title if card else link.target)

    if doc.dialect.listing and draft.merged:
        # The row of a merged entry goes if the one that stays has a row of its own.
        listed = {target_of(row.link) for row in rows_of(doc, doc.links)}
        doc = without_rows(doc, lambda link: draft.merged.get(target_of(link)) in listed)
    if not gone or is_canvas(doc.path):
        return doc
    return without_links(doc, lambda link: target_of(link) in gone, words_for)


def _replacement_text(link: Link, title: str) -> str:
    """Return the text that replaces a dead link.

    A wikilink or a name is a word of its sentence. A path says less than the title does.
    """
    if link.kind == "name" or (link.kind == "wiki" and link.key != name_key(title)):
        return stem(link.target)
    return title


def _with_date(doc: Document, name: str, today: date) -> Document:
    old = doc.field(name)
    if re.fullmatch(r"\d{4}-\d\d", old):
        return set_field(doc, name, Bare(f"{today:%Y-%m}"))
    if not first_date(old) or first_date(old) == str(today):
        return doc
    if re.match(r"[\d-]{10}[T ]\d\d:", old):  # Keep the shape that its reader expects.
        time = re.match(r".[\d:.]+", old[10:])
        midnight = re.sub(r"\d", "0", time[0]) + old[10 + time.end() :] if time else ""
        return set_field(doc, name, Bare(f"{today}{midnight}"))
    return set_field(doc, name, Bare(today))


def warn_of_unlistable(draft: Draft, path: str) -> None:
    draft.warnings.append(f"No index row can hold the name of {path}. Rename the file.")
