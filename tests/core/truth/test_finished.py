import pytest

from memtend.core.check_context import check_context
from memtend.core.finding import Answer, finding_key
from memtend.core.review.deletion import WHAT_HAS_ENDED, kinds_for_search, tokens_freed
from memtend.core.review.session import Review
from memtend.core.review.subject import SearchedSubject
from memtend.core.text.ref import ref_to
from memtend.core.truth.finished import finished_findings
from support import TODAY, text, tree


def found(broker):
    return list(finished_findings(check_context(broker)))


def plan_of(broker, finding, key, answer=Answer()):  # noqa: B008
    return next(one for one in finding.choices if one.key == key).plan(broker.view, answer)


@pytest.mark.parametrize(
    ("body", "cell", "ended"),
    [
        ("**Status:** Cancelled (2026-03-01)", "active", True),
        ("## Overview\nStatus: done", "", True),
        ("", "complete", True),
        ("**Status:** active", "complete", False),
        ("**Status:** done with the first draft", "", False),
        ("**Status:** complete?", "", False),
        ("**Status:** paused", "", False),
        ("**Status:** inactive", "", True),
        ("## 2026-01-02 · Buy glue\n**Status:** done", "", False),
        ("## History\nStatus: complete", "", False),
    ],
)
def test_only_an_entrys_own_terminal_status_counts(open_store, body, cell, ended):
    index = f"| Project | Status | File |\n|---|---|---|\n| Kite | {cell} | kite.md |\n"
    files = {"projects/INDEX.md": index, "projects/kite.md": f"# Kite\n\n{body}\n"}
    assert bool(found(open_store(files, "clawic"))) == ended


def dated(*facts):
    lines = "".join(f"- {day} · stated · {words}\n" for day, words in facts)
    return {"trips/a.md": f"# A\n\n## Facts\n{lines}"}


@pytest.mark.parametrize(
    ("facts", "ended"),
    [
        ([("2026-02-01", "Sailing from 3 to 9 May 2026"), ("2026-04-02", "Cabin 4")], True),
        ([("2026-02-01", "Vamos el 3 de mayo de 2026")], True),
        ([("2026-02-01", "Sailing in May 2027")], False),
        ([("2026-02-01", "Sailing in May 2026"), ("2026-08-02", "We go every year")], False),
        ([("2025-02-01", "Opens at nine"), ("2026-03-02", "Shut in May 2026")], False),
        ([("2026-02-01", "Marketing 2026 is ours")], False),
        ([("2026-02-01", "Born in May 1984")], False),
        ([("2026-02-01", "Weekly class"), ("2026-06-01", "The class has ended")], True),
        ([("2026-02-01", "The class has ended"), ("2026-06-01", "Back on Mondays")], False),
        ([("2026-02-01", "Weekly class"), (TODAY, "The class has ended")], False),
        ([("2026-02-01", "Pay when it is over")], False),
        ([("2026-02-01", "The budget is over £400")], False),
        ([("2019-02-01", "Is just old")], False),
    ],
)
def test_a_personal_entry_ends_by_its_dates_or_its_last_fact(open_store, facts, ended):
    assert bool(found(open_store(dated(*facts), "clawic"))) == ended


def note(description, body="- Uses the queue\n", type="project", title="Import"):
    head = f"---\ndescription: {description}\ntype: {type}\nmodified: 2026-06-01\n---\n"
    return f"{head}# {title}\n\n{body}"


@pytest.mark.parametrize(
    ("entry", "ended"),
    [
        (note("Phase 3 shipped"), True),
        (note("The importer was merged in PR 12"), True),
        (note("The importer", title="Import review (2026-05-02)"), True),
        (note("Phase 3 shipped", type="feedback"), False),
        (note("Phase 3 shipped", "- The retry is still open\n"), False),
        (note("Phase 3 is not yet done"), False),
        (note("Phase 3 of the importer"), False),
        (note("The port is fixed"), False),
        (note("How we work", title="Review checklist (2026-05-02)"), False),
        (note("The importer", "- Removed the cache, since it hid errors\n"), False),
    ],
)
def test_a_note_on_work_ends_only_by_evidence(open_store, entry, ended):
    findings = found(open_store({"MEMORY.md": "- [Import](a.md)\n", "a.md": entry}, "claude"))
    assert [bool(one.reasons) and not one.suggests for one in findings] == [True] * ended


def test_an_entry_that_was_kept_under_the_released_rule_stays_kept(sample):
    (finding,) = found(sample)
    muted = {finding_key("ended", finding.path, "status"): "9999-12-31"}
    sample.history.update_review_state(lambda old: old._replace(muted=muted))
    assert found(sample) == []


def test_the_weekly_review_asks_about_the_entry_and_not_its_lines(open_store):
    lines = "- The kiln is fired to cone 6 on Mondays\n- The kiln is fired to cone 9 on Mondays\n"

    def rules(description):
        files = {"MEMORY.md": "- [Import](a.md)\n", "a.md": note(description, lines)}
        return {item.finding.rule for item in Review(open_store(files, "claude")).items()}

    assert {"conflict", "finished"} & rules("The kiln") == {"conflict"}
    assert {"conflict", "finished"} & rules("Phase 3 shipped") == {"finished"}


@pytest.mark.parametrize("home", ["b.md", "Lessons"])
def test_kept_lines_go_where_they_are_told_with_their_lead_in(open_store, home):
    files = {
        "MEMORY.md": "- [Import](a.md)\n- [B](b.md)\n",
        "a.md": note("Phase 3 shipped", "- Took a week\n\nNever:\n- Import on Fridays\n"),
        "b.md": "# B\n\n- See [the import](a.md)\n",
    }
    broker = open_store(files, "claude")
    before, doc = tree(broker.root), broker.view.document("a.md")
    plan = plan_of(broker, *found(broker), "l", Answer(home, refs=(ref_to(doc, doc.facts[-1]),)))
    assert tokens_freed(broker.view, plan) != 0
    broker.apply(plan)
    kept = text(broker, broker.view.find(home))
    assert kept.index("Never") < kept.index("Import on Fridays") and "a week" not in kept
    assert "(archive/a.md)" in text(broker, "b.md")
    assert "a.md" not in text(broker, "MEMORY.md")
    broker.undo()
    assert tree(broker.root) == before


def test_nothing_is_offered_where_nothing_has_ended(open_store):
    old = "# A\n\n- 2020-01-01 · inferred · Likes tea   (stale 2021-01-01)\n"
    assert list(Review(open_store({"people/a.md": old}, "clawic"), WHAT_HAS_ENDED).items()) == []


def test_a_search_goes_from_large_to_small(open_store):
    files = {
        "MEMORY.md": "- [Oslo trip](trip.md) — Oslo\n- [Food](food.md) — Oslo and more\n",
        "trip.md": "# Oslo trip\n\n- Our guide is [Siv](siv.md)\n- Ate well: [food](food.md)\n",
        "siv.md": "# Siv\n\n- Speaks French\n",
        "food.md": "# Food\n\n- Oslo has cod\n- Rye is best\n- Oslo is dear\n- Ask [Bo](bo.md)\n",
        "bo.md": "# Bo\n\n- Was born in Oslo\n",
    }
    broker = open_store(files, "claude")
    subject = SearchedSubject(
        broker.view, "oslo", {hit.path: hit.line for hit in broker.search("oslo")}
    )
    items = Review(broker, kinds_for_search(lambda: subject)).items()
    asked = [(item.kind.title, item.finding.path, len(item.finding.refs)) for item in items]
    assert asked[:2] == [("About it", "trip.md", 1), ("Only linked to it", "siv.md", 1)]
    assert sorted(asked[2:]) == [("Mentions", "bo.md", 1), ("Mentions", "food.md", 2)]


def test_a_file_name_in_the_index_follows_its_entry_to_the_archive(open_store):
    index = "## Import\n- It is slow. See `a.md` for the analysis\n"
    broker = open_store({"MEMORY.md": index, "a.md": note("Phase 3 shipped")}, "claude")
    broker.apply(plan_of(broker, *found(broker), "a"))
    assert text(broker, "MEMORY.md") == index.replace("a.md", "archive/a.md")
