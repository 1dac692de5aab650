"""The links of a whole file: in its body, in its frontmatter, or on the cards of a canvas."""

import json
from collections.abc import Iterator, Sequence

from memtend.core.text.blocks import Block
from memtend.core.text.frontmatter import Frontmatter, KeyLines
from memtend.core.text.links import Link, Span, definition_in, label_key, links_in
from memtend.core.text.patterns import pattern

_CANVAS_STRING = pattern(r'"(file|text)"\s*:\s*"((?:\\.|[^"\\])*+)"')
# How one character is written, within each kind of quotes.
_WRITTEN_CHARACTER = {
    "'": pattern(r"''|."),
    '"': pattern(r"(?:\\u[0-9a-fA-F]{4})+|\\.|."),
}


def is_canvas(path: str) -> bool:
    return path.lower().endswith(".canvas")


def body_links(
    lines: Sequence[str], blocks: Sequence[Block], *, listing: bool, web: bool = False
) -> list[Link]:
    """Find the links outside code blocks and comments."""
    prose = [block for block in blocks if block.kind not in ("code", "comment")]
    definitions: dict[str, str] = {}
    for block in prose:
        for row in range(block.start, block.end):
            if "]:" in lines[row] and (link := definition_in(lines[row], row)):
                definitions.setdefault(label_key(link.label), link.target)
    links: list[Link] = []
    for block in prose:
        for row in range(block.start, block.end):
            links += links_in(
                lines[row],
                row,
                listing=listing,
                table=block.kind == "row",
                above=lines[row - 1] if row > block.start else "",
                definitions=definitions,
                web=web,
            )
    return links


def frontmatter_links(lines: Sequence[str], front: Frontmatter) -> list[Link]:
    """Find the wikilinks and markdown links in the frontmatter."""
    links: list[Link] = []
    for row in range(front.end):
        if "[[" not in lines[row] and "](" not in lines[row]:
            continue
        key = key_at(front, row)
        unquoted = lines[row]
        for quote, (start, end) in _quoted_spans(lines, key, row) if key else ():
            links += _links_in_string(lines[row], row, (start, end), quote)
            unquoted = unquoted[:start] + " " * (end - start) + unquoted[end:]
        links += links_in(unquoted, row)
    links = [link for link in links if link.kind in ("wiki", "markdown")]
    return sorted(links, key=lambda link: (link.row, link.span))


def canvas_links(lines: Sequence[str]) -> list[Link]:
    """Find the file cards of an Obsidian canvas, and the links on its text cards."""
    links: list[Link] = []
    for row, line in enumerate(lines):
        for found in _CANVAS_STRING.finditer(line):
            span = found.span(2)
            if found[1] == "text":
                links += _links_in_string(line, row, span, '"')
            else:
                path = _unquoted(found[2], '"').replace("%", "%25")  # It is a path, not a URL.
                links.append(Link("card", path, "", row, span, span, quote='"'))
    return links


def key_at(front: Frontmatter, row: int) -> KeyLines | None:
    """Find the top-level key that this line of the frontmatter belongs to."""
    return next((key for key in front.keys.values() if key.start <= row < key.end), None)


def _quoted_spans(lines: Sequence[str], key: KeyLines, row: int) -> Iterator[tuple[str, Span]]:
    """Yield the quote and the columns of each quoted YAML string on one of a key's lines."""
    text = "\n".join(lines[key.start : key.end])
    if "'" not in text and '"' not in text:
        return
    import yaml

    try:
        tokens = list(yaml.scan(text, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader)))
    except (yaml.YAMLError, ValueError):
        return
    for token in tokens:
        first, last = token.start_mark, token.end_mark
        quote = getattr(token, "style", "")
        if quote in ("'", '"') and first.line <= row - key.start <= last.line:
            start = first.column + 1 if key.start + first.line == row else 0
            end = last.column - 1 if key.start + last.line == row else len(lines[row])
            yield quote, (start, end)


def _links_in_string(line: str, row: int, span: Span, quote: str) -> Iterator[Link]:
    """Read the links of a quoted string, and give them the columns that they have in the line."""
    text, columns = "", []
    for written in _WRITTEN_CHARACTER[quote].finditer(line, *span):
        meant = _unquoted(written[0], quote)
        text += meant
        columns += [written.start()] * len(meant)
    columns.append(span[1])
    offset = 0
    for part in text.split("\n"):
        for link in links_in(part, row):
            start, end, left, right = (columns[offset + at] for at in link.span + link.target_span)
            yield link._replace(span=(start, end), target_span=(left, right), quote=quote)
        offset += len(part) + 1


def _unquoted(written: str, quote: str) -> str:
    if quote == "'":
        return written.replace("''", "'")
    if "\\" not in written:
        return written
    try:
        return str(json.loads(f'"{written}"'))
    except ValueError:  # One of the few escapes that YAML has and JSON lacks.
        return written
