import os

import pytest

from memtend.core import archive, merge, restore
from memtend.core.checks.health import health_findings
from memtend.core.distill.skills import skill_named, skills_of
from support import TODAY, text, tree, write

INDEX = "# Index\n- [Kiln](kiln.md) — Fire slowly\n"
LONG_AGO = 1_700_000_000_123_456_789


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "fields",
    [
        "description: Fire slowly\nmetadata:\n  pinned: true # by hand\n",
        'description: "Fire slowly"\npinned: True\n',
        "description: >-\n  Fire\n  slowly\nmetadata: {type: user, pinned: true}\n",
        "description:\n  'Fire slowly'\n",
    ],
)
def test_an_archived_file_says_so_and_comes_back_as_it_was(open_store, fields, line_end):
    kiln = f"---\nname: Kiln\n{fields}---\n\nCone six.".replace("\n", line_end)
    broker = open_store({"MEMORY.md": INDEX, "kiln.md": kiln.encode()}, "claude")
    os.utime(broker.root / "kiln.md", ns=(LONG_AGO, LONG_AGO))
    before, pinned = tree(broker.root), broker.view.document("kiln.md").value("pinned")
    broker.apply(archive(broker.view, "kiln"))
    doc = broker.view.document("archive/kiln.md")
    assert doc.field("description") == "ARCHIVED, do not use. Fire slowly"
    assert doc.lines[doc.front.end].startswith(f"Archived {TODAY}. ")
    assert doc.field("pinned").lower() == ("false" if pinned else "")
    assert (broker.root / doc.path).stat().st_mtime_ns == LONG_AGO
    for take_back in (broker.undo, lambda: broker.apply(restore(broker.view, "kiln"))):
        take_back()
        assert tree(broker.root) == before
        assert (broker.root / "kiln.md").stat().st_mtime_ns == LONG_AGO
        broker.apply(archive(broker.view, "kiln"))


def test_a_file_archived_without_marks_is_restored_unchanged(open_store):
    kiln = "---\nname: Kiln\ndescription: Fire slowly\n---\nCone six.\n"
    broker = open_store({"MEMORY.md": "# Index\n", "archive/kiln.md": kiln}, "claude")
    broker.apply(restore(broker.view, "kiln"))
    assert tree(broker.root) == {"MEMORY.md": INDEX.encode(), "kiln.md": kiln.encode()}


def test_a_merge_brings_no_mark_out_of_the_archive(open_store):
    files = {"kiln.md": "# Kiln\n\n- Cone six\n", "oven.md": "---\ndescription: Hot\n---\n- Gas\n"}
    broker = open_store(files | {"MEMORY.md": INDEX}, "claude")
    broker.apply(archive(broker.view, "oven"))
    broker.apply(merge(broker.view, "kiln", "oven", into="kiln"))
    assert "Gas" in text(broker, "kiln.md")
    assert "archived" not in text(broker, "kiln.md").lower()


def test_logs_and_the_teams_files_need_no_row(open_store):
    files = {
        "MEMORY.md": "# Index\n",
        "logs/2026/09/2026-09-04.md": "- Fired\n",
        "sessions/one.md": "- Glazed\n",
        "team/MEMORY.md": "- [Clay](clay.md)\n",
        "team/clay.md": "- Stoneware\n",
    }
    broker = open_store(files, "claude")
    assert list(health_findings(broker.view)) == []
    assert set(broker.view.cards) == set(files)


@pytest.mark.parametrize("agent", [".claude", ".agents"])
def test_a_skill_goes_where_the_agent_loads_it(tmp_path, open_store, agent):
    files = {f"{agent}/memory/MEMORY.md": "# Index\n", ".agents/skills/wedging/SKILL.md": "# W\n"}
    project = write(tmp_path / "pottery", files)
    view = open_store(project / agent / "memory", "claude").view
    assert skill_named(view, project, "firing").file == project / agent / "skills/firing/SKILL.md"
    assert bool(skills_of(view, project)) == (agent == ".agents")
