import pytest

from memtend.core.review.kinds import AGENT_CHANGES
from memtend.core.review.session import Review
from memtend.core.sheet import Decision
from support import text, write

BEFORE = "# Kiln\n\n- Fires to cone six\n- Door sticks\n\nServiced in May.\n\n## Shelves\n- Three\n"
AFTER = (
    "# Kiln\n\n- Fires to cone ten\n- Needs a vent\n- Hums loudly\n\n## Shelves\n- Three\n"
    "\nWash them yearly.\n"
)


@pytest.fixture
def changed(open_store):
    def change(before, after):
        broker = open_store({"MEMORY.md": before}, "openclaw")
        Review(broker).end()
        write(broker.root, {"MEMORY.md": after})
        broker.refresh()
        return broker

    return change


def finding(broker):
    [item] = Review(broker).items(AGENT_CHANGES)
    return item.finding


def decide(broker, sheet, decisions):
    rows = {row.fact.text: at for at, row in enumerate(sheet.rows) if row.choices}
    broker.apply(sheet.plan(broker.view, {rows[said]: one for said, one in decisions.items()}))
    return text(broker, "MEMORY.md")


@pytest.mark.parametrize(
    ("said", "old", "new"),
    [
        ("Needs a vent", "- Needs a vent\n", ""),
        ("Hums loudly", "- Hums loudly\n", ""),
        ("Fires to cone ten", "ten", "six"),
        ("Door sticks", "loudly\n", "loudly\n- Door sticks\n"),
        ("Serviced in May.", "## Shelves", "Serviced in May.\n\n## Shelves"),
        ("Wash them yearly.", "\nWash them yearly.\n", ""),
    ],
)
def test_one_statement_is_reverted_and_the_rest_stays(changed, said, old, new):
    broker = changed(BEFORE, AFTER)
    sheet = finding(broker).choices[-1].opens(broker.view)
    assert decide(broker, sheet, {said: Decision("x")}) == AFTER.replace(old, new)


def test_an_edit_keeps_line_ends_and_what_the_agent_wrote_meanwhile(changed):
    after = AFTER.replace("\n", "\r\n").encode()
    broker = changed(BEFORE.replace("\n", "\r\n").encode(), after)
    sheet = finding(broker).choices[-1].opens(broker.view)
    write(broker.root, {"MEMORY.md": after + b"\r\nLater.\r\n"})
    broker.refresh()
    decide(broker, sheet, {"Needs a vent": Decision("e", "Has a vent")})
    expected = after.replace(b"Needs", b"Has") + b"\r\nLater.\r\n"
    assert (broker.root / "MEMORY.md").read_bytes() == expected


def test_reverting_every_statement_gives_back_the_old_bytes(changed):
    broker = changed(BEFORE, AFTER)
    sheet = finding(broker).choices[-1].opens(broker.view)
    every = {row.fact.text: Decision("x") for row in sheet.rows if row.choices}
    assert decide(broker, sheet, every) == BEFORE


def test_what_was_left_line_by_line_is_not_asked_again(changed):
    broker = changed("- Old\n", "- Old\n- Needs a vent\n- Hums loudly\n")
    decide(broker, finding(broker).choices[-1].opens(broker.view), {"Hums loudly": Decision("x")})
    assert list(Review(broker).items(AGENT_CHANGES)) == []


@pytest.mark.parametrize(("size", "is_safe"), [(10, True), (6000, False)])
def test_a_change_that_goes_over_the_budget_is_never_safe(changed, size, is_safe):
    found = finding(changed(BEFORE, BEFORE + "- " + "clay " * size + "\n"))
    assert found.choices[0].safe == found.suggests == is_safe
    assert any("over its limit" in reason.sentence for reason in found.reasons) != is_safe
