import os

import pytest

from memtend.core import MemtendError, add, set_fields
from memtend.core.check import CheckContext
from memtend.core.checks.unreadable import unreadable_findings
from memtend.core.finding import Answer
from memtend.core.layouts.shared.settings import Settings, read_settings
from memtend.core.storage.folder import MAX_FILE_BYTES
from support import text, tree

CLEAN = "# Zoë Marsh\n\n**Keywords:** potter\n\n## Facts\n- 2026-03-02 · stated · Owns a kiln\n"


@pytest.fixture(params=["clawic", "plain"])
def store(request, open_store):
    return lambda files: open_store(files, request.param)


def said(doc):
    return doc.title, doc.tags, [(fact.date, fact.source, fact.text) for fact in doc.facts]


def rules(broker):
    return [finding.rule for finding in unreadable_findings(CheckContext(broker.view))]


@pytest.mark.parametrize(
    ("typed", "value", "rule"),
    [
        ("Fixed in PR #12 after review", "Fixed in PR #12 after review", "frontmatter-cut"),
        ("Rule: never skip review", "Rule: never skip review", "frontmatter-quoting"),
        ('"say "no" at review"', 'say "no" at review', "frontmatter-quoting"),
        ("[draft] awaits review", "[draft] awaits review", "frontmatter-quoting"),
        ("`make` before review", "`make` before review", "frontmatter-quoting"),
    ],
)
def test_an_unquoted_sentence_is_read_whole_and_can_be_quoted(store, typed, value, rule):
    broker = store({"a.md": f"---\nid: 01\ndescription: {typed}\ntype: x\n---\nBody\n"})
    assert broker.view.cards["a.md"].description == value
    assert [hit.snippet for hit in broker.search("review")] == [value]
    broker.apply(set_fields(broker.view, "a.md", {"type": "y"}))
    assert f"description: {typed}\ntype: " in text(broker, "a.md")

    (finding,) = unreadable_findings(CheckContext(broker.view))
    assert (finding.rule, finding.line) == (rule, 3)
    broker.apply(finding.choices[0].act(broker.view, Answer()))
    assert (rules(broker), broker.view.cards["a.md"].description) == ([], value)


def test_a_pasted_no_break_space_does_not_join_two_fields(store):
    broker = store({"a.md": "---\nname: kiln\ntype:\xa0tool\n---\n"})
    assert broker.view.document("a.md").front.fields == {"name": "kiln", "type": "tool"}
    assert rules(broker) == ["frontmatter-quoting"]


@pytest.mark.parametrize(
    ("block", "rule"),
    [
        ("---\ncreated: {{date}}\n---\n", "frontmatter-placeholder"),
        ("---\ncreated: 2026-02-30\n---\n", "invalid-date"),
        ("---\ntype: a\ntype: b\n---\n", "frontmatter-repeated-key"),
        ("---\ntype: a\n", "frontmatter-unclosed"),
    ],
)
def test_bad_frontmatter_opens_with_a_finding_and_is_left_alone(store, block, rule):
    broker = store({"a.md": f"{block}\n# Kiln\n\nIt is hot.\n"})
    assert rules(broker) == [rule]
    broker.apply(add(broker.view, "a.md", "Burns wood"))
    assert text(broker, "a.md").startswith(block)
    assert broker.view.document("a.md").facts[-1].text == "Burns wood"


@pytest.mark.parametrize(("id", "tags"), [("0012345", "[no, on]"), ("12e4567", "no, on")])
def test_values_stay_the_strings_that_were_typed(store, id, tags):
    broker = store({"a.md": f"---\nid: {id}\ntags: {tags}\n---\nBody\n"})
    broker.apply(set_fields(broker.view, id, {"type": "tool"}))
    doc = broker.view.document("a.md")
    assert (doc.field("id"), doc.tags) == (id, ["no", "on"])
    assert f"id: {id}\ntags: {tags}\n" in doc.text


@pytest.mark.parametrize(
    ("name", "codec", "newline", "last"),
    [
        ("a.md", "utf-8-sig", "\n", True),
        ("a.md", "utf-8", "\r\n", True),
        ("a.md", "utf-8", "\n", False),
        ("a.md", "utf-16", "\r\n", True),
        ("a.md", "cp1252", "\r\n", False),
        ("NOTE.MD", "utf-8", "\n", True),
        ("zoe\u0301.md", "utf-8", "\n", True),
    ],
)
def test_any_form_of_a_file_is_the_same_entry_and_is_kept(store, name, codec, newline, last):
    def saved(content):
        return (content if last else content[:-1]).replace("\n", newline).encode(codec)

    broker = store({"x/clean.md": CLEAN, f"x/{name}": saved(CLEAN)})
    path = broker.view.find(f"x/{name}".lower().replace("e\u0301", "é"))
    assert said(broker.view.document(path)) == said(broker.view.document("x/clean.md"))
    for entry in ("x/clean.md", path):
        broker.apply(add(broker.view, entry, "Sells at the café"))
    assert tree(broker.root)[path] == saved(text(broker, "x/clean.md"))


def test_an_index_in_another_case_is_the_index(open_store):
    broker = open_store({"Index.md": "# Memory\n", "people/zoe.md": CLEAN})
    assert (broker.layout.name, broker.view.cards["Index.md"].role) == ("clawic", "index")


@pytest.mark.parametrize(
    ("line", "source"),
    [
        ("* 2026/03/02 - Stated - Owns a kiln", "stated"),
        ("- 2 March 2026 | observed | Owns a kiln", "observed"),
        ("- 2026-03-02: Owns a kiln", None),
        ("- **2026-03-02** (inferred) Owns a kiln", "inferred"),
        ("March 2, 2026 — Owns a kiln", None),
    ],
)
def test_facts_as_people_type_them(store, line, source):
    broker = store({"a.md": f"# Zoë\nKeywords: potter\n\n## facts\n{line}\n"})
    doc = broker.view.document("a.md")
    assert said(doc) == ("Zoë", ["potter"], [("2026-03-02", source, "Owns a kiln")])
    assert doc.section("Facts")


def test_an_ambiguous_date_is_named_and_not_guessed(store):
    broker = store({"a.md": "- 03/04/2026 · stated · Owns a kiln\n"})
    (finding,) = unreadable_findings(CheckContext(broker.view))
    assert (finding.rule, finding.line) == ("ambiguous-date", 1)
    assert "03/04/2026" in finding.message
    assert broker.view.document("a.md").facts[0].date is None


def test_rules_and_code_are_not_frontmatter_links_or_headings(store):
    body = "Intro.\n\n---\ntype: x\n---\n\n```\n# x\n[[x]]\n```\n\nAnd `[[x]]`.\n"
    doc = store({"a.md": body}).view.document("a.md")
    assert (doc.front.fields, doc.links, doc.sections) == ({}, [], [])


@pytest.mark.parametrize("odd", ["Routes [[/api.md]]", "[/]", "[bold]", "\x1b[31mred"])
def test_markup_is_read_as_typed(store, odd):
    doc = store({"a.md": f"# {odd}\n\n- {odd}\n"}).view.document("a.md")
    assert (doc.title, doc.facts[0].text) == (odd, odd)


def test_a_long_note_and_a_long_line_are_read_searched_and_edited(store):
    note = "".join(f"- Firing {n} went {'well ' * 18}\n" for n in range(5000))
    broker = store({"a.md": f"{note}- {'ab ' * 8000}{' ' * 26_000}needle\n"})
    (hit,) = broker.search("needle")
    assert (hit.line, hit.snippet[-6:]) == (5001, "needle")
    broker.apply(add(broker.view, "a.md", "One more"))
    assert broker.view.cards["a.md"].facts == 5002


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="This system has no FIFOs.")
def test_files_that_cannot_be_read_are_listed_with_the_cause(store):
    broker = store({"good.md": CLEAN, "huge.md": "x" * (MAX_FILE_BYTES + 1)})
    os.mkfifo(broker.root / "pipe.md")
    (broker.root / "link.md").symlink_to("nowhere.md")
    assert [hit.path for hit in broker.search("kiln")] == ["good.md"]

    causes = {
        finding.path: finding.message for finding in unreadable_findings(CheckContext(broker.view))
    }
    for path, cause in {"huge.md": "8 MB", "pipe.md": "regular", "link.md": "nothing"}.items():
        assert cause in causes[path]
        with pytest.raises(MemtendError, match=cause):
            add(broker.view, path, "More")


def test_a_file_without_permission_is_listed_with_the_cause(store):
    broker = store({"a.md": CLEAN})
    (broker.root / "a.md").chmod(0)
    if os.access(broker.root / "a.md", os.R_OK):
        pytest.skip("This user can read any file.")
    broker.refresh()
    assert "permission denied" in next(unreadable_findings(CheckContext(broker.view))).message


def test_settings_as_people_type_them():
    typed = "Index-Split-At: '50'\r\ndelete_policy: Direct # sure\r\ninbox_enabled:\tno\r\n"
    typed += "excluded_topics:\r\n- health\r\nmaintenance_cadence: on demand\r\n"
    assert read_settings("config.yaml", typed.encode("utf-16")) == Settings(
        index_split_at=50,
        delete_policy="direct",
        inbox_enabled=False,
        excluded_topics=("health",),
        maintenance_cadence="on-demand",
        file="config.yaml",
    )


@pytest.mark.parametrize(
    "line",
    [
        "index_split_at: 5",
        "index_split_at: lots",
        "entry_max_lines: [1]",
        "delete_policy: never",
        "delete_policy:",
        "inbox_enabled: maybe",
        "excluded_topics: {a: b}",
        "excluded_topics: [health, money",
        "delete_policy = direct",
        "delete_policy:direct",
        "delete_polcy: direct",
    ],
)
def test_a_bad_setting_is_named_and_the_others_apply(open_store, line):
    broker = open_store({"config.yaml": f"search_backend: semantic\n{line}\n"}, "clawic")
    settings = broker.layout.settings(broker.view)
    assert (settings.search_backend, settings.delete_policy) == ("semantic", "confirm")
    assert settings.excluded_topics in ((), ("health", "money"))
    finding = list(unreadable_findings(CheckContext(broker.view)))[-1]
    assert (finding.rule, finding.path, finding.line) == ("config", "config.yaml", 2)
    assert line[:11] in finding.message
