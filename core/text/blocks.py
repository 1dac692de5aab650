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

# A `header` is a table's first two lines. `markup` only opens or closes a wrapper, as `<details>`.
Kind = Literal["heading", "item", "paragraph", "code", "header", "row", "rule", "comment", "markup"]

LIST_BREAK = "<!-- -->"  # It shows as nothing. Markdown has no other way to end a list.
SEPARATOR = "§"  # Alone on a line, it stands between two facts.

HEADING = pattern(r" {0,3}(#{1,6})(?:[ \t]+|$)")
ITEM = pattern(r"\s*(?:[-*+•]|\d{1,9}[.)])(?:\s+|$)")
FENCE = pattern(r"\s*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,}+(?!.*`)|~{3,}|⟦CRUX)")
LABEL = pattern(
    r"(?:\*\*|__)([^*:\n]{1,40}?) ?(?::(?:\*\*|__)|(?:\*\*|__) ?:)\s*|(\w[\w ]{0,30}?) ?:(?:\s+|$)"
)
QUOTE = pattern(r"(?:[ \t]*> ?)+")
DEFINITION = pattern(r"\s*\[(\^?)[^\[\]]{1,200}\]:[ \t]+(?=\S)")  # Of a link, or a footnote.
KEY = pattern(r"\s*[^\W\d][\w.-]{0,39}(::?)(?:[ \t]+|$)")  # `scope: firmware`, `type:: tool`
# A line that only names, folds, schedules or times the block above it, in Obsidian or Logseq.
TAIL_LINE = pattern(
    r"\s*(?:\^[A-Za-z\d-]+|(?:id|collapsed)::\s.*|(?:SCHEDULED|DEADLINE): <.*>"
    r"|:LOGBOOK:|CLOCK: \[.*|\* State \".*|:END:)\s*$"
)
CALLOUT = r"\[![\w-]+\][+-]?"
SUMMARY = r"(?:<details[^<>]*>\s*)?<summary[^<>]*>"
_MARKUP = pattern(r"\s*</?(?!(?:a|img|br)\b)[a-z][\w-]*(?:\s[^<>]*)?>\s*$", re.IGNORECASE)
_TITLE_LINE = pattern(rf"\s*(?:{CALLOUT}|{SUMMARY})")  # The title of a callout or of `<details>`.
_ONE_QUOTE = pattern(r"[ \t]*> ?")
_DEEPEST_QUOTE = 8
_WRAPPED_LENGTH = 50  # A line of wrapped prose is at least this long, unless it is the last.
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


def scan(lines: Sequence[str], start: int = 0, quote_depth: int = 0) -> list[Block]:
    """Part the lines from `start` on into blocks. A quote gives the blocks that stand in it."""
    blocks: list[Block] = []
    # Known beforehand, or each unclosed comment would search the rest of the file.
    last_close = max([i for i, line in enumerate(lines) if "-->" in line], default=-1)
    while start < len(lines):
        line = lines[start]
        if not line.strip():
            start += 1
            continue
        if line[:2] == "- " and line[2:3].isalnum() and "|" not in line:  # Most lines.
            block = Block("item", start, _text_end(lines, start, quote_depth > 0))
        else:
            last = blocks[-1] if blocks else None
            if _opens_quote(line, last) and quote_depth < _DEEPEST_QUOTE:
                quoted, start = _scan_quote(lines, start, quote_depth)
                blocks += quoted
                continue
            block = _block_at(lines, start, last, last_close, quote_depth > 0)
        blocks.append(block)
        start = block.end
    return blocks


def quote_marks(line: str) -> str:
    """The `>` marks that open a line, with the space around them."""
    found = QUOTE.match(line)
    return found[0] if found else ""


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


def _opens_quote(line: str, last: Block | None) -> bool:
    return bool(_ONE_QUOTE.match(line)) and (indent_of(line) < 4 or _may_nest_under(last))


def _may_nest_under(last: Block | None) -> bool:
    return last is not None and (last.kind == "item" or (last.kind != "heading" and last.level > 0))


def _scan_quote(lines: Sequence[str], start: int, depth: int) -> tuple[list[Block], int]:
    """The blocks of the quote that starts here, and where it ends."""
    indent, end, inner = indent_of(lines[start]), start, []
    while end < len(lines) and (mark := _ONE_QUOTE.match(lines[end])):
        if (indent_of(lines[end]) < 2) != (indent < 2):  # One is in a list item, and one is not.
            break
        inner.append(lines[end][mark.end() :])
        end += 1
    blocks = []
    for kind, first, last, level in scan(inner, 0, depth + 1):
        if kind == "heading":  # A quoted heading starts no section, and a quoted table is no table.
            kind, level = "paragraph", 0
        elif kind == "row":
            kind = "paragraph"
        elif kind == "header":
            kind = "markup"
        blocks.append(Block(kind, start + first, start + last, indent + level))
    return blocks, end


def _block_at(
    lines: Sequence[str], i: int, last: Block | None, last_close: int, quoted: bool
) -> Block:
    line = lines[i]
    if heading := HEADING.match(line):
        return Block("heading", i, i + 1, len(heading[1]))
    indent = indent_of(line)
    if fence := FENCE.match(line):
        return Block("code", i, _fence_end(lines, i, fence[1]), indent)
    if indent >= 4 and not _may_nest_under(last) and not ITEM.match(line):
        return Block("code", i, _indented_end(lines, i))
    if _RULE.match(line) or line.strip() == SEPARATOR:
        return Block("rule", i, i + 1)
    if _MARKUP.match(line) or TAIL_LINE.match(line):
        return Block("markup", i, i + 1, indent)
    if _TITLE_LINE.match(line):
        return Block("paragraph", i, i + 1, indent)
    if line.lstrip().startswith("<!--"):
        end = next((j for j in range(i, last_close + 1) if "-->" in lines[j]), i)
        return Block("comment", i, end + 1)
    if _starts_table(lines, i):
        return Block("header", i, i + 2, indent)
    if ITEM.match(line):
        return Block("item", i, _text_end(lines, i, quoted), indent)
    if _is_row(line) or ("|" in line and last and last.kind in ("header", "row") and last.end == i):
        return Block("row", i, i + 1, indent)
    if level := _underline(lines, i):
        return Block("heading", i, i + 2, level)
    return Block("paragraph", i, _text_end(lines, i, quoted), indent)


def margin(line: str) -> str:
    """The white space that opens a line."""
    return line[: len(line) - len(line.lstrip())]


def indent_of(line: str) -> int:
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
        if line == "⟧" if fence[0] == "⟦" else closes and indent_of(lines[j]) <= deepest:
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


def _text_end(lines: Sequence[str], i: int, quoted: bool) -> int:
    """Where the item or paragraph that starts here ends."""
    if i + 1 == len(lines) or lines[i + 1][:2] in ("", "- "):
        return i + 1
    first = lines[i]
    listed = bool(LABEL.match(first) or ITEM.match(first) or _DATED.match(first))
    for j in range(i + 1, len(lines)):
        line = lines[j]
        if TAIL_LINE.match(line):
            continue
        if not line.strip() or _opens_block(lines, j) or _is_one_line(lines[j - 1], line):
            return j
        label = LABEL.match(line)
        if label and (label[1] or (listed and _is_caption(label[2]))):
            return j
        if _is_key_line(lines, j) or (quoted and not _is_wrapped(lines[j - 1], line)):
            return j
    return len(lines)


def _opens_block(lines: Sequence[str], i: int) -> bool:
    line = lines[i]
    starts = (ITEM, HEADING, FENCE, _RULE, _DATED, _ONE_QUOTE, _MARKUP, _TITLE_LINE, DEFINITION)
    if any(start.match(line) for start in starts):
        return True
    return (
        _is_row(line) or _starts_table(lines, i) or line[:4] == "<!--" or line.strip() == SEPARATOR
    )


def _is_one_line(line: str, following: str) -> bool:
    """Whether a line is of a kind that never wraps: a property, or the definition of a link."""
    key, definition = KEY.match(line), DEFINITION.match(line)
    is_title = following.lstrip()[:1] in ('"', "'", "(")
    return bool(key and key[1] == "::") or bool(definition and not definition[1] and not is_title)


def _is_key_line(lines: Sequence[str], i: int) -> bool:
    """One `key: value` may be wrapped prose. It counts beside another, and `key:: value` always."""
    key = KEY.match(lines[i])
    if key is None:
        return False
    return key[1] == "::" or any(map(KEY.match, (lines[i - 1], *lines[i + 1 : i + 2])))


def _is_wrapped(above: str, line: str) -> bool:
    """In a quote, each line is a statement unless it goes on with the sentence above."""
    above = above.rstrip(" *_")
    if above.endswith((".", "!", "?", ":", "。")):
        return False
    return len(above) >= _WRAPPED_LENGTH or above.endswith(",") or line.lstrip()[:1].islower()


def _is_caption(label: str) -> bool:
    return label[0].isupper() or label.lower() in ("keywords", "updated", "status")
