import pytest

from memtend.core.review.session import Review
from memtend.tui.screens.sheet import SheetScreen
from support import text, write

NOTE = "memory/2026-12-20.md"
MEMORY = "# Memory\n\n## Studio\n- Opens at nine\n"
DAY = (
    "# Sunday\n\n## Decisions\n- **Glaze tests** go on the bottom shelf\n\n## Done\n- Sold a jug\n"
)


@pytest.fixture
def diary(open_store):
    return open_store({"MEMORY.md": MEMORY, NOTE: DAY}, "openclaw")


def test_one_key_keeps_the_picked_line_of_a_note_shown_whole(browse, diary):
    user = browse(diary).press("i")
    assert "Sold a jug" in user.screen
    assert "**" not in user.screen
    user.press("y")
    assert "## Decisions\n- 2026-12-20 · **Glaze tests** go" in text(diary, "MEMORY.md")
    assert text(diary, NOTE) == DAY
    assert "The inbox is clear" in user.press("escape", "i").toast


def test_lines_are_passed_reworded_and_placed_as_one_operation(browse, diary):
    user = browse(diary).press("i", "l", "p", "e", *" to Odo", "enter", "m", *"Stud", "enter")
    assert "under “Studio”" in user.screen
    user.press("enter")
    assert text(diary, "MEMORY.md") == MEMORY + "- 2026-12-20 · Sold a jug to Odo\n"
    user.press("u")
    assert text(diary, "MEMORY.md") == MEMORY
    assert "may be worth keeping" in user.screen


def test_going_back_asks_before_it_loses_decisions(browse, diary):
    user = browse(diary).press("i", "l", "j", "y", "escape")
    assert "would be lost" in user.screen
    assert "2 of 2 lines" in user.press("escape").screen
    user.press("u", "escape")
    assert not isinstance(user.app.screen, SheetScreen)
    assert text(diary, "MEMORY.md") == MEMORY


@pytest.mark.parametrize(
    ("keys", "left"), [("nx", "- Has a wheel\n- Has a cat\n"), ("nyX", "- Has a moat\n")]
)
def test_an_agents_statements_are_reverted_one_by_one(browse, open_store, keys, left):
    broker = open_store({"MEMORY.md": MEMORY}, "openclaw")
    Review(broker).end()
    write(broker.root, {"MEMORY.md": MEMORY + "- Has a wheel\n- Has a moat\n- Has a cat\n"})
    user = browse(broker).sweep().press("w", "l", *keys, "enter")
    assert text(broker, "MEMORY.md") == MEMORY + left
    assert "All done" in user.screen


def test_notes_that_are_over_a_week_old_can_be_sorted(browse, open_store):
    broker = open_store({"MEMORY.md": MEMORY, "memory/2026-11-02.md": DAY}, "openclaw")
    user = browse(broker).press("i")
    assert "Sort the older notes" in user.screen
    user.press("y")
    assert "Glaze tests" in text(broker, "MEMORY.md")
    assert "The inbox is clear" in user.press("escape", "i").toast


def test_a_note_that_has_only_just_arrived_is_found(browse, open_store):
    broker = open_store({"MEMORY.md": MEMORY}, "openclaw")
    user = browse(broker)
    write(broker.root, {NOTE: DAY})
    assert "Sold a jug" in user.press("i").screen
