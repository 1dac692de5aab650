from pathlib import Path

import pytest

from memtend.core.check_context import check_context
from memtend.core.finding import Answer
from memtend.core.truth.duplicate_entries import duplicate_entry_findings
from memtend.core.truth.repeats import repeat_findings
from support import text, write

SHELF = "The top shelf runs cool"


def duplicates(broker):
    context = check_context(broker)
    return [*duplicate_entry_findings(context), *repeat_findings(context)]


def entry(title, facts):
    return f"# {title}\n\n" + "".join(f"- {fact}\n" for fact in facts.split(";"))


@pytest.mark.parametrize("name", ["tuning", "held-out"])
def test_labelled_entries(open_store, tmp_path, name):
    lines = (Path(__file__).parent / f"cases/duplicates-{name}.txt").read_text("utf-8").splitlines()
    cases, fired = [line.split("|") for line in lines[1:]], []
    for nth, (label, *said) in enumerate(cases):
        root = write(tmp_path / str(nth), {"a.md": entry(*said[:2]), "b.md": entry(*said[2:])})
        fired += [label] * bool(duplicates(open_store(root, "plain")))
    found, real = fired.count("duplicate"), sum(case[0] == "duplicate" for case in cases)
    print(f"{name}: {found} real of {len(fired)} found; {real} to find")
    assert found >= 0.8 * len(fired)
    assert found >= 0.5 * real


@pytest.mark.parametrize(("choice", "kept"), [(0, "bruno-tessel"), (1, "b-tessel")])
def test_the_tessels_merge_either_way(sample, choice, kept):
    [found] = [one for one in duplicates(sample) if one.path.startswith("people/")]
    sample.apply(found.choices[choice].act(sample.view, Answer()))
    merged = text(sample, f"people/{kept}.md")
    assert "Quoted £18" in merged
    assert "Sews maps" in merged
    assert found.key not in [one.key for one in duplicates(sample)]


def test_namesakes_that_are_told_apart_are_left(open_store):
    twin = entry("Sam Reed", "Keeps goats on the marsh")
    broker = open_store({"a.md": twin, "b.md": twin})
    assert len(duplicates(broker)) == 1
    write(broker.root, {"b.md": f"{twin}\nNot to be confused with [the vet](a.md).\n"})
    broker.refresh()
    assert duplicates(broker) == []


@pytest.mark.parametrize(
    "path", ["kiln (conflicted copy 2026-07-10).md", "archive/kiln.md", "2026-12-01.md"]
)
def test_copies_archives_and_daily_notes_are_no_duplicates(open_store, path):
    kiln = entry("Kiln", SHELF)
    assert duplicates(open_store({"kiln.md": kiln, path: kiln}, "plain")) == []


def test_one_home_keeps_a_fact_and_the_other_links_to_it(open_store):
    files = {"a.md": entry("Glazes", f"{SHELF};Stir well"), "b.md": entry("Top shelf", SHELF)}
    broker = open_store(files)
    [found] = duplicates(broker)
    broker.apply(found.choices[0].act(broker.view, Answer()))
    assert text(broker, "a.md") == entry("Glazes", "See [Top shelf](b.md);Stir well")
    assert text(broker, "b.md") == files["b.md"]
    assert duplicates(broker) == []
