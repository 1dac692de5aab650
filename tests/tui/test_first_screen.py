"""The first screen: the header, the tree's places, the index's rows, and one pane at a time."""

import shutil

import pytest

from driver import driving
from memtend.core import Broker
from memtend.core.agents.registry import LAYOUTS
from memtend.core.discovery import FoundStore, size_of
from memtend.core.review.session import Review
from memtend.tui.browser.background import BackgroundJobs
from support import sample_of, write


def memory(title, kind, description="", body="Noted."):
    return f"---\nname: '{title}'\ndescription: '{description}'\ntype: {kind}\n---\n{body}\n"


STUDIO = {
    "MEMORY.md": "- [Glazes](glazes.md)\n- [Replies](replies.md)\n- [Wheel](wheel.md)\n",
    "glazes.md": memory("Glazes for `cone 6`", "project", "Which ones **never** run"),
    "replies.md": memory("Short replies", "feedback", "Skip the closing summary"),
    "wheel.md": memory("Wheel", "project", "Where it stands", "It is by the door."),
}


@pytest.fixture
def studio(open_store):
    return open_store(STUDIO, "claude")


def rows(user, pane):
    """A pane's lines as they are on screen, with single spaces."""
    screen, area = user.screen.split("\n"), pane.content_region
    lines = (line[area.x + 1 : area.right - 1] for line in screen[area.y : area.bottom])
    return [" ".join(line.split()) for line in lines if line.strip()]


def test_a_flat_store_is_grouped_by_type_under_its_loaded_file(browse, studio):
    user = browse(studio)
    assert "Claude Code · 3 entries" in user.screen
    assert "tokens · MEMORY.md" in user.screen
    assert rows(user, user.browser.tree_pane) == [
        *("Loads at start 1", "All 3", "Needs a look 0", "Changed 0"),
        *("feedback 1", "project 2"),
    ]
    assert rows(user, user.browser.index)[:3] == [
        "MEMORY.md 3 lines, 1%",
        "Glazes for cone 6 project",
        "Which ones never run",
    ]
    assert "1 of 3" in user.screen
    assert "3 of 3" in user.press("G").screen


def test_a_column_that_is_the_same_on_every_row_is_not_shown(browse, studio):
    user = browse(studio).press("h", "G")
    assert rows(user, user.browser.index)[::2] == ["Glazes for cone 6", "Wheel"]


def test_a_long_title_goes_on_to_a_second_line(browse):
    title = "The label printer is on the shop network and needs the VPN"
    user = browse({"a.md": f"# {title}\n"})
    assert " ".join(rows(user, user.browser.index)) == title


def test_a_description_does_not_give_away_a_secret_of_its_entry(browse, open_store):
    value = "heron" + "-2207"
    files = {
        "a.md": "# Awl\n",
        "b.md": memory("Shed", "user", f"Try {value}", f"password: {value}"),
    }
    user = browse(open_store(files, "plain"))
    assert "Try " + "•" * len(value) in user.screen


def test_a_diary_is_newest_first_by_the_days_in_its_names(browse, open_store):
    days = ("2020-03-09", "2020-03-11", "2020-03-10")
    notes = {f"memory/{day}.md": f"# {day}: Firing {day[-2:]}\n" for day in days}
    user = browse(open_store({"MEMORY.md": "# Long-term\n", **notes}, "openclaw"))
    assert "All · newest first" in user.screen
    titles = [row[:9] for row in rows(user, user.browser.index)]
    assert titles == ["MEMORY.md", "Firing 11", "Firing 10", "Firing 09"]
    assert "All · by path" in user.press("S").screen


def test_a_note_named_for_no_real_day_is_listed(browse):
    assert "Odd" in browse({"2020-13-45.md": "# Odd\n"}).screen


def test_what_changed_and_what_needs_a_look_are_marked_and_listed(browse, studio):
    Review(studio).end()
    user = browse(studio)
    write(studio.root, {"wheel.md": STUDIO["wheel.md"] + "\nSee [the kiln](kiln.md).\n"})
    (studio.root / "replies.md").unlink()
    write(studio.root, {"MEMORY.md": "- [Glazes](glazes.md)\n- [Wheel](wheel.md)\n"})
    user.sweep().press("h", "j")
    assert rows(user, user.browser.tree_pane)[2:4] == ["Needs a look 1", "Changed 2"]
    assert rows(user, user.browser.index) == ["Wheel !●", "Where it stands"]
    assert "Changed · 1 more deleted" in user.press("j").screen
    assert user.browser.path == "wheel.md"


def test_z_zooms_the_pane_and_z_or_esc_goes_back(browse, studio):
    user = browse(studio).press("G", "l")
    for back in ("z", "escape"):
        screen = user.press("z").screen
        assert "[Entry]" in screen
        assert "by the door" in screen
        assert "Short replies" not in screen
        assert "Short replies" in user.press(back).screen
        assert user.browser.pane is user.browser.entry


def test_a_narrow_terminal_shows_one_pane_and_says_which(browse, studio):
    user = browse(studio, (80, 24)).press("G")
    texts = {"[Tree]": "Needs a look", "[List]": "Short replies", "[Entry]": "by the door"}
    for key, here in [
        ("enter", "[Entry]"),
        ("escape", "[List]"),
        ("escape", "[Tree]"),
        ("l", "[List]"),
    ]:
        screen = user.press(key).screen
        assert here in screen
        assert [text for text in texts.values() if text in screen] == [texts[here]]
        assert "? help" in screen.split("\n")[-1]
        assert "3 entries" in screen.split("\n")[0]


def test_keys_typed_ahead_reach_a_pane_that_was_hidden(browse, studio):
    assert "What is true now?" in browse(studio, (80, 24)).press("G", "l", "s").screen


@pytest.mark.parametrize("layout", LAYOUTS)
def test_there_is_one_count_of_entries(browse, open_store, tmp_path, layout):
    broker = open_store(shutil.copytree(sample_of(layout), tmp_path / "copy"), layout)
    count = size_of(FoundStore(broker.root, layout, "")).entries
    user = browse(broker)
    assert count == len(broker.view.entries()) > 0
    assert f" · {count} entr" in user.screen.split("\n")[0]
    assert f"All {count}" in rows(user, user.browser.tree_pane)
    assert user.browser.index.position.endswith((f" of {count}", f"{count} entries"))


def test_a_store_that_is_read_for_the_first_time_opens_at_the_top(tmp_path, monkeypatch):
    def paint_each_batch(jobs, done, total):
        jobs.progress = "reading"
        jobs._panes.app.call_from_thread(jobs._panes.catch_up)

    monkeypatch.setattr(BackgroundJobs, "_read_so_far", paint_each_batch)
    root = write(tmp_path / "notes", {f"{n:03}.md": f"# Note {200 - n}\n" for n in range(100)})
    with Broker.open(root, refresh=False) as broker, driving(broker) as user:
        assert " 1 of 100" in user.screen
