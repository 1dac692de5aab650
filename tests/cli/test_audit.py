import json
import os
import re
import signal
import subprocess
import sys

import pytest
from projects import STORE, change, entry, start
from scripted_agent import HANGS, has_ended

from repositories import commit, needs_git
from support import tree, write

pytestmark = needs_git
MEMORY = {
    "MEMORY.md": "- [Kiln](kiln.md) — very hot\n",
    "kiln.md": entry("Stoneware", "We fire to cone 9", "Run `scripts/ship.sh`"),
}
PROPOSAL = {
    "verdict": "false",
    "why": "It is capped.",
    "edits": [{"path": "kiln.md", "quote": "cone 9", "text": "cone 6"}],
    "evidence": [{"file": "src/kiln.py", "quote": "MAX_CONE = 6"}],
}


@pytest.fixture
def root(tmp_path, monkeypatch):
    project = change(start(tmp_path / "shop", MEMORY), {"scripts/ship.sh": None})
    monkeypatch.delenv("MEMTEND_STORE", raising=False)
    monkeypatch.chdir(project / "src")
    return project / STORE


def test_from_the_brief_to_the_correction(run, ask, root, tmp_path):
    assert str(root) in ask("audit")["text"]
    (suspect,) = [item for item in ask("review", "--all") if item["kind"] == "Still true?"]
    assert suspect["rule"] == "gone" and "was removed in" in suspect["evidence"][0]
    answer = json.dumps([PROPOSAL, {"verdict": "maybe"}]).replace("},", "},\r\n")
    write(tmp_path, {"answer.json": answer.encode("utf-16")})
    before = tree(root)
    receipt = json.loads(run("propose", str(tmp_path / "answer.json"), "--json", status=1).stdout)
    assert [one["index"] for one in receipt["rejected"]] == [1]
    (id,) = [one["id"] for one in receipt["accepted"]]
    listed = {"id": id, "verdict": "false", "why": "It is capped.", "path": "kiln.md", "line": 7}
    listed |= {"edits": [{"path": "kiln.md", "line": 7, "quote": "cone 9", "text": "cone 6"}]}
    listed |= {"deletes": []}
    assert ask("proposals") == [listed] and ask("review")[0]["kind"] == "Proposals"
    run("proposals", "--accept", id, "--dry-run")
    run("proposals", "--reject", id, "--dry-run")
    assert tree(root) == before and ask("proposals") == [listed]
    echoes = ask("proposals", "--accept", id)["echoes"]
    assert [echo["text"] for echo in echoes] == ["Stoneware", "very hot"]
    assert b"cone 6" in tree(root)["kiln.md"] and ask("proposals") == []
    assert "No proposal" in run("proposals", "--accept", id, status=3).stderr
    run("undo")
    run("proposals", "--reject", id)
    assert ask("proposals") == [] and tree(root) == before


def test_a_correction_mends_the_summaries_in_one_operation(ask, root):
    given = ("supersede", "kiln", "cone 9", "We fire to cone 04", "--in-place")
    echoes = ask(*given, "--dry-run")["echoes"]
    assert [(e["place"], e["repeats"]) for e in echoes] == [
        ("description", False),
        ("index", False),
    ]
    ask(*given, "--description", "Earthenware", "--row", "warm")
    assert not any(
        old in data for data in tree(root).values() for old in (b"cone 9", b"Stone", b"hot")
    )
    assert len(ask("log")) == 1


def send(run, *proposals, status=0):
    return json.loads(
        run("propose", "-", "--json", input=json.dumps(proposals), status=status).stdout
    )


def test_accepting_can_mend_the_summaries_and_warns_of_evidence_that_has_gone(run, root):
    (kept,) = send(run, PROPOSAL)["accepted"]
    write(root.parents[1], {"src/kiln.py": "MAX_CONE = 10\n"})
    said = run("proposals", "--accept", kept["id"], "--row", "warm")
    assert "No longer so: src/kiln.py has “MAX_CONE = 6”" in said.stderr
    assert tree(root)["MEMORY.md"] == b"- [Kiln](kiln.md) \xe2\x80\x94 warm\n"


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ({"path": "kiln.md", "quote": "cone 9", "text": "cone 6"}, "only adds"),
        ({"path": "kiln.md", "quote": "We fire to cone 9", "text": ""}, "only adds"),
        ({"path": "kiln.md/x.md", "text": "Hot"}, "is a file"),
        ({"path": ".hidden/x.md", "text": "Hot"}, "hidden or archived"),
        ({"path": "archive/x.md", "text": "Hot"}, "hidden or archived"),
        ({"path": "x" * 200 + ".md", "text": "Hot"}, "at most 100"),
    ],
)
def test_what_is_new_changes_nothing_old_and_needs_a_sound_place(run, root, edit, reason):
    proposal = {"verdict": "new", "why": "Worth it.", "edits": [edit]}
    assert reason in send(run, proposal, status=1)["rejected"][0]["reason"]


def test_an_empty_answer_is_not_taken_for_no_proposals(run, root):
    assert "is empty" in run("propose", "-", input=" \n", status=1).stdout
    assert send(run) == {"accepted": [], "rejected": []}


def test_a_rejected_change_does_not_come_back_with_a_full_stop(run, root):
    run("proposals", "--reject", send(run, PROPOSAL)["accepted"][0]["id"])
    again = PROPOSAL | {"edits": [PROPOSAL["edits"][0] | {"text": "cone 6."}]}
    assert "already rejected" in send(run, again, status=1)["rejected"][0]["reason"]


def test_a_quote_with_its_bullet_removes_the_whole_item(run, root):
    write(root, {"a.md": "- Wheel\n- Boiler is serviced in May <!-- importance: 6 -->\n"})
    edit = {"path": "a.md", "quote": "- Boiler is serviced in May", "text": ""}
    run("proposals", "--accept", send(run, PROPOSAL | {"edits": [edit]})["accepted"][0]["id"])
    assert tree(root)["a.md"] == b"- Wheel\n"


def test_an_instruction_file_is_audited_with_no_store(run, ask, tmp_path, monkeypatch):
    files = {"AGENTS.md": "- We fire to cone 9\n", "src/kiln.py": "MAX_CONE = 6\n"}
    monkeypatch.chdir(commit(tmp_path / "studio", files))
    brief = ask("audit")["text"]
    assert "AGENTS.md (1 line; the project's instructions)" in brief
    options = re.search(r"memtend propose - (.*--layout project)", brief)[1].split()
    edits = [{"path": "AGENTS.md", "quote": "cone 9", "text": "cone 6"}]
    evidence = [*PROPOSAL["evidence"], {"absent": "cone 9"}]
    answer = json.dumps([PROPOSAL | {"edits": edits, "evidence": evidence}])
    (accepted,) = ask("propose", "-", *options, input=answer)["accepted"]
    run("proposals", "--accept", accepted["id"])
    assert (tmp_path / "studio/AGENTS.md").read_text() == "- We fire to cone 6\n"


def test_the_agent_is_run_by_command_and_only_with_consent(run, ask, root, agent):
    agent.says({"proposals": [PROPOSAL], "skipped": ["MEMORY.md"]})
    assert "needs your consent" in run("audit", "--run", status=3).stderr
    planned = ask("audit", "--run", "--dry-run")
    assert planned["tokens"] > 0 and planned["left"] == 2 and agent.briefs == []
    result = ask("audit", "--run", "--yes")
    assert (result["rejected"], result["checked"], result["left"]) == ([], ["kiln.md"], 1)
    run("proposals", "--accept", result["accepted"][0]["id"], "--text", "cone 5")
    assert b"We fire to cone 5" in tree(root)["kiln.md"]
    assert ask("audit", "--run", "--yes")["checked"] == ["MEMORY.md"]
    assert "Nothing is due" in run("audit", "--run").stderr


def test_a_failure_has_its_cause_and_a_code(run, root, monkeypatch):
    assert "No agent was found" in run("audit", "--run", "--yes", status=3).stderr
    monkeypatch.setenv("MEMTEND_AGENT", "no-such-program")
    error = json.loads(run("audit", "--run", "--yes", "--json", status=3).stdout)["error"]
    assert error["code"] == "agent-failed" and "no-such-program" in error["message"]


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_leaves_no_process_and_no_copy(root, home, agent, name):
    os.mkfifo(agent.folder / "alive")
    agent.says(HANGS)
    command = [sys.executable, "-m", "memtend.cli", "audit", "--run", "--yes"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        ids = (agent.folder / "alive").read_text().split()
        process.send_signal(getattr(signal, name))
        assert b"stopped" in process.stderr.read()
    assert all(map(has_ended, ids)) and not list(home.rglob("store-copy"))
