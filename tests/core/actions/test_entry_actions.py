import pytest

from memtend.core import (
    MemtendError,
    archive,
    capture,
    delete,
    edit,
    move,
    new,
    restore,
    set_fields,
    sort,
)
from memtend.core.actions import inbox
from memtend.core.actions.entries import EditClash, init
from memtend.core.actions.extract import extract
from memtend.core.actions.inbox import sort_over
from memtend.core.errors import NameTaken
from memtend.core.layouts.shared.new_entry import NewEntry
from support import TODAY, ref, text, tree, write


def test_init_then_new(open_store):
    broker = open_store({}, "clawic")
    broker.apply(init(broker.view))
    assert init(broker.view).changes == ()
    broker.apply(new(broker.view, "Ivo Lark", type="person", tags=["piper"], body="Plays reels"))
    assert text(broker, "people/ivo-lark.md") == (
        f"# Ivo Lark\n\n**Keywords:** piper\n**Updated:** {TODAY}\n**Type:** person\n\n"
        f"## Facts\n- {TODAY} · stated · Plays reels\n"
    )
    assert text(broker, "people/INDEX.md").endswith("| Ivo Lark |  | 2026-12 | ivo-lark.md |\n")
    assert text(broker, "INDEX.md").endswith(f"| People | 1 | {TODAY} | people/INDEX.md |\n")
    assert open_store(broker.root).layout.name == "clawic"


def test_new_in_a_plain_store(open_store):
    broker = open_store({})
    broker.apply(new(broker.view, "Tea", description="Rule: no milk", tags=["no"], body="Hot."))
    front = '---\ndescription: "Rule: no milk"\ntags: ["no"]\n---\n'
    assert tree(broker.root) == {"tea.md": f"{front}# Tea\n\nHot.\n".encode()}


@pytest.mark.parametrize("title", ["../../x", "CON", "🙂🙂", "a|b\nc", "index", "x" * 400, "."])
def test_any_title_gives_one_safe_file_and_one_row(sample, title):
    before, rows = tree(sample.root), text(sample, "places/INDEX.md").count("\n")
    sample.apply(new(sample.view, title, folder="places"))
    (path,) = tree(sample.root).keys() - before.keys()
    name = path.removeprefix("places/").removesuffix(".md")
    assert name.replace("-", "").isalnum() and name not in ("con", "index")
    index = text(sample, "places/INDEX.md").splitlines()
    assert len(index) == rows + 1
    assert index[-1].replace("\\|", "").count("|") == index[-2].count("|")


@pytest.mark.parametrize(
    "to",
    ["../x", "/tmp/x", ".git/x", "a\0b", pytest.param("x" * 300, id="long"), ".trash/x", "._x"],
)
def test_a_move_out_of_sight_is_refused(sample, to):
    with pytest.raises(MemtendError):
        move(sample.view, "ada-quill", to)


def test_namesakes_are_told_apart_by_a_word(sample):
    with pytest.raises(NameTaken):
        new(sample.view, "Ada Quill", folder="people")
    with pytest.raises(MemtendError, match="number"):
        new(sample.view, "Ada Quill", folder="people", qualifier="2")
    sample.apply(new(sample.view, "Ada Quill", folder="people", qualifier="vet"))
    made = text(sample, "people/ada-quill-vet.md")
    assert "**Not to be confused with:** → people/ada-quill.md\n" in made


def test_a_namesake_is_known_by_its_title_too(sample):
    with pytest.raises(NameTaken, match="june-marlow-ferry"):
        new(sample.view, "June Marlow", folder="people")


def test_set_changes_only_its_keys(open_store):
    old = "---\nid: 0012345  # kept\ntags: [no, on]\nrank: 1\nold: x\n---\nBody\n"
    broker = open_store({"a.md": old})
    broker.apply(set_fields(broker.view, "a", {"rank": "2", "old": "", "mood": "yes"}))
    assert text(broker, "a.md") == old.replace("rank: 1\nold: x", 'rank: 2\nmood: "yes"')


def test_edit_keeps_what_an_agent_appended(open_store):
    broker, base = open_store({"a.md": "- one\n- two\n- agent\n"}), "- one\n- two\n"
    broker.apply(edit(broker.view, "a", "- ONE\n- two\n", base=base))
    assert text(broker, "a.md") == "- ONE\n- two\n- agent\n"
    with pytest.raises(EditClash) as clash:
        edit(broker.view, "a", "- uno\n- two\n", base=base)
    assert "- uno" in clash.value.text


@pytest.mark.parametrize(
    ("old", "mended"),
    [
        ("[A](a.md#top)", "[A](deep/new%20name.md#top)"),
        ("[A](/a.md)", "[A](/deep/new%20name.md)"),
        ("[[a]] ![[a#h|label]]", "[[new name]] ![[new name#h|label]]"),
        ("[[short-replies]]", "[[short-replies]]"),
        ("`mem:a`", "`mem:deep/new name`"),
        ("See → a.md", "See → deep/new%20name.md"),
        ("[ref]: a.md", "[ref]: deep/new%20name.md"),
        ('---\nup: "[[a]]"\n---', '---\nup: "[[new name]]"\n---'),
        ("```\n[[a]]\n```\n`[[a]]`", "```\n[[a]]\n```\n`[[a]]`"),
    ],
)
def test_a_move_mends_inbound_links(open_store, old, mended):
    broker = open_store({"a.md": "---\nname: short-replies\n---\n", "b.md": f"{old}\n"})
    broker.apply(move(broker.view, "a", "deep/new name"))
    assert text(broker, "b.md") == f"{mended}\n"


def test_a_move_mends_outbound_links(open_store):
    links = "[B](b.md) ![](pic.png) [[b]] [me](a.md) [web](https://x.example/b.md) [no](no.md)\n"
    broker = open_store({"a.md": links, "b.md": "", "pic.png": b"\0"})
    broker.apply(move(broker.view, "a", "deep/"))
    expected = links.replace("(b.md", "(../b.md").replace("(pic", "(../pic")
    assert text(broker, "deep/a.md") == expected
    broker.apply(move(broker.view, "a", "."))
    assert text(broker, "a.md") == links


def test_a_move_does_not_capture_another_files_links(open_store):
    broker = open_store({"far/tea.md": "", "a.md": "", "b.md": "[[tea]]\n"})
    broker.apply(move(broker.view, "a", "tea"))
    assert text(broker, "b.md") == "[[far/tea]]\n"


def test_a_rename_mends_a_name_in_backticks(open_store):
    broker = open_store({"MEMORY.md": "Retired: `old-note`, `batch-*`\n", "old-note.md": "x\n"})
    broker.apply(move(broker.view, "old-note", "older"))
    assert text(broker, "MEMORY.md") == "Retired: `older`, `batch-*`\n"


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("- [A](a.md) — a hook\n", ""),
        ("- [A](a.md), [B](b.md) — both\n", "- [B](b.md) — both\n"),
        ("- [B](b.md) and [A](a.md)\n", "- [B](b.md)\n"),
        ("Read [A](a.md) first.\n", "Read A first.\n"),
    ],
)
def test_delete_takes_only_its_row_or_link(open_store, line, left):
    index = "# Memory\n\nSome prose.\n\n{}- a bullet\n"
    broker = open_store({"MEMORY.md": index.format(line), "a.md": "# A\n", "b.md": "See [[a]].\n"})
    assert broker.apply(delete(broker.view, "a")).preview
    assert tree(broker.root) == {"MEMORY.md": index.format(left).encode(), "b.md": b"See A.\n"}


def test_archive_and_restore_in_a_plain_store(open_store):
    broker = open_store({"n/a.md": "[B](../b.md)\n", "b.md": "[A](n/a.md)\n"})
    before = tree(broker.root)
    broker.apply(archive(broker.view, "a"))
    assert tree(broker.root) == {
        "archive/n/a.md": b"[B](../../b.md)\n",
        "b.md": b"[A](archive/n/a.md)\n",
    }
    broker.apply(restore(broker.view, "a"))
    assert tree(broker.root) == before


@pytest.mark.parametrize(
    ("part", "old", "left", "arrived"),
    [
        ("Oven", "Hot [C](c.md).\n\n### Fan\nLoud.", "- See [B](n/b.md)", None),
        ("rye", "- Rye\n  - dark", "- See [B](n/b.md)", "## Flour\n\n- Rye\n  - dark"),
    ],
)
def test_extract_leaves_a_link(open_store, part, old, left, arrived):
    note = "# A\n\n## Oven\nHot [C](c.md).\n\n### Fan\nLoud.\n\n## Flour\n- Rye\n  - dark\n- Oat\n"
    broker = open_store({"a.md": note, "n/b.md": "# B\n\nText.\n", "c.md": ""})
    broker.apply(extract(broker.view, "a", part, "b"))
    assert text(broker, "a.md") == note.replace(old, left)
    arrived = arrived or "## Oven\n" + old.replace("c.md", "../c.md")
    assert text(broker, "n/b.md") == f"# B\n\nText.\n\n{arrived}\n"


def test_extract_into_a_new_entry(sample):
    sample.apply(extract(sample.view, "ada-quill", "heron", NewEntry("Herons", "knowledge")))
    line = "- 2025-04-14 · inferred · Hides a small heron in every compass rose\n"
    assert text(sample, "knowledge/herons.md").endswith(f"## Facts\n{line}")
    assert "- → knowledge/herons.md\n\n## History" in text(sample, "people/ada-quill.md")


@pytest.mark.parametrize("layout", ["plain", "clawic"])
def test_capture_reword_and_sort(open_store, layout):
    broker = open_store({"tea.md": "# Tea\n\n## Facts\n- 2020-01-01 · stated · Hot\n"}, layout)
    broker.apply(capture(broker.view, "No\nmilk", source="observed"))
    assert text(broker, f"inbox/{TODAY}.md") == f"- {TODAY} · observed · No milk\n"
    broker.apply(inbox.reword(broker.view, inbox.items(broker.view)[0], "No sugar"))
    broker.apply(sort(broker.view, "sugar", "tea"))
    assert f"\n- {TODAY} · observed · No sugar\n" in text(broker, "tea.md")
    assert list(tree(broker.root)) == ["tea.md"]


def test_a_sorted_item_takes_its_place_by_date_and_loses_its_guess(open_store):
    facts = "## Facts\n- 2026-05-01 · stated · New\n{}- 2020-01-01 · stated · Old\n"
    item = "- 2024-02-02 · inferred · Middle"
    broker = open_store({"a.md": facts.format(""), "inbox/x.md": f"{item} → orgs/?\n"}, "clawic")
    broker.apply(sort(broker.view, "Middle", "a"))
    assert text(broker, "a.md") == facts.format(f"{item}\n")


def test_drop_and_sort_into_a_new_entry(sample):
    sample.apply(inbox.drop(sample.view, inbox.find_item(sample.view, "kettle")))
    item = inbox.find_item(sample.view, "Sunniva")
    sample.apply(inbox.sort_into_new(sample.view, item, NewEntry("Sunniva Rook", "people")))
    assert "\n- 2026-12-17 · stated · Met Sunniva" in text(sample, "people/sunniva-rook.md")
    assert len(inbox.items(sample.view)) == 8


def test_capture_honours_inbox_enabled(sample):
    write(sample.root, {"config.yaml": "inbox_enabled: false\n"})
    with pytest.raises(MemtendError, match="inbox_enabled"):
        capture(sample.view, "x")


def test_a_task_is_filed_with_its_box_first_and_counted_without_its_steps(open_store):
    store = open_store({"a.md": "- Tea\n", "inbox/2026-12-01.md": "- [ ] Fire\n  - load\n"})
    assert store.view.count_inbox_items() == len(inbox.items(store.view)) == 1
    store.apply(sort(store.view, "Fire", "a"))
    assert text(store, "a.md") == "- Tea\n- [ ] 2026-12-01 · Fire\n  - load\n"


def test_an_item_supersedes_a_fact_where_it_stands(open_store):
    home = "## Kiln\n- Cone 6\n  - slowly\n\n## Shop\n- Shut on Mondays\n"
    store = open_store({"a.md": home, "inbox/new.md": "- Cone 9\n"})
    [item], old = inbox.items(store.view), ref(store.view, "a.md", "Cone 6")
    store.apply(sort_over(store.view, item, "a.md", old))
    assert tree(store.root) == {"a.md": home.replace("6", "9").encode()}


def test_a_rename_tells_of_a_quoted_name_that_it_leaves(open_store):
    store = open_store({"techNotes.md": "Tabs\n", "b.md": "Read `techNotes.md` first.\n"})
    [warning] = move(store.view, "techNotes", "tools").warnings
    assert warning == "techNotes.md is still named in b.md:1."
    assert "still named in b.md:1" in move(store.view, "techNotes", "old/").warnings[0]


def test_a_wikilink_to_a_deleted_entry_leaves_its_own_word(open_store):
    files = {"doors.md": "# Ways in, and who has keys\n", "b.md": "Lock the [[doors]] at six.\n"}
    store = open_store(files)
    store.apply(delete(store.view, "doors"))
    assert text(store, "b.md") == "Lock the doors at six.\n"


@pytest.mark.parametrize(
    ("title", "path"), [("Pea Sticks", "Pea Sticks.md"), ("A/B?", "a-b.md"), ("CON", "con-note.md")]
)
def test_a_new_note_in_a_vault_is_named_by_its_title_where_that_is_safe(open_store, title, path):
    store = open_store({".obsidian/app.json": "{}"})
    assert [change.path for change in new(store.view, title).changes] == [path]


def test_a_templates_blanks_are_no_problem(open_store):
    store = open_store(dict.fromkeys(["Templates/a.md", "b.md"], "---\ncreated: {{date}}\n---\n"))
    assert [card.path for card in store.view.cards.values() if card.problem] == ["b.md"]
