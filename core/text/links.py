"""Reading links, in every form in which they are written.

`link_edits.py` writes them back, and `memtend.core.view` finds out where they lead.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from memtend.core.text.blocks import cell_spans
from memtend.core.text.names import name_key
from memtend.core.text.patterns import pattern

# The kind says how the target is looked up.
LinkKind = Literal[
    "wiki",  # [[kiln]], memory://kiln
    "markdown",  # A relative URL, in any of the forms below
    "arrow",  # → shop/kiln.md
    "mem",  # `mem:shop/kiln`
    "bare-mem",  # mem:shop/kiln
    "import",  # @shop/kiln.md
    "card",  # The file of a card in an Obsidian canvas
    "cell",  # In an index, a path alone in a table cell
    "name",  # In an index, a name in backticks
    "web",  # A URL with a scheme. Only `links_in(web=True)` gives these.
]
# The form says how a markdown link is written.
Form = Literal[
    "inline",  # [Kiln](kiln.md)
    "wrapped",  # The same, but its label began on an earlier line
    "definition",  # [k]: kiln.md
    "reference",  # [Kiln][k]. Its target is written in the definition.
    "html",  # <a href="kiln.md">, <img src="kiln.png">
]
Span = tuple[int, int]

_CODE = pattern(r"(?<![`\\])(`{1,3})(?!`)(.{1,500}?)(?<!`)\1(?!`)")
_WIKI = pattern(
    r"!?\[\[(?P<target>[^\[\]|#]{1,300}?)(?:#[^\[\]|]*?)?(?:\\?\|(?P<label>[^\[\]]*))?\]\]"
)
_LABEL = r"(?P<label>(?:\\.|[^\[\]\\]|\[[^\[\]]{0,100}\]){0,500})"
_TITLE = r"""(?:\s{1,9}(?:"[^"]{0,500}"|'[^']{0,500}'|\([^()]{0,500}\)))?"""
_DESTINATION = (
    r"\(\s*+(?P<angle><)?(?P<target>(?(angle)[^<>#]{1,500}|"
    r"(?:\\[()]|[^()<>#\"]|\([^()]{0,100}\)){1,500}?))"
    rf"(?:#[^()>\"]{{0,500}}?)?(?(angle)>){_TITLE}\s{{0,9}}\)"
)
_INLINE = pattern(rf"(?<!\\)!?\[{_LABEL}\]{_DESTINATION}")
_WRAPPED = pattern(rf"(?P<label>[^\[\]]{{0,500}})\]{_DESTINATION}")
_DEFINITION = pattern(
    r"[\s>]*\[(?P<label>[^\[\]^][^\[\]]*)\]:\s*(?P<angle><)?"
    rf"(?P<target>(?(angle)[^<>#]+|[^\s<>#]+))(?:#[^\s>]*)?(?(angle)>){_TITLE}\s*$"
)
_REFERENCE = pattern(
    r"(?<![\\\]])!?\[(?P<label>[^\[\]]{1,500})\](?:\[(?P<id>[^\[\]]{0,500})\]|(?!\())"
)
_HTML = pattern(
    r"<(?:(?P<anchor>a)|img)\s(?:[^<>]{0,500}?\s)?(?:href|src)\s*=\s*(?P<quote>[\"'])?"
    r"(?P<target>(?(quote)(?:(?!(?P=quote))[^<>#])+|[^\s\"'<>#]+))[^<>]{0,500}>"
    r"(?(anchor)(?:(?P<label>.{0,500}?)</a>)?)",
    re.IGNORECASE,
)
_ARROW = pattern(
    r"(?:→|->|^Merged into)\s*(?:see\s+)?`?"
    r"(?P<target>[^\s`→\[\]()|,;*]{1,300}?(?:\.md|/(?![\w.~])))(?:\?|#[\w-]*)?`?(?![\w/])",
    re.IGNORECASE,
)
_ADDRESS = pattern(r"(?<!\[\[)(?P<target>memory://[\w/-]*\w)")  # basic-memory's.
_BARE_MEM = pattern(r"(?<![\w:/.-])mem:(?P<target>[\w/.-]{0,300}\w)")
_IMPORT = pattern(r"(?<![^\s(])@(?P<target>[\w~./+-]{1,300}\.[a-z]\w*)(?![\w/@-])", re.IGNORECASE)
_CELL = pattern(r"[\s`]*(?P<target>[^`\[\]→\s][^`\[\]→]*?(?:\.md|/))[\s`]*", re.IGNORECASE)
_NAME = pattern(r"[\w*./-]+|[^`*|]+\.md")
_SCHEME = pattern(r"[a-z][a-z0-9+.-]*:(?!\s)|//", re.IGNORECASE)
_FILE = pattern(r"\S*\.[a-z]\w{0,8}", re.IGNORECASE)
_MARKDOWN_ESCAPE = pattern(r"\\([!-/:-@\[-`{-~])|&\w{2,30};")
_MAY_LINK = pattern(r"[\[\]→`|>/@]|mem:")  # Or the line is a merge's pointer.


class Link(NamedTuple):
    """A link on the line with index `row`. `span` is all of it, and `target_span` its target.

    `target` and `label` are as written, less the escapes of the YAML or JSON string around them,
    whose `quote` is then given. A target has also lost markdown's escapes, but not its `%20`.
    """

    kind: LinkKind
    target: str
    label: str
    row: int
    span: Span
    target_span: Span
    form: Form = "inline"
    quote: str = ""

    @property
    def key(self) -> str:
        return name_key(unescaped(self.target))


def unescaped(target: str) -> str:
    if "%" not in target:
        return target
    from urllib.parse import unquote

    return unquote(target)


def links_in(
    line: str,
    row: int,
    *,
    listing: bool = False,
    table: bool = False,
    above: str = "",
    definitions: Mapping[str, str] | None = None,
    web: bool = False,
) -> list[Link]:
    """Find the links of one line.

    In a `listing` (an index), a name in backticks or alone in a `table` cell is a link too.
    `above` is the paragraph's previous line, and `definitions` has the file's targets by label.
    """
    if not (_MAY_LINK.search(line) or line.startswith("Merged into")):
        return []
    code = list(_CODE.finditer(line)) if "`" in line else []
    prose = _CODE.sub(lambda found: "`" * len(found[0]), line) if code else line
    candidates = [
        *_bracketed_links(line, prose, row, above),
        *_reference_links(line, prose, row, definitions or {}),
        *_bare_links(line, prose, row),
        *(_cell_links(line, row) if listing and table else ()),
        *_code_links(code, row, listing),
    ]
    links: list[Link] = []
    taken = bytearray(len(line))
    for link in candidates:
        start, end = link.span
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            links += [link, *_images_in_label(line, link)]
    return sorted((link for link in links if web or link.kind != "web"), key=lambda link: link.span)


def definition_in(line: str, row: int) -> Link | None:
    """Read a line such as `[k]: kiln.md`. `[Note]: hot` is a sentence, since it names no file."""
    found = _DEFINITION.match(line)
    if found and (found["angle"] or _names_a_place(found["target"])):
        link = _url_link(line, found, row, "definition")
        return link._replace(span=(line.index("["), len(line.rstrip())))
    return None


def label_key(label: str) -> str:
    """What the spellings of a definition's label share."""
    return " ".join(label.casefold().split())


def _link(kind: LinkKind, line: str, found: re.Match[str], row: int) -> Link:
    label = line[slice(*found.span("label"))] if found.groupdict().get("label") else ""
    target = found.span("target")
    return Link(kind, line[slice(*target)].strip(), label, row, found.span(), target)


def _url_link(line: str, found: re.Match[str], row: int, form: Form) -> Link:
    link = _link("web" if _SCHEME.match(found["target"]) else "markdown", line, found, row)
    return link._replace(target=_MARKDOWN_ESCAPE.sub(_escaped_character, link.target), form=form)


def _escaped_character(found: re.Match[str]) -> str:
    from html.entities import html5

    return found[1] or html5.get(found[0][1:], found[0])


def _names_a_place(target: str) -> bool:
    return bool(_FILE.fullmatch(target) or _SCHEME.match(target))


def _bracketed_links(line: str, prose: str, row: int, above: str) -> Iterator[Link]:
    if "]:" in prose and (definition := definition_in(line, row)):
        yield definition
    if "](" in prose:
        for found in _INLINE.finditer(prose):
            # `[[glaze]](only when cold)` is a wikilink and an aside, but `[[1]](a.md)` is a link.
            if not _WIKI.match(found[0]) or found["angle"] or _names_a_place(found["target"]):
                yield _url_link(line, found, row, "inline")
        if above.rfind("[") > above.rfind("]") and (rest := _WRAPPED.match(prose)):
            yield _url_link(line, rest, row, "wrapped")
    if "[[" in prose:
        yield from (_link("wiki", line, found, row) for found in _WIKI.finditer(prose))
    if "<" in prose:
        yield from (_url_link(line, found, row, "html") for found in _HTML.finditer(prose))


def _reference_links(
    line: str, prose: str, row: int, definitions: Mapping[str, str]
) -> Iterator[Link]:
    if not definitions:
        return
    for found in _REFERENCE.finditer(prose):
        label = line[slice(*found.span("label"))]
        if target := definitions.get(label_key(found["id"] or label)):
            kind: LinkKind = "web" if _SCHEME.match(target) else "markdown"
            nowhere = found.end(), found.end()
            yield Link(kind, target, label, row, found.span(), nowhere, "reference")


def _bare_links(line: str, prose: str, row: int) -> Iterator[Link]:
    if "memory://" in prose:
        yield from (_link("wiki", line, found, row) for found in _ADDRESS.finditer(prose))
    if "mem:" in prose:
        yield from (_link("bare-mem", line, found, row) for found in _BARE_MEM.finditer(prose))
    if "@" in prose:
        yield from (_link("import", line, found, row) for found in _IMPORT.finditer(prose))
    if "→" in line or "->" in line or line[:11].lower() == "merged into":
        for found in _ARROW.finditer(line):
            if prose[found.start()] != "`":
                yield _link("arrow", line, found, row)


def _cell_links(line: str, row: int) -> Iterator[Link]:
    for start, end in cell_spans(line):
        if found := _CELL.fullmatch(line, start, end):
            yield _link("cell", line, found, row)._replace(span=found.span("target"))


def _code_links(spans: list[re.Match[str]], row: int, listing: bool) -> Iterator[Link]:
    for code in spans:
        start, end = code.span(2)
        if code[2].startswith("mem:"):
            yield Link("mem", code[2][4:], "", row, code.span(), (start + 4, end))
        elif listing and _NAME.fullmatch(code[2]):
            yield Link("name", code[2], "", row, code.span(), (start, end))


def _images_in_label(line: str, link: Link) -> list[Link]:
    """Find the picture of `[![Kiln](kiln.png)](kiln.md)`, which is a link of its own."""
    if "![" not in link.label and "<img" not in link.label.lower():
        return []
    start = line.index(link.label, link.span[0])
    return links_in(" " * start + link.label, link.row)
