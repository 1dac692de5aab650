"""Links to a heading or a block within an entry, which must follow when that part moves."""

from collections.abc import Mapping
from typing import NamedTuple

from memtend.core.draft import Draft
from memtend.core.layouts.shared.relink import target_for
from memtend.core.text.document import Document
from memtend.core.text.edits import replace_spans
from memtend.core.text.links import LinkKind, unescaped
from memtend.core.text.names import words
from memtend.core.text.patterns import pattern
from memtend.core.view import View

_WIKI_ANCHOR = pattern(r"#([^\[\]|]*?)(?=\\?\||\]\])")
_URL_ANCHOR = pattern(r"#([^\s()<>\"'`]*)")
# A link within its own file has an empty target. Code is matched to be passed over.
_LOCAL = pattern(r"`[^`]*`|(?P<wiki>\[\[)(?=#)|(?P<markdown>\]\()(?=#)")

_Edit = tuple[int, tuple[int, int], str]


class Anchor(NamedTuple):
    """Where a heading or a block now is. `name` is given if it has changed."""

    path: str
    name: str = ""


def anchor_key(anchor: str) -> str:
    """What the spellings of an anchor share: `Oven#Fan speed` and `fan-speed` give `fanspeed`."""
    name = unescaped(anchor).rpartition("#")[2].strip()
    return name.lower() if name.startswith("^") else "".join(words(name))


def follow_anchors(draft: Draft, entry: str, moves: Mapping[str, Anchor]) -> None:
    """Mend all links to the parts of `entry` that have moved. `moves` goes by `anchor_key`."""
    if not moves:
        return
    for doc in draft.documents([entry, *draft.backlinks(entry)]):
        edits: list[_Edit] = []
        for link, path in draft.links(doc):
            found = _anchor_at(doc.lines[link.row], link.target_span[1], link.kind)
            if path == entry and (anchor := moves.get(anchor_key(found))):
                target = target_for(draft, doc.path, link.kind, anchor.path, link.target)
                span = link.target_span[0], link.target_span[1] + 1 + len(found)
                edits.append((link.row, span, f"{target}#{anchor.name or found}"))
        doc = replace_spans(doc, edits)
        if doc.path == entry:
            doc = with_local_anchors(draft, doc, entry, moves)
        draft.put_bookkeeping(doc)


def with_local_anchors(
    view: View, doc: Document, entry: str, moves: Mapping[str, Anchor]
) -> Document:
    """Mend the links such as `[[#Oven]]` in `doc`, whose text was written in `entry`."""
    edits: list[_Edit] = []
    for block in (block for block in doc.blocks if block.kind != "code"):
        for row in range(block.start, block.end):
            for local in (one for one in _LOCAL.finditer(doc.lines[row]) if one.lastgroup):
                kind: LinkKind = "wiki" if local["wiki"] else "markdown"
                found = _anchor_at(doc.lines[row], local.end(), kind)
                path, name = moves.get(anchor_key(found), Anchor(entry))
                target = "" if path == doc.path else target_for(view, doc.path, kind, path)
                span = local.end(), local.end() + 1 + len(found)
                edits.append((row, span, f"{target}#{name or found}"))
    return replace_spans(doc, edits)


def _anchor_at(line: str, column: int, kind: LinkKind) -> str:
    found = (_WIKI_ANCHOR if kind == "wiki" else _URL_ANCHOR).match(line, column)
    return found[1] if found else ""
