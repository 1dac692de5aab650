"""Leaving `driving` without quitting is an abnormal end: the lock goes, and the file stays."""

import pytest

from driver import driving
from memtend.core.purge import plan
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.storage.fingerprint_key import make_key
from support import text, write

KILN = "# Kiln\n\n- Fired on Mondays\n- Holds forty mugs\n- Lent by Orsolya Venn\n"
GLAZE = "# Glaze\n\n- Mixed from ash\n- Kept in jars\n- Sieved twice\n"
SECRET = "ghp_" + "a1B2c3D4e5F6" * 3
OFFER = "Restore the workspace?"


@pytest.fixture
def store(open_store):
    return open_store({"kiln.md": KILN, "shed/shelf/glaze.md": GLAZE, "yard/bench.md": "# Bench\n"})


def save(user):
    user.app.call_later(lambda: user.app.background(user.browser.recovery.save()))
    return user.press()


def files(store):
    return list(store.dirs.state_of(store.root).glob("workspaces/*.json"))


def saved(store):
    return "".join(file.read_text() for file in files(store))


def crash(store, *keys):
    with driving(store) as user:
        save(user.go_to("kiln mondays").press(*keys))


def test_the_screen_comes_back_though_lines_have_moved(browse, store):
    with driving(store) as user:
        user.browser.index.order = "path"
        save(user.press("h", *"jjj", "space", "j", "l", "space", "l", "space", "j"))
    write(store.root, {"shed/shelf/glaze.md": GLAZE.replace("- Mixed", "- Is green\n- Mixed")})
    user = browse(store)
    assert OFFER in user.screen
    browser = user.press("enter").browser
    assert (browser.tree_pane.place.name, browser.index.order) == ("shed/shelf", "path")
    assert (browser.pane, user.fact) == (browser.entry, "Sieved twice")
    assert browser.index.marked == {"shed/shelf/glaze.md"}
    assert [fact.text for fact in browser.entry.marked] == ["Mixed from ash"]


def test_a_form_comes_back_with_all_its_fields(browse, store):
    crash(store, "a", "=Relined", "tab", "=2025-03-03")
    browse(store).press("enter").press("enter")
    assert "- 2025-03-03 · stated · Relined\n" in text(store, "kiln.md")


def test_a_secret_in_a_further_field_is_not_saved(store):
    crash(store, "n", "=Tokens", "shift+tab", f"={SECRET}")
    assert "kiln.md" in saved(store)
    assert SECRET not in saved(store)


@pytest.mark.parametrize(("start", "end"), [("s", "enter"), ("e", "ctrl+s")])
def test_a_restored_draft_merges_with_what_changed(browse, store, start, end):
    crash(store, start, "end", "= at six")
    theirs = KILN + "- The door sticks\n"
    write(store.root, {"kiln.md": theirs})
    user = browse(store).press("enter", end)
    assert text(store, "kiln.md").startswith(theirs.replace("Mondays", "Mondays at six"))
    assert user.browser.search.query == "kiln mondays"
    save(user)
    assert "at six" not in saved(store)


@pytest.mark.parametrize(
    ("start", "shown"), [("s", "A note for the inbox"), ("e", "Both versions")]
)
def test_a_draft_outlives_a_change_to_its_very_line(browse, store, start, shown):
    crash(store, start, "end", "= at six")
    write(store.root, {"kiln.md": KILN.replace("Mondays", "Sundays")})
    screen = browse(store).press("enter").screen
    assert shown in screen and "Mondays at six" in screen


def test_a_draft_outlives_its_file(browse, store):
    crash(store, "e", "end", "= at six")
    (store.root / "kiln.md").unlink()
    browse(store).press("enter", "ctrl+s")
    assert text(store, "kiln.md") == KILN.replace("Mondays", "Mondays at six")


def test_nothing_is_offered_while_it_runs_or_after_a_clean_quit(browse, store):
    with driving(store) as first:
        before = files(save(first) and store)[0].stat().st_ino
        assert files(save(first) and store)[0].stat().st_ino == before
        with driving(store) as second:
            assert OFFER not in second.screen
        first.app.exit()
    assert not files(store)


def test_escape_keeps_the_offer_and_n_discards_it(store):
    crash(store, "a", "=Half a thought")
    for key in ("escape", "n"):
        with driving(store) as user:
            assert "Add a fact to kiln.md" in user.screen
            user.press(key).app.exit()
    assert not files(store)


@pytest.mark.parametrize("damage", ["{", "[]", '{"version": 2}', '{"version": 1, "place": 3}'])
def test_a_damaged_or_newer_file_is_not_offered(browse, store, damage):
    write(store.dirs.state_of(store.root), {"workspaces/old.json": damage})
    assert OFFER not in browse(store).screen


@pytest.mark.parametrize(("key", "typed"), [("a", SECRET), ("/", SECRET), ("P", "Ottokar")])
def test_what_must_not_be_kept_is_not_saved(browse, store, key, typed):
    save(browse(store).press(key, "=" + typed))
    assert files(store) and typed not in saved(store)


def test_a_purge_erases_it_and_a_running_browser_does_not_write_it_again(browse, store):
    user = save(browse(store).go_to("orsolya").press("e", "end", "= in May"))
    assert "Orsolya" in saved(store)
    found = survey(store.view, Subject("Orsolya Venn", []))
    store.apply(plan.purge(store.view, found=found, key=make_key(store.dirs)))
    assert not files(store)
    save(user.press("=, or June"))
    assert files(store) and "orsolya" not in saved(store).lower()
    save(user.press("escape", "y", "I", "=A fresh thought"))
    assert "A fresh thought" in saved(store)
