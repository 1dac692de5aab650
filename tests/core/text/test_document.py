import codecs

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from memtend.core.errors import MemtendError
from memtend.core.text.card import card_of
from memtend.core.text.document import Document
from memtend.core.text.encoding import decode, encode

FORMS = [
    (b"", "utf-8"),
    (b"", "cp1252"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
]
PIECES = [
    *(b"\n", b"\r\n", b"\r", b"\0", b"\xff", b"\xe9", b"\xc3\xa9", b"\x81", b" ", b"\t", b"a"),
    *(b"---\n", b"k: ", b"# ", b"- ", b"|", b"```", b"[[", b"]]", b"2026-01-02", b"\xc2\xa0"),
    *(b"<!--", b"===", b"title: ", b"? ", b"&a ", b"*a", b'"', b"{", b"[", b":"),
]
any_bytes = st.builds(
    lambda form, body: form[0] + body,
    st.sampled_from(FORMS),
    st.binary() | st.lists(st.sampled_from(PIECES), max_size=30).map(b"".join),
)
line = st.text("abé \f", max_size=2)


@given(any_bytes)
@example(b"a\r\r\nb\n")
@example(b"a\r\nb\n\r")
def test_any_bytes_come_back_unchanged(data):
    assert encode(decode(data), data, "x.md") == data
    assert Document("x.md", data).edited([]).data == data


@given(any_bytes)
@example("---\nK: 1\n---\n\u2003\n===\n".encode())
def test_any_bytes_can_be_read_into_blocks_that_do_not_overlap(data):
    doc = Document("x.md", data)
    rows = [row for block in doc.blocks for row in range(block.start, block.end)]
    assert rows == sorted(set(rows))
    assert {r for r in range(doc.front.end, len(doc.lines)) if doc.lines[r].strip()} <= set(rows)
    assert card_of(doc, "entry").title
    assert all(link.target in doc.lines[link.row] for link in doc.links)


@given(
    st.lists(st.tuples(line, st.sampled_from(["\n", "\r\n"])), min_size=1, max_size=7),
    st.sampled_from(FORMS),
    st.lists(line, max_size=3),
    st.data(),
)
def test_a_splice_changes_only_its_lines(rows, form, new, data):
    mark, codec = form
    raw = ["é\n", *(text + end for text, end in rows)]
    start = data.draw(st.integers(1, len(raw)))
    end = data.draw(st.integers(start, len(raw)))
    doc = Document("x.md", mark + "".join(raw).encode(codec))

    after = doc.spliced(start, end, new)

    assert after.lines == [*doc.lines[:start], *new, *doc.lines[end:]]
    assert after.data.startswith(mark + "".join(raw[:start]).encode(codec))
    assert after.data.endswith("".join(raw[end:]).encode(codec))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"a\r\nb", b"a\r\nb\r\nnew"),
        (b"a\rb\r", b"a\rb\rnew\r"),
        (b"a\r\nb\nc\r\nd", b"a\r\nb\nc\r\nd\r\nnew"),
        (b"caf\xc3\xa9 \xff\n", b"caf\xc3\xa9 \xff\nnew\n"),
        (b"", b"new\n"),
    ],
)
def test_an_added_line_follows_the_form_of_the_file(before, after):
    doc = Document("x.md", before)
    assert doc.spliced(len(doc.lines), len(doc.lines), ["new"]).data == after


def test_a_character_that_the_encoding_lacks_is_refused():
    with pytest.raises(MemtendError, match="Windows-1252"):
        Document("x.md", b"caf\xe9\n").spliced(0, 0, ["京都"])
