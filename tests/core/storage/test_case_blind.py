"""On a disk that ignores case, each file and each store has one spelling: the disk's."""

import os
import shutil
from itertools import count

import pytest
from case_blind import ignore_case

from memtend.core import Broker, MemtendError, add, archive, capture, move, new, restore
from memtend.core.agents.plain.layout import Plain
from memtend.core.agents.registry import LAYOUTS
from memtend.core.purge.receipt import erase_trace, traces
from memtend.core.purge.subject import Subject
from memtend.core.storage import disk
from memtend.core.storage.app_dirs import AppDirs
from memtend.core.text.card import digest
from support import NOW, has_fixed_files, sample_of, text, tree, write

NOTES = {"ada.md": "# Ada\n\n- Is [me](ada.md)\n", "b.md": "See [Ada](ada.md).\n"}


@pytest.fixture
def mac(tmp_path, monkeypatch):
    top = write(tmp_path.resolve() / "mac", {})
    ignore_case(monkeypatch, top)
    return top


def assert_in_step(broker):
    """The catalog has the disk's names, and none of our own changes is taken for an agent's."""
    assert set(broker.view.cards) == set(tree(broker.root))
    assert broker.history.changes() == []
    assert broker.refresh() == set()


@pytest.mark.parametrize(
    ("old", "name"), [("ada.md", "Ada.md"), ("P/ADA.md", "P/ada.md"), ("zoe\u0308.md", "Zo\xeb.md")]
)
def test_a_rename_may_change_only_the_case(mac, open_store, old, name):
    files = {old: "# A\n\n- Rows\n", "b.md": f"See [A]({old}).\n"}
    broker = open_store(write(mac / "Notes", files))
    broker.history.snapshot_daily()
    before = tree(broker.root)
    broker.apply(move(broker.view, old, name))
    assert tree(broker.root) == {name: before[old], "b.md": f"See [A]({name}).\n".encode()}
    assert_in_step(broker)
    broker.undo()
    assert tree(broker.root) == before
    assert_in_step(broker)
    broker.redo()
    assert name in tree(broker.root)


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_renames_as_on_a_disk_that_tells_case(mac, tmp_path, open_store, name):
    results = []
    for top in (tmp_path, mac):
        broker = open_store(shutil.copytree(sample_of(name), top / "s"), name)
        if has_fixed_files(broker.layout):
            pytest.skip("Its files have fixed names.")
        view = broker.view
        entries = {path for path, card in view.cards.items() if card.role == "entry"}
        path = max(entries - set(broker.layout.always_loaded(view)))
        folder, file = os.path.split(path)
        broker.apply(move(view, path, os.path.join(folder, file[0].swapcase() + file[1:])))
        results.append(tree(broker.root))
        assert path not in results[-1] and path not in broker.view.cards
    assert results[0] == results[1]


def test_a_rename_takes_no_other_files_name(mac, open_store):
    broker = open_store(write(mac / "Notes", NOTES))
    plan = move(broker.view, "ada", "C.md")
    write(broker.root, {"c.md": "Theirs\n"})
    with pytest.raises(MemtendError, match="already exists"):
        broker.apply(plan)
    with pytest.raises(MemtendError, match=r"b\.md already exists"):
        move(broker.view, "ada", "B.md")
    assert text(broker, "c.md") == "Theirs\n"


class PowerCut(BaseException):
    pass


def test_a_crash_at_any_step_of_such_a_rename_loses_nothing(mac, monkeypatch):
    for number in count():
        root, calls = write(mac / str(number), NOTES), count()
        before = tree(root)

        def cut(real, calls=calls, number=number):
            def call(*args, **options):
                if next(calls) >= number:
                    raise PowerCut
                return real(*args, **options)

            return call

        with Broker.open(root) as broker, monkeypatch.context() as patch:
            plan = move(broker.view, "ada", "Ada.md")
            for name in ("write", "replace", "publish", "remove", "sync_folder"):
                patch.setattr(disk, name, cut(getattr(disk, name)))
            try:
                broker.apply(plan)
                break
            except PowerCut:
                pass
        with Broker.open(root) as broker:
            assert not any("left alone" in notice for notice in broker.notices)
            renamed = {change.path: change.after for change in plan.changes}
            assert tree(root) == (renamed if broker.log() else before)
    assert number > 10


def test_folders_that_exist_keep_their_spelling(mac, open_store):
    others = {"Archive/x.md": "X\n", "Inbox/2026-12-21.md": "- One\n", "People/p.md": "P\n"}
    broker = open_store(write(mac / "Notes", NOTES | others))
    broker.history.snapshot_daily()
    for action, path in [
        (lambda view: archive(view, "ada"), "Archive/ada.md"),
        (lambda view: restore(view, "archive/ADA.md"), "ada.md"),
        (lambda view: move(view, "ada", "people/"), "People/ada.md"),
    ]:
        assert broker.apply(action(broker.view)).changes[0].path == path
        assert text(broker, "b.md") == f"See [Ada]({path}).\n"
        assert_in_step(broker)
    assert broker.apply(new(broker.view, "Bo", folder="PEOPLE")).summary == "Create People/bo.md"
    assert broker.apply(capture(broker.view, "Two")).changes[0].path == "Inbox/2026-12-21.md"
    assert_in_step(broker)


def test_a_disk_that_tells_case_keeps_two_folders(tmp_path, open_store):
    broker = open_store(NOTES | {"People/p.md": "P\n"})
    if (broker.root / "people").exists():
        pytest.skip("This disk ignores case.")
    broker.apply(move(broker.view, "ada", "people/"))
    assert {"People/p.md", "people/ada.md"} < set(tree(broker.root))


def test_another_spelling_does_not_lead_into_git(mac, open_store):
    broker = open_store(write(mac / "Notes", NOTES | {".git/HEAD": ""}))
    with pytest.raises(MemtendError, match="outside the store"):
        move(broker.view, "ada", ".GIT/ada.md")


def test_a_file_of_the_scope_stays_one_file(mac, open_store):
    broker = open_store(write(mac / "Notes", {"memory.md": "Has a cat\n"}), "hermes")
    broker.apply(add(broker.view, "MEMORY.md", "Has a dog"))
    assert "dog" in tree(broker.root)["memory.md"].decode()
    assert (list(broker.view.cards), broker.refresh()) == (["MEMORY.md"], set())


def test_any_spelling_of_a_store_has_the_same_journal(mac, open_store, home):
    root = write(mac / "My" / "Notes", NOTES)
    first = open_store(mac / "my" / "notes")
    first.apply(add(first.view, str(mac / "MY/notes/ADA.md"), "Swims"))
    assert first.root == root
    open_store(mac / "MY" / "NOTES").undo()
    assert text(first, "ada.md") == NOTES["ada.md"]
    assert len(list(home.glob("state/stores/*"))) == 1


def write_under_the_typed_spelling(root, fact, monkeypatch):
    """Do as a version did that hashed the path as it was typed."""
    with monkeypatch.context() as patch:
        patch.setattr(AppDirs, "_id_of", lambda dirs, root: digest(os.fsencode(root))[:16])
        with Broker(Plain(root), AppDirs.from_environment(), lambda: NOW) as old:
            old.refresh()
            old.apply(add(old.view, "ada", fact))


def test_a_journal_under_an_old_id_still_opens(mac, open_store, monkeypatch):
    root = write(mac / "Notes", NOTES)
    write_under_the_typed_spelling(mac / "notes", "Swims", monkeypatch)
    broker = open_store(root)
    broker.apply(add(broker.view, "ada", "Sails"))
    open_store(mac / "NOTES").undo()
    open_store(root).undo()
    assert text(broker, "ada.md") == NOTES["ada.md"]


def test_a_purge_reaches_a_second_journal_of_the_store(mac, open_store, monkeypatch, home):
    root = write(mac / "Notes", NOTES)
    write_under_the_typed_spelling(mac / "notes", "Knows Zed Quux", monkeypatch)
    write(root, NOTES)
    write_under_the_typed_spelling(root, "Sails", monkeypatch)
    broker, subject = open_store(root), Subject("Zed Quux")
    [second] = traces(broker, subject)
    erase_trace(broker, second, subject)
    assert not any(b"Quux" in data for data in tree(home).values())
