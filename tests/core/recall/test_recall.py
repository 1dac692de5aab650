"""Time, the graph, and context."""

import pytest

from memtend.core import MemtendError, supersede
from memtend.core.actions.episodes import record
from memtend.core.checks.health import health_findings
from memtend.core.recall.link_graph import walk
from memtend.core.recall.prompt_context import context
from memtend.core.recall.timeline import as_of, timeline
from support import TODAY, text, write

ADA = "people/ada-quill.md"


def held(broker, path, day):
    return [fact.text for fact in as_of(broker, day).held(broker.view.document(path))]


@pytest.mark.parametrize(("day", "price"), [("2026-06-17", "£290"), ("18 June 2026", "£340")])
def test_one_price_holds_on_any_day(sample, day, price):
    assert [fact[8:12] for fact in held(sample, ADA, day) if "Charges" in fact] == [price]


def test_the_journal_dates_an_undated_fact(open_store):
    store = open_store({"a.md": "- Tea at four\n- Cake always\n"})
    store.apply(supersede(store.view, "a", "four", "Tea at five", history=True))
    assert held(store, "a.md", "2026-12-01") == ["Cake always", "Tea at four"]
    assert held(store, "a.md", TODAY) == ["Tea at five", "Cake always"]


@pytest.mark.parametrize("day", ["03/04/2026", "soon", "2026-02-30"])
def test_a_doubtful_date_is_refused(sample, day):
    with pytest.raises(MemtendError):
        as_of(sample, day)


def test_an_episode_is_in_the_timeline_with_its_operation(sample):
    for outcome in ("two names wrong", "clean"):
        sample.apply(record(sample.view, "Proofed sheet 9", outcome))
    events = timeline(sample, 5)
    assert [event.kind for event in events[:4]] == ["operation"] * 2 + ["fact"] * 2
    assert events[2].text == "Proofed sheet 9 — outcome: clean"
    assert [event.date for event in events] == [TODAY] * 4 + ["2026-12-19"]
    assert not [finding for finding in health_findings(sample.view) if finding.severity != "info"]


def test_links_have_types_and_stop_at_the_depth(open_store):
    files = {
        "a.md": '---\nboss: "[[e]]"\n---\n- works_on [[b]]\n',
        "b.md": '- "learned from" [[c]]\n',
        "c.md": "See [[d]].\n",
        "d.md": "Far\n",
        "e.md": "Near\n",
        "f.md": "Met [a](a.md) once.\n",
        "INDEX.md": "- [[a]]\n- [[d]]\n",
    }
    assert {edge[:4] for edge in walk(open_store(files).view, ["a.md"])} == {
        ("a.md", "e.md", "boss", 1),
        ("a.md", "b.md", "works_on", 1),
        ("f.md", "a.md", None, 1),
        ("b.md", "c.md", "learned from", 2),
    }


@pytest.mark.parametrize("budget", [10, 150, 600, 4000])
def test_context_keeps_its_budget_and_cites_what_it_says(sample, budget):
    block, sources = context(sample, "what does the engraver charge?", budget)
    assert len(block) <= budget and bool(sources) == (budget > 10)
    assert "£290" not in block and ("£340" in block) == (budget > 10)
    assert all(f"[{path}:{line}" in block for path, line in sources)
    assert budget < 4000 or ("## Recent" in block and "## Linked" in block)


def test_context_marks_conflicts_and_doubts_and_masks_secrets(sample):
    added = "- 2026-01-01 · stated · Print room password is heron-4471   (stale 2026-02-01)\n"
    atlas = text(sample, "projects/tide-atlas.md").replace("## Facts\n", "## Facts\n" + added)
    write(sample.root, {"projects/tide-atlas.md": atlas, "config.yaml": "recall_citations: no\n"})
    block = context(sample, "print run").text
    assert "500 copies (conflicts with line" in block
    assert "password is [secret] (doubted)" in block
    assert "tide-atlas.md:" not in block
