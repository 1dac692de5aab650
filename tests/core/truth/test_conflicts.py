from pathlib import Path

import pytest

from memtend.core.check_context import check_context
from memtend.core.errors import Clash
from memtend.core.finding import Answer
from memtend.core.language.claims import relation
from memtend.core.review.session import Review
from memtend.core.truth.conflicts import conflict_findings
from support import TODAY, text


def conflicts(broker):
    return list(conflict_findings(check_context(broker)))


def fair(*facts):
    return {"fair.md": "# Fair\n\n" + "".join(f"- {fact}\n" for fact in facts)}


@pytest.mark.parametrize("name", ["tuning", "held-out"])
@pytest.mark.parametrize("kind", ["contradicts", "same"])
def test_labelled_statements(name, kind):
    lines = (Path(__file__).parent / f"cases/statements-{name}.txt").read_text("utf-8").splitlines()
    cases = [line.split("|") for line in lines[1:]]
    fired = [label for label, subject, a, b in cases if relation(a, b, subject) == kind]
    real = sum(label == kind for label, *_ in cases)
    print(f"{name}, {kind}: {fired.count(kind)} real of {len(fired)} found; {real} to find")
    assert fired.count(kind) >= 0.8 * len(fired)
    assert fired.count(kind) >= 0.6 * real
    assert all(relation(a, b, subject) == relation(b, a, subject) for _, subject, a, b in cases)


def test_the_later_print_run_wins_and_the_other_goes_to_history(sample):
    [found] = [one for one in conflicts(sample) if one.path == "projects/tide-atlas.md"]
    assert found.suggests
    sample.apply(found.choices[0].act(sample.view, Answer()))
    facts, history = text(sample, found.path).split("## History")
    assert facts.count("Print run") == facts.count("Print run is 500") == 1
    assert f"2026-09-15 · observed · Print run is 300 copies   (superseded {TODAY})" in history
    assert found.key not in [one.key for one in conflicts(sample)]


@pytest.mark.parametrize(
    ("forty", "fifty", "winner"),
    [
        ("2026-01-01 · stated · {}", "2026-02-01 · stated · {}", "50"),
        ("2026-01-01 · stated · {}", "2026-02-01 · inferred · {}", None),
        ("2026-01-01 · stated · {}", "2026-01-01 · observed · {}", "40"),
        ("2026-01-01 · stated · {} (re-checked 2026-03-01)", "2026-02-01 · stated · {}", "40"),
        ("2026-01-01 · stated · {}", "2026-02-01 · stated · {} (stale 2026-03-01)", None),
        ("{} (confidence 0.9)", "{} (confidence 0.4)", "40"),
        ("{}", "2026-02-01 · stated · {}", None),
        ("{}", "{}", None),
    ],
)
def test_which_fact_wins(open_store, forty, fifty, winner):
    [found] = conflicts(open_store(fair(forty.format("Fee is 40"), fifty.format("Fee is 50"))))
    assert (found.choices[0].label[-3:-1] if found.suggests else None) == winner


def test_an_unapproved_decision_is_advisory_and_does_not_win(open_store):
    decisions = (
        "# Decisions\n\n### 2026-10-06 — Post\n- Free postage starts at 30\n- approved_by: user\n\n"
        "### 2026-12-11 — Margins\n- Parcels are dear\n- Free postage starts at 45\n"
    )
    [found] = conflicts(open_store({"decisions.md": decisions}, "tiered"))
    assert not found.suggests
    assert [one.note for one in found.refs] == ["", "advisory"]


def test_a_fact_elsewhere_counts_only_if_it_names_the_entry(open_store):
    files = {
        "mira.md": "# Mira Oake\n\n- Lives in Dunmere\n",
        "ivo.md": "# Ivo\n\n- Lives in Sallow\n- Mira Oake lives in Eastwick\n",
        "archive/old.md": "# Old\n\n- Mira Oake lives in Thorn\n",
    }
    [found] = conflicts(open_store(files))
    assert {one.text for one in found.refs} == {
        "Lives in Dunmere",
        "Mira Oake lives in Eastwick",
    }


@pytest.mark.parametrize(
    "body",
    [
        "## Staging\n- Port is 80\n\n## Live\n- Port is 443\n",
        "Staging:\n\n- Port is 80\n\nLive:\n\n- Port is 443\n",
        "- Staging\n  - Port is 80\n- Live\n  - Port is 443\n",
        "- Port is 80 (superseded 2026-01-01)\n- Port is 443\n",
        "".join(f"- 2026-01-0{day} · observed · Load is {day}\n" for day in range(1, 6)),
    ],
)
def test_other_settings_and_series_are_no_conflict(open_store, body):
    assert conflicts(open_store({"a.md": f"# Servers\n\n{body}"})) == []


def test_the_loser_stays_if_the_winner_has_gone(open_store):
    broker = open_store(fair("Fee is 40", "Fee is 50"))
    [found] = conflicts(broker)
    broker.apply(found.choices[0].act(broker.view, Answer()))
    with pytest.raises(Clash):
        found.choices[1].act(broker.view, Answer())


def test_two_fields_with_one_stem_are_no_conflict(open_store):
    def rules(second):
        broker = open_store({"shop.md": f"# Shop\n\n- **Followers:** 19\n- **{second}:** 3\n"})
        return {item.finding.rule for item in Review(broker).items(everything=True)}

    assert "conflict" in rules("Followers")
    assert "conflict" not in rules("Following")
