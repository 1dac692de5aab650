"""What differs from system to system: syncing, typed paths, the editor's command and watching."""

import errno
import os
import sys
import threading

import pytest

from memtend.core import MemtendError, add, move, new
from memtend.core.storage import disk, spelling, watcher
from memtend.tui.external_editor import split_command
from support import tree, write

FULL_SYNC = 51


def sync_as_on_macos(monkeypatch, folder, failure):
    """Save a file, and return the calls that sync it. The full sync fails with this errno."""
    fcntl, calls = pytest.importorskip("fcntl"), []

    def control(descriptor, command):
        calls.append(command)
        if failure:
            raise OSError(failure, os.strerror(failure))

    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(fcntl, "F_FULLFSYNC", FULL_SYNC, raising=False)
        patch.setattr(fcntl, "fcntl", control)
        patch.setattr(os, "fsync", lambda descriptor: calls.append("fsync"))
        disk.save(folder / "a", b"one")
        disk.append(folder / "a", b"two")
    return calls


def test_macos_is_asked_for_a_full_sync(tmp_path, monkeypatch):
    assert sync_as_on_macos(monkeypatch, tmp_path, 0) == [FULL_SYNC] * 3


def test_a_mount_without_it_gets_a_plain_sync(tmp_path, monkeypatch):
    assert sync_as_on_macos(monkeypatch, tmp_path, errno.ENOTSUP) == [FULL_SYNC, "fsync"] * 3


def test_a_full_sync_that_fails_is_not_hidden(tmp_path, monkeypatch):
    with pytest.raises(OSError, match="Input/output"):
        sync_as_on_macos(monkeypatch, tmp_path, errno.EIO)
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize(
    ("command", "on_windows", "words"),
    [
        (r'"C:\Program Files\Ed\ed.exe" --wait', True, [r"C:\Program Files\Ed\ed.exe", "--wait"]),
        (r"C:\O'Hara\ed.exe #1", True, [r"C:\O'Hara\ed.exe", "#1"]),
        (r'C:\ed.exe --dir="C:\My Notes"', True, [r"C:\ed.exe", r"--dir=C:\My Notes"]),
        (r"/My\ Apps/ed -c 'set tw=0'", False, ["/My Apps/ed", "-c", "set tw=0"]),
    ],
)
def test_the_editors_command_is_split_as_the_system_does(command, on_windows, words):
    assert split_command(command, on_windows) == words


def test_on_windows_a_backslash_parts_folders(open_store, monkeypatch):
    monkeypatch.setattr(spelling, "SEPARATOR", "\\")
    broker = open_store({"people/ada.md": "# Ada\n"})
    broker.apply(add(broker.view, r"people\ada.md", "Rows"))
    broker.apply(move(broker.view, r".\people\ada", "old\\friends\\"))
    broker.apply(new(broker.view, "Bo", folder=r"old\foes"))
    assert set(tree(broker.root)) == {"old/friends/ada.md", "old/foes/bo.md"}
    with pytest.raises(MemtendError, match="outside the store"):
        move(broker.view, "ada", r"..\ada.md")


def test_elsewhere_a_backslash_is_refused_in_a_new_name(open_store, monkeypatch):
    monkeypatch.setattr(spelling, "SEPARATOR", "/")
    with pytest.raises(MemtendError, match="not a safe name"):
        move(open_store({"ada.md": "# Ada\n"}).view, "ada", r"people\ada.md")


@pytest.fixture
def watch(tmp_path, monkeypatch):
    """Start watching a store, with no wake-up for quiet. One that never comes ends the test."""
    monkeypatch.setattr(watcher, "_QUIET_TICKS", 10**6)
    monkeypatch.setattr(watcher, "_TICK_SECONDS", 0.05)
    stop = threading.Event()
    deadline = threading.Timer(20, stop.set)
    deadline.start()

    def started(files, scope):
        root = write(tmp_path / "watched", files)
        wakeups = watcher.wakeups(root, scope, stop)
        next(wakeups)  # The watch is set.
        return root, wakeups

    yield started
    deadline.cancel()
    stop.set()


@pytest.mark.parametrize("scope", [("MEMORY.md",), ("MEMORY.md", "memory"), ("",)])
@pytest.mark.parametrize("files", [{"MEMORY.md": "", "memory/a.md": ""}, {}])
def test_a_file_is_seen_each_time_that_a_rename_replaces_it(watch, scope, files):
    root, wakeups = watch(files, scope)
    for number in range(3):
        write(root, {"new.tmp": str(number)})
        os.replace(root / "new.tmp", root / "MEMORY.md")
        next(wakeups)


def test_a_folder_that_is_replaced_is_watched_anew(watch):
    root, wakeups = watch({"memory/deep/a.md": "", "new/deep/a.md": ""}, ("memory",))
    (root / "memory").rename(root / "old")
    (root / "new").rename(root / "memory")
    next(wakeups)  # The new watch is set.
    write(root, {"memory/deep/a.md": "- Rows\n"})
    next(wakeups)
