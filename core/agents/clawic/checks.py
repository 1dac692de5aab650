"""Clawic's own rules: dated and sourced facts, sizes, and what belongs at the root."""

import re
from collections.abc import Iterator

from memtend.core.agents.clawic import growth
from memtend.core.agents.clawic.count_checks import count_findings
from memtend.core.agents.clawic.counts import is_listed
from memtend.core.agents.clawic.row_checks import row_findings
from memtend.core.check import Check, CheckContext, Topic
from memtend.core.finding import Finding, Severity
from memtend.core.text.document import Document
from memtend.core.text.names import top_folder
from memtend.core.text.ref import at_place
from memtend.core.view import View

MAX_CATEGORIES = 20


def _index_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    layout, settings = view.layout, view.layout.settings(view)
    indexes = list(view.documents(sorted(filter(layout.is_index, view.cards))))
    yield from row_findings(view, indexes)
    yield from count_findings(view, indexes)
    yield from _root_findings(view, settings.file)
    limit = settings.index_split_at
    for index in indexes:
        rows = [row for table in index.tables for row in table.rows]
        if len(rows) > limit and not layout.is_archived(index.path):
            message = f"It has {len(rows):,} rows, over {limit}. Split it into sub-folders."
            line = rows[limit] + 1
            yield Finding(
                "index-too-long", at_place(index.path, line), message, "warning", about="size"
            )


def _entry_findings(context: CheckContext) -> Iterator[Finding]:
    view = context.view
    limit = view.layout.settings(view).entry_max_lines
    for doc in context.documents():
        if not is_listed(view, doc.path) or view.layout.is_archived(doc.path):
            continue
        yield from _fact_findings(doc)
        if len(doc.lines) > limit:
            message = f"It has {len(doc.lines):,} lines, over {limit}. Move a section out."
            yield Finding(
                "entry-too-long", at_place(doc.path, limit + 1), message, "warning", about="size"
            )


def _entry_inputs(view: View) -> object:
    """The limit, and the history files that are exempt because their entry exists."""
    histories = sorted(path for path in view.cards if "-history." in path)
    exempt = [path for path in histories if not is_listed(view, path)]
    return view.layout.settings(view).entry_max_lines, exempt


def _fact_findings(doc: Document) -> Iterator[Finding]:
    section = doc.section("facts")
    if section is None:
        return
    for fact in doc.facts:
        kind, row, _, indent = fact.block
        is_own = not indent and (kind == "item" or fact.date) and fact.state != "superseded"
        if not (section.body <= row < section.end and is_own) or fact.problem:
            continue
        if re.fullmatch(r"→ \S+", fact.text):  # It says where facts have moved to.
            continue
        if not fact.date:
            message = "The fact has no date, so nobody can tell whether it is stale."
            yield Finding(
                "undated-fact", at_place(doc.path, fact.line), message, "warning", about=fact.text
            )
        elif not fact.source:
            message = "The fact does not say whether it was stated, observed or inferred."
            yield Finding(
                "unsourced-fact", at_place(doc.path, fact.line), message, "warning", about=fact.text
            )


def _root_findings(view: View, config: str) -> Iterator[Finding]:
    entries = sorted(c.path for c in view.cards.values() if c.role == "entry" and c.digest)
    for path in entries:
        if "/" not in path and path != config:
            severity: Severity = "info" if path.lower() == "readme.md" else "warning"
            message = "Only the index and the config belong at the root. Move it to a category."
            yield Finding("wrong-folder", at_place(path), message, severity)
    categories = set(map(top_folder, entries)) - {"", view.layout.archive.folder}
    if len(categories) > MAX_CATEGORIES:
        message = f"There are {len(categories)} categories, over {MAX_CATEGORIES}. Group some."
        path = view.index_of("") or "INDEX.md"
        yield Finding("too-many-categories", at_place(path), message, "warning", about="size")


CHECKS = (
    Check("indexes", _index_findings),
    Check("entries", _entry_findings, per_file=_entry_inputs),
    Check("crowded", growth.findings, Topic.GROWTH),
)
