"""What each version of our formats left on disk still opens whole. Never edit `stored/`."""

import shutil

import pytest

from driver import driving
from memtend.core import MemtendError, add
from memtend.core.review.session import Review
from memtend.core.storage.app_dirs import AppDirs
from support import PROJECT, TODAY, text


@pytest.fixture(params=sorted(PROJECT.glob("tests/stored/*")), ids=lambda folder: folder.name)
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
