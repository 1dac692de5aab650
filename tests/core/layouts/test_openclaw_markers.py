import pytest

from memtend.core import add, merge, retract, supersede
from memtend.core.actions import corrections
from memtend.core.actions.extract import extract
from memtend.core.plan import Correction
from memtend.core.purge import plan
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from support import TODAY, ref, text

HEAD = "# Memory\n\n## Studio\n- Opens at nine\n"
TITLE = "\n## Promoted From Short-Term Memory (2026-09-04)\n\n"
TAIL = " [score=0.812 recalls=3 source=memory/2026-09-01.md:3-3] <!-- trigger: boiler -->\n"
BOILER = f"<!-- openclaw-memory-promotion:k1 -->\n- Odo Pennick services the boiler{TAIL}"
ROOF = "<!-- openclaw-memory-promotion:k2 -->\n- The roof leaks <!-- importance: 6 -->\n"
CURATED = HEAD + TITLE + BOILER + ROOF
ACTIVE = "<!-- observed: 2026-09-04 | status: active -->\n"
PAST = "<!-- observed: 2026-09-04 | status: superseded -->\n"
NEW = f"<!-- observed: {TODAY} | status: active -->\n"


@pytest.fixture
def studio(open_store):
    return open_store({"MEMORY.md": CURATED, "memory/house.md": "# House\n"}, "openclaw")


def test_a_retracted_bullet_takes_its_marker(studio):
    studio.apply(retract(studio.view, "MEMORY.md", "services"))
    assert text(studio, "MEMORY.md") == HEAD + TITLE + ROOF


def test_a_purged_bullet_takes_its_marker(studio):
    studio.apply(plan.purge(studio.view, survey(studio.view, Subject("Odo Pennick"))))
    assert text(studio, "MEMORY.md") == HEAD + TITLE + ROOF


def test_a_superseded_bullet_keeps_its_marker_and_its_tail_last(studio):
    studio.apply(supersede(studio.view, "MEMORY.md", "services", "Nobody does"))
    expected = CURATED.replace("Odo Pennick services the boiler", "Nobody does")
    assert text(studio, "MEMORY.md") == expected


def test_a_moved_bullet_takes_its_marker_and_leaves_nothing_in_the_section(studio):
    studio.apply(extract(studio.view, "MEMORY.md", "services", "house"))
    assert (
        text(studio, "MEMORY.md")
        == f"{HEAD}\n## Notes\n\n- See [House](memory/house.md)\n{TITLE}{ROOF}"
    )
    assert text(studio, "memory/house.md") == f"# House\n\n{BOILER}"


def test_a_moved_section_leaves_no_promoted_heading(studio):
    studio.apply(extract(studio.view, "MEMORY.md", TITLE.strip("#\n "), "house"))
    assert text(studio, "MEMORY.md") == f"{HEAD}\n## Notes\n\n- See [House](memory/house.md)\n"
    assert text(studio, "memory/house.md") == f"# House\n{TITLE}{BOILER}{ROOF}"


def test_a_new_fact_goes_above_the_promoted_sections(open_store):
    broker = open_store({"MEMORY.md": HEAD + TITLE + BOILER + TITLE + ROOF}, "openclaw")
    broker.apply(add(broker.view, "MEMORY.md", "Shuts at five"))
    assert (
        text(broker, "MEMORY.md")
        == f"{HEAD}\n## Notes\n\n- Shuts at five\n{TITLE}{BOILER}{TITLE}{ROOF}"
    )


def test_a_merge_keeps_each_marker_above_its_bullet(open_store):
    other = f"# House\n\n- Has a cellar\n{TITLE}{BOILER}{ROOF}"
    broker = open_store({"MEMORY.md": HEAD + TITLE + BOILER, "memory/h.md": other}, "openclaw")
    broker.apply(merge(broker.view, "MEMORY.md", "h", into="MEMORY.md"))
    above, promoted = text(broker, "MEMORY.md").split(TITLE)
    assert "Has a cellar" in above
    assert promoted == f"{BOILER}\n{ROOF}"


@pytest.mark.parametrize("path", ["USER.md", "users/nessa/USER.md"])
@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_replaced_bullet_of_the_user_stays_as_superseded(open_store, path, gap):
    files = {path: f"# User\n\n{ACTIVE}{gap}- Wants tea\n", "users/nessa/plan.md": "- x\n"}
    broker = open_store(files | {"MEMORY.md": HEAD}, "openclaw")
    assert broker.layout.always_loaded(broker.view) == ["MEMORY.md", path]
    assert set(broker.view.cards) == {"MEMORY.md", path}
    expected = f"# User\n\n{PAST}{gap}- Wants tea\n\n{NEW}{gap}- Wants cocoa\n"
    broker.apply(
        corrections.correct(broker.view, [Correction(ref(broker.view, path, "tea"), "cocoa", True)])
    )
    assert text(broker, path) == expected
    broker.undo()
    broker.apply(supersede(broker.view, path, "tea", "Wants cocoa"))
    assert text(broker, path) == expected
    assert [fact.state for fact in broker.view.document(path).facts] == ["superseded", "current"]
    broker.apply(add(broker.view, path, "Rises early"))
    assert text(broker, path) == f"{expected}\n{NEW}- Rises early\n"
    broker.apply(retract(broker.view, path, "Rises"))
    assert text(broker, path) == expected


def test_a_dreaming_report_is_searched_but_is_no_memory(open_store):
    report = "memory/dreaming/deep/2026-09-04.md"
    broker = open_store({report: "- The boiler came up twice\n"}, "openclaw")
    assert [hit.path for hit in broker.search("boiler")] == [report]
    assert broker.view.card(report).role != "entry"
