"""A key acts only on what the screen shows as chosen, and the cursor stays where it was put."""

import pytest

from support import text, tree, write

KILN = "# Kiln\n\n- Fired on Mondays\n- Holds forty mugs\n"
CHOOSE = "Choose the fact"


@pytest.mark.parametrize("key", "xdcs")
@pytest.mark.parametrize("pane", [(), ("h",)])
def test_a_fact_key_outside_the_entry_pane_only_leads_there(browse, key, pane):
    user = browse({"kiln.md": KILN}).press(*pane, key)
    assert text(user.app.broker, "kiln.md") == KILN
    assert CHOOSE in user.toast
    assert (user.app.screen, user.browser.pane) == (user.browser, user.browser.entry)


@pytest.mark.parametrize("key", "xdc")
def test_the_toast_quotes_the_fact_and_the_journal_does_not(browse, key):
    user = browse({"kiln.md": KILN}).press("l", "j", key)
    assert "“Holds forty mugs”" in user.toast
    assert "- Fired on Mondays\n" in text(user.app.broker, "kiln.md")
    assert "mugs" not in user.app.broker.log()[0].summary


def test_the_toast_quotes_a_few_of_many_and_no_secret(browse):
    note = "- password: Tr0ub4dor&3\n" + "".join(f"- Shelf {n}\n" for n in range(4))
    toast = browse({"a.md": note}).press("l", *["space"] * 5, "x").toast
    assert "“Shelf 1”\nand 2 more" in toast and "Tr0ub4dor" not in toast


def test_the_footer_offers_fact_keys_only_when_they_would_act(browse):
    user = browse({"kiln.md": KILN})
    assert "s supersede" not in user.screen
    assert "s supersede" in user.press("l").screen


def test_a_hit_chooses_its_fact_and_a_hit_on_the_title_does_not(browse):
    user = browse({"kiln.md": KILN}).press("/", "=forty", "enter", "x")
    assert text(user.app.broker, "kiln.md") == "# Kiln\n\n- Fired on Mondays\n"
    assert CHOOSE in user.press("x").toast  # The cursor has fallen on a neighbour.
    user.press("escape", "/", "=kiln", "enter", "x")
    assert "Mondays" in text(user.app.broker, "kiln.md")


def test_a_fact_that_is_scrolled_out_of_sight_is_shown_first(browse):
    note = "".join(f"- Firing {n}.\n" for n in range(200))
    user = browse({"a.md": note}).press("l")
    user.app.call_later(user.browser.entry.scroll_lines, 100)
    assert "Firing 0." not in user.press().screen
    assert "Firing 0." in user.press("x").screen
    assert text(user.app.broker, "a.md") == note


def test_two_facts_land_in_the_note_that_was_found_by_its_file_name(browse):
    files = {"Pots/Celadon.md": "Green.\n", "b.md": "Celadon\n", "c.md": "More celadon.\n"}
    user = browse({".obsidian/app.json": "{}", **files}).press("/", "=celadon", "enter")
    assert user.browser.path == "Pots/Celadon.md"
    user.press("a", "=Needs cone ten", "enter").press("a", "=Crazes", "enter")
    assert text(user.app.broker, "Pots/Celadon.md").endswith("- Needs cone ten\n- Crazes\n")


def test_an_entry_that_stops_matching_is_held_until_the_cursor_leaves(browse):
    user = browse({"a.md": "- Glaze glaze\n- Two\n", "b.md": "- A thin glaze runs\n"})
    user.press("/", "=glaze", "enter", "x")
    assert (user.browser.path, "no longer matches" in user.screen) == ("a.md", True)
    user.press("j")
    assert (user.browser.path, user.browser.index.count) == ("b.md", 1)


def test_others_writes_do_not_move_the_cursor_to_another_entry(browse):
    user = browse({"b.md": "- Bee\n", "c.md": "- Sea\n", "d.md": "- Dee\n"}).press("j")
    root = write(user.app.broker.root, {"a.md": "- Ay\n"})
    assert user.sweep().browser.path == "c.md"
    (root / "c.md").unlink()
    before = tree(root)
    assert "This entry has gone" in user.sweep().screen
    user.press("X", "enter", "x", "x")
    assert tree(root) == before


def test_a_namesake_does_not_stand_in_for_a_deleted_entry(browse):
    user = browse({"ada.md": "- One\n", "old/ada.md": "- Two\n"}).go_to("one").press("a", "=Rows")
    (user.app.broker.root / "ada.md").unlink()
    assert "ada.md is gone" in user.sweep().press("enter").screen
    assert text(user.app.broker, "old/ada.md") == "- Two\n"


@pytest.mark.parametrize("count", [60, 93, 300])
def test_every_hit_can_be_reached(browse, count):
    user = browse({f"{n}.md": f"- Glaze {n}\n" for n in range(count)})
    assert "1 of 60+" in user.press("/", "=glaze", "enter").screen
    user.press("G").press("G").press("G")
    assert f"{count} of {count} " in user.screen
    assert len({card.path for card in user.browser.index.cards}) == count


def test_ctrl_c_copies_a_selection_and_keeps_the_draft(browse):
    user = browse({"kiln.md": KILN}).press("e", "ctrl+home", "=X", "shift+end", "ctrl+c", "ctrl+c")
    assert user.app.clipboard == "# Kiln"
    user.press("ctrl+s")
    assert text(user.app.broker, "kiln.md") == "X" + KILN


@pytest.mark.parametrize("moves", [(), ("up",), ("ctrl+home",)])
def test_ctrl_u_clears_a_prompt_that_wraps(browse, moves):
    user = browse({"a.md": f"- {'Fired slowly ' * 20}once\n"}, (80, 24))
    user.press("l", "s", *moves, "ctrl+u", "=Sold", "enter")
    assert text(user.app.broker, "a.md").startswith("- Sold\n")


def test_ctrl_u_in_the_editor_spares_the_other_lines(browse):
    user = browse({"a.md": "- One\n- Two"}).press("e", "ctrl+end", "ctrl+u", "ctrl+s")
    assert text(user.app.broker, "a.md") == "- One\n"


@pytest.mark.parametrize("swept", [False, True])
def test_lines_may_shift_under_the_supersede_dialog(browse, swept):
    user = browse({"kiln.md": KILN}).press("l", "s", "ctrl+u", "=Fired on Fridays")
    shifted = KILN.replace("- Fired", "- Is new\n- Is blue\n- Fired")
    write(user.app.broker.root, {"kiln.md": shifted})
    if swept:
        user.sweep()
    assert user.press("enter").app.screen is user.browser
    assert text(user.app.broker, "kiln.md").startswith(shifted.replace("Mondays", "Fridays"))


@pytest.mark.parametrize("swept", [False, True])
def test_the_draft_of_a_deleted_file_is_offered_as_a_new_file(browse, swept):
    user = browse({"shed/kiln.md": KILN, "z.md": "- Zinc\n"}).go_to("mondays")
    user.press("e", "ctrl+end", "=- Is hot")
    root = user.app.broker.root
    (root / "shed/kiln.md").unlink()
    (root / "shed").rmdir()
    if swept:
        user.sweep()
    assert "was deleted while you edited it" in user.press("ctrl+s").screen
    user.press("escape", "ctrl+s", "enter")
    assert text(user.app.broker, "shed/kiln.md").rstrip() == KILN + "- Is hot"
