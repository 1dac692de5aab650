import shutil

import pytest

from support import PROJECT, tree


@pytest.fixture
def shop(tmp_path, monkeypatch):
    monkeypatch.setenv("MEMTEND_STORE", str(tmp_path / "memory"))
    return shutil.copytree(PROJECT / "cli/samples/tiered", tmp_path / "memory")


def test_the_commands_write_and_are_undone(run, shop):
    before = tree(shop)
    assert "+| [entities/wren-alder.md]" in run("wiki", "index", "--dry-run").stdout
    assert tree(shop) == before
    run("wiki", "index")
    assert "entity-wren-alder.md" in run("wiki", "compile", "--json").stdout
    assert "consent" in run("wiki", "retire", "wren-alder", "--force", status=3).stderr
    run("wiki", "retire", "wren-alder", "--force", "--yes")
    assert not (shop / "entities/wren-alder.md").exists()
    run("wiki", "audit", "Basket: 62")
    run("wiki", "audit", "Basket: 80\n- images are smaller")
    (month,) = shop.glob("audits/2*.md")
    assert month.read_text().count("\n## ") == 2 and month.read_text().endswith("smaller\n")
    run("check")
    for _ in range(5):
        run("undo")
    assert tree(shop) == before


@pytest.mark.parametrize("words", [("compile", "nobody"), ("compile", " "), ("audit", " ")])
def test_bad_input_is_refused(run, shop, words):
    run("wiki", *words, status=3)
    assert not (shop / "wiki").exists()


@pytest.mark.parametrize("words", [("index",), ("compile",), ("retire", "x"), ("audit", "x")])
def test_other_layouts_refuse(run, store, words):
    assert "A clawic store has no wiki." in run("wiki", *words, status=3).stderr
