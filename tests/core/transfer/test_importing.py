import re

import pytest

from memtend.core import MemtendError
from memtend.core.actions.entries import init
from memtend.core.agents.registry import LAYOUTS
from memtend.core.checks.health import health_findings
from memtend.core.text.names import words
from memtend.core.transfer.importing import Import
from memtend.core.transfer.source import read_source
from support import PROJECT, REAL_STORES, SAMPLE, has_fixed_files, text, tree, write

VAULT = {
    "Crew/Ivo Tarn.md": "---\ncreated: 2025-04-02\nboat: '[[Grey Heron]]'\n---\nSplices rope.\n\n"
    "## History\n- 2024-01-05: Joined\n- 2024-02-06 · stated · Took the helm\n",
    "Boats/Grey Heron.md": "---\nrig:\n  sails: two # patched\n---\n"
    "See [Ivo](../Crew/Ivo%20Tarn.md).\n",
}
REAL = [
    "agents-owlmeans/.agents/memory",
    "agents-owlmeans",
    "cline-tanshu3",
    "crux-compress-partial",
    "obsidian-kepano",
    "serena-oraios",
]


@pytest.fixture
def start(tmp_path, open_store):
    def started(layout="clawic"):
        broker = open_store(write(tmp_path / "new", {}), layout)
        broker.apply(init(broker.view))
        return broker

    return started


def bring(broker, root, duplicates="skip", **how):
    job = Import(read_source(root, broker.view), **how)
    return broker.apply(job.plan(broker.view, job.sort(broker.view), duplicates))


def errors(broker):
    return [one[:5] for one in health_findings(broker.view) if one.severity == "error"]


def test_facts_get_a_date_and_a_source_and_fields_are_kept(tmp_path, start):
    bring(broker := start(), write(tmp_path / "vault", VAULT))
    facts = broker.view.document("crew/ivo-tarn.md").facts
    assert [(f.date, f.source, f.text, f.state) for f in facts[:3]] == [
        ("2025-04-02", "observed", "Splices rope.", "current"),
        ("2024-01-05", "observed", "Joined", "current"),
        ("2024-02-06", "stated", "Took the helm", "current"),
    ]
    assert "boat: [[grey-heron|Grey Heron]]" in text(broker, "crew/ivo-tarn.md")
    assert "  sails: two # patched\n" in text(broker, "boats/grey-heron.md")


def test_a_link_is_mended_when_its_category_follows(tmp_path, start):
    broker, vault = start(), write(tmp_path / "vault", VAULT)
    bring(broker, vault, category="Boats")
    bring(broker, vault, category="Crew", folder="people")
    assert "[Ivo](../people/ivo-tarn.md)" in text(broker, "boats/grey-heron.md")


def test_what_the_guard_refuses_is_named_and_the_rest_go_on(tmp_path, start):
    vault = write(tmp_path / "vault", VAULT | {"Dock.md": "The wifi password is petrel-7718\n"})
    plan = bring(broker := start(), vault)
    assert plan.summary == "Import 2 entries from vault" and "Dock.md" in plan.warnings[-1]
    assert not any(b"petrel" in data for data in tree(broker.root).values())


@pytest.mark.parametrize(("fate", "holders"), [("skip", 0), ("merge", 1), ("create", 1)])
def test_a_duplicate_meets_its_fate_once(tmp_path, sample, fate, holders):
    vault, before = (
        write(tmp_path / "v", {"people/Ada Quill.md": "Keeps bees.\n"}),
        tree(sample.root),
    )
    bring(sample, vault, fate)
    assert sum(b"Keeps bees." in data for data in tree(sample.root).values()) == holders
    assert ("Keeps bees." in text(sample, "people/ada-quill.md")) == (fate == "merge")
    assert not bring(sample, vault, fate).changes
    if holders:
        sample.undo()
    assert tree(sample.root) == before


def test_a_changed_note_merges_only_what_is_new(tmp_path, start):
    bring(broker := start(), vault := write(tmp_path / "vault", VAULT))
    changed = VAULT["Crew/Ivo Tarn.md"].replace("2025", "2026") + "- Left\n"
    bring(broker, write(vault, {"Crew/Ivo Tarn.md": changed}), "merge")
    said = text(broker, "crew/ivo-tarn.md")
    assert [said.count(word) for word in ("Splices", "Left", "boat:")] == [1, 1, 1]


def test_a_store_is_not_imported_into_itself_nor_out_of_its_root(tmp_path, sample):
    with pytest.raises(MemtendError, match="overlaps"):
        bring(sample, sample.root / "people")
    with pytest.raises(MemtendError, match="outside"):
        bring(sample, write(tmp_path / "vault", VAULT), folder="../out")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_takes_the_sample_store(start, layout):
    broker = start(layout)
    if has_fixed_files(broker.layout):
        with pytest.raises(MemtendError, match="no place for a new entry"):
            bring(broker, SAMPLE)
        return
    bring(broker, SAMPLE)
    assert broker.search("Tanner's Row", literal=True) and errors(broker) == []
    assert not bring(broker, SAMPLE).changes


@pytest.mark.parametrize("layout", ["clawic", "crux"])
@pytest.mark.parametrize(
    "root",
    [*(REAL_STORES / name for name in REAL), *sorted(PROJECT.glob("cli/samples/*"))],
    ids=lambda root: root.name,
)
def test_no_text_is_lost(start, layout, root):
    if not root.is_dir():
        pytest.skip("The real stores are not on this machine.")
    broker, before = start(layout), tree(root)
    plan = bring(broker, root)
    assert not [warning for warning in plan.warnings if "Left out" in warning]
    copies = [doc.text for doc in broker.view.documents(broker.view.cards)]
    source = read_source(root, broker.view)
    for path, note in source.notes.items():
        (copy,) = (one for one in copies if source.mark("imported", note).line in one)
        # Targets are mended, and the names of the fields that found a place may differ.
        said = re.sub(r"\]\([^)]*\)|`mem:[^`]*`|→ \S+|\[\[[^\]|]*\|", " ", note.doc.text)
        assert set(words(said)) - set(words(copy)) <= {"title", "tags", "keywords"}, path
    assert source.notes and errors(broker) == []
    assert not bring(broker, root).changes and tree(root) == before


@pytest.mark.parametrize(
    "quote",
    [
        "> Wear gloves\n> Stand back",
        "> [!warning] Hot\n> Wear gloves",
        "> - @Wear gloves ^g1\n>   - @Thick ones\n> - [x] @Stand back",
        "> > 1. @Wear gloves",
        "> - 2025-01-05 · stated · Wear gloves",
        "- @Rules\n  > Wear gloves",
        "> Wear gloves\nand stand back",
        "<details>\n<summary>Rules</summary>\n\n- @Wear gloves\n\n</details>",
    ],
)
def test_a_stamp_goes_inside_the_wrapper_and_a_quotation_gets_none(start, tmp_path, quote):
    note = f"---\ncreated: 2025-04-02\n---\n# Kiln\n\n{quote.replace('@', '')}\n"
    broker = start()
    plan = bring(broker, write(tmp_path / "vault", {"Tools/Kiln.md": note}))
    assert quote.replace("@", "2025-04-02 · observed · ") in text(broker, plan.changes[0].path)
