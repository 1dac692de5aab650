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


def stamped(line):
    return line if " · " in line else f"2026-12-20 · stated · {line}"


def waiting(broker, *lines):
    shutil.rmtree(broker.root / "inbox", ignore_errors=True)
    write(broker.root, {INBOX: "".join(f"- {stamped(line)}\n" for line in lines)})
    broker.refresh()
    return list(inbox_findings(check_context(broker)))


def take(broker, finding, key=None, typed=""):
    """Take a choice, by default the suggested one. Of a list, the first is picked."""
    choice = next(one for one in finding.choices if key in (None, one.key))
    answer = choice.picks(broker.view)[0].answer if choice.picks else Answer(typed)
    plan = choice.act(broker.view, answer)
    broker.apply(plan)
    return plan


def homes_of(broker, finding):
    choices = sorted((one for one in finding.choices if one.key.isdigit()), key=lambda c: c.key)
    return [choice.shows(broker.view, Answer()).home for choice in choices]


def measured(broker, name):
    """The shares with the right home first and among three."""
    cases = [line.split(" | ") for line in (CASES / name).read_text("utf-8").splitlines()[1:]]
    first, among = [], []
    for (home, _), found in zip(cases, waiting(broker, *(c[1] for c in cases)), strict=True):
        homes = [Path(path).stem for path in homes_of(broker, found)]
        if home != "-":
            first.append(homes[:1] == [home])
            among.append(home in homes)
        assert [Path(found.home).stem] == homes[:1] or not homes
    return sum(first) / len(first), sum(among) / len(among)


@pytest.mark.parametrize("name", ["homes-tuning.txt", "homes-held-out.txt"])
def test_the_right_home_is_suggested(sample, name):
    first, among = measured(sample, name)
    assert first >= 0.8
    assert among >= 0.95


def test_the_sample_inbox_is_mostly_one_key(sample):
    found = list(inbox_findings(check_context(sample)))
    assert "".join(one.choices[0].key for one in found[:3]) == "yyy"
    assert sum(not one.choices[0].asks for one in found) >= 7
    assert all(choice.why for one in found for choice in one.choices if choice.key == "y")
    assert (found[5].choices[0].key, found[5].choices[0].initial) == ("c", "Sunniva Rook")


def test_the_sample_inbox_has_an_item_that_contradicts_its_home(sample):
    [found] = [one for one in inbox_findings(check_context(sample)) if "Fenwick" in one.message]
    assert found.choices[0].key == "s"
    assert found.choices[0].picks(sample.view)[0].label == "Delivery day is Tuesday"


def test_a_repeat_is_shown_beside_its_fact_and_dropped(sample):
    before = text(sample, ADA)
    [found] = waiting(sample, "Ada Quill charges £340 a plate, lettering included")
    assert (found.choices[0].key, found.home) == ("x", ADA)
    take(sample, found)
    assert text(sample, ADA) == before
    assert not (sample.root / INBOX).exists()


def test_a_repeat_with_details_is_not_for_dropping(sample):
    [found] = waiting(sample, "Ada Quill charges £340 a plate, lettering included\n  - plus tax")
    assert found.choices[0].key == "y"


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
    [found] = waiting(sample, "Zebras juggle")
    assert [choice.key for choice in found.choices if choice.key.isdigit()] == []


def test_a_home_found_by_its_words_names_them(open_store):
    files = {"garden.md": "# Garden\n\n- Slugs eat the hostas\n", "shed.md": "# Shed\n\n- Leaks\n"}
    broker = open_store(files, "plain")
    write(broker.root, {INBOX: "- Copper tape keeps slugs off hostas\n"})
    broker.refresh()
    [found] = inbox_findings(check_context(broker))
    assert homes_of(broker, found) == ["garden.md"]
    assert "it has words like “slugs”, “hostas”" in [choice.why for choice in found.choices]


def sorting(open_store, files):
    broker = open_store(files, "clawic")
    return broker, list(inbox_findings(check_context(broker)))


PEOPLE = {
    "people/tom-ash.md": "# Tom Ash\n\n## Facts\n- 2026-01-01 · stated · Mends roofs\n",
    "people/tom-birch.md": "# Tom Birch\n\n## Facts\n- 2026-01-01 · stated · Keeps goats\n",
    "people/kate-elm.md": "# Kate Elm\n\n## Facts\n- 2026-01-01 · stated · Sings alto\n",
    "lists/books.md": "# Books\n\n## Facts\n- 2026-01-01 · stated · Likes sagas\n",
    "lists/cosas.md": "# Cosas que hay para la casa\n\n## Facts\n- 2026-01-01 · stated · Sal\n",
}


@pytest.mark.parametrize(
    ("said", "homes", "suggests"),
    [
        ("Tom rang", {"people/tom-ash.md", "people/tom-birch.md"}, False),
        ("tom rang", {"people/tom-ash.md", "people/tom-birch.md"}, False),
        ("Tom Birch rang", {"people/tom-birch.md", "people/tom-ash.md"}, True),
        ("kate rang", {"people/kate-elm.md"}, True),
        ("never book Skyhop again", set(), True),
        ("dice que es para el lunes", set(), True),
    ],
)
def test_names_count_in_any_case_and_namesakes_are_asked_about(open_store, said, homes, suggests):
    broker, [found] = sorting(open_store, PEOPLE | {INBOX: f"- {stamped(said)}\n"})
    assert (set(homes_of(broker, found)), found.suggests) == (homes, suggests)


@pytest.mark.parametrize(
    "head",
    [
        "# Call\n\n2026-12-18\n\n",
        "# Call\n\n**Date:** 2026-12-18\n\n",
        "---\ntitle: Call\ndate: 2026-12-18\n---\n",
        "# Call of 18 December 2026\n\n",
    ],
)
def test_a_file_that_is_one_note_goes_and_dates_its_fact(open_store, head):
    broker, [found] = sorting(open_store, PEOPLE | {"inbox/call.md": f"{head}Kate has moved.\n"})
    assert found.choices[0].key == "v"
    take(broker, found)
    take(broker, *inbox_findings(check_context(broker)))
    assert "- 2026-12-18 · stated · Kate has moved.\n" in text(broker, "people/kate-elm.md")
    assert not (broker.root / "inbox/call.md").exists()


def test_a_field_that_says_something_is_not_lost_with_the_last_item(open_store):
    note = f"---\ndescription: Ring her back\n---\n- {stamped('Kate has moved')}\n"
    broker, [found] = sorting(open_store, PEOPLE | {INBOX: note})
    take(broker, found)
    assert "Ring her back" in text(broker, INBOX)


def test_the_parts_of_a_split_item_keep_its_stamp_and_its_details(open_store):
    stamp = "- 2026-12-02 · observed · "
    item = f"{stamp}Kate moved; also Tom is ill\n  - to Hull\n"
    broker, [found] = sorting(open_store, PEOPLE | {INBOX: item})
    take(broker, found, "S", next(one.initial for one in found.choices if one.key == "S"))
    assert text(broker, INBOX) == f"{stamp}Kate moved\n  - to Hull\n{stamp}Tom is ill\n"


def test_a_new_name_is_offered_the_folder_of_names(open_store):
    _, [found] = sorting(open_store, PEOPLE | {INBOX: f"- {stamped('Met Una Yew at sagas')}\n"})
    assert (found.choices[0].initial, found.choices[0].folder) == ("Una Yew", "people")
