from hypothesis import given
from hypothesis import strategies as st

from memtend.core.storage.folder import MAX_FILE_BYTES
from support import tree


def test_literal_search_finds_what_grep_finds(sample):
    files = {p: data.decode().lower() for p, data in tree(sample.root).items() if p.endswith(".md")}
    whole = "".join(files.values())

    @given(st.integers(0, len(whole) - 1), st.integers(1, 12), st.booleans())
    def check(start, length, upper):
        query = whole[start : start + length].strip("\n").partition("\n")[0] or "%"
        first_lines = {
            path: text.count("\n", 0, text.index(query)) + 1
            for path, text in files.items()
            if query in text
        }
        hits = sample.search(query.upper() if upper else query, 0, literal=True, refresh=False)
        assert {hit.path: hit.line for hit in hits} == first_lines

    check()


def test_literal_search_needs_no_index_and_reads_every_form_of_file(store, home):
    broker = store(
        {
            "comment.md": "<!-- Déjà -->\n",
            "decomposed.md": "De\u0301ja\u0300\n",
            "huge.md": "x" * MAX_FILE_BYTES + "\ndéjà\n",
            "nul.md": "\n\n\0\0 more words déjà\n",
            "utf16.md": "a\r\nDÉJÀ\r\n".encode("utf-16"),
            "windows.md": "déjà\n".encode("cp1252"),
        }
    )
    hits = broker.search("déjà", literal=True)
    assert [hit.line for hit in sorted(hits)] == [1, 1, 2, 3, 2, 1]
    assert not list(home.rglob("index-*"))
