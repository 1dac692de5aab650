"""What Claude Code 2.1 strips from a file, and how much of MEMORY.md it loads."""

from memtend.core.text.budget import (
    Budget,
    Gauge,
    Trimmed,
    cut_to_end,
    gauge_rows,
    nearest,
    utf16_length,
)
from memtend.core.text.document import Document

INDEX_LINES = 200
INDEX_SIZE = 25_000  # UTF-16 units, though its docs say bytes.
LARGEST_FILE_BYTES = 4 * 2**20


def loaded_rows(doc: Document) -> dict[int, str]:
    """Return the text of each row, without frontmatter, block comments and blank ends."""
    rows = dict(enumerate(doc.lines[doc.front.end :], doc.front.end))
    comments = [b for b in doc.blocks if b.kind == "comment"] if "<!--" in doc.text else []
    for block in comments:
        _, closed, rest = doc.lines[block.end - 1].partition("-->")
        if closed:
            for row in range(block.start, block.end):
                del rows[row]
            if rest.strip():
                rows[block.end - 1] = rest
    filled = [row for row, line in rows.items() if line.strip()]
    return {row: rows[row] for row in sorted(rows) if filled and filled[0] <= row <= filled[-1]}


def gauge_index(doc: Document) -> Gauge:
    rows = loaded_rows(doc)
    lengths = {row: utf16_length(line) + 1 for row, line in rows.items()}
    if lengths:
        lengths[max(lengths)] -= 1  # The last line has no line end.
    lines = gauge_rows(dict.fromkeys(rows, 1), INDEX_LINES, "lines")
    gauge = nearest([lines, gauge_rows(lengths, INDEX_SIZE, "characters")])
    return gauge._replace(cuts=True, cut=cut_to_end(doc, gauge.over_from))


def trim_index(doc: Document) -> Trimmed:
    cut = gauge_index(doc).cut
    end = cut[0][0] - 1 if cut else len(doc.lines)
    return Trimmed("\n".join(line for row, line in loaded_rows(doc).items() if row < end), cut)


INDEX_BUDGET = Budget(lines=INDEX_LINES, characters=INDEX_SIZE, cuts=True, own_gauge=gauge_index)
