import pytest

from memtend.core.recall.all_stores import search_all
from support import write

# By its words alone, it would rank last: it is archived, long, and has them far apart.
STRAY = {"archive/stray.md": "- Blue\n" + "- Something else\n" * 30 + "- Glaze\n"}
OTHERS = {"glaze.md": "# Glaze\n\n- Glaze, glaze\n", "sky.md": "- Blue\n", "tea.md": "- Tea\n"}


def paths(broker, query, **options):
    return [hit.path for hit in broker.search(query, **options)]


@pytest.mark.parametrize("wait", [True, False])
def test_hits_with_any_word_follow_those_with_every_word(store, wait):
    hits = store(STRAY | OTHERS).search("blue glaze", wait=wait)
    assert [hit.path for hit in hits] == ["archive/stray.md", "glaze.md", "sky.md"]
    assert hits[0].score >= 1 > hits[1].score > hits[2].score > 0


def test_the_limit_counts_both_groups(store):
    broker = store(STRAY | OTHERS)
    assert paths(broker, "blue glaze", limit=1) == ["archive/stray.md"]
    assert paths(broker, "blue glaze", limit=2) == ["archive/stray.md", "glaze.md"]


def test_a_question_has_one_ranking(store):
    assert paths(store(STRAY | OTHERS), "blue glaze?")[0] == "glaze.md"


@pytest.mark.parametrize("query", ['"blue" glaze', "blue-glaze"])
def test_a_phrase_or_a_joined_form_needs_every_word(store, query):
    assert paths(store(STRAY | OTHERS), query) == ["archive/stray.md"]


def test_the_order_holds_across_stores(open_store, tmp_path):
    broker = open_store(OTHERS)
    found, _ = search_all([broker, open_store(write(tmp_path / "second", STRAY))], "blue glaze", 0)
    assert [hit.path for _, hit in found] == ["archive/stray.md", "glaze.md", "sky.md"]


def test_the_longest_query_finds_the_text_that_it_was_copied_from(store):
    text = "".join(chr(0x4E00 + number) for number in range(1990))
    broker = store({"a.md": f"- {text}\n", "b.md": f"- {text[:900]}\n", "c.md": "- Tea\n"})
    broker.update_index()
    write(broker.root, {"c.md": "- Coffee\n"})  # A second shard, with none of the terms.
    hits = broker.search(text)
    assert [(hit.path, hit.score >= 1) for hit in hits] == [("a.md", True), ("b.md", False)]
