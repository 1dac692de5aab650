"""Keeping the figures in a Clawic store's indexes: counts, totals and category dates.

Owners count in their own ways, so a figure moves by the difference and is never recounted.
"""

import re
from collections import Counter

from memtend.core.draft import Draft
from memtend.core.text.blocks import cells
from memtend.core.text.diff import Hunk
from memtend.core.text.document import Document
from memtend.core.text.names import fold, folder_of, is_within, without_suffix
from memtend.core.text.tables import with_cell
from memtend.core.view import View

COLUMNS = ("items", "count", "entries", "files")
_TALLY = r"(?P<word>[A-Za-z][A-Za-z ]*?)(?P<gap>\W{0,2}:\W{0,2} *)(?P<figure>\d+)(?![\d.:/-])"


def update(draft: Draft, *, dates: bool = True) -> None:
    changes = [change for change in draft.changes() if not change.upkeep]
    touched = {path for change in changes for path in (change.path, change.source) if path}
    folders = {path[: found.start()] for path in touched for found in re.finditer("/", path)}
    for index in draft.documents(filter(None, map(draft.index_of, sorted({"", *folders})))):
        old = draft.before.optional_document(index.path)
        if old and index.path not in touched:
            index = _with_counts(draft, index, old, touched, dates)
            draft.put_bookkeeping(_with_totals(draft, index, old, touched))


def size_of(view: View, path: str) -> int:
    """For an index, the entries under its folder. For an entry, its rows or dated sections."""
    if view.layout.is_index(path):
        return sum(is_listed(view, p) for p in view.cards if is_within(p, folder_of(path)))
    doc = view.optional_document(path)
    if doc is None:
        return 0
    dated = sum(bool(re.match(r"\W*\d{4}-\d\d", section.title)) for section in doc.sections)
    current = (fact for fact in doc.facts if fact.state != "superseded")
    return dated or sum(fact.block.kind in ("row", "item") for fact in current)


def dated_like(example: str, view: View) -> str:
    return f"{view.today:%Y-%m}" if re.fullmatch(r"\d{4}-\d\d", example) else str(view.today)


def is_listed(view: View, path: str) -> bool:
    """Whether the file should have an index row."""
    card = view.card(path)
    return bool(
        card and card.role == "entry" and "/" in path and not _entry_of_history_file(view, path)
    )


def _entry_of_history_file(view: View, path: str) -> str | None:
    name = without_suffix(path)
    return view.locate(name.removesuffix("-history") + ".md") if name.endswith("-history") else None


def _growth(draft: Draft, paths: set[str], index: str, figure: int) -> int:
    """Return how many entries were added, less those removed.

    It is 0 if the figure is already right, as when a file comes back that was never subtracted.
    """
    growth = sum(is_listed(draft, path) - is_listed(draft.before, path) for path in paths)
    return 0 if growth and figure == size_of(draft, index) else growth


def _with_counts(
    draft: Draft, index: Document, old: Document, touched: set[str], dates: bool
) -> Document:
    was = {target: values for target, _, values in counted_rows(draft.before, old)}
    edits = []
    for target, at, values in counted_rows(draft, index):
        is_folder = draft.layout.is_index(target)
        inside = (
            {p for p in touched if is_within(p, folder_of(target))}
            if is_folder
            else touched & {target}
        )
        if not inside or target not in was:
            continue
        line = index.lines[at]
        for column, (name, value) in enumerate(values.items()):
            figure = was[target].get(name, "")
            if name.lower() in COLUMNS and figure.isdecimal():
                if is_folder:
                    growth = _growth(draft, inside, target, int(figure))
                else:
                    growth = size_of(draft, target) - size_of(draft.before, target)
                line = with_cell(line, column, str(max(0, int(figure) + growth)))
            elif name.lower() == "updated" and is_folder and dates:
                line = with_cell(line, column, dated_like(value, draft))
        edits.append(Hunk(at, at + 1, (line,)))
    return index.edited(edits)


def counted_rows(view: View, index: Document) -> list[tuple[str, int, dict[str, str]]]:
    """The rows that have a count or stand for a folder, each with the file that it is for."""
    links = {link.row: link for link in index.links}
    rows = []
    for table in index.tables:
        counted = table.column(*COLUMNS) is not None
        for at in table.rows:
            link, line = links.get(at), index.lines[at]
            if link and (counted or "/" in link.target):
                target = view.resolve(index.path, link.kind, link.target)
            else:
                target = (counted and view.index_of(fold(cells(line)[0]).strip("/"))) or None
            if target:
                rows.append((target, at, table.values(line)))
    return rows


def _with_totals(draft: Draft, index: Document, old: Document, touched: set[str]) -> Document:
    """Update `Total: 15`, and also `Active: 5 | Paused: 3` where those figures were right."""
    if not tallies(index):
        return index
    inside = {p for p in touched if is_within(p, folder_of(index.path))}
    if not folder_of(index.path):
        inside = {path for path in inside if not draft.layout.is_archived(path)}
    figures = {found["word"]: int(found["figure"]) for _, found in tallies(old)}
    then, now = _cell_counts(old), _cell_counts(index)
    lines: dict[int, str] = {}
    for row, found in reversed(tallies(index)):
        word, figure = fold(found["word"]), figures.get(found["word"])
        if figure is not None and word.startswith("total"):
            figure = max(0, figure + _growth(draft, inside, index.path, figure))
        elif figure == then[word]:
            figure = now[word]
        else:
            continue
        line = lines.get(row, index.lines[row])
        lines[row] = f"{line[: found.start('figure')]}{figure}{line[found.end('figure') :]}"
    return index.edited(Hunk(row, row + 1, (line,)) for row, line in lines.items())


def tallies(index: Document) -> list[tuple[int, re.Match[str]]]:
    rows = [row for b in index.blocks if b.kind == "paragraph" for row in range(b.start, b.end)]
    return [(row, found) for row in rows for found in re.finditer(_TALLY, index.lines[row][:200])]


def _cell_counts(index: Document) -> Counter[str]:
    rows = (index.lines[at] for table in index.tables for at in table.rows)
    return Counter(fold(cell) for row in rows for cell in cells(row))
