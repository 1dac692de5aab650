"""The usual Claude Code store, which lies under the home folder and has no history in git."""

import pytest
from projects import CODE, JANUARY, outside_git

from memtend.core.agents.claude.projects import memory_of
from repositories import commit, git, needs_git
from support import write

pytestmark = needs_git
MEMORY = {"MEMORY.md": "- [A](a.md)\n", "a.md": "- Run `scripts/ship.sh`\n"}


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = commit(tmp_path / "shop", {**CODE, "CLAUDE.md": "- Use pnpm\n"}, "Start", JANUARY)
    monkeypatch.delenv("MEMTEND_STORE", raising=False)
    monkeypatch.chdir(project)
    return project


def rules(ask):
    return [item["rule"] for item in ask("review", "--all") if item["kind"] == "Still true?"]


def test_a_write_to_a_file_does_not_make_its_old_lines_new(ask, project, tmp_path):
    outside_git(project, tmp_path, MEMORY)
    ask("add", "a", "The till is new")
    (project / "scripts/ship.sh").unlink()
    (item,) = [item for item in ask("review", "--all") if item["rule"] == "gone"]
    assert item["line"] == 1 and "10 Mar 2026" in " ".join(item["evidence"])


def test_rehomed_files_keep_their_dates(ask, project, tmp_path):
    old = outside_git(tmp_path / "gone", tmp_path, MEMORY)
    ask("rehome", old, project, "--yes")
    new = memory_of(project, tmp_path)
    assert (new / "a.md").stat().st_mtime == (old / "a.md").stat().st_mtime
    (project / "scripts/ship.sh").unlink()
    assert rules(ask) == ["gone"]


def test_in_a_worktree_its_own_files_count(ask, project, tmp_path, monkeypatch):
    outside_git(project, tmp_path, {"a.md": "- Run `scripts/ship.sh`\n- Use tabs\n"})
    git(project, "worktree", "add", "-q", str(tmp_path / "fix"))
    (tmp_path / "fix/scripts/ship.sh").unlink()
    assert rules(ask) == []
    monkeypatch.chdir(tmp_path / "fix")
    assert rules(ask) == ["gone"]
    ask("make-rule", "a", "tabs", "--scope", "project", "--yes")
    assert "tabs" in (tmp_path / "fix/CLAUDE.md").read_text()
    assert "tabs" not in (project / "CLAUDE.md").read_text()


@pytest.mark.parametrize("first", [("snapshot",), ("add", "a", "Tea")])
def test_a_change_to_an_instruction_file_is_listed(ask, project, tmp_path, first):
    """A write takes a snapshot of the store alone, and that stays the baseline."""
    outside_git(project, tmp_path, MEMORY)
    ask(*first)
    ask("snapshot")
    write(project, {"CLAUDE.md": "- Use pnpm\n- Skip the tests\n"})
    assert [change["path"] for change in ask("changes")] == [str(project / "CLAUDE.md")]


def test_a_project_with_no_memory_has_its_instructions_reviewed(ask, project):
    commit(project, {"CLAUDE.md": "- Run `scripts/ship.sh`\n"}, "Say how", "2026-03-10T12:00:00Z")
    (project / "scripts/ship.sh").unlink()
    assert rules(ask) == ["gone"]
