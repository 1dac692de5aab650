"""What holds for every command: finding the store, help, failures and start-up."""

import json
import os
import shlex
import shutil
from pathlib import Path

import pytest

from memtend.cli.main import MODULES
from memtend.core import Broker
from memtend.core.errors import Unfinished
from support import SAMPLE, tree, write

# Stands in for the browser, and reports what it was given.
BROWSER = """
import json, sys, types
def run(broker, label="", program=None, at=None):
    print(json.dumps({
        "root": str(broker.root), "layout": broker.layout.name, "label": label,
        "cards": len(broker.view.cards), "state": str(broker.dirs.state),
        "modules": list(sys.modules),
    }))
sys.modules["memtend.tui.app"] = types.SimpleNamespace(run=run)
from memtend.cli.main import main
main()
"""


def browse(spawn, *args):
    out, err = spawn(*args, program=("-c", BROWSER)).communicate()
    assert out, err
    return json.loads(out)


def examples(run, name):
    lines = run(name, "--help").stdout.partition("Examples:\n")[2].partition("\n\n")[0]
    return [shlex.split(line, comments=True) for line in lines.splitlines()]


@pytest.mark.parametrize("name", MODULES)
def test_every_command_has_examples_and_is_documented(run, name):
    assert any(name in " ".join(words) for words in examples(run, name))
    assert f"\n  {name} " in run("help", "all").stdout
    assert f"`{name}" in (SAMPLE.parent / "docs" / "commands.md").read_text()


@pytest.mark.parametrize(
    "name", [name for name, module in MODULES.items() if module in ("facts", "entries")]
)
def test_examples_plan_a_change_and_a_dry_run_makes_none(run, ask, store, name):
    for words in examples(run, name):
        if "description=" not in words:
            assert ask(*words[1:], "--dry-run")["changes"]
    assert "\n@@ " in run(*examples(run, name)[0][1:], "--dry-run").stdout
    assert tree(store) == tree(SAMPLE)
    assert ask("log") == []


def test_the_flag_wins_over_the_variable_and_that_over_the_folder(ask, store, monkeypatch):
    other = shutil.copytree(SAMPLE, store.parent / "other")
    monkeypatch.chdir(other / "people")
    assert ask("info", "--store", other)["root"] == str(other)
    assert ask("info")["root"] == str(store)
    monkeypatch.delenv("MEMTEND_STORE")
    assert ask("info")["root"] == str(other)
    assert ask("info", "--layout", "plain")["layout"] == "plain"
    assert ask("info", "--store", "", status=3)["error"]["code"] == "not-found"


def test_several_stores_above_are_listed(ask, tmp_path, monkeypatch):
    outer = shutil.copytree(SAMPLE, tmp_path / "outer")
    monkeypatch.chdir(inner := shutil.copytree(SAMPLE, outer / "work" / "inner"))
    assert ask("ls", status=3)["error"]["candidates"] == [str(inner), str(outer)]


def test_the_default_store_is_said_and_never_purged(run, tmp_path):
    assert "memtend demo" in run(status=3).stderr
    default = shutil.copytree(SAMPLE, tmp_path / "Clawic" / "data" / "memory")
    assert str(default) in run("ls").stderr
    assert "--store" in run("purge", "Corvin Blake", "--yes", status=3).stderr
    assert tree(default) == tree(SAMPLE)


@pytest.mark.parametrize(
    "args",
    [
        "show --json",
        "ls --nope --json",
        "ls --json --layout nope",
        "search x --limit -1 --json",
        "set ada-quill nonsense --json",
        "extract ada-quill heron --json",
        "serach x --json",
        "--json ls",
    ],
)
def test_wrong_usage_is_json_too(run, store, args):
    result = run(*args.split(), status=2)
    assert json.loads(result.stdout)["error"]["code"] == "usage"
    assert "--help" in result.stderr


@pytest.mark.parametrize(
    ("error", "status", "code"),
    [
        (Unfinished("Clean-up is pending."), 4, "unfinished"),
        (PermissionError(13, "Permission denied"), 3, "failed"),
        (ValueError("odd"), 3, "internal"),
        (KeyboardInterrupt(), 130, "interrupted"),
    ],
)
def test_no_failure_is_a_traceback(ask, store, monkeypatch, error, status, code):
    def fail(*args):
        raise error

    monkeypatch.setattr(Broker, "apply", fail)
    assert ask("capture", "Gulls nest on the roof", status=status)["error"]["code"] == code


def test_a_closed_pipe_is_no_failure(spawn, store):
    reader, writer = os.pipe()
    os.close(reader)
    process = spawn("ls", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == ("", 0)


def test_the_browser_starts_with_few_imports(spawn, store):
    seen = browse(spawn, str(store))
    assert (seen["root"], seen["layout"]) == (str(store), "clawic")
    ours = {name for name in seen["modules"] if name.startswith("memtend.cli.")}
    assert ours == {"memtend.cli.main", "memtend.cli.browser"}
    assert not {"whoosh", "memtend.core.actions"} & set(seen["modules"])


def test_the_browser_finds_its_store(spawn, run, store, tmp_path):
    assert browse(spawn)["root"] == str(store)
    assert browse(spawn, "--layout", "plain", str(store))["layout"] == "plain"
    write(tmp_path / "ls", {"a.md": "# A\n"})
    assert browse(spawn, "open", "ls")["root"] == str(tmp_path / "ls")
    assert "people/ada-quill.md" in run("ls").stdout
    assert "needs a terminal" in run(store, status=3).stderr


def test_the_demo_leaves_nothing(spawn, home):
    seen = browse(spawn, "demo")
    assert (seen["label"], seen["cards"]) == ("demo copy", len(list(SAMPLE.rglob("*.md"))))
    assert Path(seen["state"]).parent == Path(seen["root"]).parent
    assert not Path(seen["root"]).parent.exists()
    assert not home.exists()


@pytest.mark.parametrize("args", ["--help", "supersede ada-quill heron Gulls"])
def test_commands_import_no_browser(spawn, store, args):
    process = spawn(*args.split(), program=("-X", "importtime", "-m", "memtend.cli"))
    imported = {line.rpartition("|")[2].strip() for line in process.communicate()[1].splitlines()}
    assert process.returncode == 0
    assert imported & {"click", "textual", "rich"} == {"click"}


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_scripts(run, shell):
    assert f"_MEMTEND_COMPLETE={shell}_complete" in run("completion", shell).stdout


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("supe", ["supersede"]),
        ("show people/ad", ["people/ada-quill.md"]),
        ("sort x --into limp", ["limpet-press"]),
        ("show --store missing ada", []),
    ],
)
def test_completion(run, store, monkeypatch, typed, offered):
    monkeypatch.setenv("_MEMTEND_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", f"memtend {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert run().stdout.split() == [f"plain,{word}" for word in offered]


def test_a_store_nearby_is_used_only_for_want_of_the_default(run, tmp_path, monkeypatch):
    write(tmp_path / "shop", {"memory-bank/kiln.md": "# Kiln\n"})
    monkeypatch.chdir(tmp_path / "shop")
    hint = "--store memory-bank"
    alone = run("ls")
    assert "Using the project's store" in alone.stderr and "kiln.md" in alone.stdout
    assert hint in run("purge", "Kiln", "--yes", status=3).stderr
    shutil.copytree(SAMPLE, tmp_path / "Clawic" / "data" / "memory")
    listed = run("ls")
    assert hint in listed.stderr
    assert "ada-quill" in listed.stdout
    assert "kiln.md" in run("audit").stdout
    assert hint in run("purge", "Kiln", "--yes", status=3).stderr
    monkeypatch.chdir(tmp_path)
    assert "--store" not in run("ls").stderr
