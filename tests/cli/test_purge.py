import pytest

from support import SAMPLE, tree, write


def test_a_dry_run_leaves_no_record(run, store, home):
    assert "Would go:" in run("purge", "Corvin Blake", "--alias", "Zoltan", "--dry-run").stdout
    assert tree(store) == tree(SAMPLE)
    assert not (home / "state").exists()
    assert b"zoltan" not in b"".join(tree(home).values()).lower()


@pytest.mark.parametrize(("typed", "status"), [("purge\n", 0), ("y\n", 3)])
def test_only_the_typed_word_purges(spawn, store, typed, status):
    process = spawn("purge", "Corvin Blake", typed=typed)
    question = process.communicate()[1].splitlines()[-1]
    assert "cannot be undone" in question and "Deleted outright: 1 whole file" in question
    assert (process.returncode, tree(store) == tree(SAMPLE)) == (status, bool(status))


def test_a_purged_subject_stays_out_until_it_is_lifted(run, ask, store):
    run("snapshot")
    run("purge", "Corvin Blake", "--yes")
    assert "No snapshot" in run("restore", "corvin-blake", "--from-snapshot", status=3).stderr
    error = ask("capture", "Corvin Blake rang", "--override", status=3)["error"]
    assert error["code"] == "purged-subject"
    run("lift", "Corvin Blake")
    run("capture", "Corvin Blake rang")


def test_a_secret_needs_the_override_and_is_then_found_by_check(run, store):
    args = "add", "ada-quill", "the wifi password is heron-5521"
    assert "pointer" in run(*args, status=3).stderr
    assert "pointer" in run(*args, "--dry-run", status=3).stderr
    run(*args, "--override")
    found = run("check", status=1).stdout
    assert "secret" in found and "5521" not in found


def test_an_excluded_topic_is_refused(ask, store):
    write(store, {"config.yaml": "excluded_topics: [salary]\n"})
    assert ask("capture", "Her Salary rose", status=3)["error"]["code"] == "excluded-topic"


def test_yes_erases_our_data_for_other_stores_and_not_their_files(run, store, tmp_path, home):
    other = write(tmp_path / "other", {"a.md": "Met Corvin Blake.\n"})
    run("snapshot", "--store", other)
    run("purge", "Corvin Blake", "--yes")
    assert b"blake" not in b"".join(tree(home).values()).lower()
    assert tree(other) == {"a.md": b"Met Corvin Blake.\n"}


NOTES = "Zed Quux, id 55501234, 4 Mill Lane\n\nSaw Zed Quux.\n\nZed waved.\n\nNobody came.\n"


def test_what_is_left_is_shown_and_keep_and_also_change_it(run, ask, tmp_path):
    root = write(tmp_path / "notes", {"a.md": NOTES})
    purge = "purge", "Zed Quux", "--store", root
    shown = run(*purge, "--dry-run").stdout
    assert "a.md:1  [REDACTED], id 55501234, 4 Mill Lane" in shown and "«Zed» waved" in shown
    told = ask(*purge, "--yes", "--also", "a.md:1", "--also", "./a.md:5", "--keep", "a.md:3")
    assert (root / "a.md").read_text() == "Saw Zed Quux.\n\n[REDACTED] waved.\n\nNobody came.\n"
    assert [(m["line"], m["form"], m["fate"], m["left"]) for m in told["matches"]] == [
        (1, "name", "delete", None),
        (3, "name", "keep", None),
        (5, "part", "redact", "[REDACTED] waved."),
    ]
    assert told["receipt"]["deleted"] == {"files": 0, "lines": 1}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--keep", "a.md:7"], "nothing matches there"),
        (["--also", "a.md:7"], "nothing matches there"),
        (["--also", "b.md"], "nothing matches there"),
        (["--keep", "a.md:x"], "nothing matches there"),
        (["--also", ""], "is empty"),
        (["--keep", "a.md:1", "--also", "a.md:1"], "both"),
    ],
)
def test_a_place_that_matches_nothing_is_an_error(run, tmp_path, options, cause):
    root = write(tmp_path / "notes", {"a.md": NOTES})
    assert cause in run("purge", "Zed Quux", "--store", root, "--yes", *options, status=3).stderr
    assert tree(root) == {"a.md": NOTES.encode()}
