import shutil

import pytest

from memtend.core import MemtendError, archive, capture, merge, move, new, restore, sort, supersede
from memtend.core.actions import entries
from memtend.core.agents.openclaw import find_root
from memtend.core.checks.health import health_findings
from memtend.core.finding import Answer
from memtend.core.purge import plan
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from support import PROJECT, TODAY, layout_findings, text, tree, write

OTHERS = {"SOUL.md": "Odo Pennick, memory/kiln.md\n", "src/README.md": "[k](../memory/kiln.md)\n"}


@pytest.fixture
def studio(tmp_path, open_store):
    root = shutil.copytree(PROJECT / "cli/samples/openclaw", tmp_path / "workspace")
    return open_store(write(root, OTHERS))


@pytest.mark.parametrize(
    ("files", "claimed"),
    [
        (["MEMORY.md", "memory/2026-01-02-boiler.md"], True),
        (["MEMORY.md", "SOUL.md"], True),
        (["SOUL.md", "memory/2026-01-02.md"], True),
        (["MEMORY.md", "topic.md"], False),
        (["MEMORY.md", "AGENTS.md", "memory/pool.py"], False),
        (["memory/2026-01-02.md"], False),
    ],
)
def test_only_a_workspace_is_claimed(tmp_path, files, claimed):
    root = write(tmp_path / "w", dict.fromkeys(files, "x\n"))
    for folder in (root, root / "memory"):
        assert find_root(folder) == (root if claimed else None)


def test_the_sample_and_a_new_store_are_healthy(studio, open_store):
    assert studio.view.layout.name == "openclaw"
    assert list(health_findings(studio.view)) == []
    fresh = open_store({}, "openclaw")
    fresh.apply(entries.init(fresh.view))
    assert find_root(fresh.root) == fresh.root
    assert list(health_findings(fresh.view)) == []


def test_the_rest_of_the_workspace_is_left_alone(studio):
    assert not OTHERS.keys() & studio.view.cards.keys()
    with pytest.raises(MemtendError, match="outside the memory"):
        move(studio.view, "kiln", "AGENTS.md")
    studio.apply(move(studio.view, "kiln", "memory/oven.md"))
    studio.apply(plan.purge(studio.view, survey(studio.view, Subject("Odo Pennick"))))
    studio.apply(new(studio.view, "Glazes", folder="src", description="Recipes"))
    assert {path: text(studio, path) for path in OTHERS} == OTHERS
    assert "Pennick" not in text(studio, "memory/oven.md")
    assert text(studio, "memory/src/glazes.md").startswith("# Glazes\n")


def test_the_curated_file_is_content_and_is_rewritten_in_place(studio):
    before = text(studio, "MEMORY.md")
    studio.apply(supersede(studio.view, "MEMORY.md", "shellfish", "Eats anything"))
    assert text(studio, "MEMORY.md") == before.replace("Does not eat shellfish", "Eats anything")
    studio.apply(entries.delete(studio.view, "kiln"))
    assert "before it is opened: see Kiln\n" in text(studio, "MEMORY.md")
    with pytest.raises(MemtendError, match="keeps its name"):
        archive(studio.view, "MEMORY.md")
    with pytest.raises(MemtendError, match="keeps its name"):
        merge(studio.view, "MEMORY.md", "firing-notes", into="firing-notes")


def test_the_budget_counts_characters(open_store):
    broker = open_store({"MEMORY.md": f"- {'é' * 19_990}\n"}, "openclaw")
    assert not entries.edit(broker.view, "MEMORY.md", f"- {'é' * 19_997}\n").warnings
    longer = text(broker, "MEMORY.md") + "- one line too many\n"
    assert "will cut line 1." in entries.edit(broker.view, "MEMORY.md", longer).warnings[0]


def test_fresh_notes_are_the_inbox_and_are_sorted_into_the_curated_file(studio):
    studio.apply(capture(studio.view, "Buy cones"))
    fresh = ["memory/2026-12-17.md", "memory/2026-12-20.md", f"memory/{TODAY}.md"]
    assert studio.view.layout.inbox.files(studio.view) == fresh
    assert {card.role for card in studio.view.cards.values()} == {"entry"}
    before = text(studio, "MEMORY.md")
    studio.apply(sort(studio.view, "invoices", "MEMORY.md"))
    assert (
        text(studio, "MEMORY.md")
        == before + "\n## Notes\n\n- 2026-12-20 · Nessa wants invoices sent as PDF\n"
    )
    assert "invoices" not in text(studio, fresh[1])


@pytest.mark.parametrize("path", ["memory/kiln.md", "memory/2026-12-03.md", "DREAMS.md"])
def test_archive_and_restore_give_back_the_same_bytes(studio, path):
    before, archived = tree(studio.root), f"memory-archive/{path.removeprefix('memory/')}"
    studio.apply(archive(studio.view, path))
    studio.apply(restore(studio.view, archived))
    assert tree(studio.root) == before


def test_a_note_with_its_date_last_is_renamed_and_plain_paths_follow(open_store):
    files = {"MEMORY.md": "- See memory/fair-2026-3-4.md.\n", "memory/fair-2026-3-4.md": "- x\n"}
    broker = open_store(files, "openclaw")
    (finding,) = layout_findings(broker)
    broker.apply(finding.choices[0].act(broker.view, Answer()))
    assert tree(broker.root) == {
        "MEMORY.md": b"- See memory/2026-03-04-fair.md.\n",
        "memory/2026-03-04-fair.md": b"- x\n",
    }


def test_purge_tells_of_the_agents_other_files_that_hold_the_name(studio):
    found = survey(studio.view, Subject("Odo Pennick"))
    assert found.beyond_reach == ["SOUL.md holds the name, but is not part of the store."]


def test_a_note_in_the_old_archive_is_listed_and_restored(studio):
    old = "memory/archive/2026-08-14.md"
    said = text(studio, old)
    assert studio.layout.is_archived(old) and old in studio.view.cards
    studio.apply(restore(studio.view, old))
    assert text(studio, "memory/2026-08-14.md") == said


def test_a_bare_path_follows_a_note_to_the_archive_and_back(open_store):
    broker = open_store({"MEMORY.md": "- See memory/a.md\n", "memory/a.md": "- x\n"}, "openclaw")
    broker.apply(archive(broker.view, "a"))
    assert text(broker, "MEMORY.md") == "- See memory-archive/a.md\n"
    broker.apply(restore(broker.view, "a"))
    assert text(broker, "MEMORY.md") == "- See memory/a.md\n"
