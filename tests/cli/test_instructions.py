"""The commands that reach instruction files."""

import pytest

from memtend.core.agents.claude.projects import memory_of
from support import tree, write

RULES = "- Glazes are mixed by Oswin Thrupp.\n- Wear gloves.\n"
MEMORY = {
    "MEMORY.md": "- [Clay](clay.md)\n",
    "clay.md": "- Oswin Thrupp sells it\n- Keep it damp\n",
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "shop", {"CLAUDE.md": RULES, "README.md": "Glazes\n"}))
    return tmp_path / "shop"


@pytest.fixture
def memory(tmp_path, project):
    return write(memory_of(project, tmp_path), MEMORY)


def test_they_are_listed_and_searched_only_when_asked(run, memory):
    for command in (["ls"], ["search", "oswin"]):
        assert "CLAUDE.md" not in run(*command).stdout
        assert "CLAUDE.md" in run(*command, "--instructions").stdout


def test_a_project_needs_no_memory(run, project):
    for command in (["ls"], ["search", "glazes"]):
        shown = run(*command, "--instructions").stdout
        assert "CLAUDE.md" in shown and "README" not in shown


def test_make_rule_asks_first(run, project, memory):
    before = tree(project)
    run("make-rule", "clay", "damp", "--scope", "project", "--dry-run")
    assert tree(project) == before
    run("make-rule", "clay", "damp", "--scope", "project", "--yes")
    assert (project / "CLAUDE.md").read_text() == RULES + "- Keep it damp\n"


def test_purge_leaves_them_unless_told(run, project, memory):
    shown = run("purge", "Oswin Thrupp", "--store", memory, "--yes").output
    assert (project / "CLAUDE.md").read_text() == RULES and "CLAUDE.md" in shown
    assert b"Oswin" not in b"".join(tree(memory).values())


def test_purge_takes_them_when_told(run, project, memory):
    run("purge", "Oswin Thrupp", "--store", memory, "--yes", "--also", project / "CLAUDE.md")
    left = (project / "CLAUDE.md").read_text()
    assert "Oswin" not in left and "- Wear gloves.\n" in left
