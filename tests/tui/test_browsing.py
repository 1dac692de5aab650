"""Moving about, the mouse, and what odd files look like on screen."""

import os

import pytest
from rich.text import Text

from memtend.tui.markdown import highlighted
from memtend.tui.panes.bars import Header, HeaderPart
from support import text, tree, write


def test_a_hit_opens_on_its_line_and_links_lead_there_and_back(user, sample):
    before = tree(sample.root)
    assert user.go_to("taught sharpen").fact.startswith("Taught Pia")
    assert user.press("enter").browser.path == "people/pia-lindqvist.md"
    assert user.press("backspace").fact.startswith("Taught Pia")
    assert tree(sample.root) == before


def test_moving_sorting_and_the_tree_on_a_small_screen(browse, sample):
    user = browse(sample, (80, 24))
    index = user.browser.index
    assert user.press("G").browser.index.cursor == index.count - 1
    assert user.press("g", "pagedown").browser.index.cursor > 10
    assert user.press("S", "S", "g").browser.path == "collections/books.md"
    assert "Needs a look" not in user.screen
    assert "Needs a look" in user.press("tab", "tab", "j", "j", "j").screen
    assert index.count == 10


def test_the_palette_runs_an_action(user):
    assert "What is true now?" in user.press("l", "ctrl+p", "=supers", "enter").screen


def test_the_mouse_picks_rows_follows_links_and_presses_keys(user):
    assert user.click("B. Tessel").browser.path == "people/b-tessel.md"
    assert user.click("Ada Quill").click("projects/tide").browser.path == "projects/tide-atlas.md"
    assert user.click("orgs ").browser.path.startswith("orgs/")
    assert "Search as you type" in user.click("help").screen


def test_a_click_in_the_search_field_makes_letters_text_again(user):
    user.press("/", "=tide", "enter")
    user.run(user.pilot.click("Input"))
    user.press("=X")
    assert user.app.screen is user.browser
    assert "X" in user.browser.search.query


def test_an_empty_store_says_what_to_press_and_takes_any_key(browse):
    user = browse({}).press(*"jkGglhS", "space", "enter", "backspace", *"asxdceEfmrAXiu", "h")
    assert "Press n to make an entry" in user.screen
    user.press("n", "=Kiln", "enter", "a", "=Fired on Mondays", "enter")
    assert "Fired on Mondays" in text(user.app.broker, "kiln.md")


@pytest.mark.parametrize(
    ("odd", "seen"), [("[/]", "[/]"), ("[bold]", "[bold]"), ("\x1b[31m", "␛[31m")]
)
def test_stored_text_is_shown_as_typed_everywhere(browse, odd, seen):
    note = f"# Title {odd}\n\n- Fact {odd}\n"
    user = browse({f"a{odd}.md": note, "inbox/b.md": f"- Item {odd}\n", "z.md": "# Zinc\n"})
    for keys, before in [
        ((), "Title "),
        ((), "Fact "),
        (("l", "d"), " in a"),
        (("escape", "l", "s"), "Was      Fact "),
        (("escape", "e"), "# Title "),
        (("escape", "m"), "Merge Title "),
        (("escape", "X"), "Delete a"),
        (("escape", "L"), " a"),
        (("escape", "i"), "Item "),
        (("escape", "/", "=fact"), "Fact "),
    ]:
        screen = user.press(*keys).screen
        assert before + seen in screen, keys
        assert "\x1b" not in screen


def test_frontmatter_is_not_read_as_markdown(browse):
    user = browse({"a.md": "---\nscope: src/**, lib/**\npaths: a/**, b/**\n---\nText\n"})
    assert "a/**, b/**" in user.screen
    assert "src/**, lib/**" in user.press(".").screen


def test_a_huge_note_and_a_huge_line_can_be_read_to_their_ends(browse):
    rows = "".join(f"- Firing {n} {'went well ' * 20}\n" for n in range(2400))
    user = browse({"a.md": rows + "- The last\n", "b.md": "glaze " * 8400 + "\n\nThe end\n"})
    assert "The last" in user.press("l", "G").screen
    assert "too long to edit here" in user.press("e").toast
    assert "The end" in user.press("escape", "j", "l", "G").screen


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="This system has no FIFOs.")
def test_a_fifo_is_listed_with_the_cause(browse, open_store, tmp_path):
    root = write(tmp_path / "piped", {"z.md": "# Zinc\n"})
    os.mkfifo(root / "x.md")
    user = browse(open_store(root))
    assert "regular file" in user.screen
    assert user.press("e").app.screen is user.browser
    assert user.press("j").browser.path == "z.md"


@pytest.mark.parametrize(
    ("line", "mark", "lit"),
    [
        ("Print and Printing", "Print", ["Print", "Printing"]),
        ("A run to brunch", "run", ["run"]),
        ("来週は京都に行く", "京都", ["京都"]),
        ("In C++20", "C++", ["C++"]),
    ],
)
def test_highlights_cover_whole_words(line, mark, lit):
    assert [line[span.start : span.end] for span in highlighted(Text(line), [mark]).spans] == lit


@pytest.mark.parametrize("width", [60, 70, 80, 100, 120])
def test_a_crowded_header_drops_whole_parts(width):
    header = Header()
    status = "check 3 · inbox 9 · review due"
    header.place = "~/Clawic/data/memory"
    header.about = [HeaderPart(Text("clawic"), 4), HeaderPart(Text("43 entries"), 3)]
    header.notes = [HeaderPart(Text(note), 9) for note in status.split(" · ")]
    left, gap, _ = header.line(width).plain.partition(f"  {status}")
    assert gap
    assert left.rstrip().endswith(("data/memory", "memory · clawic", "clawic · 43 entries"))


def test_an_empty_store_shows_how_to_start(browse):
    user = browse({}, (80, 24)).sweep()
    assert "n new" in user.screen
    assert "s supersede" not in user.screen


def test_no_review_is_due_before_the_first_entry(browse):
    assert "review due" not in browse({"INDEX.md": "# Memory\n"}).sweep().screen


def test_help_says_how_to_reach_an_action_with_no_key(user):
    assert "via ctrl+p       Export" in user.press("question_mark", "=export").screen
