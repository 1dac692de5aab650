import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import memtend.core
from memtend import core
from memtend.core import MemtendError, add, new, supersede
from memtend.core.actions import inbox
from memtend.core.actions.extract import extract
from memtend.core.errors import Clash, NotFound
from support import PROJECT, SAMPLE, examples, ref, text, tree, write

PLAIN = {
    "MEMORY.md": "# Memory\n\n- [A](a.md) — tea, [[b]]\n- [C](n/c.md)\n",
    "a.md": "\ufeff---\r\nupdated: 2020-01-01\r\n---\r\n# A\r\n\r\n- one [[b]]\r\n  - two",
    "b.md": "Prose on\ntwo lines [C](n/c.md).\n\n| K | V |\n|-|-|\n| k | v |\n\n```\nopen\n",
    "n/c.md": "# Cé\n\n## History\n1. [A](../a.md)\n".encode("utf-16"),
    "inbox/2026-01-01.md": "- loose\n\nA thought.\n",
}
TEXTS = st.sampled_from(["Tea", "a | b", "---", "x\n## y", "京都", "../up", "n/deep/z", "[[a]]"])
ACTIONS = [
    lambda view, a, b, fact, words: core.add(view, a, words),
    lambda view, a, b, fact, words: core.supersede(view, a, fact, words),
    lambda view, a, b, fact, words: core.retract(view, a, fact),
    lambda view, a, b, fact, words: core.doubt(view, a, fact),
    lambda view, a, b, fact, words: core.confirm(view, a, fact),
    lambda view, a, b, fact, words: core.new(view, words, folder=b[:3], body=words),
    lambda view, a, b, fact, words: core.set_fields(view, a, {"title": words, "role": words}),
    lambda view, a, b, fact, words: core.edit(view, a, words),
    lambda view, a, b, fact, words: core.move(view, a, words),
    lambda view, a, b, fact, words: core.delete(view, a),
    lambda view, a, b, fact, words: core.archive(view, a),
    lambda view, a, b, fact, words: core.restore(view, a),
    lambda view, a, b, fact, words: core.merge(view, a, b),
    lambda view, a, b, fact, words: core.capture(view, words),
    lambda view, a, b, fact, words: core.sort(view, next(iter(inbox.items(view)), "?"), a),
    lambda view, a, b, fact, words: extract(view, a, [fact], b),
]
PICK = st.integers(0, 59)
STEPS = st.lists(st.tuples(st.sampled_from(ACTIONS), PICK, PICK, TEXTS), min_size=3, max_size=8)


def state(root):
    return tree(root), sorted(root.rglob("*"))


@pytest.mark.parametrize("store", ["sample", "plain", "clawic"])
@examples(8)
@given(steps=STEPS)
def test_any_actions_undo_and_redo_to_the_byte(open_store, tmp_path, store, steps):
    root, layout = Path(tempfile.mkdtemp(dir=tmp_path)), "plain" if store == "plain" else "clawic"
    shutil.copytree(SAMPLE, root, dirs_exist_ok=True) if store == "sample" else write(root, PLAIN)
    states = [state(root)]
    with open_store(root, layout) as broker:
        for action, i, j, words in steps:
            view = broker.view
            paths = sorted(view.cards) or ["none"]
            a, b = paths[i % len(paths)], paths[j % len(paths)]
            try:
                facts = [ref(view, a, fact) for fact in view.document(a).facts] or ["?"]
                plan = action(view, a, b, facts[j % len(facts)], words)
            except MemtendError:
                continue
            if broker.apply(plan).changes:
                states.append(state(root))
    with open_store(root, layout) as broker:
        for expected in states[-2::-1]:
            broker.undo()
            assert state(root) == expected
    with open_store(root, layout) as broker:
        for expected in states[1:]:
            broker.redo()
            assert state(root) == expected


def test_reading_writes_nothing_in_the_store(tmp_path, open_store):
    root = shutil.copytree(SAMPLE, tmp_path / "memory")

    def stamps():
        return {path: path.stat().st_ctime_ns for path in (root, *root.rglob("*"))}

    before, broker = stamps(), open_store(root)
    view = broker.view
    assert sum(len(view.backlinks(doc.path)) for doc in view.documents(view.cards))
    assert broker.search("engraver") and broker.search("engraver", literal=True)
    assert core.merge(view, "b-tessel", "bruno-tessel").changes and broker.log() == []
    broker.close()
    assert stamps() == before


def test_an_append_while_a_dialog_is_open_survives_apply_and_undo(open_store):
    broker = open_store({"a.md": "- one\n- two\n"})
    plan = supersede(broker.view, "a", "one", "uno")
    write(broker.root, {"a.md": "- one\n- two\n- agent\n"})
    broker.apply(plan)
    assert text(broker, "a.md") == "- uno\n- two\n- agent\n"
    write(broker.root, {"a.md": "# Theirs\n" + text(broker, "a.md")})
    broker.undo()
    assert text(broker, "a.md") == "# Theirs\n- one\n- two\n- agent\n"


def test_undo_refuses_to_overwrite_someone_elses_edit(open_store):
    broker = open_store({"a.md": "- one\n"})
    broker.apply(add(broker.view, "a", "two"))
    write(broker.root, {"a.md": "- one\n- two, and more\n"})
    with pytest.raises(Clash, match=r"same lines of a\.md"):
        broker.undo()
    assert text(broker, "a.md") == "- one\n- two, and more\n"


def test_undoing_an_earlier_operation_keeps_the_counts_right(sample):
    for title in ("Ivo Lark", "Una Voss"):
        sample.apply(new(sample.view, title, folder="people"))
    sample.undo(1)
    index = text(sample, "people/INDEX.md")
    assert "Ivo" not in index and "Una" in index and index.endswith("Total: 16\n")
    assert "| People | 16 |" in text(sample, "INDEX.md")


def test_a_new_operation_clears_redo(open_store):
    broker = open_store({"a.md": "- one\n"})
    broker.apply(add(broker.view, "a", "two"))
    stale = broker.plan_undo()
    broker.undo()
    with pytest.raises(MemtendError, match="already been taken back"):
        broker.apply(stale)
    broker.apply(add(broker.view, "a", "three"))
    with pytest.raises(MemtendError, match="nothing to redo"):
        broker.redo()


def test_a_dangling_root_is_not_an_empty_store(tmp_path, open_store):
    (tmp_path / "link").symlink_to(tmp_path / "unmounted")
    with pytest.raises(NotFound, match="not there"):
        open_store(tmp_path / "link")


def test_the_documented_example_runs_on_the_public_api(sample):
    page = (PROJECT / "docs/architecture.md").read_text("utf-8")
    example = page.partition("```python\n")[2].partition("```")[0]
    exec(example.replace("~/notes", str(sample.root)))
    assert [operation.kind for operation in sample.log()] == ["undo", "do"]
    assert all(callable(getattr(memtend.core, name)) for name in memtend.core.__all__)
