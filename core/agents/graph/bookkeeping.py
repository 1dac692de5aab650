"""Keeping nodes in shape, and their rows: ``- [[node]] `scope` — hook``."""

import re

from memtend.core.agents.graph import nodes
from memtend.core.draft import Draft
from memtend.core.layouts.shared.listed_entries import is_listable, read_index, rows_in
from memtend.core.layouts.shared.memory_index import MemoryIndex
from memtend.core.layouts.shared.relink import target_for
from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.fact_edits import fact_line
from memtend.core.text.link_edits import as_words
from memtend.core.text.links import Link
from memtend.core.text.names import stem
from memtend.core.view import View

GROUPS = ("Subsystems", "Cross-cutting", "Integrations")


class GraphIndex(MemoryIndex):
    def line(self, view: View, index: Document, doc: Document) -> str:
        name = target_for(view, index.path, "wiki", doc.path)
        return f"- [[{name}]]{_tail(', '.join(nodes.scopes(doc)) or '.', as_words(doc.title))}"

    def group(self, view: View, index: Document, doc: Document) -> str:
        scopes = nodes.scopes(doc)
        if scopes and all(scope.startswith("ext:") for scope in scopes):
            return "Integrations"
        everywhere = all(scope == "." or scope.startswith("**") for scope in scopes)
        return "Cross-cutting" if everywhere else "Subsystems"

    def followed(self, line: str, link: Link, old: Document, doc: Document) -> str:
        """Update a row's scope and hook. A shortened scope keeps its wording while it is true."""
        scope, hook = parts(line, link)
        was, now = nodes.scopes(old), nodes.scopes(doc)
        shown = [part.strip() for part in scope.split(",") if part.strip()]
        if was != now:
            added = [part for part in now if part not in was]
            shown = now if set(was) - set(now) or shown == was else [*shown, *added]
        new = ", ".join(dict.fromkeys(shown)) if was != now else scope
        return _with_parts(
            line, link, new, as_words(doc.title) if hook == as_words(old.title) else hook
        )

    def with_group(self, index: Document, group: str, lines: list[str]) -> Document:
        later = GROUPS[GROUPS.index(group) + 1 :] if group in GROUPS else ()
        starts = (section.start for section in index.sections if section.title in later)
        return edits.insert(
            index, min(starts, default=len(index.lines)), [f"## {group}", "", *lines]
        )


def parts(line: str, link: Link) -> tuple[str, str]:
    """A row's scope and hook."""
    found = re.fullmatch(r"\s*(?:`([^`]*)`)?\s*(?:[—–:-]+\s+)?(.*?)\s*", line[link.span[1] :])
    return (found[1] or "", found[2]) if found else ("", "")


def update(draft: Draft) -> None:
    hooks = {}
    for change in draft.changes():
        if not change.upkeep and draft.card(change.path) and _is_node(draft, change.path):
            hooks[change.path] = _update_node(draft, draft.document(change.path))
    GraphIndex().update(draft)
    for path, hook in hooks.items():
        index = read_index(draft)
        if index is None or not hook:
            continue
        for row in rows_in(draft, index):
            if row.path == path and row.is_plain:
                at, line = row.link.row, index.lines[row.link.row]
                line = _with_parts(line, row.link, parts(line, row.link)[0], hook)
                draft.put_bookkeeping(index.spliced(at, at + 1, [line]))
                break
    _drop_emptied_groups(draft)


def _is_node(view: View, path: str) -> bool:
    doc = view.optional_document(path)
    return bool(doc and doc.front.editable and view.layout.role(doc) == "entry")


def _update_node(draft: Draft, doc: Document) -> str:
    """Restore a node's keys and section order. Return its row's new hook, if it has one."""
    old = draft.before.optional_document(draft.origin(doc.path))
    had, hook = old.front.fields if old else {}, ""
    for gone in draft.before.documents(o for o, kept in draft.merged.items() if kept == doc.path):
        doc = _merge_scopes(doc, gone)
        doc = doc if "aliases" in had else edits.set_field(doc, "aliases", None)
        hook = _merge_hooks(draft.before, [doc.path, gone.path])
    if "description" in doc.front.fields and "description" not in had:
        hook, doc = doc.field("description"), edits.set_field(doc, "description", None)
    arrived = is_listable(draft, doc.path) and not (old and _is_node(draft.before, old.path))
    if arrived or (old and stem(old.path) != stem(doc.path)):
        doc = nodes.with_keys(doc, draft.today)
    if old and len(doc.sections) > len(old.sections) and nodes.in_order(old) is old:
        doc = nodes.in_order(doc)
    for key in doc.front.fields:
        if key not in had and key not in nodes.KEYS:
            draft.warnings.append(f"A node has only node, scope and updated, and no `{key}`.")
    draft.put_bookkeeping(doc)
    return hook


def _merge_scopes(doc: Document, gone: Document) -> Document:
    """Add a merged node's scope to this one's, and remove the fact in which the merge noted it."""
    note = fact_line(f"Other scope: {gone.field('scope')}", None, None)
    doc = edits.remove(doc, [(at, at + 1) for at, line in enumerate(doc.lines) if line == note])
    scopes = list(dict.fromkeys([*nodes.scopes(doc), *nodes.scopes(gone)]))
    return doc if scopes == nodes.scopes(doc) else edits.set_field(doc, "scope", ", ".join(scopes))


def _merge_hooks(view: View, paths: list[str]) -> str:
    """Join the hooks of merged nodes. Only the index holds them, so both are kept."""
    if (index := read_index(view)) is None:
        return ""
    rows = [row for row in rows_in(view, index) if row.is_plain]
    hooks = {row.path: parts(index.lines[row.link.row], row.link)[1] for row in rows}
    pieces = (part for path in paths for part in hooks.get(path, "").split("; ") if part)
    return "; ".join(dict.fromkeys(pieces))


def _drop_emptied_groups(draft: Draft) -> None:
    index, old = read_index(draft), read_index(draft.before)
    if index and old and index.path not in draft.revised:
        emptied = _empty_groups(index).keys() - _empty_groups(old).keys()
        draft.put_bookkeeping(
            edits.remove(index, [_empty_groups(index)[title] for title in emptied])
        )


def _empty_groups(index: Document) -> dict[str, tuple[int, int]]:
    groups = (section for section in index.sections if section.title in GROUPS)
    return {s.title: (s.start, s.end) for s in groups if edits.content_end(index, s.end) == s.body}


def _tail(scope: str, hook: str) -> str:
    return (f" `{scope}`" if scope else "") + (f" — {hook}" if hook else "")


def _with_parts(line: str, link: Link, scope: str, hook: str) -> str:
    return line if parts(line, link) == (scope, hook) else line[: link.span[1]] + _tail(scope, hook)
