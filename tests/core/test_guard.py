import re

import pytest
from purging import forget, traces

from memtend.core import add, capture, edit, merge, move, new, set_fields, supersede
from memtend.core.check import CheckContext
from memtend.core.checks.privacy import privacy_findings, tombstone_findings
from memtend.core.errors import NotFound
from memtend.core.guard import POINTER, GuardRefusal
from memtend.core.purge.audit_log import lift
from support import text, tree, write

ADA = "people/ada-quill.md"
SAID = {
    "secret": "the wifi password is heron-5521",
    "excluded-topic": "Takes two Medications",
    "purged-subject": "Met ANN-LÉE's dog",
}
WRITES = {
    "add": lambda view, said: add(view, ADA, said),
    "capture": capture,
    "new": lambda view, said: new(view, "Ivo Lark", folder="people", body=said),
    "supersede": lambda view, said: supersede(view, ADA, "heron", said),
    "set": lambda view, said: set_fields(view, ADA, {"description": said}),
    "edit": lambda view, said: edit(view, ADA, f"{view.document(ADA).text}\n{said}\n"),
}


@pytest.fixture
def store(sample):
    write(sample.root, {"config.yaml": "excluded_topics: [medication]\n"})
    forget(sample, "Ann Lee", "王小明")
    return sample


def findings(broker):
    broker.refresh()
    return [
        *tombstone_findings(CheckContext(broker.view)),
        *privacy_findings(CheckContext(broker.view)),
    ]


@pytest.mark.parametrize("rule", SAID)
def test_new_text_is_refused_from_any_action(store, home, rule):
    before = tree(store.root)
    for action in WRITES.values():
        with pytest.raises(GuardRefusal) as refusal:
            store.apply(action(store.view, SAID[rule]))
        assert refusal.value.code == rule
        assert "5521" not in str(refusal.value)
    assert tree(store.root) == before
    assert traces([home], "heron-5521", "ann-lée") == []


@pytest.mark.parametrize(
    "said",
    [
        "Fixed in 3f786850e387550fdab836ed7e6dc881de23001b",
        "Job 123e4567-e89b-42d3-a456-426614174000 ran",
        "The password is in the vault",
        "Joann Leeds called, and Ann waved",
        "Premedication is another word",
    ],
)
def test_lookalikes_pass(store, said):
    store.apply(add(store.view, ADA, said))
    assert said in text(store, ADA)


def test_a_pointer_is_offered_and_only_a_secret_can_be_overridden(store):
    with pytest.raises(GuardRefusal) as refusal:
        store.apply(add(store.view, ADA, SAID["secret"]))
    store.apply(add(store.view, ADA, refusal.value.with_pointer(SAID["secret"])))
    store.apply(add(store.view, ADA, SAID["secret"])._replace(overrides=True))
    assert POINTER in text(store, ADA) and SAID["secret"] in text(store, ADA)
    for said in (SAID["excluded-topic"], SAID["purged-subject"], "昨天和王小明吃饭"):
        with pytest.raises(GuardRefusal):
            store.apply(add(store.view, ADA, said)._replace(overrides=True))


def test_a_purged_subject_cannot_name_a_file_or_a_folder(store):
    for plan in (move(store.view, ADA, "people/ann-lee"), new(store.view, "X", folder="ann-lee")):
        with pytest.raises(GuardRefusal):
            store.apply(plan)


def test_a_name_cannot_be_completed_across_lines(store):
    write(store.root, {"a.md": "We met Ann\n"})
    store.refresh()
    with pytest.raises(GuardRefusal):
        store.apply(edit(store.view, "a.md", "We met Ann\nLee at noon\n"))


@pytest.mark.parametrize("by_label", [False, True])
def test_a_lifted_subject_may_be_written(store, by_label):
    with pytest.raises(GuardRefusal) as refusal:
        store.apply(add(store.view, ADA, "Ann Lee"))
    store.apply(lift(store.view, refusal.value.violation.what if by_label else "ann-lee"))
    store.apply(add(store.view, ADA, "Ann Lee"))
    assert findings(store) == []
    assert "ann" not in store.log()[1].summary.lower()
    with pytest.raises(NotFound):
        lift(store.view, "Ann Lee")


def test_a_tombstone_of_another_key_is_reported_and_blocks_nothing(store, home):
    (home / "state" / "key.json").unlink()
    assert [finding.rule for finding in findings(store)] == ["foreign-tombstone"]
    forget(store, "Bo Chen")
    store.apply(add(store.view, ADA, "Ann Lee"))
    assert [finding.rule for finding in findings(store)] == ["foreign-tombstone"]


@pytest.mark.parametrize("rule", SAID)
def test_text_that_is_already_there_blocks_nothing(store, rule):
    said = SAID[rule]
    old = f"# Ivo\n\n**Description:** {said}\n\n## Facts\n- 2026-01-02 · stated · {said} daily\n"
    write(store.root, {"people/ivo.md": old})
    assert {finding.rule for finding in findings(store)} == {rule}
    for action in (
        lambda view: add(view, "ivo", "Rows"),
        lambda view: edit(view, "ivo", view.document("people/ivo.md").text.replace("daily", "oft")),
        lambda view: supersede(view, "ivo", "oft", "No longer"),
        lambda view: move(view, "ivo", "orgs/"),
        lambda view: merge(view, ADA, "ivo", into="ivo"),
    ):
        store.apply(action(store.view))
    assert said in text(store, "orgs/ivo.md")


KEY = "-----BEGIN PRIVATE KEY-----\nbWFkZSB1cCBmb3IgYSB0ZXN0IG9ubHk\n-----END PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("said", "word"),
    [(SAID["secret"], "5521"), (KEY, "bwfkzsb1c"), (SAID["purged-subject"], "ann-lée")],
)
def test_what_an_agent_wrote_can_be_erased_from_our_copies_too(store, home, said, word):
    write(store.root, {"a.md": f"Before.\n\n{said}\n\n- After\n"})
    store.history.snapshot()
    store.apply(add(store.view, "a.md", "Later"))
    store.search("later")
    [finding] = findings(store)
    store.apply(finding.choices[0].act(store.view, None))
    assert traces([store.root, home], word) == [] == findings(store)
    store.undo()
    assert text(store, "a.md").endswith("\n\n- After\n")
    assert traces([store.root, home], word) == []


def test_purging_again_is_logged_under_the_tombstone_that_stands(store):
    stones = text(store, ".memtend/privacy/tombstones.md")
    write(store.root, {"a.md": "Saw 王小明 today.\n"})
    [finding] = findings(store)
    store.apply(finding.choices[0].act(store.view, None))
    assert text(store, ".memtend/privacy/tombstones.md") == stones
    labels = re.findall("Subject-....", text(store, ".memtend/audits/gdpr-purges.md"))
    assert labels == re.findall("Subject-....", stones) * 2
