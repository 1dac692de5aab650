"""A purge takes only what is certain, and only what is about its subject goes whole."""

import random
import shutil
import tracemalloc

import pytest
from purging import forget, listed, traces

from memtend.core import MemtendError, add, archive, delete, edit, merge, move, new
from memtend.core.checks.health import health_findings
from memtend.core.guard import GuardRefusal
from memtend.core.purge.audit_log import lift, log_path, tombstones_path
from memtend.core.purge.large_files import PIECE_BYTES
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from support import sample_of, text, tree, write

DATED = "- 2026-01-03 · stated ·"
LONG = "fired the kiln and glazed the bowls, " * 6
ZED = "Zed Quux"


@pytest.mark.parametrize(
    ("name", "old", "left"),
    [
        ("ann@example.org", f"{DATED} mary.ann@example.org wrote", None),
        ("Ann Lee", f"{DATED} Mary-Ann Lee-Smith wrote", None),
        ("Will", f"{DATED} The boiler will be serviced", None),
        ("Thistle", "- Thistle grows here\n- Dug up the thistle", None),
        ("Varnish", "- Time to varnish it\n- It was varnished", None),
        (ZED, f"- **Host**: {ZED} (paid)", "- **Host**: [REDACTED] (paid)"),
        (ZED, f"- SyncJob: {ZED} export", "- SyncJob: [REDACTED] export"),
        ("Иван Петров", f"{DATED} Ивану Петрову позвонили", None),
        ("王明", f"{DATED} 王明华是房东", f"{DATED} [REDACTED]华是房东"),
        ("+442079460958", "Ring +44 20 7946 0958 now", "Ring [REDACTED] now"),
        (ZED, f"{DATED} {LONG}. Notified {ZED}", f"{DATED} {LONG}. Notified [REDACTED]"),
        (ZED, f"{DATED} {ZED} {LONG}", f"{DATED} [REDACTED] {LONG}"),
        (ZED, f"{DATED} {ZED} left. Amy stays", f"{DATED} [REDACTED] left. Amy stays"),
        (ZED, f"{DATED} {ZED} and Amy wed", f"{DATED} [REDACTED] and Amy wed"),
        (ZED, f"{DATED} Amy owes {ZED}\n  - ten", f"{DATED} Amy owes [REDACTED]\n  - ten"),
        (ZED, f"- Amy\n{DATED} {ZED} was seen\n  - has diabetes\n- Bo", "- Amy\n- Bo"),
        (ZED, f"- Amy\n  - **Seen:** {ZED}'s dog\n    - limps\n  - rows", "- Amy\n  - rows"),
        (ZED, f"| a | b |\n|-|-|\n| {ZED} | 1 |\n| Amy | 2 |", "| a | b |\n|-|-|\n| Amy | 2 |"),
        (ZED, f"# {ZED}\n- one\n# Amy Vale\n- two", "# Amy Vale\n- two"),
        (ZED, f"# Amy Vale\n- two\n# {ZED}\n- one", "# Amy Vale\n- two"),
        (ZED, f"# All\n## {ZED}\n- one", "# All\n## [REDACTED]\n- one"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_what_is_left(open_store, name, old, left, ending):
    store = open_store({"a.md": f"{old}\n".replace("\n", ending)})
    receipt = forget(store, name)
    assert text(store, "a.md") == f"{left or old}\n".replace("\n", ending)
    assert (receipt.after.total(), receipt.ours) == (0, 0)
    assert left or receipt.after.total(certain=False)


def test_a_section_and_a_folder_are_offered_whole(open_store, home):
    files = {
        "a.md": f"# All\n## {ZED}\n- gout\n## Amy\n- two\n",
        "zed-quux/health.md": "- asthma\n",
        "zed-quux/car.md": "- red\n",
    }
    store = open_store(files)
    store.history.snapshot()
    receipt = forget(store, ZED, also=["a.md:2", "zed-quux/health.md"])
    assert text(store, "a.md") == "# All\n## Amy\n- two\n"
    assert text(store, "redacted/car.md") == "- red\n"
    assert [mention.path for mention in receipt.list_left_whole()] == ["zed-quux/car.md"]
    assert traces([store.root, home], "gout", "asthma", "quux") == []


def test_a_file_of_their_name_keeps_another_person_s_part(open_store):
    store = open_store({"zed-quux.md": f"# {ZED}\n- one\n# Amy Vale\n- two\n"})
    forget(store, ZED)
    assert text(store, "redacted.md") == "# Amy Vale\n- two\n"


@pytest.mark.parametrize(
    ("name", "path"), [("Not Able", "notable.md"), ("Will", "will.md"), ("MD", "a.md")]
)
def test_a_file_is_not_theirs_by_its_letters(open_store, name, path):
    store = open_store({path: "- In the desk\n"})
    forget(store, name)
    assert text(store, path) == "- In the desk\n"


def test_an_index_sentence_that_cites_their_entry_stays(open_store):
    index = "- [Zed](zed-quux.md) — tall\n- Never fire alone. See [him](zed-quux.md).\n"
    store = open_store({"MEMORY.md": index, "zed-quux.md": "Tall.\n"})
    forget(store, ZED)
    assert text(store, "MEMORY.md") == "- Never fire alone. See [REDACTED].\n"


@pytest.mark.parametrize("line", [2, 3])
def test_keeping_a_nested_line_keeps_its_parent_from_deletion(open_store, line):
    nested = f"  - tall\n  - Amy knows {ZED}\n"
    store = open_store({"a.md": f"- {ZED} rang\n{nested}"})
    forget(store, ZED, keep=[f"a.md:{line}"])
    assert text(store, "a.md").startswith("- [REDACTED] rang\n  - tall\n  - Amy knows")


def test_a_possible_match_that_is_taken_goes_from_our_copies_too(open_store, home):
    store = open_store({"a.md": "# Ивану Петрову\n\n- one\n"})
    store.history.snapshot()
    forget(store, "Иван Петров", also=["a.md"])
    assert traces([store.root, home], "етрову") == []


@pytest.mark.parametrize("taken", [False, True])
def test_a_file_that_is_not_memory_changes_only_if_ticked(open_store, taken):
    store = open_store({"src/app.py": "import mark\n", "b.json": '"Ask Mark now"', "a.md": "x\n"})
    receipt = forget(store, "Mark", also=["src"] if taken else [])
    assert [mention.form for mention in receipt.before.mentions] == ["other", "other"]
    assert (text(store, "src/app.py") == "import mark\n") != taken
    assert text(store, "b.json") == '"Ask Mark now"'


@pytest.mark.parametrize("rest", ["See ZED_HOME.", "Ask Zed Tarn.", "Run zed-cli at zed.example."])
def test_the_receipt_never_asks_for_another_purge(open_store, rest):
    store = open_store({"a.md": f"Zed came. {rest}\n"})
    store.history.snapshot()
    store.apply(add(store.view, "a", "Bells"))
    store.search("zed")
    receipt = forget(store, "Zed")
    assert text(store, "a.md").startswith(f"[REDACTED] came. {rest}")
    assert (receipt.after.total(), receipt.ours) == (0, 0)
    assert "purged-subject" not in {finding.rule for finding in health_findings(store.view)}


def test_the_tombstone_follows_the_search_and_holds_no_name(open_store):
    store = open_store({"a.md": "- Dug up the thistle with Thistle\n"})
    forget(store, "Thistle", "Will", "Al Ready")
    store.apply(add(store.view, "a", "The thistle will go; it is already tall"))
    for said in ("Saw Thistle", "Saw Will", "al ready rang"):
        with pytest.raises(GuardRefusal):
            store.apply(add(store.view, "a", said))
    [stone] = listed(store, tombstones_path(store.view))
    assert stone["memtend_format"] == 2
    assert traces([store.root / "privacy", store.root / "audits"], "thistle", "will", "ready") == []


def test_a_tombstone_of_version_1_blocks_any_run_of_its_letters(open_store):
    store = open_store({"a.md": "- x\n"})
    forget(store, "Will")
    path = tombstones_path(store.view)
    lines = [line for line in text(store, path).splitlines(True) if "shape" not in line]
    write(store.root, {path: "".join(lines).replace("format: 2", "format: 1")})
    with pytest.raises(GuardRefusal):
        store.apply(add(store.view, "a", "It will last"))


@pytest.mark.parametrize("layout", ["plain", "tiered"])
def test_our_records_are_not_entries(open_store, layout):
    store = open_store({"a.md": "# A\n\n- x\n"}, layout)
    forget(store, ZED)
    before = tree(store.root)
    for record in (tombstones_path(store.view), log_path(store.view)):
        for action, *arguments in (
            (archive, record),
            (delete, record),
            (move, record, "b.md"),
            (merge, "a.md", record),
            (merge, record, "a.md"),
            (add, record, "Void"),
            (edit, record, "# Nothing\n"),
        ):
            with pytest.raises(MemtendError, match=r"not an entry.*lift"):
                store.apply(action(store.view, *arguments))
    assert tree(store.root) == before
    store.apply(lift(store.view, ZED))
    store.undo()
    assert tree(store.root) == before


@pytest.mark.parametrize("name", ["Tombstones", "Privacy", "Purges"])
def test_a_subject_called_like_a_record_leaves_it_in_place(open_store, name):
    store = open_store({"a.md": "x\n"})
    forget(store, ZED)
    forget(store, name)
    assert len(listed(store, "privacy/tombstones.md")) == 2
    assert len(listed(store, "audits/gdpr-purges.md")) == 2


@pytest.mark.parametrize("config", ['{"cruxMemories": {"storage": {"memoriesDir": "m"},}}', "[]"])
def test_a_config_that_cannot_be_parsed_refuses_a_purge_and_a_write(open_store, config):
    store = open_store({".crux/crux-memories.json": config, "m/idea/a.memory.md": ZED})
    with pytest.raises(MemtendError, match=r"crux-memories\.json is not"):
        forget(store, ZED)
    with pytest.raises(MemtendError, match=r"crux-memories\.json is not"):
        new(store.view, "Bells")


def test_folders_that_were_passed_by_are_named(open_store):
    store = open_store({"venv/a.md": ZED, "tools/env/pyvenv.cfg": "", "a.md": "x\n"})
    assert forget(store, ZED).beyond_reach[0].endswith("not memory: tools/env/, venv/")


@pytest.mark.parametrize(
    ("layout", "said"),
    [("openclaw", "openclaw memory index --force"), ("claude", ".jsonl"), ("hermes", "sessions")],
)
def test_the_receipt_says_where_the_agent_keeps_copies(open_store, tmp_path, layout, said):
    store = open_store(shutil.copytree(sample_of(layout), tmp_path / "memory"), layout)
    assert said in forget(store, ZED).beyond_reach[-1]


def test_openclaw_s_database_is_named_and_not_read(open_store):
    store = open_store({"MEMORY.md": "x\n", "memory/main.sqlite": f"\0\0 {ZED} \0"}, "openclaw")
    [note] = survey(store.view, Subject(ZED)).beyond_reach
    assert "memory/main.sqlite" in note and "never opened" in note


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", None])
def test_a_large_photo_is_read_in_pieces(open_store, encoding):
    noise = bytes(16) + random.Random(1).randbytes(PIECE_BYTES - 24)
    caption = f"By {ZED} at home".encode(encoding) if encoding else b""
    store = open_store({"photo.jpg": noise + b"\0\0" + caption + noise * 15})
    tracemalloc.start()
    found = survey(store.view, Subject(ZED))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * PIECE_BYTES
    assert len(found.beyond_reach) == bool(encoding)
