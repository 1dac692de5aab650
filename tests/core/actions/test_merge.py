import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memtend.core import MemtendError, merge
from support import TODAY, examples, text, tree, write


def test_merge_pools_by_date_and_leaves_a_pointer(sample):
    sample.apply(merge(sample.view, "b-tessel", "bruno-tessel"))
    kept = text(sample, "people/bruno-tessel.md")
    dates = re.findall(r"^- (\S+)", kept, re.M)
    assert dates == sorted(set(dates), reverse=True) and len(dates) == 7
    assert "Capstan Yard, binder, slipcases, linen, marbled endpapers, B. Tessel\n" in kept
    assert kept.endswith("probably worked for the studio before.\n")
    assert text(sample, "people/b-tessel.md") == f"Merged into people/bruno-tessel.md ({TODAY})\n"
    assert [p for p, data in tree(sample.root).items() if b"b-tessel" in data] == []
    hits = {hit.path: hit.snippet for hit in sample.search("tessel")}
    assert hits["people/b-tessel.md"].startswith("Merged into people/bruno-tessel.md")
    assert text(sample, "people/INDEX.md").endswith("Total: 14\n")


def test_merge_in_a_plain_store(open_store):
    broker = open_store(
        {
            "MEMORY.md": "- [A](a.md) — one\n- [B](n/b.md) — two\n",
            "a.md": "---\ntags: [x]\n---\n# A\n\nFirst.\n",
            "n/b.md": "---\nname: short-replies\ntags: [z]\n---\nFirst.\n\nSee [C](../c.md).\n",
            "c.md": "[[short-replies]] [B](n/b.md)\n",
        }
    )
    broker.apply(merge(broker.view, "a", "b"))
    assert tree(broker.root) == {
        "MEMORY.md": "- [A](a.md) — one\n".encode(),
        "a.md": b"---\ntags: [x, z]\naliases: [short-replies]\n---\n"
        b"# A\n\nFirst.\n\nSee [C](c.md).\n",
        "c.md": b"[[short-replies]] [B](a.md)\n",
    }


def test_the_user_picks_the_entry_and_the_description(open_store):
    broker = open_store({f"{n}.md": f"---\ndescription: About {n}\n---\n" for n in "ab"})
    broker.apply(merge(broker.view, "a", "b", into="b", description="About a"))
    assert text(broker, "b.md") == (
        "---\ndescription: About a\naliases: [a]\n---\n\n- Also described as: About b\n"
    )


@pytest.mark.parametrize("pair", [("ada-quill", "ada-quill"), ("ada-quill", "people/INDEX.md")])
def test_what_cannot_be_merged(sample, pair):
    with pytest.raises(MemtendError, match="cannot be merged"):
        merge(sample.view, *pair)


@pytest.mark.parametrize(
    "front",
    [
        "---\nmetadata:\n  type: user\n  origin: WORD\n---\n",
        "---\nnote: WORD\nnote: again\n---\n",
        "---\nWORD is loose prose\nkind: x\n---\n",
        "---\n# WORD\nkind: x\n---\n",
        "---\ntitle: Other\n---\n# WORD\n",
    ],
)
def test_nothing_in_the_other_entrys_head_is_lost(open_store, front):
    broker = open_store({"a.md": "---\nkind: y\n---\n# A\n", "b.md": f"{front}Text.\n"})
    broker.apply(merge(broker.view, "a", "b"))
    assert "WORD" in text(broker, "a.md")


def test_a_line_that_means_something_else_under_another_heading_is_kept(open_store):
    broker = open_store(
        {"a.md": "## Likes\n- Tea\n\n## Avoids\n- Gin\n", "b.md": "## Avoids\n- Tea\n"}
    )
    broker.apply(merge(broker.view, "a", "b"))
    assert text(broker, "a.md").endswith("## Avoids\n- Gin\n- Tea\n")


def test_subsections_stay_under_their_own_heading(open_store):
    broker = open_store(
        {
            "a.md": "## Tea\nHot.\n\n### Tips\n- Warm the pot\n\n## Gin\nCold.\n",
            "b.md": "## Gin\n### Tips\n- Add ice\n",
        }
    )
    broker.apply(merge(broker.view, "a", "b"))
    assert text(broker, "a.md").endswith("pot\n\n## Gin\nCold.\n\n### Tips\n- Add ice\n")


PIECES = st.sampled_from(
    [
        "# Title @",
        "## Facts",
        "## History",
        "## Notes",
        "### Notes",
        "## Part @",
        "Prose @\nwrapped @.",
        "- item @\n  - child @",
        "- 2025-01-02 · stated · fact @",
        "- 2024-01-02 · observed · fact @\n\n  more @",
        "| K | V |\n|---|---|\n| @ | @ |",
        "```\ncode @\n\n## code @\n```",
        "> quote @",
        "<!-- comment @ -->",
        "---",
        "**Status:** @",
        "**Keywords:** @",
        "**Description:** @",
    ]
)


@examples(80)
@given(st.lists(PIECES, max_size=7), st.lists(PIECES, max_size=7), st.booleans())
def test_merge_never_drops_a_word(open_store, tmp_path, first, second, clawic):
    numbers = iter(range(100))
    files = {
        name: re.sub("@", lambda _: f"w{next(numbers)}w", "\n" + "\n\n".join(pieces) + "\n")
        for name, pieces in (("a.md", first), ("b.md", second))
    }
    with open_store(write(tmp_path / "s", files), "clawic" if clawic else "plain") as broker:
        merged = broker.view.after(merge(broker.view, "a.md", "b.md", into="a.md")).read("a.md")
    assert set(re.findall(r"w\d+w", "".join(files.values()))) == set(
        re.findall(r"w\d+w", merged.decode())
    )


def test_merged_entries_neither_link_to_themselves_nor_mix_their_coordinates(open_store):
    kiln = '---\nat: ["35.01", "135.76"]\n---\nFeeds the [[shed]].\n'
    shed = '---\nat: ["34.96", "135.77"]\nnear: "[[kiln]]"\n---\nSee [the oven](kiln.md).\n'
    store = open_store({"kiln.md": kiln, "shed.md": shed})
    store.apply(merge(store.view, "kiln", "shed", into="kiln"))
    doc = store.view.document("kiln.md")
    assert (doc.links, doc.value("at"), doc.value("near")) == ([], ["35.01", "135.76"], "kiln")
    said = {"Feeds the shed.", "See the oven.", "Other at: 34.96, 135.77"}
    assert {fact.text for fact in doc.facts} == said
