import hashlib
import json
import shutil

import pytest
import yaml

from memtend.core import (
    MemtendError,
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
)
from memtend.core.actions import inbox
from memtend.core.actions.entries import init
from memtend.core.actions.layout_actions import run_on_entry
from memtend.core.agents.stores import recognise
from memtend.core.finding import Answer
from memtend.core.layouts.shared.new_entry import NewEntry
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from support import PROJECT, REAL_STORES, TODAY, layout_findings, text, tree, write

CONFIG, INDEX = ".crux/crux-memories.json", ".crux/memory-index.yml"
CLOCK = "memories/learning/freeze-the-clock.memory.md"
UTC = "memories/core/store-sailings-in-utc.memory.md"
TRACKER = ".crux/reference-tracking/{}.refs.yml".format


@pytest.fixture
def crux(tmp_path, open_store):
    return open_store(shutil.copytree(PROJECT / "cli/samples/crux", tmp_path / "project"))


def rules(broker):
    broker.refresh()
    return sorted(finding.rule for finding in layout_findings(broker))


def do(broker, action, *args, **options):
    """Apply an action, after which the books must be right."""
    plan = broker.apply(action(broker.view, *args, **options))
    assert rules(broker) == []
    return plan


def fields(broker, entry):
    return yaml.safe_load(text(broker, broker.view.find(entry)).split("---\n")[1])


def configure(broker, **values):
    whole = json.loads(text(broker, CONFIG))
    whole["cruxMemories"] |= values
    write(broker.root, {CONFIG: json.dumps(whole)})


def hashed(title):
    return hashlib.sha256(title.encode()).hexdigest()


def test_only_the_memories_of_the_project_are_listed(crux):
    write(crux.root, {"README.md": "# Ferries\n", "docs/a.md": "# A\n"})
    assert rules(crux) == []
    assert len(crux.view.cards) == 8
    assert recognise(crux.root / "memories/agents/reviewer").root == crux.root
    assert recognise(crux.root / "docs") is None
    assert recognise(write(crux.root.parent / "vault", {"memories/idea/a.md": "a"})) is None


def test_init_makes_a_store_that_is_recognised(open_store):
    broker = open_store({}, "crux")
    do(broker, init)
    assert recognise(broker.root).name == "crux"
    assert do(broker, new, "One").warnings == ()
    assert [row["slug"] for row in yaml.safe_load(text(broker, INDEX))["memories"]] == ["one"]


def test_a_new_memory_is_in_the_house_style(crux):
    title = 'Say "no": twice'
    do(crux, new, title, type="redflag", tags=["API", "no"], source="2026-x", body="Why.")
    assert text(crux, "memories/redflag/say-no-twice.memory.md") == (
        f'---\nid: "{hashed(title)[:7]}"\ntitle: "Say \\"no\\": twice"\n'
        f'description: "Say \\"no\\": twice"\ntype: "redflag"\nstrength: 1\ncreated: {TODAY}\n'
        f'modified: {TODAY}\nsource: "2026-x"\ntags: [api, "no"]\n---\n\nWhy.\n'
    )


def test_an_id_is_longer_on_collision(crux):
    for agent in ("", "a", "b"):
        crux.apply(new(crux.view, "Twin", agent=agent))
    ids = [fields(crux, f"memories/{a}learning/twin.memory.md")["id"] for a in ("", "agents/a/")]
    assert ids == [hashed("Twin")[:7], hashed("Twin")[:8]]
    assert rules(crux) == ["duplicate-slug"] * 2


@pytest.mark.parametrize(
    "action",
    [
        lambda view: set_fields(view, CLOCK, {"id": "abcdef0"}),
        lambda view: set_fields(view, CLOCK, {"created": ""}),
        lambda view: set_fields(view, CLOCK, {"type": "person"}),
        lambda view: set_fields(view, CLOCK, {"strength": "0"}),
        lambda view: edit(view, CLOCK, view.document(CLOCK).text.replace("2026-05", "2025-05")),
        lambda view: move(view, CLOCK, "docs/"),
        lambda view: move(view, CLOCK, "memories/misc/"),
        lambda view: new(view, "X", agent="../x"),
        lambda view: new(view, "X", type="person"),
        lambda view: run_on_entry(view, "promote", UTC),
        lambda view: run_on_entry(view, "demote", "sell-tickets-offline"),
        lambda view: sort(view, "tide", "show-the-tide"),
    ],
)
def test_what_breaks_a_rule_is_refused(crux, action):
    with pytest.raises(MemtendError):
        action(crux.view)


@pytest.mark.parametrize(
    "action",
    [
        lambda view: set_fields(view, CLOCK, {"type": "core"}),
        lambda view: edit(view, CLOCK, view.document(CLOCK).text.replace("learning", "core")),
        lambda view: move(view, CLOCK, "memories/core/"),
        lambda view: run_on_entry(view, "promote", CLOCK),
    ],
)
def test_a_change_of_type_moves_the_file(crux, action):
    before = tree(crux.root)
    do(crux, action)
    wanted = before[CLOCK].decode().replace('"learning"', '"core"').replace("2026-11-20", TODAY)
    wanted = wanted.replace("time]\n", 'time]\npromoted_from: "learning"\n')
    assert text(crux, CLOCK.replace("learning", "core")) == wanted
    assert "(freeze-the-clock.memory.md)" in text(crux, UTC)
    crux.undo()
    assert tree(crux.root) == before


def test_an_edit_keeps_line_ends_and_leaves_the_index(crux):
    write(crux.root, {CLOCK: text(crux, CLOCK).replace("\n", "\r\n")})
    before = tree(crux.root)
    do(crux, add, CLOCK, "More")
    wanted = before[CLOCK].replace(b"2026-11-20", TODAY.encode()) + b"- More\r\n"
    assert tree(crux.root) == before | {CLOCK: wanted}


def test_restore_returns_to_the_recorded_type_and_agent(crux):
    do(crux, set_fields, "read-migrations-first", {"type": "goal"})
    do(crux, archive, "read-migrations-first")
    assert fields(crux, "read-migrations-first")["type"] == "archived"
    do(crux, restore, "read-migrations-first")
    assert crux.view.find("read-migrations-first").startswith("memories/agents/reviewer/goal/")


def test_a_tracker_follows_its_memory(crux):
    do(crux, move, CLOCK, "memories/learning/stop-time.md")
    assert "slug: stop-time\nreferences: 2\n" in text(crux, TRACKER("stop-time"))
    do(crux, delete, "memories/learning/stop-time.memory.md")
    assert not any(b"stop-time" in data for data in tree(crux.root).values())


def test_reinforcing_counts_a_reference(crux):
    for _ in range(4):
        do(crux, run_on_entry, "reinforce", "pin-test-dates", reason="It: helped")
    tracker = yaml.safe_load(text(crux, TRACKER("pin-test-dates")))
    assert (tracker["references"], tracker["strength"]) == (4, 5)
    assert [use["count"] for use in tracker["recent_references"]] == [4]
    assert text(crux, INDEX).index("pin-test-dates") < text(crux, INDEX).index("freeze-the")


def test_a_merge_consolidates(crux):
    ids = [fields(crux, path)["id"] for path in (CLOCK, UTC)]
    before = tree(crux.root)
    do(crux, merge, CLOCK, UTC, into=CLOCK)
    got = fields(crux, "freeze-the-clock")
    assert (got["type"], got["strength"], str(got["created"])) == ("core", 19, "2026-03-09")
    assert got["consolidated_from"] == ids and got["id"] not in ids
    assert got["tags"] == ["testing", "time", "database"]
    path = crux.view.find(got["id"])
    assert crux.view.backlinks(path) == ["memories/learning/pin-test-dates.memory.md"]
    assert "references: 17\n" in text(crux, TRACKER("freeze-the-clock"))
    crux.undo()
    assert tree(crux.root) == before


def test_namesakes_of_two_types_merge(crux):
    crux.apply(new(crux.view, "Freeze the clock", type="core", body="Always."))
    do(crux, merge, CLOCK, CLOCK.replace("learning", "core"))
    assert crux.view.backlinks(CLOCK.replace("learning", "core")) == [UTC]
    assert fields(crux, "freeze-the-clock")["strength"] == 4


@pytest.mark.parametrize(("unit", "most"), [("lines", 40), ("bytes", 900)])
def test_a_large_merge_is_in_volumes(crux, unit, most):
    configure(crux, sizeUnit=unit, maxConsolidatedSize=most)
    facts = [f"- Fact number {n} of many" for n in range(60)]
    do(crux, new, "Long", body="\n".join(facts))
    assert do(crux, merge, CLOCK, "long").warnings == ()
    volumes = sorted(path for path in crux.view.cards if "freeze-the-clock-pt" in path)
    parts = [fields(crux, path)["consolidation_part"] for path in volumes]
    assert len(parts) > 2 and parts == list(range(1, len(parts) + 1))
    lines = [line for path in volumes for line in text(crux, path).split("\n")]
    assert [line for line in lines if line in facts] == facts
    assert crux.view.backlinks(volumes[0]) == [UTC]


def test_size_and_the_flag_are_warned_of(crux):
    write(crux.root, {CONFIG: '{"flags": [{"enableMemories": "false"}]}'})
    warnings = " ".join(new(crux.view, "Big", body="- x\n" * 1000).warnings)
    assert "enableMemories" in warnings and "over its limit" in warnings


def test_the_config_names_folders_but_none_outside(open_store):
    storage = {"memoriesDir": "brain", "compressionSourceArchive": "../x", "indexFile": "."}
    broker = open_store({CONFIG: json.dumps({"cruxMemories": {"storage": storage}})})
    assert new(broker.view, "A").changes[0].path == "brain/learning/a.memory.md"
    assert rules(broker) == ["config", "config", "memories-disabled"]


def test_ideas_are_the_inbox(crux):
    said = "Ask the purser whether " + "very " * 20 + "long dogs pay a fare"
    do(crux, capture, said)
    do(crux, capture, said)
    assert [fact.text for _, fact in inbox.items(crux.view)].count(said) == 2
    do(crux, inbox.drop, inbox.items(crux.view)[0])
    do(crux, inbox.reword, inbox.find_item(crux.view, "dogs"), "Dogs ride free")
    was = fields(crux, CLOCK)["id"]
    do(crux, sort, "dogs", CLOCK)
    assert text(crux, CLOCK).endswith("Tuesday.\n- Dogs ride free\n")
    assert fields(crux, CLOCK)["id"] == was
    do(crux, add, UTC, "See [[show-the-tide]]")
    do(crux, inbox.sort_into_new, inbox.items(crux.view)[0], NewEntry("Tides"))
    assert all(word in text(crux, crux.view.find("tides")) for word in ("Show", "Low", "office"))
    assert "[[tides]]" in text(crux, UTC)
    assert crux.view.count_inbox_items() == 0


def test_purge_reaches_trackers_the_index_and_originals(crux, home):
    original = ".ai-ignored/memories/sources/20261201/ask-odile-varnish.memory.md"
    write(crux.root, {original: "Odile Varnish knows.\n"})
    do(crux, new, "Odile Varnish", description="Keeps bees")
    do(crux, new, "Ask Odile Varnish", tags=["odile-varnish"], source="odile-varnish-call")
    do(crux, set_fields, "ask-odile-varnish", {"sourceArchive": original})
    for entry in ("odile-varnish", "ask-odile-varnish", CLOCK):
        do(crux, run_on_entry, "reinforce", entry, reason="Odile Varnish said so")
    do(crux, purge, survey(crux.view, Subject("Odile Varnish")))
    left = str(tree(crux.root)).lower()
    assert "odile" not in left and "bees" not in left
    assert not any(b"Keeps bees" in data for data in tree(home).values())
    assert (crux.root / fields(crux, "ask-redacted")["sourceArchive"]).is_file()


def test_check_finds_and_mends(crux):
    broken = text(crux, CLOCK).replace('"learning"', '"goal"').replace("h: 3", "h: 4")
    lines = [line for line in broken.split("\n") if not line.startswith("id:")]
    files = {CLOCK: "\n".join(lines), TRACKER("gone"): "slug: gone\n"}
    write(crux.root, files)
    (crux.root / "memories/idea/show-the-tide.memory.md").rename(
        crux.root / "memories/idea/tide.memory.md"
    )
    assert rules(crux) == [
        *("dead-row", "not-indexed", "orphaned-tracker", "schema", "stale-row"),
        *("tracker-strength", "wrong-folder"),
    ]
    repairs = [c for f in layout_findings(crux) for c in f.choices if c.safe]
    for choice in repairs:
        crux.apply(choice.act(crux.view, Answer()))
    assert rules(crux) == ["orphaned-tracker"]
    assert not any(choice.act(crux.view, Answer()).changes for choice in repairs)


def test_an_index_in_another_style_keeps_it(crux):
    write(crux.root, {INDEX: yaml.dump(yaml.safe_load(text(crux, INDEX)), sort_keys=False)})
    before = text(crux, INDEX)
    do(crux, set_fields, CLOCK, {"title": "Stop time"})
    assert text(crux, INDEX) == before.replace("Freeze the clock in booking tests", "Stop time")


@pytest.mark.skipif(not REAL_STORES.is_dir(), reason="The real stores are not here.")
def test_the_real_store(tmp_path, open_store):
    root = shutil.copytree(REAL_STORES / "crux-compress-partial", tmp_path / "real")
    for path in (root, *root.rglob("*")):
        path.chmod(0o700)
    broker, before = open_store(root), tree(root)
    found = list(layout_findings(broker))
    assert [f.message for f in found if f.severity != "info"] == ["`id` is missing."]
    for path in broker.layout.folders.memories(broker.view):
        broker.apply(run_on_entry(broker.view, "reinforce", path))
        changed = set(text(broker, path).split("\n")) ^ set(before[path].decode().split("\n"))
        assert {line.partition(":")[0] for line in changed} == {"strength", "modified"}
    assert INDEX not in tree(root)


def test_a_bare_name_renames_a_memory_within_its_folder(tmp_path, open_store):
    store = open_store(shutil.copytree(PROJECT / "cli/samples/crux", tmp_path / "ferry"))
    store.apply(move(store.view, "show-the-tide", "tide-table"))
    assert store.view.find("tide-table") == "memories/idea/tide-table.memory.md"
