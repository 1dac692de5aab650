"""The graph's rules. The hard caps are its budgets; the soft ones here are style."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from memtend.core.agents.graph import nodes
from memtend.core.agents.graph.bookkeeping import GraphIndex, parts
from memtend.core.check import Check, CheckContext
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Choice, Finding
from memtend.core.layouts.shared.listed_entries import is_listable, read_index, rows_in
from memtend.core.text.dates import first_date
from memtend.core.text.document import Document
from memtend.core.text.edits import own_blocks, replace_spans, set_field
from memtend.core.text.links import Link
from memtend.core.text.names import counted, slug, stem
from memtend.core.text.ref import at_place
from memtend.core.text.yaml_edit import Bare
from memtend.core.view import View

# The skill's soft caps: nodes in a graph, lines in a node, characters in a hook, lines in an item
# and lines under Status. The skill only advises them, so passing one is info.
_NODES, _NODE_LINES, _HOOK, _ITEM_LINES, _STATUS_LINES = 25, 80, 100, 3, 5


def _node_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    paths = sorted(path for path in view.cards if is_listable(view, path))
    for doc in view.documents(paths):
        if not doc.front.problems:
            yield from _schema_findings(view, doc)
        yield from _style_findings(view, doc)
    if index := read_index(view):
        for row in rows_in(view, index):
            if row.is_plain and len(parts(index.lines[row.link.row], row.link)[1]) > _HOOK:
                message = f"The hook of {stem(row.path)} is over {_HOOK} characters."
                yield Finding("soft-cap", at_place(index.path, row.link.row + 1), message)
        if len(paths) > _NODES:
            message = f"There are {len(paths):,} nodes; past about {_NODES}, merge some."
            yield Finding("soft-cap", at_place(index.path, 1), message, about="nodes")


def _schema_findings(view: View, doc: Document) -> Iterator[Finding]:
    def found(key: str, message: str, *choices: Choice) -> Finding:
        line = doc.line_of_field(key)
        return Finding("schema", at_place(doc.path, line), message, "warning", choices=choices)

    name, updated = stem(doc.path), doc.field("updated")
    if missing := [key for key in nodes.KEYS if not doc.field(key)]:
        add = _edit_choice(
            doc, "Add the keys", lambda d: nodes.with_keys(d, view.today), missing == ["node"]
        )
        yield found("", f"It has no {' or '.join(f'`{key}`' for key in missing)}.", add)
    if doc.field("node") not in ("", name):
        work, linked = partial(_rename, path=doc.path), any(_links_by_key(view, doc))
        rename = repair_choice(f"Call it {name}", f"Mend {doc.path}", work, safe=not linked)
        yield found("node", f"Its `node` is not its file's name, {name}.", rename)
    if updated and not re.fullmatch(r"\d{4}-\d\d", updated):
        month = Bare((first_date(updated) or "")[:7])
        cut = [
            _edit_choice(
                doc, f"Make it {month}", lambda d: set_field(d, "updated", month), safe=False
            )
        ]
        choices = cut if month else []
        yield found("updated", "Its `updated` is not a month, such as 2026-09.", *choices)
    for key in doc.front.fields:
        if key not in nodes.KEYS:
            yield found(key, f"A node has only node, scope and updated, and no `{key}`.")


def _links_by_key(view: View, doc: Document) -> Iterator[tuple[Document, list[Link]]]:
    for source in view.documents(view.backlinks(doc.path)):
        if links := [link for link in source.links if link.target == doc.field("node")]:
            yield source, links


def _rename(draft: Draft, path: str) -> None:
    """Update the `node` key of a file that was renamed by hand, and the links that used it."""
    doc = draft.document(path)
    for source, links in list(_links_by_key(draft, doc)):
        draft.put_bookkeeping(
            replace_spans(source, [(k.row, k.target_span, stem(path)) for k in links])
        )
    draft.put_bookkeeping(set_field(doc, "node", stem(path)))


def _style_findings(view: View, doc: Document) -> Iterator[Finding]:
    def style(rule: str, at: int, message: str, about: str, *choices: Choice) -> Finding:
        return Finding(rule, at_place(doc.path, at + 1), message, choices=choices, about=about)

    name = stem(doc.path)
    if name != slug(name) or re.search(r"\d{4}-\d\d", name):
        yield style("node-name", 0, "A node is named for a subject, in kebab case, undated.", "")
    if "/" in doc.path:
        yield Finding(
            "wrong-folder", at_place(doc.path, 1), "Nodes lie beside MEMORY.md.", "warning"
        )
    sections = nodes.known_sections(doc)
    if nodes.in_order(doc) is not doc:
        message = f"Its sections are not in the order {', '.join(nodes.SECTIONS).title()}."
        sort = _edit_choice(doc, "Sort", nodes.in_order)
        yield style("section-order", sections[0].start, message, "", sort)
    gauge = view.gauge(doc)
    if len(doc.lines) > _NODE_LINES and gauge and not gauge.is_over:
        message = f"It has {len(doc.lines)} lines; past {_NODE_LINES}, tighten or split it."
        yield style("soft-cap", _NODE_LINES, message, "lines")
    items = [b for b in doc.blocks if b.kind == "item" and b.end - b.start > _ITEM_LINES]
    if items:
        message = f"It has {counted(len(items), 'item')} of over {_ITEM_LINES} lines."
        yield style("soft-cap", items[0].start, message, "items")
    status = [b for s in sections if nodes.kind_of(s) == "status" for b in own_blocks(doc, s)]
    if sum(block.end - block.start for block in status) > _STATUS_LINES:
        yield style("soft-cap", status[0].start, f"Its Status is over {_STATUS_LINES} lines.", "")
    if dated := [fact for fact in doc.facts if fact.date and fact.block not in status]:
        yield style("dated-fact", dated[0].block.start, "Dates belong only under Status.", "")


def _edit_choice(
    doc: Document, label: str, edit: Callable[[Document], Document], safe: bool = True
) -> Choice:
    def work(draft: Draft) -> None:
        if now := draft.optional_document(doc.path):
            draft.put_bookkeeping(edit(now))

    return repair_choice(label, f"Mend {doc.path}", work, safe=safe)


CHECKS = (Check("index-rows", GraphIndex().findings), Check("nodes", _node_findings))
