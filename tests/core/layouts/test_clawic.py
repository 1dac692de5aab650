import pytest

from memtend.core import add, archive, delete, merge, move, new, restore, set_fields
from memtend.core.actions.facts import retract
from memtend.core.draft import combine
from support import TODAY, text, tree

ROOT = "| Category | Items | Updated | Index |\n|-|-|-|-|\n| Boats | {} | {} | boats/ |\n"
INDEX = """\
# Boats

### Active

| Boat  | Status | Berth | File     |
|-------|--------|-------|----------|
| Tern  | active | 4     | tern.md  |

### Paused

| Boat | Status | File |
|---|---|---|
| Skua | paused | [skua.md](skua.md) |

Total: 2 | Active: 1 | Paused: 1
"""
TERN, SKUA = "| Tern  | active | 4     | tern.md  |\n", "| Skua | paused | [skua.md](skua.md) |\n"


@pytest.fixture
def boats(open_store):
    return open_store(
        {
            "INDEX.md": ROOT.format(2, "2026-01-01"),
            "boats/INDEX.md": INDEX,
            "boats/tern.md": "# Tern\n\n**Status:** active\n",
            "boats/tern-history.md": "# Tern, earlier\n",
            "boats/skua.md": "# Skua\n\n**Status:** paused\n",
        }
    )


def test_a_store_is_recognised_from_a_folder_within_it(sample, open_store):
    inner = open_store(sample.root / "people")
    assert (inner.root, inner.layout.name) == (sample.root, "clawic")
    assert open_store({"INDEX.md": "# Notes\n"}).layout.name == "plain"


def test_a_new_row_fits_its_table(boats):
    boats.apply(new(boats.view, "Auk", folder="boats"))
    row = "| Auk   |        |       | auk.md   |\n"
    assert text(boats, "boats/INDEX.md") == INDEX.replace(TERN, TERN + row).replace("l: 2", "l: 3")
    assert text(boats, "INDEX.md") == ROOT.format(3, TODAY)


def test_delete_moves_every_figure(boats):
    boats.apply(delete(boats.view, "skua"))
    expected = INDEX.replace(SKUA, "").replace("Total: 2", "Total: 1").replace("ed: 1", "ed: 0")
    assert text(boats, "boats/INDEX.md") == expected
    assert text(boats, "INDEX.md") == ROOT.format(1, TODAY)


def test_cells_follow_the_title_and_fields(boats):
    boats.apply(set_fields(boats.view, "tern", {"title": "Erne", "status": "paused"}))
    expected = INDEX.replace("Tern  | active", "Erne  | paused")
    assert text(boats, "boats/INDEX.md") == expected.replace("1 | Paused: 1", "0 | Paused: 2")


def test_a_rename_keeps_the_row_and_brings_the_history_file(boats):
    boats.apply(move(boats.view, "tern", "boats/erne"))
    assert text(boats, "boats/INDEX.md") == INDEX.replace("tern.md", "erne.md")
    assert text(boats, "boats/erne-history.md") == "# Tern, earlier\n"
    assert text(boats, "INDEX.md") == ROOT.format(2, TODAY)


@pytest.mark.parametrize("entry", ["tern", "skua"])
def test_archive_and_restore_bring_the_row_back(boats, entry):
    boats.apply(archive(boats.view, entry))
    assert f"| {entry.title()} | boats | {TODAY} |" in text(boats, "archive/INDEX.md")
    assert text(boats, "INDEX.md") == ROOT.format(1, TODAY)
    boats.apply(restore(boats.view, entry))
    assert entry.title() not in text(boats, "archive/INDEX.md")
    assert text(boats, "boats/INDEX.md").replace("[skua.md](skua.md)", "skua.md") == INDEX.replace(
        "[skua.md](skua.md)", "skua.md"
    )


def test_a_collections_count_follows_its_rows(sample):
    sample.apply(retract(sample.view, "inks", "Walnut"))
    assert "| Inks | 4 | 2026-12 | inks.md |\n" in text(sample, "collections/INDEX.md")


def test_namesakes_keep_their_own_rows(sample):
    for name in ("ferry", "library"):
        sample.apply(archive(sample.view, f"june-marlow-{name}"))
    assert "| june-marlow-library | people |" in text(sample, "archive/INDEX.md")
    sample.apply(restore(sample.view, "june-marlow-library"))
    assert "| June Marlow | Archivist | 2026-10 | june-marlow-library.md |" in text(
        sample, "people/INDEX.md"
    )
    assert "Ferry skipper" in text(sample, "archive/INDEX.md")


def test_a_cell_that_a_move_cannot_carry_is_named(sample):
    assert "Role: Engraver" in move(sample.view, "ada-quill", "orgs/").warnings[0]


def test_a_row_without_a_file_follows_a_new_title(sample):
    sample.apply(archive(sample.view, "june-marlow-ferry"))
    index = text(sample, "archive/INDEX.md")
    sample.apply(set_fields(sample.view, "june-marlow-ferry", {"title": "June Tarn"}))
    assert text(sample, "archive/INDEX.md") == index.replace("June Marlow", "June Tarn")


def test_a_pointer_follows_its_entry_and_goes_with_it(sample):
    sample.apply(merge(sample.view, "b-tessel", "bruno-tessel"))
    sample.apply(move(sample.view, "bruno-tessel", "orgs/"))
    assert text(sample, "people/b-tessel.md") == f"Merged into orgs/bruno-tessel.md ({TODAY})\n"
    sample.apply(delete(sample.view, "orgs/bruno-tessel.md"))
    assert not [path for path in tree(sample.root) if "tessel" in path]


def test_a_merge_across_categories_leaves_one_row(sample):
    sample.apply(merge(sample.view, "net-loft", "limpet-press", into="limpet-press"))
    assert "Net Loft" not in text(sample, "places/INDEX.md")
    assert "| Places | 2 |" in text(sample, "INDEX.md")
    assert "| Orgs | 5 |" in text(sample, "INDEX.md")


def test_actions_in_turn_give_what_they_give_one_by_one(sample):
    actions = [
        lambda view: add(view, "ada-quill", "Owns a press"),
        lambda view: archive(view, "ada-quill"),
        lambda view: delete(view, "pia-lindqvist"),
        lambda view: move(view, "ada-quill", "orgs/"),
    ]
    sample.apply(combine(sample.view, "Four things", actions))
    together = tree(sample.root)
    sample.undo()
    for action in actions:
        sample.apply(action(sample.view))
    assert tree(sample.root) == together
