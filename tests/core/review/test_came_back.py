"""What the person removed or corrected, and an agent then wrote again."""

import os

import pytest
from projects import choose, questions

from memtend.core import add, archive, delete, retract, supersede
from memtend.core.audit.accepting import accept
from memtend.core.audit.propose import propose
from memtend.core.review.needs import needs_of
from memtend.core.review.session import Review
from support import text, write

OLD, NEW = "Deploys go out on Fridays by the script", "Deploys go out on Tuesdays by the script"
STORE = {
    "deploy.md": f"# Deploy\n\n- Tag from main\n- {OLD}\n",
    "misc.md": "# Misc\n\n- Be brief\n",
}


@pytest.fixture
def broker(open_store):
    broker = open_store(STORE, "plain")
    Review(broker).end()
    return broker


def agent_adds(broker, path, line):
    """A second later, since a file's time is coarser than the journal's order."""
    file = broker.root / path
    write(broker.root, {path: (file.read_text() if file.exists() else "") + f"{line}\n"})
    os.utime(file, (file.stat().st_mtime + 1,) * 2)
    return questions(broker, "Came back")


@pytest.mark.parametrize("path", ["deploy.md", "misc.md", "new.md"])
@pytest.mark.parametrize("words", [OLD, "By the script, deploys always go out on Fridays."])
def test_a_removed_line_is_asked_about_once_and_enter_removes_it(broker, path, words):
    broker.apply(retract(broker.view, "deploy", "Fridays"))
    (found,) = agent_adds(broker, path, f"- {words}")
    assert (found.rule, found.suggests, found.choices[0].key) == ("came-back", True, "x")
    assert questions(broker, "What the agents did") == [] and needs_of(broker).came_back == 1
    broker.apply(choose(broker, found, "x"))
    assert not any("Fridays" in doc.text for doc in broker.view.documents(broker.view.cards))
    assert not broker.view.exists("new.md")


def test_a_correction_that_was_overwritten_is_made_again(broker):
    broker.apply(supersede(broker.view, "deploy", "Fridays", NEW))
    write(broker.root, STORE)
    (found,) = questions(broker, "Came back")
    broker.apply(choose(broker, found, found.choices[0].key))
    assert text(broker, "deploy.md") == STORE["deploy.md"].replace(OLD, NEW)


def test_a_change_that_brings_back_a_deleted_line_is_not_suggested(broker):
    broker.apply(delete(broker.view, "deploy"))
    assert len(agent_adds(broker, "misc.md", f"- {OLD}\n- The kiln is new")) == 1
    (change,) = questions(broker, "What the agents did")
    assert not change.suggests


@pytest.mark.parametrize(
    "line",
    [
        f"- {NEW}",
        "- Deploys do not go out on Fridays by the script",
        "- Deploys no longer go out on Fridays by the script",
        f"\nNever:\n- {OLD}",
        "- Fridays are quiet",
    ],
)
def test_what_agrees_with_the_correction_has_not_come_back(broker, line):
    broker.apply(supersede(broker.view, "deploy", "Fridays", NEW))
    assert agent_adds(broker, "misc.md", line) == []


def test_nor_has_what_was_only_archived_undone_or_put_back_by_the_person(broker):
    broker.apply(retract(broker.view, "deploy", "Fridays"))
    broker.apply(add(broker.view, "misc", OLD))
    assert questions(broker, "Came back") == []
    broker.undo(), broker.undo()
    broker.apply(archive(broker.view, "deploy"))
    assert agent_adds(broker, "misc.md", f"- {OLD}") == []


def test_nor_has_a_second_copy_that_stood_all_along(broker):
    write(broker.root, {"misc.md": f"- {OLD}\n"})
    os.utime(broker.root / "misc.md", (1, 1))
    broker.refresh()
    broker.apply(retract(broker.view, "deploy", "Fridays"))
    assert questions(broker, "Came back") == []


def test_nor_has_the_last_copy_when_the_agent_moves_it(open_store):
    broker = open_store(STORE | {"misc.md": f"{STORE['misc.md']}- {OLD}\n"}, "plain")
    Review(broker).end()
    broker.apply(retract(broker.view, "deploy", "Fridays"))
    write(broker.root, {"misc.md": STORE["misc.md"]})
    assert agent_adds(broker, "new.md", f"- {OLD}") == []


def test_the_persons_later_word_stands(broker):
    broker.apply(supersede(broker.view, "deploy", "Fridays", NEW))
    broker.apply(supersede(broker.view, "deploy", "Tuesdays", OLD))
    assert agent_adds(broker, "misc.md", f"- {OLD}") == []


def test_an_index_row_comes_back_too(open_store):
    index = {"MEMORY.md": f"- [Deploy](d.md) — {OLD}\n"}
    broker = open_store(index | {"d.md": "# Deploy\n\n- Tag from main\n"}, "claude")
    Review(broker).end()
    edits = [{"path": "MEMORY.md", "quote": "Fridays", "text": "Tue"}]
    (proposal,) = propose(broker, [{"verdict": "shorter", "why": "A.", "edits": edits}]).accepted
    broker.apply(accept(broker.view, proposal))
    write(broker.root, index)
    (found,) = questions(broker, "Came back")
    broker.apply(choose(broker, found, found.choices[0].key))
    assert "on Tue by" in text(broker, "MEMORY.md")
