from support import text


def test_as_of_shows_that_day_until_escape(user):
    screen = user.press("@", "=2025-06-01", "enter").screen
    assert "as of 2025-06-01" in screen and "£290" in screen and "£340" not in screen
    assert "History" not in screen
    assert "£340" in user.press("escape").screen


def test_the_graph_is_walked_and_backspace_returns(user):
    user.press("b", "=Tide Atlas", "enter")
    assert "Links around projects/tide-atlas.md" in user.screen
    assert user.press("escape", "backspace").browser.path == "people/ada-quill.md"


def test_the_timeline_leads_to_its_fact(user):
    user.press("t", "=slipcases are ordered", "enter")
    assert user.browser.entry.fact.text.startswith("Slipcases are ordered")


def test_a_miss_teaches_the_entry_that_is_opened_next(user, sample):
    user.press("/", "=chalcographer", "enter").press("escape", "g", "enter")
    assert "K adds “chalcographer”" in user.toast
    user.press("K")
    assert "compass rose, chalcographer\n" in text(sample, "people/ada-quill.md")
    assert sample.search("chalcographer")[0].path == "people/ada-quill.md"


def test_with_no_dates_and_no_links_there_is_a_word_and_no_empty_list(browse):
    user = browse({"kiln.md": "# Kiln\n\n- It is by the door\n"})
    assert "has no dated fact" in user.press("t").screen
    assert "No other entry links here" in user.press("b").screen
    assert user.app.screen is user.browser
