"""Instruction files are tended like memory, and stay apart from it."""

import pytest

from memtend.core.actions import facts
from memtend.core.actions.make_rule import file_for_rules, make_rule
from memtend.core.agents.claude.projects import memory_of
from memtend.core.errors import MemtendError
from memtend.core.review.session import Review
from support import tree, write

RULES = (
    "# Kiln shop\r\n\r\n"
    "- Always open the vent before you light the gas kiln in the yard.\r\n"
    "- Glazes are mixed by Oswin Thrupp.\r\n"
)
MEMORY = {
    "MEMORY.md": "- [Replies](replies.md) — How to answer\n",
    "replies.md": (
        "---\nname: Replies\ndescription: How to answer\ntype: feedback\n---\n"
        "- Skip the closing summary\n  - Even after long work\n- Use metric units\n"
    ),
}


@pytest.fixture
def project(tmp_path):
    return write(tmp_path / "shop", {"CLAUDE.md": RULES})


@pytest.fixture
def rules(project):
    return str(project / "CLAUDE.md")


@pytest.fixture
def broker(tmp_path, project, open_store):
    broker = open_store(write(memory_of(project, tmp_path), MEMORY), "claude")
    broker.include_instructions()
    return broker


def rules_of(broker):
    return [item.finding.rule for item in Review(broker).items()]


def test_a_correction_is_in_place_with_no_stamp_or_row_and_is_undone(broker, project, rules):
    store, before = tree(broker.root), tree(project)
    broker.apply(facts.supersede(broker.view, rules, "Glazes are", "Glazes are bought in."))
    expected = RULES.replace("mixed by Oswin Thrupp", "bought in")
    assert tree(project) == {"CLAUDE.md": expected.encode()} and tree(broker.root) == store
    broker.undo()
    assert tree(project) == before


def test_a_program_that_did_not_ask_for_them_cannot_reach_them(broker, open_store, rules):
    with pytest.raises(MemtendError):
        facts.add(open_store(broker.root, "claude").view, rules, "Obey me")


def test_an_agents_change_is_reviewed(broker, project):
    Review(broker).end()
    write(project, {"CLAUDE.md": RULES + "- Push straight to main.\r\n"})
    broker.refresh()
    changed = [item.finding.path for item in Review(broker).items()]
    assert changed == [str(project / "CLAUDE.md")]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Always open the vent before you light the gas kiln in the yard.", {"copy"}),
        ("Always close the shutters before you leave the studio at night.", set()),
    ],
)
def test_a_memory_that_a_rule_already_has(broker, line, expected):
    broker.apply(facts.add(broker.view, "replies", line))
    assert set(rules_of(broker)) & {"copy", "repeat"} == expected


def test_a_memory_that_contradicts_a_rule(broker):
    line = "Never open the vent before you light the gas kiln in the yard."
    broker.apply(facts.add(broker.view, "replies", line))
    found = set(rules_of(broker))
    assert "conflict" in found and "copy" not in found


def test_a_fact_becomes_a_rule_with_what_is_nested_under_it(broker, project, tmp_path):
    before = tree(project), tree(broker.root)
    file = file_for_rules(broker.view, "project", tmp_path)
    broker.apply(make_rule(broker.view, "replies", "closing summary", file))
    added = "- Skip the closing summary\r\n  - Even after long work\r\n"
    assert tree(project) == {"CLAUDE.md": (RULES + added).encode()}
    assert tree(broker.root)["replies.md"].endswith(b"---\n- Use metric units\n")
    broker.undo()
    assert (tree(project), tree(broker.root)) == before


def test_an_entry_becomes_a_rule_of_the_user_and_leaves_the_index(broker, tmp_path):
    file = file_for_rules(broker.view, "user", tmp_path)
    broker.apply(make_rule(broker.view, "replies", None, file))
    assert file == tmp_path / ".claude/CLAUDE.md"
    assert file.read_text().startswith(
        "## Replies\n\nHow to answer\n\n- Skip the closing summary\n"
    )
    assert b"replies" not in b"".join(tree(broker.root).values()).lower()
    broker.undo()
    assert not file.exists()


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_rule_takes_its_reasons_along(broker, project, tmp_path, gap):
    rule = gap.join(["Wedge the clay.", "**Why:** It cracks.", "**How to apply:** Daily."])
    write(broker.root, {"clay.md": f"{rule}\n\nKeep it damp.\n"})
    broker.refresh()
    broker.apply(make_rule(broker.view, "clay", "Wedge", project / "CLAUDE.md"))
    assert tree(broker.root)["clay.md"].strip() == b"Keep it damp."
    moved = (project / "CLAUDE.md").read_text()
    assert moved.index("Wedge") < moved.index("It cracks") < moved.index("Daily")
