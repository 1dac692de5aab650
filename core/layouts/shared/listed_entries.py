"""Reading a MEMORY.md that lists entries: its rows, and the entries that it leaves out."""

import re
from bisect import bisect
from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from memtend.core.text.document import Document
from memtend.core.text.index_rows import IndexRow, group_names, rows_of
from memtend.core.text.links import Link
from memtend.core.text.name_ranges import ranges_in
from memtend.core.text.names import is_within, without_suffix
from memtend.core.view import View


class ListedEntry(NamedTuple):
    """An index row, with the entry that it lists and the name of the heading above it."""

    path: str
    place: IndexRow
    group: str

    @property
    def link(self) -> Link:
        return self.place.link

    @property
    def is_plain(self) -> bool:
        """Whether all that follows its link on the line is its own note."""
        return self.place.is_alone and not self.place.in_table


def is_listable(view: View, path: str) -> bool:
    if any(is_within(path, folder) for folder in view.layout.files.shared):
        return False
    card = view.card(path)
    return bool(card and card.role == "entry" and not view.layout.is_archived(path))


def read_index(view: View, path: str = "MEMORY.md") -> Document | None:
    return view.optional_document(view.locate(path))


def rows_in(view: View, index: Document, path: str = "") -> list[ListedEntry]:
    """Return the rows of an index that lead to a file, or those of the entry at `path`."""
    targets = {link: led for link, led in view.links(index) if led and path in ("", led)}
    groups = group_names(index)
    starts, names = [section.start for section in groups], ["", *groups.values()]
    places = rows_of(index, targets)
    return [ListedEntry(targets[one.link], one, names[bisect(starts, one.start)]) for one in places]


def unlisted(view: View, paths: Iterable[str]) -> list[str]:
    """Return the entries that the index does not lead to: by a link, a hub, a name or a range."""
    index = read_index(view)
    if index is None:
        return list(paths)
    linked = {path for _, path in view.links(index)}
    missing = [path for path in paths if path not in linked and not _is_in_hub(view, path, linked)]
    if not missing or not view.layout.links.names_in_index:
        return missing
    names = [without_suffix(link.target) for link in index.links if link.kind == "name"]
    globs = [name for name in names if re.search(r"\w.*\*|\*.*\w", name)]
    ranges = [one for line in index.lines for one in ranges_in(line)]

    def is_covered(name: str) -> bool:
        is_in_range = any(one.covers(name) for one in ranges)
        return is_in_range or any(fnmatchcase(name, glob) for glob in globs)

    return [path for path in missing if not is_covered(without_suffix(path))]


def _is_in_hub(view: View, path: str, linked: set[str | None]) -> bool:
    """Tell whether a note that the index links lists this one, by itself or through others."""
    waiting, seen = [path], {path}
    while waiting:
        listed = waiting.pop()
        for hub in view.documents(set(view.backlinks(listed)) - seen):
            if _lists(view, hub, listed) and not view.layout.is_archived(hub.path):
                if hub.path in linked:
                    return True
                waiting.append(hub.path)
                seen.add(hub.path)
    return False


def _lists(view: View, doc: Document, path: str) -> bool:
    """Tell whether a note has a row for this entry, and is at least half rows."""
    rows = rows_in(view, doc)
    is_hub = doc.dialect.listing or 2 * len({row.place.start for row in rows}) >= len(doc.facts)
    return is_hub and any(row.path == path for row in rows)
