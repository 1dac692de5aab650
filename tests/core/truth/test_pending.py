import pytest
from projects import MARCH, STORE, YESTERDAY, change, choose, entry, outside_git, questions, start

from memtend.core.actions.echoes import find_echoes, with_echoes
from memtend.core.review.deletion import candidate_findings
from memtend.core.review.kinds import check_context
from memtend.core.review.session import Review
from repositories import needs_git
from support import TODAY, text, tree, write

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
    "line",
    [
        "The move to the new queue is in progress",
        "PR #12 is open, with the glaze picker",
        "Current sprint: glaze picker",
        "La migración de la cola está en curso",
        "큐 이전 작업 진행 중",
        "キューの移行は作業中",
    ],
)
def test_work_under_way_is_doubted_by_its_age_alone(store, tmp_path, open_store, line):
    (found,) = questions(store(f"- {line}\n"))
    assert (found.rule, found.suggests) == ("pending", False)
    why, when = found.reasons
    assert why.startswith("It tells of open work or a current state")
    assert when == "It was written on 10 Mar 2026, going by git's blame."
    fresh = start(tmp_path / "fresh", {"a.md": f"- {line}\n"}, when=YESTERDAY)
    assert questions(open_store(fresh / STORE, "claude")) == []


def test_a_to_do_stands_until_the_project_moves_on(store):
    broker = store("- Next: add the glaze picker\n")
    assert questions(broker) == []
    change(broker.root.parent.parent, WORK)
    assert [one.rule for one in questions(broker)] == ["pending"]


@pytest.mark.parametrize(
    ("line", "message", "changes", "said"),
    [
        ("Waiting for #41", "Round the tax\n\nFixes #41", WORK, "#41 was closed by"),
        (
            "BUG: voucher totals are rounded twice",
            "Round voucher totals only once",
            WORK,
            "the same work",
        ),
        (
            "Missing: a `retry_limit` for firings",
            "Tidy",
            {"src/a.py": "retry_limit = 2\n"},
            "added later",
        ),
        ("No CI: there is no `ci/` folder", "Tidy", {"ci/run.sh": "make\n"}, "added later"),
    ],
)
def test_a_later_commit_is_the_evidence(store, line, message, changes, said):
    (found,) = questions(store(f"- {line}\n", message, changes))
    assert said in found.reasons[0]


@pytest.mark.parametrize(
    "memory",
    [
        "- BUG: voucher totals are rounded twice\n",
        "- The glaze picker was blocked, and is done\n",
        "- Never merge while a deploy is in progress\n",
        "- Orders have the status `pending` until paid\n",
        "## Open issues\n",
        "- A blocked drain is retried, and a queue waiting for it is paused\n",
        "The kiln cools in three steps, each of them slow. " * 5
        + "In the last of them the door is shut, while the fan is waiting for a signal.\n",
        "## Log\n\n- 2026-03-01: blocked on the tax bug\n",
        entry("How to test", "Tests need a kiln, which is not yet a habit", type="feedback"),
    ],
)
def test_lasting_faults_rules_lessons_and_logs_are_left(store, memory):
    broker = store(memory, "Paint the shop sign")
    assert questions(broker) == questions(broker, "Stale facts") == []


def test_a_frozen_summary_is_doubted_when_its_entry_records_the_outcome(store):
    memory = {
        "MEMORY.md": "- [Queue](queue.md) — queue migration in progress\n",
        "queue.md": entry("Queue migration in progress", "The queue migration shipped in May"),
    }
    (found,) = questions(store(memory, when=YESTERDAY))
    assert (found.path, [one.path for one in found.also]) == ("MEMORY.md", ["queue.md"])
    assert "queue.md:7 says that it is done" in found.reasons[0]


def test_one_story_in_three_places_is_one_question_and_one_plan(store):
    broker = store(LAUNCH, "Fix #41")
    view, before, (found,) = broker.view, tree(broker.root), questions(broker)
    plan = choose(broker, found, "f")
    broker.apply(with_echoes(view, plan, find_echoes(view, plan, lambda text: [])))
    assert (
        sum(data.count(f"~~ (done {TODAY})".encode()) for data in tree(broker.root).values()) == 3
    )
    assert "- Prices have tax\n" in text(broker, "launch.md")
    assert questions(broker) == []
    broker.undo()
    assert tree(broker.root) == before


def test_a_correction_leaves_no_history_where_the_agent_knows_none(store):
    broker = store("- The queue move is in progress\n- Clay is wet\n")
    broker.apply(choose(broker, questions(broker)[0], "s", "The queue has moved"))
    assert text(broker, "a.md") == "- The queue has moved\n- Clay is wet\n"


def test_a_box_is_ticked_and_one_sentence_of_many_is_removed(store):
    rest = "Clay is kept in the cellar, where it stays damp all through the summer months. " * 3
    broker = store(
        f"- [ ] Round the tax, #41\n\n{rest}The sign is blocked on paint. Ask Bo.\n", "Fix #41"
    )
    box, sentence = questions(broker)
    broker.apply(choose(broker, box, "f"))
    broker.apply(choose(broker, sentence, "x"))
    assert text(broker, "a.md") == f"- [x] Round the tax, #41\n\n{rest}Ask Bo.\n"


def test_a_file_of_finished_work_is_one_question(store):
    todo = "# Sprint\n\n" + "".join(f"- Waiting for #{n}\n" for n in (1, 2, 3))
    broker = store(todo, "Fixes #1, fixes #2, fixes #3")
    (found,) = questions(broker)
    assert found.choices[0].label == "archive the entry" and not found.suggests


def test_still_true_writes_nothing_and_lasts_until_the_line_or_its_evidence_changes(store):
    broker = store("- The launch is blocked on #41\n")
    review, before = Review(broker), tree(broker.root)

    def say_still_true():
        (item,) = [item for item in Review(broker).items() if item.finding.rule == "pending"]
        assert not choose(broker, item.finding, "y").changes
        review.settle([item], mute=True)

    say_still_true()
    assert questions(broker) == [] and tree(broker.root) == before
    assert list(candidate_findings(check_context(broker))) == []
    change(broker.root.parent.parent, WORK, "Fix #41")
    say_still_true()
    write(broker.root, {"a.md": "- The big launch is blocked on #41\n"})
    assert len(questions(broker)) == 1


def test_a_suspect_is_a_candidate_for_deletion(store):
    (found,) = candidate_findings(check_context(store(LAUNCH, "Fix #41")))
    assert {"x", "y", "p"} <= {choice.key for choice in found.choices}


def test_a_store_with_no_project_goes_by_its_files_dates(tmp_path, open_store):
    root = outside_git(tmp_path / "gone", tmp_path, {"a.md": "- The queue move is in progress\n"})
    (found,) = questions(open_store(root))
    assert "no later than 10 Mar 2026, going by its file's last change" in found.reasons[-1]
