import pytest

from memtend.core.actions.inbox import sort
from memtend.core.check_context import check_context
from memtend.core.errors import Clash
from memtend.core.finding import Answer, Finding
from memtend.core.review.diary_notes import count_inbox
from memtend.core.review.inbox import with_targets
from memtend.core.review.kinds import AGENT_CHANGES, INBOX
from memtend.core.review.session import Review
from memtend.core.storage.review_state import NEVER
from memtend.core.text.ref import at_place
from support import TODAY, text, tree, write

NOTE = "memory/2026-12-20.md"
MEMORY = "# Memory\n\n## Nessa's preferences\n- Nessa prefers reminders in the evening\n"
DAY = """# Sunday

**Time:** 18:53

## Done
- Unloaded the kiln and swept the yard
- Nessa prefers reminders in the evening

## Decisions
- Glaze tests go on the bottom shelf
- Which clay for the spring term?

## Next steps
- Never mind the invoices until the bank replies

> Always fire slowly, says the poster on the wall
"""


@pytest.fixture
def diary(open_store):
    return lambda files: open_store({"MEMORY.md": MEMORY, **files}, "openclaw")


def asked(broker):
    return [item.finding for item in Review(broker, [INBOX]).items()]


def choice(finding, key):
    return next(one for one in finding.choices if one.key == key)


def test_keeping_copies_the_picked_line_and_leaves_the_note_whole(diary):
    broker = diary({NOTE: DAY})
    [found] = asked(broker)
    broker.apply(choice(found, "y").plan(broker.view))
    kept = "\n## Decisions\n- 2026-12-20 · Glaze tests go on the bottom shelf\n"
    assert text(broker, "MEMORY.md") == MEMORY + kept
    assert text(broker, NOTE) == DAY


def test_a_line_is_kept_in_own_words_under_the_section_of_its_kind(diary):
    broker = diary({NOTE: "- Nessa wants invoices sent as PDF\n"})
    [found] = asked(broker)
    broker.apply(choice(found, "e").act(broker.view, Answer("Invoices: PDF only")))
    assert text(broker, "MEMORY.md") == MEMORY + "- 2026-12-20 · Invoices: PDF only\n"


@pytest.mark.parametrize(
    ("note", "section"),
    [
        ("## Entscheidungen\n- Der Ofen läuft nur noch nachts\n", "Entscheidungen"),
        ("- 教训：釉料必须先过筛再使用\n", "教训"),
        ("- **Lessons**:\n  - Wet pots crack in the bisque\n- Sold nine blue mugs\n", "Lessons"),
        ("Decided:\n- Mugs cost twelve pounds\n\n## Done\n- Sold nine blue mugs\n", "Decisions"),
        ("- Nunca abrir el horno en caliente\n", "Rules"),
        ("- **Root cause**: the thermocouple drifts above 1200 degrees\n", "Lessons"),
    ],
)
def test_keepers_are_known_by_heading_label_or_wording(diary, note, section):
    [found] = asked(diary({NOTE: note}))
    assert choice(found, "y").label == f"keep 1 line in MEMORY.md, under “{section}”"


def test_what_an_instruction_file_says_is_not_picked(diary):
    rule = "- Never open the kiln while it is hot\n"
    [found] = asked(diary({NOTE: rule, "AGENTS.md": rule, "SOUL.md": "# Soul\n"}))
    assert "nothing stands out" in found.message


def test_plain_notes_are_one_question_and_stay_sorted_until_they_grow(diary):
    broker = diary({NOTE: "- Swept the yard\n", "memory/2026-12-19.md": "- Sold a jug\n"})
    review = Review(broker, [INBOX])
    [item] = review.items()
    assert count_inbox(broker) == len(item.finding.members) == 2
    review.settle([item], mute=True)
    assert (count_inbox(broker), asked(broker)) == (0, [])
    review.reopen(item)
    assert count_inbox(broker) == 2
    review.settle([item], mute=True)
    write(broker.root, {NOTE: "- Swept the yard\n- Mixed a glaze\n"})
    broker.refresh()
    assert [found.path for found in asked(broker)] == [NOTE]


def test_a_line_that_an_older_version_left_is_not_asked_again(diary):
    said = "Nessa wants invoices sent as PDF"
    broker = diary({NOTE: f"- {said}\n"})
    left = {Finding("inbox", at_place(NOTE, 1), said).key: NEVER}
    broker.history.update_review_state(lambda state: state._replace(muted=left))
    assert (count_inbox(broker), asked(broker)) == (0, [])


def test_only_notes_since_the_last_review_wait(diary):
    broker = diary({NOTE: DAY, "memory/2026-12-03.md": "- Sold a jug\n"})
    assert count_inbox(broker) == 1
    for ended, count in (("2026-12-01", 2), (TODAY, 0)):
        broker.history.update_review_state(lambda state, day=ended: state._replace(ended=day))
        assert count_inbox(broker) == len(asked(broker)) == count


def test_a_topic_of_older_notes_comes_first_until_the_memory_has_it(diary):
    notes = {
        f"memory/2026-11-0{day}.md": f"- Took {day} crates of mugs to Harbour Gallery for Nessa\n"
        for day in (1, 2, 3)
    }
    broker = diary({NOTE: DAY, **notes})
    topic, _ = asked(broker)
    assert topic.message == "“Harbour Gallery” comes up on 3 days, and is not in MEMORY.md"
    assert not topic.suggests
    broker.apply(choice(topic, "e").act(broker.view, Answer("Harbour Gallery sells the mugs")))
    assert [found.path for found in asked(broker)] == [NOTE]


def test_a_line_that_has_changed_meanwhile_is_not_copied(diary):
    broker = diary({NOTE: DAY})
    [found] = asked(broker)
    write(broker.root, {NOTE: DAY.replace("bottom", "top")})
    broker.refresh()
    with pytest.raises(Clash):
        choice(found, "y").plan(broker.view)


def test_the_listing_offers_the_memory_only_for_keepers(diary):
    listed = with_targets(check_context(diary({NOTE: DAY})))
    assert [(fact.line, homes[0].why) for (_, fact), homes in listed if homes] == [
        (10, "it is a decision")
    ]


def test_sort_can_copy_and_does_so_once(diary):
    broker = diary({NOTE: DAY})
    before = tree(broker.root)
    broker.apply(sort(broker.view, "swept", "MEMORY.md", copy=True))
    assert text(broker, "MEMORY.md").endswith(
        "2026-12-20 · Done: Unloaded the kiln and swept the yard\n"
    )
    assert tree(broker.root)[NOTE] == before[NOTE]
    assert not sort(broker.view, "swept", "MEMORY.md", copy=True).changes


def test_a_new_note_is_not_also_an_agents_change_unless_it_is_backdated(diary):
    broker = diary({})
    Review(broker).end()
    write(broker.root, {f"memory/{TODAY}.md": DAY, "memory/2026-01-01.md": DAY})
    broker.refresh()
    changes = Review(broker).items(AGENT_CHANGES)
    assert [item.finding.path for item in changes] == ["memory/2026-01-01.md"]
