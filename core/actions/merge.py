"""Merging two entries about the same thing. No prose is ever dropped."""

from collections import Counter, defaultdict

from memtend.core.actions.merge_fields import pool_fields, pool_properties, with_unread_fields
from memtend.core.actions.old_names import with_old_name_warnings
from memtend.core.draft import Draft
from memtend.core.errors import MemtendError
from memtend.core.layouts.shared.anchors import Anchor, anchor_key, follow_anchors
from memtend.core.layouts.shared.relink import relinked
from memtend.core.plan import Plan
from memtend.core.text import edits
from memtend.core.text.carrying import context_key
from memtend.core.text.document import Document
from memtend.core.text.facts import Fact
from memtend.core.text.labels import block_ids, with_new_block_ids
from memtend.core.text.link_edits import unlinked
from memtend.core.text.logseq import LogseqPage
from memtend.core.text.names import stem
from memtend.core.text.pooling import pool_body
from memtend.core.text.status_words import heads_log
from memtend.core.view import View


def older_first(view: View, first: str, second: str) -> tuple[str, str]:
    """The two paths, starting with the entry that has the earliest date, else the first named."""
    a, b = view.document(view.find(first)), view.document(view.find(second))
    swap = bool(b.dates) and (not a.dates or b.dates[0] < a.dates[0])
    return (b.path, a.path) if swap else (a.path, b.path)


def merge(
    view: View, first: str, second: str, *, into: str | None = None, description: str | None = None
) -> Plan:
    """Pool two entries in the older one, or in `into`, and point all links at it."""
    kept, gone = older_first(view, first, second)
    if into is not None and view.find(into) != kept:
        kept, gone = gone, kept
        if view.find(into) != kept:
            raise MemtendError(f"“{into}” is neither of the two entries.")
    if kept == gone:
        raise MemtendError("An entry cannot be merged with itself.")
    draft = Draft(view)
    for path in (kept, gone):
        if view.layout.role(draft.document(path)) in ("index", "pointer"):
            raise MemtendError(f"{path} is an index or a pointer, and cannot be merged.")
    _rename_shared_block_ids(draft, kept, gone)
    draft.put(_pooled(draft, kept, gone, description))
    draft.merged[gone] = kept
    draft.delete(gone)
    draft.put_bookkeeping(relinked(draft.document(kept), kept, view, draft, draft.merged))
    return with_old_name_warnings(view, draft.plan(f"Merge {gone} into {kept}"), gone, kept)


def _apart_from(view: View, path: str, twin: str) -> Document:
    """The entry with its links to the other as plain words, since they would lead to itself."""
    doc = view.document(path)
    links = [link for link, target in view.links(doc) if target == twin]
    whole = [link for link in links if doc.lines[link.row][link.target_span[1] :][:1] != "#"]
    return unlinked(doc, [(link, stem(link.target)) for link in whole])


def _pooled(view: View, kept: str, gone: str, description: str | None) -> Document:
    other = view.layout.document(kept, _apart_from(view, gone, kept).data)
    other = relinked(other, gone, view, view, {})
    doc = _apart_from(view, kept, gone)
    has_frontmatter = doc.front.end or other.front.end
    if isinstance(doc, LogseqPage) and isinstance(other, LogseqPage) and not has_frontmatter:
        doc, other = pool_properties(doc, other, view.document(gone).title)
    else:
        doc = pool_fields(view, doc, other, stem(gone), description)
    return with_unread_fields(pool_body(*_said_once(doc, other)), other)


def _said_once(doc: Document, other: Document) -> tuple[Document, Document]:
    """Of a fact that both entries state on different days, leave only the later line."""
    mine, theirs = _single_facts(doc), _single_facts(other)
    my_older, their_older = [], []
    for key in mine.keys() & theirs.keys():
        my_fact, their_fact = mine[key], theirs[key]
        if (my_fact.date or "") < (their_fact.date or ""):
            my_older.append(my_fact)
        elif my_fact.date != their_fact.date:
            their_older.append(their_fact)
    return _without_plain(doc, my_older), _without_plain(other, their_older)


def _single_facts(doc: Document) -> dict[object, Fact]:
    """The current facts, by their words and context. One that an entry repeats is a log's."""
    found: dict[object, list[Fact]] = defaultdict(list)
    for statement in doc.statements:
        fact = statement.fact
        if fact and fact.state == "current" and statement.extent == statement.rows:
            is_logged = any(heads_log(heading.text) for heading in statement.headings)
            if fact.block.kind == "item" and not fact.block.level and not is_logged:
                found[fact.text, fact.is_ticked, context_key(doc, statement)].append(fact)
    return {key: facts[0] for key, facts in found.items() if len(facts) == 1}


def _without_plain(doc: Document, facts: list[Fact]) -> Document:
    """Remove facts, but not one that holds more than its words, such as an id that is linked to."""
    plain = [fact for fact in facts if not (fact.tail or fact.notes)]
    return edits.remove(doc, [(fact.block.start, fact.block.end) for fact in plain])


def _rename_shared_block_ids(draft: Draft, kept: str, gone: str) -> None:
    """Rename each id of `gone` that would stand twice in the pooled entry, and mend its links."""
    doc, other = draft.document(kept), draft.document(gone)
    mine = Counter(id for id, _, _ in block_ids(doc))
    shared = {id for id, _, _ in block_ids(other) if id in mine}
    if not shared:
        return
    pooled = Counter(id for id, _, _ in block_ids(_pooled(draft, kept, gone, None)))
    other, renamed = with_new_block_ids(other, {id for id in shared if pooled[id] > mine[id]}, doc)
    draft.put(other)
    moves = {anchor_key(old): Anchor(gone, new) for old, new in renamed.items()}
    follow_anchors(draft, gone, moves)
