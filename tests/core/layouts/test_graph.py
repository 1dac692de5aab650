import shutil

import pytest

from memtend.core import add, archive, delete, merge, move, new, restore, set_fields, supersede
from memtend.core.actions.entries import init
from memtend.core.agents.stores import recognise
from memtend.core.finding import Answer
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from support import PROJECT, REAL_STORES, layout_findings, text, tree


def found(broker):
    return list(layout_findings(broker))


@pytest.fixture
def store(tmp_path, open_store):
    return open_store(shutil.copytree(PROJECT / "cli/samples/graph", tmp_path / "notes"))


def test_the_sample_and_a_new_store_are_quiet(store, open_store):
    assert (store.view.layout.name, found(store)) == ("graph", [])
    fresh = open_store({}, "graph")
    fresh.apply(init(fresh.view))
    assert (recognise(fresh.root).name, found(fresh)) == ("graph", [])


def test_a_new_node_has_three_keys_and_groups_come_and_go_in_order(store):
    store.apply(delete(store.view, "time-zones"))
    before = text(store, "MEMORY.md")
    assert "Cross-cutting" not in before
    store.apply(new(store.view, "Log lines", description="no names", tags=["**/*.log"]))
    head = "---\nnode: log-lines\nscope: '**/*.log'\nupdated: 2026-12\n---\n"
    assert text(store, "log-lines.md").replace('"', "'") == f"{head}# Log lines\n"
    group = "## Cross-cutting\n\n- [[log-lines]] `**/*.log` — no names\n\n"
    assert text(store, "MEMORY.md") == before.replace("## Integ", f"{group}## Integ")
    store.apply(delete(store.view, "log-lines"))
    assert text(store, "MEMORY.md") == before


def test_a_correction_rewrites_in_place(store):
    before = tree(store.root)
    store.apply(supersede(store.view, "waitlist", "one day", "Offers last a week."))
    node = before["waitlist.md"].replace(b"2026-11", b"2026-12")
    node = node.replace(b"An offer of a shelf lapses after one day.", b"Offers last a week.")
    assert tree(store.root) == before | {"waitlist.md": node}


def test_a_fact_goes_under_facts_which_comes_first(store):
    before = text(store, "time-zones.md").replace("2026-10", "2026-12")
    store.apply(add(store.view, "time-zones", "One zone"))
    assert text(store, "time-zones.md") == before.replace(
        "## Inv", "## Facts\n- One zone\n\n## Inv"
    )


def test_node_and_links_follow_a_rename_but_a_scope_does_not(store):
    store.apply(set_fields(store.view, "waitlist", {"scope": "waitlist"}))
    store.apply(move(store.view, "waitlist", "queue"))
    assert text(store, "queue.md").startswith('---\nnode: queue\nscope: "waitlist"\n')
    assert "- [[queue]] `waitlist` — offers lapse in a day\n" in text(store, "MEMORY.md")
    assert "[[queue]]" in text(store, "bookings.md")


def test_a_merge_pools_scopes_and_hooks(store):
    store.apply(merge(store.view, "firings", "bookings", into="firings"))
    doc, scope = store.view.document("firings.md"), "app/firings/**, app/bookings/**"
    assert doc.front.fields == {"node": "firings", "scope": scope, "updated": "2026-12"}
    assert [s.title for s in doc.sections[1:]] == ["Facts", "Invariants", "Gotchas", "Status"]
    row = f"- [[firings]] `{scope}` — cones; probe drift; shelves, not kilns; cooling gap\n"
    assert row in text(store, "MEMORY.md") and "Other scope" not in doc.text
    assert not any(b"[[bookings]]" in data for data in tree(store.root).values())
    assert found(store) == []


@pytest.mark.parametrize("node", ["invoices", "time-zones", "text-messages"])
def test_archive_and_restore_keep_the_hook(store, node):
    before = tree(store.root)
    store.apply(archive(store.view, node))
    assert node not in text(store, "MEMORY.md") and found(store) == []
    store.apply(restore(store.view, node))
    assert tree(store.root) == before


def test_a_purge_takes_the_row(store):
    store.apply(purge(store.view, survey(store.view, Subject("text messages"))))
    assert "quiet hours" not in text(store, "MEMORY.md") and found(store) == []


def test_a_purge_takes_a_row_whose_scope_looks_like_a_name(store):
    store.apply(purge(store.view, survey(store.view, Subject("time zones"))))
    assert "overnight" not in text(store, "MEMORY.md")


def test_rules_and_their_repairs(open_store):
    node = (
        "---\nnode: b\nscope: .\nupdated: 2026-03-04\n---\n## Gotchas\n- G\n\n## Facts (old)\n- F\n"
    )
    broker = open_store({"MEMORY.md": "# Memory Graph — x\n", "a.md": node})
    findings = found(broker)
    assert [f.rule for f in findings] == ["not-indexed", "schema", "schema", "section-order"]
    for finding in findings:
        broker.apply(finding.choices[0].act(broker.view, Answer()))
        assert not finding.choices[0].act(broker.view, Answer()).changes
    mended = (
        "---\nnode: a\nscope: .\nupdated: 2026-03\n---\n## Facts (old)\n- F\n\n## Gotchas\n- G\n"
    )
    assert (text(broker, "a.md"), found(broker)) == (mended, [])


@pytest.mark.parametrize(
    ("facts", "soft", "over"), [(75, 0, False), (76, 1, False), (116, 0, True)]
)
def test_caps(open_store, facts, soft, over):
    node = "---\nnode: a\nscope: .\nupdated: 2026-03\n---\n" + "- F\n" * facts
    broker = open_store({"MEMORY.md": "- [[a]] `.` — a\n", "a.md": node})
    assert [(f.rule, f.severity) for f in found(broker)] == [("soft-cap", "info")] * soft
    assert (broker.view.gauge(broker.view.document("a.md")).share > 1) == over


@pytest.mark.skipif(not REAL_STORES.is_dir(), reason="The real stores are not here.")
def test_the_real_store_is_quiet_and_an_edit_leaves_its_index(tmp_path, open_store):
    real = REAL_STORES / "agents-owlmeans/.agents/memory"
    broker = open_store(shutil.copytree(real, tmp_path / "copy", copy_function=shutil.copyfile))
    assert broker.view.layout.name == "graph"
    assert {finding.severity for finding in found(broker)} <= {"info"}
    for path in set(broker.view.cards) - {"MEMORY.md"}:
        assert [change.path for change in add(broker.view, path, "New").changes] == [path]


def test_links_follow_a_node_that_is_called_by_its_files_new_name(store):
    (store.root / "waitlist.md").rename(store.root / "queue.md")
    store.refresh()
    [finding] = [one for one in found(store) if one.rule == "schema"]
    store.apply(finding.choices[0].act(store.view, Answer()))
    assert [path for path, data in tree(store.root).items() if b"[[waitlist]]" in data] == []
    assert "[[queue]]" in text(store, "MEMORY.md")
