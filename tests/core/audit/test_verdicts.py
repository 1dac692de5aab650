"""The verdicts about items and whole entries, amending, and overlaps."""

import json

import pytest
from projects import choose, questions

from memtend.core.audit import deciding
from memtend.core.audit.accepting import accept
from memtend.core.audit.answers import split_answer
from memtend.core.audit.propose import propose
from memtend.core.sheet import Decision
from support import text, tree, write

STORE = {
    "home/bins.md": "# Bins\n\n- Bins go out on Wednesday\n- The lid sticks\n",
    "people/pia.md": "# Pia\n\n- Has a van\n- Rents the top flat\n",
    "people/pia-lund.md": "# Pia Lund\n\n- Has a red van\n- Rents the ground floor\n",
    "move.md": "# The move\n\n- Done in May, after [Bins](home/bins.md)\n- Book the lift early\n",
    "inbox/a.md": "- bins now friday\n- ok thanks\n- Odo the roofer\n- Odo is paid by the day\n",
}
BINS = {"into": "home/bins.md", "text": "Bins go out on Friday", "replaces": "on Wednesday"}
OVER = {"verdict": "finished", "entry": "move.md", "why": "It is done."}
LESSON = {"path": "lessons.md", "text": "Book the lift early."}
SAME = {"verdict": "same", "entry": "people/pia.md", "into": "people/pia-lund.md", "why": "A van."}


@pytest.fixture
def broker(open_store):
    return open_store(STORE, "plain")


def filing(quote, **fields):
    return {"verdict": "file", "item": {"path": "inbox/a.md", "quote": quote}, **fields}


def send(broker, *values):
    intake = propose(broker, split_answer(json.dumps({"proposals": values, "skipped": []})))
    assert intake.rejected == []
    return intake.accepted


def test_items_are_filed_reworded_dropped_and_given_one_new_home(broker):
    before, odo = tree(broker.root), {"into": "people/odo.md", "title": "Odo Marsh"}
    filings = [filing("bins now", **BINS), filing("ok thanks", into=None)]
    send(broker, *filings, filing("the roofer", **odo), filing("by the day", **odo))
    assert questions(broker, "Proposals") == []
    broker.apply(accept(broker.view, *deciding.undecided(broker)))
    assert text(broker, "home/bins.md") == "# Bins\n\n- Bins go out on Friday\n- The lid sticks\n"
    assert all(said in text(broker, "people/odo-marsh.md") for said in ("roofer", "by the day"))
    assert not broker.view.exists("inbox/a.md")
    broker.undo()
    assert tree(broker.root) == before and len(deciding.undecided(broker)) == 4


def test_the_sort_has_the_answer_chosen_and_lets_it_be_reworded(broker):
    send(broker, filing("bins now", **BINS))
    found = questions(broker, "Inbox")[0]
    assert (found.choices[0].key, found.suggests, found.home) == ("a", True, "home/bins.md")
    broker.apply(choose(broker, found, "e", "Bins: Friday"))
    assert text(broker, "home/bins.md") == "# Bins\n\n- Bins: Friday\n- The lid sticks\n"


def test_a_finished_entry_is_archived_with_its_lessons_kept(broker):
    (proposal,) = send(broker, OVER | {"edits": [LESSON]})
    broker.apply(accept(broker.view, proposal))
    assert "Book the lift early." in text(broker, "lessons.md")
    assert "Done in May" in text(broker, "archive/move.md")


def test_an_entry_that_has_grown_is_no_longer_proposed_as_finished(broker):
    send(broker, OVER)
    write(broker.root, {"move.md": STORE["move.md"].replace("home/bins", "archive/bins")})
    assert len(questions(broker, "Proposals")) == 1
    write(broker.root, {"move.md": STORE["move.md"] + "- Moving again in June\n"})
    assert questions(broker, "Proposals") == []


def test_two_entries_become_one_in_the_short_version(broker):
    edits = [{"path": "people/pia.md", "quote": "Has a van", "text": ""}]
    broker.apply(accept(broker.view, *send(broker, SAME | {"edits": edits})))
    merged = text(broker, "people/pia-lund.md")
    assert "top flat" in merged and "Has a red van" in merged and "Has a van" not in merged


def test_the_person_says_which_of_two_lines_is_wrong(broker):
    places = [("people/pia.md", "top flat"), ("people/pia-lund.md", "Rents the ground floor")]
    edits = [{"path": path, "quote": quote} for path, quote in places]
    send(broker, {"verdict": "conflict", "why": "One flat.", "edits": edits})
    (found,) = questions(broker, "Proposals")
    assert not found.suggests
    assert [change.path for change in choose(broker, found, "2").changes] == ["people/pia.md"]
    assert b"Rents" not in choose(broker, found, "2").changes[0].after
    broker.apply(choose(broker, found, "1"))
    assert "Rents" not in text(broker, "people/pia-lund.md")


@pytest.mark.parametrize("line", [3, 3.0, "3"])
def test_a_verdict_and_a_line_are_read_as_a_model_may_write_them(broker, line):
    write(broker.root, {"inbox/a.md": "- call him\n- ok\n- call him\n"})
    item = {"path": "inbox/a.md", "quote": "call him", "line": line}
    broker.apply(
        accept(broker.view, *send(broker, {"verdict": "File ", "item": item, "into": None}))
    )
    assert text(broker, "inbox/a.md") == "- call him\n- ok\n"


def test_only_the_quoted_sentence_of_a_paragraph_goes(broker):
    write(broker.root, {"home/bins.md": "# Bins\n\nBins go out on Wednesday. Pia has the key.\n"})
    places = [("home/bins.md", "on Wednesday"), ("move.md", "Book the lift")]
    edits = [{"path": path, "quote": quote} for path, quote in places]
    send(broker, {"verdict": "conflict", "why": "One day.", "edits": edits})
    (found,) = questions(broker, "Proposals")
    assert choose(broker, found, "2").changes[0].after == b"# Bins\n\nPia has the key.\n"
    broker.apply(accept(broker.view, *send(broker, filing("bins now", **BINS))))
    bins = text(broker, "home/bins.md")
    assert "Pia has the key." in bins and "Friday" in bins and "Wednesday" not in bins


@pytest.mark.parametrize("quote", ["Chatter", "pack the tent"])
def test_a_heading_or_a_detail_does_not_stand_for_an_item(broker, quote):
    write(broker.root, {"inbox/a.md": "- Trip\n  - pack the tent\n\n## Chatter\n\n- ok\n"})
    ((_, why),) = propose(broker, [filing(quote, into=None)]).rejected
    assert "first line" in why


def test_a_lesson_lapses_when_its_home_is_archived(broker):
    lesson = OVER | {"edits": [LESSON | {"path": "home/bins.md"}]}
    _, bins = send(broker, lesson, OVER | {"entry": "home/bins.md"})
    assert not any(found.choices[0].safe for found in questions(broker, "Proposals"))
    broker.apply(accept(broker.view, bins))
    assert deciding.undecided(broker) == []


def test_a_short_version_lapses_when_the_other_entry_loses_what_both_said(broker):
    send(broker, SAME | {"edits": [{"path": "people/pia.md", "quote": "Has a van", "text": ""}]})
    write(broker.root, {"people/pia-lund.md": "# Pia Lund\n\n- Rents the ground floor\n"})
    assert questions(broker, "Proposals") == []


def test_edits_can_be_reworded_or_left_out_and_an_overlap_is_told(broker):
    lid = {"path": "home/bins.md", "quote": "The lid sticks", "text": "Lid sticks"}
    day = {"path": "home/bins.md", "quote": "Bins go out on", "text": "Out on"}
    short = {"verdict": "shorter", "why": "Tighter."}
    send(broker, short | {"edits": [lid, day]}, short | {"edits": [lid]}, OVER)
    over, both, one = questions(broker, "Proposals")
    told = ["overlaps" in str(found.reasons) for found in (over, both, one)]
    assert told == [False, True, True] == [not f.choices[0].safe for f in (over, both, one)]
    sheet = next(choice for choice in both.choices if choice.key == "e").opens(broker.view)
    broker.apply(sheet.plan(broker.view, {0: Decision("e", "Stiff lid"), 1: Decision("x")}))
    assert text(broker, "home/bins.md") == "# Bins\n\n- Bins go out on Wednesday\n- Stiff lid\n"
    assert len(questions(broker, "Proposals")) == 1


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (filing("bins now"), '"into" must be'),
        (filing("bins later", into=None), "does not have"),
        (filing("bins now", **BINS | {"replaces": "on Monday"}), "does not have"),
        (filing("bins now", into="inbox/a.md"), "not an entry that can hold"),
        (filing("bins now", into="../out.md"), "not a file of the store"),
        (filing("bins now", into="home/bins.md", text="Code ••••••"), "mask a secret"),
        (
            filing("x", into=None) | {"item": {"path": "move.md", "quote": "May"}},
            "not in the inbox",
        ),
        (filing("the roofer", into="people/pia-next-door.md", title="Pia"), "has that name"),
        (OVER | {"entry": "inbox/a.md"}, "not an entry"),
        (OVER | {"edits": [LESSON | {"path": "move.md"}]}, "another entry"),
        (SAME | {"into": "people/pia.md"}, "with itself"),
    ],
)
def test_a_bad_one_gets_its_reason(broker, value, reason):
    ((_, why),) = propose(broker, [value]).rejected
    assert reason in why
