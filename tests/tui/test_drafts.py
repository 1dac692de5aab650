"""What the user typed, and what an agent wrote meanwhile, both survive."""

import shlex
import sys
from contextlib import nullcontext

import pytest

from support import text, write

KILN = "# Kiln\n\n- Fired on Mondays\n- Holds forty mugs\n- Stands in the yard\n"
LATE = "- The door sticks\n"


@pytest.fixture
def store(open_store):
    return open_store({"kiln.md": KILN})


def test_escape_and_quit_ask_before_dropping_a_draft(browse, store):
    user = browse(store).press("a", "=Half a thought", "ctrl+c")
    assert "Drop what you typed?" in user.screen
    assert "Half a thought, whole" in user.press("n", "=, whole").screen
    assert "Drop what you typed?" in user.press("escape").screen
    assert user.press("y").app.screen is user.browser
    assert text(store, "kiln.md") == KILN


@pytest.mark.parametrize(("start", "save"), [("s", "enter"), ("e", "ctrl+s")])
def test_an_agent_appends_while_a_dialog_is_open(browse, store, start, save):
    user = browse(store).press("l", start, "end", "= at six")
    write(store.root, {"kiln.md": KILN + LATE})
    user.press(save)
    assert text(store, "kiln.md").startswith(KILN.replace("Mondays", "Mondays at six") + LATE)


def test_a_clash_keeps_the_draft_and_writes_nothing(browse, store):
    user = browse(store).press("e", "end", "= at six")
    theirs = KILN.replace("Mondays", "Sundays")
    write(store.root, {"kiln.md": theirs})
    assert "Mondays at six" in user.press("ctrl+s").screen
    assert text(store, "kiln.md") == theirs


def test_an_agent_appends_while_the_users_editor_is_open(browse, store, tmp_path, monkeypatch):
    script = (
        "import sys, pathlib\n"
        "real, draft = map(pathlib.Path, sys.argv[1:])\n"
        f"real.write_text({KILN + LATE!r})\n"
        "draft.write_text(draft.read_text().replace('Mondays', 'Fridays'))\n"
    )
    editor = [sys.executable, "-c", script, str(store.root / "kiln.md")]
    monkeypatch.setenv("EDITOR", shlex.join(editor))
    user = browse(store)
    monkeypatch.setattr(user.app, "suspend", nullcontext)  # There is no terminal to lend.
    user.press("E")
    assert text(store, "kiln.md") == KILN.replace("Mondays", "Fridays") + LATE


def test_a_reload_keeps_both_cursors(browse, store):
    user = browse(store).press("l", "j")
    write(store.root, {"kiln.md": KILN.replace("- Fired", LATE + "- Fired"), "clay.md": "# Clay\n"})
    assert "The door sticks" in user.sweep().screen
    assert (user.browser.index.count, user.browser.path) == (2, "kiln.md")
    assert user.fact == "Holds forty mugs"
