"""The home screen, the review of all stores, and the person's own rules."""

import re
import shutil
from contextlib import contextmanager

import pytest
from projects import entry

from driver import running
from memtend.core import Broker
from memtend.core.agents.claude.projects import memory_of
from memtend.core.discovery import all_stores, stores_here
from memtend.core.storage.app_dirs import AppDirs
from memtend.tui.app import MemtendApp
from memtend.tui.home.app import HomeApp
from support import SAMPLE, tree, write

RULE = "Never add co-author lines to commit messages."


@contextmanager
def at_home(tmp_path):
    dirs = AppDirs.from_environment()
    app = HomeApp(dirs, all_stores(tmp_path, dirs))
    with running(app) as user:
        user.going = []
        app.exit = user.going.append
        yield user
        del app.exit


def project(tmp_path, name, files):
    return write(memory_of(write(tmp_path / name, {".claude/x": ""}), tmp_path), files)


@pytest.fixture
def stores(tmp_path):
    """Two projects, after the look at them that takes their first snapshots."""
    roots = [project(tmp_path, name, {"MEMORY.md": "- Has tests\n"}) for name in ("ash", "elm")]
    with at_home(tmp_path) as user:
        user.press("w")
        while "finish" not in user.screen:
            user.press("y")
        assert user.press("enter").screen.count("nothing needs you") == 2
    return roots


def test_one_review_takes_all_stores_by_harm_and_ends(tmp_path, stores):
    ash, elm = stores
    write(ash, {"MEMORY.md": "- Has tests\n- Uses pnpm\n"})
    write(elm, {"MEMORY.md": "- Has tests\n- Shop password: Tr0ub4dor&3x\n"})
    with at_home(tmp_path) as user:
        assert re.search(r"elm +Claude Code +2  1 secret · 1 change", user.screen)
        assert "2 of 2 stores need you" in user.screen and "Tr0ub4dor" not in user.screen
        assert "All stores · elm" in user.press("w").screen and "1 of 3" in user.screen
        assert "All stores · ash" in user.press("y").screen
        user.press("x")
        assert b"pnpm" not in tree(ash)["MEMORY.md"]
        assert "All done" in user.press("u", "y", "y").screen and b"pnpm" in tree(ash)["MEMORY.md"]
        assert user.press("enter").screen.count("nothing needs you") == 2


def test_a_change_to_a_file_that_all_stores_load_is_asked_once(tmp_path, stores):
    write(tmp_path, {".claude/CLAUDE.md": "- Be brief\n"})
    with at_home(tmp_path) as user:
        assert "1 of 1" in user.press("w").screen
        assert user.press("y", "enter").screen.count("nothing needs you") == 2


def test_a_decision_that_raises_a_question_does_not_end_the_review(browse):
    user = browse({"a.md": "# A\n\n- The kiln limit is 9\n", "inbox/i.md": "- See [it](gone.md)\n"})
    user.press("w")
    while "Where does this belong" not in user.screen:
        user.press("y")
    user.press("f", "enter", "e", "ctrl+u", "=The kiln limit is 6", "enter", "f", "enter", "y")
    assert "Conflicts" in user.screen and "All done" not in user.screen


def test_erasing_one_secret_of_a_line_leaves_the_question_about_the_other(browse):
    line = "- CI password: Qw83nMz7Lp2x and postgres://ci:Hh71bVr9Ks4d@db.example.test/app\n"
    user = browse({"a.md": f"# CI\n\n{line}"}).press("w")
    for _ in range(2):
        assert "Secrets" in user.screen
        user.press("p", "enter", "=purge", "enter")
    assert not re.search(b"Qw83|Hh71", tree(user.app.broker.root)["a.md"])


def test_a_repeated_preference_becomes_the_persons_own_rule_in_one_step(tmp_path, stores):
    ash, elm = stores
    own = write(tmp_path / ".claude", {"CLAUDE.md": "## Style\n\n- Be brief\n"}) / "CLAUDE.md"
    note = entry("No co-authors", RULE, type="feedback") + "\n**Why:** They sign their own work.\n"
    write(ash, {"MEMORY.md": "- Has tests\n- [Commits](commits.md)\n", "commits.md": note})
    write(elm, {"MEMORY.md": "- Has tests\n- Do not add co-author lines to any commit message\n"})
    before = tree(ash), tree(elm), own.read_bytes()
    with at_home(tmp_path) as user:
        assert "1 preference repeated" in user.screen
        user.press("G", "enter", "enter", "ctrl+u", "=No co-authors", "tab", "ctrl+u", "=Git")
        assert "remove 2 copies" in user.press("enter").screen
        user.press("enter")
        assert own.read_text() == "## Style\n\n- Be brief\n\n## Git\n- No co-authors\n"
        assert tree(ash) == tree(elm) == {"MEMORY.md": b"- Has tests\n"}
        user.press("u")
        assert (tree(ash), tree(elm), own.read_bytes()) == before
        assert "in several projects" not in user.press("y", "enter").screen


@pytest.mark.parametrize(
    "other",
    ["Always add co-author lines to commit messages.", "Never add a dependency without asking."],
)
def test_another_preference_is_no_repeat(tmp_path, other):
    for name, said in (("ash", RULE), ("elm", other)):
        project(tmp_path, name, {"MEMORY.md": f"- {said}\n"})
    with at_home(tmp_path) as user:
        assert "in several projects" not in user.screen


def test_all_stores_are_searched_as_one_is(tmp_path, stores):
    write(stores[1], {"tea.md": "# Tea\n\n- Drinks **lapsang** at four\n- No sugar\n"})
    with at_home(tmp_path) as user:
        screen = user.press("/", "=lapsa").screen
        assert re.search("Tea +elm", screen) and "No sugar" in screen and "**" not in screen
        (going,) = user.press("enter").going
    with Broker.open(going.root) as broker, running(MemtendApp(broker, at=going.at)) as user:
        assert "Search: lapsa" in user.screen and going.root == stores[1]
        user.press("x")
        assert tree(stores[1])["tea.md"] == b"# Tea\n\n- No sugar\n"


def test_the_agent_is_asked_about_the_chosen_store(tmp_path, stores, agent):
    write(stores[1], {"tea.md": "- Drinks lapsang\n"})
    with at_home(tmp_path) as user:
        assert "audited today" in user.press("j", "!", "enter").press("enter").screen
    assert "lapsang" in agent.briefs[0]


def test_a_folder_that_was_opened_is_listed_until_it_is_taken_off(tmp_path, browse):
    root = browse({"a.md": "- A\n", "CLAUDE.md": "- Be brief\n"}).app.broker.root
    with at_home(tmp_path) as user:
        assert "Markdown" in user.screen and "No store was found" in user.press("x").screen
    assert all_stores(tmp_path, AppDirs.from_environment()) == [] and tree(root)


def test_a_link_in_a_stores_place_does_not_lead_to_any_folder(tmp_path):
    clone = write(tmp_path / "clone", {".git/HEAD": "", ".claude/x": ""})
    (clone / ".claude/memory").symlink_to(write(tmp_path / "diary", {"a.md": "- Private\n"}))
    assert stores_here(clone, AppDirs.from_environment()) == []


@pytest.mark.parametrize(("old", "keys"), [(False, ["n", "down", "enter"]), (True, ["enter", "m"])])
def test_it_starts_a_store_or_moves_an_old_one(tmp_path, old, keys):
    if old:
        shutil.copytree(SAMPLE, tmp_path / "clawic/memory")
    with at_home(tmp_path) as user:
        (going,) = user.press(*keys).going
    assert going.root == tmp_path / "Clawic/data/memory" and (going.root / "INDEX.md").exists()
    assert (going.root / "people").exists() == old


def test_keys_that_are_typed_ahead_of_a_fresh_look_do_not_stop_it(tmp_path, stores):
    write(stores[0], {"MEMORY.md": "- Has tests\n- Uses pnpm\n"})
    with at_home(tmp_path) as user:
        user.press("w").press("escape", "n")
        assert "Uses pnpm" in user.press("escape", "w").screen
