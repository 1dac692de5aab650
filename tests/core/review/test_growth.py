from string import ascii_lowercase

import pytest

from memtend.core.check import Topic
from memtend.core.check_context import check_context
from memtend.core.checks.health import health_findings
from memtend.core.finding import Answer
from memtend.core.review.kinds import topic_findings
from support import text, tree, write


def found(broker):
    broker.refresh()
    return list(topic_findings(Topic.GROWTH, check_context(broker)))


def take(broker, finding, label=""):
    choice = next(choice for choice in finding.choices if label in choice.label)
    return broker.apply(choice.act(broker.view, Answer()))


def faults(broker):
    return [one[:5] for one in health_findings(broker.view) if one.severity != "info"]


def category(count, first=0):
    names = [f"{ascii_lowercase[n % 26]}{n}" for n in range(first, first + count)]
    files, rows = {}, []
    for n, name in enumerate(names):
        fact = f"- {2023 + n % 2}-01-05 · stated · Knows → people/{names[n - 1]}.md"
        files[f"people/{name}.md"] = f"# {name}\n\n**Keywords:** {name}\n\n## Facts\n{fact}\n"
        guild = ("Net makers", "Pilots", "Smiths", "Coopers", "Dyers")[n % 5]
        rows.append(f"| {name} | {guild} | owes {n} \\| more | 2026-01 | {name}.md |\n")
    return files, rows


def clawic(count):
    files, rows = category(count)
    header = "| Name | Guild | Note | Updated | File |\n|---|---|---|---|---|\n"
    return files | {
        "config.yaml": "index_split_at: 25\n" if count < 100 else "",
        "INDEX.md": f"| Category | Items | Index |\n|---|---|---|\n| P | {count} | people/ |\n",
        "people/INDEX.md": f"# People\n\n{header}{''.join(rows)}\nTotal: {count} | Pilots: 6\n",
    }


def test_a_healthy_store_has_not_outgrown_anything(sample, open_store):
    assert not found(sample)
    assert not found(open_store(clawic(25), "clawic"))


@pytest.mark.parametrize(("count", "axis"), [(30, "year"), (30, "initial"), (250, "guild")])
def test_a_split_mends_every_link_and_keeps_every_cell(open_store, count, axis):
    broker = open_store(clawic(count) | {"people/a0-history.md": "# Past\n"}, "clawic")
    before = tree(broker.root)
    (finding,) = found(broker)
    assert [choice.key for choice in finding.choices] == ["1", "2", "3", "y"]
    take(broker, finding, axis)
    assert not [one for one in faults(broker) if axis != "year" or one[0] != "index-too-long"]
    after = tree(broker.root)
    inner = b"".join(data for path, data in after.items() if path.count("/") == 2).decode()
    assert all(row in inner for row in category(count)[1])
    assert [path for path in after if path.count("/") == 1] == ["people/INDEX.md"]
    assert f"Total: {count} | Pilots: 6" in text(broker, "people/INDEX.md")
    assert not found(broker)
    broker.undo()
    assert tree(broker.root) == before


def test_a_second_split_fills_the_same_folders(open_store):
    broker = open_store(clawic(30), "clawic")
    take(broker, found(broker)[0])
    files, rows = category(30, first=30)
    index = text(broker, "people/INDEX.md").replace("---|\n", "---|\n" + "".join(rows), 1)
    write(broker.root, files | {"people/INDEX.md": index})
    take(broker, found(broker)[0], "guild")
    assert "| pilots | 12 | 2026-12 | pilots/ |" in text(broker, "people/INDEX.md")
    (table,) = broker.view.document("people/pilots/INDEX.md").tables
    assert len(table.rows) == 12


def test_history_spills_and_spills_again(open_store):
    files = clawic(3)
    broker = open_store(files, "clawic")
    entry, past = files["people/a0.md"] + "\n## History\n", ""
    for turn in (1, 2):
        lines = "".join(f"- 2020-01-0{turn} · stated · Was {n}\n" for n in range(200))
        write(broker.root, {"people/a0.md": entry.replace("History\n", f"History\n{lines}")})
        take(broker, found(broker)[0])
        entry, past = text(broker, "people/a0.md"), lines + past
        assert entry == files["people/a0.md"] + "\n## History\n- → people/a0-history.md\n"
        assert text(broker, "people/a0-history.md").endswith(f"## History\n{past}")
        assert not faults(broker)
