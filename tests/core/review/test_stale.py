import shutil

import pytest

from memtend.core.check import Topic
from memtend.core.check_context import check_context
from memtend.core.finding import Answer
from memtend.core.review.kinds import topic_findings
from memtend.core.review.stale import stale_findings
from support import PROJECT, text


def stale(broker):
    return list(stale_findings(check_context(broker)))


@pytest.mark.parametrize(
    ("line", "due"),
    [
        ("2001-01-01 · Birthday is 3 May", False),
        ("2001-01-01 · Paid £40 for the frame", False),
        ("2001-01-01 · The roof leaked in the storm", False),
        ("Works at the tannery", False),
        ("2025-01-01 · Prefers letters", False),
        ("2024-12-01 · Prefers letters", True),
        ("2026-01-01 · Works at the tannery", False),
        ("2025-12-01 · Works at the tannery", True),
        ("2025-12-01 · Based in Oban", True),
        ("2025-12-01 · Works at the tannery (re-checked 2026-10-01)", False),
        ("2025-12-01 · Works at the tannery (stale 2026-10-01)", False),
        ("2025-12-01 · Works at the tannery (superseded 2026-10-01)", False),
        ("2026-07-01 · Charges £40 an hour", False),
        ("2026-06-01 · Charges £40 an hour", True),
        ("2025-06-01 · Contract runs until 2027-06-01", False),
        ("2026-11-01 · Contract runs until 2026-12-01", False),
        ("2026-11-15 · Waiting for the permit", False),
        ("2026-10-15 · Waiting for the permit", True),
        ("2020-01-01 · Tall and quiet", False),
    ],
)
def test_each_class_has_its_window(open_store, line, due):
    assert len(stale(open_store({"kit.md": f"# Kit\n\n- {line}\n"}, "plain"))) == due


def test_the_oldest_and_most_linked_come_first(open_store):
    days = {"a": "2025-02-01", "b": "2025-03-01", "c": "2020-01-01"}
    files = {f"{name}.md": f"- {day} · Lives in Oban\n" for name, day in days.items()}
    broker = open_store(files | {"d.md": "[[b]]\n", "e.md": "[[b]]\n"}, "plain")
    assert [one.path for one in stale(broker)] == ["c.md", "b.md", "a.md"]


@pytest.mark.parametrize("choice", [0, 1, 2])
def test_each_choice_settles_the_fact(sample, choice):
    first = stale(sample)[0]
    assert first.path == "people/edwin-sallow.md"
    sample.apply(first.choices[choice].act(sample.view, Answer("Works at Crake & Co")))
    assert first.key not in [one.key for one in stale(sample)]


def test_an_old_open_loop_can_be_closed(open_store, tmp_path):
    broker = open_store(shutil.copytree(PROJECT / "cli/samples/tiered", tmp_path / "t"), "tiered")
    loop = next(topic_findings(Topic.OPEN_LOOPS, check_context(broker)))
    broker.apply(loop.choices[0].act(broker.view, Answer()))
    assert "[x] 2026-12-04" in text(broker, "open-loops.md")
    assert loop.key not in [
        one.key for one in topic_findings(Topic.OPEN_LOOPS, check_context(broker))
    ]


@pytest.mark.parametrize(("day", "due"), [("2026-01-01", 0), ("2025-12-01", 1)])
def test_a_fact_of_no_class_holds_for_a_year_where_facts_are_dated(open_store, day, due):
    files = {"people/kit.md": f"# Kit\n\n## Facts\n- {day} · stated · Tall and quiet\n"}
    found = stale(open_store(files, "clawic"))
    assert [one.refs[0].note.endswith("about a year") for one in found] == [True] * due
