import os
import sys

import pytest

from support import SAMPLE, tree, write


def test_ls_lists_every_markdown_file(ask, store):
    assert {row["path"] for row in ask("ls")} == {p for p in tree(store) if p.endswith(".md")}


def test_show(run, ask, tmp_path):
    gull = "# Gull\n\n- 2026-01-02 · observed · Nests near [[tern]]\n- Eats [[chips]]\n"
    root = write(tmp_path / "notes", {"gull.md": gull, "tern.md": "Avoids the [[gull]].\n"})
    shown = ask("show", "Gull", "--store", root)
    assert (shown["path"], shown["description"], shown["type"]) == ("gull.md", None, None)
    assert [tuple(fact.values()) for fact in shown["facts"]] == [
        (3, "2026-01-02", "observed", "Nests near [[tern]]", "current"),
        (4, None, None, "Eats [[chips]]", "current"),
    ]
    assert shown["links"] == [
        {"target": "tern", "path": "tern.md"},
        {"target": "chips", "path": None},
    ]
    assert shown["backlinks"] == ["tern.md"]
    assert "chips (not found)" in run("show", "gull", "--store", root).stdout


def test_search(ask, store):
    (hit,) = ask("search", "herons")
    assert (hit["path"], hit["title"], hit["line"]) == ("people/ada-quill.md", "Ada Quill", 12)
    assert ask("search", "herons", "--literal", status=1) == []
    counts = [len(ask("search", "stated", "--literal", *n)) for n in ([], ["--limit=3"])]
    assert counts == [20, 3]
    assert len(ask("search", "stated", "--literal", "--limit=0")) > 20
    assert tree(store) == tree(SAMPLE)


def test_what_follows_two_dashes_is_text(run, store):
    write(store, {"knowledge/git.md": "Never push with --force or --json\n"})
    for text in ("--force", "--json"):
        assert run("search", "--", text).stdout.startswith("knowledge/git.md:1")
    assert run("show", "--", "--json", status=3).stdout == ""


def test_indexing_shows_progress_on_a_terminal(spawn, tmp_path):
    write(tmp_path / "many", {f"{n}.md": f"Buoy {n}\n" for n in range(120)})
    screen, terminal = os.openpty()
    process = spawn("search", "buoy", "--store", "many", stderr=terminal)
    assert len(process.communicate()[0].splitlines()) == 20
    assert b"Indexing" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)


def test_inbox_suggests_entries(ask, store):
    found = ask("inbox")
    assert len(found) == 10
    assert found[1]["suggestions"][0] == "orgs/limpet-press.md"
    assert max(len(item["suggestions"]) for item in found) == 3
    assert not [p for item in found for p in item["suggestions"] if "inbox" in p or "INDEX" in p]


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such file names.")
def test_stored_text_cannot_drive_the_terminal(run, ask, store):
    name = os.fsdecode(b"people/odd\x1b[2J\n\xff.md")
    write(store, {name: "# Odd \x1b]0;x\x07\n\n- Squid \x1b[2J one\n- Squid \x9b two\n"})
    assert name in [row["path"] for row in ask("ls")]
    outputs = [
        run("ls"),
        run("show", name),
        run("search", "squid"),
        run("doubt", name, "squid", status=3),
        run("rm", name, "--dry-run"),
    ]
    for result in outputs:
        assert "␛" in result.output
        assert not set(result.output) & set("\x1b\x07\x9b")
