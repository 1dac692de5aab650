"""The date and source of a fact, and the form for a new entry."""

import pytest

from support import text

KILN = "# Kiln\n\n- Fired on Mondays\n"
CLAUDE = {
    "MEMORY.md": "- [Kiln](kiln.md) — when it is fired\n",
    "kiln.md": "---\nname: kiln\ndescription: when it is fired\ntype: project\n---\nOn Mondays.\n",
}


@pytest.fixture
def store(open_store):
    return open_store({"kiln.md": KILN})


def test_a_fact_gets_its_date_and_source(browse, store):
    browse(store).press("a", "=Relined", "tab", "=3 March 2025", "tab", "down", "down", "enter")
    assert text(store, "kiln.md") == KILN + "- 2025-03-03 · observed · Relined\n"


def test_a_source_alone_dates_the_new_fact_today(browse, store):
    browse(store).press("l", "s", "= at six", "shift+tab", "=inferred", "enter")
    assert f"- {store.view.today} · inferred · Fired on Mondays at six\n" in text(store, "kiln.md")


def test_a_bad_date_loses_nothing(browse, store):
    user = browse(store).press("l", "s", "= at six", "tab", "=2025-02-30", "tab", "=observed")
    assert "There is no such day as 2025-02-30." in user.press("enter").screen
    assert text(store, "kiln.md") == KILN
    user.press("tab", "backspace", "backspace", "=28", "enter")
    assert "- 2025-02-28 · observed · Fired on Mondays at six\n" in text(store, "kiln.md")


def test_one_form_makes_a_claude_entry(browse, open_store):
    store = open_store(CLAUDE, "claude")
    user = browse(store).press("n", "=Short replies", "tab", "=Skip the summary")
    assert "Tags" not in user.screen
    user.press("tab", "down", "down", "tab", "=End when the work ends.", "enter")
    assert text(store, "short-replies.md") == (
        "---\nname: short-replies\ndescription: Skip the summary\ntype: feedback\n---\n"
        "# Short replies\n\nEnd when the work ends.\n"
    )
    assert "(short-replies.md) — Skip the summary" in text(store, "MEMORY.md")


def test_a_form_without_a_title_keeps_its_other_fields(browse, store):
    user = browse(store).press("n", "tab", "=Grey and matt", "enter")
    assert "Give it a title." in user.screen
    assert "Grey and matt" in user.screen
    assert "Drop what you typed?" in user.press("escape").screen


def test_the_folder_is_a_field(browse, open_store):
    store = open_store({"tools/kiln.md": KILN})
    browse(store).press("n", "=Wheel", "enter", "n", "=Ash", "tab", "=glazes", "enter")
    assert text(store, "tools/wheel.md") == "# Wheel\n"
    assert text(store, "glazes/ash.md") == "# Ash\n"


def test_a_short_list_of_echoes_gets_a_small_box(browse, open_store):
    files = {
        path: said.replace("when it is fired", "fired Mondays") for path, said in CLAUDE.items()
    }
    user = browse(open_store(files, "claude")).go_to("mondays").press("x")
    assert "Said elsewhere" in user.screen
    assert user.app.screen.box.outer_size.height <= 12
