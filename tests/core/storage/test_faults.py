import errno
import os
import shutil
from functools import partial
from itertools import count

import pytest

from memtend.core import Broker, MemtendError, add, archive, delete, merge, move, retract, sort
from memtend.core.actions.extract import extract
from memtend.core.errors import Unfinished
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.storage import disk
from support import NOW, text, tree, write

SEAM = ("write", "append", "replace", "publish", "symlink", "remove", "make_folder", "sync_folder")
STORE = {
    "MEMORY.md": "- [Ann Lee](ann-lee.md)\n- [B](b.md)\n",
    "ann-lee.md": "# Ann Lee\n\n- Rows\n",
    "b.md": "# B\n\n- Sails\n",
    "inbox/2026-12-01.md": "- Skates\n",
    "c.md": "See [B](b.md) and Ann Lee.\n",
}
PLANS = {
    "merge": lambda view: merge(view, "ann-lee", "b"),
    "archive": lambda view: archive(view, "b"),
    "delete": lambda view: delete(view, "b"),
    "move": lambda view: move(view, "b", "deep/er/z"),
    "extract": lambda view: extract(view, "b", "Sails", NewEntry("Boats", "things")),
    "file": lambda view: sort(view, "Skates", "b"),
    "purge": lambda view: purge(view, survey(view, Subject("Ann Lee"))),
}


def break_call(patch, number, fault):
    calls = count()

    def broken(real, *args, **options):
        if next(calls) == number:
            fault()
        return real(*args, **options)

    for name in SEAM:
        patch.setattr(disk, name, partial(broken, getattr(disk, name)))


def disk_full():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def state(root):
    return tree(root), sorted(path.relative_to(root) for path in root.rglob("*"))


@pytest.fixture
def fresh(tmp_path, home):
    """Opens the store anew, with one operation in its journal."""

    def opened():
        for folder in (tmp_path / "s", home):
            shutil.rmtree(folder, ignore_errors=True)
        broker = Broker.open(write(tmp_path / "s", STORE), clock=lambda: NOW)
        broker.apply(add(broker.view, "ann-lee", "Swims"))
        return broker

    return opened


@pytest.mark.parametrize("name", [name for name in PLANS if name != "purge"])
def test_a_failure_at_any_call_leaves_all_as_before(fresh, monkeypatch, name):
    for number in count():
        with fresh() as broker, monkeypatch.context() as patch:
            before, plan = state(broker.root), PLANS[name](broker.view)
            break_call(patch, number, disk_full)
            try:
                broker.apply(plan)
                break
            except MemtendError as error:
                assert "no space left" in str(error) and "Nothing was changed" in str(error)
            assert state(broker.root) == before
            assert len(broker.log()) == 1
    assert number > 20


def test_a_purge_that_fails_is_not_begun_or_is_finished_later(fresh, monkeypatch, home):
    for number in count():
        with fresh() as broker, monkeypatch.context() as patch:
            before, plan, failure = state(broker.root), PLANS["purge"](broker.view), None
            break_call(patch, number, disk_full)
            try:
                broker.apply(plan)
                break
            except MemtendError as error:
                failure = error
        with Broker.open(broker.root) as reopened:
            if isinstance(failure, Unfinished):
                left = [*tree(home).values(), *tree(reopened.root).values()]
                assert not any(b"ann lee" in data.lower() for data in left)
            else:
                assert state(reopened.root) == before
                assert reopened.undo().changes
    assert number > 20


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs fork.")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("name", PLANS)
def test_a_crash_at_any_call_is_settled_at_the_next_open(fresh, monkeypatch, home, name):
    with fresh() as broker:
        root, before = broker.root, state(broker.root)
        broker.apply(PLANS[name](broker.view))
        after = state(root)
    for number in count():
        fresh().close()
        if not (child := os.fork()):
            try:
                broker = Broker.open(root, clock=lambda: NOW)
                break_call(monkeypatch, number, lambda: os._exit(9))
                broker.apply(PLANS[name](broker.view))
                os._exit(0)
            finally:
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        with Broker.open(root) as broker:
            done = not broker.log()[0].summary.startswith("Add")
            holding = {path for path, data in tree(root).items() if b"Sails" in data}
            assert {hit.path for hit in broker.search("sails", wait=number % 8 == 0)} == holding
        assert state(root) == (after if done else before)
        assert not list(home.rglob("*.tmp"))
        if done and name == "purge":
            assert not any(b"ann lee" in data.lower() for data in tree(home).values())
        if status != 9:
            break
    assert status == 0 and done and number > 20


def agent_writes(patch, call, name, file, mode, data):
    """Have an agent write to `file` just before our first such call for a file of this name."""
    real = getattr(disk, call)

    def racing(*args, **options):
        if any(name in getattr(arg, "name", "") for arg in args):
            patch.setattr(disk, call, real)
            with open(file, mode) as out:
                out.write(data)
        real(*args, **options)

    patch.setattr(disk, call, racing)


@pytest.mark.parametrize(("call", "name"), [("write", ".memtend-"), ("replace", "a.md")])
def test_a_late_append_is_kept(open_store, monkeypatch, call, name):
    broker = open_store({"a.md": "- one\n- two\n"})
    agent_writes(monkeypatch, call, name, broker.root / "a.md", "a", "- late\n")
    broker.apply(retract(broker.view, "a", "two"))
    assert tree(broker.root) == {"a.md": b"- one\n- late\n"}


def test_a_late_rewrite_is_kept_beside_the_file(open_store, monkeypatch):
    broker = open_store({"a.md": "- one\n"})
    agent_writes(monkeypatch, "replace", "a.md", broker.root / "a.md", "w", "theirs\n")
    plan = broker.apply(add(broker.view, "a", "two"))
    assert tree(broker.root) == {"a.md": b"- one\n- two\n", "a (conflicted copy 1).md": b"theirs\n"}
    assert "conflicted copy" in plan.warnings[0]


def test_a_late_append_follows_a_moved_file(open_store, monkeypatch):
    broker = open_store({"a.md": "- one\n"})
    agent_writes(monkeypatch, "remove", "a.md", broker.root / "a.md", "a", "- late\n")
    broker.apply(move(broker.view, "a", "b"))
    assert tree(broker.root) == {"b.md": b"- one\n- late\n"}


def test_a_mode_survives_edit_move_delete_and_undo(open_store):
    broker = open_store({"a.md": "- one\n"})
    (broker.root / "a.md").chmod(0o640)
    broker.apply(add(broker.view, "a", "two"))
    broker.apply(move(broker.view, "a", "b"))
    broker.apply(delete(broker.view, "b"))
    broker.undo()
    assert (broker.root / "b.md").stat().st_mode & 0o777 == 0o640


def test_a_read_only_file_is_refused_with_the_cause(open_store):
    broker = open_store(STORE)
    (broker.root / "c.md").chmod(0o444)
    before = tree(broker.root)
    with pytest.raises(MemtendError, match=r"c\.md is read-only"):
        broker.apply(PLANS["merge"](broker.view))
    assert tree(broker.root) == before


def test_a_symlink_is_edited_through_and_stays_one(open_store, tmp_path):
    real = write(tmp_path / "outside", {"real.md": "- one\n"}) / "real.md"
    link = write(tmp_path / "s", {}) / "a.md"
    link.symlink_to("../outside/real.md")
    broker = open_store(link.parent)
    assert str(real) in broker.apply(add(broker.view, "a", "two")).warnings[0]
    broker.apply(move(broker.view, "a", "deep/b"))
    assert (broker.root / "deep/b.md").resolve() == real
    broker.apply(delete(broker.view, "b"))
    assert real.read_text() == "- one\n- two\n"
    for _ in range(3):
        broker.undo()
    assert (os.readlink(link), text(broker, "a.md")) == ("../outside/real.md", "- one\n")


def test_no_plan_writes_through_a_linked_folder(open_store, tmp_path):
    broker = open_store({"a.md": "x\n"})
    (broker.root / "out").symlink_to(write(tmp_path / "outside", {}))
    with pytest.raises(MemtendError, match="outside the store"):
        move(broker.view, "a", "out/a")
