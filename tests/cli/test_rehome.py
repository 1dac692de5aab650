import json

import pytest

from memtend.core.agents.claude.projects import memory_of
from support import tree, write

OLD = {
    "MEMORY.md": "# Memory\n\n## Shop\n\n- [Tea](tea.md) — no sugar\n- [Kiln](kiln.md) — cone 6\n"
    "\n## Habits\n\nAsk before firing.\n",
    "tea.md": "# Tea\n\n- No sugar. See [the kiln](kiln.md)\n- password: Tr0ub4dor&3\n",
    "kiln.md": "# Kiln\n\n- Cone 6\n",
    "plan.png": b"\x89PNG\0",
}


@pytest.fixture
def project(tmp_path):
    return write(tmp_path / "work/kiln", {".git/HEAD": ""})


@pytest.fixture
def old(tmp_path):
    return write(memory_of(tmp_path / "kiln-shop", tmp_path), OLD)


@pytest.fixture
def new(tmp_path, project):
    return memory_of(project, tmp_path)


def test_a_stranded_store_is_listed_copied_and_the_copy_undone(run, ask, old, project, new):
    assert [(one["project"], one["stranded"]) for one in ask("stores")] == [(None, True)]
    assert "(stranded)" in run("stores").stdout
    before = tree(old)
    done = ask("rehome", old, project, "--yes")
    assert {change["action"] for change in done["changes"]} == {"create"}
    assert tree(new) == tree(old) == before
    listed = {one["root"]: (one["project"], one["stranded"]) for one in ask("stores")}
    assert listed[done["root"]] == (str(project), False)
    run("undo", "--store", new)
    assert (tree(new), tree(old)) == ({}, before)


def test_a_dry_run_and_a_refusal_leave_nothing(ask, old, project, new):
    assert len(ask("rehome", old, project, "--dry-run")["changes"]) == len(OLD)
    assert ask("rehome", old, project, status=3)["error"]["code"] == "not-confirmed"
    assert not new.parent.exists()


def test_two_stores_are_joined_and_nothing_is_overwritten(run, ask, old, project, new):
    index = "# Memory\n\n## Shop\n\n- [Kiln](kiln.md) — electric\n"
    write(new, {"MEMORY.md": index, "kiln.md": "# Kiln\n\n- Electric\n"})
    before = tree(new)
    run("rehome", old, project, "--yes")
    after = tree(new)
    assert (after["kiln.md"], after["kiln-rehomed.md"]) == (before["kiln.md"], tree(old)["kiln.md"])
    assert b"[the kiln](kiln-rehomed.md)" in after["tea.md"]
    assert after["MEMORY.md"].decode() == (
        f"{index}- [Tea](tea.md) — no sugar\n- [Kiln](kiln-rehomed.md) — cone 6\n"
        "\n## Habits\n\nAsk before firing.\n"
    )
    assert ask("rehome", old, project)["changes"] == []
    run("undo", "--store", new)
    assert tree(new) == before


def test_a_table_in_the_index_comes_with_its_header(run, old, project, new):
    header = "| File | About |\n|---|---|\n"
    write(old, {"MEMORY.md": f"{header}| [Tea](tea.md) | tea |\n"})
    write(new, {"MEMORY.md": f"{header}| [Pot](pot.md) | pot |\n", "pot.md": "# Pot\n"})
    run("rehome", old, project, "--yes")
    index = (new / "MEMORY.md").read_text()
    assert index == f"{header}| [Pot](pot.md) | pot |\n\n{header}| [Tea](tea.md) | tea |\n"


def test_a_name_that_was_purged_in_the_new_store_does_not_come_back(run, ask, old, project, new):
    write(old, {"ivo.md": "- Ivo Tarn sells clay\n"})
    write(new, {"MEMORY.md": "- Ivo Tarn rang\n- Open on Sundays\n"})
    run("purge", "Ivo Tarn", "--store", new, "--yes")
    assert ask("rehome", old, project, "--yes", status=3)["error"]["code"] == "purged-subject"


def test_a_link_out_of_the_store_is_left_out(run, tmp_path, old, project, new):
    (old / "out.md").symlink_to(write(tmp_path, {"private.md": "Mine\n"}) / "private.md")
    assert "Left out: out.md" in run("rehome", old, project, "--yes").stderr
    assert tree(new).keys() == OLD.keys()


def test_gemini_must_know_the_new_place(run, tmp_path, project):
    old = write(tmp_path / ".gemini/tmp/old/memory", OLD)
    assert "Start it there once" in run("rehome", old, project, "--yes", status=3).stderr
    write(tmp_path, {".gemini/projects.json": json.dumps({"projects": {str(project): "kiln"}})})
    run("rehome", old, project, "--yes")
    assert tree(tmp_path / ".gemini/tmp/kiln/memory") == tree(old)


def test_what_cannot_be_rehomed_is_refused_with_the_cause(run, tmp_path, old, project, new):
    notes = write(tmp_path / "notes", {"a.md": "A\n"})
    for store, folder, cause in (
        (old, tmp_path / "nowhere", "is not a folder"),
        (write(new, OLD), project, "already is the store"),
        (notes, project, "does not depend on a project's path"),
    ):
        assert cause in run("rehome", store, folder, "--yes", status=3).stderr
