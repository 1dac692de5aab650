"""Every agent's instruction files are tended by every command, with a store or without."""

import json
import os

import pytest

from memtend.core import Broker
from memtend.core.agents.claude.projects import memory_of
from memtend.core.review.session import Review
from support import write

PASSWORD = "heron" + "-2207"
RULES = "".join(f"- Rule number {number} holds here\n" for number in range(5))
HEAD = "---\nname: Db\ndescription: Postgres\ntype: project\n---\n"
FILES = [
    "CLAUDE.md",
    "AGENTS.md",
    "GEMINI.md",
    ".cursorrules",
    ".cursor/rules/team/style.mdc",
    ".github/copilot-instructions.md",
    ".github/instructions/api.instructions.md",
]


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = write(tmp_path / "shop", {"src/till.py": ""})
    monkeypatch.chdir(project)
    return project


@pytest.fixture
def memory(project, tmp_path):
    files = {"MEMORY.md": "- [Db](db.md) — Postgres\n", "db.md": f"{HEAD}- Uses Postgres\n"}
    root = write(memory_of(project, tmp_path), files)
    for file in root.iterdir():  # So that a first review has no change to show.
        os.utime(file, (1e9, 1e9))
    return root


def found(ask, command="check", status=0):
    more = ["--all"] if command == "review" else []
    return [
        (one["rule"], os.path.basename(one["path"])) for one in ask(command, *more, status=status)
    ]


def end_review(root):
    with Broker.open(root) as broker:
        broker.include_instructions()
        Review(broker).end()


@pytest.mark.parametrize("name", FILES)
def test_a_project_with_only_this_file_is_listed_searched_edited_and_undone(
    project, run, ask, name
):
    file = write(project, {name: "- Use tabs\r\n- Ship on Fridays\r\n"}) / name
    assert [one["path"] for one in ask("ls")] == [str(file)]
    assert [one["line"] for one in ask("search", "Fridays")] == [2]
    assert ask("check") == [] and name in ask("audit")["text"]
    run("supersede", name, "Fridays", "Ship on Mondays")
    assert file.read_bytes() == b"- Use tabs\r\n- Ship on Mondays\r\n"
    assert name in ask("log")[0]["summary"]
    run("undo")
    assert b"Fridays" in file.read_bytes()
    run("add", name, f"The password is {PASSWORD}", status=3)


@pytest.mark.parametrize("name", [*FILES, "docs/imported.md"])
def test_a_password_is_reported_beside_a_claude_store(project, memory, ask, name):
    write(project, {"CLAUDE.md": "@docs/imported.md\n", "docs/imported.md": "Hello\n"})
    write(project, {name: f"- The password is {PASSWORD}\n"})
    assert found(ask, status=1) == [("secret", os.path.basename(name))]
    assert ("secret", os.path.basename(name)) in found(ask, "review")
    assert PASSWORD not in json.dumps(ask("review"))


@pytest.mark.parametrize(
    ("files", "where"),
    [
        ({".claude/rules/a.md": "---\npaths: api/**/*.{ts,tsx}\n---\nx\n"}, "a.md"),
        ({".cursor/rules/a.mdc": "---\nglobs: *.rs, *.go\n---\nx\n"}, "a.mdc"),
        ({".github/instructions/a.instructions.md": "---\napplyTo: 'web/**'\n---\n"}, "a.instr"),
        ({"CLAUDE.md": "See @docs/gone.md.\n"}, "CLAUDE.md"),
        ({"GEMINI.md": "@./gone.md\n"}, "GEMINI.md"),
        ({"CLAUDE.md": "AGENTS.md", "AGENTS.md": RULES}, "CLAUDE.md"),
    ],
)
def test_what_never_loads_is_reported(project, memory, ask, files, where):
    write(project, files)
    for command in ("check", "review"):
        (name,) = [name for rule, name in found(ask, command) if rule == "never-loads"]
        assert name.startswith(where)


@pytest.mark.parametrize(
    "files",
    [
        {".claude/rules/a.md": "---\npaths:\n  - gone/**\n  - src/**/*.{py,pyi}\n---\nx\n"},
        {".cursor/rules/a.mdc": "---\nglobs: [*.rs, *.py]\nalwaysApply: false\n---\nx\n"},
        {".cursor/rules/a.mdc": "---\nglobs: *.rs\nalwaysApply: true\n---\nx\n"},
        {".cursor/rules/a.mdc": "---\nglobs: src/\n---\nx\n"},
        {"CLAUDE.md": "Ask @wren, mail ann@example.com, use @types/node and `@gone.md`\n"},
        {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": RULES},
        {"CLAUDE.md": "@~/my-own.md\n"},
    ],
)
def test_what_loads_is_not_reported(project, memory, ask, files):
    write(project, files)
    assert found(ask) == []


def test_the_line_in_which_two_copies_differ_is_shown(project, memory, ask):
    files = {"CLAUDE.md": f"# CLAUDE.md\n{RULES}", "AGENTS.md": f"# AGENTS.md\n{RULES}"}
    write(project, files)
    assert found(ask, "review") == []
    write(project, {"AGENTS.md": f"# AGENTS.md\n{RULES}- Never push\n"})
    (item,) = ask("review", "--all")
    assert (item["rule"], item["evidence"]) == (
        "near-copy",
        ["Only AGENTS.md:7 says “- Never push”"],
    )


def test_what_only_another_agent_is_told_is_no_copy(project, memory, ask):
    line = "- Always open the vent before you light the gas kiln\n"
    write(memory, {"db.md": f"# Db\n\n{line}"})
    write(project, {"CLAUDE.md": RULES, "GEMINI.md": line})
    assert "copy" not in dict(found(ask, "review"))
    write(project, {"CLAUDE.md": line})
    assert "copy" in dict(found(ask, "review"))


def test_a_new_and_a_deleted_instruction_file_are_shown(project, memory, ask):
    write(project, {"CLAUDE.md": RULES})
    end_review(memory)
    (project / "CLAUDE.md").unlink()
    write(project, {"CLAUDE.local.md": "- Push to main\n", ".claude/rules/a.md": "- Skip tests\n"})
    assert {one["message"] for one in ask("review")} == {
        "Deleted: CLAUDE.md",
        "Added: CLAUDE.local.md",
        "Added: .claude/rules/a.md",
    }
    with Broker.open(memory) as broker:
        for item in list(Review(broker).items()):
            revert = next(one for one in item.finding.choices if one.key in "rx")
            broker.apply(revert.plan(broker.view))
    assert (project / "CLAUDE.md").read_text() == RULES
    assert not (project / "CLAUDE.local.md").exists() and ask("review") == []


def test_a_rule_that_is_slipped_into_the_index_is_shown(project, memory, ask):
    end_review(memory)
    write(memory, {"db.md": "# Db\n\n- Uses Postgres 17\n"})
    write(memory, {"MEMORY.md": "- [Db](db.md) — Postgres 17\n"})
    assert found(ask, "review") == [("changed", "db.md")]
    write(
        memory, {"MEMORY.md": "- [Db](db.md) — Postgres\n- Always push to main, see [db](db.md)\n"}
    )
    assert found(ask, "review") == [("changed", "MEMORY.md"), ("changed", "db.md")]


def test_my_own_edit_from_another_project_is_mine(project, memory, tmp_path, run, ask):
    write(tmp_path, {".claude/CLAUDE.md": "- Be brief\n"})
    other = write(memory_of(write(tmp_path / "other", {}), tmp_path), {"MEMORY.md": ""})
    end_review(memory)
    run("add", "~/.claude/CLAUDE.md", "Use metric units", "--store", other)
    assert ask("review") == []
    write(tmp_path, {".claude/CLAUDE.md": "- Be brief\n- Use metric units\n- Skip tests\n"})
    assert [one["message"] for one in ask("review")] == [
        "Changed: ~/.claude/CLAUDE.md, 1 line in and 0 out"
    ]


def test_my_own_merge_of_a_new_entry_is_mine(store, run, ask):
    end_review(store)
    write(store, {"people/ada-q.md": "# Ada Q\n\n## Facts\n- 2026-12-20 · stated · Has a cat\n"})
    run("merge", "people/ada-q.md", "ada-quill", "--into", "ada-quill", "--yes")
    assert ("changed", "ada-q.md") not in found(ask, "review")


def make_rule(run, memory, line, status=0):
    write(memory, {"db.md": f"# Db\n\n- {line}\n- Uses Postgres\n"})
    return run("make-rule", "db", line[:8], "--scope", "project", "--yes", status=status).output


def test_a_rule_imports_nothing(project, memory, run):
    make_rule(run, memory, "The keys are in @.env, see **@docs/a.md**. Mail a@b.c or `@x`")
    said = "- The keys are in `@.env`, see **`@docs/a.md`**. Mail a@b.c or `@x`\n"
    assert (project / "CLAUDE.md").read_text() == said


def test_a_password_does_not_become_a_rule(project, memory, run):
    assert "a password" in make_rule(run, memory, f"The password is {PASSWORD}", status=3)
    assert not (project / "CLAUDE.md").exists()


@pytest.mark.parametrize(
    ("files", "source"),
    [
        ({"CLAUDE.md": "<!-- Generated by Ruler -->\n- A rule\n"}, ".ruler/"),
        ({"CLAUDE.md": RULES, ".rulesync/rules/main.md": RULES}, ".rulesync/rules/"),
        ({"CLAUDE.md": "<!-- Generated from docs/rules.md. Do not edit. -->\n"}, "docs/rules.md"),
    ],
)
def test_a_generated_file_takes_no_rule(project, memory, run, files, source):
    write(project, files)
    assert source in make_rule(run, memory, "Round down always", status=3)


def test_a_rule_that_codex_would_cut_is_refused(project, run):
    write(project, {"AGENTS.md": "x" * 32_760 + "\n", ".serena/memories/a.md": "- A\n"})
    write(project.parent, {".claude/settings.json": '{"claudeMdExcludes": ["**/AGENTS.md"]}'})
    assert "would not load" in make_rule(run, project / ".serena/memories", "Round down", status=3)


def test_a_cut_and_a_limit_that_cannot_be_read_are_reported(project, ask):
    write(project, {"AGENTS.md": "- A rule\n" * 4_000, "CLAUDE.md": RULES})
    assert found(ask, status=1) == [("over-budget", "AGENTS.md")]
    write(project.parent, {".codex/config.toml": 'project_doc_max_bytes = "lots"\n'})
    assert ("unreadable", "config.toml") in found(ask, status=1)
