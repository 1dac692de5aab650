"""After a change that is meant: run pytest with --snapshot-update, and look at the pictures."""

import os
import shutil

import pytest

from driver import send
from memtend.core import Broker
from memtend.core.discovery import all_stores
from memtend.core.storage.app_dirs import AppDirs
from memtend.tui.app import MemtendApp
from memtend.tui.home.app import HomeApp
from support import NOW, SAMPLE, sample_of, write

WIDE, SMALL = (120, 36), (80, 24)
SCREENS = {
    "main": (WIDE, []),
    "small": (SMALL, []),
    "search": (WIDE, ["/", "=print run"]),
    "inbox": (SMALL, ["i", "enter", "enter"]),
    "closing": (SMALL, ["D"]),
    "merge": (WIDE, ["j", "m", "enter"]),
    "purge": (SMALL, [*"jjjjj", "P", "enter"]),
}


@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, sample, name):
    size, keys = SCREENS[name]
    app = MemtendApp(sample, "~/memory", watch=False)
    assert snap_compare(app, terminal_size=size, run_before=lambda pilot: send(pilot, *keys))


def test_home(snap_compare, tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "Clawic/data/memory")
    write(tmp_path / ".hermes/memories", {"MEMORY.md": "Shop password: Tr0ub4dor&3x\n"})
    dirs = AppDirs.from_environment()
    app = HomeApp(dirs, all_stores(tmp_path, dirs))
    for row in app._home._list.all:
        row.broker = Broker.open(row.store.root, clock=lambda: NOW)
    assert snap_compare(app, terminal_size=SMALL, run_before=send)


PROSE = {
    "first": ("claude", WIDE, []),
    "reading": ("claude", SMALL, ["/", "=real database", "enter", "enter"]),
    "diary": ("openclaw", SMALL, ["i"]),
}


@pytest.mark.parametrize("name", PROSE)
def test_prose(snap_compare, open_store, tmp_path, name):
    layout, size, keys = PROSE[name]
    root = shutil.copytree(sample_of(layout), tmp_path / "memory")
    for file in root.rglob("*.md"):  # Undated prose is as old as its file.
        os.utime(file, (NOW.timestamp() - 9 * 86400,) * 2)
    app = MemtendApp(open_store(root, layout), "~/memory", watch=False)
    assert snap_compare(app, terminal_size=size, run_before=lambda pilot: send(pilot, *keys))
