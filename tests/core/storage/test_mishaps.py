"""What can happen around a store while it is in use. MEMTEND_LONG=1 makes the runs longer."""

import errno
import os
import shutil
import subprocess
import sys
import threading

import pytest
import watchfiles

from memtend.core import Broker, MemtendError, add
from memtend.core.storage import disk, watcher
from support import LONG, text, tree, write

WRITER = """
import sys
from memtend.core import Broker, MemtendError, add
with Broker.open(sys.argv[1]) as broker:
    for n in range(int(sys.argv[3])):
        try:
            broker.apply(add(broker.view, "a", f"{sys.argv[2]} {n}"))
            print(f"- {sys.argv[2]} {n}")
        except MemtendError:
            pass
"""


def test_two_memtends_and_an_appender_lose_no_acknowledged_write(tmp_path):
    root, rounds = write(tmp_path / "s", {"a.md": "- start\n"}), 500 if LONG else 25
    commands = ([sys.executable, "-c", WRITER, root, name, str(rounds)] for name in ("one", "two"))
    writers = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for command in commands]
    appended, inode = [], None
    while any(writer.poll() is None for writer in writers):
        if inode != (inode := (root / "a.md").stat().st_ino):  # In step with them, to meet them.
            for _ in range(3):
                appended.append(f"- agent {len(appended)}")
                with open(root / "a.md", "a") as file:
                    file.write(appended[-1] + "\n")
    ours = [line for writer in writers for line in writer.communicate()[0].splitlines()]
    assert len(ours) > rounds and len(appended) > 3
    assert sorted((root / "a.md").read_text().splitlines()) == sorted(["- start", *ours, *appended])


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells who has a file open.")
def test_a_writer_that_opened_the_file_before_us_is_waited_for(open_store, monkeypatch):
    broker = open_store({"a.md": "- one\n"})
    with open(broker.root / "a.md", "a") as agent:

        def while_we_wait(seconds):
            agent.write("- late\n")
            agent.close()

        monkeypatch.setattr("time.sleep", while_we_wait)
        broker.apply(add(broker.view, "a", "two"))
    assert text(broker, "a.md") == "- one\n- two\n- late\n"


def test_a_store_still_browses_where_nothing_can_be_written(tmp_path, open_store, monkeypatch):
    def refuse(*args, **options):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    for name in ("make_folder", "write"):
        monkeypatch.setattr(disk, name, refuse)
    broker = open_store({"a.md": "- Likes quinces\n"})
    assert [hit.path for hit in broker.search("quinces")] == ["a.md"]
    with pytest.raises(MemtendError, match="read-only file system"):
        broker.apply(add(broker.view, "a", "And pears"))
    assert tree(broker.root) == {"a.md": b"- Likes quinces\n"}


@pytest.mark.parametrize("damaged", ["journal/00000002.json", "journal/pending.json", "blobs/*"])
def test_a_damaged_journal_costs_only_its_undo(open_store, home, damaged):
    broker = open_store({"a.md": "- one\n", "b.md": "- one\n"})
    for entry in "ab":
        broker.apply(add(broker.view, entry, "two"))
    state, before = broker.dirs.state_of(broker.root), tree(broker.root)
    for file in list(state.glob(damaged)) or [state / damaged]:
        file.write_bytes(b'{"version": 1, "id"')
    broker = open_store(broker.root)
    assert tree(broker.root) == before
    assert bool(broker.notices) == ("pending" in damaged)
    if "blobs" in damaged:
        with pytest.raises(MemtendError, match="journal is damaged"):
            broker.undo()
    broker.apply(add(broker.view, "a", "three"))
    broker.undo()
    assert tree(broker.root) == before


def test_a_store_that_vanishes_is_not_made_again(open_store, tmp_path):
    broker = open_store({"sub/a.md": "- one\n"})
    plan = add(broker.view, "a", "two")
    broker.root.rename(tmp_path / "away")
    for work in (broker.refresh, lambda: broker.apply(plan), lambda: broker.search("one")):
        with pytest.raises(MemtendError):
            work()
    assert not broker.root.exists()
    (tmp_path / "away").rename(broker.root)
    assert broker.apply(plan).changes


def test_a_checkout_that_changes_a_thousand_files(open_store, home):
    def branch(word):
        return {f"{n // 100}/{n}.md": f"- {word} {n}\n" for n in range(1000)}

    broker = open_store(branch("plum"))
    assert len(broker.search("plum", 0)) == 1000
    write(broker.root, branch("pear"))
    shutil.rmtree(broker.root / "9")
    assert not broker.search("plum", 0)
    assert len(broker.search("pear", 0)) == 900


def test_without_watches_it_polls(tmp_path, monkeypatch):
    def none_left(*paths, **options):
        raise OSError(errno.ENOSPC, "OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", none_left)
    monkeypatch.setattr(watcher, "_POLL_SECONDS", 0)
    stop = threading.Event()
    with Broker.open(write(tmp_path / "s", {})) as broker:
        wakeups = broker.watch(stop)
        assert [next(wakeups), next(wakeups)] == [None, None]
        stop.set()
        assert not list(wakeups)
