import os
import shutil
from datetime import timedelta

import pytest
import yaml

from memtend.core import set_fields
from memtend.core.actions import facts
from memtend.core.actions.entries import delete, move, new, restore
from memtend.core.agents.tiered.wiki import actions
from memtend.core.check_context import check_context
from memtend.core.checks.health import health_findings
from memtend.core.errors import MemtendError, NameTaken
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.review.wiki import all_conflicts, clashes, wiki_findings
from memtend.core.storage.fingerprint_key import make_key
from memtend.core.text.card import digest
from memtend.core.truth.duplicate_entries import duplicate_entry_findings
from support import NOW, PROJECT, TODAY, text, tree, write

HOME, PAGE, INDEX = "entities/wren-alder.md", "wiki/entity-wren-alder.md", "wiki/index.md"
UNRESOLVED = "wiki/.unresolved.md"


def note(name, body, more=""):
    return f"---\nname: {name}\ndescription: On {name}\ntype: reference\n{more}---\n\n{body}\n"


@pytest.fixture
def shop(open_store, tmp_path):
    """The sample, with more files, all last changed long ago."""

    def opened(files=()):
        root = shutil.copytree(PROJECT / "cli/samples/tiered", tmp_path / "memory")
        for path in tree(write(root, dict(files))):
            os.utime(root / path, (0, (NOW - timedelta(120)).timestamp()))
        return open_store(root)

    return opened


def do(broker, action, *args, **more):
    broker.refresh()
    return broker.apply(action(broker.view, *args, **more))


def compiled(broker, entity="Wren Alder"):
    do(broker, actions.compile_pages, clashes, entity)
    return broker


def rules(broker):
    broker.refresh()
    return [one.rule for one in health_findings(broker.view)]


def test_no_write_starts_an_index(shop):
    broker = shop()
    do(broker, facts.add, HOME, "Has a new van")
    assert not (broker.root / "wiki").exists()


def test_the_index_follows_writes_and_keeps_what_people_added(shop):
    fields = "project: Sea Kale\nscore: 71\nstatus: a|b\nnext_action: Sow\n"
    broker = shop({"research/kale one.md": note("Kale", "- x", fields)})
    before = tree(broker.root)
    do(broker, actions.index)
    row = "(../../research/kale%20one.md) | 71 | a\\|b | Sow | 2026-08-23 | On Kale |"
    assert row in text(broker, "wiki/sea-kale/index.md")
    assert "wren" not in text(broker, "wiki/sea-kale/index.md")
    assert not actions.index(broker.view).changes
    broker.undo()
    assert tree(broker.root) == before

    do(broker, actions.index)
    around = "Read me first.\n\n{}\nA last word.\n"
    write(broker.root, {INDEX: around.format(text(broker, INDEX)), "content/a.md": note("A", "x")})
    do(broker, delete, "shop-speed")
    do(broker, move, "kale one", "content/kale.md")
    index = text(broker, INDEX)
    assert index.startswith("Read me first.\n") and index.endswith("|\n\nA last word.\n")
    assert "content/a.md" not in index and "content/kale.md" in index
    assert "shop-speed" not in index and "kale one" not in index


def test_an_agents_index_keeps_its_columns(shop):
    table = "| Path | Status | Owner |\n|---|---|---|\n| memory/audits/shop-speed.md | old | Jo |\n"
    broker = shop({INDEX: table + "| memory/research/gone.md | old | Al |\n"})
    do(broker, new, "Frost", folder="research")
    assert "frost.md" in text(broker, INDEX) and "gone.md" in text(broker, INDEX)
    do(broker, actions.index)
    index = text(broker, INDEX)
    assert index.startswith(table)
    assert "frost.md" in index and "gone.md" not in index and "Summary" not in index


def test_a_write_adds_no_table_to_a_handwritten_index(shop):
    index = f"# Wiki\n\n- [Wren](../{HOME}) — our grower\n"
    broker = shop({INDEX: index, "research/kale.md": note("Kale", "- x", "project: Kale\n")})
    do(broker, facts.add, HOME, "Has a new van")
    do(broker, facts.add, "kale", "Sown")
    assert [path for path in tree(broker.root) if path.startswith("wiki/")] == [INDEX]
    assert text(broker, INDEX) == index


def test_a_write_changes_only_the_cells_that_it_concerns(shop):
    rows = [
        f"| memory/{path} | n/a | n/a |\n" for path in (HOME, "audits/shop-speed.md", "gone.md")
    ]
    index = "| File | Score | Status |\n|---|---|---|\n" + "".join(rows)
    broker = shop({INDEX: index})
    do(broker, facts.add, HOME, "Has a new van")
    assert text(broker, INDEX) == index
    broker.apply(set_fields(broker.view, HOME, {"score": "7"}))
    assert text(broker, INDEX) == index.replace("n/a", "7", 1)
    broker.apply(set_fields(broker.view, HOME, {"score": ""}))
    assert text(broker, INDEX) == index.replace("n/a", "", 1)


def test_a_full_index_says_so(shop):
    broker = shop({f"research/n{n}.md": note(f"N{n}", "- x") for n in range(300)})
    assert "is full" in do(broker, actions.index).warnings[0]
    assert text(broker, INDEX).count("\n") == 300


def test_a_page_is_proposed_compiled_and_flagged(shop):
    broker = shop()
    known, copies = rules(broker), len(list(duplicate_entry_findings(check_context(broker))))
    (proposal,) = wiki_findings(check_context(broker))
    broker.apply(proposal.choices[0].plan(broker.view))
    page = broker.view.document(PAGE)
    hashed = {"path": f"memory/{HOME}", "hash": digest((broker.root / HOME).read_bytes())[:8]}
    assert page.value("sources")[0] == hashed and len(page.value("sources")) == 3
    assert [one["path"] for one in page.value("covered_warm")] == [f"memory/{HOME}"]
    assert f"## memory/{HOME}\n- Prefers a call" in page.text and "windbreaks" not in page.text
    assert f"## [{TODAY} 09:30] compile {PAGE}" in text(broker, "wiki/log.md")
    assert (
        rules(broker) == known
        and len(list(duplicate_entry_findings(check_context(broker)))) == copies
    )
    assert broker.view.find("Wren Alder") == HOME
    assert not actions.compile_pages(broker.view, clashes, HOME).changes

    do(broker, move, "coastal-keywords", "content/")
    assert "outdated-page" not in rules(broker)
    write(broker.root, {PAGE: text(broker, PAGE) + "\nMy own remark.\n"})
    do(broker, facts.add, HOME, "Has a new van")
    assert "outdated-page" in rules(broker) and "out of date" in text(broker, INDEX)
    compiled(broker, None)
    assert "new van" in text(broker, PAGE) and text(broker, PAGE).endswith("My own remark.\n")
    assert "outdated-page" not in rules(broker) and "out of date" not in text(broker, INDEX)


def test_a_page_stays_within_its_cap_and_covers_only_what_it_holds(shop):
    broker = shop({"research/peas.md": note("Peas", "\n".join(f"- Pea {n}" for n in range(190)))})
    page = compiled(broker, "peas").view.document("wiki/topic-peas.md")
    assert len(page.lines) <= 200 and page.value("covered_warm") == []
    assert not actions.compile_pages(broker.view, clashes, "peas").changes


RIVAL = {"research/rota.md": note("Rota", "- Wren Alder lives in Ketton\n- Rain is due")}
RIVAL |= {"content/bio.md": note("Bio", "- Wren Alder lives in Oakham\n- Use the blue logo")}


@pytest.mark.parametrize("how", ["1", "2", "y", "by hand"])
def test_a_contradiction_is_recorded_and_settled(shop, how):
    broker = compiled(compiled(shop(RIVAL)))
    (item,) = yaml.safe_load(text(broker, UNRESOLVED))
    assert (item["source_a"], item["snoozed_until"]) == ("memory/content/bio.md", None)
    assert text(broker, PAGE).count(f"[CONTRADICTION-{item['id']}]") == 2
    (conflict,) = all_conflicts(check_context(broker))
    before = tree(broker.root)
    if how == "by hand":
        do(broker, facts.retract, "rota", "Ketton")
    else:
        do(broker, next(one for one in conflict.choices if one.key == how).plan)
    assert not list(all_conflicts(check_context(broker))) and "CONTRADICTION" not in text(
        broker, PAGE
    )
    assert "] resolve " in text(broker, "wiki/log.md")
    assert (text(broker, UNRESOLVED) == "[]\n") == (how != "y")
    assert text(broker, PAGE).count("lives in") == (1 if how.isdigit() else 2)
    broker.undo()
    assert tree(broker.root) == before


def test_an_agents_contradiction_comes_up_unless_snoozed(shop):
    item = "- id: {}\n  entity: kale\n  value_a: 9\n  value_b: 7\n  snoozed_until: {}\n"
    waiting = item.format("k2", "2026-12-25")
    broker = shop({UNRESOLVED: item.format("k1", "null") + "- id: [\n" + waiting})
    (conflict,) = all_conflicts(check_context(broker))
    do(broker, conflict.choices[0].plan)
    assert text(broker, UNRESOLVED) == "- id: [\n" + waiting


def test_retire_and_restore(shop):
    broker = compiled(shop())
    before, cold = tree(broker.root), f"archive/{TODAY}-wren-alder.md"
    (offer,) = wiki_findings(check_context(broker))
    do(broker, offer.choices[0].plan)
    keys = f"originally_at: memory/{HOME}\nretired_on: {TODAY}\n"
    assert f"{keys}retired_because_compiled: memory/{PAGE}\n---" in text(broker, cold)
    assert text(broker, "wiki/.retire-day-log") == f"{TODAY}T09:30:00Z 1\n"
    assert "outdated-page" not in rules(broker) and HOME not in text(broker, INDEX)
    assert "Prefers a call" in text(compiled(broker), PAGE)

    write(broker.root, {HOME: "Another\n"})
    with pytest.raises(NameTaken):
        do(broker, restore, cold)
    (broker.root / HOME).unlink()
    do(broker, restore, cold)
    assert tree(broker.root)[HOME] == before[HOME]
    assert f"] restore {HOME}" in text(broker, "wiki/log.md")


@pytest.mark.parametrize(
    ("entry", "why", "forced"),
    [
        ("coastal-keywords", "does not hold all", True),
        ("thistledown-seeds", "hot cache", True),
        ("wren-alder", "has changed since .* 0 days old", True),
        ("shop-speed", "No wiki page cites", False),
        ("open-loops", "cannot be retired", False),
    ],
)
def test_what_is_not_retired(shop, entry, why, forced):
    broker = compiled(compiled(shop()), "thistledown-seeds")
    do(broker, facts.add, HOME, "Has a new van")
    os.utime(broker.root / HOME, (0, NOW.timestamp()))
    with pytest.raises(MemtendError, match=why):
        actions.retire(broker.view, [entry], force=not forced)
    if forced:
        do(broker, actions.retire, [entry], force=True)
        assert "force_retired: true" in text(broker, f"archive/{TODAY}-{entry}.md")


def test_a_file_with_a_space_in_its_name_stays_a_source(shop):
    broker = compiled(shop({"research/sea kale.md": note("Sea kale", "- Sow it")}), "Sea kale")
    do(broker, actions.retire, ["sea kale"])
    assert "outdated-page" not in rules(broker)
    do(broker, restore, f"archive/{TODAY}-sea kale.md")
    assert "outdated-page" not in rules(broker)


def test_the_caps_hold_even_with_force(shop):
    names = [f"bean-{n}" for n in range(6)]
    files = {f"research/{name}.md": note(name, "- Sow it") for name in names}
    files["wiki/.retire-day-log"] = f"2026-12-20T23:59:00Z 5\n{TODAY}T01:00:00Z 17\n"
    broker = compiled(shop(files), "bean")
    for count, why in ((6, "At most 5"), (4, "At most 20")):
        with pytest.raises(MemtendError, match=why):
            actions.retire(broker.view, names[:count], force=True)
    do(broker, actions.retire, names[:3])
    assert text(broker, "wiki/.retire-day-log").endswith("17\n2026-12-21T09:30:00Z 3\n")


@pytest.mark.parametrize("retired", [False, True])
def test_a_purge_leaves_nothing_in_the_wiki_or_in_its_old_versions(shop, home, retired):
    broker = shop(RIVAL)
    do(broker, facts.add, HOME, "Grows kale on the roof")
    do(broker, facts.add, "coastal-keywords", "Few search for kale")
    compiled(compiled(broker), "kale")
    if retired:
        do(broker, actions.retire, [HOME], force=True)
    view = broker.view
    broker.apply(purge(view, survey(view, Subject("Wren Alder")), make_key(broker.dirs)))
    files = tree(broker.root / "wiki")
    assert "topic-kale.md" in files and not any("entity-" in path for path in files)
    for path, data in (files | tree(home / "state")).items():
        assert b"wren" not in data.lower() + path.encode() and b"the roof" not in data, path

    write(broker.root, {"research/back.md": note("Wren Alder", "- x")})
    do(broker, facts.add, "shop-speed", "An agent's slip blocks no write")
    do(broker, actions.index)
    assert "back.md" in text(broker, INDEX) and "Wren" not in text(broker, INDEX)


def test_the_log_is_rotated(shop):
    old = "".join(f"\n## [2026-01-02 10:00] query {n}\n" for n in range(249))
    broker = compiled(shop({"wiki/log.md": f"# Log\n{old}"}))
    assert text(broker, "wiki/log.md").count("## [") == 1
    assert text(broker, "wiki/log-archive/2026.md").endswith(old)
