import pytest

from memtend.core.checks.health import health_findings
from memtend.core.checks.repair import repair_all
from support import text, tree, write


def found(broker):
    broker.refresh()
    return sorted((one.rule, one.path) for one in health_findings(broker.view))


def replace(broker, path, old, new):
    assert old in text(broker, path)
    write(broker.root, {path: text(broker, path).replace(old, new, 1)})


def repair(broker):
    broker.apply(repair_all(broker.view, health_findings(broker.view)))
    assert found(broker) == []


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        ("INDEX.md", "| People | 15 |", "| People | 40 |", "wrong-count"),
        ("people/INDEX.md", "Total: 15", "Total: 9", "wrong-count"),
        ("orgs/INDEX.md", "| Limpet", "| Gone | Inn | 2026-01 | gone.md |\n| Limpet", "dead-row"),
        ("INDEX.md", "| Orgs", "| Pets | 2 | 2026-01-01 | pets/INDEX.md |\n| Orgs", "dead-row"),
    ],
)
def test_damage_to_an_index_is_repaired_to_the_byte(sample, path, old, new, rule):
    before = tree(sample.root)
    replace(sample, path, old, new)
    assert found(sample) == [(rule, path)]
    repair(sample)
    assert tree(sample.root) == before


@pytest.mark.parametrize(
    ("index", "name", "path"),
    [
        ("orgs/INDEX.md", "Limpet Press", "orgs/limpet-press.md"),
        ("archive/INDEX.md", "Regatta Map", "archive/projects/regatta-map.md"),
        ("INDEX.md", "Places", "places/INDEX.md"),
    ],
)
def test_a_lost_row_comes_back(sample, index, name, path):
    before = tree(sample.root)
    row = next(line for line in text(sample, index).splitlines(True) if name in line)
    replace(sample, index, row, "")
    assert found(sample) == [("not-indexed", path)]
    repair(sample)
    assert f"| {name} |" in text(sample, index)
    assert tree(sample.root) | {index: b""} == before | {index: b""}


@pytest.mark.parametrize("index", ["people/INDEX.md", "archive/INDEX.md", "INDEX.md"])
def test_a_missing_index_is_one_finding(sample, index):
    before = tree(sample.root)
    (sample.root / index).unlink()
    assert found(sample) == [("missing-index", index)]
    repair(sample)
    assert tree(sample.root) | {index: b""} == before | {index: b""}


def test_new_folders_are_indexed_all_the_way_up(sample):
    write(sample.root, {"boats/small/tern.md": "# Tern\n", "boats/small/auk.md": "# Auk\n"})
    assert found(sample) == [("missing-index", "boats/small/INDEX.md")]
    repair(sample)
    assert "| Boats | 2 |" in text(sample, "INDEX.md")


def test_other_ways_of_counting_are_left_alone(sample):
    replace(sample, "INDEX.md", "| Decisions | 2 |", "| Decisions | 5 |")
    replace(sample, "people/INDEX.md", "Total: 15", "Total facts: 90")
    assert found(sample) == []
    for name in ("People", "Projects", "Orgs", "Knowledge", "Places"):
        replace(sample, "INDEX.md", f"| {name} | ", f"| {name} | 7")
    assert found(sample) == []


def test_a_source_cell_is_not_a_file(sample):
    table = "| What | Source | File |\n|---|---|---|\n| Boats | MEMORY.md | boats.md |\n"
    write(sample.root, {"sync/INDEX.md": table, "sync/boats.md": "# Boats\n"})
    assert found(sample) == [("not-indexed", "sync/INDEX.md")]


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        ("- Has a cat", ["undated-fact"]),
        ("- 2026-01-02: Has a cat", ["unsourced-fact"]),
        ("- 2026-01-02 · stated · Has a cat\n  - a grey one → orgs/?", []),
        ("- 2026-01-02 · stated · Has a cat → pets/tom.md", ["dead-link"]),
        ("- 2026-01-02 · stated · Has a cat, [[Tom]]", ["dead-link"]),
        ("- 2026-01-02 · stated · Has a cat → ~/Clawic/data/cat/", ["outside-link"]),
        ("- 2026-01-02 · stated · Has a cat\n" * 200, ["entry-too-long"]),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_facts(sample, line, rules):
    replace(sample, "people/ada-quill.md", "## Facts\n", f"## Facts\n{line}\n")
    assert found(sample) == [(rule, "people/ada-quill.md") for rule in rules]


def test_limits_and_strays(sample):
    write(sample.root, {f"kind-{n}/one.md": "# One\n" for n in range(20)} | {"todo.md": "x\n"})
    replace(sample, "config.yaml", "index_split_at: 100", "index_split_at: 25")
    sample.refresh()
    sample.apply(repair_all(sample.view, health_findings(sample.view)))
    assert found(sample) == [
        ("index-too-long", "INDEX.md"),
        ("too-many-categories", "INDEX.md"),
        ("wrong-folder", "todo.md"),
    ]
