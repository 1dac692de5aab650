import os
import re
import shutil
import subprocess

import pytest
from pottery import NODE, RULE, SKILL, pottery

from memtend.core.agents.stores import layout_at
from memtend.core.check_context import check_context
from memtend.core.checks.health import health_findings
from memtend.core.distill.findings import candidates, procedure_findings
from memtend.core.distill.plan import Rewrite, distill, find_group, flag, judge
from memtend.core.distill.procedures import fact_groups, fact_part
from memtend.core.distill.rule_drafts import draft_of
from memtend.core.distill.skills import covers
from memtend.core.errors import MemtendError
from memtend.core.guard import GuardRefusal
from memtend.core.layouts.project_folder import project_of
from memtend.core.text.document import Document
from memtend.core.text.ref import ref_to
from support import PROJECT, SAMPLE, text, tree, write


@pytest.fixture
def project(tmp_path):
    return pottery(tmp_path)


@pytest.fixture
def broker(project, open_store):
    return open_store(project / ".agents/memory")


def planned(broker, fact, *rewrite, path="firings.md", **more):
    group = find_group(broker.view.document(path), fact)
    project = project_of(broker.layout, broker.dirs.home)
    return distill(broker.view, project, path, group, Rewrite(*rewrite, **more))


def first(markdown):
    return fact_groups(Document("a.md", markdown.encode()))[0]


def test_one_plan_moves_it_all_and_is_undone(broker, project):
    before = tree(project)
    broker.apply(planned(broker, "Wipe", RULE))
    assert (project / ".agents/skills/shelf-care/SKILL.md").read_text() == f"{SKILL}- {RULE}\n"
    assert text(broker, "firings.md") == (
        NODE[: NODE.index("## Gotchas")].replace("2026-09", "2026-12")
        + "## Pointers"
        + "\n- shelf care → skill `shelf-care` (procedure lives in .agents/skills/shelf-care/)\n"
    )
    assert "— cones; skill shelf-care\n" in text(broker, "MEMORY.md")
    broker.undo()
    assert tree(project) == before


def test_a_rule_is_rewritten_in_place_and_a_fact_stays(broker, project):
    broker.apply(planned(broker, "Wipe", RULE, keep="Glaze runs", replaces="kiln wash"))
    skill = (project / ".agents/skills/shelf-care/SKILL.md").read_text()
    assert skill == SKILL.replace("Brush kiln wash on a bare shelf.", RULE)
    assert "## Gotchas\n\nGlaze runs\n\n## Pointers" in text(broker, "firings.md")
    broker.apply(planned(broker, "cone 04", "Bisque: 04", "shelf-care"))
    assert text(broker, "firings.md").count("→ skill") == 1


@pytest.mark.parametrize(
    ("markdown", "shape", "plain"),
    [
        ("1. Open the vent\n2. Load the shelf\n", "ordered steps", True),
        ("1. Red clay\n2. White clay\n", "", False),
        ("To fire, run:\n\n```sh\nkiln go\n```\n", "commands", True),
        ("| If | Do |\n|---|---|\n| hot | vent |\n| cold | wait |\n", "an action table", True),
        ("- Never stack wet pots\n", "an instruction", False),
        ("- Build output is cached\n", "", False),
        ("- Pots crack → the kiln cooled too fast\n", "", False),
    ],
)
def test_shapes(markdown, shape, plain):
    assert first(markdown)[1:3] == (shape, plain)


def test_the_draft_and_the_fact_that_stays():
    told = "- Phase 2 (COMPLETE, 2026-03-04): vents open by `fan v1.2` in 3fa9c21. We tried twice."
    assert draft_of(first(told)) == "vents open by `fan v1.2`."
    assert fact_part(first("- It reads low → it drifted → add 12 → promote?")) == (
        "It reads low → it drifted"
    )


@pytest.mark.parametrize(
    ("rule", "said", "refuses"),
    [
        ("wipe the SHELF, and scrape off the drips", "own text", True),
        ("a\nb\nc\nd", "4 lines", True),
        ("## Shelves", "no section", True),
        ("so much longer " * 15, "more than the entry loses", True),
        ("Since 2026-02-01 shelves get a coat", "date", False),
        ("The coat was thin, now it is thick", "was X", False),
    ],
)
def test_checks(broker, rule, said, refuses):
    doc = broker.view.document("firings.md")
    (remark,) = judge(doc, find_group(doc, "Wipe"), Rewrite(rule))
    assert said in remark.message
    assert remark.refuses == refuses


@pytest.mark.parametrize("name", ["upstream", "copied", "aliased", "Upstream", "../up"])
def test_skills_of_others_are_neither_written_nor_shadowed(broker, project, tmp_path, name):
    write(project, {".agents/linked-skills/upstream/SKILL.md": "# Up\n"})
    write(project, {".agents/skills/copied/SKILL.md": "<!-- AUTO-GENERATED -->\n"})
    (project / ".agents/skills/aliased").symlink_to(write(tmp_path / "far", {"SKILL.md": "# F\n"}))
    with pytest.raises(MemtendError, match=r"linked|AUTO-GENERATED|cannot be a skill"):
        planned(broker, "Wipe", RULE, name)


def test_the_guard_applies_to_the_skill(broker):
    with pytest.raises(GuardRefusal):
        broker.apply(planned(broker, "Wipe", "Log in with password: Xk29!vq8Lm3z"))


def test_the_covering_rule_is_found(broker, project):
    assert covers(broker.view, project, "kiln wash for a shelf")[0].rule.text.startswith("Brush")
    assert covers(broker.view, project, "invoices go monthly")[0].score == 0


def test_flags_on_lines_rows_and_headings(project, open_store):
    body = "# A\r\n\r\n## Vents\r\n\r\n- Air is thin\r\n- Open it\r\n\r\n## B\r\n\r\n| x | y |\r\n"
    broker = open_store(write(project / ".serena/memories", {"a.md": body}))
    for wanted in ("Vents", "Vents", "x | y"):
        broker.apply(flag(broker.view, "a.md", find_group(broker.view.document("a.md"), wanted)))
    flagged = body.replace("Vents", "Vents → promote? → promote?").replace("y |", "y → promote? |")
    assert text(broker, "a.md") == flagged
    assert [one.trigger for one in candidates(broker.view)] == ["raised", "flagged"]
    broker.apply(planned(broker, "Vents", "Vent", "vents", path="a.md"))
    assert "## Vents\r\n\r\n- Air is thin\r\n\r\n## B" in text(broker, "a.md")


def test_the_review_asks_only_what_is_sure(project, open_store):
    files = {"long.md": "- Never rush\n" * 50 + "- Clay is wet\n" * 80, "mild.md": "- Use gloves\n"}
    files["facts.md"] = "- Never rush\n" * 10 + "- Clay is wet\n" * 120
    files["flagged.md"] = "- Wedge the clay first → promote?\n"
    root = write(project / "notes", files)

    def asked(layout):
        return [one.path for one in procedure_findings(check_context(open_store(root, layout)))]

    assert asked("graph") == ["flagged.md", "long.md"]
    assert asked("plain") == asked("claude") == ["flagged.md"]


@pytest.mark.skipif(not shutil.which("git"), reason="It needs git.")
def test_commits_are_only_support(project, open_store):
    root = write(project / "notes", {"a.md": "- Use tongs\n"})
    env = os.environ | {"GIT_COMMITTER_DATE": "2026-12-20T12:00:00Z"}
    git = ["git", "-C", project, "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for i in range(3):
        write(root, {"b.md": f"- Use {i} gloves\n", "c.md": f"- Clay is {i} days old\n"})
        for words in (["init"], ["add", "."], ["commit", "-m", "x"]):
            subprocess.run([*git, *words], env=env, check=True, capture_output=True)
    found = candidates(open_store(root).view)
    assert [(one.path, one.commits) for one in found] == [("b.md", 3), ("a.md", 0)]


def test_the_home_folder_is_no_project(tmp_path):
    root = write(tmp_path / ".claude/projects/x/memory", {"../../../.git/HEAD": ""})
    assert project_of(layout_at(root), tmp_path) is None


def test_claude_code_s_memory_belongs_to_the_project_that_its_folder_is_named_for(tmp_path):
    for folder, expected in ((write(tmp_path / "code/my_app", {}),) * 2, (tmp_path, None)):
        slug = re.sub(r"[^A-Za-z0-9]", "-", str(folder))
        root = write(tmp_path / ".claude/projects" / slug / "memory", {})
        assert project_of(layout_at(root), tmp_path) == expected


@pytest.mark.parametrize("source", [SAMPLE, *sorted((PROJECT / "cli/samples").glob("[!_]*/"))])
def test_every_layout_stays_healthy(source, tmp_path, open_store):
    project = write(tmp_path / "work", {".claude/settings.json": "{}"})
    broker = open_store(shutil.copytree(source, project / "memory"))

    def ailments():
        return {(f.rule, f.path) for f in health_findings(broker.view) if f.severity != "info"}

    before, known = tree(project), ailments()
    entries = sorted(path for path, card in broker.view.cards.items() if card.role == "entry")
    doc = next(
        d for d in broker.view.documents(entries) if "archive" not in d.path and fact_groups(d)
    )
    broker.apply(
        planned(
            broker, ref_to(doc, fact_groups(doc)[0].facts[0]), "Vent it", "vents", path=doc.path
        )
    )
    (skill,) = project.rglob("vents/SKILL.md")  # A CRUX store is its own project.
    assert skill.parents[2] == project / ".claude" or broker.layout.name == "crux"
    assert skill.read_text().endswith("\n- Vent it\n")
    assert ailments() <= known
    broker.undo()
    assert tree(project) == before


def test_a_new_skill_says_when_its_rule_applies(broker, project):
    rule = "When loading → clean shelves, or glaze sticks"
    broker.apply(planned(broker, "Wipe", rule, "stacking"))
    skill = Document("", (project / ".agents/skills/stacking/SKILL.md").read_bytes())
    assert "Use when loading, or when a task involves" in skill.field("description")
