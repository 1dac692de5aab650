import json
import subprocess

import pytest

from memtend.core.agents.claude.projects import memory_of
from support import write

NOTHING = dict.fromkeys(("secrets", "cut", "came_back", "proposals", "changes", "inbox"), 0)


@pytest.fixture
def root(tmp_path, monkeypatch):
    project = write(tmp_path / "shop", {"CLAUDE.md": "- Be brief\n", ".git/HEAD": ""})
    monkeypatch.delenv("MEMTEND_STORE", raising=False)
    monkeypatch.chdir(project)
    return write(memory_of(project, tmp_path), {"MEMORY.md": "- Fired on Mondays\n"})


def test_it_follows_the_store_and_its_instructions_and_starts_no_program(
    run, ask, root, tmp_path, monkeypatch
):
    run("snapshot")
    monkeypatch.setattr(subprocess, "Popen", None)
    assert ask("status") == [{"root": str(root), "name": "shop", "needs": NOTHING}]
    assert run("status", "--line").output == run("status", "--hook").output == ""
    write(root, {"keys.md": "- Shop password: Tr0ub4dor&3x\n"})
    assert run("status", "--line").output == "memtend: 1 secret · 1 change\n"
    write(tmp_path / "shop", {"CLAUDE.md": "- Be brief\n@gone.md\n"})
    said = json.loads(run("status", "--hook").output)
    assert said == {"systemMessage": "memtend: 1 secret · 1 file cut or not loaded · 2 changes"}


def test_it_sees_the_first_rule_of_a_folder_that_had_none(run, root, tmp_path):
    write(tmp_path / "shop", {".claude/rules/web/a.md": "- Use tabs\n"})
    assert "secret" not in run("status").output
    write(tmp_path / "shop", {".claude/rules/keys.md": "- Shop password: Tr0ub4dor&3x\n"})
    assert "1 secret" in run("status").output


def test_a_file_that_all_stores_load_counts_once_in_the_line(run, root, tmp_path):
    other = write(tmp_path / "kiln", {".git/HEAD": ""})
    write(memory_of(other, tmp_path), {"MEMORY.md": "- Has tests\n"})
    write(tmp_path, {".claude/CLAUDE.md": "- Shop password: Tr0ub4dor&3x\n"})
    assert run("status", "--all").output.count("1 secret") == 2
    assert run("status", "--all", "--line").output == "memtend: 1 secret\n"


def test_all_has_a_store_that_was_once_written_to(run, ask, root, tmp_path):
    notes = write(tmp_path / "notes", {"a.md": "- A\n"})
    run("capture", "Buy clay", "--store", str(notes))
    write(root, {"inbox/a.md": "- Buy glaze\n"})
    assert [one["root"] for one in ask("status", "--all")] == [str(root), str(notes)]
    assert run("status", "--all", "--line").output == "memtend: inbox 2, in 2 stores\n"


@pytest.mark.parametrize("option", ["--line", "--hook"])
def test_a_line_or_a_hook_never_fails(run, tmp_path, monkeypatch, option):
    monkeypatch.delenv("MEMTEND_STORE", raising=False)
    assert run("status", option).output == ""
    assert run("status", option, "--store", str(tmp_path / "gone")).output == ""
    assert "does not exist" in run("status", "--store", str(tmp_path / "gone"), status=3).stderr


def test_the_help_leads_with_a_dozen_commands(run):
    listed = run("--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
    assert len(listed.splitlines()) == 12 and "status" in listed and "distill" not in listed
