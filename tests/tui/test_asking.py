"""`!`, with a scripted command as the agent."""

import asyncio
import os
import sys

import pytest
from scripted_agent import HANGS, has_ended
from textual import events

from driver import driving
from memtend.core.review.session import Review
from support import text

STORE = {
    "kiln.md": "# Kiln\n\n- We fire to cone 9\n- Shelves are washed in May\n",
    "log.md": "# Log\n\n- The kiln now stops at cone 6\n",
    "move.md": "---\nstatus: done\n---\n# The move\n\n- Book the lift early\n",
    "inbox/a.md": "- shelves now june\n",
}
CONE = {
    "verdict": "changed",
    "why": "It is capped.",
    "edits": [{"path": "kiln.md", "quote": "cone 9", "text": "cone 6"}],
    "evidence": [{"entry": "log.md", "quote": "stops at cone 6"}],
}
SHORT = {
    "verdict": "shorter",
    "why": "Tighter.",
    "edits": [{"path": "kiln.md", "quote": "Shelves are washed", "text": "Shelves: washed"}],
}


@pytest.fixture
def broker(open_store):
    return open_store(STORE, "plain")


def test_nothing_starts_before_the_person_agrees_and_they_are_asked_once(broker, agent):
    agent.says([CONE])
    with driving(broker) as ui:
        assert "tokens" in ui.press("!").screen and "secrets masked" in ui.screen
        ui.press("escape")
        assert agent.briefs == []
        assert "It is capped." in ui.press("!", "enter").screen
        ui.press("e", "ctrl+u", "=cone 5", "enter", "enter")
        assert "cone 5" in text(broker, "kiln.md") and "checked today" in ui.screen
        assert "Nothing is due" in ui.press("!").toast
        ui.press("space", "!")
        assert len(agent.briefs) == 2 and "Book the lift" not in agent.briefs[1]


def test_a_run_of_proposals_is_accepted_together_and_a_rejected_one_stays_so(broker, agent):
    agent.says([CONE, SHORT])
    with driving(broker) as ui:
        ui.press("!", "enter").press("A", "enter")
        assert "cone 6\n- Shelves: washed" in text(broker, "kiln.md") and len(broker.log()) == 1
        ui.press("u", "r", "escape", "w")
        assert "Tighter." in ui.screen and "It is capped." not in ui.screen


def test_in_the_sort_the_answer_is_chosen_and_enter_takes_it(broker, agent):
    item = {"path": "inbox/a.md", "quote": "shelves now june"}
    filing = {"verdict": "file", "item": item, "into": "kiln.md", "replaces": "washed in May"}
    agent.says([filing | {"text": "Shelves are washed in June"}])
    with driving(broker) as ui:
        assert "Your command proposes to keep it in Kiln" in ui.press("i", "!", "enter").screen
        ui.press("enter")
    assert text(broker, "kiln.md").endswith("cone 9\n- Shelves are washed in June\n")


def test_in_the_deletion_review_the_answer_takes_the_place_of_the_question(broker, agent):
    lesson = {"path": "kiln.md", "text": "Book the lift early"}
    agent.says([{"verdict": "finished", "entry": "move.md", "why": "Moved.", "edits": [lesson]}])
    with driving(broker) as ui:
        assert "1 of 1" in ui.press("D", "!", "enter").screen and "keep 1 lesson" in ui.screen
        ui.press("e", "e", "ctrl+u", "=Book lifts", "enter", "enter", "enter", "enter")
    assert "Book lifts" in text(broker, "kiln.md") and broker.view.card("archive/move.md")


def test_in_a_merge_it_writes_the_short_version(broker, agent):
    edits = [{"path": "kiln.md", "quote": "We fire to cone 9", "text": ""}]
    same = {"verdict": "same", "entry": "log.md", "into": "kiln.md", "why": "One kiln."}
    agent.says([same | {"edits": edits}])
    with driving(broker) as ui:
        assert "One kiln." in ui.press("m", "=Log", "enter", "!", "enter").screen
        ui.press("enter", "enter")
    assert "cone 6" in text(broker, "kiln.md") and "cone 9" not in text(broker, "kiln.md")


def test_making_room_asks_about_what_is_ticked(open_store, agent):
    broker = open_store({"MEMORY.md": "- Shelves are washed in May\n- Wear gloves\n"}, "claude")
    agent.says([SHORT | {"edits": [SHORT["edits"][0] | {"path": "MEMORY.md"}]}])
    with driving(broker) as ui:
        ui.press("B", "space", "!", "enter").press("enter")
    assert '"Shelves are washed in May"' in agent.briefs[0]
    assert text(broker, "MEMORY.md").startswith("- Shelves: washed in May")


def test_one_question_is_checked_and_the_verdict_is_told(open_store, agent):
    broker = open_store({"a.md": "- The kiln limit is 9\n", "b.md": "- The kiln limit is 6\n"})
    Review(broker).end()
    holds = {"verdict": "holds", "why": "Two kilns.", "edits": [{"path": "a.md", "quote": "is 9"}]}
    agent.says([holds | {"evidence": [{"entry": "b.md", "quote": "is 6"}]}])
    with driving(broker) as ui:
        assert "finds that it holds. Two kilns." in ui.press("w", "!", "enter").screen
    assert "asks about this alone" in agent.briefs[0]


def test_a_failure_is_shown_with_its_cause(broker, agent, monkeypatch):
    agent.says({"do": "sys.exit('Please log in')"})
    with driving(broker) as ui:
        assert "Please log in" in ui.press("!", "enter").screen
        monkeypatch.delenv("MEMTEND_AGENT")
        assert "No agent was found" in ui.press("escape", "!").toast


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
@pytest.mark.parametrize("keys", [("exclamation_mark", "s"), ("escape", "q")], ids=["stop", "quit"])
def test_stopping_or_quitting_leaves_nothing(broker, home, agent, keys):
    os.mkfifo(agent.folder / "alive")
    agent.says(HANGS)
    with driving(broker) as ui:
        ui.press("!")
        ui.app.post_message(events.Key("enter", None))
        ids = ui.run(asyncio.to_thread((agent.folder / "alive").read_text)).split()
        assert "is reading" in ui.screen
        for key in keys:
            ui.app.post_message(events.Key(key, None))
        if keys[-1] == "s":
            assert "was stopped" in ui.press().screen
    assert all(map(has_ended, ids)) and not list(home.rglob("store-copy"))
