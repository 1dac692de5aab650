import shutil

import pytest

from memtend.core import (
    add,
    archive,
    capture,
    delete,
    edit,
    merge,
    move,
    new,
    restore,
    set_fields,
    sort,
    supersede,
)
from memtend.core.actions.entries import init
from memtend.core.actions.extract import extract
from memtend.core.agents.stores import recognise
from memtend.core.finding import Answer
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from support import PROJECT, layout_findings, text, tree, write


def topic(name, description="About it", rest="type: project\n", body="Said once.\n"):
    return f"---\nname: {name}\ndescription: {description}\n{rest}---\n{body}"


def found(broker):
    return list(layout_findings(broker))


def rules(broker):
    return [(finding.rule, finding.path) for finding in found(broker)]


@pytest.fixture
def store(tmp_path, open_store):
    return open_store(shutil.copytree(PROJECT / "cli/samples/claude", tmp_path / "notes"))


@pytest.mark.parametrize(
    ("folder", "files", "claimed"),
    [
        (".claude/projects/x/memory", {}, True),
        (".claude/agent-memory/reviewer", {}, True),
        ("app/.claude/memory", {"MEMORY.md": "Ports\n", "ports.json": "{}"}, True),
        ("app/.agents/memory", {"MEMORY.md": "- [A](a.md)\n", "a.md": topic("a", rest="")}, True),
        ("copy", {"MEMORY.md": "# Ports\n- 8080\n"}, True),
        ("copy", {"MEMORY.md": "- [A](a.md)\n", "a.md": "A\n"}, True),
        ("app", {"MEMORY.md": "- [A](a.md)\n", "a.md": "A\n", "main.py": ""}, False),
        ("vault", {"MEMORY.md": "- [A](a.md)\n", "a.md": "A\n", ".obsidian/app.json": ""}, False),
        ("notes", {"MEMORY.md": "On forgetting\n", "a.md": "A\n"}, False),
        ("projects/app/memory", {}, False),
    ],
)
def test_recognition(tmp_path, folder, files, claimed):
    layout = recognise(write(tmp_path / folder, files))
    assert (layout and layout.name) == ("claude" if claimed else None)


def test_the_sample_and_a_new_store_are_quiet(store, open_store):
    assert (store.view.layout.name, rules(store)) == ("claude", [])
    fresh = open_store({}, "claude")
    fresh.apply(init(fresh.view))
    assert (recognise(fresh.root).name, rules(fresh)) == ("claude", [])


@pytest.mark.parametrize(
    ("files", "path", "front"),
    [
        (
            {},
            "tea-breaks.md",
            "name: tea-breaks\ndescription: At four\nmetadata:\n  type: project\n",
        ),
        (
            {"user_old_desk.md": topic("Old desk", rest="type: user\n")},
            "project_tea_breaks.md",
            "name: Tea breaks\ndescription: At four\ntype: project\n",
        ),
        (
            {"old-desk.md": topic("Old desk", rest="")},
            "tea-breaks.md",
            "name: Tea breaks\ndescription: At four\n",
        ),
        (
            {
                "user_a-b.md": topic("a-b", rest="metadata: \n  node_type: memory\n  type: user\n"),
                "user_c-d.md": topic("c-d", rest="metadata:\n  node_type: memory\n  type: user\n"),
                "e_f.md": topic("E f"),
            },
            "project_tea-breaks.md",
            "name: tea-breaks\ndescription: At four\n"
            "metadata:\n  node_type: memory\n  type: project\n",
        ),
    ],
)
def test_a_new_file_follows_the_commonest_style(open_store, files, path, front):
    broker = open_store(files, "claude")
    broker.apply(new(broker.view, "Tea breaks", description="At four"))
    assert text(broker, path) == f"---\n{front}---\n# Tea breaks\n"
    assert text(broker, "MEMORY.md") == f"# Memory index\n- [Tea breaks]({path}) — At four\n"


def test_a_row_joins_its_group_and_follows_its_entry(store):
    before = text(store, "MEMORY.md")
    store.apply(new(store.view, "No [x] emoji", type="feedback", description="None"))
    row = "- [No \\[x\\] emoji](feedback_no_x_emoji.md) — None\n"
    assert text(store, "MEMORY.md") == before.replace("\n## Project", f"{row}\n## Project")
    values = {"title": "Plain", "description": "Words only", "type": "user"}
    store.apply(set_fields(store.view, "feedback_no_x_emoji", values))
    row = "- [Plain](feedback_no_x_emoji.md) — Words only\n"
    assert text(store, "MEMORY.md") == before.replace("\n## Feedback", f"{row}\n## Feedback")


def test_a_hook_in_its_own_words_stays_and_survives_the_archive(store):
    store.apply(set_fields(store.view, "real-database", {"description": "Other"}))
    before = tree(store.root)
    assert b"no mocks of the loans table" in before["MEMORY.md"]
    store.apply(archive(store.view, "real-database"))
    assert "real_database" not in text(store, "MEMORY.md") and rules(store) == []
    store.apply(restore(store.view, "real-database"))
    assert tree(store.root) == before


SHAPES = [
    "- [A](a.md) — standard",
    "- Read first: [A](a.md)",
    "- [A](a.md): another ending",
    "- **[A](a.md)** — bold",
    "* [a.md](./a.md)",
    "- `a` — by name",
    "- [A](a.md) — " + "long " * 110 + "end",
]


@pytest.mark.parametrize("row", SHAPES)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_only_its_own_row_goes_and_comes_back(open_store, row, end):
    rest = "Prose.\n\n- No link here\n- [Guide](../../guide.md)\n- [B](b.md)\n".replace("\n", end)
    files = {"MEMORY.md": rest + row + end, "a.md": topic("a"), "b.md": topic("b")}
    broker = open_store(files, "claude")
    before = tree(broker.root)
    assert {finding.severity for finding in found(broker)} <= {"info"}
    broker.apply(archive(broker.view, "a"))
    assert text(broker, "MEMORY.md") == rest
    broker.apply(restore(broker.view, "a"))
    assert text(broker, "MEMORY.md") == rest + row.replace("./", "") + end
    assert tree(broker.root).keys() == before.keys()
    broker.apply(delete(broker.view, "a"))
    assert text(broker, "MEMORY.md") == rest


@pytest.mark.parametrize(
    ("index", "left"),
    [
        ("- [A](a.md), [B](b.md) — both\n", "- [B](b.md) — both\n"),
        ("Start with [A](a.md) today.\n", "Start with A today.\n"),
        ("- Run `a` before a release\n", "- Run a before a release\n"),
    ],
)
def test_a_line_that_says_more_loses_only_the_link(open_store, index, left):
    broker = open_store({"MEMORY.md": index, "a.md": "A\n", "b.md": "B\n"}, "claude")
    broker.apply(delete(broker.view, "a"))
    assert text(broker, "MEMORY.md") == left


def test_names_and_globs_count_as_listed(open_store):
    files = {f"{name}.md": topic(name) for name in ("old-note", "batch-1", "batch-2", "lost")}
    broker = open_store({"MEMORY.md": "Retired: `old-note`, `batch-*`, `*.md`\n", **files})
    assert rules(broker) == [("not-indexed", "lost.md")]
    broker.apply(move(broker.view, "old-note", "older"))
    broker.apply(add(broker.view, "lost", "An edit adds no row"))
    assert text(broker, "MEMORY.md") == "Retired: `older`, `batch-*`, `*.md`\n"
    broker.apply(move(broker.view, "batch-2", "single"))
    assert rules(broker) == [("not-indexed", "lost.md")]


def test_links_by_name_survive_a_rename_and_a_merge_leaves_one_row(store):
    store.apply(move(store.view, "label-printer", "printer"))
    assert "project_spring_launch.md" in store.view.backlinks("printer.md")
    before = text(store, "MEMORY.md")
    store.apply(merge(store.view, "printer", "plant-names", into="plant-names"))
    assert "project_spring_launch.md" in store.view.backlinks("reference_plant_names.md")
    row = "- [Label printer](printer.md) — Packet labels are 62 mm wide\n"
    assert text(store, "MEMORY.md") == before.replace(row, "") != before


@pytest.mark.parametrize(
    "head",
    [
        "",
        topic("a", "Rule: never", body=""),
        topic("a", "In PR #12", "metadata: \n  type: user\n", ""),
    ],
)
def test_odd_frontmatter_is_left_as_it_is(open_store, head):
    broker = open_store({"MEMORY.md": "- [A](a.md)", "a.md": f"{head}- One\n"})
    broker.apply(add(broker.view, "a", "Two"))
    assert tree(broker.root) == {
        "MEMORY.md": b"- [A](a.md)",
        "a.md": f"{head}- One\n- Two\n".encode(),
    }


def test_an_index_of_content_is_edited_in_place(open_store):
    broker = open_store(
        {"MEMORY.md": "# App\n\n## Ports\n- Web is 80\n\n## Project plan\n- Ship\n"}
    )
    broker.apply(supersede(broker.view, "MEMORY.md", "is 80", "Web is 81"))
    broker.apply(capture(broker.view, "Test"))
    assert rules(broker) == []
    broker.apply(sort(broker.view, "Test", "MEMORY.md"))
    broker.apply(new(broker.view, "Net"))
    assert text(broker, "MEMORY.md").endswith("Test\n\n## Topic files\n\n- [Net](net.md)\n")
    broker.apply(extract(broker.view, "MEMORY.md", "Ports", "net"))
    assert "Web is 81" in text(broker, "net.md") and "Web is" not in text(broker, "MEMORY.md")


@pytest.mark.parametrize(
    ("index", "warning"),
    [
        ("- x\n" * 200, "will never load"),
        ("- " + "e" * 24_990 + "\n", "will never load"),
        ("- " + "🔥" * 12_495 + "\n", "will never load"),
    ],
    ids=["lines", "characters", "pairs"],
)
def test_a_row_past_the_budget_is_warned_of_and_never_safe(open_store, index, warning):
    broker = open_store({"MEMORY.md": index, "a.md": topic("a")})
    assert [finding.choices[0].safe for finding in found(broker)] == [False]
    assert warning in new(broker.view, "B").warnings[0]


def test_repairs(open_store):
    broker = open_store({"a.md": topic("a"), "sub/b.md": topic("b")}, "claude")

    def mend():
        for finding in found(broker):
            broker.apply(finding.choices[0].act(broker.view, Answer()))
        return text(broker, "MEMORY.md")

    assert rules(broker) == [("missing-index", "MEMORY.md")]
    assert mend() == "# Memory index\n- [a](a.md) — About it\n- [b](sub/b.md) — About it\n"
    write(broker.root, {"MEMORY.md": "- [B](b.md) — mine\n- [C](c.md)\n"})
    broker.refresh()
    assert mend() == "- [B](sub/b.md) — mine\n- [a](a.md) — About it\n"


def test_a_purge_reaches_the_archived_row(open_store):
    index = "- [Ann Lee](ann-lee.md) — the piano tuner\n"
    broker = open_store({"MEMORY.md": index, "ann-lee.md": topic("Ann Lee")})
    broker.apply(archive(broker.view, "ann-lee"))
    broker.apply(purge(broker.view, survey(broker.view, Subject("Ann Lee"))))
    assert not any(b"piano" in data or b"Ann" in data for data in tree(broker.root).values())


NOTE = "---\nname: brief\ndescription: Be brief\n---\n**Why:** Reads on a phone.\n"


def test_superseding_by_a_few_words_keeps_the_label(open_store):
    broker = open_store({"MEMORY.md": "- [Brief](brief.md)\n", "brief.md": NOTE})
    broker.apply(supersede(broker.view, "brief", "phone", "Reads on a tablet."))
    assert "\n**Why:** Reads on a tablet.\n" in text(broker, "brief.md")


def test_an_edit_that_breaks_the_frontmatter_is_shown_first(open_store):
    view = open_store({"MEMORY.md": "- [Brief](brief.md)\n", "brief.md": NOTE}).view
    plan = edit(view, "brief", f"Oops{NOTE}")
    assert plan.preview and "frontmatter is gone" in plan.warnings[0]
    assert not edit(view, "brief", f"{NOTE}More.\n").preview
