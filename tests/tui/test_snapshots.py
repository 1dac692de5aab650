"""After a change that is meant: run pytest with --snapshot-update, and look at the pictures."""

import os

import pytest
from driver import send

from memtend.tui.app import MemtendApp

# The plugin sets this for itself, and the `home` fixture clears it with the developer's settings.
REPORTS = os.environ["TEXTUAL_SNAPSHOT_TEMPDIR"]
WIDE, SMALL = (120, 36), (80, 24)
SCREENS = {
    "main": (WIDE, []),
    "small": (SMALL, []),
    "search": (WIDE, ["/", "=print run"]),
    "inbox": (SMALL, ["i", "enter", "enter"]),
    "merge": (WIDE, ["j", "m", "enter"]),
    "purge": (SMALL, [*"jjjjj", "P", "enter"]),
}


@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, sample, monkeypatch, name):
    monkeypatch.setenv("TEXTUAL_SNAPSHOT_TEMPDIR", REPORTS)
    size, keys = SCREENS[name]
    app = MemtendApp(sample, "~/memory", watch=False)
    assert snap_compare(app, terminal_size=size, run_before=lambda pilot: send(pilot, *keys))
