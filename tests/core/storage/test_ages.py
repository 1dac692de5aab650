import os
from datetime import UTC, datetime

import pytest
from projects import JUNE, STORE, change, outside_git, start

from memtend.core import Broker
from memtend.core.layouts.shared.idleness import last_use
from repositories import git, needs_git
from support import write

pytestmark = needs_git


def ages(broker, path="a.md"):
    broker.refresh()
    doc, known = broker.view.document(path), broker.history.line_ages()
    found = (known.of(doc, range(f.block.start, f.block.end), f) for f in doc.facts)
    return [(age.day, age.basis) for age in found]


@pytest.fixture
def clone(tmp_path, open_store):
    project = start(tmp_path / "shop", {"a.md": "- Old\n- Moved\n", "b.md": "- Renamed\n"})
    git(project, "mv", f"{STORE}/b.md", f"{STORE}/c.md")
    change(project, {f"{STORE}/a.md": "-  Moved\n- Old\n- New\n- 2025-05-05 · stated · Dated\n"})
    git(tmp_path, "clone", "-q", project, "clone")
    return open_store(tmp_path / "clone" / STORE, "claude")


def test_a_line_is_as_old_as_its_own_date_or_its_commit(clone):
    march, june = ("2026-03-10", "git's blame"), ("2026-06-10", "git's blame")
    assert ages(clone) == [march, march, june, ("2025-05-05", "its own date")]
    assert ages(clone, "c.md") == [march]


def test_a_fresh_clone_makes_no_file_new(clone, open_store):
    assert clone.update_ages() == {"a.md", "c.md"}
    again = open_store(clone.root, "claude")
    assert again.view.cards["c.md"].updated == "2026-03-10"
    assert last_use(again.view, again.view.document("c.md"), []) == (
        "2026-03-10",
        "its last commit",
    )
    write(clone.root, {"c.md": "- Renamed\n- Typed\n"})
    clone.refresh()
    assert clone.update_ages() == set() and not clone.view.cards["c.md"].committed


def test_outside_git_the_snapshots_and_the_file_give_the_latest_day_possible(tmp_path):
    root = outside_git(tmp_path / "shop", tmp_path, {"a.md": "- Old\n"})
    with Broker.open(root, clock=lambda: datetime.fromisoformat(JUNE)) as broker:
        broker.history.snapshot()
        assert ages(broker) == [("2026-03-10", "its file's last change")]
        write(root, {"a.md": "- Old\n- New\n\n## Seen 2026-07-01\n\n- Headed\n"})
        os.utime(root / "a.md", (datetime(2026, 9, 9, 12, tzinfo=UTC).timestamp(),) * 2)
        assert ages(broker) == [
            ("2026-03-10", "the file's date in the first snapshot that has it"),
            ("2026-09-09", "its file's last change"),
            ("2026-07-01", "the date in its heading"),
        ]


def test_a_snapshot_whose_blobs_have_no_earlier_date_gives_its_own_day(tmp_path):
    """The released version kept no file's date."""
    root = outside_git(tmp_path / "shop", tmp_path, {"a.md": "- Old\n"}, JUNE)
    with Broker.open(root, clock=lambda: datetime.fromisoformat(JUNE)) as broker:
        broker.history.snapshot()
        write(root, {"a.md": "- Old\n\n## More\n"})
        os.utime(root / "a.md", (datetime(2026, 9, 9, 12, tzinfo=UTC).timestamp(),) * 2)
        assert ages(broker) == [("2026-06-10", "the first snapshot that has it")]
