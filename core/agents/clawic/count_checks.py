"""Finding wrong counts and totals. Owners count in many ways; only counts of files are checked."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from memtend.core.agents.clawic.counts import COLUMNS, counted_rows, is_listed, tallies
from memtend.core.draft import Draft, repair_choice
from memtend.core.finding import Finding
from memtend.core.layouts.parts.inbox import INBOX_FOLDER
from memtend.core.text.blocks import cell_spans
from memtend.core.text.document import Document
from memtend.core.text.edits import replace_spans
from memtend.core.text.names import counted, fold, folder_of, stem
from memtend.core.text.ref import at_place
from memtend.core.view import View


class Figure(NamedTuple):
    folder: str
    row: int
    span: tuple[int, int]
    says: int
    files: int


def count_findings(view: View, indexes: list[Document]) -> Iterator[Finding]:
    sizes = _sizes(view)
    for index in indexes:
        work = partial(_recount, path=index.path)
        recount = (repair_choice("recount", f"Recount {index.path}", work),)
        for folder, row, _, says, files in _wrong_figures(view, index, sizes):
            where = f"{folder}/" if folder else "the store"
            held = counted(files, "entry", "entries")
            message = f"It counts {says:,}, and {where} has {held}."
            place = at_place(index.path, row + 1)
            yield Finding("wrong-count", place, message, "warning", recount, about=where)


def _sizes(view: View) -> Counter[str]:
    """How many entries each folder holds, at any depth. The root's leaves the archive out."""
    sizes: Counter[str] = Counter()
    for path in (path for path in view.cards if is_listed(view, path)):
        sizes.update(path[: found.start()] for found in re.finditer("/", path))
        sizes[""] += not view.layout.is_archived(path)
    return sizes


def _wrong_figures(view: View, index: Document, sizes: Counter[str]) -> list[Figure]:
    counts, totals = list(_counts(view, index, sizes)), list(_totals(index, sizes))
    # A count that has only drifted is within 2, or a fifth, of the number of files.
    near = sum(abs(one.says - one.files) <= max(2, one.files // 5) for one in counts)
    if 2 * near < len(counts):  # This owner counts something else.
        return []
    # Skip several totals, since each is one table's, and a total that may sum an unread column.
    if len(totals) > 1 or (_has_counts(index) and not counts):
        totals = []
    wrong = [one for one in counts if one.says != one.files and not _may_be_items(view, one)]
    if counts:
        summed = sum(one.files if one in wrong else one.says for one in counts)
        totals = [one for one in totals if one.says not in (summed, len(counts))]
    return [*wrong, *(one for one in totals if one.says != one.files)]


def _counts(view: View, index: Document, sizes: Counter[str]) -> Iterator[Figure]:
    if not _has_counts(index):
        return
    for target, row, values in counted_rows(view, index):
        folder = folder_of(target)
        if view.layout.is_index(target) and folder != INBOX_FOLDER:
            line = index.lines[row]
            for (name, value), (start, _) in zip(values.items(), cell_spans(line), strict=False):
                if name.lower() in COLUMNS and re.fullmatch(r"\d{1,9}", value):
                    at = line.index(value, start)
                    yield Figure(folder, row, (at, at + len(value)), int(value), sizes[folder])


def _totals(index: Document, sizes: Counter[str]) -> Iterator[Figure]:
    folder = folder_of(index.path)
    nouns = ("", *COLUMNS, fold(stem(folder)))
    for row, found in tallies(index):
        if fold(found["word"]) in {f"total {noun}".strip() for noun in nouns}:
            yield Figure(folder, row, found.span("figure"), int(found["figure"]), sizes[folder])


def _has_counts(index: Document) -> bool:
    return any(table.column(*COLUMNS) is not None for table in index.tables)


def _may_be_items(view: View, figure: Figure) -> bool:
    """Whether the figure may count the items inside the files, as for decisions or collections."""
    index = view.optional_document(view.index_of(figure.folder))
    return figure.says > figure.files and index is not None and _has_counts(index)


def _recount(draft: Draft, path: str) -> None:
    index = draft.document(path)
    wrong = _wrong_figures(draft, index, _sizes(draft))
    draft.put_bookkeeping(
        replace_spans(index, [(one.row, one.span, str(one.files)) for one in wrong])
    )
