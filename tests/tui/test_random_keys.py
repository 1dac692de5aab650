"""Random keys and resizes, seeded. MEMTEND_LONG=1 makes the runs longer."""

import random
import shutil

import pytest

from memtend.core import MemtendError
from memtend.core.agents.registry import LAYOUTS
from memtend.tui.keys import BROWSING
from support import LONG, sample_of, tree

# These leave the app, or write for good or outside the store.
LEFT_OUT = {"q", "E", "P", "o", "F", "ctrl+p"}
KEYS = sorted({key for one in BROWSING for key in one.keys.split()} - LEFT_OUT)
COMMON = [*"jjjky1e", "enter", "enter", "enter", "escape", "escape", "ctrl+s", "=[/] x|y"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(10 if LONG else 1))
def test_nothing_crashes_and_every_write_is_an_operation(
    tmp_path, open_store, browse, layout, seed
):
    sample = sample_of(layout)
    broker = open_store(shutil.copytree(sample, tmp_path / "copy"))
    before, user, chance = tree(broker.root), browse(broker), random.Random(f"{layout}{seed}")
    for _ in range(40 if LONG else 4):
        user.run(user.pilot.resize_terminal(chance.randint(20, 160), chance.randint(6, 50)))
        user.press(*(chance.choice(chance.choice((KEYS, COMMON))) for _ in range(15)))
        assert user.screen
    with pytest.raises(MemtendError, match="nothing to undo"):
        while True:
            broker.undo()
    assert tree(broker.root) == before
