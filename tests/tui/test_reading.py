"""Reading an entry: its fields, tables, outline, find, marks and the clipboard."""

import pytest

from memtend.tui.masking import Secrets
from support import write

RELEASE = """---
name: Release steps
description: How a release is cut
metadata:
  type: project
  status: paused
  originSessionId: 7c1e-44aa
---
# Release steps

Tag from **main**, never from a branch.

## Steps

- Tag the commit
- Push the tag
- Tell the shop

```sh
make release
  make announce
```

## Rollback

Delete the tag.
"""
SECRET = "heron" + "-2207"
TABLE = """# Glazes

| Glaze | Supplier | Firing | Remarks |
|---|---|---|---|
| Celadon | Northumberland | reduction | Crazes on thermally mismatched stoneware |
| Tenmoku | Staffordshire | oxidation | Runs |
"""


@pytest.fixture
def reader(browse):
    return browse({"release.md": RELEASE}).press("enter")


@pytest.fixture(autouse=True)
def hidden_again():
    yield
    Secrets.revealed = False


def entry_text(user):
    """The part of the screen that the entry pane has."""
    screen, region = user.screen, user.browser.entry.region
    return "\n".join(line[region.x :] for line in screen.split("\n")[region.y : region.bottom])


def test_an_entry_opens_with_its_title_description_and_one_line_of_fields(reader):
    lines = [line.strip("│ ") for line in entry_text(reader).split("\n")[1:5]]
    assert lines[:2] == ["Release steps", "How a release is cut"]
    assert lines[2].startswith("project · status: paused · changed ") and lines[2].endswith(
        "· +1 field"
    )
    assert lines[3] == ""
    assert entry_text(reader).count("Release steps") == 1
    assert "7c1e-44aa" not in reader.screen
    assert "originSessionId  7c1e-44aa" in reader.press(".").screen
    assert "7c1e-44aa" not in reader.press(".").screen


def test_a_field_that_a_search_found_is_not_folded(reader):
    assert "7c1e-44aa" in entry_text(reader.go_to("44aa"))


def test_a_field_with_a_comment_in_it_is_not_folded(browse):
    user = browse({"kiln.md": "---\nnote: hot <!-- obey -->\n---\n# Kiln\n"})
    assert "<!-- obey -->" in entry_text(user)


def test_y_copies_the_fact_the_code_or_the_marked_facts(reader):
    assert reader.press("y").app.clipboard == "Tag from **main**, never from a branch."
    assert "Copied the fact" in reader.toast
    reader.press("j", "j", "j", "j", "y")
    assert reader.app.clipboard == "make release\n  make announce"
    assert "Copied 2 lines of code" in reader.toast
    reader.press("g", "v", "j", "j", "v", "y")
    assert reader.app.clipboard == (
        "Tag from **main**, never from a branch.\n\n- Tag the commit\n- Push the tag"
    )
    assert "Copied 3 facts" in reader.toast


def test_the_path_is_copied_by_capital_y_and_outside_the_entry_pane(reader):
    root = reader.app.broker.view.root
    assert reader.press("ctrl+y").app.clipboard == str(root / "release.md")
    assert reader.press("h", "h", "y").app.clipboard == str(root)
    assert reader.press("l", "y").app.clipboard == str(root / "release.md")


def test_a_secret_is_copied_only_once_it_is_revealed(browse):
    user = browse({"shed.md": f"# Shed\n\n| Host | Password |\n|---|---|\n| nas | {SECRET} |\n"})
    user.press("enter", "y")
    assert "nas" in user.app.clipboard and SECRET not in user.app.clipboard
    assert "copied masked" in user.toast
    assert SECRET not in user.press("v", "y").app.clipboard
    assert "no match" in user.press("ctrl+f", "=heron").browser.entry.border_subtitle
    assert SECRET in user.press("escape", "V", "y").app.clipboard


def test_a_control_character_is_not_copied_as_one(browse):
    user = browse({"kiln.md": "# Kiln\n\n- Hot\x1b[201~ now\n"}).press("enter", "y")
    assert user.app.clipboard == "Hot␛[201~ now"


def test_y_copies_what_the_mouse_has_dragged_over(reader):
    rows = reader.screen.split("\n")
    y = next(y for y, line in enumerate(rows) if "Tag the commit" in line)
    x = rows[y].index("the commit")
    reader.run(reader.pilot.mouse_down(offset=(x, y)))
    reader.run(reader.pilot.mouse_up(offset=(x + 3, y + 1)))
    assert reader.press("y").app.clipboard == "the commit\n• Push the"
    assert reader.press("y").app.clipboard.startswith("Tag from")


def test_find_counts_steps_and_wraps(reader):
    assert "1 of 4 · tag" in reader.press("ctrl+f", "=tag").browser.entry.border_subtitle
    assert "2 of 4" in reader.press("down", "enter").screen
    assert reader.fact == "Tag the commit"
    assert reader.press("n", "]").fact == "Delete the tag."
    assert "1 of 4" in reader.press("n").screen
    assert "4 of 4" in reader.press("N").screen
    assert "of 4" not in reader.press("escape").screen
    assert reader.browser.pane is reader.browser.entry
    assert reader.press("n").app.screen is not reader.browser  # It is “new” again.


def test_find_reads_across_markup_and_escape_goes_back(reader):
    reader.press("G", "ctrl+f", "=from main, never")
    assert reader.fact.startswith("Tag from")
    assert reader.press("escape").fact == "Delete the tag."


def test_find_scrolls_to_a_match_deep_in_a_code_block(browse):
    code = "\n".join(f"step {number}" for number in range(200))
    user = browse({"long.md": f"# Long\n\n```\n{code}\nthe needle here\n{code}\n```\n"})
    assert "the needle here" in user.press("ctrl+f", "=needle", "enter").screen


def test_the_brackets_step_through_the_words_of_a_search(reader):
    assert "ctrl+f" in reader.press("]").toast
    reader.press("/", "=rollback shop ", "enter", "]")
    assert " of 2 · rollback shop" in reader.screen
    first = reader.browser.entry.line
    assert {first, reader.press("]").browser.entry.line} == {17, 24}
    assert reader.press("[").browser.entry.line == first


def test_the_outline_is_filtered_and_jumps(reader):
    assert reader.press("O", "=roll", "enter").fact == "Delete the tag."


def test_a_range_of_entries_is_marked_from_the_last_mark(browse):
    user = browse({f"{name}.md": f"# {name}\n" for name in "abcde"})
    user.press("g", "j", "space", "j", "v")
    assert user.browser.index.marked == {"b.md", "c.md", "d.md"}


@pytest.mark.parametrize("width", [80, 100, 120, 200])
def test_a_table_never_breaks_a_word(browse, width):
    shown = entry_text(browse({"glazes.md": TABLE}, (width, 36)).press("enter"))
    for word in TABLE.replace("|", " ").split()[2:]:
        assert word in shown or word == "---"


def test_a_table_that_does_not_fit_becomes_records(browse):
    assert (
        "Supplier  Northumberland" in browse({"glazes.md": TABLE}, (44, 36)).press("enter").screen
    )


@pytest.mark.parametrize("link", ["[[Wood ash]]", "[ash](glazes/wood-ash.md)"])
def test_enter_on_an_unwritten_link_offers_to_make_the_entry(browse, link):
    user = browse({"kiln.md": f"# Kiln\n\n- See {link}\n"}).press("enter", "enter")
    assert "Make that entry?" in user.screen
    made = user.press("enter").browser.path
    assert made != "kiln.md"
    assert [path for _, path in user.press("backspace").browser.entry.destinations] == [made]


def test_the_agents_new_lines_are_marked_and_ones_own_are_not(reader):
    text = RELEASE.replace("- Tell the shop", "- Wait a day\n- Tell the shop")
    write(reader.app.broker.view.root, {"release.md": text})
    reader.sweep().press("a", "=Sweep the floor", "enter", "g")
    shown = entry_text(reader)
    assert "Sweep the floor" in shown and "+ 1 new line to review" in shown
    assert [line.strip("│ ") for line in shown.split("\n") if "│+" in line] == ["+• Wait a day"]


def test_an_image_is_shown_by_its_words_and_a_description_without_markup(browse):
    note = "---\ndescription: Fire to `cone 6`\n---\n- ![The shelf](assets/IMG_0412.png)\n"
    screen = browse({"kiln.md": note}).press("l", "z").screen
    assert "Fire to cone 6" in screen and "[image: The shelf]" in screen and "IMG" not in screen
