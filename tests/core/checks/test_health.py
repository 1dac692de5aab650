import pytest

from memtend.core.checks.health import health_findings
from memtend.core.checks.repair import repair_all, repair_plan
from memtend.core.draft import repair_choice
from memtend.core.finding import Answer, Finding
from memtend.core.layouts.base import Layout
from memtend.core.text.budget import Budget
from memtend.core.text.ref import at_place
from support import REAL_STORES, text, tree, write

NOTE = "# Kiln\n\n- Fires on Mondays\n- Takes nine hours\n"


def found(broker):
    broker.refresh()
    return [(one.rule, one.severity, one.line) for one in health_findings(broker.view)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("[[Not written yet]] and `[x](gone.md)` and [site](https://example.org/a.md)", []),
        ("![plan](art/plan%201.png) and [art](art/) and [day]({{date}}.md)", []),
        ("[glaze](glaze.md)", [("dead-link", "warning", 1)]),
        ("[code](src/main.py)", [("dead-link", "info", 1)]),
        ("`mem:glaze`", [("dead-link", "info", 1)]),
        ("[up](../other/a.md)", [("outside-link", "info", 1)]),
        ("[disk](/srv/notes/a.md)", [("outside-link", "info", 1)]),
    ],
)
def test_links(open_store, line, expected):
    assert found(open_store({"a.md": line, "art/plan 1.png": b"\x89PNG"})) == expected


def test_a_dead_link_can_become_words(open_store):
    broker = open_store({"a.md": "Use [the glaze](glaze.md) thinly\n"})
    (finding,) = health_findings(broker.view)
    assert not repair_plan(broker.view, [finding]).changes
    broker.apply(finding.choices[0].act(broker.view, Answer()))
    assert text(broker, "a.md") == "Use the glaze thinly\n"


@pytest.mark.parametrize(
    ("lines", "cuts", "expected"),
    [
        (8, True, []),
        (9, True, [("near-budget", "warning", None)]),
        (12, True, [("over-budget", "error", 11)]),
        (10, False, []),
        (12, False, [("over-budget", "warning", 11)]),
    ],
)
def test_budgets(open_store, monkeypatch, lines, cuts, expected):
    monkeypatch.setattr(Layout, "budget", lambda *_: Budget(lines=10, cuts=cuts))
    assert found(open_store({"a.md": "- x\n" * lines})) == expected


@pytest.mark.parametrize(
    ("original", "copy"),
    [
        ("kiln.md", "kiln (Wren's conflicted copy 2026-07-10).md"),
        ("kiln.md", "kiln.sync-conflict-20260710-101500-ABCDEF1.md"),
        ("kiln.md", "kiln 2.md"),
        ("kiln.md", "kiln (1).md"),
        ("kiln.md", "kiln-DESKTOP-4F7K2QA.md"),
        ("INDEX.md", "INDEX 2.md"),
        ("INDEX.md", "INDEX-studio-mac.md"),
    ],
)
def test_a_conflict_copy_is_pooled_only_when_asked(open_store, original, copy):
    theirs = NOTE.replace("- Takes", "- Needs a new shelf\n- Takes")
    broker = open_store({original: NOTE + "- Is insured\n", copy: theirs})
    (finding,) = health_findings(broker.view)
    assert (finding.rule, finding.path) == ("sync-conflict", copy)
    assert not repair_plan(broker.view, [finding]).changes
    broker.apply(finding.choices[0].act(broker.view, Answer()))
    assert tree(broker.root) == {original: f"{theirs}- Is insured\n".encode()}


@pytest.mark.parametrize(
    "files",
    [
        {"Chapter.md": "# Chapter\n\nRain.\n", "Chapter 2.md": "# Chapter 2\n\nRain.\n"},
        {"Chapter.md": "Rain.\n", "Chapter 2.md": "Sun.\n"},
        {"kiln (conflicted copy 2026-07-10).md": NOTE},
        {"INDEX.md": NOTE, "INDEX-old.md": "# Kiln\n\n- Was wood-fired\n- Stood outside\n"},
        {"kiln.md": NOTE, "kiln 2.md": NOTE, "a.md": "[[kiln 2]]\n"},
    ],
)
def test_look_alikes_are_not_copies(open_store, files):
    assert found(open_store(files)) == []


def test_pooling_names_the_fields_that_it_cannot_keep(open_store):
    files = {"a.md": f"---\nby: Ola\n---\n{NOTE}", "a 2.md": f"---\nby: Per\n---\n{NOTE}"}
    view = open_store(files).view
    plan = next(health_findings(view)).choices[0].act(view, Answer())
    assert "by: Per" in plan.warnings[0]


def test_conflict_markers_count_outside_code(open_store):
    conflict = f"{'<' * 7} HEAD\n- Mondays\n{'=' * 7}\n- Fridays\n{'>' * 7} theirs\n"
    broker = open_store({"a.md": f"# A\n\n{conflict}", "b.md": f"```\n{conflict}```\n"})
    assert found(broker) == [("conflict-marker", "error", 3)]


def test_a_template_may_have_blanks(open_store):
    blank = "---\ncreated: {{date}}\n---\n"
    view = open_store({"Templates/Day.md": blank, "Day.md": blank}).view
    assert [finding.path for finding in health_findings(view)] == ["Day.md"]


def test_repairs_that_fail_or_do_harm_are_left_out(open_store, monkeypatch):
    monkeypatch.setattr(Layout, "budget", lambda *_: Budget(lines=2))
    files = {"full.md": "a\nb\n", "fine.md": "a\n", "locked.md": "a\n", "torn.md": ">" * 7 + "\n"}
    broker = open_store(files)
    (broker.root / "locked.md").chmod(0o444)

    def finding(path):
        grow = repair_choice(
            "grow", "Grow", lambda d: d.write(path, d.document(path).data + b"z\n")
        )
        return Finding("short", at_place(path), "It is short.", "warning", choices=(grow,))

    plan = repair_plan(broker.view, map(finding, ["gone.md", *files]))
    assert [change.path for change in plan.changes] == ["fine.md"]
    assert len(plan.warnings) == 4


def test_no_repair_takes_a_copy_for_an_entry(sample):
    copy = "people/ada-quill (conflicted copy 2026-12-20).md"
    before = tree(sample.root)
    write(sample.root, {copy: before["people/ada-quill.md"], "people/una.md": "# Una\n"})
    sample.refresh()
    sample.apply(repair_all(sample.view, health_findings(sample.view)))
    (finding,) = health_findings(sample.view)
    sample.apply(finding.choices[0].act(sample.view, Answer()))
    assert found(sample) == []
    assert "Total: 16" in text(sample, "people/INDEX.md")


@pytest.mark.skipif(not REAL_STORES.is_dir(), reason="The real stores are not here.")
@pytest.mark.parametrize("name", sorted(p.name for p in REAL_STORES.glob("*") if p.is_dir()))
def test_real_stores_have_no_errors(open_store, name):
    loud = [one for one in found(open_store(REAL_STORES / name)) if one[1] != "info"]
    assert [one for one in loud if one[1] == "error"] == []
    assert len(loud) <= 3


def test_unreadable_tombstones_do_not_stop_the_other_checks(open_store):
    broker = open_store({"kiln.md": "# Kiln\n\nSee [the glaze](glaze.md).\n"})
    (broker.root / "privacy/tombstones.md").mkdir(parents=True)
    found = [(one.rule, one.path) for one in health_findings(broker.view)]
    assert found == [("unreadable", "privacy/tombstones.md"), ("dead-link", "kiln.md")]


def test_a_file_in_the_trash_is_not_the_stores(sample):
    assert sample.layout.holds("people/old.md")
    assert not sample.layout.holds(".trash/old.md")


def remembered(broker):
    broker.refresh()
    return [(one.rule, one.path) for one in health_findings(broker.view, broker.passed_files)]


def test_a_repeated_check_reads_only_what_changed_or_failed(open_store, monkeypatch):
    broker = open_store({"a.md": "- Fine\n", "b.md": "- Fine\n", "torn.md": ">" * 7 + "\n"})
    assert remembered(broker) == [("conflict-marker", "torn.md")]
    write(broker.root, {"b.md": "- The password is Xk2!vv91q\n"})
    broker.refresh()
    parsed, parse = set(), Layout.document
    monkeypatch.setattr(Layout, "document", lambda *args: parsed.add(args[1]) or parse(*args))
    assert remembered(broker) == [("secret", "b.md"), ("conflict-marker", "torn.md")]
    assert "a.md" not in parsed


def test_a_file_that_passed_is_checked_again_when_the_rules_change(sample):
    clean = remembered(sample)
    config = text(sample, "config.yaml")
    write(sample.root, {"config.yaml": config + "excluded_topics: [heron]\n"})
    assert ("excluded-topic", "people/ada-quill.md") in remembered(sample)
    write(sample.root, {"config.yaml": config})
    for file in sample.dirs.cache.rglob("passed/*"):
        file.write_text("[")
    assert remembered(sample) == clean


def test_a_file_that_changed_during_the_check_has_not_passed(open_store):
    torn = {"a.md": ">" * 7 + "\n"}
    broker = open_store(torn)
    write(broker.root, {"a.md": "- Fine\n"})
    assert not list(health_findings(broker.view, broker.passed_files))
    write(broker.root, torn)
    assert remembered(broker) == [("conflict-marker", "a.md")]
