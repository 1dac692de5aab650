import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from memtend.core.text.blocks import cell_spans, cells
from memtend.core.text.card import card_of
from memtend.core.text.document import Dialect, Document
from support import REAL_STORES

BLOCKS = [
    *("# Kiln", "## Glaze ##", "###### Six", "####### seven", "#tag", "Title\n=====", "Sub\n---"),
    *("Some prose.", "Two\nlines.", "***", "- item\n- other", "1. one\n2. two", "> A quote."),
    *("```\n# no\n```", "~~~sh\n```\n# no\n~~~", "````md\n```\n# no\n```\n````", "``` a ``` b"),
    *("- item\n  ```\n  # no\n  ```", "- ```sh\n  # no\n  ```", "Prose.\n\n    # no\n    ```"),
    *("```md\n- a\n    ```\n    # no\n    ```\n```", "<!--\n# no\n-->", "| a |\n|---|\n| b |"),
    *("Prose.\n## Close", "Prose.\n```\n# no\n```\n## After", "1. a\n\n    ```\n    # no\n    ```"),
]


def disagreements(doc):
    """Rows that only one of the two takes for a heading, or for fenced code."""
    lines = [""] * doc.front.end + doc.lines[doc.front.end :]
    tokens = MarkdownIt().enable("table").parse("\n".join(lines) + "\n")
    headings = {t.map[0] for t in tokens if t.type == "heading_open" and t.level == 0}
    code = {row for t in tokens if t.type in ("fence", "code_block") for row in range(*t.map)}
    ours = {row for b in doc.blocks if b.kind == "code" for row in range(b.start, b.end)}
    rows = (headings ^ {section.start for section in doc.sections}) | (code ^ ours)
    return [lines[row] for row in sorted(rows) if lines[row].strip(" >")]


@given(st.lists(st.sampled_from(BLOCKS), max_size=8))
def test_headings_and_code_are_where_markdown_it_finds_them(blocks):
    assert disagreements(Document("x.md", "\n\n".join(blocks).encode())) == []


@pytest.mark.skipif(not REAL_STORES.is_dir(), reason="The real stores are not here.")
def test_real_stores_read_as_markdown_it_reads_them():
    docs = (Document(str(file), file.read_bytes()) for file in REAL_STORES.rglob("*.md"))
    docs = (doc for doc in docs if "⟦CRUX" not in doc.text)  # Code to us, prose to markdown-it.
    assert {doc.path: rows[:3] for doc in docs if (rows := disagreements(doc))} == {}


@pytest.mark.parametrize("lead", ["", "- 2026-01-02", "[a](", "| ", "---\na", "---\ntitle: b"])
@pytest.mark.parametrize("unit", [" ", "[", "[a](", "` ", "→", "-", "|", "a", "(stale ", "[[a#"])
def test_a_very_long_line_is_read(lead, unit):
    """A pattern that backtracks would keep this from finishing."""
    text = f"{lead}{unit * (50_000 // len(unit))}x\n---\n\n- Last\n"
    doc = Document("x.md", text.encode(), Dialect(listing=True))
    assert doc.facts[-1].text == "Last"
    assert card_of(doc, "entry").facts
    assert all(link.row < 2 for link in doc.links)


@given(st.text("|a ", max_size=8))
def test_cells_are_what_their_spans_hold(line):
    assert cells(line) == [line[start:end].strip() for start, end in cell_spans(line)]
