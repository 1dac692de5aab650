"""After a change that is meant: run pytest with --snapshot-update, and look at the pictures."""

import os
import shutil

import pytest

from driver import send
from memtend.tui.app import MemtendApp
from support import NOW, sample_of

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
