"""What all sessions share: the page, marks, opening an entry, and losing no decision."""

import pytest
from rich.text import Text

from memtend.tui.drawing import fit_width
from memtend.tui.prose import prose
from support import text, tree

SHED = {
    "shed.md": "# Shed\n\n## Tools\n\n- **The ladder is by the door**\n- A rake\n"
    "- Ladders need oil\n\n## Loans\n\n- Kit has the short ladder\n",
    "gate.md": "# Gate\n\n- Paint it from the ladder\n- It sticks\n",
}
LINKS = {
    f"{name}.md": f"# {name}\n\n- See [it](gone-{name}.md)\n" for name in ("ash", "elm", "oak")
}


def reviewing(browse, query="ladder", files=SHED):
    return browse(files, (80, 24)).press("/", f"={query}", "enter", "D")


def test_every_matching_statement_is_asked_about(browse):
    user = reviewing(browse)
    assert "1 of 2" in user.screen and "esc to apply" in user.screen
    assert "1 in the basket" in user.press("x").screen and "esc apply the basket" in user.screen
    user.press("x", "enter", "enter")
    left = b"".join(tree(user.browser.broker.root).values()).lower()
    assert b"ladder" not in left and b"a rake" in left and b"it sticks" in left


def test_a_phrase_matches_only_where_it_stands(browse):
    assert "1 of 1" in reviewing(browse, '"short ladder"').screen


def test_hits_that_the_browser_has_not_listed_yet_are_asked_about(browse):
    files = {f"n{n}.md": f"# Note {n}\n\n- Ladder {n}\n" for n in range(70)}
    assert "1 of 70" in reviewing(browse, files=files).screen


def test_the_text_is_rendered_in_its_place_with_every_choice_in_view(browse):
    user = reviewing(browse, "door")
    for shown in ("shed.md:5", "Tools", "▌ The ladder is by the door", "A rake", "? help"):
        assert shown in user.screen
    assert "**" not in user.screen
    assert all(f"{one.key}  {one.label}" in user.screen for one in user.app.screen.choices)


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("**Never fire a wet po…", "Never fire a wet po…"),
        ("`src/**/*.py` and lib/** and __init__.py", "src/**/*.py and lib/** and __init__.py"),
        ("`2 ** 8`", "2 ** 8"),
    ],
)
def test_marks_go_and_names_stay(source, shown):
    assert prose(source).plain == shown


def test_o_opens_the_entry_at_the_line_and_escape_comes_back(browse):
    user = reviewing(browse, "short")
    before = user.screen
    opened = user.press("o").screen
    assert "Ladders need oil" in opened
    assert "▌" in next(line for line in opened.split("\n") if "short ladder" in line)
    assert user.press("escape").screen == before


def test_one_choice_goes_for_all_that_are_marked_and_one_undo_takes_it_back(browse):
    user = browse(LINKS).press("C")
    broker = user.browser.broker
    before = tree(broker.root)
    assert "2 of 2 marked: make it plain words" in user.press("space", "j", "space").screen
    user.press("f")
    assert ["gone" in text(broker, path) for path in LINKS] == [False, True, False]
    user.press("u")
    assert tree(broker.root) == before and user.done == 0


def test_a_marked_item_without_the_choice_stays_marked(browse, sample):
    user = browse(sample).press("w", "space")
    while "Is this over?" not in user.screen:
        user.press("j")
    assert "1 of 2 marked: archive it" in user.press("space").screen
    assert "1 of 1 marked" in user.press("a").screen and user.done == 1
    assert "marked" not in user.press("escape").screen and "Weekly review" in user.screen


def test_marks_fill_the_basket(browse):
    user = reviewing(browse).press("space", "space", "x")
    assert "2 in the basket" in user.screen
    assert user.press("u").done == 0 and not user.app.screen.basket


def test_quitting_asks_before_it_drops_the_basket(browse):
    user = reviewing(browse).press("x", "ctrl+c")
    assert "1 decision would be lost" in user.screen
    assert "1 in the basket" in user.press("escape").screen


@pytest.mark.parametrize("key", ["escape", "o", "s", "question_mark"])
def test_quitting_from_a_dialog_above_the_basket_asks_too(browse, key):
    user = reviewing(browse).press("x", key, "ctrl+c")
    assert "1 decision would be lost" in user.screen
    assert "1 in the basket" in user.press("escape", "escape").screen


def test_a_purge_has_the_same_keys_and_asks_before_it_drops_them(browse):
    files = {"a.md": "# Boiler\n\n- Paid Nan Yew, 4 Mill Lane\n- Thanked Nan Yew\n"}
    user = browse(files, (80, 24)).press("P", "=Nan Yew", "enter", "x", "y")
    assert "delete  a.md:3" in user.screen and "keep  a.md:4" in user.screen
    assert "Boiler" in user.press("o").screen
    assert "would be lost" in user.press("escape", "escape").screen
    assert "keep  a.md:4" in user.press("escape").screen
    assert "Who or what should be forgotten?" in user.press("escape", "D").screen
    assert text(user.browser.broker, "a.md") == files["a.md"]


def test_the_help_lists_the_choices_of_the_item_and_the_keys_of_the_screen(browse):
    user = browse(SHED).press("/", "=door", "enter", "D", "?")
    assert "no: remove it" in user.screen and "Scroll the item down" in user.screen


def test_a_decision_can_be_taken_out_of_the_basket(browse):
    user = reviewing(browse).press("x", "x", "escape")
    assert "Only what is ticked is done" in user.press("l").screen
    assert user.screen.count("✓") == 2
    user.press("space", "enter", "enter", "enter")
    left = "".join(text(user.browser.broker, path) for path in SHED).count("adder")
    assert left == "".join(SHED.values()).count("adder") - 1


def test_a_name_is_cut_or_broken_only_between_its_parts(browse):
    assert (
        fit_width(Text("feedback_commit_wording says so"), 20).plain.strip() == "feedback_commit…"
    )
    pane = browse(SHED).browser.entry
    lines = pane.wrapped(Text("src/contexts/trading/execute_trade.rb"), 18)
    assert [line.plain for line in lines] == ["src/contexts/", "trading/execute_", "trade.rb"]
