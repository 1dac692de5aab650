import re

from memtend.core.agents.claude.projects import memory_of
from memtend.tui.app import MemtendApp
from support import tree, write

FILES = {"MEMORY.md": "- [Tea](tea.md) — no sugar\n", "tea.md": "# Tea\n\n- No sugar\n"}


def test_the_header_and_the_home_screen_name_the_project_and_the_agent(
    tmp_path, open_store, browse
):
    project = write(tmp_path / "kiln-shop", {})
    broker = open_store(write(memory_of(project, tmp_path), FILES))
    assert MemtendApp(broker).browser.status._label == "kiln-shop"
    user = browse(broker)
    assert "· Claude Code · 1 entry" in user.screen
    assert re.search(r"kiln-shop +Claude Code", user.press("o").screen)


def test_the_home_screen_rehomes_a_stranded_store(tmp_path, browse):
    old = write(memory_of(tmp_path / "kiln-shop", tmp_path), FILES)
    new = memory_of(write(tmp_path / "work/kiln", {}), tmp_path)
    user = browse({"a.md": "- A\n"}).press("o")
    assert "kiln-shop (stranded)" in user.screen
    assert "is not a folder" in user.press("g", "enter").press("r").press("=~/no", "enter").screen
    assert "No sugar" in user.press("ctrl+u", "=~/work/kiln", "enter").screen
    user.press("escape")
    assert not new.parent.exists()
    user.press("enter").press("enter")
    assert tree(new) == tree(old)
    assert user.app.return_value.root == new


def test_the_home_screen_lists_the_projects_other_stores_from_any_folder(
    tmp_path, open_store, browse
):
    agents = tmp_path / "work/kiln-shop/.claude/agent-memory"
    write(agents / "scout", FILES)
    user = browse(open_store(write(agents / "tester", FILES))).press("o")
    assert "kiln-shop · scout" in user.screen
