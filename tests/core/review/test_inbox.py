import shutil
from pathlib import Path

import pytest

from memtend.core.check_context import check_context
from memtend.core.checks.health import health_findings
from memtend.core.finding import Answer
from memtend.core.review.inbox import inbox_findings
from support import TODAY, text, tree, write

CASES = Path(__file__).parent / "cases"
INBOX = "inbox/2026-12-20.md"
ADA = "people/ada-quill.md"


def waiting(broker, *lines):
    shutil.rmtree(broker.root / "inbox", ignore_errors=True)
    write(broker.root, {INBOX: "".join(f"- {line}\n" for line in lines)})
    broker.refresh()
    return list(inbox_findings(check_context(broker)))


def take(broker, finding):
    plan = finding.choices[0].act(broker.view, Answer())
    broker.apply(plan)
    return plan


def measured(broker, name):
    """The shares with the right home first and among three, and the wrong suggestions."""
    cases = [line.split(" | ") for line in (CASES / name).read_text("utf-8").splitlines()[1:]]
    first, among, wrong = [], [], []
    for (home, said), found in zip(cases, waiting(broker, *(c[1] for c in cases)), strict=True):
        homes = [Path(c.label).stem for c in found.choices if c.key.isdigit()]
        if home != "-":
            first.append(homes[:1] == [home])
            among.append(home in homes)
        if found.choices[0].key in "1sx" and homes[:1] != [home]:
            wrong.append(said)
    return sum(first) / len(first), sum(among) / len(among), wrong


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("name", ["homes-tuning.txt", "homes-held-out.txt"])
def test_the_right_home_is_suggested(sample, name, indexed):
    if indexed:
        sample.update_index()
    first, among, wrong = measured(sample, name)
    assert first >= 0.8
    assert among >= 0.95
    assert len(wrong) <= 4  # One item in ten.


@pytest.mark.parametrize("indexed", [False, True])
def test_the_sample_inbox_is_mostly_one_key(sample, indexed):
    if indexed:
        sample.update_index()
    found = list(inbox_findings(check_context(sample)))
    assert "".join(one.choices[0].key for one in found[:3]) == "111"
    assert sum(not one.choices[0].asks for one in found) >= 8
    assert all(choice.why for one in found for choice in one.choices if choice.key.isdigit())
    assert (found[5].choices[0].key, found[5].choices[0].initial) == ("c", "Sunniva Rook")


def test_the_sample_inbox_has_an_item_that_contradicts_its_home(sample):
    [found] = [one for one in inbox_findings(check_context(sample)) if "Fenwick" in one.message]
    assert (found.choices[0].key, found.refs[1].text) == ("s", "Delivery day is Tuesday")


def test_a_repeat_is_shown_beside_its_fact_and_dropped(sample):
    before = text(sample, ADA)
    [found] = waiting(sample, "Ada Quill charges £340 a plate, lettering included")
    assert (found.choices[0].key, found.refs[1].path) == ("x", ADA)
    take(sample, found)
    assert text(sample, ADA) == before
    assert not (sample.root / INBOX).exists()


def test_a_repeat_with_details_is_not_for_dropping(sample):
    [found] = waiting(sample, "Ada Quill charges £340 a plate, lettering included\n  - plus tax")
    assert found.choices[0].key == "1"


def test_superseding_keeps_the_date_and_source_of_the_item(sample):
    line = "2026-12-02 · observed · Ada Quill charges £360 a plate, lettering included"
    [found] = waiting(sample, line)
    take(sample, found)
    now, past = text(sample, ADA).split("## History")
    assert f"- {line}\n" in now
    assert "£340" not in now
    assert f"£340 a plate, lettering included   (superseded {TODAY})" in past


@pytest.mark.parametrize("stamp", ["2026-12-02 · inferred", "2026-01-02 · stated"])
def test_a_weaker_or_older_contradiction_gets_no_suggestion(sample, stamp):
    [found] = waiting(sample, f"{stamp} · Ada Quill charges £360 a plate, lettering included")
    assert not found.suggests
    assert len(found.refs) == 2
    assert "s" in [choice.key for choice in found.choices]


@pytest.mark.parametrize("said", ["The dog cannot have lamb", "Rufus cannot have lamb → ../dog/"])
def test_another_skills_fact_goes_to_its_store(sample, tmp_path, said):
    write(tmp_path / "dog", {"memory.md": "# Rufus\n\n- Beagle\n"})
    [found] = waiting(sample, f"2026-12-20 · stated · {said}")
    before, ailments = tree(sample.root), {f.key for f in health_findings(sample.view)}
    assert found.choices[0].asks == "consent"
    assert "outside the store" in take(sample, found).warnings[0]
    assert (tmp_path / "dog/memory.md").read_text("utf-8").endswith("cannot have lamb\n")
    assert "Dog facts → ~/dog/" in text(sample, "notes/kept-elsewhere.md")
    assert not any(b"cannot have lamb" in data for data in tree(sample.root).values())
    new = [f for f in health_findings(sample.view) if f.key not in ailments]
    assert not [f for f in new if f.severity != "info"]
    sample.undo()
    assert tree(sample.root) == before
    assert (tmp_path / "dog/memory.md").read_text("utf-8") == "# Rufus\n\n- Beagle\n"


def test_one_pointer_serves_every_fact_of_a_store(sample, tmp_path):
    (tmp_path / "cat").mkdir()
    for found in waiting(sample, "The cat is nine", "Our cat hates the vet"):
        take(sample, found)
    assert (tmp_path / "cat/memory.md").read_text("utf-8").count("- 2026-12-20 · ") == 2
    assert text(sample, "notes/kept-elsewhere.md").count("→") == 1


@pytest.mark.parametrize(
    "said", ["The cat is nine", "Tobias has a dog", "Lamb → ../../dog/", "The dog bit → people/?"]
)
def test_no_other_store_is_offered_without_cause(sample, tmp_path, said):
    (tmp_path / "dog").mkdir()
    [found] = waiting(sample, said)
    assert "t" not in [choice.key for choice in found.choices]


def test_no_home_is_offered_without_a_reason(sample):
    sample.update_index()
    [found] = waiting(sample, "Something odd happened at work")
    assert [choice.key for choice in found.choices if choice.key.isdigit()] == []


def test_a_home_found_by_its_words_names_them(open_store):
    files = {"garden.md": "# Garden\n\n- Slugs eat the hostas\n", "shed.md": "# Shed\n\n- Leaks\n"}
    broker = open_store(files, "plain")
    write(broker.root, {INBOX: "- Copper tape keeps slugs off hostas\n"})
    broker.refresh()
    broker.update_index()
    [found] = inbox_findings(check_context(broker))
    homes = [(choice.label, choice.why) for choice in found.choices if choice.key.isdigit()]
    assert homes == [("into garden.md", "a fact there also has “slugs”, “hostas”")]
