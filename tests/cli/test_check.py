import shutil
from urllib.parse import quote

import pytest
from click.testing import CliRunner

from memtend.cli.main import main
from support import sample_of, tree, write

STRAYS = {f"places/cove-{letter}.md": f"# Cove {letter}\n" for letter in "abcdef"}


def test_check_fails_on_errors_alone(run, ask, store):
    assert ask("check") == []
    write(store, {"people/ada-quill.md": "---\ndescription: Berth #12 is hers\n---\n"})
    assert [finding["severity"] for finding in ask("check")] == ["warning"]
    write(store, {"config.yaml": "delete_policy: whenever\n"})
    assert ask("check", status=1)[0]["path"] == "config.yaml"
    assert "delete_policy" in run("ls").stderr


def test_repeats_are_grouped_and_notes_stand_apart(run, ask, store):
    write(store, {**STRAYS, "README.md": "About this folder\n"})
    errors, notes = run("check", status=1).stdout.split("Notes\n")
    assert errors.count("It has no row") == 3
    assert "and 3 more in 3 files" in errors
    assert "README.md" in notes
    assert "README.md" not in errors
    assert run("check", "--all", status=1).stdout.count("It has no row") == 6
    assert [one["rule"] for one in ask("check", status=1)].count("not-indexed") == 6


def test_fix_asks_first_and_is_one_undoable_change(run, ask, store):
    before = tree(write(store, STRAYS))
    run("check", "--fix", status=3)
    assert "+| Cove a |" in run("check", "--fix", "--dry-run").stdout
    assert tree(store) == before
    fixed = ask("check", "--fix", "--yes")
    assert {change["path"] for change in fixed["changes"]} == {"INDEX.md", "places/INDEX.md"}
    assert fixed["findings"] == []
    assert ask("check", "--fix")["changes"] == []
    assert len(ask("log")) == 1
    run("undo")
    assert tree(store) == before


def test_fix_fails_if_errors_are_left(ask, store):
    write(store, {"places/cove.md": "# Cove\n", "config.yaml": "delete_policy: whenever\n"})
    fixed = ask("check", "--fix", "--yes", status=1)
    assert fixed["changes"]
    assert [finding["rule"] for finding in fixed["findings"]] == ["config"]


@pytest.mark.parametrize("name", ["zq\nzr", "zq\u2028zr", "zq\rzr"])
@pytest.mark.parametrize(("layout", "folder"), [("claude", ""), ("graph", ""), ("clawic", "orgs/")])
def test_a_fix_writes_no_dead_row_for_a_name_with_a_line_break(tmp_path, layout, folder, name):
    root = shutil.copytree(sample_of(layout), tmp_path / "s")
    write(root, {f"{folder}{name}.md": "- Rows\n"})
    said = CliRunner().invoke(main, ["check", "--fix", "--yes", "--store", str(root)]).output
    rows = [line for data in tree(root).values() for line in data.splitlines() if b"zq" in line]
    if layout == "claude":  # A markdown link can hold any name.
        assert rows == [f"- [zq zr]({quote(name)}.md)".encode()]
    else:
        assert rows == [] and "Rename the file" in said
