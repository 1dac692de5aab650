import pytest

from support import TODAY, text, tree

ADA = "people/ada-quill.md"
PURGE = ("enter", "enter", "enter", "=purge", "enter")
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
PEOPLE = {
    "kit.md": "# Kit Arden\n\n- Lives in Oban\n- Keeps bees\n",
    "lou.md": "# Lou Brandt\n\n- Sails from Oban\n- Owes Kit Arden a ladder\n",
    "max.md": "# Max Corey\n\n- Bakes rye\n",
}


@pytest.fixture
def small(browse):
    return browse(PEOPLE)


def files(user):
    return {path: data.decode() for path, data in tree(user.browser.broker.root).items()}


def test_marked_entries_gather_in_a_basket_that_is_one_operation(small):
    small.press("space", "space", "space", "D").press("y", "a", "x")
    assert "2 decisions in the basket" in small.screen
    assert "Bakes rye" in small.press("enter").screen
    assert files(small) == PEOPLE
    assert "u takes all of it back" in small.press("enter").screen
    assert set(files(small)) == {"kit.md", "archive/lou.md"}
    small.press("enter", "u")
    assert files(small) == PEOPLE


def test_marked_facts_can_be_superseded_and_deleted(small):
    small.press("l", "space", "space", "D").press("s", "= Bay", "enter", "x", "enter", "enter")
    assert "- Lives in Oban Bay" in files(small)["kit.md"]
    assert "bees" not in files(small)["kit.md"]


def test_search_results_are_reviewed_fact_by_fact(small):
    small.press("/", "=oban", "enter", "D")
    assert "Mentions" in small.screen
    small.press("x", "x", "enter", "enter")
    assert files(small) == PEOPLE | {
        "kit.md": "# Kit Arden\n\n- Keeps bees\n",
        "lou.md": "# Lou Brandt\n\n- Owes Kit Arden a ladder\n",
    }


def test_undo_takes_a_candidate_out_of_the_basket(user, sample):
    assert "▌ Hides a small heron" in user.press("/", '="small heron"', "enter", "D").screen
    before = tree(sample.root)
    assert "1 in the basket" in user.press("x").screen
    assert "in the basket" not in user.press("u").screen
    user.press("escape")
    assert tree(sample.root) == before


def test_the_basket_can_be_gone_back_to_and_dropped(small):
    small.press("space", "space", "D").press("x", "escape", "escape")
    assert small.done == 1 and "2 of 2" in small.screen
    assert "2 decisions would be lost" in small.press("p", "enter", "x").screen
    assert "2 decisions in the basket" in small.press("enter").screen
    small.press("enter", "x", "D")
    assert small.app.screen is small.browser
    assert files(small) == PEOPLE


def test_a_purge_follows_the_basket(small):
    small.press("space", "j", "space", "D").press("p", "x", "enter", "enter", "enter")
    assert set(files(small)) == {"kit.md", "lou.md"}
    small.press(*PURGE)
    assert "Purged" in small.screen
    assert not any("Arden" in data for data in files(small).values())
    assert "A purge cannot be undone" in small.press("enter", "u").screen
    assert "max.md" not in files(small)
    small.press("enter")
    assert files(small)["max.md"] == PEOPLE["max.md"]
    assert "kit.md" not in files(small)


def test_a_secret_on_disk_is_the_first_candidate_and_can_be_erased(browse, home):
    user = browse({"ci.md": f"# CI\n\n- Deploys with {TOKEN}\n- Runs nightly\n"}).press("D")
    assert TOKEN not in user.screen
    choices = user.app.screen.choices
    erase = next(c for c in choices if c.plan(user.browser.broker.view).kind == "purge")
    user.press(erase.key, "enter", "enter", "=purge", "enter")
    assert TOKEN not in files(user)["ci.md"]
    assert "Runs nightly" in files(user)["ci.md"]
    assert not any(TOKEN.encode() in data for data in tree(home).values())


def test_purge_records_its_legal_basis_and_gives_a_receipt(browse):
    small = browse(PEOPLE | {"hot-cache.md": "", "open-loops.md": ""})
    small.go_to("keeps bees").press("P", "enter", "enter", "=GDPR", "enter", "enter")
    small.press("=purge", "enter")
    assert "2 before, 0 after" in small.screen
    assert "lou.md:4" in small.screen
    assert "17" in files(small)["audits/gdpr-purges.md"].partition("legal_basis")[2].split("\n")[0]
    assert "Sails from Oban" in files(small)["lou.md"]
    assert not any("arden" in data.lower() for data in files(small).values())


def test_a_match_that_is_kept_stays_and_is_on_the_receipt(small):
    small.press("P", "enter", "j")
    assert "keep  lou.md" in small.press("y").screen
    small.press(*PURGE[1:])
    assert "keep    lou.md:4" in small.screen
    assert files(small)["lou.md"] == PEOPLE["lou.md"]
    assert "kit.md" not in files(small)


@pytest.mark.parametrize("steps", [1, 2, 3])
def test_escape_backs_out_of_a_purge_at_each_step(small, steps):
    small.press("P", *["enter"] * steps, *["escape"] * 4)
    assert small.app.screen is small.browser
    assert files(small) == PEOPLE


@pytest.fixture(params=[("a", "enter"), ("e", "ctrl+s")], ids=["prompt", "editor"])
def writing(request):
    """The keys that open a draft, and that save it."""
    return request.param


def test_a_refused_draft_is_kept_and_can_become_a_pointer(small, writing):
    start, save = writing
    assert "Not saved" in small.press("G", start, f"=Token {TOKEN} ", save).screen
    assert TOKEN in small.press("escape").app.screen.text
    assert files(small) == PEOPLE
    draft = small.press(save, "p").app.screen.text
    assert TOKEN not in draft
    small.press(save)
    assert (
        next(line for line in draft.split("\n") if "Token" in line).strip()
        in (files(small)["max.md"])
    )


def test_a_person_can_override_the_guard(small, writing):
    start, save = writing
    small.press("G", start, f"=Token {TOKEN} ", save, "o")
    assert TOKEN in files(small)["max.md"]


def test_a_purged_subject_is_refused_until_its_tombstone_is_lifted(small, writing):
    start, save = writing
    small.press("P", *PURGE, "enter").go_to("max corey").press(start, "=Met Kit Arden ", save)
    assert "lift the tombstone" in small.screen
    assert files(small)["max.md"] == PEOPLE["max.md"]
    small.press("l")
    assert "Met Kit Arden" in files(small)["max.md"]


def test_the_guard_holds_in_the_basket(user, sample):
    before = tree(sample.root)
    user.press("/", '="small heron"', "enter", "D").press("s", f"= {TOKEN}", "enter")
    assert "Not saved" in user.screen
    user.press("o")
    assert tree(sample.root) == before
    user.press("escape", "enter")
    assert f"{TODAY} · stated · Hides a small heron in every compass rose {TOKEN}" in text(
        sample, ADA
    )


def test_typing_replaces_the_name_offered_and_a_name_found_nowhere_is_said_to_be(small):
    assert "does not name Nan Yew." in small.press("P", "=Nan Yew", "enter").screen
    small.press("escape")
    assert files(small) == PEOPLE


WILL = {
    "a.md": "# Boiler\n\n- Will rang\n- Paid Will, 4 Mill Lane\n- It will last\n",
    "b.md": "# Gate\n\n- Ask Will Tarn\n",
}


def test_matches_are_grouped_by_form_and_a_group_is_ticked_with_one_key(browse):
    user = browse(WILL).press("P", "=Will", "enter")
    for shown in (
        "1 certain match, 3 possible",
        "redact  a.md:4",
        "keep  a.md:5",
        "It «will» last",
    ):
        assert shown in user.screen
    assert "redact  b.md:3" in user.press("tab", "a").screen
    assert "redact  a.md:5" in user.press("tab", "a").screen
    assert "keep  a.md:5" in user.press("a").screen
    assert "redact  a.md:3" in user.press("j", "space").screen
    assert "Nothing is deleted outright" in user.press("enter", "enter").screen
    user.press("=purge", "enter")
    assert files(user)["a.md"].endswith(
        "- [REDACTED] rang\n- Paid [REDACTED], 4 Mill Lane\n- It will last\n"
    )
    assert files(user)["b.md"].endswith("- Ask [REDACTED] Tarn\n")
    assert "proactive" in files(user)["audits/gdpr-purges.md"]


def test_a_redacted_statement_can_be_taken_whole_and_the_last_screen_counts_it(browse):
    user = browse(WILL).press("P", "=Will", "enter", "space", "enter", "enter")
    assert "Type “purge”" in user.screen and "Deleted outright: 1 line." in user.screen
    user.press("=purge", "enter")
    assert files(user)["a.md"] == "# Boiler\n\n- Will rang\n- It will last\n"


def test_an_entry_found_by_a_field_says_which(browse):
    user = browse({"trip.md": "---\nplace: Oban\n---\n- Took the ferry\n"})
    assert "in its field “place”" in user.press("/", "=oban", "enter", "D").screen
