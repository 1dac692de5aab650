"""The built-in editor, and the line at which the user's own editor opens."""

import subprocess
import sys
from contextlib import nullcontext

import pytest

from support import text

KILN = "# Kiln\n\n- Fired on Mondays\n- Holds forty mugs\n- Mugs cool overnight\n"
GLAZE = {"shelf/ash glaze.md": "# Ash glaze\n", "clay.md": "# Clay\n"}


@pytest.fixture
def store(open_store):
    return open_store({"kiln.md": KILN})


@pytest.mark.parametrize(
    ("keys", "count", "changed"),
    [
        ([], "1 of 2", "forty cups"),
        (["enter"], "2 of 2", "- cups cool"),
        (["enter", "enter"], "1 of 2", "forty cups"),
        (["up"], "2 of 2", "- cups cool"),
    ],
)
def test_find_goes_round_the_matches(browse, store, keys, count, changed):
    user = browse(store).press("e", "ctrl+f", "=mugs", *keys)
    assert count in user.screen
    user.press("escape", "=cups", "ctrl+s")
    assert changed in text(store, "kiln.md")
    assert text(store, "kiln.md").lower().count("mugs") == 1


def test_find_says_when_there_is_nothing_and_changes_no_text(browse, store):
    user = browse(store).press("e", "ctrl+f", "=(jugs")
    assert "Not found" in user.screen
    assert user.press("escape", "escape").app.screen is user.browser


@pytest.mark.parametrize(
    ("has", "typed", "link"),
    [
        ("[[clay]]", "[[ash", "[[ash glaze]]"),
        ("[Clay](clay.md)", "[[ash", "[Ash glaze](shelf/ash%20glaze.md)"),
        ("[[clay]]", "[grey](ash", "[grey](shelf/ash%20glaze.md)"),
    ],
)
def test_a_link_is_completed_in_the_stores_form(browse, open_store, has, typed, link):
    store = open_store({"kiln.md": f"# Kiln\n\n- Fires {has}\n", **GLAZE})
    user = browse(store).go_to("fires").press("e", "end", f"= and {typed}")
    assert "Ash glaze" in user.screen
    user.press("tab", "=.", "ctrl+s")
    assert text(store, "kiln.md") == f"# Kiln\n\n- Fires {has} and {link}.\n"


def test_the_offer_of_links_can_be_gone_through_or_closed(browse, open_store):
    store = open_store({"kiln.md": "# Kiln\n\n- Fires [[clay]]\n", **GLAZE})
    user = browse(store).go_to("fires").press("e", "end", "= [[", "down", "enter")
    user.press("= [[", "escape", "enter", "=x", "ctrl+s")
    assert text(store, "kiln.md") == "# Kiln\n\n- Fires [[clay]] [[clay]] [[\nx\n"


def test_markdown_is_coloured_after_wide_characters(browse, open_store):
    user = browse(open_store({"kiln.md": "# 가마 🔥 kiln\n\n- 가마 🔥 `cone 6` hot\n"})).press("e")
    assert "cone 6" in user.screen
    colors = user.app.themes[user.app.theme_name].colors
    strips = user.app.screen._compositor.render_strips()
    pieces = [piece for strip in strips for piece in strip if piece.style and piece.style.color]
    drawn = {(piece.text.strip(), piece.style.color.name) for piece in pieces}
    assert ("`cone 6`", colors["code"]) in drawn
    assert any("🔥 kiln" in words and color == colors["heading"] for words, color in drawn)


@pytest.mark.parametrize("library", ["tree_sitter", "pygments", "markdown_it", "ruamel", "whoosh"])
def test_the_browser_starts_without_what_is_slow_to_import(library):
    code = f"import sys, memtend.tui.app; sys.exit('{library}' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("nvim", "-w +4 FILE"),
        ("nano", "-w +4 FILE"),
        ("code", "-w -g FILE:4"),
        ("hx", "-w FILE:4"),
        ("quill", "-w FILE"),
    ],
)
def test_the_users_editor_opens_at_the_line(browse, store, tmp_path, monkeypatch, name, arguments):
    editor, log = tmp_path / name, tmp_path / "arguments"
    editor.write_text(f"#!/bin/sh\necho \"$@\" | sed 's|/.*kiln.md|FILE|' > '{log}'\n")
    editor.chmod(0o755)
    monkeypatch.setenv("VISUAL", f"{editor} -w")
    user = browse(store)
    monkeypatch.setattr(user.app, "suspend", nullcontext)  # There is no terminal to lend.
    user.press("l", "j", "E")
    assert log.read_text().strip() == arguments
