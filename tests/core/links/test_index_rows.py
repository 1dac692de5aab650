"""A row goes with its entry, note and all. A sentence that cites the entry keeps its words."""

import pytest

from memtend.core import archive, delete, merge, move, new, restore, set_fields
from support import layout_findings, text, tree

KILN, GLAZE = "[Kiln](kiln.md)", "[Glaze](glaze.md)"
NOTES = {
    f"{name}.md": f"---\nname: {name}\n---\nOn {name}.\n" for name in ("kiln", "glaze", "clay")
}


@pytest.fixture
def indexed(open_store):
    return lambda index, layout="claude": open_store({**NOTES, "MEMORY.md": index}, layout)


ROWS = [
    f"- {KILN} — never open it hot",
    f"1. {KILN}: cone six",
    f"- [x] {KILN}",
    f"- 🔥 **{KILN}** (electric)",
    f"- :fire: {KILN}",
    f"- **Firing:** {KILN} — cone six",
    "- Notes on the kiln: [Notes on the kiln](kiln.md)",
    f"- {KILN} — hotter than {GLAZE} likes, and see [Clay](clay.md), [web](https://a.example)",
    f"- {KILN} — a note\n  that wraps",
    "- [[kiln]] — by its name",
    "- `kiln.md` — in backticks",
    '- <a href="kiln.md">Kiln</a> — in HTML',
    f"{KILN}",
]
SENTENCES = [
    "- Never fire above 1200 C. See {}.",
    "- Never fire hot: {}",
    "- **Rule:** {} must cool overnight",
    "- Wear gloves — {}",
    "- Wear gloves ({})",
    "- 绝不要超过一千度：{}",
    f"- {GLAZE} — safe, unlike {{}}",
    f"- {GLAZE} — safe, {{}} is not",
    f"- {GLAZE} — {{}} is hotter",
    "- Before a firing, read\n  {}",
    "Before a firing, read\n{}\nand sign the log.",
    "{} is the one by the door.",
    "## {}",
    "| Rule | Source |\n|---|---|\n| Never above 1200 C | {} |",
    f"| File | About |\n|---|---|\n| {GLAZE} | Cooler than {{}} |",
]


@pytest.mark.parametrize("row", ROWS)
def test_a_row_goes_whole_and_comes_back_under_its_heading(indexed, row):
    index = "# Index\n\n## Tools\n{}\n## Stock\n- [Clay](clay.md)\n"
    broker = indexed(index.format(f"{row}\n"))
    broker.apply(archive(broker.view, "kiln"))
    assert text(broker, "MEMORY.md") == index.format("")
    broker.apply(restore(broker.view, "kiln"))
    assert [line for line in text(broker, "MEMORY.md").split("\n") if line] == [
        line for line in index.format(f"{row}\n").split("\n") if line
    ]
    assert "archive/INDEX.md" not in tree(broker.root)
    broker.apply(delete(broker.view, "kiln"))
    assert text(broker, "MEMORY.md") == index.format("")


@pytest.mark.parametrize("layout", ["claude", "graph", "plain"])
@pytest.mark.parametrize("sentence", SENTENCES)
def test_a_sentence_keeps_its_words(indexed, sentence, layout):
    index = f"# Index\n\n{sentence}\n\n- [Clay](clay.md)\n"
    broker = indexed(index.format(KILN), layout)

    def after(plan):
        return broker.view.after(plan).document("MEMORY.md").text

    assert after(delete(broker.view, "kiln")) == index.format("Kiln")
    assert after(archive(broker.view, "kiln")) == index.format("[Kiln](archive/kiln.md)")
    merged = after(merge(broker.view, "kiln", "clay", into="clay"))
    assert merged.startswith(index.format("[Kiln](clay.md)").rstrip())


@pytest.mark.parametrize("note", ["", " — electric"])
def test_an_entry_that_is_cited_and_listed_gets_its_real_row_back(indexed, note):
    rule = f"## Rules\n- Never fire above 1200 C. See {KILN}.\n\n"
    broker = indexed(f"# Index\n\n{rule}## Tools\n- {GLAZE}\n- [kiln](kiln.md){note}\n")
    before = tree(broker.root)
    broker.apply(archive(broker.view, "kiln"))
    assert text(broker, "MEMORY.md").count("kiln.md") == 1
    broker.apply(restore(broker.view, "kiln"))
    assert tree(broker.root) == before


def test_a_merge_keeps_a_row_if_the_other_entry_is_only_cited(indexed):
    broker = indexed(f"- Mind the dust of {GLAZE}.\n- {KILN} — hot\n")
    broker.apply(merge(broker.view, "kiln", "glaze", into="glaze"))
    assert text(broker, "MEMORY.md").endswith("(glaze.md) — hot\n")


@pytest.mark.parametrize(
    ("line", "left"),
    [
        (f"- {GLAZE} — safe. · {KILN} — never open it hot.", f"- {GLAZE} — safe."),
        (f"- {KILN} — never open it hot. · {GLAZE} — safe.", f"- {GLAZE} — safe."),
        (f"- {GLAZE} (safe), {KILN} (hot), [[clay]] (wet)", f"- {GLAZE} (safe), [[clay]] (wet)"),
        (f"- {GLAZE}: safe; {KILN}: hot", f"- {GLAZE}: safe"),
        (f"- {GLAZE} — safe. {KILN} — hot.", f"- {GLAZE} — safe."),
        (f"- Shop: **{KILN}** — hot | **{GLAZE}** — safe", f"- Shop: **{GLAZE}** — safe"),
        (f"- Hot: {KILN} · Cold: {GLAZE}", f"- Cold: {GLAZE}"),
        (f"- **{GLAZE}, {KILN}**", f"- **{GLAZE}**"),
        (f"- {KILN} · [Maker](https://a.example) — parts", "- [Maker](https://a.example) — parts"),
        (f"- {GLAZE} — safe ·\n  {KILN} — hot", f"- {GLAZE} — safe"),
        ("- `kiln`, `batch-*`", "- `batch-*`"),
        (f"{GLAZE} | {KILN} | [[clay]]", f"{GLAZE} | [[clay]]"),
        (f"| Shop | {KILN}, {GLAZE} |", f"| Shop | {GLAZE} |"),
        (f"- {KILN} — hot\nNever fire alone.", "Never fire alone."),
        (f"- [[clay]]\n- {KILN}\n  - {GLAZE}\n    - dry", f"- [[clay]]\n- {GLAZE}\n  - dry"),
        (f"- [Kiln][k] — hot\n- {GLAZE}\n\n[k]: kiln.md", f"- {GLAZE}"),
    ],
)
def test_a_link_goes_with_its_own_note_and_no_more(indexed, line, left):
    broker = indexed(f"{line}\n")
    broker.apply(delete(broker.view, "kiln"))
    assert text(broker, "MEMORY.md") == f"{left}\n"


def test_a_row_that_shared_its_line_comes_back_with_its_note(indexed):
    broker = indexed(f"## Shop\n- {GLAZE} — safe · {KILN} — hot\n\n## Stock\n- [[clay]]\n")
    broker.apply(archive(broker.view, "kiln"))
    broker.apply(restore(broker.view, "kiln"))
    assert text(broker, "MEMORY.md").startswith(f"## Shop\n- {GLAZE} — safe · {KILN} — hot\n\n")


@pytest.mark.parametrize(
    "index",
    [
        f"# Index\n- {GLAZE}\n- {KILN} — hot\n\n## Stock\n- [[clay]]\n",
        f"# Tools\n- {KILN} — hot\n\n# Stock\n- [[clay]]\n",
        f"## Wet\n### Notes\n- [[clay]]\n\n## Hot\n### Notes\n- {KILN} — hot\n",
        f"- [[clay]]\n- {KILN} — hot\n  - let it cool\n",
        f"## A\n- {KILN} — hot\n\n## B\n- {KILN} — dear\n",
        f"| What | About | File |\n|-|-|-|\n| Glaze | Safe | {GLAZE} |\n| It | Hot | {KILN} |\n",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_restore_undoes_an_archive(indexed, index, end):
    broker = indexed(index.replace("\n", end))
    before = tree(broker.root)
    broker.apply(archive(broker.view, "kiln"))
    assert "kiln" not in text(broker, "MEMORY.md") and "cool" not in text(broker, "MEMORY.md")
    broker.apply(restore(broker.view, "kiln"))
    assert tree(broker.root) == before


def test_a_new_description_changes_only_the_entrys_own_note(open_store):
    kiln = "---\nname: kiln\ndescription: hot\n---\n"
    index = f"- {KILN} — hot · {GLAZE} — hot\n"
    broker = open_store({**NOTES, "kiln.md": kiln, "MEMORY.md": index}, "claude")
    broker.apply(set_fields(broker.view, "kiln", {"description": "cold"}))
    assert text(broker, "MEMORY.md") == index.replace("hot", "cold", 1)


def test_a_clawic_row_that_cites_an_entry_is_not_that_entrys_row(open_store):
    table = "| Name | Role | File |\n|---|---|---|\n| Bo | Helps {} | bo.md |\n"
    index = table.format("[Al](al.md)") + "| Al | Potter | al.md |\n"
    files = {"people/INDEX.md": index, "people/al.md": "# Al\n", "people/bo.md": "# Bo\n"}
    broker = open_store(files, "clawic")
    broker.apply(delete(broker.view, "al"))
    assert text(broker, "people/INDEX.md") == table.format("Al")


@pytest.mark.parametrize(
    ("line", "missing"),
    [
        ("Phases: `p6-*`…`p16-*`", {5, 17}),
        ("- `p06-*` to `p9-*`", {5, *range(10, 18)}),
        ("`p7-log.md` – `p16-log.md`", {5, 6, 17}),
        ("`p6-*...p16-*`", {5, 17}),
        ("`p6-*`, `p16-*`", {5, *range(7, 16), 17}),
        ("`p6-*`…`q16-*`", {5, *range(7, 18)}),
    ],
)
def test_a_range_of_names_lists_them_all(open_store, line, missing):
    files = {f"p{number}-log.md": "Done.\n" for number in range(5, 18)}
    broker = open_store({**files, "MEMORY.md": f"{line}\n"}, "claude")
    found = {one.path for one in layout_findings(broker) if one.rule == "not-indexed"}
    assert found == {f"p{number}-log.md" for number in missing}


def test_a_range_outlives_its_first_entry(open_store):
    broker = open_store({"MEMORY.md": "- `p1`…`p3`\n", "p1.md": "", "p2.md": "", "p3.md": ""})
    broker.apply(delete(broker.view, "p1"))
    assert text(broker, "MEMORY.md") == "- p1…`p3`\n"
    assert "not-indexed" not in [finding.rule for finding in layout_findings(broker)]


@pytest.mark.parametrize("layout", ["claude", "graph", "clawic"])
@pytest.mark.parametrize(
    "title", ["Plan [b](draft.md)", "Plan [b](draft)", "A ] b `c", "[[x]] | y"]
)
def test_a_title_makes_no_link_of_its_own(open_store, layout, title):
    broker = open_store({}, layout)
    folder = "people" if layout == "clawic" else ""
    for change in (
        lambda view: new(view, title, folder=folder),
        lambda view: new(view, "Plain", folder=folder),
        lambda view: set_fields(view, "plain", {"title": f"{title} two"}),
        lambda view: move(view, "plain", f"{folder}/other".lstrip("/")),
    ):
        broker.apply(change(broker.view))
        index = broker.view.document(broker.view.index_of(folder))
        entries = [path for path, card in broker.view.cards.items() if card.role == "entry"]
        assert sorted(str(path) for _, path in broker.view.links(index)) == sorted(entries)
