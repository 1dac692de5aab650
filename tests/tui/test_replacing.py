"""“It replaces this one”, in the sort, in an entry and on an agent's line; and closing an entry."""

import pytest

from driver import driving
from support import text, tree, write

HOUSE = "# House\n\n## Facts\n- 2026-01-01 · stated · The roof is slate\n"
BINS = "- 2026-03-01 · stated · Bins go out on Wednesday\n"
NEW = "- 2026-12-20 · stated · bins now friday\n"
SHED = "# Shed\n\n## Facts\n- 2026-01-01 · stated · Holds the bins and the mower\n"


@pytest.fixture
def house(open_store):
    return open_store({"home/house.md": HOUSE + BINS, "home/shed.md": SHED}, "clawic")


def is_replaced(broker):
    now, _, past = text(broker, "home/house.md").partition("## History")
    return now.count("friday") == 1 and "Wednesday" in past and "Wednesday" not in now


def test_the_sort_writes_only_in_the_home_that_it_shows(house):
    write(house.root, {"inbox/2026-12-20.md": NEW})
    before = tree(house.root)
    with driving(house) as ui:
        screen = ui.press("i", "f", "=shed", "enter").screen
        assert "the mower" in screen and "Wednesday" not in screen
        screen = ui.press("f", "=house", "enter").screen
        assert screen.index("Wednesday") < screen.index("slate")
        assert tree(house.root) == before
        ui.press("s", "enter")
        assert is_replaced(house)
        ui.press("u")
        assert tree(house.root) == before


def test_one_of_two_marked_facts_replaces_the_other(house):
    write(house.root, {"home/house.md": HOUSE + BINS + NEW})
    with driving(house) as ui:
        ui.sweep().go_to("wednesday").press("space", "space", "s")
        assert "Which is true now?" in ui.screen
        ui.press("enter")
        assert is_replaced(house)


def test_a_line_that_an_agent_added_replaces_an_older_one(house):
    house.history.snapshot()
    write(house.root, {"home/house.md": HOUSE + BINS + NEW})
    with driving(house) as ui:
        ui.press("w").click("Changed: House").press("s", "enter")
        assert is_replaced(house)


def test_a_finished_entry_is_closed_and_a_lesson_kept_in_one_undo(house):
    roof = "# Roof job\n**Status:** done\n\n## Facts\n" + BINS + NEW.replace("bins now", "Pay on")
    write(house.root, {"home/roof.md": roof})
    before = tree(house.root)
    with driving(house) as ui:
        assert "Its status is “done”" in ui.press("D").screen
        ui.press("l", "G", "y", "enter", "=house", "enter")
        assert "frees" in ui.screen and tree(house.root) == before
        ui.press("enter", "enter", "enter")
        assert "Pay on friday" in text(house, "home/house.md")
        assert "Pay on" not in text(house, "archive/home/roof.md")
        ui.press("u")
        assert tree(house.root) == before


def test_a_rename_changes_the_title_the_file_and_the_links(house):
    write(house.root, {"home/house.md": HOUSE + "- The key is in the [Shed](shed.md)\n"})
    with driving(house) as ui:
        ui.sweep().go_to("mower").press("f2", "ctrl+u", "=Tool hut", "enter", "enter")
        assert text(house, "home/tool-hut.md").startswith("# Tool hut\n")
        assert "[Tool hut](tool-hut.md)" in text(house, "home/house.md")


def test_a_purge_rewords_a_line_but_not_with_the_name(house):
    line = "- 2026-01-02 · stated · The gate was mended by Zorvan Ash, and Zorvan oiled it\n"
    write(house.root, {"home/house.md": HOUSE + line})
    with driving(house) as ui:
        ui.sweep().press("P", "=Zorvan Ash", "enter", "e", "= well", "enter", "enter")
        assert "still hold the name" in ui.screen
        ui.press(
            "u", "e", "ctrl+u", "=The gate was mended", "enter", "enter", "enter", "=purge", "enter"
        )
        assert text(house, "home/house.md").endswith("stated · The gate was mended\n")
        assert [data for data in tree(house.dirs.state).values() if b"Zorvan" in data] == []
