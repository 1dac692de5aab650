"""The links between entries, with their types."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memtend.core.text.blocks import ITEM, LABEL
from memtend.core.text.document import Document
from memtend.core.text.links import Link
from memtend.core.view import View

_MOST_PER_HOP = 500  # Entries to follow at each hop. Two hops from a hub would be the whole store.


class Edge(NamedTuple):
    source: str
    target: str
    type: str | None
    depth: int
    via: str  # The end that is nearer to where the walk began.

    @property
    def far(self) -> str:
        return self.target if self.via == self.source else self.source


def walk(view: View, starts: Iterable[str], depth: int = 2) -> list[Edge]:
    """List the links within `depth` hops, in both directions, nearest first.

    Links to and from index files are not followed.
    """
    frontier = list(starts)
    seen, edges = set(frontier), dict[tuple[str, str, str | None], Edge]()
    for hop in range(1, depth + 1):
        reached = []
        for path in frontier[:_MOST_PER_HOP]:
            sources = [p for p in view.backlinks(path) if not view.layout.is_index(p)]
            for doc in view.documents([path, *sources[:_MOST_PER_HOP]]):
                for target, type in _links(view, doc):
                    if path in (doc.path, target):
                        edge = Edge(doc.path, target, type, hop, path)
                        edges.setdefault(edge[:3], edge)
                        reached.append(edge.far)
        frontier = [path for path in dict.fromkeys(reached) if path not in seen]
        seen.update(frontier)
    return list(edges.values())


def _links(view: View, doc: Document) -> Iterator[tuple[str, str | None]]:
    for link, path in view.links(doc):
        if path and path != doc.path and not view.layout.is_index(path):
            yield path, _link_type(doc, link)


def _link_type(doc: Document, link: Link) -> str | None:
    """A frontmatter key, a label, or the word before a wikilink as in `works_on [[x]]`."""
    if link.row < doc.front.end:
        return next((k.name for k in doc.front.keys.values() if k.start <= link.row < k.end), None)
    before = doc.lines[link.row][: link.span[0]]
    marker = ITEM.match(before)
    lead = before[marker.end() if marker else 0 :]
    if label := LABEL.fullmatch(lead):
        return (label[1] or label[2]).lower()
    if link.kind != "wiki":
        return None
    typed = re.fullmatch(r'"([^"]+)" +|([a-z][\w-]*) +', lead) if marker else None
    typed = typed or re.search(r"\b([a-z]+(?:_[a-z]+)+) +()$", lead[-60:])
    return (typed[1] or typed[2]) if typed else None
