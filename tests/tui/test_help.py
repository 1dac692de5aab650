"""`?` lists the keys of the screen at hand, and only those that can act in this store."""

import pytest

from memtend.tui.keys import Key
from memtend.tui.screens.log import Log
from support import text

KILN = "# Kiln\n\n- Fired on Mondays\n"


@pytest.fixture
def store(open_store):
    return open_store({"kiln.md": KILN})


def test_typing_narrows_the_help(browse, store):
    user = browse(store).press("?")
    assert "Search as you type" in user.screen
    screen = user.press("=never true").screen
    assert "Retract the fact" in screen
    assert "Search as you type" not in screen
    assert "No key here matches." in user.press("=zz").screen
    assert user.press("escape").app.screen is user.browser


def test_one_character_asks_what_that_key_does(browse, store):
    screen = browse(store).press("?", "x").screen
    assert "Retract the fact" in screen
    assert "Export" not in screen


def test_a_dialog_has_its_own_help_and_stays_open(browse, store):
    user = browse(store).press("a", "=Holds forty mugs", "enter", "L", "?")
    assert "Undo this one" in user.screen
    assert "Search as you type" not in user.screen
    user.press("?", "u", "enter")
    assert text(store, "kiln.md") == KILN


def test_the_items_choices_come_first_and_once(browse, store, monkeypatch):
    monkeypatch.setattr(Log, "item_keys", [Key("undo", "u", "take it back")])
    screen = browse(store).press("a", "=Holds forty mugs", "enter", "L", "?").screen
    assert screen.index("This item") < screen.index("Take it back") < screen.index("This screen")
    assert "Undo this one" not in screen


def test_in_a_field_it_is_text(browse, store):
    browse(store).press("a", "=Who lent it?", "enter")
    assert "- Who lent it?" in text(store, "kiln.md")


@pytest.mark.parametrize("opener", ["?", "ctrl+p"])
@pytest.mark.parametrize(("layout", "shown"), [("plain", False), ("tiered", True)])
def test_keys_of_other_layouts_are_left_out(browse, open_store, opener, layout, shown):
    screen = browse(open_store({"kiln.md": KILN}, layout)).press(opener, "=wiki").screen
    assert ("Compile a page" in screen) is shown
    assert "has no wiki" not in screen


def test_a_key_that_only_needs_a_selection_is_listed(browse, open_store):
    assert "Supersede the fact" in browse(open_store({})).press("?", "=supersede").screen


def test_it_opens_with_a_dozen_keys_and_tab_shows_the_rest(user):
    assert "Ask your agent" in user.press("?").screen and "Move down" not in user.screen
    assert len(user.app.screen.rows.lines) == 13
    assert "Walk the links" in user.press("tab").screen
