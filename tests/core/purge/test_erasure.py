"""After a purge no byte or name, in the store or in our own data, gives the subject away."""

import contextlib
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from purging import errors, forget, listed, traces

from memtend.core import Broker, MemtendError, add, new, retract, supersede
from memtend.core.agents.registry import LAYOUTS
from memtend.core.draft import Draft
from memtend.core.finding import Finding
from memtend.core.purge import audit_log
from memtend.core.review.kinds import INBOX
from memtend.core.review.session import Question, Review
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.storage.folder import MAX_FILE_BYTES
from memtend.core.storage.review_state import file_key
from memtend.core.text.names import folder_of
from memtend.core.text.ref import at_place
from support import (
    NOW,
    TODAY,
    examples,
    has_fixed_files,
    sample_of,
    text,
    tree,
    write,
)

NAME = "Zoltán Quirk"
WORDS = ("zolt", "quirk", "marmoset", "theremin")  # The name, and the facts of its entry.
FOLDERS = {"clawic": "people", "tiered": "entities"}
LOG_FIELDS = """purge_id date redacted_label fingerprint scope action action_detail legal_basis
malformed_archives_processed override_used reingest_blocked proof audit_signature reviewer"""
PLACES = {
    "front.md": "---\nowner: {}\nsize: 3\n---\nA shed.\n",
    "prose.md": "We met {}, and left.\n\n| a | b |\n|-|-|\n| 1 | {} |\n\n```\nssh {}\n```\n",
    "history.md": "# Past\n\n## History\n\n- Was with {} for a time\n",
    "malformed.md": "---\nby: [{}\n---\nStill here.\n",
    "front (conflicted copy 2026-07-10).md": "Ask {} first.\n",
    ".hidden.md": "last={}\n",
    "front.md.bak": "last={}\n",
    ".trash/old.md": "By {}.\n",
    "wiki/log.md": "Compiled a page on {} today.\n",
    "inbox/2026-12-02.md": "- Ring {} back\n",
    "archive/audit.md": "---\nscore: 71\n---\nAudited with {} present.\n",
}
CRUX_PLACES = {
    ".crux/reference-tracking/old.refs.yml": "slug: old\nreferences: 1\ncontext: met {} once\n",
    ".ai-ignored/memories/sources/20261210/old.memory.md": "Said by {} once.\n",
}
SPELLINGS = (NAME, "ZOLTAN QUIRK", "zoltan-quirk", "Zolt%C3%A1n%20Quirk", "zoltan_quirk")


def assert_nothing_brings_back(broker, entry, words):
    with pytest.raises(MemtendError, match="nothing to redo"):
        broker.redo()
    with pytest.raises(MemtendError, match="No snapshot holds"):
        broker.history.recall(entry)
    folders = broker.root, broker.dirs.state, broker.dirs.cache
    for step in (broker.undo, broker.redo):
        with contextlib.suppress(MemtendError):
            while True:
                step()
        assert traces(folders, *words) == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_subject_planted_everywhere_leaves_no_trace(layout, tmp_path, open_store, home):
    sample = sample_of(layout)
    store = open_store(shutil.copytree(sample, tmp_path / "memory"), layout)
    if has_fixed_files(store.layout):
        pytest.skip("No entry can be made for the subject. The layout's own tests purge it.")
    others = tree(store.root)

    def made(title, body):
        plan = new(store.view, title, folder=FOLDERS.get(layout, ""), body=body)
        store.apply(plan)
        return store.view.find(title)

    bystander = made("Bell tower", "Has nine bells")
    own = made(NAME, "Keeps a marmoset")
    store.apply(add(store.view, bystander, "The clock is slow"))
    unrelated = store.log()[0].id
    base = {"crux": "memories/", "openclaw": "memory/"}.get(layout, "")
    places = {base + path: body for path, body in PLACES.items()}
    places |= CRUX_PLACES if layout == "crux" else {}
    planted = {
        path: body.replace("{}", SPELLINGS[n % len(SPELLINGS)])
        for n, (path, body) in enumerate(places.items())
    }
    copy = f"{folder_of(own)}/zoltan-quirk (conflicted copy 2026-07-10).md".lstrip("/")
    odd = {
        copy: "Keeps a marmoset\n",
        f"{base}lunch-with-zoltan-quirk.md": "Soup.\n",
        f"{base}wrapped.md": "We met Zoltán\nQuirk at noon.\n",
        f"{base}wide.md": f"By {NAME}.\n".encode("utf-16"),
        f"{base}huge.md": f"By Zoltan Quirk.\n\n{'x' * MAX_FILE_BYTES}\n" * (layout == "plain"),
    }
    write(store.root, planted | odd)
    store.history.snapshot()
    store.apply(supersede(store.view, own, "marmoset", "Plays the theremin"))
    store.apply(add(store.view, bystander, f"{NAME} rang them"))
    assert own in [hit.path for hit in store.search("theremin")]
    store.history.note_use(own)
    review = Review(store)
    review.settle([Question(INBOX, Finding("stale", at_place(own, 1), "Old"), review)], mute=True)
    store.history.snapshot()
    store.apply(add(store.view, own, "Tunes the theremin"))
    store.undo()
    assert any(path.endswith(".toc") for path, _ in traces([home], "theremin"))
    before = errors(store)

    receipt = forget(store, NAME)

    assert traces([store.root, home], *WORDS, file_key(own)) == []
    assert (receipt.after.total(), receipt.ours) == (0, 0)
    assert store.search("zoltan") == []
    after = tree(store.root)
    for path, body in places.items():
        assert after[path].decode().replace("[REDACTED]", "REDACTED") == body.replace(
            "{}", "REDACTED"
        )
    assert after[f"{base}lunch-with-redacted.md"].endswith(b"Soup.\n")
    assert after[f"{base}wide.md"].decode("utf-16") == "By [REDACTED].\n"
    assert all(after[p] == others[p] for p in others if not store.layout.is_bookkeeping(p))
    renamed = {(rule, path.replace("zoltan-quirk", "redacted")) for rule, path in before}
    assert errors(store) <= renamed
    [stone] = listed(store, audit_log.tombstones_path(store.view))
    [entry] = listed(store, audit_log.log_path(store.view))
    assert set(LOG_FIELDS.split()) <= entry.keys()
    assert (stone["fingerprint"], stone["reingest_blocked"]) == (entry["fingerprint"], True)
    assert (str(stone["date"]), list(entry["scope"])) == (TODAY, ["canonical", "wiki", "archive"])
    assert stone["scope"] == [part for part, paths in entry["scope"].items() if paths]
    assert entry["proof"]["grep_count_before"] == receipt.before.total()
    assert entry["proof"]["grep_count_after"] == 0
    store.undo(unrelated)
    assert "clock" not in text(store, bystander) and "nine bells" in text(store, bystander)
    store.apply(add(store.view, bystander, "The rope is new"))
    assert_nothing_brings_back(store, own, WORDS)


spelled = st.builds(
    lambda case, first, gap: case(f"{first}{gap}Quirk"),
    st.sampled_from([str, str.upper, str.lower]),
    st.sampled_from(["Zoltán", "Zoltan", "Zolta\u0301n"]),
    st.sampled_from([" ", "-", "_", "  ", "\n", ".", "%20"]),
)
FORMS = ("Met {} there.", "> {}'s turn", "- ({}) came", "## On {} now", "`{}` ran", "Nobody came.")
STEPS = {
    "add": lambda b: b.apply(add(b.view, NAME, "Plays the theremin")),
    "retract": lambda b: b.apply(retract(b.view, NAME, "marmoset")),
    "mention": lambda b: b.apply(add(b.view, "other", f"Saw {NAME}")),
    "undo": lambda b: b.undo(),
    "search": lambda b: b.search("quirk"),
    "snapshot": lambda b: b.history.snapshot(),
}


@examples(12)
@given(
    st.lists(st.tuples(st.sampled_from(FORMS), spelled), min_size=1, max_size=5),
    st.lists(st.sampled_from(list(STEPS)), max_size=6),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_spelling_goes_after_any_past(lines, steps, ending):
    notes = "".join(f"{form.format(name)}\n\n" for form, name in lines).replace("\n", ending)
    files = {"notes.md": notes, "other.md": "- Bells\n", "zq.md": f"# {NAME}\n\n- A marmoset\n"}
    with tempfile.TemporaryDirectory() as scratch:
        root, home = write(Path(scratch, "store"), files), AppDirs.under(Path(scratch, "ours"))
        with Broker.open(root, dirs=home, clock=lambda: NOW) as broker:
            for step in steps:
                with contextlib.suppress(MemtendError):
                    STEPS[step](broker)
            forget(broker, NAME)
            assert traces([Path(scratch)], *WORDS) == []
            left = " ".join(form.format("[REDACTED]") for form, _ in lines)
            assert "".join(text(broker, "notes.md").split()) == "".join(left.split())
            assert_nothing_brings_back(broker, "zq.md", WORDS)


def test_after_a_purge_ones_own_changes_do_not_pass_for_an_agents(open_store):
    kiln = "# Kiln\n\n## Past\n\n- Lent by Orsolya Venn in May\n- Relined in June\n"
    broker = open_store({"kiln.md": kiln, "clay.md": "- Keep it damp\n"}, "plain")
    broker.history.snapshot({})
    draft = Draft(broker.view)
    draft.write("past.md", kiln.encode())
    draft.write("kiln.md", b"# Kiln\n")
    broker.apply(draft.plan("Move the past"))
    (broker.root / "clay.md").write_text("- Keep it damp\n- Wedge it\n")
    broker.refresh()
    forget(broker, "Orsolya Venn")
    assert [change.path for change in broker.history.changes()] == ["clay.md"]
    assert not traces([broker.dirs.state], "orsolya")
