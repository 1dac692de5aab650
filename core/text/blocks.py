"""A markdown body as blocks of lines.

This is a line scanner and not markdown-it, for two reasons. Agents write one statement to a line
(`Status: active`, a dated line) where CommonMark sees a single paragraph; and the catalog reads
every file of a store, where a full parse would take several times as long.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from memtend.core.text.dates import DATE
from memtend.core.text.patterns import pattern

Kind = Literal["heading", "item", "paragraph", "code", "header", "row", "rule", "comment"]

HEADING = pattern(r" {0,3}(#{1,6})(?:[ \t]+|$)")
ITEM = pattern(r"\s*(?:[-*+•]|\d{1,9}[.)])(?:\s+|$)")
FENCE = pattern(r"\s*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}+(?!.*`)|~{3,}|⟦CRUX)")
LABEL = pattern(
    r"(?:\*\*|__)([^*:\n]{1,40}?) ?(?::(?:\*\*|__)|(?:\*\*|__) ?:)\s*|(\w[\w ]{0,30}?) ?:(?:\s+|$)"
)
_RULE = pattern(r" {0,3}([-*_])(?: *\1){2,} *$")
_DELIMITER = pattern(r"(?=.*\|)(?=.*-)[\s|:-]+$")
_DATED = pattern(rf"[\[*]*{DATE}[\]*]*(?::|\s+[·•|–—-])", re.IGNORECASE)
_WIKILINK = pattern(r"\[\[[^\[\]]*\]\]")
_PIPE = pattern(r"(?<!\\)\|")


class Block(NamedTuple):
    """Lines `start` up to `end`. `level` is a heading's level, or else the indent."""

    kind: Kind
    start: int
    end: int
    level: int = 0


def scan(lines: Sequence[str], start: int = 0) -> list[Block]:
    blocks: list[Block] = []
    # Known beforehand, or each unclosed comment would search the rest of the file.
    last_close = max([i for i, line in enumerate(lines) if "-->" in line], default=-1)
    while start < len(lines):
        line = lines[start]
        if not line.strip():
            start += 1
            continue
        if line[:2] == "- " and line[2:3].isalnum() and "|" not in line:  # Most lines.
            block = Block("item", start, _text_end(lines, start))
        else:
            block = _block_at(lines, start, blocks[-1] if blocks else None, last_close)
        blocks.append(block)
        start = block.end
    return blocks


def heading_text(line: str) -> str:
    found = HEADING.match(line)
    text = line[found.end() :].strip() if found else line.strip()
    bare = text.rstrip("#")
    return bare.rstrip() if bare.endswith(" ") else text


def cell_spans(line: str) -> list[tuple[int, int]]:
    """Where each cell of a table row lies, padding included."""
    # The pipe of `[[note|label]]` belongs to the link.
    masked = _WIKILINK.sub(lambda found: "x" * len(found[0]), line)
    edges = [-1, *(found.start() for found in _PIPE.finditer(masked)), len(line)]
    spans = [(edges[i] + 1, edges[i + 1]) for i in range(len(edges) - 1)]
    if len(spans) > 1 and not line[slice(*spans[-1])].strip():
        spans.pop()
    if len(spans) > 1 and not line[slice(*spans[0])].strip():
        spans.pop(0)
    return spans


def cells(line: str) -> list[str]:
    if line[:1] == line[-1:] == "|" and len(line) > 1 and "\\" not in line and "[[" not in line:
        return [cell.strip() for cell in line[1:-1].split("|")]
    return [line[start:end].strip().replace("\\|", "|") for start, end in cell_spans(line)]


def _block_at(lines: Sequence[str], i: int, last: Block | None, last_close: int) -> Block:
    line = lines[i]
    if heading := HEADING.match(line):
        return Block("heading", i, i + 1, len(heading[1]))
    indent = _indent(line)
    nested = last is not None and (last.kind == "item" or (last.kind != "heading" and last.level))
    if fence := FENCE.match(line):
        return Block("code", i, _fence_end(lines, i, fence[1]), indent)
    if indent >= 4 and not nested and not ITEM.match(line):
        return Block("code", i, _indented_end(lines, i))
    if _RULE.match(line):
        return Block("rule", i, i + 1)
    if line.lstrip().startswith("<!--"):
        end = next((j for j in range(i, last_close + 1) if "-->" in lines[j]), i)
        return Block("comment", i, end + 1)
    if _starts_table(lines, i):
        return Block("header", i, i + 2, indent)
    if ITEM.match(line):
        return Block("item", i, _text_end(lines, i), indent)
    if _is_row(line) or ("|" in line and last and last.kind in ("header", "row") and last.end == i):
        return Block("row", i, i + 1, indent)
    if level := _underline(lines, i):
        return Block("heading", i, i + 2, level)
    return Block("paragraph", i, _text_end(lines, i), indent)


def margin(line: str) -> str:
    """The white space that opens a line."""
    return line[: len(line) - len(line.lstrip())]


def _indent(line: str) -> int:
    return len(margin(line).expandtabs(4))


def _is_row(line: str) -> bool:
    return line.lstrip().startswith("|") and line.count("|") > 1


def _starts_table(lines: Sequence[str], i: int) -> bool:
    return "|" in lines[i] and i + 1 < len(lines) and bool(_DELIMITER.match(lines[i + 1]))


def _underline(lines: Sequence[str], i: int) -> int:
    under, text = lines[i + 1].strip() if i + 1 < len(lines) else "", lines[i].strip()
    if len(under) >= 3 and not under.strip("="):
        return 1
    # Under a sentence or a labelled line, the writer meant a rule.
    titled = len(text) < 60 and text[-1] not in ".!?:" and not LABEL.match(text)
    return 2 if len(under) >= 3 and not under.strip("-") and titled else 0


def _fence_end(lines: Sequence[str], i: int, fence: str) -> int:
    deepest = lines[i].expandtabs(4).index(fence) + 3  # A fence indented further is quoted code.
    for j in range(i + 1, len(lines)):
        line = lines[j].strip()
        closes = line.startswith(fence) and not line.strip(fence[0])
        if line == "⟧" if fence[0] == "⟦" else closes and _indent(lines[j]) <= deepest:
            return j + 1
    return len(lines)


def _indented_end(lines: Sequence[str], i: int) -> int:
    end = i + 1
    for j in range(i + 1, len(lines)):
        if lines[j].strip():
            if not lines[j].startswith(("    ", "\t")):
                break
            end = j + 1
    return end


def _text_end(lines: Sequence[str], i: int) -> int:
    if i + 1 == len(lines) or lines[i + 1][:2] in ("", "- "):
        return i + 1
    listed = bool(LABEL.match(lines[i]) or ITEM.match(lines[i]) or _DATED.match(lines[i]))
    for j in range(i + 1, len(lines)):
        line = lines[j]
        if not line.strip() or any(start.match(line) for start in (ITEM, HEADING, FENCE, _RULE)):
            return j
        if (label := LABEL.match(line)) and (label[1] or (listed and _is_caption(label[2]))):
            return j
        if _is_row(line) or _starts_table(lines, j) or _DATED.match(line) or line[:4] == "<!--":
            return j
    return len(lines)


def _is_caption(label: str) -> bool:
    return label[0].isupper() or label.lower() in ("keywords", "updated", "status")
