"""Updating the wiki after any write, and checking its pages."""

from collections.abc import Iterator

from memtend.core.agents.tiered.wiki import compiling, indexes, pages, unresolved
from memtend.core.agents.tiered.wiki.gathering import gather
from memtend.core.agents.tiered.wiki.logs import log
from memtend.core.check import CheckContext
from memtend.core.draft import Draft
from memtend.core.finding import Finding
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.ref import at_place


def update(draft: Draft) -> None:
    changes = draft.changes()
    gone = {change.path for change in changes if change.action == "delete"}
    # A move, or a link that was mended, changes a file's hash but not what it says.
    same_content = {
        c.path for c in changes if c.upkeep or (c.source and c.path not in draft.revised)
    }
    _clear_ended_disputes(draft, gone)
    for page in pages.pages(draft):
        if old := draft.before.optional_document(draft.origin(page.path)):
            lost_source = not gone.isdisjoint(pages.listed(draft, old, "sources"))
            redacted = pages.entity_of(old) != pages.entity_of(page) and page.path != old.path
            if redacted and "redacted" in pages.entity_of(page).lower():
                draft.delete(page.path, upkeep=True)
            elif lost_source and compiling.START in page.lines and page.front.editable:
                entity = pages.entity_of(page)  # Else it would keep what was deleted or purged.
                compiling.write(draft, page, entity, gather(draft, entity, page.path))
            elif page.front.editable:
                _rehash(draft, page, same_content)
    for old_path, new in draft.moved.items():
        doc = draft.before.optional_document(old_path)
        if doc and doc.field(pages.RETIRED_FOR) and not draft.layout.is_archived(new):
            log(draft, "restore", new)
    if changes:
        indexes.refresh(draft)


def findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    for page in pages.pages(view):
        if changed := pages.changed_sources(view, page):
            message = f"It is out of date: {', '.join(changed[:3])} changed after it was compiled."
            yield Finding("outdated-page", at_place(page.path), message, about="sources")


def without_entries(prefix: str, doc: Document, paths: set[str]) -> Document:
    """An old version of a wiki file, less what it had from these entries."""
    cited = {prefix + path for path in paths}
    spans = [(section.start, section.end) for section in doc.sections if section.title in cited]
    if doc.path == unresolved.PATH:
        spans = [(a, b) for a, b, item in unresolved.items(doc) if cited & set(item.values())]
    doc = edits.remove(doc, spans)
    for key in ("sources", "covered_warm"):
        items = doc.value(key)
        if isinstance(items, list) and doc.front.editable:
            kept = [one for one in items if not any(path in str(one) for path in cited)]
            doc = doc if kept == items else edits.set_field(doc, key, kept)
    return doc


def _clear_ended_disputes(draft: Draft, gone: set[str]) -> None:
    """Clear each contradiction of which this write takes away one side."""
    now = {one.id: one for one in unresolved.disputes(draft)}
    ended = [
        old.id
        for old in unresolved.disputes(draft.before)
        if old.id in now
        for was, side in zip(old.sides, now[old.id].sides, strict=True)
        if was.path in gone or (was.is_statement and not side.is_statement)
    ]
    unresolved.clear(draft, ended)


def _rehash(draft: Draft, page: Document, same_content: set[str]) -> None:
    old, sources = pages.listed(draft, page, "sources"), []
    for path, one in old.items():
        path = draft.moved.get(path, path)  # One with a space in it has not followed yet.
        origin = draft.origin(path)
        if path in same_content and one.get("hash") == pages.hash_of(draft.before, origin):
            one = {
                **one,
                "path": draft.layout.links.root_prefix + path,
                "hash": pages.hash_of(draft, path),
            }
        sources.append(one)
    if sources != list(old.values()):
        draft.put_bookkeeping(edits.set_field(page, "sources", sources))
