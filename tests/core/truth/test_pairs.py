import pytest
from projects import choose, entry, questions

from support import text, write


@pytest.fixture
def pair(open_store):
    return lambda one, other: open_store(
        {"MEMORY.md": f"- {one}\n", "b.md": f"- {other}\n"}, "claude"
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The suite has 1,567 tests", "All 2,129 tests pass on the server"),
        ("The shop runs on Node 18", "Builds need Node 22"),
        ("The dev server runs on port 3000", "The dev server runs on port 8080"),
        ("The upload limit is 10 MB", "Upload limit: 25 MB"),
        ("Install with `npm install`", "Always use pnpm, never npm"),
        ("Always squash commits before merging", "Never squash commits before merging a branch"),
        ("`glaze_tool.py` was deleted", "Mix colours with `glaze_tool.py`"),
    ],
)
def test_two_lines_disagree(pair, one, other):
    (found,) = questions(pair(one, other))
    assert (found.rule, found.suggests) == ("disagree", False)
    assert {place.quote for place in found.evidence} == {one, other}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("`kiln.py` has 120 tests", "`glaze.py` has 140 tests"),
        ("The suite had 1,567 tests", "The suite has 2,129 tests"),
        ("The shop runs on Node 18", "Builds need Node 18.2"),
        ("Phase 1.1 is the shop", "Phase 1.2 is the till"),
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
    assert questions(pair(one, other)) == []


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
            "Nach jedem Release den Etikettenserver von Hand neu starten",
            "Den Etikettenserver nach jedem Release von Hand neu starten",
        ),
    ],
)
def test_a_repeat_is_removed_from_the_file_that_is_not_loaded(pair, one, other):
    broker = pair(one, f"{other}\n- Clay is wet")
    (found,) = questions(broker)
    assert (found.rule, found.path) == ("repeat", "b.md")
    plan = choose(broker, found, "x")
    broker.apply(plan)
    assert text(broker, "b.md") == "- Clay is wet\n" and not plan.endings


def test_a_row_and_a_description_repeat_their_entry_on_purpose(open_store):
    said = "Restart the label server by hand after each release"
    files = {"MEMORY.md": f"- [A](a.md) — {said}\n", "a.md": entry(said, said)}
    assert questions(open_store(files, "claude")) == []


def test_the_result_is_kept_until_the_store_changes(pair, monkeypatch):
    broker = pair("The shop runs on Node 18", "Builds need Node 22")
    first = questions(broker)
    with monkeypatch.context() as patch:
        patch.setattr("memtend.core.truth.suspects.Inquiry", None)
        assert [one.key for one in questions(broker)] == [first[0].key]
    write(broker.root, {"b.md": "- Builds need Node 18\n"})
    assert questions(broker) == []


@pytest.mark.parametrize("lead", ["", "columns:: "])
def test_a_property_that_two_entries_share_is_no_repeat(pair, lead):
    line = f"{lead}glaze name, firing cone, surface finish, test date"
    assert len(questions(pair(line, line))) == (0 if lead else 1)


def test_a_figure_under_another_heading_is_of_another_thing(open_store):
    said = "# Notes\n## {}\n- The web server runs on port {}\n"
    files = {"MEMORY.md": said.format("Staging", 3000), "b.md": said.format("Production", 8080)}
    assert questions(open_store(files, "claude")) == []


def test_each_tool_that_a_rule_does_not_name_is_asked_about(open_store, tmp_path):
    memory = {"MEMORY.md": "- Use npm for packages\n", "b.md": "- Check with `yarn test`\n"}
    write(tmp_path / "shop", {"CLAUDE.md": "- Use pnpm\n"})
    found = questions(open_store(write(tmp_path / "shop/.claude/memory", memory), "claude"))
    assert sorted(one.path for one in found) == ["MEMORY.md", "b.md"]


@pytest.mark.parametrize(("label", "asked"), [("**Risk:** ", 0), ("", 1)])
def test_a_field_that_two_sections_fill_in_alike_is_no_repeat(open_store, label, asked):
    line = f"- {label}low, since the kiln shelf holds six large bowls\n"
    files = {"MEMORY.md": f"# Plans\n## Move\n{line}## Rebuild\n{line}"}
    assert len(questions(open_store(files, "claude"))) == asked


@pytest.mark.parametrize(("route", "asked"), [("/shop/*", 0), ("/till/*", 1)])
def test_items_of_a_list_that_differ_in_their_code_are_no_repeat(open_store, route, asked):
    line = "- Measure the slowest answer time of `{}` before and after caching the glaze list\n"
    files = {"MEMORY.md": line.format("/till/*") + line.format(route), "b.md": "- A shop\n"}
    assert len(questions(open_store(files, "claude"))) == asked
