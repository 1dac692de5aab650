"""What every layout promises, on its own sample: an action works, or is refused with a cause."""

import posixpath
import re
import shutil
from contextlib import contextmanager

import pytest

from memtend.core import MemtendError
from memtend.core.actions import entries, facts, inbox
from memtend.core.actions.extract import extract
from memtend.core.actions.merge import merge
from memtend.core.agents.registry import LAYOUTS
from memtend.core.agents.stores import layout_at
from memtend.core.checks.health import health_findings
from memtend.core.checks.repair import repair_all
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from memtend.core.text.names import folder_of, stem
from support import has_fixed_files, ref, sample_of, text, tree, write

SAID = "Quillon keeps bees"


@pytest.fixture(params=LAYOUTS)
def name(request):
    return request.param


@pytest.fixture
def store(name, tmp_path, open_store):
    sample = sample_of(name)
    return open_store(shutil.copytree(sample, tmp_path / "sample"))


def problems(broker):
    found = health_findings(broker.view)
    return [(one.rule, one.path, one.message) for one in found if one.severity != "info"]


def said(broker, path, *states):
    doc = broker.view.document(path)
    return [fact.text for fact in doc.facts if fact.state in (states or ("current",))]


def plain_facts(doc):
    """Statements that stand alone and say their thing once."""
    linking = {link.row for link in doc.links}
    fields = {label.block for label in doc.labels.values() if len(label.value.split()) < 4}
    return [
        fact
        for fact in doc.facts
        if fact.state == "current"
        and fact.block.kind in ("item", "paragraph")
        and linking.isdisjoint(range(fact.block.start, fact.block.end))
        and doc.text.count(fact.text) == 1
        and fact.block not in fields
        and not re.match(r"[a-z_]+: ", doc.lines[fact.block.start])  # A bare field.
    ]


def ordinary(broker):
    """Entries with such facts, the most linked first, so that the books have work to do."""
    view, layout = broker.view, broker.layout
    paths = [
        path
        for path, card in view.cards.items()
        if card.role == "entry"
        and not layout.is_archived(path)
        and not layout.is_bookkeeping(path)
        and not layout.is_generated(path)
        and (path not in layout.always_loaded(view) or has_fixed_files(layout))
        and plain_facts(view.document(path))
    ]
    return sorted(paths, key=lambda path: (-len(view.backlinks(path)), path))


@pytest.fixture
def entry(store):
    return ordinary(store)[0]


@pytest.fixture
def other(store, entry):
    return min(ordinary(store)[1:], key=lambda path: folder_of(path) != folder_of(entry))


@pytest.fixture
def fact(store, entry):
    return plain_facts(store.view.document(entry))[0]


@contextmanager
def done(broker, plan):
    """Apply a plan, let the test look, and hold the store to its health and to an exact undo."""
    before = tree(broker.root)
    yield broker.apply(plan)
    assert problems(broker) == []
    broker.undo()
    assert tree(broker.root) == before


def refused(broker, has_no_place, make_plan):
    """Where the layout has no place for an action, see that it is refused, and say so."""
    if has_no_place:
        with pytest.raises(MemtendError, match=r"outside the memory|keeps its name|has no "):
            make_plan(broker.view)
    return has_no_place


def holding(broker, words):
    return [path for path in broker.view.cards if words in text(broker, path)]


def arrived(plan, path):
    return next(change.path for change in plan.changes if change.source == path)


def test_the_sample_is_recognised_and_quiet(store, name):
    assert store.layout.name == name
    assert problems(store) == []
    assert not repair_all(store.view, health_findings(store.view)).changes


def test_init_gives_a_recognised_and_quiet_store(name, tmp_path, open_store):
    broker = open_store(write(tmp_path / "fresh", {}), name)
    broker.apply(entries.init(broker.view))
    assert layout_at(tmp_path / "fresh").name == name
    assert problems(broker) == []
    if has_fixed_files(broker.layout):
        first = facts.add(broker.view, broker.layout.files.scope[0], SAID)
    else:
        first = entries.new(broker.view, "Hives", description="The hives", body=SAID)
    with done(broker, first):
        assert holding(broker, SAID)


def test_new(store):
    if refused(store, has_fixed_files(store.layout), lambda view: entries.new(view, "Hives")):
        return
    with done(store, entries.new(store.view, "Hives", description="The hives", body=SAID)):
        assert any(SAID in fact for fact in said(store, store.view.find("Hives")))


def test_add(store, entry):
    before = said(store, entry)
    with done(store, facts.add(store.view, entry, SAID)):
        assert set(said(store, entry)) >= {*before, SAID}


def test_capture(store):
    if refused(store, not store.layout.inbox, lambda view: inbox.capture(view, SAID)):
        return
    with done(store, inbox.capture(store.view, SAID)):
        assert SAID in [fact.text for _, fact in inbox.items(store.view)]


def test_set(store, entry):
    if refused(
        store,
        store.layout.fields.form == "none",
        lambda view: entries.set_fields(view, entry, {"type": "x"}),
    ):
        return
    with done(store, entries.set_fields(store.view, entry, {"description": SAID})):
        in_index = store.view.index_of("") in holding(store, SAID)  # Where a graph keeps it.
        assert store.view.document(entry).field("description") == SAID or in_index


def test_edit(store, entry, fact):
    with done(store, entries.edit(store.view, entry, text(store, entry).replace(fact.text, SAID))):
        assert SAID in said(store, entry)


def test_supersede(store, entry, fact):
    with done(store, facts.supersede(store.view, entry, ref(store.view, entry, fact), SAID)):
        assert SAID in said(store, entry)
        assert fact.text not in said(store, entry)
        assert (fact.text in said(store, entry, "superseded")) == store.layout.facts.keeps_history


def test_retract(store, entry, fact):
    with done(store, facts.retract(store.view, entry, ref(store.view, entry, fact))):
        assert fact.text not in text(store, entry)


def test_doubt_and_confirm(store, entry, fact):
    with done(store, facts.doubt(store.view, entry, ref(store.view, entry, fact))):
        assert fact.text in said(store, entry, "doubted")
        with done(store, facts.confirm(store.view, entry, fact.text)):
            assert fact.text in said(store, entry)


def test_move(store, entry):
    if refused(
        store, has_fixed_files(store.layout), lambda view: entries.move(view, entry, "renamed.md")
    ):
        return
    linking = store.view.backlinks(entry)
    to = posixpath.join(folder_of(entry), posixpath.basename(entry).replace(stem(entry), "renamed"))
    with done(store, entries.move(store.view, entry, to)) as plan:
        assert arrived(plan, entry) == to
        assert not store.view.exists(entry)
        assert store.view.backlinks(to) == linking


def test_extract(store, entry, other, fact):
    with done(store, extract(store.view, entry, [ref(store.view, entry, fact)], other)):
        assert fact.text in said(store, other)
        assert fact.text not in said(store, entry)


def test_merge(store, entry, other):
    if refused(store, has_fixed_files(store.layout), lambda view: merge(view, entry, other)):
        return
    both = {f.text for doc in store.view.documents([entry, other]) for f in plain_facts(doc)}
    with done(store, merge(store.view, entry, other, into=other)) as plan:
        written = [c.path for c in plan.changes if store.view.card(c.path) and c.path != entry]
        assert both <= {one for path in written for one in said(store, path)}
        assert (left := store.view.card(entry)) is None or left.role == "pointer"


def test_delete(store, entry):
    with done(store, entries.delete(store.view, entry)):
        assert not store.view.exists(entry)


def test_archive_and_restore(store, entry, fact):
    if refused(store, has_fixed_files(store.layout), lambda view: entries.archive(view, entry)):
        return
    with done(store, entries.archive(store.view, entry)) as plan:
        kept = arrived(plan, entry)
        assert store.layout.is_archived(kept)
        with done(store, entries.restore(store.view, kept)):
            assert fact.text in said(store, entry)


def test_restore_what_the_sample_archived(store):
    if has_fixed_files(store.layout):
        pytest.skip("It has no archive.")
    cards = store.view.cards.values()
    kept = min(c.path for c in cards if c.role == "entry" and store.layout.is_archived(c.path))
    with done(store, entries.restore(store.view, kept)) as plan:
        assert not store.layout.is_archived(arrived(plan, kept))


def test_sort(store, entry):
    if refused(store, not store.layout.inbox, lambda view: inbox.sort(view, SAID, entry)):
        return
    waiting = inbox.items(store.view)
    with done(store, inbox.sort(store.view, waiting[0], entry)):
        assert any(waiting[0][1].text in fact for fact in said(store, entry))
        assert len(inbox.items(store.view)) == len(waiting) - 1


def test_purge_leaves_no_trace(store, entry):
    link = ""
    if not has_fixed_files(store.layout):
        about = "Zuleika Quillon's hives"
        store.apply(entries.new(store.view, "Zuleika Quillon", description=about))
        link = store.layout.links.write(store.view, entry, store.view.find("Zuleika Quillon"))
    store.apply(facts.add(store.view, entry, f"Honey comes from Zuleika Quillon {link}"))
    if store.layout.inbox:
        store.apply(inbox.capture(store.view, "Zuleika Quillon rang"))
    store.apply(purge(store.view, survey(store.view, Subject("Zuleika Quillon"))))
    files = tree(store.root).items()
    assert [path for path, data in files if b"quillon" in (path.encode() + data).lower()] == []
    assert problems(store) == []


def test_a_second_fix_changes_nothing(store, entry, other):
    twin = posixpath.join(folder_of(entry), "twin-" + posixpath.basename(entry))
    unquoted = "---\ndescription: Rule: ask first\n---\n# Rule\n"
    rule = twin.replace("twin-", "rule-")
    write(store.root, {twin: text(store, entry), rule: unquoted})
    spread = {}
    if has_fixed_files(store.layout):  # It reads neither of those, so damage one that it loads.
        loaded = store.layout.always_loaded(store.view)[0]
        spread[loaded] = "\n" + text(store, loaded).replace("\n", "\n\n")
    (store.root / other).unlink()
    write(store.root, spread)
    store.refresh()
    damaged, before = tree(store.root), problems(store)
    assert store.apply(repair_all(store.view, health_findings(store.view))).changes
    assert len(problems(store)) < len(before)
    assert not repair_all(store.view, health_findings(store.view)).changes
    store.undo()
    assert tree(store.root) == damaged


def test_a_file_that_is_loaded_at_every_start_stays_in_place(store):
    for path in store.layout.always_loaded(store.view):
        for action in (entries.archive, lambda view, path: entries.move(view, path, "other.md")):
            with pytest.raises(MemtendError, match="keeps its name"):
                action(store.view, path)
