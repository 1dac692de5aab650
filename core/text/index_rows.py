"""What an index row is, in every layout.

A row is a list item or a table row that opens with a link, or a line of nothing but links. A
marker, a check box, an emoji, emphasis or a short label may come first. Several rows can share a
line, and each owns the note that follows its link, unless only the last has one. Any other link in
an index is part of a sentence that cites the entry, and such a sentence is never taken out. So is a
link that a verb follows, as in `[Kiln](kiln.md) must stay shut`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from memtend.core.text.blocks import ITEM, Block, cell_spans, margin
from memtend.core.text.file_links import body_links
from memtend.core.text.links import Link, Span
from memtend.core.text.name_ranges import RANGE_SIGN
from memtend.core.text.names import CJK, one_line, words
from memtend.core.text.outline import family_end
from memtend.core.text.patterns import pattern

if TYPE_CHECKING:
    from memtend.core.text.document import Document, Section

# The headings of a table's column that holds each row's own file: for certain, and if it is bare.
FILE_COLUMNS = ("file", "index", "path", "link")
_ENTRY_COLUMNS = ("page", "entry", "memory", "document", "warm file")
_LABEL_WORDS = 2  # “Read first:” is a label. “Never fire hot:” already says something.
_LONGEST_LEAD = 100  # In characters: a separator, a label and decoration together.

_MARKER = pattern(r"[\s>]*(?:(?:[-*+•]|\d{1,9}[.)])\s+(?:\[.\]\s+)?)?")
_WORD = pattern(rf"[{CJK}]{{1,2}}|\d[\d./-]*|[^\W_{CJK}]+(?:['’-][^\W_]+)*")
_DECORATION = pattern(r":[a-z_]+:|ℹ|\d\ufe0f?\u20e3")  # Emoji that hold letters or digits.
_LABEL_END = pattern(r"(?:[:：\]]|\*\*|__)[\W_]*$")
_NOTE_START = pattern(r"[*_~`]*\s*(?:[—–:：(]|-+\s)")
_NOTE = pattern(r"(?:\*\*(?=\w)|[^\s—–:*-]).*?(?=\s*$)")
_RUNS_ON = pattern(r"[*_~]*,?\s+(?!and\b)[^\W_]")
# After these, the link is the subject of a sentence.
_PREDICATE = pattern(
    r"[*_`]* (?:must|should|shall|may|can|cannot|will|needs?|is|are|was|were|never|always|only"
    r"|(?:do|does|is|are|ca|wo|must|should)n['’]t|do(?:es)? not)\b"
)
_JOINER = pattern(r"[*_~]*(\s*(?:[,;·•|/+&、]|\band\b|[—–-](?=\s)|\s)(?:\s*and\b)?\s*)[\W_]*?")
_SEPARATOR = pattern(r"\s*[·•|]\s+|\s*[;,、]\s*(?:and\s+)?|\s+(?:[/+&]|and)\s+|(?<=\.)\s+")


class IndexRow(NamedTuple):
    """One entry's row. It lies in the lines `start` up to `end`, which other rows may share.

    `piece` is its link and note, as offsets in the text of those lines. `cut` is the same with the
    separator that goes with it.
    """

    link: Link
    start: int
    end: int
    piece: Span
    cut: Span
    is_alone: bool  # No other row shares its lines.
    in_table: bool = False


def rows_of(doc: "Document", links: Iterable[Link]) -> list[IndexRow]:
    """Return the rows that these links of an index open. A link that only cites has none."""
    wanted = set(links)
    if not wanted:
        return []
    # The lines that may be definitions are read too, for the sake of `[Kiln][k]`.
    lines = {link.row for link in wanted} | {
        at for at, line in enumerate(doc.lines) if "]:" in line
    }
    blocks = [block for block in doc.blocks if not lines.isdisjoint(range(block.start, block.end))]
    by_line = defaultdict(list)
    for link in body_links(doc.lines, blocks, listing=True, web=True):
        by_line[link.row].append(link)
    rows = []
    for block in blocks:
        if block.kind == "row":
            rows += _table_rows(doc, block.start, by_line[block.start])
        elif block.kind in ("item", "paragraph"):
            for start, end in _runs(doc, block):
                own = [link for row in range(start, end) for link in by_line[row]]
                rows += _text_rows(doc, block, start, end, own)
    return [row for row in rows if row.link in wanted]


def note_spans(doc: "Document", row: IndexRow) -> list[Span]:
    """Return the columns of what a row says on its link's line: its note, or its other cells."""
    line, (left, right) = doc.lines[row.link.row], row.link.span
    if row.in_table and row.is_alone:
        return [(start, end) for start, end in cell_spans(line) if not start <= left < end]
    end = row.piece[1] - _offset(doc, row.start, row.link.row)
    return [(right, min(end, len(line)))]


def row_notes(doc: "Document", row: IndexRow) -> list[str]:
    """Return what a row says, on all its lines, without the dash or colon that leads up to it."""
    line = doc.lines[row.link.row]
    if row.in_table:
        pieces = [line[start:end] for start, end in note_spans(doc, row)]
    else:
        start = _offset(doc, row.start, row.link.row) + row.link.span[1]
        pieces = [one_line("\n".join(doc.lines[row.start : row.end])[start : row.piece[1]])]
    return [note[0] for note in map(_NOTE.search, pieces) if note]


def lines_of(doc: "Document", row: IndexRow) -> list[str]:
    """Return a row as it would stand by itself, with no indent."""
    lines = doc.lines[row.start : row.end]
    if row.is_alone:
        return [line.removeprefix(margin(lines[0])) for line in lines]
    marker = ITEM.match(lines[0])
    piece = "\n".join(lines)[slice(*row.piece)]
    return f"{marker[0].lstrip() if marker else '- '}{piece}".split("\n")


def nested_end(doc: "Document", row: IndexRow) -> int:
    """Return where a row ends together with the lines that are nested under it."""
    block = next(block for block in doc.blocks if block.start <= row.start < block.end)
    return family_end(doc, block) if row.is_alone and row.end == block.end else row.end


def group_names(doc: "Document") -> dict["Section", str]:
    """Name each heading that rows can stand under. Equal titles are told apart by their parents."""
    has_one_title = sum(section.level == 1 for section in doc.sections) == 1
    sections = [s for s in doc.sections if not (has_one_title and s == doc.heading)]
    counts = Counter(section.title for section in sections)
    names = {}
    for section in sections:
        names[section] = section.title
        if counts[section.title] > 1:
            trail = [s.title for s in sections if s.start <= section.start < s.end]
            names[section] = " / ".join(trail)
    return names


def _runs(doc: "Document", block: Block) -> Iterator[tuple[int, int]]:
    """Part a block where a line starts something new, though no blank line says so."""
    start = block.start
    for row in range(block.start + 1, block.end):
        first = doc.lines[row][0]
        continues = first.islower() or (first.isspace() and block.kind == "item")
        if not continues:
            yield start, row
            start = row
    yield start, block.end


def _offset(doc: "Document", start: int, row: int) -> int:
    return sum(len(line) + 1 for line in doc.lines[start:row])


def _text_rows(
    doc: "Document", block: Block, start: int, end: int, links: list[Link]
) -> list[IndexRow]:
    text = "\n".join(doc.lines[start:end])
    spans = {}
    for link in links:
        offset = _offset(doc, start, link.row)
        if link.form not in ("definition", "wrapped") and link.kind != "import":
            spans[link] = (offset + link.span[0], offset + link.span[1])
    marker = _MARKER.match(text)
    lead = marker.end() if marker else 0
    if not text[:lead].strip("> \t"):
        ends_a_sentence = start > block.start and doc.lines[start - 1].rstrip()[-1].isalnum()
        if ends_a_sentence or not _is_only_links(text, spans.values()):
            return []
    pieces = _pieces(text, (lead, len(text)), spans)
    return [IndexRow(link, start, end, piece, cut, len(pieces) == 1) for link, piece, cut in pieces]


def _table_rows(doc: "Document", at: int, links: list[Link]) -> list[IndexRow]:
    """Find the cell that says which entry a table row is for, and return the rows in it."""
    line = doc.lines[at]
    table = next((table for table in doc.tables if table.header.start < at < table.end), None)
    cells = cell_spans(line)
    first = line[slice(*cells[0])]
    file_column = table.column(*FILE_COLUMNS) if table else None
    for column in sorted(range(len(cells)), key=lambda column: column != file_column):
        start, end = cells[column]
        spans = {link: link.span for link in links if start <= link.span[0] < end}
        pieces = _pieces(line, (start, len(line[:end].rstrip())), spans)
        if not pieces:
            continue
        opener = pieces[0][0]
        heading = "".join(table.columns[column : column + 1]).lower() if table else ""
        is_bare = _is_only_links(" " * start + line[start:end], spans.values())
        follows_label = column == 1 and len(_words_in(first)) <= _LABEL_WORDS
        is_named = heading in _ENTRY_COLUMNS or follows_label or _repeats_name(first, opener)
        is_code = opener.kind == "name" and column == 0 and len(spans) < len(links)
        if column == file_column or (column == 0 and not is_code) or (is_bare and is_named):
            is_alone = len(pieces) == 1
            return [IndexRow(k, at, at + 1, piece, cut, is_alone, True) for k, piece, cut in pieces]
    return []


def _pieces(text: str, within: Span, spans: dict[Link, Span]) -> list[tuple[Link, Span, Span]]:
    """Part text that opens with a link into rows. Return each one's link, piece and cut."""
    links = list(spans)
    if not links or not _opens(text, within[0], links[0], spans[links[0]]):
        return []
    members, separators = [links[0]], []
    seen = spans[links[0]][1]
    for link in links[1:]:
        if spans[link][0] < seen or (link.kind == "name" and links[0].kind != "name"):
            continue  # It is a picture in a label, or a word of code in a note.
        has_note = spans[members[-1]][1] < seen
        if separator := _separator_before(text, seen, link, spans[link], has_note):
            members.append(link)
            separators.append(separator)
        seen = spans[link][1]
    # A label before the first link is its own if the next has one too. Else it heads them all.
    first = _with_decoration(text, within[0], spans[links[0]][0])
    if separators and _words_in(text[separators[0][1] : spans[members[1]][0]]):
        first = len(text) - len(text[within[0] :].lstrip())
    starts = [first, *(end for _, end in separators)]
    ends = [*(start for start, _ in separators), within[1]]
    # The first row takes the separator after it, and any other the one before it.
    cuts = [(first, starts[1] if separators else within[1]), *pairwise(ends)]
    shares_note = bool(separators) and _shares_last_note(text, members, spans, separators)
    if shares_note:
        cuts[-1] = (ends[-2], _past_emphasis(text, spans[members[-1]][1]))
    return list(zip(members, zip(starts, ends, strict=True), cuts, strict=True))


def _shares_last_note(
    text: str, links: list[Link], spans: dict[Link, Span], separators: list[Span]
) -> bool:
    """Tell whether links are listed bare, as in `A, B — both need gloves`, before one note."""
    if not _words_in(text[spans[links[-1]][1] :]):
        return False
    for link, (start, end) in zip(links, separators, strict=False):
        if _words_in(text[spans[link][1] : start]) or text[start:end].strip() in ("·", "•", "|"):
            return False
    return True


def _past_emphasis(text: str, at: int) -> int:
    return len(text) - len(text[at:].lstrip("*_~"))


def _opens(text: str, start: int, link: Link, span: Span) -> bool:
    """Tell whether at most a short label stands between `start` and the link."""
    before, after = text[start : span[0]].lstrip(), text[span[1] : span[1] + _LONGEST_LEAD]
    if len(before) > _LONGEST_LEAD:
        return False
    if link.kind == "name" and re.match(rf"\s*(?:{RANGE_SIGN})\s*`", after):
        return False  # It starts a range, which lists other entries too.
    if not _words_in(before):
        return not _PREDICATE.match(after)
    if _RUNS_ON.match(after) or link.kind == "name":
        return False
    if _repeats_name(before, link):
        return True
    return bool(_LABEL_END.search(before)) and len(_words_in(before)) <= _LABEL_WORDS


def _separator_before(text: str, start: int, link: Link, span: Span, has_note: bool) -> Span | None:
    """Find what parts a link from the row before it. There is nothing if its note cites it."""
    is_next = not has_note and span[0] - start <= _LONGEST_LEAD
    if is_next and (joiner := _JOINER.fullmatch(text, start, span[0])):
        is_dash = joiner[1].strip() in ("—", "–", "-")
        if not is_dash or not _RUNS_ON.match(text, span[1]):
            return joiner.span(1)
    found = list(_SEPARATOR.finditer(text, max(start, span[0] - _LONGEST_LEAD), span[0]))
    if not found or not _opens(text, found[-1].end(), link, span):
        return None
    sign = found[-1][0].strip()
    has_own_note = _NOTE_START.match(text, span[1])
    is_listed = sign == ";" and not _RUNS_ON.match(text, span[1])
    return found[-1].span() if sign in ("·", "•", "|") or has_own_note or is_listed else None


def _with_decoration(text: str, start: int, link_start: int) -> int:
    """Move back from a link over its emoji and emphasis, but not into a label."""
    label = re.match(r"(?s).*[^\W_][:：\]*_]*\s+|\s*", text[start:link_start])
    return start + (label.end() if label else 0)


def _words_in(text: str) -> list[str]:
    return _WORD.findall(_DECORATION.sub("", text))


def _repeats_name(text: str, link: Link) -> bool:
    said = set(words(text))
    return bool(said) and said <= set(words(f"{link.label} {link.target}"))


def _is_only_links(text: str, spans: Iterable[Span]) -> bool:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return set(_words_in(text)) <= {"and"}
