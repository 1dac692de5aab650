import pytest

from memtend.core.agents.claude.projects import memory_of
from memtend.core.discovery import project_without_memory
from memtend.core.storage.app_dirs import AppDirs
from support import tree, write

RULES = "- Open the vent first.\n- Glazes are mixed on Mondays.\n"
MEMORY = {"MEMORY.md": "- [Clay](clay.md)\n", "clay.md": "# Clay\n\n- Keep it damp\n- Wedge it\n"}


@pytest.fixture
def project(tmp_path):
    return write(tmp_path / "shop", {"CLAUDE.md": RULES, "README.md": "Glazes for sale\n"})


@pytest.fixture
def user(browse, open_store, tmp_path, project):
    return browse(open_store(write(memory_of(project, tmp_path), MEMORY), "claude"))


def test_the_joined_text_has_rules_and_then_memory(user):
    screen = user.press("W").screen
    assert screen.index("Open the vent first.") < screen.index("- [Clay](clay.md)")


def test_a_fact_is_made_a_rule(user, project):
    user.go_to("damp").press("M", "enter", "enter")
    assert (project / "CLAUDE.md").read_text() == RULES + "- Keep it damp\n"


def test_a_project_without_memory_is_searched_changed_and_undone(browse, open_store, project):
    before, found = tree(project), project_without_memory(project, AppDirs.from_environment())
    user = browse(open_store(found.root, found.layout))
    assert "Open the vent first." in user.screen and "README" not in user.screen
    user.go_to("glazes").press("x")
    assert tree(project) == before | {"CLAUDE.md": b"- Open the vent first.\n"}
    user.press("u")
    assert tree(project) == before
