"""The ways in which a category could be split, and which of them are best balanced."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from memtend.core.agents.clawic.bookkeeping import ClawicRow
from memtend.core.agents.clawic.counts import COLUMNS, is_listed
from memtend.core.text.dates import first_date
from memtend.core.text.document import HEADER_LABELS, Document, Section
from memtend.core.text.index_rows import FILE_COLUMNS
from memtend.core.text.names import folder_of, slug, stem
from memtend.core.view import View

OTHER = "other"
_MOST_GROUPS, _LEAST_ENTRIES = 12, 3  # More or smaller folders are no easier to look through.
# Shares of all entries. Past these, `other/` or one folder is nearly as crowded as the index was.
_MOST_LEFT_OVER, _MOST_IN_ONE = 0.25, 0.8
_NO_AXIS = {*FILE_COLUMNS, *COLUMNS, *HEADER_LABELS, "name", "title"} - {"type"}


class Axis(NamedTuple):
    name: str
    groups: dict[str, list[str]]  # By the name of the sub-folder.

    @property
    def largest(self) -> int:
        return max(map(len, self.groups.values()))


def listed_rows(view: View, index: Document) -> dict[str, ClawicRow]:
    """The entries of the index's own folder, each with its first row."""
    links = defaultdict(list)
    for link, path in view.links(index):
        if path and folder_of(path) == folder_of(index.path) and is_listed(view, path):
            links[link.row].append((link.kind == "arrow", link.kind != "cell", path))
    rows: dict[str, ClawicRow] = {}
    for table in index.tables:
        for at in filter(links.__contains__, table.rows):
            # Other cells may point to other entries. The file's own is plain, and comes last.
            own = min(reversed(links[at]), key=lambda link: link[:2])
            rows.setdefault(own[2], ClawicRow(index, table, at))
    return rows


def heading_of(row: ClawicRow) -> Section | None:
    return next(reversed(row.doc.sections_around(row.at)), None)


def best_axes(view: View, rows: dict[str, ClawicRow], limit: int) -> list[Axis]:
    """Return the balanced axes, smallest largest group first. Two that split alike count as one."""
    best: dict[frozenset[tuple[str, ...]], Axis] = {}
    for axis in axes(view, rows, limit):
        leftover = len(axis.groups.get(OTHER, ()))
        tidy = 1 < len(axis.groups) <= _MOST_GROUPS or axis.name == "initial"
        is_even = axis.largest <= len(rows) * _MOST_IN_ONE
        if tidy and is_even and leftover <= len(rows) * _MOST_LEFT_OVER:
            best.setdefault(frozenset(map(tuple, axis.groups.values())), axis)
    return sorted(best.values(), key=lambda axis: axis.largest)


def axes(view: View, rows: dict[str, ClawicRow], limit: int) -> list[Axis]:
    docs = view.documents(sorted(rows))
    values_by_path = {doc.path: _values(doc, rows[doc.path]) for doc in docs}
    names = dict.fromkeys(name for values in values_by_path.values() for name in values)
    found = [Axis(name, _by_value(values_by_path, name)) for name in names if name != "initial"]
    if values_by_path:
        found.append(Axis("initial", _by_initial(list(values_by_path), limit)))
    return found


def _values(doc: Document, row: ClawicRow) -> dict[str, str]:
    cells = {name.lower(): value for name, value in list(row.values.items())[1:] if value}
    fields = {name.lower(): doc.field(name) for name in (*doc.front.fields, *doc.labels)}
    began = doc.dates[0] if doc.dates else first_date(f"{cells.get('updated', '')[:7]}-01")
    heading = heading_of(row)
    values = {"heading": heading.title if heading else "", "year": (began or "")[:4]}
    values |= cells | {name: value for name, value in fields.items() if value}
    return {name: value for name, value in values.items() if value and name not in _NO_AXIS}


def _by_value(values_by_path: dict[str, dict[str, str]], name: str) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for path, values in values_by_path.items():
        value = values.get(name, "").partition(",")[0]
        groups[slug(value) if any(map(str.isalnum, value)) else OTHER].append(path)
    for rare in [key for key, paths in groups.items() if len(paths) < _LEAST_ENTRIES]:
        paths = groups.pop(rare)
        groups[OTHER] += paths
    return dict(sorted(groups.items()))


def _by_initial(paths: list[str], limit: int) -> dict[str, list[str]]:
    """Runs of letters such as `a-f`, each about half full, so that there is room to grow."""

    def initial(path: str) -> str:
        return slug(stem(path))[0]

    size = len(paths) / max(2, round(2 * len(paths) / limit))
    runs: dict[int, list[str]] = defaultdict(list)
    done = 0
    for _, alike in groupby(sorted(paths, key=initial), initial):
        letter = list(alike)
        runs[int((done + len(letter) / 2) / size)] += letter
        done += len(letter)
    ends = (dict.fromkeys(map(initial, (run[0], run[-1]))) for run in runs.values())
    return dict(zip(map("-".join, ends), runs.values(), strict=True))
