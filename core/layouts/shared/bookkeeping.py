"""The bookkeeping that every layout needs: dates and links."""

import re
from datetime import date

from memtend.core.draft import Draft
from memtend.core.layouts.shared.relink import relinked, unlinked, without_rows
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.edits import set_field
from memtend.core.text.links import Link
from memtend.core.text.names import name_key, stem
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
    for path in sorted({draft.moved.get(path, path) for path in (*sources, *draft.moved)}):
        if doc := draft.optional_document(path):
            origin = draft.origin(path)
            if draft.layout.role(doc) == "pointer" and gone & {p for _, p in before.links(doc)}:
                draft.delete(path, upkeep=True)
                continue
            doc = _without_links(draft, doc, origin, gone)
            draft.put_bookkeeping(relinked(doc, origin, before, draft, successors))


def _renamed_entries(draft: Draft) -> list[str]:
    """The entries that no longer go by a title or name that links may use."""
    pairs = ((draft.before.card(path), draft.card(path)) for path in draft.revised)
    return [old.path for old, new in pairs if old and new and old.keys - new.keys]


def _without_links(draft: Draft, doc: Document, origin: str, gone: set[str]) -> Document:
    before, listing = draft.before, draft.layout.is_index(doc.path)
    resolved = [(link, before.resolve(origin, link.kind, link.target)) for link in doc.links]
    if listing:
        # The row of a merged entry goes if the one that stays has a row of its own.
        listed = {path for _, path in resolved}
        gone = gone | {old for old, kept in draft.merged.items() if kept in listed}
    dead: list[tuple[Link, str]] = [
        (link, path) for link, path in resolved if path and path in gone
    ]
    if not dead:
        return doc
    if listing:
        others = [
            link for link, path in resolved if path not in gone and (path or link.kind != "name")
        ]
        return without_rows(doc, [link for link, _ in dead], others)
    cards = [(link, before.card(path)) for link, path in dead]
    return unlinked(
        doc, [(link, _replacement_text(link, card.title)) for link, card in cards if card]
    )


def _replacement_text(link: Link, title: str) -> str:
    """Return the text that replaces a dead link.

    A wikilink is a word of its sentence. Other links are paths, which say less than a title.
    """
    return stem(link.target) if link.kind == "wiki" and link.key != name_key(title) else title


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
