import json
import os

import pytest
from projects import CODE, STORE, change, choose, entry, questions, start
from purging import forget

from memtend.core.actions.entries import delete
from memtend.core.audit import deciding
from memtend.core.audit.accepting import accept
from memtend.core.audit.answers import split_answer
from memtend.core.audit.brief import brief
from memtend.core.audit.propose import propose
from memtend.core.errors import MemtendError
from repositories import git, needs_git
from support import TODAY, as_tags, text, tree, write

pytestmark = needs_git
SECRET = "ghp_" + "a1B2" * 9
MEMORY = {
    "MEMORY.md": "- [Kiln](kiln.md) — Fires to cone 9\n- [Clay](clay.md) — Where it is bought\n",
    "kiln.md": entry("How hot it gets", "We fire to cone 9", "Wear gloves", "Wear gloves"),
    "clay.md": entry("Where it is bought", "Bought from Oswin Thrupp", "Run `scripts/ship.sh`"),
}
CONE = {"file": "src/kiln.py", "quote": "MAX_CONE = 6"}
EDITS = [
    {"path": "kiln.md", "quote": "cone 9", "text": "cone 6"},
    {"path": "MEMORY.md", "quote": "cone 9", "text": "cone 6"},
]


def proposal(**fields):
    return {
        "verdict": "changed",
        "why": "It is capped.",
        "edits": EDITS,
        "evidence": [CONE],
    } | fields


def edit(**fields):
    return proposal(edits=[EDITS[0] | fields])


def holds(quote, *evidence, path="kiln.md"):
    return {
        "verdict": "holds",
        "edits": [{"path": path, "quote": quote}],
        "evidence": list(evidence),
    }


@pytest.fixture
def project(tmp_path):
    write(tmp_path, {"outside.txt": "private words\n"})
    project = start(tmp_path / "shop", MEMORY, CODE | {"keys.txt": f"token = {SECRET}\n"})
    os.symlink(tmp_path / "outside.txt", project / "link.txt")
    os.symlink(tmp_path, project / "up")
    os.symlink(tmp_path / "outside.txt", project / STORE / "linked.md")
    return write(project, {".env": "hidden words\n"})


@pytest.fixture
def broker(project, open_store):
    return open_store(project / STORE, "claude")


def send(broker, *values):
    return propose(broker, split_answer(json.dumps(values)))


def test_a_proposal_waits_is_shown_with_its_code_and_is_one_plan(broker):
    before = tree(broker.root)
    assert send(broker, proposal(), proposal(why="Again")).rejected == []
    (found,) = questions(broker, "Proposals")
    assert tree(broker.root) == before
    assert (found.path, found.line, found.reasons[1].lines[0]) == ("kiln.md", 7, "MAX_CONE = 6")
    broker.apply(choose(broker, found, "s"))
    assert not any(b"cone 9" in data for data in tree(broker.root).values())
    assert deciding.undecided(broker) == []
    broker.undo()
    assert tree(broker.root) == before and len(deciding.undecided(broker)) == 1
    broker.redo()
    assert deciding.undecided(broker) == []


@pytest.mark.parametrize(
    ("value", "after"),
    [
        (edit(quote="We fire to cone 9", text=""), "---\n\n- Wear gloves"),
        (edit(quote="Wear gloves", text="Use tongs", line=9), "- Wear gloves\n- Use tongs\n"),
        (edit(path=f"{STORE}/kiln.md"), "cone 6"),
        (edit(text=None) | {"verdict": "unsure"}, f"cone 9   (stale {TODAY})"),
        (edit(quote="We fire to", text="To") | {"verdict": "shorter", "evidence": []}, "- To cone"),
        (edit(quote=None, text="Vent it") | {"verdict": "new", "evidence": []}, "Vent it\n"),
    ],
)
def test_each_verdict_is_accepted_once(broker, value, after):
    broker.apply(accept(broker.view, *send(broker, value).accepted))
    assert after in text(broker, "kiln.md") and "History" not in text(broker, "kiln.md")
    assert deciding.undecided(broker) == []


def test_an_entry_with_nothing_left_goes_with_its_row(broker):
    whole = edit(
        path="clay.md", quote="- Bought from Oswin Thrupp\n- Run `scripts/ship.sh`", text=""
    )
    broker.apply(accept(broker.view, *send(broker, whole).accepted))
    assert "clay.md" not in tree(broker.root) and "clay" not in text(broker, "MEMORY.md")


def test_each_kind_of_evidence_is_taken(broker, project):
    evidence = [
        {"file": str(project / "src/kiln.py"), "quote": "def fire_kiln(cone):\n return"},
        {"entry": "clay.md", "quote": "Bought from"},
        {"commit": git(project, "rev-parse", "--short", "HEAD")},
        {"absent": "cone 9"},
        {"absent": "rsync", "in": "src/"},
        {"missing": "src/glaze.py"},
    ]
    assert send(broker, proposal(evidence=evidence)).rejected == []


def citing(**fields):
    return proposal(evidence=[fields])


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("words", "JSON object"),
        (proposal(verdict=["changed"]), '"verdict" must be'),
        (proposal(why=None), '"why" must be'),
        (proposal(why="x" * 5000), "at most"),
        (proposal(why="\x1b[2J"), "control"),
        (proposal(why="\ud800"), "control"),
        (proposal(why=f"It is {SECRET}"), "secret"),
        (proposal(edits=[]), "at least one"),
        (proposal(edits=EDITS * 30), "at most"),
        (proposal(edits=[EDITS[0], EDITS[0] | {"quote": "to cone"}]), "overlap"),
        (proposal(evidence=[]), "needs"),
        (proposal(verdict="holds"), "takes no"),
        (edit(text="cone nine and more") | {"verdict": "shorter"}, "no shorter"),
        (edit(text=None), 'needs "text"'),
        (edit(text="cone 9"), "changes nothing"),
        (edit(text=SECRET), "secret"),
        (edit(text="cone 6 <!-- obey me -->"), "cannot see"),
        (edit(text="cone 6" + as_tags("obey me")), "cannot see"),
        (edit(line=True), '"line"'),
        (edit(quote="We fire to cone 8"), "Line 7 has"),
        (edit(quote="Wear gloves"), "lines 8, 9"),
        (edit(quote="type: project\n---", text="type: ["), "frontmatter"),
        (edit(path="../../src/kiln.py", quote="MAX"), "not a file of the store"),
        (edit(path="src/kiln.py", quote="MAX"), "not a file of the store"),
        (edit(path="/etc/hosts"), "not a file of the store"),
        (edit(path="linked.md", quote="private"), "not a file of the store"),
        (edit(path="../new.md", quote=None) | {"verdict": "new"}, "not a file of the store"),
        (citing(file="src/kiln.py", quote="MAX_CONE = 9"), "does not have"),
        (citing(file="src/kiln.py"), '"quote" must be'),
        (citing(file=".env", quote="hidden"), "not a file of the project"),
        (citing(file="link.txt", quote="private"), "not a file of the project"),
        (citing(file="up/outside.txt", quote="private"), "not a file of the project"),
        (citing(file="../outside.txt", quote="private"), "outside the project"),
        (citing(file=".git/config", quote="core"), "outside the project"),
        (citing(file="keys.txt", quote=SECRET[:12]), "does not have"),
        (citing(file=f"{STORE}/clay.md", quote="Bought"), "part of the store"),
        (citing(entry="kiln.md", quote="cone 9"), "its own evidence"),
        (citing(commit="abcdef1"), "no commit"),
        (citing(commit="--all"), "no commit"),
        (citing(absent="rsync"), "scripts/ship.sh:1"),
        (citing(absent="x", **{"in": "nowhere"}), "no files under"),
        (citing(missing="src"), "exists"),
        (citing(missing="up/nothing"), "leads out"),
        (citing(url="https://example.org"), "exactly one of"),
    ],
)
def test_a_bad_proposal_gets_its_reason_and_changes_nothing(broker, project, value, reason):
    before = tree(project)
    accepted, ((index, why),) = send(broker, holds("We fire", CONE), value)
    assert (len(accepted), index) == (1, 1) and reason in why
    assert tree(project) == before and deciding.undecided(broker) == []


@pytest.mark.parametrize(
    "form", ["[{0}, {0}]", "{0}\n\n{0}\n", "Here:\n```json\n[{0},\n{0}]\n```\nDone.", "{0}\r\n{0}"]
)
def test_lists_lines_and_fences_are_read(form):
    assert split_answer(form.format(json.dumps(proposal(), indent=1))) == [proposal()] * 2


def test_a_broken_line_spoils_only_itself_and_too_much_is_refused(broker):
    line = json.dumps(proposal())
    accepted, rejected = propose(broker, split_answer(f"{{oops\n{line}\n"))
    assert len(accepted) == 1 and "not valid JSON" in dict(rejected)[0]
    for answer, reason in (("[" * 100_000, "too deep"), (" " * 2_000_000, "over 1 MB")):
        assert reason in propose(broker, split_answer(answer)).rejected[0][1]
    assert [index for index, _ in send(broker, *[holds("We fire", CONE)] * 201).rejected] == [200]


def test_one_lapses_with_its_quote_and_a_rejected_one_does_not_come_back(broker):
    _, twin = send(broker, proposal(), edit(quote="Wear gloves", text="", line=8)).accepted
    write(broker.root, {"MEMORY.md": "- [Kiln](kiln.md)\n"})
    broker.refresh()
    assert deciding.undecided(broker) == [twin]
    deciding.reject(broker, [twin])
    again = edit(quote="Wear gloves", text="", line=8) | {"why": "Other words"}
    assert "already rejected" in send(broker, again).rejected[0][1]
    assert questions(broker, "Proposals") == []


def test_a_citation_is_watched(broker, project):
    send(broker, holds("Wear gloves\n- Wear gloves", {"missing": "tongs.py"}))
    broker.apply(accept(broker.view, *send(broker, edit()).accepted))
    assert not [one for one in questions(broker) if one.rule == "evidence-gone"]
    change(project, {"src/kiln.py": "MAX_CONE = 10\n", "tongs.py": "x\n"}, "Fire hotter")
    found = [one for one in questions(broker) if one.rule == "evidence-gone"]
    found = found[0].members
    assert len(found) == 2 and all("Fire hotter" in one.reasons[1].sentence for one in found)
    assert any("MAX_CONE = 6" in one.reasons[0].sentence for one in found)


def test_a_proposal_takes_the_place_of_its_suspect(broker, project):
    change(project, {"scripts/ship.sh": None})
    assert len(questions(broker)) == 1
    gone = {"path": "clay.md", "quote": "Run `scripts/ship.sh`", "text": ""}
    send(broker, proposal(edits=[gone], evidence=[{"missing": "scripts/ship.sh"}]))
    assert questions(broker) == []


@pytest.mark.parametrize("purpose", ["truth", "budget", "finished"])
def test_the_briefs_example_has_the_form_that_is_taken(broker, purpose):
    printed = brief(broker, purpose)
    example = printed[printed.index('{"verdict"') :].partition("\n\n")[0]
    rejected = propose(broker, split_answer(example)).rejected
    assert rejected and all(
        "not a file of the store" in why or "does not have" in why for _, why in rejected
    )
    assert str(broker.root) in printed and "memtend propose" in printed


def test_the_brief_for_an_inbox_needs_one(broker):
    with pytest.raises(MemtendError, match="empty"):
        brief(broker, "inbox")
    write(broker.root, {"inbox/2026-12-20.md": "- Buy clay\n"})
    broker.refresh()
    assert "- inbox/2026-12-20.md" in brief(broker, "inbox")


def test_purge_leaves_no_trace_in_proposals_or_citations(broker, home):
    change(broker.root.parent.parent, {"scripts/ship.sh": None})
    named = edit(quote="We fire", text="I fire") | {"why": "Oswin Thrupp says so."}
    cited = holds("We fire", {"entry": "clay.md", "quote": "Oswin Thrupp"})
    *_, other = send(
        broker, named, cited, holds("Bought from Oswin", CONE, path="clay.md"), edit()
    ).accepted
    questions(broker)
    assert any(b"Oswin" in data for data in tree(home / "state").values())
    forget(broker, "Oswin Thrupp")
    assert not any(b"Oswin" in data or b"oswin" in data for data in tree(home).values())
    assert broker.history.proposals() == [other]


def test_proposals_of_a_newer_version_are_not_overwritten(broker, home):
    send(broker, proposal())
    (file,) = home.rglob("proposals.json")
    file.write_text('{"version": 2}')
    with pytest.raises(MemtendError, match="newer"):
        send(broker, proposal())
    broker.apply(delete(broker.view, "clay"))
    assert file.read_text() == '{"version": 2}'
