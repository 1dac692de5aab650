import os
import shutil

from support import PROJECT, TODAY, text, tree


def test_the_wiki_from_the_palette(browse, open_store, tmp_path):
    broker = open_store(shutil.copytree(PROJECT / "cli/samples/tiered", tmp_path / "memory"))
    before, user = tree(broker.root), browse(broker, (80, 24))
    user.press("ctrl+p", "=wiki index", "enter")
    assert "entities/wren-alder.md" in text(broker, "wiki/index.md")
    user.press("ctrl+p", "=wiki compile", "enter", "enter", "enter")
    assert "- Prefers a call to an email\n" in text(broker, "wiki/entity-wren-alder.md")
    user.press("ctrl+p", "=wiki audit", "enter", "=Basket: 62", "ctrl+s")
    assert text(broker, "audits/2026-12.md").endswith(f"## {TODAY} 09:30\n\nBasket: 62\n")
    user.press("u", "u", "u")
    assert tree(broker.root) == before


def test_retiring_is_previewed(browse, open_store, tmp_path):
    root = shutil.copytree(PROJECT / "cli/samples/tiered", tmp_path / "memory")
    os.utime(root / "entities/wren-alder.md", (0, 0))
    user = browse(open_store(root)).press("ctrl+p", "=wiki compile", "enter", "enter", "enter")
    user.go_to("prefers a call").press("ctrl+p", "=wiki retire", "enter")
    assert "retired_on" in user.screen and (root / "entities/wren-alder.md").exists()
    user.press("enter")
    assert b"retired_on" in tree(root)[f"archive/{TODAY}-wren-alder.md"]


def test_other_layouts_do_not_offer_it(user):
    screen = user.press("ctrl+p", "=wiki ind").screen
    assert "Do what?" in screen
    assert "wiki index" not in screen
