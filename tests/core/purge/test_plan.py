import pytest
from purging import traces

from memtend.core import (
    MemtendError,
    add,
    archive,
    capture,
    delete,
    merge,
    move,
    new,
    retract,
    sort,
    supersede,
)
from memtend.core.errors import Clash
from memtend.core.purge.plan import purge
from memtend.core.purge.subject import Subject
from memtend.core.purge.survey import survey
from support import text, tree, write


def forget(broker, name, **options):
    found = survey(broker.view, Subject(name), **options)
    broker.apply(purge(broker.view, found))
    return found


def test_only_the_whole_name_goes_unasked(open_store):
    others = "Joann Leeds called.\n\nOpen AnnLeeReport_v2.\n\nAnn waved.\n"
    broker = open_store({"a.md": f"Ann Lee left.\n\n{others}"})
    found = forget(broker, "Ann Lee")
    assert text(broker, "a.md") == f"[REDACTED] left.\n\n{others}"
    assert (found.total(), found.total(certain=False)) == (1, 3)


@pytest.mark.parametrize(
    ("path", "old", "left"),
    [
        ("a.md", "We met Ann Lee's dog, then left.", "We met [REDACTED]'s dog, then left."),
        ("a.md", "| x | y |\n|-|-|\n| 1 | ANN LEE |", "| x | y |\n|-|-|\n| 1 | [REDACTED] |"),
        ("a.md", "```\nssh ann-lee -v\n```", "```\nssh [REDACTED] -v\n```"),
        ("a.md", "We met Ann\nLee at noon.", "We met [REDACTED]\nat noon."),
        ("a.md", "---\nowner: Ann Lee\n---\nx", "---\nowner: REDACTED\n---\nx"),
        ("MEMORY.md", "- [B](b.md) — from Ann Lee", "- [B](b.md) — from [REDACTED]"),
        ("b.md~", "context: met ann_lee", "context: met [REDACTED]"),
        (".trash/old.md", "By Ann Lee.", "By [REDACTED]."),
    ],
)
def test_the_name_is_redacted_and_the_rest_stays(open_store, path, old, left):
    broker = open_store({path: f"{old}\n", "b.md": "# B\n"})
    forget(broker, "Ann Lee")
    assert text(broker, path) == f"{left}\n"


def test_files_and_folders_that_bear_the_name(open_store, home):
    broker = open_store(
        {
            "ann-lee.md": "Tall.\n",
            "archive/Ann Lee.md": "Short.\n",
            "ann-lee (conflicted copy 2026-07-10).md": "Tall!\n",
            "ann-lee/lunch-with-ann-lee.md": "Soup.\n",
            "b.md": "Had [lunch](ann-lee/lunch-with-ann-lee.md) with [her](ann-lee.md).\n",
        }
    )
    forget(broker, "Ann Lee")
    assert tree(broker.root) == {
        "b.md": b"Had [lunch](redacted/lunch-with-redacted.md) with [REDACTED].\n",
        "redacted/lunch-with-redacted.md": b"Soup.\n",
    }
    assert traces([broker.root, home], "ann-lee", "ann lee") == []


def test_the_target_of_a_link_out_of_the_store_is_reported(open_store, tmp_path):
    real = write(tmp_path / "outside", {"real.md": "Tall.\n"}) / "real.md"
    broker = open_store({})
    (broker.root / "ann-lee.md").symlink_to(real)
    assert str(real) in forget(broker, "Ann Lee").beyond_reach[-1]
    assert (tree(broker.root), real.read_text()) == ({}, "Tall.\n")


def test_redact_deletes_nothing(open_store):
    broker = open_store({"ann-lee.md": "# Ann Lee\n\n- 2026-01-01 · stated · Ann Lee rows\n"})
    forget(broker, "Ann Lee", redact=True)
    assert tree(broker.root) == {
        "redacted.md": "# [REDACTED]\n\n- 2026-01-01 · stated · [REDACTED] rows\n".encode()
    }


def test_a_file_that_changed_since_the_survey_is_refused(open_store):
    broker = open_store({"a.md": "Ann Lee\n"})
    found = survey(broker.view, Subject("Ann Lee"))
    write(broker.root, {"a.md": "New\nAnn Lee\n"})
    with pytest.raises(Clash):
        purge(broker.view, found)


def test_a_line_appended_after_the_plan_survives(open_store, home):
    broker = open_store({"a.md": "Ann Lee\n\nx\n"})
    plan = purge(broker.view, survey(broker.view, Subject("Ann Lee")))
    write(broker.root, {"a.md": "Ann Lee\n\nx\ny\n"})
    broker.apply(plan)
    assert text(broker, "a.md") == "[REDACTED]\n\nx\ny\n"
    assert traces([home], "ann lee") == []


CORVIN = "Corvin Blake"
PASTS = {
    "edited": [
        lambda v: supersede(v, CORVIN, "eleven weeks", "Owes nine zlotys"),
        lambda v: retract(v, CORVIN, "zlotys"),
    ],
    "sorted": [lambda v: capture(v, "Hoards zlotys"), lambda v: sort(v, "zlotys", CORVIN)],
    "moved": [lambda v: move(v, CORVIN, "clients/cb"), lambda v: add(v, CORVIN, "Has zlotys")],
    "archived": [lambda v: archive(v, CORVIN)],
    "deleted": [lambda v: delete(v, CORVIN)],
    "merged": [
        lambda v: new(v, "The Yachtsman", folder="people", body="Pays in zlotys"),
        lambda v: merge(v, CORVIN, "The Yachtsman"),
    ],
    "mentioned": [
        lambda v: add(v, "net-loft", "Corvin Blake left zlotys here"),
        lambda v: add(v, "net-loft", "The roof leaks"),
        lambda v: retract(v, "net-loft", "zlotys"),
    ],
}


@pytest.mark.parametrize("past", PASTS)
def test_nothing_is_left_anywhere_and_other_work_still_undoes(sample, home, past):
    ada = text(sample, "people/ada-quill.md")
    sample.apply(add(sample.view, "ada-quill", "Owns a press"))
    sample.apply(new(sample.view, "Ivo Lark", folder="people"))
    unrelated = [operation.id for operation in sample.log()]
    for action in PASTS[past]:
        sample.apply(action(sample.view))
        assert sample.search("corvin")
    forget(sample, CORVIN)
    words = ("corvin", "blake", "zloty", "sold the yacht", "pontoon", "former client")
    assert traces([sample.root, home], *words) == []
    assert sample.search("corvin") == []
    with pytest.raises(MemtendError, match="nothing to redo"):
        sample.redo()
    for id in unrelated:
        sample.undo(id)
    assert text(sample, "people/ada-quill.md") == ada
    assert "Ivo" not in text(sample, "people/INDEX.md")
    assert text(sample, "people/INDEX.md").endswith("Total: 14\n")
    assert "| People | 14 |" in text(sample, "INDEX.md")
    assert traces([sample.root, home], *words) == []


SHARING = {
    "ann-lee.md": "# Ann Lee\n\n- Works at the mill\n- Keeps a marmoset\n",
    "bob.md": "# Bob\n\n- Works at the mill\n- Plays chess\n",
}


@pytest.mark.parametrize("act", [lambda v: delete(v, "bob"), lambda v: move(v, "bob", "rob")])
def test_an_entry_that_shared_a_fact_with_the_subject_comes_back_whole(open_store, act):
    store = open_store(SHARING)
    store.history.snapshot()
    store.apply(act(store.view))
    forget(store, "Ann Lee")
    assert store.history.recall("bob.md")[1].decode() == SHARING["bob.md"]
    store.undo()
    assert text(store, "bob.md") == SHARING["bob.md"]


def test_what_was_gathered_into_the_subjects_entry_goes_from_where_it_was(open_store, home):
    al = "# Al\n\n- Plays the theremin\n- Knows [Bob](../bob.md)\n"
    files = {"old/al.md": al, "inbox/a.md": "- Owns a yak\n- Buy tea\n"}
    store = open_store(SHARING | files)
    store.history.snapshot()
    store.apply(merge(store.view, "ann-lee", "al", into="ann-lee"))
    store.apply(sort(store.view, "a yak", "ann-lee"))
    store.apply(sort(store.view, "tea", "bob"))
    forget(store, "Ann Lee")
    assert traces([store.root, home], "theremin", "a yak", "marmoset") == []
