import pytest

from support import tree, write

ADA, MARIT = "people/ada-quill.md", "people/marit-oake.md"


def agent_works(store):
    write(store, {ADA: (store / ADA).read_text() + "- Eats eels\n", "people/oren.md": "# Oren\n"})
    (store / MARIT).unlink()


def test_review_lists_each_kind_and_changes_nothing(store, run, ask):
    before, found = tree(store), ask("review")
    assert all({"rule", "severity", "path", "line", "message"} <= set(one) for one in found)
    assert {"inbox", "conflict", "duplicate-entry", "stale-fact", "finished"} <= {
        one["rule"] for one in found
    }
    assert "Inbox (10)" in run("review").stdout
    assert tree(store) == before


def test_changes_are_what_others_did_since_the_first_snapshot(store, run, ask):
    assert ask("changes") == []
    assert "nothing to compare with yet" in run("changes").stderr
    assert ask("snapshot")["files"] == len(list(store.rglob("*.md")))
    run("add", "tobias-fenn", "Keeps a spare key")
    agent_works(store)
    assert {one["path"]: one["action"] for one in ask("changes")} == {
        ADA: "edit",
        MARIT: "delete",
        "people/oren.md": "create",
    }
    assert "Eats eels" in run("changes", "--diff").stdout
    assert "Deleted: Marit Oake" in run("review").stdout


@pytest.mark.parametrize(("entry", "path"), [("Marit Oake", MARIT), (ADA, ADA)])
def test_a_deleted_or_overwritten_entry_comes_back_from_a_snapshot(store, run, entry, path):
    before = tree(store)
    run("snapshot")
    agent_works(store)
    run("restore", entry, "--from-snapshot", "--yes")
    assert tree(store)[path] == before[path]


@pytest.mark.parametrize(
    "command",
    [
        ["ls"],
        ["show", ADA],
        ["search", "heron"],
        ["inbox"],
        ["review"],
        ["changes"],
        ["snapshot", "--dry-run"],
        ["add", ADA, "Owns a whippet", "--dry-run"],
        ["purge", "Corvin Blake", "--dry-run"],
    ],
    ids=lambda command: command[0],
)
def test_reading_and_dry_runs_take_no_snapshot(store, run, ask, command):
    run(*command)
    agent_works(store)
    assert ask("changes") == []
    assert "No snapshot" in run("restore", MARIT, "--from-snapshot", status=3).stderr


def test_a_real_write_takes_a_snapshot(store, run, ask):
    run("add", "tobias-fenn", "Keeps a spare key")
    agent_works(store)
    assert len(ask("changes")) == 3


def test_stores_are_listed_and_searched_together(store, ask, tmp_path):
    other = write(
        tmp_path / ".claude/projects/-boats/memory",
        {"MEMORY.md": "- [Birds](birds.md)\n", "birds.md": "# Birds\n\nA heron nests here.\n"},
    )
    layouts = {one["root"]: one["layout"] for one in ask("stores")}
    assert layouts == {str(store): "clawic", str(other): "claude"}
    hits = {(hit["root"], hit["path"]) for hit in ask("search", "heron", "--all")}
    assert {(str(store), ADA), (str(other), "birds.md")} <= hits


def test_sort_replaces_a_fact_in_one_operation(ask, store):
    ask("sort", "delivery day", "--into", "fenwick-reed-paper", "--replaces", "is Tuesday")
    now, past = (store / "orgs/fenwick-reed-paper.md").read_text("utf-8").split("## History")
    assert "is Friday" in now and "is Tuesday" in past and "is Tuesday" not in now
    assert len(ask("log")) == 1
