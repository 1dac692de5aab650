import json
import os
from datetime import timedelta

import pytest

from memtend.core.check import Topic
from memtend.core.check_context import check_context
from memtend.core.finding import Answer
from memtend.core.review.kinds import topic_findings
from support import NOW, text, tree


def ago(days):
    return str(NOW.date() - timedelta(days))


def found(broker, uses=None):
    broker.refresh()
    return list(topic_findings(Topic.LIFECYCLE, check_context(broker)._replace(uses=uses or {})))


def take(broker, finding, at=0):
    return broker.apply(finding.choices[at].act(broker.view, Answer()))


def crux(open_store, memories, **config):
    """Each memory is a type, a strength, and the days since its last reference, if it has one."""
    files = {".crux/crux-memories.json": json.dumps({"cruxMemories": config})}
    for name, (kind, strength, idle) in memories.items():
        files[f"memories/{kind}/{name}.memory.md"] = (
            f'---\ntitle: "{name}"\ndescription: "x"\ntype: "{kind}"\nstrength: {strength}\n'
            f'created: {ago(400)}\nmodified: {ago(300)}\nsource: "adhoc"\ntags: [a]\n---\n\nText\n'
        )
        if idle is not None:
            tracker = f"slug: {name}\nreferences: 2\nlast_referenced: {ago(idle)}\n"
            files[f".crux/reference-tracking/{name}.refs.yml"] = tracker
    return open_store(files, "crux")


def test_crux_rises_by_strength_and_falls_by_idleness(open_store):
    broker = crux(
        open_store,
        {
            "strong": ("idea", 5, 1),
            "weak": ("idea", 4, 90),
            "quiet": ("core", 20, 91),
            "waiting": ("idea", 1, 180),
            "gone": ("learning", 1, 181),
            "aim": ("goal", 1, 200),
            "unused": ("learning", 1, None),
        },
    )
    findings = found(broker)
    assert [(one.message.split()[0], one.rule) for one in findings] == [
        ("strong", "promote"),
        ("unused", "idle"),
        ("aim", "idle-goal"),
        ("gone", "idle"),
        ("quiet", "demote"),
    ]
    assert f"since it was created on {ago(400)}" in findings[1].message
    assert f"since its last reference on {ago(91)}" in findings[4].message
    assert not findings[2].suggests
    for finding in findings:
        take(broker, finding)
    for path in ("learning/strong", "archived/gone", "learning/quiet", "goal/aim"):
        assert broker.view.card(f"memories/{path}.memory.md")
    assert not found(broker)  # The demoted one neither falls further nor bounces back.


def test_crux_follows_its_config(open_store):
    memories = {"up": ("idea", 2, 1), "down": ("core", 1, 11), "out": ("core", 1, 21)}
    broker = crux(
        open_store,
        memories,
        typeTransitions={"idea": {"promoteAt": 2}},
        demoteAfterDaysUnreferenced=10,
        archiveAfterDaysUnreferenced=20,
        referenceTracking={"promotionToRuleThreshold": 1},
    )
    assert [one.rule for one in found(broker)] == ["promote", "idle", "demote", "rule-candidate"]


@pytest.mark.parametrize(("idle", "rule"), [(None, "no-usage-data"), (300, "store-at-rest")])
def test_a_store_is_never_emptied(open_store, idle, rule):
    broker = crux(open_store, dict.fromkeys("abc", ("learning", 1, idle)))
    (finding,) = found(broker)
    assert finding.rule == rule
    assert not finding.choices[0].act(broker.view, Answer()).changes


@pytest.fixture
def tiered(open_store):
    ages = {"research/old.md": 91, "research/edge.md": 90, "research/cool.md": 31}
    ages |= {"research/busy.md": 200, "research/recent.md": 200}
    lasting = ("glossary", "decisions", "wiki/log", "privacy/tombstones", "audits/crawl-log")
    ages |= {f"{name}.md": 500 for name in lasting}
    files = {path: f"# {path[:-3]}\n\n- A fact\n" for path in ages}
    files["hot-cache.md"] = (
        "# Hot cache\n\n- Undated, and so left alone\n"
        f"- Only said here → memory/research/cool.md (Promoted {ago(50)} - x)\n"
        f"- A fact → memory/research/recent.md (Promoted {ago(30)} - x)\n"
        f"- A fact → memory/decisions.md (Promoted {ago(300)} - x)\n"
        f"- Homeless (Promoted {ago(40)} - x)\n"
    )
    broker = open_store(files, "tiered")
    for path, days in ages.items():
        os.utime(broker.root / path, ((NOW - timedelta(days)).timestamp(),) * 2)
    return broker


def test_tiers_follow_use(tiered):
    uses = {"research/busy.md": [ago(6), ago(2), ago(0)]}
    findings = found(tiered, uses)
    assert [one.rule for one in findings] == ["promote", "idle", "idle-hot", "idle-hot"]
    assert findings[1].message.endswith(f"91 days, since its file last changed on {ago(91)}")
    for finding in findings:
        take(tiered, finding)
    hot = text(tiered, "hot-cache.md")
    assert "research/busy.md" in hot
    assert "cool.md" not in hot
    assert "Only said here" in text(tiered, "research/cool.md")
    assert "Homeless" in text(tiered, "research/demoted.md")
    assert not tiered.view.card("research/old.md")
    assert not found(tiered, uses)


def test_three_uses_must_fall_within_a_week(tiered):
    findings = found(tiered, {"research/busy.md": [ago(7), ago(2), ago(0)]})
    assert "promote" not in [one.rule for one in findings]


def test_no_usage_data_is_one_finding(tiered):
    assert [one.rule for one in found(tiered)] == ["no-usage-data"]


def test_old_daily_notes_keep_the_names_by_which_they_age(open_store):
    notes = {f"memory/2026-09-0{day}.md": "- Fired\n" for day in (1, 2, 3)}
    assert not found(open_store({"MEMORY.md": "# M\n", **notes}, "openclaw"))


def test_an_archive_within_the_agents_search_is_moved_out(open_store):
    files = {"MEMORY.md": "- See memory/archive/fair.md\n", "memory/archive/fair.md": "- Rain\n"}
    broker = open_store(files, "openclaw")
    (finding,) = found(broker)
    take(broker, finding)
    assert tree(broker.root) == {
        "MEMORY.md": b"- See memory-archive/fair.md\n",
        "memory-archive/fair.md": b"- Rain\n",
    }
    assert not found(broker)


def test_an_archive_without_marks_is_marked(open_store):
    files = {"MEMORY.md": "# M\n", "archive/fair.md": "---\ndescription: The fair\n---\nRain\n"}
    broker = open_store(files, "claude")
    (finding,) = found(broker)
    take(broker, finding)
    assert broker.view.card("archive/fair.md").description == "ARCHIVED, do not use. The fair"
    assert not found(broker)
