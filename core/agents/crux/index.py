"""The generated index. Rows that are right keep their bytes, so a diff shows only what changed."""

import re
from typing import Any, NamedTuple

from memtend.core.agents.crux import schema, trackers
from memtend.core.agents.crux.folders import Folders
from memtend.core.draft import Draft
from memtend.core.errors import Unreadable
from memtend.core.text.diff import Hunk, patched
from memtend.core.text.document import Document
from memtend.core.text.frontmatter import load
from memtend.core.text.names import stem
from memtend.core.text.yaml_edit import Bare, set_key
from memtend.core.view import View

_HEAD = ["# Generated from the memories. Edits here are lost.", "# Last rebuilt:", ""]


class CruxRow(NamedTuple):
    """A memory's row in the index. Its dash is replaced by a space, so `lines` are a mapping."""

    line: int
    lines: list[str]

    def get(self, name: str) -> str:
        """One value, without the cost of reading the row as YAML."""
        found = next((line for line in self.lines if line.lstrip().startswith(f"{name}:")), ":")
        value = found.partition(":")[2].strip()
        if re.fullmatch(r'"[\w./-]*"|[\w./-]+', value):
            return value.strip('"')
        return str(self.values.get(name, ""))

    @property
    def values(self) -> dict[str, Any]:
        values = load("\n".join(self.lines))
        return values if isinstance(values, dict) else {}


def rows_of(doc: Document) -> list[CruxRow]:
    rows: list[CruxRow] = []
    marker = ""
    for at in range(*_list_span(doc)):
        line = doc.lines[at]
        if not marker:
            found = re.match(" *- ", line)
            marker = found[0] if found else ""
        if marker and line.startswith(marker):
            rows.append(CruxRow(at + 1, [line.replace("-", " ", 1)]))
        elif rows:
            rows[-1].lines.append(line)
    return rows


def wanted(folders: Folders, view: View, doc: Document) -> dict[str, Any]:
    """Return the values that a memory's row should have."""
    tracker = trackers.read(folders, view, stem(doc.path))
    values = {
        "id": doc.field("id"),
        "slug": stem(doc.path),
        "title": doc.title,
        "description": doc.field("description"),
        "type": doc.field("type"),
        "strength": Bare(schema.strength(doc)),
        "references": Bare(schema.number(trackers.values(tracker).get("references"))),
        "tags": doc.tags,
        "file": doc.path,
    }
    return {name: value for name, value in values.items() if value or name != "id"}


def differences(row: CruxRow, values: dict[str, Any]) -> list[str]:
    """The fields that the row has wrong. A long text may be folded over lines."""
    have = row.values
    return [
        name
        for name, value in values.items()
        if have.get(name) != value and str(have.get(name)).split() != str(value).split()
    ]


def update(folders: Folders, draft: Draft) -> None:
    """Bring the index up to date with the draft, if there is an index."""
    changed = {path for change in draft.changes() for path in (change.path, change.source) if path}
    slugs = {trackers.slug_of(path) or stem(path) for path in changed}
    try:
        if changed and draft.read(folders.paths.index) is not None:
            draft.put_bookkeeping(rebuilt(folders, draft, slugs))
    except Unreadable as error:
        draft.warnings.append(f"The index is not brought up to date: {error.message}")


def rebuilt(folders: Folders, view: View, slugs: set[str] | None = None) -> Document:
    """The index, with a row for each memory. With `slugs`, the rows of others are trusted."""
    old = view.layout.document(folders.paths.index, view.read(folders.paths.index) or b"")
    found, config = rows_of(old), folders.config(view)
    indent = re.findall("^ *", found[0].lines[0])[0] if found else "    "
    known, rows = {row.get("file"): row for row in found}, []
    successors = view.moved if isinstance(view, Draft) else {}
    known |= {new: known[path] for path, new in successors.items() if path in known}
    for path in folders.memories(view):
        row = known.get(path)
        stale = not row or slugs is None or stem(path) in slugs
        if stale:
            doc = view.optional_document(path)
            if doc:
                row = _update_row(row, wanted(folders, view, doc), indent)
        if row:
            rows.append(row)

    def order(row: CruxRow) -> tuple[int, ...]:
        counts = (-schema.number(row.get(name)) for name in ("strength", "references"))
        return config.rank(row.get("type")), *counts, row.line or len(old.lines)

    lines = []
    for first, *rest in (row.lines for row in sorted(rows, key=order)):
        lines += [f"{indent[2:]}- {first.lstrip()}", *rest]
    return _with_rows(view, old, ["memories:", *lines] if lines else ["memories: []"])


def without(doc: Document, paths: set[str]) -> Document:
    gone = (row for row in rows_of(doc) if row.get("file") in paths)
    return doc.edited(Hunk(row.line - 1, row.line - 1 + len(row.lines), ()) for row in gone)


def _list_span(doc: Document) -> tuple[int, int]:
    """The lines of the list, with its key."""
    lines, end = doc.lines, len(doc.lines)
    start = next((at for at, line in enumerate(lines) if line.startswith("memories:")), end)
    return start, next((at for at in range(start + 1, end) if re.match(r"\w+:", lines[at])), end)


def _update_row(row: CruxRow | None, values: dict[str, Any], indent: str) -> CruxRow:
    if not row or not row.values or ("id" in row.values) != ("id" in values):
        plain = {
            name: _unquote_if_safe(v) if name in ("slug", "file") else v
            for name, v in values.items()
        }
        lines = [indent + schema.line(name, value) for name, value in plain.items()]
        return CruxRow(row.line if row else 0, lines)
    lines = row.lines
    for name in differences(row, values):
        lines = patched(lines, [set_key(lines, 0, len(lines), [name], values[name])])
    return row._replace(lines=lines)


def _unquote_if_safe(text: str) -> str:
    return Bare(text) if re.fullmatch(r"[a-z]\w*[/-][\w./-]+", text) else text


def _with_rows(view: View, old: Document, lines: list[str]) -> Document:
    start, end = _list_span(old)
    if old.lines[start:end] == lines:
        return old
    head = old.lines[:start] if start < len(old.lines) else _HEAD
    stamp = f"# Last rebuilt: {view.today}T00:00:00Z"  # A plan knows the day, and not the hour.
    head = [max(stamp, line) if line.startswith("# Last rebuilt") else line for line in head]
    return old.with_text("\n".join([*head, *lines, *old.lines[end:], ""]))
