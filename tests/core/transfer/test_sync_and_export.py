import json
import shutil

import pytest

from memtend.core.checks.health import health_findings
from memtend.core.errors import MemtendError
from memtend.core.review.session import Review
from memtend.core.transfer import sync as builtin_sync
from memtend.core.transfer.exporting import export
from support import PROJECT, TODAY, text, tree, write

CLAUDE = {
    "MEMORY.md": "- [Tides](tides.md) — ask before the ebb\n",
    "tides.md": "---\nname: Tides\ndescription: When to sail\n---\nSail on the ebb.\n",
}


@pytest.fixture
def agent(tmp_path):
    return write(tmp_path / ".claude/projects/-quay/memory", CLAUDE)


def sync(broker):
    roots = builtin_sync.sources(broker.view, broker.root, broker.dirs)
    return broker.apply(builtin_sync.sync(broker.view, roots, broker.dirs))


@pytest.mark.parametrize("plain", [False, True])
def test_sync_copies_one_way_and_dates_the_index(sample, open_store, agent, plain):
    broker, before = open_store({"a.md": "A\n"}) if plain else sample, tree(agent)
    sync(broker)
    row = f"| Tides | ~/.claude/projects/-quay/memory | {TODAY} | tides.md |"
    assert row in text(broker, "sync/INDEX.md") and "before the ebb" in text(
        broker, "sync/tides.md"
    )
    assert tree(agent) == before and not sync(broker).changes
    write(
        agent, {"tides.md": CLAUDE["tides.md"].replace("Sail on", "Row on").replace("sail", "row")}
    )
    sync(broker)
    assert broker.view.card("sync/tides.md").description == "When to row"
    assert "Row on" in text(broker, "sync/tides.md") and "Sail on" not in text(
        broker, "sync/tides.md"
    )
    assert not [
        f for f in health_findings(broker.view) if f.severity == "error" and "sync" in f.path
    ]


def test_sync_remembers_a_source_that_discovery_does_not_find(tmp_path, sample):
    root = write(tmp_path / "far/away", CLAUDE)
    sample.apply(builtin_sync.sync(sample.view, [root], sample.dirs))
    assert builtin_sync.sources(sample.view, tmp_path, sample.dirs) == [root]


def test_the_review_offers_a_sync_only_if_asked_to_and_due(sample, agent):
    def due():
        return [item.finding for item in Review(sample).items() if item.finding.rule == "sync-due"]

    assert not due()
    write(sample.root, {"config.yaml": "sync_from_builtin: true\n"})
    sample.apply(due()[0].choices[0].plan(sample.view))
    assert not due()
    write(agent, {"knots.md": "A bowline holds.\n"})
    assert "1 new or changed file" in due()[0].message


@pytest.mark.parametrize(
    "root",
    [PROJECT / "sample-store", *sorted(PROJECT.glob("cli/samples/*/"))],
    ids=lambda root: root.name,
)
def test_an_export_opens_as_a_store_of_the_same_layout(tmp_path, open_store, root):
    broker = open_store(
        shutil.copytree(root, tmp_path / "from"), root.name.replace("sample-store", "clawic")
    )
    broker.apply(export(broker.view, str(tmp_path / "out/copy")))
    copy = open_store(tmp_path / "out/copy")
    assert (copy.layout.name, copy.view.cards) == (broker.layout.name, broker.view.cards)
    broker.undo()
    assert not tree(tmp_path / "out")


def test_a_subject_has_its_entry_and_only_the_lines_that_mention_it(tmp_path, open_store):
    broker = open_store({"ivo-tarn.md": "# Ivo Tarn\n", "b.md": "- Ivo Tarn rows\n- Bo sings\n"})
    broker.apply(export(broker.view, str(tmp_path / "ivo.json"), subject="Ivo Tarn"))
    found = json.loads((tmp_path / "ivo.json").read_text())
    assert found["version"] == 1
    assert [(file["path"], file["text"]) for file in found["files"]] == [
        ("ivo-tarn.md", "# Ivo Tarn\n"),
        ("mentions.md", "# Mentions\n\n## b.md\n- Ivo Tarn rows\n"),
    ]


def test_json_gives_the_frontmatter_as_typed(tmp_path, open_store):
    front = "---\nid: 012\ntags: [a, no]\nmetadata:\n  since: 2026-01-02\n---\n"
    broker = open_store({"a.md": f"{front}Body\n", "b.md": "Body\n"})
    broker.apply(export(broker.view, str(tmp_path / "all.json")))
    files = json.loads((tmp_path / "all.json").read_text())["files"]
    assert [file["frontmatter"] for file in files] == [
        {"id": "012", "tags": ["a", "no"], "metadata": {"since": "2026-01-02"}},
        {},
    ]


@pytest.mark.parametrize(
    ("to", "why"), [("memory/x", "inside"), ("link/x", "inside"), ("full", "exists")]
)
def test_an_export_goes_only_to_a_new_place_outside(tmp_path, sample, to, why):
    (tmp_path / "link").symlink_to(sample.root)
    write(tmp_path / "full", {"a.md": "A\n"})
    with pytest.raises(MemtendError, match=why):
        export(sample.view, str(tmp_path / to))
