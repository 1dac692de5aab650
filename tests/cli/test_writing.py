import shlex
import signal
import sys
from pathlib import Path

import pytest

from support import SAMPLE, tree, write

ADA = "people/ada-quill.md"
ASKING = ["rm inkline", "mv inkline orgs/", "merge b-tessel bruno-tessel", "purge Corvin-Blake"]


@pytest.mark.parametrize(
    ("args", "path", "text"),
    [
        ("add ada-quill Whistles --source inferred", ADA, "inferred · Whistles"),
        ("supersede ada-quill TANNER 'Works at home'", ADA, "Row   (superseded"),
        ("doubt ada-quill plate --line 9", ADA, "included   (stale"),
        ("confirm ada-quill heron", ADA, "stated · Hides"),
        ("set ada-quill role=a=b", ADA, "a=b"),
        ("sort 'first week' --into ada-quill", ADA, "2026-12-14 · stated · Ada Quill is away"),
        ("new 'Ada Quill' --in people --qualifier vet", "people/ada-quill-vet.md", "(vet)"),
        ("extract ada-quill heron --new Marks --in knowledge", "knowledge/marks.md", "heron"),
        ("mv ada-quill orgs/", "orgs/ada-quill.md", "heron"),
        ("archive ada-quill", f"archive/{ADA}", "heron"),
        ("restore regatta-map", "projects/regatta-map.md", "# Regatta"),
        ("merge inkline ada-quill --into ada-quill --description Both", ADA, "** Both"),
    ],
)
def test_a_write_is_made_logged_undone_and_redone(run, ask, store, args, path, text):
    changes = ask(*shlex.split(args), "--yes")["changes"]
    changed = tree(store)
    assert text in changed[path].decode()
    assert path in [change["path"] for change in changes]
    assert all(("from" in change) == (change["action"] == "move") for change in changes)
    assert ask("log")[0]["changes"] == changes
    run("undo")
    assert tree(store) == tree(SAMPLE)
    run("redo")
    assert tree(store) == changed


def test_an_earlier_operation_is_shown_and_undone(run, ask, store):
    run("retract", "ada-quill", "heron")
    run("capture", "Gulls nest on the roof")
    assert [operation["id"] for operation in ask("log")] == [2, 1]
    assert "-- 2025-04-14 · inferred · Hides" in run("log", "1").stdout
    run("undo", "--id", "1")
    assert "heron" in (store / ADA).read_text()
    assert "Gulls nest" in run("inbox").stdout
    run("log", "9", status=3)


@pytest.mark.parametrize("args", ASKING)
def test_without_a_terminal_consent_must_be_a_flag(ask, store, args):
    assert "--yes" in ask(*args.split(), status=3, input="y\n")["error"]["message"]
    assert tree(store) == tree(SAMPLE)


def test_direct_deletion_waives_asking_for_rm_alone(run, store):
    write(store, {"config.yaml": "delete_policy: direct\n"})
    for args in ASKING[1:]:
        run(*args.split(), status=3)
    run("rm", "inkline")
    assert not (store / "projects" / "inkline.md").exists()


@pytest.mark.parametrize(("typed", "status"), [("y\n", 0), ("\n", 3), ("\x04", 3)])
def test_a_terminal_is_shown_the_diff_and_asked(spawn, store, typed, status):
    process = spawn("rm", "ada-quill", typed=typed)
    assert "-# Ada Quill" in process.communicate()[1]
    assert (process.returncode, (store / ADA).exists()) == (status, bool(status))


def test_ctrl_c_at_the_question_changes_nothing(spawn, store):
    # A suite that runs in a shell's background ignores SIGINT, and its children would too.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = spawn("purge", "Corvin Blake")
    signal.signal(signal.SIGINT, inherited)
    seen = ""
    while not seen.endswith("to go on: ") and (char := process.stderr.read(1)):
        seen += char
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert "people/corvin-blake.md" in seen and "cannot be undone" in seen
    assert process.returncode in (3, 130)
    assert tree(store) == tree(SAMPLE)


@pytest.mark.parametrize("mend", [[], ["--mend"]])
def test_echoes_are_listed_or_mended_in_one_operation(ask, tmp_path, mend):
    fact = "The launch is moored at Gannet Steps"
    files = {"launch.md": f"---\ndescription: {fact}\n---\n- {fact}\n", "boats.md": f"- {fact}\n"}
    root = write(tmp_path / "notes", files)
    args = ("launch", "moored", "The launch is moored at Net Loft", "--store", root, *mend)
    echoes = ask("supersede", *args)["echoes"]
    assert [(echo["path"], echo["line"], echo["mended"]) for echo in echoes] == [
        ("launch.md", 2, bool(mend)),
        ("boats.md", 1, bool(mend)),
    ]
    assert ("Net Loft" in (root / "boats.md").read_text()) == bool(mend)
    assert len(ask("log", "--store", root)) == 1


def test_purge_gives_a_receipt_and_leaves_no_copy(run, ask, store, home):
    write(store, {"knowledge/names.md": "Corvin is a rare name.\n"})
    run("add", "corvin-blake", "Keeps ferrets")
    foreseen = ask("purge", "Corvin Blake", "--dry-run")["receipt"]
    receipt = ask("purge", "Corvin Blake", "--yes")["receipt"]
    assert receipt == foreseen | {"own_copies": 0}
    assert (receipt["before"], receipt["after"], receipt["possible"]) == (4, 0, 1)
    assert receipt["beyond_reach"]
    left = b"".join([*tree(store).values(), *tree(home).values()]).lower()
    assert b"blake" not in left and b"ferrets" not in left


def test_purge_can_redact_and_take_aliases(run, store):
    write(store, {"knowledge/names.md": "- 2026-01-02 · stated · The Commodore rang\n"})
    result = run("purge", "Corvin Blake", "--alias", "Commodore", "--redact", "--yes")
    assert "knowledge/names.md:1" in result.stdout
    assert "The [REDACTED] rang" in (store / "knowledge" / "names.md").read_text()


def test_init(ask, tmp_path, home):
    root = tmp_path / "deep" / "new"
    foreseen = [change["path"] for change in ask("init", root, "--dry-run")["changes"]]
    assert not root.parent.exists() and not home.exists()
    assert [change["path"] for change in ask("init", root)["changes"]] == foreseen
    assert ask("info", "--store", root)["layout"] == "clawic"
    assert ask("init", root)["changes"] == []
    ask("init", root / "INDEX.md", status=3)


def test_edit_from_stdin(run, store):
    run("edit", "ada-quill", "--stdin", input="", status=3)
    run("edit", "ada-quill", "--stdin", input=(store / ADA).read_text().replace("heron", "egret"))
    assert "egret" in (store / ADA).read_text()


def edit_while_an_agent_writes(store, monkeypatch, theirs):
    script = f"""
import pathlib, sys
for name, change in ((sys.argv[-1], ("heron", "egret")), ({str(store / ADA)!r}, {theirs!r})):
    file = pathlib.Path(name)
    file.write_text(file.read_text().replace(*change))
"""
    write(store.parent, {"editor.py": script})
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, str(store.parent / "editor.py")]))


def test_an_edit_keeps_what_an_agent_wrote_meanwhile(run, store, monkeypatch):
    edit_while_an_agent_writes(store, monkeypatch, ("on paper", "on vellum"))
    run("edit", "ada-quill")
    assert all(word in (store / ADA).read_text() for word in ("egret", "vellum"))


def test_a_clash_keeps_the_draft(run, store, monkeypatch):
    edit_while_an_agent_writes(store, monkeypatch, ("heron", "puffin"))
    draft = Path(shlex.split(run("edit", "ada-quill", status=3).stderr.rpartition("< ")[2])[0])
    assert all(word in draft.read_text() for word in ("egret", "puffin"))
    assert "egret" not in (store / ADA).read_text()


def test_what_cannot_be_taken_back_says_where_to_look(run, store):
    assert "`memtend log`" in run("undo", "--id", 99, status=3).stderr
    run("snapshot")
    (store / "people/marit-oake.md").unlink()
    assert "--from-snapshot" in run("restore", "marit-oake", status=3).stderr
    run("restore", "marit-oake", "--from-snapshot")
    assert (store / "people/marit-oake.md").exists()


def test_no_editor_is_guessed_without_a_terminal(run, store, monkeypatch):
    for name in ("VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    assert "--stdin" in run("edit", "ada-quill", status=3).stderr


def test_likely_slips_are_warned_of(store, run):
    run("add", "ada-quill", "Keeps bees. Sells honey.")
    assert "says it twice" in run("add", "ada-quill", "keeps bees. sells honey.").stderr
    run("undo")
    assert "Keeps bees. Sells honey." in run("retract", "ada-quill", "honey").stderr
    assert "No index lists friends.md" in run("mv", "ada-quill", "friends", "--yes").stderr
