"""What each version of our formats left on disk still opens whole. Never edit `stored/`."""

import json
import os
import shutil

import pytest

from driver import driving
from memtend.core import MemtendError, add
from memtend.core.check_context import check_context
from memtend.core.review.kinds import WEEKLY
from memtend.core.review.session import Review
from memtend.core.storage.app_dirs import AppDirs
from support import PROJECT, TODAY, text, write

MORE = PROJECT / "tests/stored/v1-more"
MUTED_FILES_TIME = 1735732800  # Some rules go by a file's age, which a checkout does not keep.


@pytest.fixture(params=sorted(PROJECT.glob("tests/stored/v[0-9]")), ids=lambda folder: folder.name)
def stored(request, tmp_path, open_store):
    """A store after a snapshot, a purge, an agent's fact, an undone move, a review and a crash."""
    folder, dirs = request.param, AppDirs.from_environment()
    root = shutil.copytree(folder / "store", tmp_path / "store").resolve()
    shutil.copytree(folder / "state", dirs.state_of(root))
    shutil.copy(folder / "key.json", dirs.state)
    dirs.config.mkdir()
    shutil.copy(folder / "settings.json", dirs.config)
    return open_store(root)


def test_the_journal_redoes_and_undoes(stored):
    assert [operation.actor for operation in stored.log()][2] == "potter-agent"
    stored.redo()
    assert "ash" in text(stored, "shed/glaze.md")
    stored.undo()
    stored.undo()
    assert text(stored, "kiln.md") == "# Kiln\n\n- Fired on Mondays\n- See [[wheel]]\n"


def test_the_snapshot_and_the_review_remember(stored):
    assert stored.history.recall("shelf") == ("shelf.md", b"# Shelf\n\n- Is of oak\n")
    assert [item.finding.path for item in Review(stored).items()] == ["shelf.md"]
    assert stored.history.uses() == {"kiln.md": [TODAY]}


def test_the_tombstone_still_blocks(stored):
    with pytest.raises(MemtendError, match="purged"):
        stored.apply(add(stored.view, "kiln", "Lent by Orsolya Venn"))


def test_the_theme_and_the_draft_come_back(stored):
    with driving(stored) as user:
        assert user.app.theme_name == "light"
        user.press("enter").press("enter")
    assert "- Needs a new door" in text(stored, "kiln.md")


def test_the_muted_change_stays_muted(stored):
    def asked():
        return {item.finding.path for item in Review(stored).items()}

    assert "kiln.md" not in asked()
    stored.history.update_review_state(lambda state: state._replace(muted={}))
    assert "kiln.md" in asked()


@pytest.mark.parametrize("folder", sorted(MORE.glob("muted/*")), ids=lambda folder: folder.name)
def test_muted_findings_stay_muted(folder, tmp_path, open_store):
    """`findings.json` has the rule, path and line of each finding that was muted."""
    root = shutil.copytree(folder / "store", tmp_path / "project/store")
    (tmp_path / "project/.agents").mkdir()
    for file in root.rglob("*"):
        os.utime(file, (MUTED_FILES_TIME, MUTED_FILES_TIME))
    broker = open_store(root, folder.name)
    broker.update_index()
    write(broker.dirs.state_of(broker.root), {"review.json": (folder / "review.json").read_bytes()})
    muted = json.loads((folder / "findings.json").read_bytes())

    context, state = check_context(broker), broker.history.review_state
    found = [finding for kind in WEEKLY for finding in kind.find(context)]
    same = [one for one in found if [one.rule, one.path, one.line] in muted]
    assert [one for one in same if not state.is_muted(one.key, broker.view.today)] == []
    assert {one.rule for one in same} == {rule for rule, _, _ in muted}


@pytest.mark.parametrize("file", sorted(MORE.glob("drafts/*.json")), ids=lambda file: file.stem)
def test_a_draft_comes_back_in_its_dialog(file, tmp_path, open_store):
    broker = open_store(shutil.copytree(MORE / "drafts/store", tmp_path / "store"), "tiered")
    write(broker.dirs.state_of(broker.root), {"workspaces/crashed.json": file.read_bytes()})
    key, title, typed, _, _ = json.loads(file.read_bytes())["draft"]
    with driving(broker) as user:
        screen = user.press("enter").screen
        assert user.app.screen.text == typed
    # A key that cannot be pressed again for the user gives its text back as a note.
    assert ("A note for the inbox" if key == "wiki.audit" else title) in screen


def test_a_waiting_proposal_is_still_accepted(open_store):
    broker = open_store({"kiln.md": "- We fire to cone 9\n", "log.md": "- Cone 6 from now on\n"})
    state = broker.dirs.state_of(broker.root)
    state.mkdir(parents=True, exist_ok=True)
    shutil.copy(PROJECT / "tests/stored/proposals-v1.json", state / "proposals.json")
    (item,) = (item for item in Review(broker).items() if item.finding.rule == "proposal")
    broker.apply(item.finding.choices[0].act(broker.view, None))
    assert text(broker, "kiln.md") == "- We fire to cone 6\n"
