"""After a change that is meant: run pytest with --snapshot-update, and look at the pictures."""

import pytest

from driver import send
from memtend.tui.app import MemtendApp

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
def test_screen(snap_compare, sample, name):
    size, keys = SCREENS[name]
    app = MemtendApp(sample, "~/memory", watch=False)
    assert snap_compare(app, terminal_size=size, run_before=lambda pilot: send(pilot, *keys))
