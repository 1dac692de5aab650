import shutil

import pytest

from memtend.core import MemtendError, archive, delete, merge, move, new, restore, supersede
from memtend.core.actions import entries, layout_actions
from memtend.core.agents.stores import recognise
from memtend.core.checks.health import health_findings
from memtend.core.finding import Answer
from memtend.core.purge import plan
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from support import PROJECT, TODAY, layout_findings, text, tree, write

HOT, COAST = "hot-cache.md", "research/coastal-keywords.md"
HEAD = "---\nname: n\ndescription: d\ntype: {}\n---\n"


@pytest.fixture
def shop(tmp_path, open_store):
    return open_store(shutil.copytree(PROJECT / "cli/samples/tiered", tmp_path / "shop/memory"))


@pytest.fixture
def store(open_store):
    return lambda files: open_store({HOT: "# Hot\n", **files}, "tiered")


def step(broker, *args, **options):
    broker.apply(layout_actions.run_on_entry(broker.view, *args, **options))


def found(broker, rule):
    return [one for one in layout_findings(broker) if one.rule == rule]


def take(broker, finding):
    broker.apply(finding.choices[0].act(broker.view, Answer()))


def advisory(broker, path="decisions.md"):
    doc = broker.view.document(path)
    return [
        fact.text for fact in doc.facts if broker.view.layout.facts.caveat(doc, fact) == "advisory"
    ]


def test_it_is_found_from_the_project_and_from_within(shop, tmp_path):
    for folder in (shop.root, shop.root.parent, shop.root / "research"):
        assert (recognise(folder).name, recognise(folder).root) == ("tiered", shop.root)
    assert recognise(write(tmp_path / "vault", {HOT: "On caching\n"})) is None
    tiers = [shop.view.layout.tier(path) for path in (HOT, COAST, "archive/x.md")]
    assert tiers == ["HOT", "WARM", "COLD"]


def test_the_sample_and_a_new_store_are_healthy(shop, open_store):
    assert {one.severity for one in health_findings(shop.view)} == {"info"}
    fresh = open_store({}, "tiered")
    fresh.apply(entries.init(fresh.view))
    fresh.apply(new(fresh.view, "Fix: the #1 page"))
    assert recognise(fresh.root).name == "tiered"
    assert list(health_findings(fresh.view)) == []


def test_promotion_adds_one_line_and_demotion_takes_it_away(shop):
    before = tree(shop.root)
    step(shop, "promote", COAST, "windbreaks", reason="due\nsoon")
    note = f"(Promoted {TODAY} - due soon)"
    line = f"- Searches about windbreaks peak in February → memory/{COAST} {note}\n"
    assert tree(shop.root) == before | {HOT: before[HOT] + line.encode()}
    step(shop, "promote", COAST)
    step(shop, "promote", COAST, "trial results")
    assert "[Wren Alder](entities/wren-alder.md)" in text(shop, HOT)
    for fact, why in (("windbreaks", "already in"), ("900", "limit is 3")):
        with pytest.raises(MemtendError, match=why):
            step(shop, "promote", COAST, fact)
    step(shop, "demote", COAST, "windbreaks")
    assert text(shop, HOT).count(COAST) == 2
    step(shop, "demote", COAST)
    assert tree(shop.root) == before


@pytest.mark.parametrize(
    "body",
    [
        "| Crop | Rank |\n|-|-|\n| kale | 4 |\n",
        "kale is\nup\n",
        "```\n# kale\nx\n```\n",
        "- 2026-01-02 · observed · kale (stale 2026-03-04)\n",
        "1. kale → b.md\n",
    ],
)
def test_any_form_of_fact_goes_up_as_one_line_and_comes_back(store, body):
    broker = store({HOT: "# Hot\r\n", "a.md": body, "b.md": "b\n"})
    before = tree(broker.root)
    step(broker, "promote", "a.md", "kale")
    assert text(broker, HOT).count("\r\n") == 4
    step(broker, "demote", HOT, "kale")
    assert tree(broker.root) == before


def test_demotion_loses_no_text(store):
    hot = "## Goals\n- Rank for kale\n  - by May\n- Mend the basket, see `memory/a.md`\n- Stay\n"
    broker = store({HOT: hot, "a.md": "# A\n"})
    step(broker, "demote", HOT, "kale")
    step(broker, "demote", "a.md")
    assert text(broker, HOT) == "## Goals\n- Stay\n"
    assert text(broker, "research/demoted.md").endswith("## Goals\n\n- Rank for kale\n  - by May\n")
    assert text(broker, "a.md") == "# A\n\n## Goals\n\n- Mend the basket, see `memory/a.md`\n"


def test_demotion_does_not_revive_a_superseded_fact(shop):
    shop.apply(
        supersede(shop.view, "shop-speed", "4.1 s", "The basket page takes 2 s", history=True)
    )
    entry = text(shop, "audits/shop-speed.md")
    step(shop, "demote", "shop-speed")
    assert text(shop, "audits/shop-speed.md") == entry


def test_the_hot_cache_has_a_cap_no_history_and_a_fixed_place(store):
    broker = store({HOT: "".join(f"- line {n}.\n" for n in range(80)), "a.md": "- x\n"})
    assert "never load" in layout_actions.run_on_entry(broker.view, "promote", "a.md").warnings[0]
    broker.apply(supersede(broker.view, HOT, "line 3.", "new"))
    assert "line 3." not in text(broker, HOT)
    with pytest.raises(MemtendError, match="keeps its name"):
        archive(broker.view, HOT)


def test_paths_from_the_project_resolve_and_are_mended(store):
    hot = "- [a](memory/{0}.md#x), → memory/{0}.md, `memory/{0}.md`, other/memory/r/a.md\n"
    broker = store({HOT: hot.format("r/a"), "r/a.md": "# A\n", "r/w.md": "[[memory/r/a]]\n"})
    assert broker.view.backlinks("r/a.md") == [HOT, "r/w.md"]
    broker.apply(move(broker.view, "r/a.md", "s/b.md"))
    assert text(broker, HOT) == hot.format("s/b")
    assert broker.view.backlinks("s/b.md") == [HOT, "r/w.md"]
    broker.apply(delete(broker.view, "s/b.md"))
    assert broker.view.document(HOT).links == []


def test_a_merge_keeps_paths_and_leaves_the_archive_keys_behind(shop):
    shop.apply(merge(shop.view, COAST, "Summer sale", into=COAST))
    assert "originally_at" not in text(shop, COAST)
    shop.apply(merge(shop.view, COAST, "seaside-searches", into="seaside-searches"))
    assert "→ memory/research/seaside-searches.md" in text(shop, "entities/thistledown-seeds.md")


@pytest.mark.parametrize("entry", ["- x\n", "\ufeff- x\r\n- y", HEAD.format("project") + "x\n"])
def test_archive_and_restore_give_back_the_same_bytes(store, entry):
    broker = store({HOT: "- → memory/x/a.md\n", "x/a.md": entry, "y/a.md": "- other\n"})
    before, first, second = tree(broker.root), f"{TODAY}-a.md", f"{TODAY}-a-093000.md"
    for path in ("x/a.md", "y/a.md"):
        broker.apply(archive(broker.view, path))
    assert "originally_at: memory/x/a.md" in text(broker, f"archive/{first}")
    assert [one.line for one in found(broker, "hot-but-archived")] == [1]
    for name in (first, second):
        broker.apply(restore(broker.view, f"archive/{name}"))
    assert tree(broker.root) == before


@pytest.mark.parametrize(
    ("path", "content", "home"),
    [
        ("2026-01-02-a-101500.md", HEAD.format("entity"), "entities/a.md"),
        ("2026-01-02-ranks.md", "x\n", "monitoring/weekly/ranks.md"),
        ("2026-01-02-a.md", "From memory/audits/ in January\n", "audits/a.md"),
        ("content/a.md", "x\n", "content/a.md"),
        ("2026-01-02-a.md", "---\noriginally_at: ../../a.md\n---\n", "research/a.md"),
    ],
)
def test_an_archive_made_by_others_is_restored(store, path, content, home):
    broker = store({HOT: "- memory/monitoring/weekly/ranks.md\n", f"archive/{path}": content})
    assert len(found(broker, "bad-origin")) == ("../" in content)
    broker.apply(restore(broker.view, f"archive/{path}"))
    assert set(tree(broker.root)) == {HOT, home}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- approved_by: skill_inferred\n", "- approved_by: user\n"),
        ("- **approved_by**: `migrated` (May)\n", "- **approved_by**: `user` (May)\n"),
        ("- **Approved by:**\n", "- **Approved by:** user\n"),
        ("", "- approved_by: user\n"),
    ],
)
def test_a_decision_is_advisory_until_approved(store, before, after):
    log = (
        "## Active\nIntro\n### Blog\n- Close it\n- It is dull\n{}\n### Shop\n- approved_by: user\n"
    )
    broker = store({"decisions.md": log.format(before)})
    assert advisory(broker) == ["Close it"]
    step(broker, "approve", "decisions.md", "dull")
    assert text(broker, "decisions.md") == log.format(after)
    assert advisory(broker) == []
    with pytest.raises(MemtendError, match="already approved"):
        step(broker, "approve", "decisions.md", "dull")


def test_a_file_can_be_one_decision(store):
    broker = store({"a.md": HEAD.format("decision") + "Close it\n## Why\nDull\n"})
    assert advisory(broker, "a.md") == ["Close it"]
    take(broker, *found(broker, "advisory-decision"))
    assert "approved_by: user\n---" in text(broker, "a.md")


@pytest.mark.parametrize(
    ("glossary", "added"),
    [
        (
            "| Term | Since | Meaning |\n|-|-|-|\n| KW | May | keyword |\n",
            "| rush |  | a \\| b |\n",
        ),
        ("* **KW** — keyword\n", "* **rush** — a | b\n"),
        ("- KW: keyword\n", "- rush: a | b\n"),
        ("**KW:** keyword\n", "\n**rush:** a | b\n"),
        ("### KW\n\nA keyword.\n", "\n### rush\n\na | b\n"),
    ],
)
def test_a_term_takes_the_form_of_the_glossary(store, glossary, added):
    broker = store({"glossary.md": glossary})
    broker.apply(layout_actions.run_on_term(broker.view, "define", "rush", "a |\nb"))
    assert text(broker, "glossary.md") == glossary + added
    with pytest.raises(MemtendError, match="already has"):
        layout_actions.run_on_term(broker.view, "define", "kw", "again")


def test_the_first_term_starts_the_glossary(store):
    broker = store({})
    broker.apply(layout_actions.run_on_term(broker.view, "define", "rush", "spring"))
    assert text(broker, "glossary.md").endswith("# Glossary\n- **rush**: spring\n")
    assert found(broker, "schema") == []


def test_the_frontmatter_audit(store):
    nameless = "---\ndescription: d\ntype: audit\n---\n# A\n"
    broker = store({"a.md": nameless, "b.md": "Beans\n", "privacy/tombstones.md": "x\n"})
    findings = found(broker, "schema")
    assert [(f.severity, f.choices[0].safe) for f in findings] == [
        ("info", True),
        ("warning", False),
    ]
    assert [(f.severity, f.line) for f in found(broker, "unknown-type")] == [("info", 3)]
    for finding in findings:
        take(broker, finding)
    assert text(broker, "a.md") == nameless.replace("audit\n", "audit\nname: A\n")
    assert found(broker, "schema") == []


def test_a_missing_hot_cache_is_started(shop):
    shop.apply(delete(shop.view, HOT))
    take(shop, *found(shop, "missing-hot-cache"))
    assert text(shop, HOT) == "# Hot cache\n"


def test_open_loops_are_raised_after_a_week_and_can_be_closed(store):
    loops = (
        "- [ ] 2026-12-13 · old\n- [ ] 2026-12-14 · fresh\n- [x] 2026-01-01 · ticked\n- undated\n\n"
        "| Loop | Since |\n|-|-|\n| row | 2026-11-01 |\n\n"
        "## Photos\n- status: open\n- opened: 2026-10-01\n## Resolved\n- 2026-01-01 · gone\n"
    )
    broker = store({"open-loops.md": loops})
    findings = found(broker, "open-loop")
    assert [(one.line, one.severity) for one in findings] == [
        (1, "info"),
        (8, "info"),
        (11, "info"),
    ]
    for finding in findings:
        take(broker, finding)
    assert found(broker, "open-loop") == []


def test_a_purge_reaches_the_hot_cache_and_the_archive(shop):
    step(shop, "promote", "wren-alder")
    shop.apply(archive(shop.view, "wren-alder"))
    shop.apply(plan.purge(shop.view, survey(shop.view, Subject("Wren Alder"))))
    assert not [path for path, data in tree(shop.root).items() if "wren" in f"{path}{data}".lower()]


@pytest.mark.parametrize(
    "loop",
    [
        "- 2026-01-03 · Order clay{} ^c6",
        "- 2026-01-03 · Order clay{} <!-- ask first -->",
        "> - 2026-01-03 · Order clay{}\n>   id:: 64f1c2aa-0000-4000-8000-000000000000",
        "| Since | What |\n|---|---|\n| 2026-01-03 | Order clay{} ^c6 |",
    ],
)
def test_a_closed_loops_note_goes_before_its_tail(open_store, loop):
    broker = open_store({"hot-cache.md": "", "open-loops.md": loop.format("") + "\n"}, "tiered")
    [found] = [one for one in layout_findings(broker) if one.rule == "open-loop"]
    broker.apply(found.choices[0].act(broker.view, Answer()))
    assert text(broker, "open-loops.md") == loop.format(f" (closed {TODAY})") + "\n"
