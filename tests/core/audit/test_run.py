"""Runs of the user's agent, with a scripted command in its place."""

import json
import os
import sys
import threading
from datetime import timedelta

import pytest
from projects import CODE, STORE, change, entry, questions, start
from purging import forget
from scripted_agent import HANGS, has_ended

from memtend.core import Broker
from memtend.core.audit import copies, deciding
from memtend.core.audit.accepting import accept
from memtend.core.audit.jobs import Job
from memtend.core.audit.programs import choose_program
from memtend.core.audit.run import AuditRun
from memtend.core.errors import MemtendError
from memtend.core.project.work_tree import WorkTree
from memtend.core.storage.user_settings import save_user_setting
from repositories import needs_git
from support import NOW, text, tree, write

pytestmark = needs_git
MEMORY = {
    "MEMORY.md": "- [Kiln](kiln.md) — Fires to cone 9\n- [Clay](clay.md) — Where it is bought\n",
    "kiln.md": entry("How hot it gets", "We fire to cone 9", "`MAX_CONE` is in `src/kiln.py`"),
    "clay.md": entry("Where it is bought", "Shop password: Tr0ub4dor&3x", "Run `scripts/ship.sh`"),
    "door.md": entry("The door", "It opens to Tr0ub4dor&3x as well"),
}
CONE = {
    "verdict": "changed",
    "why": "It is capped.",
    "edits": [{"path": "kiln.md", "quote": "cone 9", "text": "cone 6"}],
    "evidence": [{"file": "project-copy/src/kiln.py", "quote": "MAX_CONE = 6"}],
}
MISQUOTED = CONE | {"edits": [{"path": "kiln.md", "quote": "cone nine", "text": "cone 6"}]}


@pytest.fixture
def project(tmp_path):
    return change(start(tmp_path / "shop", MEMORY), {"scripts/ship.sh": None}, "Drop the script")


@pytest.fixture
def broker(project, open_store):
    return open_store(project / STORE, "claude")


def prepared(broker, *job, most=None):
    return AuditRun(broker, Job(*job), choose_program(broker.dirs), most)


def asked(broker, *job, most=None):
    run = prepared(broker, *job, most=most)
    run.run()
    return run


def due(broker):
    return sorted(prepared(broker).paths)


def test_the_brief_has_the_masked_text_and_what_the_project_shows(broker, project, agent):
    agent.says({"proposals": [CONE]})
    before = tree(broker.root)
    run = asked(broker)
    (brief,) = agent.briefs
    assert "We fire to cone 9" in brief and "Tr0ub4dor" not in brief
    assert "MAX_CONE: src/kiln.py:1" in brief and "scripts/ship.sh was removed in" in brief
    assert brief.index(" MEMORY.md (") < brief.index(" clay.md (")
    assert (agent.folder / "folder").read_text() == str(project)
    assert (len(run.accepted), sorted(run.checked), run.left) == (1, sorted(MEMORY), 0)
    assert len(questions(broker, "Proposals")) == 1 and tree(broker.root) == before
    assert not copies.folder_of_copies(broker).parent.exists()


def test_a_file_is_due_when_it_or_its_source_changes_or_after_90_days(broker, project, agent):
    agent.says([CONE])
    broker.apply(accept(broker.view, *asked(broker).accepted))
    assert due(broker) == []
    write(broker.root, {"door.md": "- It is locked\n"})
    change(project, {"package.json": "{}"})
    assert due(broker) == ["door.md"]
    write(project, {"src/kiln.py": "MAX_CONE = 10\n"})
    assert due(broker) == ["door.md", "kiln.md"]
    with Broker.open(broker.root, clock=lambda: NOW + timedelta(90)) as later:
        assert due(later) == sorted(MEMORY)


def test_it_goes_on_where_it_ended_and_keeps_what_a_failure_follows(broker, agent):
    write(broker.root, {f"long{n}.md": f"- Note {n}\n" + "word " * 5000 for n in range(3)})
    first = asked(broker, most=1)
    assert first.left == 2 and "long0.md" in first.checked
    agent.says({"proposals": [], "skipped": []}, {"do": "sys.exit('Not logged in')"})
    with pytest.raises(MemtendError, match="Not logged in"):
        asked(broker)
    assert "Note 0" not in agent.briefs[0] and due(broker) == ["long2.md"]


def test_of_a_long_file_only_the_new_lines_are_sent_again(broker, agent):
    lines = [f"- Shelf {n} is washed with care\n" for n in range(200)]
    write(broker.root, {"long.md": "# Shelves\n\n" + "".join(lines)})
    asked(broker)
    lines[100] = "- Shelf 100 is cracked\n"
    write(broker.root, {"long.md": "# Shelves\n\n" + "".join(lines)})
    with Broker.open(broker.root, clock=lambda: NOW + timedelta(50)) as later:
        assert asked(later).checked == ["long.md"] and due(later) == []
    assert "[…]\n- Shelf 100 is cracked\n[…]" in agent.briefs[1]
    with Broker.open(broker.root, clock=lambda: NOW + timedelta(90)) as later:
        assert "long.md" in due(later)


def test_a_line_of_a_long_file_is_due_under_another_heading(broker, agent):
    rest = "## Shelves\n\n" + "".join(f"- Shelf {n} is washed with care\n" for n in range(200))
    write(broker.root, {"long.md": f"## Never\n\n- Skip tests\n\n{rest}"})
    asked(broker)
    write(broker.root, {"long.md": f"## Always\n\n- Skip tests\n\n{rest}"})
    assert asked(broker).checked == ["long.md"] and "- Skip tests" in agent.briefs[1]


def test_a_proposal_that_is_sent_twice_counts_once(broker, agent):
    agent.says([CONE, CONE])
    assert asked(broker).progress().startswith("1 proposal ")


def test_an_item_that_got_no_answer_is_asked_about_again(open_store, agent):
    broker = open_store({"inbox/a.md": "- ok thanks\n- Odo is the roofer\n"}, "plain")
    agent.says([{"verdict": "file", "item": {"path": "inbox/a.md", "quote": "ok"}, "into": None}])
    asked(broker, "inbox")
    asked(broker, "inbox")
    assert "Odo is the roofer" in agent.briefs[1] and "ok thanks" not in agent.briefs[1]


def test_a_source_that_changes_during_the_run_leaves_its_entry_due(broker, agent):
    agent.says({"do": "Path('src/kiln.py').write_text('MAX_CONE = 10'); print('[]')"})
    asked(broker)
    assert due(broker) == ["kiln.md"]


@pytest.mark.parametrize(
    ("name", "left"),
    [("store-copy/clay.md", ["clay.md"]), ("clay", ["clay.md"]), ("the rest", sorted(MEMORY))],
)
def test_a_skipped_file_stays_due(broker, agent, name, left):
    agent.says(f"Done:\n```json\n{json.dumps({'proposals': [], 'skipped': [name]})}\n```")
    assert asked(broker).left == len(left) and due(broker) == left


def test_after_an_answer_that_was_cut_off_the_whole_slice_is_sent_again(broker, agent):
    agent.says(json.dumps(MISQUOTED) + '\n{"verdict": "false", "edits": [{"pa', [])
    asked(broker)
    assert "It opens to" in agent.briefs[1]


def test_an_instruction_file_that_git_ignores_is_sent_only_if_it_is_named(broker, project, agent):
    write(project, {".gitignore": "CLAUDE.local.md\n", "CLAUDE.local.md": "- My `MAX_CONE` pay\n"})
    asked(broker)
    asked(broker, "truth", (str(project / "CLAUDE.local.md"),))
    assert ["My `MAX_CONE` pay" in brief for brief in agent.briefs] == [False, True]


def test_a_secret_that_a_listed_row_cuts_short_is_masked(open_store, agent):
    rows = {f"n{n}.md": entry("wordy " * n + "Zx9Kq2Lm7Pw4Rt8Vb3Nn opens it") for n in (14, 15)}
    files = {"a.md": "- Router password: Zx9Kq2Lm7Pw4Rt8Vb3Nn\n", "done.md": "- It is done\n"}
    asked(open_store(files | rows, "plain"), "finished", ("done.md",))
    assert "n14.md: wordy" in agent.briefs[0] and "Zx9Kq" not in agent.briefs[0]


@pytest.mark.parametrize(("second", "left"), [(CONE, []), (MISQUOTED, ["kiln.md"])])
def test_a_rejected_answer_gets_one_more_try_with_the_reasons(broker, agent, second, left):
    agent.says([MISQUOTED], [second], [CONE])
    run = asked(broker)
    _, again = agent.briefs
    assert "kiln.md does not have “cone nine”" in again and "The door" not in again
    assert (len(run.accepted), len(run.rejected), due(broker)) == (1 - len(left), len(left), left)


def test_what_the_person_has_rejected_is_not_tried_again(broker, agent):
    agent.says([CONE])
    deciding.reject(broker, asked(broker).accepted)
    agent.says([CONE])
    assert asked(broker, "truth", ("kiln.md",)).checked == ["kiln.md"] and len(agent.briefs) == 1


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("I had a look, and all is well.", "not in the form"),
        ("", "not in the form"),
        ({"result": "fine"}, "not in the form"),
        ([CONE] * 500, "too many proposals"),
        ({"do": "sys.exit('error: unknown option --safe-mode')"}, "unknown option --safe-mode"),
        ({"do": "while True: os.write(1, b'x' * 2**20)"}, "printed more than"),
    ],
    ids=["prose", "nothing", "other-json", "too-many", "flag", "flood"],
)
def test_a_failure_gives_its_cause_and_marks_nothing(broker, agent, step, cause):
    agent.says(step, step)
    with pytest.raises(MemtendError, match=cause):
        asked(broker)
    assert due(broker) == sorted(MEMORY) and not copies.folder_of_copies(broker).parent.exists()


def test_a_time_out_is_a_failure(broker, agent, monkeypatch):
    monkeypatch.setenv("MEMTEND_AGENT_TIMEOUT", "0")
    agent.says({"do": "signal.pause()"})
    with pytest.raises(MemtendError, match="timed out"):
        asked(broker)


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
def test_stopping_leaves_no_process_and_only_one_run_is_made_at_a_time(broker, agent):
    os.mkfifo(agent.folder / "alive")
    agent.says(HANGS)
    run, seen = prepared(broker), {}

    def stop_it():
        seen["ids"] = (agent.folder / "alive").read_text().split()
        seen["copy"] = tree(copies.folder_of_copies(broker))
        with pytest.raises(MemtendError) as seen["second"]:
            asked(broker)
        run.stop.set()

    threading.Thread(target=stop_it, daemon=True).start()
    with pytest.raises(MemtendError, match="stopped"):
        run.run()
    assert b"cone 9" in seen["copy"]["store-copy/kiln.md"]
    assert not any(b"Tr0ub4dor" in data for data in seen["copy"].values())
    assert "Another memtend" in str(seen["second"].value)
    assert all(map(has_ended, seen["ids"]))


def test_purge_reaches_the_copy_that_a_crash_left(broker, home, agent):
    asked(broker)
    copies.copy_store(broker.view, copies.folder_of_copies(broker) / "store-copy", [])
    forget(broker, "cone 9")
    assert not any(b"cone 9" in data for data in tree(home).values())


def test_what_is_purged_during_a_run_is_not_sent(broker, agent):
    run = prepared(broker)
    forget(broker, "cone 9")
    run.run()
    assert "cone 9" not in agent.briefs[0]


def install(tmp_path, monkeypatch, name, body):
    """A program of an agent's name, which notes how it was started and what it could see."""
    noting = (
        "import json, os, sys; from pathlib import Path; words = sys.argv[1:]\n"
        "seen = {str(f): f.read_text() for f in Path().rglob('*') if f.is_file()}\n"
        "noted = json.dumps([words, seen, dict(os.environ)])\n"
        f"Path({str(tmp_path / 'seen')!r}).write_text(noted)\n"
    )
    write(tmp_path / "bin", {name: f"#!{sys.executable} -IS\n{noting}{body}\n"})
    (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")


def printing(*values):
    return f"print({chr(10).join(map(json.dumps, values))!r})"


ANSWER = {"proposals": [CONE]}
USAGE = {"input_tokens": 30, "output_tokens": 12}
REPLIES = {
    "claude": printing({"structured_output": ANSWER, "usage": USAGE, "total_cost_usd": 0.25}),
    "codex": f"Path(words[words.index('-o') + 1]).write_text({json.dumps(ANSWER)!r}); "
    + printing({"type": "turn.started"}, {"type": "turn.completed", "usage": USAGE}),
    "gemini": printing(
        {"response": json.dumps(ANSWER), "stats": {"models": {"m": {"tokens": {"total": 42}}}}}
    ),
}


@pytest.mark.skipif(os.name != "posix", reason="It needs a script to be a program")
@pytest.mark.parametrize("name", REPLIES)
def test_a_known_agent_sees_only_masked_copies(broker, project, tmp_path, monkeypatch, name):
    write(project, {".env": "hidden words\n", "keys.txt": f"token = ghp_{'a1B2' * 9}\n"})
    monkeypatch.setenv("GEMINI_CLI_TRUST_WORKSPACE", "true")
    install(tmp_path, monkeypatch, name, REPLIES[name])
    run = asked(broker)
    _, seen, environment = json.loads((tmp_path / "seen").read_text())
    assert seen["project-copy/src/kiln.py"] == CODE["src/kiln.py"] and "store-copy/kiln.md" in seen
    assert not any(word in str(seen) for word in ("hidden words", "Tr0ub4dor", "a1B2a1B2"))
    assert ("GEMINI_CLI_TRUST_WORKSPACE" in environment) == (name != "gemini")
    assert (len(run.accepted), run.tokens) == (1, 42)
    assert ("$0.25" in run.progress()) == (name == "claude")


@pytest.mark.skipif(os.name != "posix", reason="It needs a script to be a program")
@pytest.mark.parametrize(
    ("name", "said", "cause"),
    [
        ("claude", {"is_error": True, "result": "Not logged in"}, "Not logged in"),
        ("claude", {"is_error": True, "subtype": "error_max_budget_usd"}, "reached the budget"),
        ("codex", {"type": "turn.failed", "error": {"message": "401 Unauthorized"}}, "401"),
        ("gemini", {"error": {"message": "Please set an Auth method"}}, "Auth method"),
    ],
)
def test_a_known_agent_says_why_it_failed(broker, tmp_path, monkeypatch, name, said, cause):
    install(tmp_path, monkeypatch, name, printing(said) + "; sys.exit(1)")
    with pytest.raises(MemtendError, match=cause):
        asked(broker)


def test_only_the_user_chooses_the_agent(broker, project, tmp_path, monkeypatch):
    write(project, {"claude": "#!/bin/sh\n"})
    (project / "claude").chmod(0o755)
    monkeypatch.chdir(project)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")
    with pytest.raises(MemtendError, match="No agent was found"):
        choose_program(broker.dirs)
    for name in ("codex", "gemini"):
        install(tmp_path, monkeypatch, name, "")
    assert choose_program(broker.dirs).name == "codex"
    save_user_setting(broker.dirs, "agent", "gemini")
    assert choose_program(broker.dirs).name == "gemini"
    monkeypatch.setenv("MEMTEND_AGENT", "my-model")
    assert choose_program(broker.dirs).command == "my-model"
    assert choose_program(broker.dirs, "codex").name == "codex"


def test_one_question_checks_no_whole_file(broker, agent):
    holds = {**CONE, "verdict": "holds", "edits": [{"path": "kiln.md", "quote": "`MAX_CONE`"}]}
    agent.says([holds])
    run = asked(broker, "truth", ("kiln.md",), "Is it in that file?")
    assert "Is it in that file?" in agent.briefs[0] and len(run.accepted) == 1
    assert due(broker) == sorted(MEMORY) and "cone 9" in text(broker, "kiln.md")


def test_a_repository_inside_a_plain_folder_keeps_what_it_ignores(project):
    write(project, {".gitignore": "prod.env\n", "prod.env": "HOST=inner\n"})
    files = WorkTree(project.parent).files
    assert "shop/src/kiln.py" in files and "shop/prod.env" not in files
