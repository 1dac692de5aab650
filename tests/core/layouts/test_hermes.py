import threading

import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st
from purging import forget, traces

from memtend.core import MemtendError, add, doubt, edit, retract, supersede
from memtend.core.actions.extract import extract
from memtend.core.agents.stores import layout_at
from memtend.core.checks.health import health_findings
from memtend.core.checks.repair import repair_all
from memtend.core.discovery import discover
from memtend.core.storage import agent_locks
from memtend.core.storage.app_dirs import AppDirs
from support import examples, ref, text, tree, write

MEMORY = "MEMORY.md"
THREE = "Has a cat\n§\nLives in Leeds\nby the canal\n§\nRides a tandem"


@pytest.fixture
def hermes(tmp_path, open_store):
    def opened(memory, **others):
        return open_store(write(tmp_path / ".hermes/memories", {MEMORY: memory, **others}))

    return opened


def rules(broker):
    return [finding.rule for finding in health_findings(broker.view)]


def as_hermes_reads(raw):
    """The entries, by the format's rule; or None for a file that the agent would not change."""
    entries = [entry.strip() for entry in raw.split("\n§\n") if entry.strip()]
    return entries if raw.strip() == "\n§\n".join(entries) else None


@pytest.mark.parametrize("end", ["", "\n"])
@pytest.mark.parametrize(
    ("named", "left"),
    [
        ("cat", "Lives in Leeds\nby the canal\n§\nRides a tandem"),
        ("canal", "Has a cat\n§\nRides a tandem"),
        ("tandem", "Has a cat\n§\nLives in Leeds\nby the canal"),
    ],
)
def test_retract_takes_one_fact_and_one_separator(hermes, named, left, end):
    broker = hermes(THREE + end)
    broker.apply(retract(broker.view, MEMORY, named))
    assert text(broker, MEMORY) == left + end


def test_nothing_in_a_fact_is_markdown(hermes):
    broker = hermes("---\ntype: tool\n---\n§\n# Steps\n\n- one\n- two\n§\nKeywords: clay")
    doc = broker.view.document(MEMORY)
    assert ([fact.line for fact in doc.facts], doc.title, doc.tags) == ([1, 5, 10], "MEMORY", [])


def test_text_is_written_as_typed_with_no_history_or_date(hermes):
    broker = hermes(THREE.replace("\n", "\r\n"))
    broker.apply(supersede(broker.view, MEMORY, "Leeds", "#1 address is in York"))
    broker.apply(add(broker.view, MEMORY, "Bakes\non Sundays", source="inferred"))
    expected = "Has a cat\n§\n#1 address is in York\n§\nRides a tandem\n§\nBakes\non Sundays"
    assert text(broker, MEMORY) == expected.replace("\n", "\r\n")
    with pytest.raises(MemtendError, match="would end the fact"):
        add(broker.view, MEMORY, "One\n§\nTwo")


def test_a_fact_moves_to_the_other_file_as_plain_text(hermes):
    broker = hermes(THREE, **{"USER.md": "Is called Ysolde"})
    broker.apply(extract(broker.view, MEMORY, "Leeds", "USER.md"))
    assert text(broker, "USER.md") == "Is called Ysolde\n§\nLives in Leeds\nby the canal"


def test_the_agent_can_work_on_whatever_we_leave(hermes):
    broker = hermes("")
    entry = st.sampled_from(["a b", "- c\n- d", "e\n\nf", "# g", "h § i", "| j | k |", "```\nl"])

    @examples(40)
    @given(st.lists(entry, min_size=1, max_size=4, unique=True), st.integers(0, 3), st.booleans())
    def check(entries, at, final_newline):
        write(broker.root, {MEMORY: "\n§\n".join(entries) + "\n" * final_newline})
        broker.refresh()
        view, at = broker.view, at % len(entries)
        fact, others = (
            ref(view, MEMORY, view.document(MEMORY).facts[at]),
            entries[:at] + entries[at + 1 :],
        )

        def after(plan):
            return as_hermes_reads(view.after(plan).document(MEMORY).text)

        assert after(retract(view, MEMORY, fact)) == others
        assert after(add(view, MEMORY, "new")) == [*entries, "new"]
        for plan in (supersede(view, MEMORY, fact, "new"), doubt(view, MEMORY, fact)):
            changed = after(plan)
            assert changed.pop(at) != entries[at]
            assert changed == others

    check()


@pytest.mark.parametrize(
    "damaged", ["a\n\n§\nb", "a\n§\n\nb", "a\n§\nb\n§", "§\na\n§\nb", "a\n§\n§\nb", "a \n § \n b"]
)
def test_a_stray_separator_is_found_and_mended_and_never_written(hermes, damaged):
    broker = hermes(damaged)
    assert rules(broker) == ["stray-separator"]
    broker.apply(repair_all(broker.view, health_findings(broker.view)))
    assert text(broker, MEMORY) == "a\n§\nb"
    broker.apply(edit(broker.view, MEMORY, damaged.replace("b", "c")))
    assert text(broker, MEMORY) == "a\n§\nc"


@pytest.mark.parametrize(
    ("config", "limit"),
    [("", 2200), ("memory:\n  memory_char_limit: 50\n", 50), ("memory: [", 2200)],
)
def test_the_limit_counts_code_points_without_the_final_newline(hermes, tmp_path, config, limit):
    write(tmp_path / ".hermes", {"config.yaml": config})
    broker = hermes("é\r\n§\r\n" + "🌊" * (limit - 4) + "\r\n")
    assert rules(broker) == []
    assert f"of {limit:,} characters" in broker.apply(add(broker.view, MEMORY, "x")).warnings[0]
    assert rules(broker) == ["over-budget"]


def test_no_write_happens_while_the_agent_holds_its_lock(hermes, monkeypatch):
    broker = hermes(THREE, **{"MEMORY.md.lock": ""})
    monkeypatch.setattr(agent_locks, "WAIT_SECONDS", 0)
    before, held, done = tree(broker.root), threading.Event(), threading.Event()

    def agent():
        with FileLock(broker.root / "MEMORY.md.lock", preserve_lock_file=True):
            held.set()
            done.wait()

    (thread := threading.Thread(target=agent)).start()
    held.wait()
    try:
        with pytest.raises(MemtendError, match="The agent is writing"):
            broker.apply(retract(broker.view, MEMORY, "cat"))
    finally:
        done.set()
        thread.join()
    assert tree(broker.root) == before
    broker.apply(retract(broker.view, MEMORY, "cat"))
    assert tree(broker.root).keys() == before.keys()


def test_a_purge_reaches_the_agent_s_backups_and_leaves_no_stray(hermes, home):
    memory = "Has a cat\n§\n2026-03-04: Zed Quux rang\n§\nRides a tandem"
    broker = hermes(memory, **{"MEMORY.md.bak.1790000000": memory})
    forget(broker, "Zed Quux")
    assert traces([broker.root, home], "quux") == []
    assert text(broker, MEMORY) == "Has a cat\n§\nRides a tandem"


def test_its_own_folder_and_each_profile_are_found(tmp_path, monkeypatch):
    own = write(
        tmp_path / "agent", {"memories/USER.md": "Tea", "profiles/yard/memories/MEMORY.md": "Oak"}
    )
    monkeypatch.setenv("HERMES_HOME", str(own))
    found = discover(tmp_path, AppDirs.from_environment())
    assert {store.name: store.layout for store in found} == {
        "Hermes": "hermes",
        "Hermes: yard": "hermes",
    }
    assert layout_at(own).root == own / "memories"


@pytest.mark.parametrize(
    ("files", "layout"),
    [
        ({MEMORY: THREE}, "hermes"),
        ({MEMORY: "# Memory\n\n- Has a cat\n"}, "claude"),
        ({MEMORY: "- [Law](law.md)\n§\n", "law.md": "§\n"}, "claude"),
    ],
)
def test_a_copy_elsewhere_is_known_by_its_separators(tmp_path, files, layout):
    assert layout_at(write(tmp_path / "copy", files)).name == layout
