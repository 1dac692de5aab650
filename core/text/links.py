"""Links as they are written. `memtend.core.view` finds out where they lead."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memtend.core.text.blocks import cell_spans
from memtend.core.text.names import name_key
from memtend.core.text.patterns import pattern

LinkKind = Literal["wiki", "markdown", "arrow", "mem", "cell", "name"]

_CODE = pattern(r"(?<!`)(`{1,3})(?!`)(.{1,500}?)(?<!`)\1(?!`)")
_WIKI = pattern(
    r"!?\[\[(?P<target>[^\[\]|#]{1,300}?)(?:#[^\[\]|]*?)?(?:\\?\|(?P<label>[^\[\]]*))?\]\]"
)
_MARKDOWN = pattern(
    r"!?\[(?P<label>(?:\\.|[^\[\]\\]|\[[^\[\]]{0,100}\]){0,500})\]\(\s*+<?"
    r"(?P<target>(?:[^()<>#\"]|\([^()]{0,100}\)){1,500}?)(?:#[^()>\"]{0,500})?>?"
    r"(?:\s{1,9}\"[^\"]*\")?\s{0,9}\)"
)
_REFERENCE = pattern(r"^ {0,3}\[(?P<label>[^\]^]+)\]:\s+<?(?P<target>[^\s#>]+\.md)\S*", re.I)
_ARROW = pattern(
    r"(?:→|->|^Merged into)\s*(?:see\s+)?`?"
    r"(?P<target>[^\s`→\[\]()|,;*]{1,300}?(?:\.md|/(?![\w.~])))(?:\?|#[\w-]*)?`?(?![\w/])",
    re.IGNORECASE,
)
_CELL = pattern(r"[\s`]*(?P<target>[^`\[\]→\s][^`\[\]→]*?(?:\.md|/))[\s`]*", re.IGNORECASE)
_SCHEME = pattern(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)
_MAY_LINK = pattern(r"[\[→`|>/]")  # Or the line is a merge's pointer.


class Link(NamedTuple):
    """A link on the line with index `row`. `span` is all of it, and `target_span` its target."""

    kind: LinkKind
    target: str
    label: str
    row: int
    span: tuple[int, int]
    target_span: tuple[int, int]

    @property
    def key(self) -> str:
        return name_key(unescaped(self.target))


def unescaped(target: str) -> str:
    if "%" not in target:
        return target
    from urllib.parse import unquote

    return unquote(target)


def links_in(line: str, row: int, *, listing: bool = False, table: bool = False) -> list[Link]:
    """In a `listing` (an index), a name in backticks or alone in a table cell is a link too."""
    if not (_MAY_LINK.search(line) or line.startswith("Merged into")):
        return []
    links: list[Link] = []
    taken = bytearray(len(line))
    for link in _candidates(line, row, listing, table):
        start, end = link.span
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            if link.kind != "markdown" or not _SCHEME.match(link.target):
                links.append(link)
    return sorted(links, key=lambda link: link.span)


def _candidates(line: str, row: int, listing: bool, table: bool) -> Iterator[Link]:
    def link(kind: LinkKind, found: re.Match[str]) -> Link:
        label = line[slice(*found.span("label"))] if "label" in found.re.groupindex else ""
        target = found.span("target")
        return Link(kind, line[slice(*target)].strip(), label, row, found.span(), target)

    spans = list(_CODE.finditer(line)) if "`" in line else []
    prose = _CODE.sub(lambda found: "`" * len(found[0]), line) if spans else line
    if "memory://" in prose:  # basic-memory's addresses.
        addresses = re.finditer(r"(?<!\[\[)(?P<target>memory://[\w/-]*\w)", prose)
        yield from (link("wiki", found) for found in addresses)
    if "[" in prose:
        yield from (link("markdown", found) for found in _MARKDOWN.finditer(prose))
        yield from (link("wiki", found) for found in _WIKI.finditer(prose))
        yield from (link("markdown", found) for found in _REFERENCE.finditer(prose))
    if "→" in line or "->" in line or line[:11].lower() == "merged into":
        arrows = _ARROW.finditer(line)
        yield from (link("arrow", found) for found in arrows if prose[found.start()] != "`")
    for start, end in cell_spans(line) if listing and table else ():
        if found := _CELL.fullmatch(line, start, end):
            yield link("cell", found)._replace(span=found.span("target"))
    for code in spans:
        start, end = code.span(2)
        if code[2].startswith("mem:"):
            yield Link("mem", code[2][4:], "", row, code.span(), (start + 4, end))
        elif listing and re.fullmatch(r"[\w*./-]+", code[2]):
            yield Link("name", code[2], "", row, code.span(), (start, end))


def as_label(title: str) -> str:
    """Escape a title, so that it can stand between the brackets of a markdown link."""
    return re.sub(r"([\[\]\\])", r"\\\1", title)
