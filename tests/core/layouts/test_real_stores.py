import shutil
from collections import Counter

import pytest

from memtend.core import merge, move, supersede
from support import REAL_STORES, tree

pytestmark = pytest.mark.skipif(not REAL_STORES.is_dir(), reason="The real stores are not here.")
STORES = sorted(path.name for path in REAL_STORES.glob("*") if path.is_dir())


@pytest.fixture(params=STORES)
def real(request, tmp_path, open_store):
    copy = shutil.copytree(REAL_STORES / request.param, tmp_path / "real")
    for path in (copy, *copy.rglob("*")):
        path.chmod(0o700)
    return open_store(copy, "plain")  # Each layout's own tests open its real store as what it is.


def entries(broker):
    """Those with facts, the most linked first."""
    view = broker.view
    paths = [card.path for card in view.cards.values() if card.role == "entry" and card.facts]
    return sorted(paths, key=lambda path: (-len(view.backlinks(path)), path))


def lost(before, after):
    """The lines that are no longer there, dates of change aside."""
    old, new = (Counter(data.decode().splitlines()) for data in (before, after))
    return [line for line in old - new if not line.lower().startswith(("updated", "modified"))]


def dead_links(view):
    return sum(not path for doc in view.documents(view.cards) for _, path in view.links(doc))


def test_supersede_changes_only_its_fact(real):
    for path in entries(real)[:4]:
        before, doc = tree(real.root), real.view.document(path)
        fact = doc.facts[len(doc.facts) // 2]
        real.apply(supersede(real.view, path, fact, "Now otherwise"))
        after = tree(real.root)
        assert after == {**before, path: after[path]}
        assert set(lost(before[path], after[path])) <= set(doc.lines_of(fact.block))
        assert b"Now otherwise" in after[path]


def test_move_changes_only_links(real):
    path, before, dead = entries(real)[0], tree(real.root), dead_links(real.view)
    linking = real.view.backlinks(path)
    rows = {
        doc.lines[link.row] for doc in real.view.documents([path, *linking]) for link in doc.links
    }
    real.apply(move(real.view, path, "elsewhere/renamed.md"))
    after = tree(real.root)
    after[path] = after.pop("elsewhere/renamed.md")
    assert after.keys() == before.keys()
    for name in (name for name in before if before[name] != after[name]):
        assert set(lost(before[name], after[name])) <= rows
        assert before[name].count(b"\n") == after[name].count(b"\n")
    assert real.view.backlinks("elsewhere/renamed.md") == linking
    assert dead_links(real.view) == dead


def test_merge_keeps_every_fact(real):
    (kept, gone), before, view = entries(real)[:2], tree(real.root), real.view
    linking, dead = view.backlinks(gone), dead_links(view)
    said = {
        fact.text
        for doc in view.documents([kept, gone])
        for fact in doc.facts
        if not any(fact.block.start <= link.row < fact.block.end for link in doc.links)
    }
    real.apply(merge(view, kept, gone, into=kept))
    after = tree(real.root)
    assert {name for name in before if before[name] != after.get(name)} <= {kept, gone, *linking}
    assert said <= {fact.text for fact in real.view.document(kept).facts}
    assert dead_links(real.view) <= dead
    real.undo()
    assert tree(real.root) == before
