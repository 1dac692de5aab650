import json

import pytest
from projects import STORE, change, entry, start

from repositories import needs_git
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
