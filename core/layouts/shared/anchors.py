"""Links to a heading or a block within an entry, which must follow when that part moves."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from memtend.core.draft import Draft
from memtend.core.layouts.shared.relink import target_for
from memtend.core.text.diff import hunks
from memtend.core.text.document import Document
from memtend.core.text.edits import replace_spans
from memtend.core.text.links import Link, LinkKind, unescaped
from memtend.core.text.names import words
from memtend.core.text.patterns import pattern
from memtend.core.view import View

_WIKI_ANCHOR = pattern(r"#([^\[\]|]*?)(?=\\?\||\]\])")
_URL_ANCHOR = pattern(r"#([^\s()<>\"'`]*)")
# A link within its own file has an empty target. Code is matched to be passed over.
_LOCAL = pattern(r"`[^`]*`|(?P<wiki>\[\[)(?=#)|(?P<markdown>\]\()(?=#)")

_NO_ANCHOR = pattern(r"[\[\]|#]")  # A wikilink cannot hold these.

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
            found = anchor_of(doc, link)
            if path == entry and (anchor := moves.get(anchor_key(found))):
                target = target_for(draft, doc.path, link.kind, anchor.path, link.target)
                span = link.target_span[0], link.target_span[1] + 1 + len(found)
                edits.append(
                    (link.row, span, f"{target}#{_written(anchor.name, link.kind) or found}")
                )
        doc = replace_spans(doc, edits)
        if doc.path == entry:
            doc = with_local_anchors(draft, doc, entry, moves)
        draft.put_bookkeeping(doc)


def follow_headings(draft: Draft, path: str) -> None:
    """Mend the links to the headings that an edit has renamed, and tell of those that it ends."""
    old, new = draft.before.optional_document(draft.origin(path)), draft.optional_document(path)
    if old is None or new is None:
        return
    before, after = ([section.title for section in doc.sections] for doc in (old, new))
    lost = set(map(anchor_key, before)) - set(map(anchor_key, after)) - {""}
    if not lost:
        return
    moves = {}
    for start, end, titles in hunks(before, after):
        for was, title in zip(before[start:end], titles, strict=False):
            is_renamed = len(titles) == end - start and title not in before
            if is_renamed and anchor_key(was) in lost and not _NO_ANCHOR.search(title):
                moves[anchor_key(was)] = Anchor(path, title)
    follow_anchors(draft, path, moves)
    for doc in draft.documents(draft.backlinks(path)):
        for link, target in draft.links(doc):
            if target == path and anchor_key(anchor_of(doc, link)) in lost:
                where = f"{doc.path}:{link.row + 1}"
                draft.warnings.append(f"{where} links to a heading that {path} no longer has.")


def anchor_of(doc: Document, link: Link) -> str:
    """The heading or block that a link names after its `#`, if any."""
    return _anchor_at(doc.lines[link.row], link.target_span[1], link.kind)


def has_anchor(doc: Document, anchor: str) -> bool:
    """Whether a link to this part of a file finds it. A second heading of one name adds `-1`."""
    key = anchor_key(anchor)
    if not key or re.fullmatch(r"L\d+(?:-L?\d+)?", anchor):
        return True
    known = {anchor_key(section.title) for section in doc.sections}
    if key in known or anchor_key(re.sub(r"-\d+$", "", anchor)) in known:
        return True
    name = re.escape(unescaped(anchor).strip())
    # An id in HTML or in braces, a block's id, or an outliner's heading.
    marked = rf"""(?im)(?:id|name)=["']?{name}|\{{#{name}|(?=\^){name}|^\s*- #+ {name}"""
    return bool(re.search(marked, doc.text))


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
                edits.append((row, span, f"{target}#{_written(name, kind) or found}"))
    return replace_spans(doc, edits)


def _written(name: str, kind: LinkKind) -> str:
    """A heading or a block's id as a link of this kind names it."""
    if kind == "wiki" or name.startswith("^"):
        return name
    return re.sub(r"[^\w -]", "", name.lower()).replace(" ", "-")


def _anchor_at(line: str, column: int, kind: LinkKind) -> str:
    found = (_WIKI_ANCHOR if kind == "wiki" else _URL_ANCHOR).match(line, column)
    return found[1] if found else ""
