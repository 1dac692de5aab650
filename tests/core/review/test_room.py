import pytest

from memtend.core.check import Topic
from memtend.core.check_context import check_context
from memtend.core.checks.health import health_findings
from memtend.core.review.kinds import WEEKLY, topic_findings
from memtend.core.review.room import Leaving, make_room
from memtend.core.review.room_parts import movable_parts
from support import text, tree

SMALL = "## Small\n- One\n- Two\n- Three\n- Four\n"


def found(broker):
    return list(topic_findings(Topic.GROWTH, check_context(broker)))


def parts(broker, path="MEMORY.md"):
    return movable_parts(broker.view, broker.view.document(path))


def take(broker, choose, path="MEMORY.md"):
    """`choose` gives the way for a part, or nothing."""
    picks = {part: choose(part) for part in parts(broker, path) if choose(part)}
    broker.apply(make_room(broker.view, path, {part: Leaving(way) for part, way in picks.items()}))


def faults(broker):
    return [one[:5] for one in health_findings(broker.view) if one.severity != "info"]


def test_a_full_file_is_asked_about_every_week():
    assert not next(kind for kind in WEEKLY if kind.title == Topic.GROWTH.value).monthly


@pytest.mark.parametrize("way", ["move", "archive"])
@pytest.mark.parametrize(
    ("layout", "path", "count", "width"),
    [
        ("claude", "MEMORY.md", 175, 1),
        ("graph", "MEMORY.md", 40, 1),
        ("tiered", "hot-cache.md", 66, 35),
        ("openclaw", "MEMORY.md", 90, 50),
    ],
)
def test_a_section_leaves_a_full_file(open_store, layout, path, count, width, way):
    lines = "".join(f"- Rope {n}:{' and' * width}\n" for n in range(count))
    broker = open_store({path: f"# Memory\n\n{SMALL}\n## Ropes (2026-03-04)\n{lines}"}, layout)
    before = tree(broker.root)
    (finding,) = found(broker)
    assert finding.choices[0].opens == "make room"
    take(broker, lambda part: part.text.startswith("Rope") and way, path)
    (topic,) = (other for other in broker.view.cards if other != path)
    assert lines in text(broker, topic)
    assert SMALL in text(broker, path)
    assert broker.layout.is_archived(topic) == (way == "archive")
    if way == "move":
        assert broker.view.backlinks(topic) == [path]
        assert "— Rope 0; Rope 1; " in text(broker, path)
        assert "Read when these come up." in text(broker, path)
        assert layout != "openclaw" or topic == "memory/ropes.md"
    else:
        assert text(broker, path) == f"# Memory\n\n{SMALL}"
    assert not found(broker)
    broker.undo()
    assert tree(broker.root) == before


def test_sections_of_one_name_are_told_apart(open_store):
    sections = "".join(f"\n## Notes\n- Fact {n}\n" for n in range(4))
    broker = open_store({"MEMORY.md": f"# Memory\n{sections}"}, "claude")
    ways = {2: "move", 5: "archive", 11: "move"}
    take(broker, lambda part: part.section and ways.get(part.rows.start))
    facts = {
        (path == "MEMORY.md", broker.layout.is_archived(path), fact.text)
        for path in broker.view.cards
        for fact in broker.view.document(path).facts
        if fact.text.startswith("Fact")
    }
    assert facts == {
        (False, False, "Fact 0"),
        (False, True, "Fact 1"),
        (True, False, "Fact 2"),
        (False, False, "Fact 3"),
    }
    assert not faults(broker)


def test_the_facts_of_one_section_share_a_file_and_a_hook(open_store):
    facts = [f"- **2026-02-0{n}**: Firing {n}. It went well\n  - Cone {n}\n" for n in (1, 2, 3)]
    broker = open_store({"MEMORY.md": f"# Memory\n\n## Firings\n{''.join(facts)}"}, "openclaw")
    take(broker, lambda part: part.fact and part.fact.date < "2026-02-03" and "move")
    assert text(broker, "MEMORY.md") == (
        "# Memory\n\n## Topic files\n- [Firings](memory/firings.md) — Firing 1; Firing 2 "
        "(2026-02-01 to 2026-02-02). Read when these come up.\n\n"
        f"## Firings\n{facts[2]}"
    )
    assert text(broker, "memory/firings.md").endswith(facts[0] + facts[1])


def test_what_leads_to_an_entry_or_needs_its_lead_in_is_not_offered(open_store):
    index = "# M\n\n## Topics\n- [Kiln](kiln.md) — hot\n\n## Diet\nNever:\n- nuts\n"
    broker = open_store({"MEMORY.md": index, "kiln.md": "# Kiln\n"}, "claude")
    assert [(part.text, part.ways) for part in parts(broker)] == [
        ("Kiln (kiln.md)", ("archive",)),
        ("Diet", ("move", "archive")),
    ]


def test_a_store_with_no_topic_files_has_no_such_remedy(open_store):
    broker = open_store({"MEMORY.md": "Fires on Fridays. " * 130}, "hermes")
    assert not parts(broker)
    assert not found(broker)


def test_rows_are_shortened_once_the_entry_holds_them_or_are_archived(open_store):
    hooks = {f"t{n}.md": f"Hook {n}{' and so on' * 60} ends" for n in range(40)}
    files = {path: f"---\nname: {path[:-3]}\ndescription: d\n---\nBody\n" for path in hooks}
    files["t39.md"] += f"\n{hooks['t39.md']}\n"
    rows = "".join(f"- [T]({path}) — {hook}\n" for path, hook in hooks.items())
    broker = open_store(files | {"MEMORY.md": f"# Index\n\n## Topics\n{rows}"}, "claude")
    before = tree(broker.root)
    assert found(broker)
    take(broker, lambda part: "archive" if part.entry == "t0.md" else "shorten")
    index = text(broker, "MEMORY.md")
    assert max(map(len, index.splitlines())) <= 150
    assert hooks.pop("t0.md") in text(broker, "archive/INDEX.md")
    for path, hook in hooks.items():
        assert f"]({path}) — Hook" in index
        assert text(broker, path).count(hook) == 1
    assert not faults(broker)
    broker.undo()
    assert tree(broker.root) == before
