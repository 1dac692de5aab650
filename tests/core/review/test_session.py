"""Snapshots, what others changed, and the review's memory."""

import shutil
import subprocess
from datetime import timedelta

import pytest

from memtend.core import Broker, MemtendError, add, delete, move
from memtend.core.actions.entries import bring_back
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.review.session import Review, unseen_changes
from support import NOW, SAMPLE, text, tree, write

ADA = "people/ada-quill.md"


@pytest.fixture
def store(tmp_path):
    """The sample store after its first review, with a clock that `days` moves on."""
    root = shutil.copytree(SAMPLE, tmp_path / "memory")
    with Broker.open(root, clock=lambda: NOW + timedelta(broker.days)) as broker:
        broker.days = 0
        Review(broker).end()
        yield broker


def agent_appends(broker, path, line):
    with open(broker.root / path, "a", encoding="utf-8") as file:
        file.write(line + "\n")
    broker.refresh()


def asked(broker, rule="changed"):
    return [item for item in Review(broker).items() if item.finding.rule == rule]


def changed_lines(broker):
    diffs = {change.path: change.diff(0) for change in broker.history.changes()}
    return {path: [line for line in diff if line[0] != "@"] for path, diff in diffs.items()}


def test_our_own_work_is_not_news_even_in_a_file_that_an_agent_changed(store):
    agent_appends(store, ADA, "Likes eels")
    store.apply(add(store.view, ADA, "Has a new burin"))
    store.apply(move(store.view, ADA, "people/quill.md"))
    store.apply(delete(store.view, "marit-oake"))
    assert changed_lines(store) == {"people/quill.md": ["+Likes eels"]}


def test_a_write_under_another_name_is_news(store):
    store.apply(add(store.view, ADA, "Likes eels"), actor="an agent")
    assert [item.finding.path for item in asked(store)] == [ADA]


def test_revert_and_bring_back_restore_the_bytes(store):
    before = tree(store.root)
    (store.root / "people/marit-oake.md").unlink()
    agent_appends(store, ADA, "Likes eels")
    for item in asked(store):
        store.apply(item.finding.choices[-1].plan(store.view))
    assert {**tree(store.root), "INDEX.md": b""} == {**before, "INDEX.md": b""}
    assert "| People | 15 |" in text(store, "INDEX.md")
    assert not store.history.changes()


def test_only_what_was_kept_stops_being_news(store):
    agent_appends(store, ADA, "Likes eels")
    agent_appends(store, "people/marit-oake.md", "Likes owls")
    review = Review(store)
    ada, marit = asked(store)
    review.settle([ada], mute=True)
    review.skip(marit)
    assert Review(store).skipped == {marit.finding.key}  # It resumes.
    agent_appends(store, "people/tobias-fenn.md", "Arrived during the review")
    review.end()
    assert changed_lines(store).keys() == {"people/marit-oake.md", "people/tobias-fenn.md"}
    assert len(unseen_changes(store)) == 2 and not Review(store).skipped


def test_a_snooze_ends_and_never_does_not(store):
    first, second, *rest = asked(store, "inbox")
    review = Review(store)
    review.settle([first], snooze=True)
    review.settle([second], mute=True)
    review.end()
    assert len(asked(store, "inbox")) == len(rest)
    assert not store.history.review_state.is_due("weekly", store.view.today)
    store.days = 31
    assert len(asked(store, "inbox")) == len(rest) + 1
    assert store.history.review_state.is_due("weekly", store.view.today)
    assert not store.history.review_state.is_due("on-demand", store.view.today)


def test_retention_is_bounded_and_keeps_the_baseline(store, home):
    for day in range(1, 41):
        store.days = day
        agent_appends(store, ADA, f"Day {store.days}")
        store.history.snapshot_daily()
        store.history.snapshot_daily()
    assert len(list(home.rglob("snapshots/*"))) == 16
    assert len(list(home.rglob("blobs/*"))) == len(store.view.cards) + 15
    assert len(changed_lines(store)[ADA]) == 40


def test_a_deleted_entry_is_recalled_by_its_title(store):
    data = (store.root / ADA).read_bytes()
    (store.root / ADA).unlink()
    store.refresh()
    store.apply(bring_back(store.view, *store.history.recall("Ada Quill")))
    assert (store.root / ADA).read_bytes() == data
    with pytest.raises(MemtendError, match="No snapshot"):
        store.history.recall("Ada Quill")


def test_a_purge_reaches_the_snapshots_even_of_a_file_that_has_gone(store, home):
    facts = [fact.text.encode() for fact in store.view.document("people/corvin-blake.md").facts]
    (store.root / "people/corvin-blake.md").unlink()
    store.refresh()
    store.apply(purge(store.view, survey(store.view, Subject("Corvin Blake"))))
    ours = b"".join(tree(home).values())
    assert b"corvin" not in ours.lower() and not any(fact in ours for fact in facts)
    assert not store.history.changes()


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed.")
def test_a_first_review_takes_last_week_from_git(tmp_path, open_store, monkeypatch):
    root = write(tmp_path / "notes", {"a.md": "Old\n", "b.md": "Same\n"})
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(name, "2026-11-01T10:00:00Z")
    git = ["git", "-C", root, "-c", "user.name=x", "-c", "user.email=x@example.org"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *words], check=True)
    (item,) = asked(open_store(write(root, {"a.md": "New\n"})))
    assert item.finding.change[:3] == ("a.md", b"Old\n", b"New\n")


def test_a_snapshot_of_an_empty_folder_does_not_use_up_the_day(open_store):
    empty = open_store({})
    empty.history.snapshot_daily()
    later = open_store({"kiln.md": "Cone 6\n"})
    later.history.snapshot_daily()
    (later.root / "kiln.md").unlink()
    later.refresh()
    assert later.history.recall("kiln") == ("kiln.md", b"Cone 6\n")
