"""Names that hold only within one file: those of footnotes, of link references and of blocks.

When text moves to another file, they must neither clash with its names nor lose their definitions.
"""

from collections.abc import Collection, Iterator
from itertools import count
from typing import NamedTuple

from memtend.core.text import edits
from memtend.core.text.document import Document
from memtend.core.text.links import Span, label_key
from memtend.core.text.patterns import pattern

_CODE = pattern(r"(?<!`)(`{1,3})(?!`).{1,500}?(?<!`)\1(?!`)|\[\[[^\[\]]*\]\]")  # Or a wikilink.
_DEFINITION = pattern(r"[\s>]*\[([^\[\]]{1,200})\]:")
_CHECK_BOX = pattern(r"[\s>]*(?:[-*+]|\d{1,9}[.)]) +\[[ xX]\]")
_USE = pattern(
    r"(?<!\\)\[(?:(?P<note>\^[^\[\]\s]{1,200})\]"
    r"|(?:[^\[\]]|\[[^\[\]]{0,200}\]\([^()]{0,500}\)){1,500}\]\[(?P<label>[^\[\]^][^\[\]]{0,200})\]"
    r"|(?P<short>[^\[\]]{1,200})\](?:\[\]|(?!\()))"
)
_BLOCK_ID = pattern(r"(?:^|\s)(\^[A-Za-z\d-]+)\s*$")


class Definition(NamedTuple):
    start: int
    end: int
    span: Span  # Of the label, on the first row.
    content: str


class Use(NamedTuple):
    key: str
    row: int
    span: Span  # Of the label.
    is_short: bool  # The label is also the link's words, as in `[kiln]` and `[kiln][]`.


def definitions(doc: Document) -> dict[str, Definition]:
    """Find the definitions of footnotes and references, by key. The first of a name counts."""
    found: dict[str, Definition] = {}
    for at, block in enumerate(doc.blocks):
        label = _DEFINITION.match(doc.lines[block.start]) if block.kind == "paragraph" else None
        if not label:
            continue
        end = _footnote_end(doc, at) if label[1][0] == "^" else block.end
        content = " ".join(" ".join(doc.lines[block.start : end])[label.end() :].split())
        found.setdefault(label_key(label[1]), Definition(block.start, end, label.span(1), content))
    return found


def uses(doc: Document) -> Iterator[Use]:
    """Find all that is a footnote or a reference, or would be one if its label were defined."""
    for block in doc.blocks:
        if block.kind in ("code", "comment"):
            continue
        for row in range(block.start, block.end):
            line = doc.lines[row]
            if "[" not in line:
                continue
            prose = _CODE.sub(lambda found: "`" * len(found[0]), line)
            opening = _DEFINITION.match(prose) or _CHECK_BOX.match(prose)
            for found in _USE.finditer(prose, opening.end() if opening else 0):
                span = found.span(found.lastgroup or 0)
                yield Use(label_key(line[slice(*span)]), row, span, found.lastgroup == "short")


def with_distinct_labels(other: Document, doc: Document) -> Document:
    """Rename the labels of `other` that mean something else in `doc`. Its rows stay as they are."""
    mine = {key: definition.content for key, definition in definitions(doc).items()}
    my_keys = {*mine, *(use.key for use in uses(doc))}
    while my_keys:  # Again, since a footnote that cites a renamed label now differs too.
        defined, used = definitions(other), list(uses(other))
        theirs = {key: definition.content for key, definition in defined.items()}
        keys = {*theirs, *(use.key for use in used)}
        clashing = sorted(key for key in keys & my_keys if theirs.get(key) != mine.get(key))
        if not clashing:
            break
        taken = keys | my_keys
        names = {key: _free_name(key, taken) for key in clashing}
        spans = [(defined[k].start, defined[k].span, names[k]) for k in clashing if k in defined]
        for use in (use for use in used if use.key in names):
            spans.append(_renamed_use(other, use, names[use.key], use.key in defined))
        other = edits.replace_spans(other, spans)
    return other


def with_definitions_from(doc: Document, source: Document) -> Document:
    """Add to `doc` the definitions that it uses and lacks, as `source` has them."""
    theirs, mine = definitions(source), definitions(doc)
    while missing := {use.key for use in uses(doc) if use.key in theirs and use.key not in mine}:
        wanted = sorted(theirs.pop(key) for key in missing)
        lines: list[str] = []
        for start, end, _, _ in wanted:
            # A reference straight under a footnote would be read as more of the note.
            lines += ["", *source.lines[start:end]]
        doc = edits.append(doc, lines[1:])
    return doc


def without_unused_definitions(doc: Document, before: Document) -> Document:
    """Remove the definitions that were in use in `before`, and no longer are."""
    were_used = {use.key for use in uses(before)}
    while unused := (were_used & definitions(doc).keys()) - {use.key for use in uses(doc)}:
        defined = definitions(doc)
        doc = edits.remove(doc, [(defined[key].start, defined[key].end) for key in unused])
    return doc


def block_ids(doc: Document) -> Iterator[tuple[str, int, Span]]:
    """Find each id such as `^c6`, with its row and its columns."""
    for block in doc.blocks:
        if block.kind in ("code", "comment"):
            continue
        for row in range(block.start, block.end):
            if "^" in doc.lines[row] and (found := _BLOCK_ID.search(doc.lines[row])):
                yield found[1].lower(), row, found.span(1)


def with_new_block_ids(
    other: Document, ids: Collection[str], doc: Document
) -> tuple[Document, dict[str, str]]:
    """Give these ids of `other` names that neither file has. Also returns the names."""
    taken = {id for one in (doc, other) for id, _, _ in block_ids(one)}
    names = {id: _free_name(id, taken) for id in sorted(ids)}
    spans = [(row, span, names[id]) for id, row, span in block_ids(other) if id in names]
    return edits.replace_spans(other, spans), names


def _footnote_end(doc: Document, at: int) -> int:
    """A footnote goes on through the indented blocks below it."""
    while at + 1 < len(doc.blocks):
        if not doc.lines[doc.blocks[at + 1].start].startswith(("    ", "\t")):
            break
        at += 1
    return doc.blocks[at].end


def _free_name(key: str, taken: set[str]) -> str:
    """Choose a name that is not taken, and take it."""
    name = next(f"{key}-{number}" for number in count(2) if f"{key}-{number}" not in taken)
    taken.add(name)
    return name


def _renamed_use(doc: Document, use: Use, name: str, is_defined: bool) -> tuple[int, Span, str]:
    start, end = use.span
    if not use.is_short:
        return use.row, use.span, name
    if not is_defined:  # It is plain words in brackets, and must not become a link.
        return use.row, (start - 1, start), "\\["
    is_collapsed = doc.lines[use.row].startswith("][]", end)
    return use.row, (end, end + (3 if is_collapsed else 1)), f"][{name}]"
