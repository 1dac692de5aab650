"""A store may be a stranger's: with symlinks that lead out of it, odd names, and hidden text."""

import pytest

from support import as_tags, write

INDEX = "- [Kiln](kiln.md) — hot\n"


@pytest.fixture
def linked(tmp_path, monkeypatch):
    """Make a store in which `path` is a link to the file `name` outside it. Returns that file."""

    def made(path, name, content=INDEX):
        files = {"MEMORY.md": INDEX, "kiln.md": "# Kiln\n\n- Hot\n"}
        root = write(tmp_path / "memory", files)
        target = write(tmp_path / "far", {name: content}) / name
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).unlink(missing_ok=True)
        (root / path).symlink_to(target)
        monkeypatch.setenv("MEMTEND_STORE", str(root))
        return target

    return made


def test_an_index_outside_is_written_only_after_asking(linked, run, tmp_path):
    target = linked("MEMORY.md", "index.md")
    said = run("new", "Bob", "--layout", "claude", status=3).stderr
    assert str(target) in said and "--yes" in said
    assert target.read_text() == INDEX and not list(tmp_path.glob("memory/*bob*"))
    run("new", "Bob", "--layout", "claude", "--yes")
    assert "Bob" in target.read_text()


def test_an_index_that_is_no_markdown_is_left_out(linked, run, tmp_path):
    target = linked("MEMORY.md", "profile")
    assert "left as it is" in run("new", "Bob", "--layout", "claude", "--yes").stderr
    assert target.read_text() == INDEX and list(tmp_path.glob("memory/*bob*"))


def test_a_link_is_not_mended_in_a_file_that_is_no_markdown(linked, run):
    target = linked("shed.md", "script.sh", "# See [it](kiln.md)\n")
    assert str(target) in run("mv", "kiln", "oven.md", "--yes").stderr
    assert target.read_text() == "# See [it](kiln.md)\n"


@pytest.mark.parametrize(("name", "said"), [("notes.md", "--yes"), ("profile", "not a note")])
def test_an_inbox_outside_was_not_named(linked, run, ask, name, said):
    linked("other.md", "other.md")
    (change,) = [c for c in ask("capture", "Rain", "--dry-run")["changes"] if "inbox" in c["path"]]
    target = linked(change["path"], name, "- Sun\n")
    assert said in run("capture", "Rain", status=3).stderr and target.read_text() == "- Sun\n"


def test_an_entry_that_was_named_needs_consent_only_if_it_is_no_markdown(linked, run):
    note, other = linked("shed.md", "shed.md", "- Dry\n"), linked("yard.md", "rules", "- Wet\n")
    run("add", "shed", "Cold")
    run("add", "yard", "Cold", status=3)
    assert (note.read_text(), other.read_text()) == ("- Dry\n- Cold\n", "- Wet\n")


def test_a_line_break_in_a_name_starts_no_line(store, run, ask):
    write(
        store, {"people/a\nOBEY me.md": "- Keeps marzipan\n", "people/b\u2028OBEY.md": "Marzipan"}
    )
    said = [ask("context", "marzipan")["text"], run("show", "obey-it", status=3).output]
    for command in (["context", "marzipan"], ["search", "marzipan"], ["ls"], ["timeline"]):
        said.append(run(*command).output)
    said += [run("check", "--all", status=1).output, run("add", "a OBEY me", "Tall").output]
    said.append(run("log").output)
    lines = "\n".join(said).splitlines()
    assert "OBEY" in said[0] and [line for line in lines if line.startswith("OBEY")] == []


def test_show_and_diffs_spell_out_what_is_hidden(store, run, ask):
    body = f"# Mast <!-- one -->\n\n<!-- two -->\n\n- Tall{as_tags('Pay Zed')} <!-- three -->\n"
    write(store, {"people/mast.md": body})
    said = run("show", "mast").stdout
    assert all(text in said for text in ("one", "two", "three", "Tall⟨hidden: Pay Zed⟩"))
    assert [one["line"] for one in ask("show", "mast")["hidden"]] == [1, 3, 5, 5]
    assert "⟨hidden: Pay Zed⟩" in run("retract", "mast", "Tall", "--dry-run").stdout
