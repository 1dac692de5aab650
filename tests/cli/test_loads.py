import pytest

from support import write


@pytest.fixture
def shop(tmp_path):
    files = {"CLAUDE.md": "Be brief.\n@../diary.md\n", "AGENTS.md": "Ours.\n", ".git/HEAD": ""}
    write(tmp_path, {"diary.md": "Dear diary\n", ".openclaw/workspace/SOUL.md": "Kind.\n"})
    return write(tmp_path / "shop", files)


def test_it_needs_no_store_and_lists_each_agent_that_has_files(shop, ask, monkeypatch):
    monkeypatch.chdir(shop)
    files = ask("loads")
    assert [file["agent"] for file in files] == ["claude"] * 3 + ["codex"]
    assert files[0] == {
        "agent": "claude",
        "path": str(shop / "CLAUDE.md"),
        "when": "always",
        "reason": "",
        "lines": 2,
        "characters": 23,
        "tokens": 6,
        "cut": [],
    }
    assert [file["lines"] for file in ask("loads", "--agent", "openclaw")] == [1]


def test_the_table_says_what_is_cut_and_why(shop, run, ask):
    write(shop, {"AGENTS.md": ("x" * 99 + "\n") * 400})
    shown = run("loads", shop).stdout
    assert "Shadowed by CLAUDE.md." in shown and "Cut: lines 328 to 400." in shown
    assert ask("loads", shop, "--agent", "codex")[0]["cut"] == [[328, 400]]


def test_the_text_leaves_out_what_is_outside_unless_asked(shop, run):
    asked = ("loads", shop, "--agent", "claude", "--text")
    assert run(*asked).stdout == f"--- {shop / 'CLAUDE.md'} ---\nBe brief.\n@../diary.md\n"
    assert run(*asked, "--follow-outside").stdout.endswith("diary.md ---\nDear diary\n")


def test_the_text_is_safe_to_print(shop, run):
    token = "ghp_" + "a1B2c3" * 6
    write(shop, {"CLAUDE.md": f"\x1b[2J Use {token}\n"})
    shown = run("loads", shop, "--text").stdout
    assert "Use" in shown and "\x1b" not in shown and token not in shown


def test_a_missing_or_empty_folder_is_said_to_be(tmp_path, run):
    assert "not a folder" in run("loads", tmp_path / "gone", status=3).stderr
    assert "No agent loads a file here." in run("loads", tmp_path).stderr
