import pytest
from projects import MARCH, STORE, YESTERDAY, change, choose, entry, questions, start

from memtend.core.actions.echoes import find_echoes, with_echoes
from memtend.core.review.session import Review
from repositories import needs_git
from support import text, tree, write

pytestmark = needs_git
WORK = {"src/other.py": "x = 1\n"}
LAUNCH = {
    "MEMORY.md": "- [Launch](launch.md) — Launch is blocked on #41\n",
    "launch.md": entry(
        "Launch is blocked on #41", "Blocked on #41, the tax bug", "Prices have tax"
    ),
}


@pytest.fixture
def store(tmp_path, open_store):
    def opened(memory, message=None, changes=WORK, when=MARCH):
        project = start(
            tmp_path / "shop", {"a.md": memory} if isinstance(memory, str) else memory, when=when
        )
        if message:
            change(project, changes, message)
        return open_store(project / STORE, "claude")

    return opened


@pytest.mark.parametrize(
    ("line", "message", "said"),
    [
        ("Waiting for #41", "Round the tax\n\nFixes #41", "#41 was closed by"),
        ("[ ] Round the tax, #41", "Closes #41", "#41 was closed by"),
        ("#41 is still open", "Resolved: #41", "#41 was closed by"),
        ("PR #12 is open, with the glaze picker", "Merge pull request #12 from bo/glaze", "merged"),
        ("La migración está bloqueada: issue #12", "Move the queue (#12)", "merged"),
    ],
)
def test_a_commit_that_closes_the_number_is_the_evidence(store, line, message, said):
    (found,) = questions(store(f"- {line}\n", message))
    assert (found.rule, found.suggests) == ("pending", False)
    assert said in found.reasons[0].sentence and "f" not in [c.key for c in found.choices]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("The move to the new queue is in progress", "Move to the new queue"),
        ("BUG: voucher totals are rounded twice", "Round voucher totals only once"),
        ("Read #41 before working on the firing code", "Fixes #41"),
        ("Read `kiln.md` before working on the firing code", "Finish the firing code"),
        ("Replays remaining inputs", "Replay the remaining inputs"),
        ("[ ] #4 Paint the sign", "Merge pull request #4 from bo/tax"),
        ("TODO #4: paint the sign", "Round the tax (#4)\n\nFixes #4"),
        ("Task #4 is pending", "Fixes #4"),
        ("Paint the sign (#4), which is pending", "Round the tax (#4)"),
        ("Waiting for #41", "Round the tax\n\n#41 stays open"),
        ("Waiting for #41", "This does not fix #41"),
        ("Waiting for #41", "Partially fixes #41"),
        ("Waiting for #41", "Fixes #410"),
        ("Waiting for other/shop#41", "Fixes #41"),
        ("NFR-018 is still open", "Fix the logs; NFR-018 stays open"),
        ("[x] Round the tax, #41", "Fixes #41"),
        ("It was blocked on #41, and is done", "Fixes #41"),
        ("#41 brought the tax; the sign is pending", "Fixes #41"),
    ],
)
def test_nothing_is_raised_by_age_by_likeness_or_by_a_number_alone(store, line, message):
    assert questions(store(f"- {line}\n", message)) == []


def test_a_line_written_after_the_commit_is_left(store):
    assert questions(store("- #41 is open\n", "Fixes #41", when=YESTERDAY)) == []


@pytest.mark.parametrize(
    "fact",
    [
        "No invites until the queue migration is fixed",
        "The queue migration is not yet done",
        "The shop sign is done",
    ],
)
def test_a_summary_stands_while_its_entry_does_not_say_done(store, fact):
    assert questions(store(entry("Queue migration in progress", fact))) == []


def test_a_final_status_ends_what_the_description_calls_open(store):
    (found,) = questions(store(entry("Work in progress", "**Status:** done on 2026-03-01")))
    assert "Status:" in found.reasons[0].sentence


def test_a_frozen_summary_is_doubted_when_its_entry_records_the_outcome(store):
    memory = {
        "MEMORY.md": "- [Queue](queue.md) — queue migration in progress\n",
        "queue.md": entry("Queue migration in progress", "The queue migration shipped in May"),
    }
    (found,) = questions(store(memory, when=YESTERDAY))
    assert [ref.path for ref in found.refs] == ["queue.md", "MEMORY.md"]
    assert "queue.md:7 says “The queue migration shipped" in found.reasons[0].sentence


def test_one_story_in_three_places_is_one_question_and_one_plan(store):
    broker = store(LAUNCH, "Fix #41")
    view, before, (found,) = broker.view, tree(broker.root), questions(broker)
    plan = choose(broker, found, "s", "Live since June, the tax bug")
    echoes = [echo._replace(mended="Live") for echo in find_echoes(view, plan, lambda text: [])]
    broker.apply(with_echoes(view, plan, echoes))
    assert len(found.refs) == 3 and not any(b"#41" in data for data in tree(broker.root).values())
    assert "- Prices have tax\n" in text(broker, "launch.md")
    assert questions(broker) == []
    broker.undo()
    assert tree(broker.root) == before


def test_a_correction_leaves_no_history_where_the_agent_knows_none(store):
    broker = store("- The queue move is blocked on #41\n- Clay is wet\n", "Fix #41")
    broker.apply(choose(broker, questions(broker)[0], "s", "The queue has moved"))
    assert text(broker, "a.md") == "- The queue has moved\n- Clay is wet\n"


def test_one_sentence_of_many_is_removed(store):
    rest = "Clay is kept in the cellar, where it stays damp all through the summer months. " * 3
    broker = store(f"{rest}The sign is blocked on #41. Ask Bo.\n", "Fix #41")
    broker.apply(choose(broker, questions(broker)[0], "x"))
    assert text(broker, "a.md") == f"{rest}Ask Bo.\n"


def test_a_file_of_finished_work_is_one_question(store):
    todo = "# Sprint\n\n" + "".join(f"- Waiting for #{n}\n" for n in (1, 2, 3))
    broker = store(todo, "Fixes #1, fixes #2, fixes #3")
    (found,) = questions(broker)
    assert found.choices[-1].label == "archive the entry" and not found.suggests


def test_still_true_writes_nothing_and_lasts_until_the_line_or_its_evidence_changes(store):
    broker = store("- The launch is blocked on #41\n", "Close #41")
    review, before = Review(broker), tree(broker.root)

    def say_still_true():
        (item,) = [item for item in Review(broker).items() if item.finding.rule == "pending"]
        assert not choose(broker, item.finding, "y").changes
        review.settle([item], mute=True)

    say_still_true()
    assert questions(broker) == [] and tree(broker.root) == before
    change(broker.root.parent.parent, WORK, "Fix #41", YESTERDAY)
    say_still_true()
    write(broker.root, {"a.md": "- The big launch is blocked on #41\n"})
    assert len(questions(broker)) == 1
