import pytest
from projects import choose, entry

from memtend.core.errors import Clash
from memtend.core.review.session import Review
from memtend.core.sheet import Decision
from support import text, write


def asked_about(broker):
    """These stores have no index, which tidying would also ask about."""
    broker.refresh()
    items = Review(broker).items(everything=True)
    found = [i.finding for i in items if i.kind.title in ("Still true?", "Conflicts", "Tidying")]
    return [one for one in found if one.rule != "not-indexed"]


@pytest.fixture
def pair(open_store):
    return lambda one, other: open_store(
        {"MEMORY.md": f"- {one}\n", "b.md": f"- {other}\n"}, "claude"
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The dev server runs on port 3000", "The dev server runs on port 8080"),
        ("The upload limit is 10 MB", "Upload limit: 25 MB"),
        ("Always squash commits before merging", "Never squash commits before merging"),
    ],
)
def test_the_same_words_with_another_value_conflict(pair, one, other):
    (found,) = asked_about(pair(one, other))
    assert (found.rule, found.suggests) == ("conflict", False)
    assert {place.text for place in found.refs} == {one, other}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("`kiln.py` has 120 tests", "`glaze.py` has 140 tests"),
        ("The suite had 1,567 tests", "The suite has 2,129 tests"),
        ("The shop runs on Node 18", "Builds need Node 18.2"),
        ("Phase 1.1 is the shop", "Phase 1.2 is the till"),
        ("The suite has 1,567 tests", "All 2,129 tests pass on the server"),
        ("The shop runs on Node 18", "Builds need Node 22"),
        (
            "The wrapper is missing its focus trap and scroll lock",
            "The wrapper has its focus trap and scroll lock",
        ),
        ("Use pnpm", "Never use npm"),
        ("Invoices are kept for 400 days", "The pilot light has burnt 900 days"),
        ("Always indent code with tabs", "Never indent code with spaces"),
        ("The banner was removed from `shop.tsx`", "Prices are drawn in `shop.tsx`"),
        (
            "The small kiln on shelf 2 fires stoneware slowly",
            "The small kiln on shelf 3 fires stoneware slowly",
        ),
        ("Job routes: `api/routes/jobs.py`", "Deck routes: `api/routes/decks.py`"),
    ],
)
def test_lines_that_only_look_alike_are_left(pair, one, other):
    assert asked_about(pair(one, other)) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "Restart the label server by hand after each release",
            "After each release, restart the label server by hand.",
        ),
        (
            "リリースの後はラベルサーバーを手動で再起動する",
            "リリースの後は必ずラベルサーバーを手動で再起動する",
        ),
        (
            "Nach jedem Release den Etikettenserver im Laden von Hand neu starten",
            "Den Etikettenserver im Laden nach jedem Release von Hand neu starten",
        ),
    ],
)
def test_a_repeat_is_removed_from_the_file_that_is_not_loaded(pair, one, other):
    broker = pair(one, f"{other}\n- Clay is wet")
    (found,) = asked_about(broker)
    assert (found.rule, found.path) == ("repeat", "b.md")
    plan = choose(broker, found, "x")
    broker.apply(plan)
    assert text(broker, "b.md") == "- Clay is wet\n" and not plan.endings


def test_a_row_and_a_description_repeat_their_entry_on_purpose(open_store):
    said = "Restart the label server by hand after each release"
    files = {"MEMORY.md": f"- [A](a.md) — {said}\n", "a.md": entry(said, said)}
    assert asked_about(open_store(files, "claude")) == []


def test_the_result_is_kept_until_the_store_changes(pair, monkeypatch):
    broker = pair("The upload limit is 10 MB", "The upload limit is 25 MB")
    first = asked_about(broker)
    with monkeypatch.context() as patch:
        patch.setattr("memtend.core.truth.conflicts.disagreements", None)
        (again,) = asked_about(broker)
    assert again.key == first[0].key and choose(broker, again, "1").changes
    write(broker.root, {"b.md": "- Clay is wet\n"})
    assert asked_about(broker) == []


@pytest.mark.parametrize("lead", ["", "columns:: "])
def test_a_property_that_two_entries_share_is_no_repeat(pair, lead):
    line = f"{lead}glaze name, firing cone, surface finish, test date"
    assert len(asked_about(pair(line, line))) == (0 if lead else 1)


def test_a_figure_under_another_heading_is_of_another_thing(open_store):
    said = "# Notes\n## {}\n- The web server runs on port {}\n"
    files = {"MEMORY.md": said.format("Staging", 3000), "b.md": said.format("Production", 8080)}
    assert asked_about(open_store(files, "claude")) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always:\n- {}", "Never:\n- {}"),
        ("- {}", "**Forbidden**\n- {}"),
        ("- {}", "## Rejected\n- {}"),
        ("- Staging\n  - {}", "- Live\n  - {}"),
    ],
)
def test_the_same_words_under_another_lead_in_are_no_repeat(open_store, one, other):
    line = "Restart the label server by hand after each release"
    files = {"MEMORY.md": one.format(line), "b.md": other.format(line)}
    assert asked_about(open_store(files, "claude")) == []


def test_the_repeats_of_two_files_are_one_question_and_one_plan(open_store):
    lines = [
        "- Restart the label server by hand after each release\n",
        "- The glaze list is cached for one whole working day\n",
        "- Orders above fifty pounds are always sent by courier\n",
    ]
    files = {"MEMORY.md": "".join(lines), "b.md": "".join([*lines, "- Clay is wet\n"])}
    broker = open_store(files, "claude")
    (found,) = asked_about(broker)
    sheet = found.choices[0].opens(broker.view)
    plan = sheet.plan(broker.view, {0: Decision("x"), 1: Decision("2"), 2: Decision("y")})
    broker.apply(plan)
    assert text(broker, "MEMORY.md") == lines[0] + lines[2]
    assert text(broker, "b.md") == lines[1] + lines[2] + "- Clay is wet\n"
    assert plan.dismisses == (found.members[2].key,) and len(broker.log()) == 1


def test_a_copy_stays_if_the_other_line_has_gone(pair):
    line = "Restart the label server by hand after each release"
    broker = pair(line, line)
    (found,) = asked_about(broker)
    write(broker.root, {"MEMORY.md": "- Clay is wet\n"})
    with pytest.raises(Clash):
        choose(broker, found, "x")


@pytest.mark.parametrize(("heading", "asked"), [("## Rebuild\n", 0), ("", 1)])
def test_a_line_that_two_sections_both_have_is_no_repeat(open_store, heading, asked):
    line = "- The risk is low, since the kiln shelf holds six large bowls\n"
    files = {"MEMORY.md": f"# Plans\n## Move\n{line}{heading}{line}"}
    assert len(asked_about(open_store(files, "claude"))) == asked


@pytest.mark.parametrize(("route", "asked"), [("/shop/*", 0), ("/till/*", 1)])
def test_items_of_a_list_that_differ_in_their_code_are_no_repeat(open_store, route, asked):
    line = "- Measure the slowest answer time of `{}` before and after caching the glaze list\n"
    files = {"MEMORY.md": line.format("/till/*") + line.format(route), "b.md": "- A shop\n"}
    assert len(asked_about(open_store(files, "claude"))) == asked
